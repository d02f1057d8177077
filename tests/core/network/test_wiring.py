"""Shortcuts, feedback and features: drawing them, reshaping round them and learning with them."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnsim
from nnsim.core.analysis.batch_timing import time_passes
from nnsim.core.data.samples import Recipe
from nnsim.core.network.wiring import NeuronIndex
from nnsim.project.edits import data_edits, shape_edits, weight_edits
from tests.core import reference
from tests.core.networks import opened, random_file, saved
from tests.documents import BITS, gate, parameters

WIRED = ["masked", "shortcuts", "recurrent", "features"]


def tangle():
    return opened(random_file(3, ["tanh"] * 3, WIRED))


def assert_same_outputs(one, other):
    np.testing.assert_allclose(nnsim.predict(one, BITS), nnsim.predict(other, BITS))


@pytest.mark.parametrize("number", range(4))
def test_growing_and_shrinking_changes_nothing(number):
    start = tangle()
    back = shape_edits.resize_layer(shape_edits.resize_layer(start, number, 5), number, 2)
    assert saved(back)["network"] == saved(start)["network"]
    assert back.data.lengths.tolist() == [3, 1, 2]


@pytest.mark.parametrize("at", [(1, 0), (1, 1), (2, 0), (0, 2), (0, 4)], ids=str)
def test_removing_a_neuron_or_a_feature_is_cutting_all_its_outgoing_links(at):
    start, at = tangle(), NeuronIndex(*at)
    cut, wiring = start, start.network.wiring
    for k in range(max(1, at.layer), 4):
        cut = weight_edits.set_links(
            cut, [wiring.link(at, NeuronIndex(k, j)) for j in (0, 1)], False
        )
    smaller = shape_edits.remove_neuron(start, at)
    assert sum(smaller.network.sizes) == sum(start.network.sizes) - 1
    assert_same_outputs(smaller, cut)


def test_an_input_takes_its_features_with_it_and_the_rest_are_renumbered():
    start = tangle()
    smaller = shape_edits.remove_neuron(start, NeuronIndex(0, 0))
    assert saved(smaller)["network"]["features"] == ["sin(x1)"]
    np.testing.assert_allclose(
        nnsim.predict(smaller, [[0.5], [2]]), nnsim.predict(start, [[0, 0.5], [0, 2]])
    )


def test_features_keep_their_weights_in_another_order():
    start = tangle()
    assert_same_outputs(nnsim.set_features(start, ["sin(x2)", "X2 * x1", "x1^2"]), start)


def test_shortcuts_follow_their_source_past_a_new_layer():
    start = tangle()
    deeper = shape_edits.insert_layer(start, 1)
    old, new = start.network.output, deeper.network.output
    assert list(new.shortcuts) == [0, 2]
    assert new.matrix.tolist() == old.matrix.tolist()


def test_a_shortcut_becomes_the_weights_when_the_layer_it_skipped_goes():
    start = tangle()
    old, new = start.network.output, shape_edits.remove_layer(start, 2).network.output
    assert new.weights.tolist() == old.shortcuts[1].tolist()
    assert list(new.shortcuts) == [0]
    assert new.recurrent.tolist() == old.recurrent.tolist()


@pytest.mark.parametrize(("start", "end"), [((0, 1), (2, 0)), ((1, 2), (1, 0))], ids=str)
def test_drawing_a_link_adds_just_that_one(start, end):
    before, start, end = nnsim.new([2, 3, 1]), NeuronIndex(*start), NeuronIndex(*end)
    after = shape_edits.draw_link(before, start, end)
    link = after.network.wiring.link(start, end)
    assert after.network.parameters == before.network.parameters + 1
    assert after.network.weight(link) != 0
    assert_same_outputs(weight_edits.set_weights(after, {link: 0}), before)
    assert parameters(shape_edits.set_source(after, end.layer, start.layer, False)) == parameters(
        before
    )


@pytest.mark.parametrize(("start", "end"), [((2, 0), (1, 0)), ((0, 0), (0, 1))], ids=str)
def test_a_link_cannot_run_backwards(start, end):
    with pytest.raises(nnsim.NnsimError, match="later layer"):
        shape_edits.draw_link(nnsim.new([2, 3, 1]), NeuronIndex(*start), NeuronIndex(*end))


RESHAPES = [
    lambda doc, k, n: shape_edits.resize_layer(doc, max(k, 1), n + 1),
    lambda doc, k, n: shape_edits.insert_layer(doc, max(k, 1)),
    lambda doc, k, n: shape_edits.remove_layer(doc, k) if 0 < k < doc.network.layer_count else doc,
    lambda doc, k, n: shape_edits.set_source(doc, max(k, 1), max(k, 1), n > 0),
    lambda doc, k, n: shape_edits.draw_link(doc, NeuronIndex(min(n, k), 0), NeuronIndex(k or 1, 0)),
    lambda doc, k, n: nnsim.set_features(doc, list(reference.FEATURES)[n:]),
]


@given(st.lists(st.tuples(st.sampled_from(RESHAPES), *[st.integers(0, 3)] * 2), max_size=6))
def test_after_any_reshaping_the_network_computes_what_its_file_says(changes):
    doc = tangle()
    for change, k, n in changes:
        doc = change(doc, min(k, doc.network.layer_count), n)
    file = saved(doc)
    expected = list(reference.outputs(file["network"], BITS))
    np.testing.assert_allclose(nnsim.predict(doc, BITS), expected, atol=1e-12)
    assert saved(opened(file)) == file


def test_one_hidden_neuron_learns_xor_with_shortcuts():
    start = nnsim.set_training(
        nnsim.new([2, 1, 1], data="xor"), optimiser="adam", batch_size="all", stop_accuracy=1
    )
    assert nnsim.train(start, epochs=200).accuracy < 1
    assert nnsim.train(shape_edits.set_source(start, 2, 0, True), epochs=200).accuracy == 1


def test_features_let_a_perceptron_learn_what_no_line_parts():
    xor = nnsim.set_features(data_edits.use_dataset(gate(), Recipe("xor")), ["x1*x2"])
    rings = nnsim.set_features(data_edits.use_dataset(gate(), Recipe("circles")), ["x1^2", "x2^2"])
    assert [nnsim.train(each).outcome for each in (xor, rings)] == ["converged"] * 2


def test_single_passes_and_a_batched_one_give_the_same_outputs():
    network = opened(random_file(3, ["tanh"] * 3, ["shortcuts", "features"])).network
    timing = time_passes(network, np.random.default_rng(0).normal(size=(2, 8)), "low")
    assert timing.difference < 1e-12
