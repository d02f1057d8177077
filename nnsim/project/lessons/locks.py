"""What a lesson can lock or hide. Locks are a teaching aid, not security."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.samples import Data
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.edits.training import reset


class Lock(NamedTuple):
    label: str
    # Whether going from the first document to the second breaks it.
    layered: Callable[[Document, Document], bool]
    hopfield: Callable[[HopfieldDocument, HopfieldDocument], bool] | None = None


def close(a: Array, b: Array) -> bool:
    """Equal but for the last bits, in which two computers may differ."""
    return a is b or (a.shape == b.shape and bool(np.allclose(a, b, rtol=1e-9, atol=1e-12)))


def _differs(aspect: Callable[[Any], object]) -> Callable[[Any, Any], bool]:
    return lambda old, new: aspect(old) != aspect(new)


def _known(data: Data) -> Array:
    """What fills a gap follows the training part, and is no change to the samples."""
    return data.inputs if data.gaps is None else np.where(data.gaps, np.inf, data.inputs)


def other_samples(old: Document, new: Document) -> bool:
    """Targets that spell the same classes with other values, such as ±1, are no change."""
    a, b, was, now = old.data, new.data, old.state.classes, new.state.classes
    if a is b or not (len(a) or len(b)):
        return False
    if not close(_known(a), _known(b)) or a.test_rows != b.test_rows:
        return True
    if not np.array_equal(old.state.split.starts, new.state.split.starts):
        return True
    if was is None or now is None:
        return not close(a.targets, b.targets)
    return not np.array_equal(a.targets == was.high, b.targets == now.high)


def _shape(document: Document) -> object:
    layers = document.network.layers
    return document.network.wiring, [(x.links.tobytes(), x.train_biases, x.veto) for x in layers]


def _set_by_hand(old: Document, new: Document) -> bool:
    """Training may move them, Reset may bring the first back, and a new neuron needs some."""
    if new.state.step > old.state.step or not new.just_edited or _shape(old) != _shape(new):
        return False
    weights = new.network.flat()
    return not (close(weights, old.network.flat()) or close(weights, reset(old).network.flat()))


def _other_settings(document: Document) -> object:
    training = replace(document.training, rule="perceptron", learning_rate=1.0)
    network = document.network
    return training, document.state.at_zero, network.scaling is None, network.output_scaling is None


def _recall_settings(document: HopfieldDocument) -> object:
    keys = ("states", "scaled", "update", "order", "at_zero", "seed")
    return [getattr(document.network, key) for key in keys]


def _given(document: HopfieldDocument) -> object:
    return None if document.network.given is None else document.network.given.tolist()


LOCKS = {
    "data": Lock(tr("the data"), other_samples, _differs(lambda d: d.network.memories.tolist())),
    "shape": Lock(tr("the network's shape"), _differs(_shape), _differs(lambda d: d.network.size)),
    "activations": Lock(
        tr("the activations"),
        lambda old, new: (
            old.network.output.activation != new.network.output.activation
            or not _hidden(new) <= (_hidden(old) or _hidden(new))
            or (_shape(old) == _shape(new) and _activations(old) != _activations(new))
        ),
    ),
    "weights": Lock(tr("setting weights by hand"), _set_by_hand, _differs(_given)),
    "rule": Lock(tr("the rule"), _differs(lambda d: d.training.rule)),
    "learning_rate": Lock(tr("the learning rate"), _differs(lambda d: d.training.learning_rate)),
    "settings": Lock(
        tr("the other settings"), _differs(_other_settings), _differs(_recall_settings)
    ),
    "training": Lock(tr("training"), lambda old, new: new.state.step > old.state.step),
}


def _activations(document: Document) -> list[str]:
    return [layer.activation for layer in document.network.layers]


def _hidden(document: Document) -> set[str]:
    return set(_activations(document)[:-1])


def broken(old: Any, new: Any, locked: Iterable[str]) -> list[str]:
    """The labels of those locks that the change from `old` to `new` breaks."""
    labels = []
    for name in locked:
        breaks: Any = LOCKS[name].layered if isinstance(old, Document) else LOCKS[name].hopfield
        if breaks is not None and breaks(old, new):
            labels.append(LOCKS[name].label)
    return labels


# What can be hidden: controls and menus, then views, by their keys in the window.
_EITHER = {
    "reset": tr("Reset"),
    "back": tr("Back"),
    "step": tr("Step"),
    "epoch": tr("Epoch"),
    "run": tr("Run and Speed"),
    "network_menu": tr("Network menu"),
    "data_menu": tr("Data menu"),
    "side_data": tr("Data panel"),
    "side_settings": tr("Settings panel"),
    "weights": tr("Weights"),
    "working": tr("Working"),
    "timeline": tr("Timeline"),
}
HIDEABLE: dict[type, dict[str, str]] = {
    Document: _EITHER
    | {
        "phase": tr("Phase"),
        "rule": tr("Rule"),
        "learning_rate": tr("Learning rate"),
        "experiments": tr("Experiments"),
        "side_initialise": tr("Initialise panel"),
        "network": tr("Network"),
        "input_space": tr("Input space"),
        "activations": tr("Activations"),
        "samples": tr("Samples"),
        "trace": tr("Trace"),
        "matrix": tr("Matrix"),
        "collapse": tr("Collapse"),
        "batching": tr("Batching"),
        "diagnosis": tr("Diagnosis"),
        "results": tr("Results"),
        "truth_table": tr("Truth table"),
        "hidden_space": tr("Hidden space"),
        "error_surface": tr("Error surface"),
        "curves": tr("Curves"),
        "space_3d": "3D",
        "unrolled": tr("Unrolled"),
        "sequence": tr("Sequence"),
        "pictures": tr("Pictures"),
        "pad": tr("Picture"),
    },
    HopfieldDocument: _EITHER
    | {
        "update": tr("Update"),
        "order": tr("Order"),
        "overlap": tr("Overlap"),
        "capacity": tr("Capacity"),
        "weight_map": tr("Whole matrix"),
        "ring": tr("Network"),
    },
}

SIDE_PANELS = ("side_data", "side_initialise", "side_settings")
# Views that stay while a step is being predicted, since they give none of it away.
TELL_NOTHING = ("network", "input_space", "weights")
