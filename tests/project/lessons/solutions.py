"""For each task of the course, what a student does: the right thing, and a plausible wrong one.

The numbers were worked out on paper. A string is an answer, a list is predicted steps, and a
function is work on the network.
"""

from functools import reduce

import nnsim
from nnsim.core.network.wiring import WeightIndex
from nnsim.project.edits import hopfield_edits as hopfield
from nnsim.project.edits import settings_edits, shape_edits, training, weight_edits


def row(*values, layer=1, neuron=0):
    cells = {WeightIndex(layer, neuron, i): value for i, value in enumerate(values)}
    return [lambda d: weight_edits.set_weights(d, cells)]


def run(**length):
    return [lambda d: nnsim.train(d, **length).document]


def setting(**settings):
    return [lambda d: settings_edits.set_training(d, **settings)]


def sizes(*wanted):
    def build(d):
        while d.network.layer_count < len(wanted) - 1:
            d = shape_edits.insert_layer(d, 1)
        return reduce(lambda d, k: shape_edits.resize_layer(d, *k), enumerate(wanted), d)

    return [build]


def memories(count):
    return [hopfield.add_random] * count


RESET = [training.reset]
RECALL = [lambda d: d.advanced(10**6)]
CLEAN = [lambda d: hopfield.probe_with(d, 0)]
TANH = [lambda d: weight_edits.set_activation(d, 1, "tanh")]


class Steps(tuple):
    def __new__(cls, *rows):
        return super().__new__(cls, (tuple(each.split()) for each in rows))


SOLUTIONS = {
    1: [
        ("−1", "2"),
        ("1.5", "1"),
        ("-3/2", "-2"),
        ("0", "-1"),
        ("3", "2"),
        (row(2, -1, -1), row(0, -1, 0.5)),
    ],
    2: [
        (row(1, 1, -2), row(1, 1, 2)),
        ("1", "2"),
        (row(2, 0, -2), row(-1, 0, 1)),
        ("2", "10/7"),
        (row(-0.86, -0.51, 0), row(0.86, 0.51, 0)),
    ],
    3: [
        (row(1, 1, -1.5), row(1, 1, -2)),
        (row(1, 1, -0.5), row(1, 1, -1)),
        (row(-1, 0.5), row(-1, 0)),
        (row(-1, -1, 1.5), row(-1, -1, -1.5)),
        (row(1, 1, 1, -2), row(1, 1, 1, -1)),
        ("1,5", "-1.5"),
    ],
    4: [
        ("2", "1"),
        (
            Steps("0 0 1 0.5 1", "3 1 1 0.5 1", "0.5 1 1.5 0 0.5"),
            Steps("0 0 1.5 1.5 1.5", "3 1 1 0.5 1", "0.5 1 2 -0.5 0"),
        ),
        (run(), run(steps=3)),
        ("10", "6"),
        ("3", "2"),
    ],
    5: [
        (row(1, 1, -0.5), row(1, -1, -2)),
        ("1", "3"),
        (run(), run(steps=4)),
        (row(1, 1, -0.5), row(1, 1, 0.5)),
        (row(1, 1, -1.5, neuron=1), row(1, 1, -0.5, neuron=1)),
        (row(1, -1, -0.5, layer=2), row(1, 1, -0.5, layer=2)),
    ],
    6: [
        ("1", "2"),
        ("1/2", "0"),
        ("-2", "-3"),
        (sizes(4, 5, 3), sizes(3, 5, 4)),
        ("79510", "79400"),
        (sizes(2, 2, 2, 1), sizes(2, 4, 1)),
    ],
    7: [
        ("-6", "1"),
        ("3", "6"),
        ([lambda d: shape_edits.collapse(d, 1)], [lambda d: shape_edits.remove_layer(d, 1)]),
        (run(epochs=100), run(epochs=10)),
        (TANH + RESET + run(), RESET + run()),
        ("3", "1"),
    ],
    8: [
        ("2", "4"),
        (
            Steps("1 1 2 0.9 0.2", "-0.7 -0.7 0.7 0.83 0.27"),
            Steps("1 1 -2 0.1 -0.2", "-0.7 -0.7 -0.7 0.97 0.13"),
        ),
        (row(0.5, 0.3), row(0.5, -0.3)),
        (run(), run(steps=2)),
        (RESET + setting(learning_rate=2) + run(), RESET + setting(learning_rate=1) + run()),
        ("1", "2"),
    ],
    9: [
        (run(steps=1), RESET),
        ("0.0982", "0.407"),
        ("1", "2"),
        (
            Steps("1 0 0.731 0.5 0.038 0.509 -0.127 0.05 -0.0318"),
            Steps("1 0 0.731 0.5 0.038 0.509 -0.509 1.02 -0.509"),
        ),
        (run(), run(epochs=5)),
    ],
    10: [
        (run(), run(epochs=5)),
        ("2", "1"),
        ("0", "0.5"),
        (
            [lambda d: weight_edits.initialise(d, method="xavier"), *run()],
            [lambda d: weight_edits.initialise(d, value=0.1), *run()],
        ),
        ("1", "2"),
    ],
    11: [
        ("1/4", "0.5"),
        ("4", "3"),
        (run(epochs=3), run(steps=3)),
        (RESET + setting(batch_size="all") + run(), RESET + setting(batch_size=50) + run()),
        (
            RESET + setting(batch_size=10) + run(epochs=100),
            RESET + setting(batch_size=100) + run(epochs=100),
        ),
        ("2", "1"),
    ],
    12: [
        (run(), run(steps=2)),
        ("2", "1"),
        (run(), run(steps=10)),
        (run(), run(epochs=50)),
        ([lambda d: d.at(20)], [lambda d: d.at(500)]),
    ],
    13: [
        ("-1", "1"),
        ("3", "-3"),
        ([lambda d: hopfield.add_noise(d, 0.2), *RECALL], RECALL),
        ("1", "3"),
        ([*CLEAN, lambda d: hopfield.set_probe(d, ~d.probe), *RECALL], CLEAN + RECALL),
        (memories(12), memories(2)),
    ],
    14: [
        ("3", "2"),
        (row(1, 1, 0), row(2, 0.5, 0)),
        (run(), run(epochs=2)),
        (run(), run(steps=2)),
        ("3", "2"),
    ],
}
