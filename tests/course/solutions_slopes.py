"""Lessons 7 to 11: for each task, what a student does that is right, and that is wrong."""

from nnsim.project.edits import shape_edits, weight_edits
from tests.project.lessons.solutions import RESET, Steps, row, run, setting


def hidden(activation):
    return [lambda d: weight_edits.set_activation(d, 1, activation)]


def again(steps=None, **settings):
    return RESET + setting(**settings) + (run(steps=steps) if steps else run(epochs=1))


SOLUTIONS = {
    7: [
        ("3", "0.3"),
        ("3", "1"),
        ("0.88", "0.12"),
        ("0.25", "0.5"),
        ("0.16", "0.2"),
        (row(1, 0.1), row(1, 2)),
        ("0.75", "1.25"),
        ("4", "1"),
    ],
    8: [
        ("2", "1"),
        ("-6", "1"),
        ("4", "7"),
        ([lambda d: shape_edits.collapse(d, 1)], [lambda d: shape_edits.remove_layer(d, 1)]),
        (hidden("relu"), hidden("tanh")),
        (row(1, -1) + row(-1, -1, neuron=1), row(1, 1, -1, layer=2)),
        (row(1, -2, layer=2), row(1, -1, layer=2)),
        (row(2, -1, -3, layer=2), row(2, -1, -2, layer=2)),
        ("4", "1"),
    ],
    9: [
        ("8", "16"),
        ("-4", "4"),
        ("3", "1"),
        ("1.4", "2.6"),
        (Steps("1 1 2 0.9 0.2"), Steps("1 1 -2 0.1 -0.2")),
        (row(1.1, 0.9), row(1, 0)),
        (run(steps=40), run(steps=6)),
        (again(5, learning_rate=0.15), again(5, learning_rate=0.1)),
        ("2", "1"),
    ],
    10: [
        ("3", "1"),
        ("0.2", "0.8"),
        (again(25, batch_size=4), run(epochs=25)),
        ("18", "6"),
        (again(batch_size=15, order="shuffled"), again(batch_size=72)),  # 72 is lucky
        ("1", "2"),
        ("0.06", "0.26"),
        (again(23, momentum=0.7), again(50, momentum=0.3)),
    ],
    11: [
        ("-6", "1.5"),
        ("4", "-12"),
        (row(2, -3, layer=2), row(6, 0, neuron=1)),
        ("-0.25", "-1"),
        ("0.025", "0.048"),
        (Steps("0 0.5 -0.125 0.5 -4.125"), Steps("0 0.5 -0.5 -1 -4.5")),
        (run(steps=200), run(steps=3)),
        ("4", "1"),
    ],
}
