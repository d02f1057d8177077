"""What a plot's key and its menus call the classes."""

import numpy as np

from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.text.data_names import MOST_CLASSES, classes_in_words
from nnsim.text.numbers import number, vector


def class_names(document: Document) -> dict[int, str]:
    """Of those that the targets spell, by their numbers."""
    data, classes, notation = document.data, document.state.classes, document.notation
    if classes is None:
        return {}
    count = min(classes.count, MOST_CLASSES)
    if len(data.names.classes) == classes.count:
        return {k: notation.class_in_words(k) for k in range(count)}
    if classes.one_hot:
        return {k: f"{notation.of_output('y', k)} = {number(classes.high)}" for k in range(count)}
    if classes.outputs <= 2:
        return {k: f"y = {vector(classes.target(k))}" for k in range(count)}
    names = {}
    for k in np.unique([0, *classes.of(data.targets.T)])[:MOST_CLASSES].tolist():
        ones = np.flatnonzero(classes.target(k) == classes.high).tolist()
        high = [notation.of_output("y", j) for j in ones]
        all_low = tr("all y = {low}", low=number(classes.low))
        names[k] = " = ".join([*high, number(classes.high)]) if high else all_low
    return names


def marker_names(document: Document) -> dict[int, str]:
    """`class_names`, but an autoencoder's pictures are marked by the classes set aside."""
    data = document.data
    if data.image and data.labels and data.label_classes:
        return classes_in_words(data.labels.names, data.label_classes)
    return class_names(document)
