"""What the columns and classes of some samples are called, with no network to name them."""

from nnsim.core.data.samples import Classes, Names
from nnsim.language import tr

from .notation import sub
from .numbers import vector
from .output_labels import is_numeral
from .phrases import one_line

MOST_CLASSES = 26  # that a key or a menu names


def input_name(names: Names, i: int) -> str:
    return (one_line(names.inputs[i]) if i < len(names.inputs) else "") or f"x{sub(i + 1)}"


def target_name(names: Names, j: int, outputs: int) -> str:
    given = one_line(names.outputs(outputs)[j]) if names.outputs(outputs) else ""
    if given and not is_numeral(given):
        return given
    return "y" + (sub(given or j + 1) if outputs > 1 else "")


def class_label(names: Names, classes: Classes, k: int) -> str:
    """As short as can be: setosa, 4, or (0, 1)."""
    given = names.outputs(classes.outputs) if classes.one_hot else names.classes
    if len(given) == classes.count:
        return one_line(given[k])
    return str(k + 1) if classes.one_hot else vector(classes.target(k))


def class_in_words(names: Names, classes: Classes, k: int) -> str:
    """setosa, or class 4: a name that cannot be taken for a value."""
    label = class_label(names, classes, k)
    return label if any(map(str.isalpha, label)) else tr("class {k}", k=label)


def classes_in_words(names: Names, classes: Classes) -> dict[int, str]:
    return {k: class_in_words(names, classes, k) for k in range(min(classes.count, MOST_CLASSES))}
