"""Storing and recalling, against the textbook's sums."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnsim
from nnsim.core.hopfield.network import share_stable

# Three orthogonal patterns.
PATTERNS = [[1, -1] * 8, [1, 1, -1, -1] * 4, ([1] * 4 + [-1] * 4) * 2]


def recalled(doc, probe):
    end = nnsim.recall(doc, probe)
    return end.outcome, end.network.values(end.state).tolist()


def random_recall(seed, states, **settings):
    """Any symmetric weights with no negative diagonal, from any probe."""
    rng = np.random.default_rng(seed)
    weights = rng.integers(-2, 3, (7, 7))
    weights = weights + weights.T
    np.fill_diagonal(weights, rng.integers(0, 2, 7))
    doc = nnsim.hopfield([[1] * 7], weights, states=states, seed=seed, **settings)
    return weights, nnsim.recall(doc, doc.network.values(rng.random(7) < 0.5))


def states_of(end):
    return [end.network.values(end.at(step).state) for step in range(end.step + 1)]


def by_hand(weights, s, i, low, at_zero):
    net = weights[i] @ s
    return 1 if net > 0 or (net == 0 and at_zero == "high") else low if net < 0 else s[i]


ANY_RECALL = given(
    seed=st.integers(0, 10**6),
    states=st.sampled_from(["bipolar", "binary"]),
    at_zero=st.sampled_from(["keep", "high"]),
)


def test_the_weights_are_the_hebbian_sum_with_a_zero_diagonal():
    weights = [[0, 0, 2], [0, 0, 0], [2, 0, 0]]
    assert nnsim.hopfield([[1, -1, 1], [1, 1, 1]]).network.weights.tolist() == weights
    assert nnsim.hopfield([[1, 0, 1], [1, 1, 1]]).network.weights.tolist() == weights


@ANY_RECALL
def test_one_unit_at_a_time_the_energy_never_rises_and_recall_comes_to_rest(seed, states, at_zero):
    weights, end = random_recall(seed, states, order="shuffled", at_zero=at_zero)
    path, low = states_of(end), -(states == "bipolar")
    energies = [-s @ weights @ s / 2 for s in path]
    assert [end.recall.energy(step) for step in range(len(path))] == energies
    assert energies == sorted(energies, reverse=True)
    for step, (s, after) in enumerate(pairwise(path), start=1):
        i, expected = end.recall.unit(step), s.copy()
        expected[i] = by_hand(weights, s, i, low, at_zero)
        assert after.tolist() == expected.tolist()
    assert [by_hand(weights, path[-1], i, low, at_zero) for i in range(7)] == path[-1].tolist()


@ANY_RECALL
def test_all_units_at_once_end_at_rest_or_in_a_two_cycle(seed, states, at_zero):
    weights, end = random_recall(seed, states, update="sync", at_zero=at_zero)
    path, low = [s.tolist() for s in states_of(end)], -(states == "bipolar")
    for s, after in pairwise(path):
        assert after == [by_hand(weights, s, i, low, at_zero) for i in range(7)]
    assert (end.outcome == "cycle") == (path[-1] != path[-2])
    assert path[-1] in path[-3:-1]


@pytest.mark.parametrize("update", ["async", "sync"])
def test_a_memory_its_inverse_and_a_mixture_are_told_apart(update):
    doc, p = nnsim.hopfield(PATTERNS, update=update), np.array(PATTERNS)
    damaged, mixture = p[1] * ([-1] + [1] * 15), np.sign(p.sum(axis=0))
    assert recalled(doc, damaged) == ("stored", PATTERNS[1])
    assert recalled(doc, -damaged) == ("inverse", (-p[1]).tolist())
    assert recalled(doc, mixture) == ("spurious", mixture.tolist())
    assert doc.network.overlaps(mixture > 0).tolist() == [0.5] * 3
    assert doc.network.overlaps(-damaged > 0).tolist() == [1 / 8, -7 / 8, 1 / 8]


def test_a_memory_that_is_anothers_inverse_counts_as_stored():
    end = nnsim.recall(nnsim.hopfield([[1, -1], [-1, 1]]), [-1, 1])
    assert (end.outcome, end.recall.nearest) == ("stored", 1)


def test_the_order_decides_between_two_memories():
    patterns = [[0, 1, 1, 0, 1], [1, 0, 1, 0, 1]]
    for order, pattern in zip([[3, 1, 5, 2, 4], [2, 4, 3, 5, 1]], patterns, strict=True):
        doc = nnsim.hopfield(patterns, order=order, at_zero="high")
        assert recalled(doc, [1] * 5) == ("stored", pattern)


def test_each_shuffled_sweep_is_another_order_of_all_the_units():
    network, other = (nnsim.hopfield(PATTERNS, order="shuffled", seed=k).network for k in (0, 1))
    orders = [network.sweep(0), network.sweep(1), other.sweep(0)]
    assert [sorted(each) for each in orders] == [list(range(16))] * 3
    assert len(set(map(tuple, orders))) == 3


@pytest.mark.parametrize("update", ["async", "sync"])
def test_scaling_divides_the_weights_and_the_energy_and_changes_no_recall(update):
    rng = np.random.default_rng(0)
    patterns = rng.choice([-1, 1], (4, 10))  # an even count, so that some net inputs are 0
    plain, scaled = (nnsim.hopfield(patterns, scaled=s, update=update) for s in (False, True))
    np.testing.assert_allclose(scaled.network.weights * 10, plain.network.weights)
    for probe in rng.choice([-1, 1], (30, 10)):
        one, other = nnsim.recall(plain, probe), nnsim.recall(scaled, probe)
        np.testing.assert_array_equal(states_of(other), states_of(one))
        assert other.recall.energies == pytest.approx(np.divide(one.recall.energies, 10))


@pytest.mark.parametrize("update", ["async", "sync"])
@pytest.mark.parametrize("first", [-1, 1])
def test_a_net_input_that_is_zero_on_paper_leaves_the_unit_as_it_is(update, first):
    weights = 1 - np.eye(4)
    weights[0, 1:] = weights[1:, 0] = [0.1, 0.2, -0.3]
    doc = nnsim.hopfield([[1] * 4], weights, update=update)
    assert nnsim.predict(doc, [first, 1, 1, 1]).tolist() == [first, 1, 1, 1]


def test_memories_are_lost_as_more_are_stored():
    rng, counts = np.random.default_rng(0), np.array([3, 14, 40])
    direct = [
        np.mean([nnsim.hopfield(p).network.stable for p in rng.choice([-1, 1], (20, count, 100))])
        for count in counts
    ]
    assert direct[0] == 1 > direct[1] > 0.5 > 0.05 > direct[2]
    assert share_stable(100, counts, rng) == pytest.approx(direct, abs=0.1)
