"""Lessons 17 to 22: for each task, what a student does that is right, and that is wrong."""

from nnsim.core.data.samples import Recipe
from nnsim.project.edits import data_edits, hopfield_edits, map_edits, settings_edits
from tests.project.lessons.solutions import RECALL, RESET, memories, row, run, setting


def upright_filter(bias):
    return row(*[0, 1, 0] * 3, bias, neuron=1)


def prototypes(*places):
    cells = {(unit, i): x for unit, place in enumerate(places) for i, x in enumerate(place)}
    return [lambda d: map_edits.set_weights(d, cells)]


def radius(r):
    return [map_edits.reset, lambda d: map_edits.set_neighbours(d, radius=r)]


def moons(count):
    return [lambda d: data_edits.use_dataset(d, Recipe("moons", count))]


NOISE = [lambda d: hopfield_edits.add_noise(d, 0.2)]
INVERT = [lambda d: hopfield_edits.set_probe(d, ~d.probe)]
CLEAN = [lambda d: hopfield_edits.probe_with(d, 0)]
STANDARDISE = [lambda d: settings_edits.set_scaling(d, True), *RESET]

SOLUTIONS = {
    17: [
        (run(epochs=100), run(epochs=5)),
        ("2", "1"),
        ("3", "5"),
        ("208", "200"),
        (upright_filter(-2), upright_filter(0)),
        ("3", "2"),
        ("0.4", "0.8"),
        (run(epochs=100), run(epochs=3)),
    ],
    18: [
        (row(2, layer=2, neuron=1), row(1, layer=2, neuron=1)),
        ("8", "16"),
        ("1", "2"),
        (run(epochs=20), run(epochs=2)),
        ("3", "1"),
        (run(epochs=25), run(epochs=1)),
        ("2", "1"),
    ],
    19: [
        (prototypes((1, 1), (6, 2), (3, 6)), prototypes((1, 1), (1, 1.5), (4.5, 4))),
        ("20", "12"),
        ("5", "-1"),
        (run(), run(epochs=1)),
        ("3", "1"),
        ("6", "11"),
        (radius(4) + run(), run()),
        ("2", "1"),
        (run(epochs=12), run(epochs=1)),
    ],
    20: [
        (NOISE + RECALL, RECALL),
        ("-2", "2"),
        ("-3", "-1"),
        ("2", "-2"),
        ("3", "1"),
        ("2", "1"),
        (RECALL, CLEAN + RECALL),
        (memories(9), memories(4)),
    ],
    21: [
        ("5", "4"),
        (row(1, 1, 0), row(2, 0.5, 0)),
        ("3", "1"),
        ("0.8", "2.1"),
        (run(epochs=10), run(epochs=1)),
        ("8*0.5^10", "8*0.5^11"),
        (row(1, 0.95, 0), row(1, 0.9, 0)),
        ("2", "4"),
    ],
    22: [
        ("84", "33.3"),
        ("-1.5", "0.75"),
        (STANDARDISE + run(), run()),
        ("3", "1"),
        (moons(100), moons(20)),
        (setting(validation=0.2, test=0.2), setting(test=0.2)),
        (run(steps=600), run(steps=20)),
        ("100%", "50%"),
        ("2", "1"),
    ],
}
