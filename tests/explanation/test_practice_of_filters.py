"""Practice under convolution, answered from what is given and nothing else."""

import numpy as np
import pytest

import nnsim
from nnsim.core.training.trainer import next_step
from nnsim.explanation.practice import blanks, given_grids, givens, judge, quiz, unfit
from nnsim.explanation.practice.filter_step import FilterStep
from nnsim.project.edits.weight_edits import set_dropout
from tests import pencil
from tests.convolutional import CASES, Filters, Pool, document_of

MEAN = ((2, 6, 6), Filters(2, (3, 3), activation="tanh"), Pool("mean", 2), (2, "sigmoid"))
MAX = ((2, 6, 6), Filters(2, (3, 3), activation="tanh"), Pool("max", 2), (2, "sigmoid"))


def start(case, steps=0, **settings):
    document = document_of(*case, batch_size=1, **settings)
    return nnsim.train(document, steps=steps).document if steps else document


def worked(document, **slips):
    """Each keyword changes a number on its way, and the rest follows from it."""
    step, found = next_step(document.state), []
    asked, given = FilterStep(step), {}
    for grid in given_grids(step, document.notation):
        given.setdefault(grid.before, []).append(pencil.numbers(grid.rows))
        if grid.foot:
            bias = pencil.numbers([[grid.foot.partition(" = ")[2]]]).item()

    def write(kind, value, *seen):
        found.append(slips[kind](value, *seen) if kind in slips else value)
        return found[-1]

    layer, grids = asked.layer, given["cell_z"]
    (f, slope), place = pencil.FUNCTIONS[layer.activation], layer.shape.place(asked.cell.neuron)[1:]

    def net(filters=grids[1::2], b=bias):
        return pencil.net(grids[::2], filters, b, *place, layer.window)

    a = write("a", f(write("z", net(), net, grids[1::2])))
    deltas, x = given["gradient"]
    if pooling := asked.pooling:
        (maps,), (above,) = given["pooled"], given["cell_delta"]
        maps[place], at = a, pooling.shape.place(asked.pooled.neuron)[1:]
        window = pencil.under(maps, pooling.window.size, *at, pooling.window.stride)
        write("pooled", pencil.pooled(maps, *at, pooling), window)
        blame = pencil.handed_back(maps, above, pooling)
        for cell in (layer.shape.place(each.neuron)[1:] for each in asked.cells):
            own = slope(maps[cell])
            deltas[cell] = write("delta", own * blame[cell], own, above[at])
    c, i, j = layer.filter_shape.place(asked.weight.source)
    terms = pencil.gradient_terms(x, deltas, i, j, layer.window)
    g = write("gradient", sum(terms), terms)
    if len(blanks(step, document.notation)) > len(found):
        write("weight", grids[1::2][c][i, j] - 0.1 * g, 0.1 * g)
    return judge(quiz(step, document.notation), [f"{value:.6g}" for value in found])


@pytest.mark.parametrize("name", CASES)
def test_what_is_given_is_enough_to_get_every_blank_right(name):
    for steps in range(6):
        judgement = worked(start(CASES[name], steps))
        assert {verdict.status for verdict in judgement.verdicts} == {"right"}


@pytest.mark.parametrize("layer", [1, 2])
def test_it_is_enough_under_dropout_too(layer):
    for steps in range(3):
        assert worked(set_dropout(start(MAX, steps), layer, 0.25)).mistakes == 0


def test_a_step_asks_for_seven_numbers():
    document = start(CASES["by hand"])
    asked = blanks(next_step(document.state), document.notation)
    assert [blank.kind for blank in asked] == [
        *("cell_z", "a", "pooled", "cell_delta", "cell_delta", "gradient", "filter_weight")
    ]
    assert np.count_nonzero([blank.value for blank in asked[3:5]]) == 1  # a winner and a loser


@pytest.mark.parametrize("settings", [{"optimiser": "adam"}, {"l2": 0.1}, {"momentum": 0.5}])
def test_any_other_descent_stops_at_the_gradient(settings):
    document = start(MAX, **settings)
    judgement = worked(document)
    assert judgement.mistakes == 0 and judgement.verdicts[-1].blank.kind == "gradient"
    assert ("penalty" in givens(next_step(document.state), document.notation)) == ("l2" in settings)


@pytest.mark.parametrize(
    ("case", "slip", "changes"),
    [
        (MAX, "forgot_bias", {"z": lambda z, net, w: net(b=0)}),
        (MAX, "flipped", {"z": lambda z, net, w: net([x[::-1, ::-1] for x in w])}),
        (MAX, "forgot_channel", {"z": lambda z, net, w: net([w[0], 0 * w[1]])}),
        (MAX, "mean_for_max", {"pooled": lambda a, window: window.mean()}),
        (MEAN, "max_for_mean", {"pooled": lambda a, window: window.max()}),
        (MEAN, "undivided", {"pooled": lambda a, window: window.sum()}),
        (MAX, "to_all", {"delta": lambda d, slope, above: slope * above}),
        (MEAN, "to_all", {"delta": lambda d, slope, above: slope * above}),
        (MEAN, "no_slope", {"delta": lambda d, slope, above: above / 4}),
        (MAX, "one_place", {"gradient": lambda g, terms: max(terms, key=abs)}),
        (MAX, "no_minus", {"gradient": lambda g, terms: -g}),
        (MEAN, "mean_of_places", {"gradient": lambda g, terms: g / 16}),
        (MAX, "uphill", {"weight": lambda w, step: w + 2 * step}),
    ],
)
def test_a_slip_is_named_and_counts_once(case, slip, changes):
    judgement = worked(start(case), **changes)
    assert (judgement.slips, judgement.mistakes) == ([slip], 1)


def test_a_wild_guess_is_simply_wrong():
    judgement = worked(start(MAX), gradient=lambda g, terms: 77)
    assert [x.status for x in judgement.verdicts[-2:]] == ["wrong", "carried"]


def test_large_maps_and_batches_are_refused():
    large = start(((1, 28, 28), Filters(8, (5, 5)), Pool(), (10, "softmax")))
    assert "No convolution here is small enough" in unfit(large.state)
    assert "one sample at a time" in unfit(document_of(*MAX).state)
