"""Collapsing identity layers, the least-squares bowl and the error surface."""

import numpy as np
import pytest

import nnsim
from nnsim.core.analysis.error_surface import finite_difference, summed_loss
from nnsim.core.analysis.linear import bowl, collapsible
from nnsim.core.data.samples import Recipe
from nnsim.core.network.wiring import WeightIndex
from nnsim.core.training.trainer import next_step
from nnsim.project.edits import shape_edits, weight_edits
from nnsim.project.edits.data_edits import use_dataset
from nnsim.project.viewmodels.working import verdict
from tests.core import reference
from tests.core.networks import KINDS, opened, random_file, saved
from tests.documents import AND, BITS, SIGNED_AND, SIGNS, document, gate, layer, parameters


def test_two_linear_layers_become_their_product():
    two = document(layer([[1, 2], [3, 4]], [5, 6], "identity"), layer([[1, -2]], [10], "sigmoid"))
    one = shape_edits.collapse(two, 1)
    assert parameters(one) == [[[-5, -6, 3]]]
    assert one.network.output.activation == "sigmoid"


@pytest.mark.parametrize("kind", ["dense", "no bias", "fixed bias", "masked", "features"])
def test_collapsing_keeps_every_output(kind):
    deep = doc = opened(random_file(1, ["identity"] * 3 + ["softmax"], [kind]))
    while numbers := collapsible(doc.network):
        doc = shape_edits.collapse(doc, numbers[-1])
    assert doc.network.depth == 1
    assert weight_edits.bias_mode(doc.network.output) == weight_edits.bias_mode(deep.network.output)
    np.testing.assert_allclose(nnsim.predict(doc, BITS), nnsim.predict(deep, BITS))


def test_a_later_shortcut_still_reads_the_same_layer_after_a_collapse():
    deep = opened(random_file(1, ["identity", "tanh", "tanh", "tanh"], []))
    deep = nnsim.set_layer(deep, 4, shortcuts={0: np.eye(2), 2: [[1, 2], [3, 4]]})
    collapsed = shape_edits.collapse(deep, 1)
    assert list(collapsed.network.output.shortcuts) == [0, 1]
    np.testing.assert_allclose(nnsim.predict(collapsed, BITS), nnsim.predict(deep, BITS))


@pytest.mark.parametrize(
    ("hidden", "kind"), [("tanh", "dense"), ("identity", "shortcuts"), ("identity", "recurrent")]
)
def test_other_layers_do_not_collapse(hidden, kind):
    with pytest.raises(nnsim.NnsimError, match="Only an identity layer"):
        shape_edits.collapse(opened(random_file(1, [hidden, "identity"], [kind])), 1)


def linear_unit(**settings):
    start = use_dataset(nnsim.new([2, 1], "identity"), Recipe("plane", 12))
    return nnsim.set_training(start, **{"rule": "delta", "batch_size": "all", **settings})


def test_the_bottom_of_the_bowl_is_least_squares():
    unit = document(layer([[3, 1]], [2], "identity"), x=BITS, y=AND)
    np.testing.assert_allclose(bowl(unit.state).optimum, [[0.5, 0.5, -0.25]])
    adaline = document(layer([[3, 1]], [2], "sign"), x=SIGNS, y=SIGNED_AND, rule="delta")
    np.testing.assert_allclose(bowl(adaline.state).optimum, [[0.5, 0.5, -0.5]])
    assert bowl(adaline.state).stable_rate == pytest.approx(2)  # XXᵀ/4 is the identity


BOWLS = {
    "plain": linear_unit,
    "squared, summed": lambda: linear_unit(loss="squared", reduce="sum"),
    "l2": lambda: linear_unit(l2=0.5),
    "l2, summed": lambda: linear_unit(l2=3, reduce="sum"),
    "momentum": lambda: linear_unit(momentum=0.5),
    "held out": lambda: linear_unit(validation=0.25),
    "cut": lambda: weight_edits.set_links(linear_unit(), [WeightIndex(1, 0, 0)], False),
    "fixed bias": lambda: weight_edits.set_bias_mode(
        nnsim.set_layer(linear_unit(), 1, biases=[2]), 1, "fixed"
    ),
    "a feature": lambda: nnsim.set_features(linear_unit(), ["x1*x2"]),
}


@pytest.mark.parametrize("name", BOWLS)
def test_descent_reaches_the_bottom_just_below_the_stable_rate_and_leaves_it_just_above(name):
    start = BOWLS[name]()
    shape = bowl(start.state)
    below, above = (
        nnsim.train(nnsim.set_training(start, learning_rate=k * shape.stable_rate), steps=250)
        for k in (0.98, 1.02)
    )
    np.testing.assert_allclose(below.document.network.output.effective, shape.optimum, atol=1e-3)
    assert np.abs(above.document.network.output.effective - shape.optimum).max() > 10


def test_the_safe_online_rate_is_where_the_longest_sample_is_overshot_by_its_own_error():
    start = document(layer([[0, 0]], [0], "identity"), x=[[3, 4], [1, 0]], y=[1, 0], rule="delta")
    rate = bowl(start.state).safe_rate
    stepped = nnsim.train(nnsim.set_training(start, learning_rate=rate), steps=1).document
    assert (rate, nnsim.predict(stepped, [3, 4])[0]) == pytest.approx((2 / 26, 2))


def test_a_diverged_linear_unit_is_told_its_limit():
    start = document(layer([[0]], None, "identity"), x=[[2]], y=[2], rule="delta", learning_rate=1)
    assert "use η below 0.5." in verdict(nnsim.train(start).document)[0].text


def test_only_a_linear_unit_has_a_bowl():
    others = [gate(), nnsim.new([2, 1], "sigmoid", "and"), nnsim.new([2, 2, 1], "identity", "and")]
    assert [bowl(each.state) for each in others] == [None] * 3


@pytest.mark.parametrize("kinds", [[], KINDS[1:]], ids=["dense", "everything"])
@pytest.mark.parametrize(
    "axes",
    [[(1, 0, 0), (1, 1, -1)], [(1, 1, 0), (2, 0, -1)], [(2, 1, -1), (2, 0, -1)]],
    ids=str,
)
def test_the_error_surface_is_the_error_with_those_two_parameters_set(kinds, axes, monkeypatch):
    monkeypatch.setattr(
        "nnsim.core.analysis.error_surface.NUMBERS_AT_ONCE", 200
    )  # so that it takes pieces
    doc = opened(random_file(2, ["tanh", "softmax"], kinds, "cross_entropy"))
    axes = [WeightIndex(k, j, i % (doc.network.layer(k).fan_in + 1)) for k, j, i in axes]
    points, split = np.random.default_rng(0).normal(size=(2, 7)), doc.state.split
    expected = [
        reference.summed_loss(
            saved(weight_edits.set_weights(doc, dict(zip(axes, point, strict=True))))
        )
        for point in points.T
    ]
    heights = summed_loss(doc.state, axes, points, *split.rows(split.training))
    np.testing.assert_allclose(heights, expected)


def test_the_path_over_the_surface_is_the_weights_of_each_step():
    done = nnsim.train(linear_unit(momentum=0.5), steps=9).document
    steps = [done.at(step).network.flat()[[2, 0]].tolist() for step in range(7)]
    assert done.segment.path(6, [2, 0]).tolist() == steps


def test_the_finite_difference_check_accepts_the_gradient_and_no_other_figure():
    doc = opened(random_file(2, ["tanh", "sigmoid"], ["shortcuts", "recurrent", "l1", "l2"]))
    step = next_step(doc.state)
    for k, gradients in enumerate(step.gradients, start=1):
        for cell, gradient in np.ndenumerate(gradients):
            check = finite_difference(step, WeightIndex(k, *cell))
            assert check.agrees_with(gradient)
            assert not check.agrees_with(gradient * 1.01)
