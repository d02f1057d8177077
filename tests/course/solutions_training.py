"""Lessons 12 to 16: for each task, what a student does that is right, and that is wrong."""

from nnsim.core.network.wiring import WeightIndex
from nnsim.project.edits import weight_edits
from tests.project.lessons.solutions import RESET, row, run, setting


def biases(*values):
    """Of the first layer."""

    def edit(d):
        cells = {WeightIndex(1, j, d.network.inputs): b for j, b in enumerate(values)}
        return weight_edits.set_weights(d, cells)

    return [edit]


def initialise(**how):
    return [lambda d: weight_edits.initialise(d, **how)]


def back_to(step):
    return [lambda d: d.at(step)]


DROPOUT = [lambda d: weight_edits.set_dropout(d, 1, 0.5)]

SOLUTIONS = {
    12: [
        (biases(3, -3), biases(10, 0) + row(2, -1, 5, layer=2)),
        ("2", "1"),
        ("3", "1"),
        ("4", "3"),
        ("-0.01125", "-0.125"),
        ("0.91", "1.09"),
        (run(steps=1), RESET),
        ("0.15", "0.1"),
        (run(), run(epochs=100)),
    ],
    13: [
        (run(), run(epochs=100)),
        ("3", "4"),
        ("0", "0.03125"),
        (initialise(method="uniform", value=1) + run(), initialise(value=1) + run()),
        (run(), run(epochs=100)),
        ("250", "2"),
        ("0.1", "0.01"),
        (initialise(method="xavier") + run(), run()),
    ],
    14: [
        (biases(2, 1, 5), biases(2, 1, 3)),
        ("0.84", "0.75"),
        (run(steps=117), run(steps=60)),
        ("1.61", "0.357"),
        ("-0.71", "0.71"),
        ("0.95", "-0.05"),
        (setting(loss="cross_entropy") + run(steps=8), run(steps=117)),
        ("1", "4"),
        (run(epochs=200), run(epochs=10)),
    ],
    15: [
        (run(epochs=20), run(epochs=2)),
        ("3", "1"),
        (run(epochs=10), run(steps=10)),
        ("0.005", "0.01"),
        (run(), run(epochs=10)),
        (back_to(150), back_to(750)),
        ("7", "4"),
        ("2", "3"),
    ],
    16: [
        (run(epochs=1000), run(epochs=100)),
        ("3.8", "3.6"),
        (setting(l2=0.01) + run(epochs=200), setting(l2=1) + run()),
        ("4", "1"),
        (run(steps=5), run(steps=1)),
        ("2.5", "1.6"),
        (DROPOUT + run(), run()),
        ("3", "4"),
    ],
}
