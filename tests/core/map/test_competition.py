"""Competitive learning, against answers worked out in other ways."""

from fractions import Fraction
from math import dist, exp

import numpy as np
import pytest

from nnsim.core.data.samples import Data
from nnsim.core.learning.settings import Training
from nnsim.core.map.network import Map
from nnsim.core.map.state import MapState
from nnsim.core.map.timeline import MapSegment
from nnsim.core.map.trainer import Contest


def state_of(network, inputs, **training):
    return MapState(
        network, Data(np.array(inputs), np.empty((len(inputs), 0))), Training(**training)
    )


def test_two_units_share_out_four_patterns_as_in_the_textbook():
    network = Map(np.array([[0.2, 0.6, 0.5, 0.9], [0.8, 0.4, 0.7, 0.3]]), 2)
    inputs = [[1, 1, 0, 0], [0, 0, 0, 1], [1, 0, 0, 0], [0, 0, 1, 1]]
    start = state_of(network, inputs, learning_rate=0.6, schedule="exponential", decay=0.5)
    steps = list(MapSegment(start).steps(1, 5))
    assert [step.contest.winner for step in steps] == [1, 0, 1, 0, 1]
    assert steps[0].contest.squares == pytest.approx([1.86, 0.98])
    expected = [[0.032, 0.096, 0.68, 0.984], [0.968, 0.304, 0.112, 0.048]]
    assert steps[3].after.network.weights == pytest.approx(np.array(expected))
    assert steps[4].contest.eta == 0.3


@pytest.mark.parametrize("neighbourhood", ["box", "gaussian"])
@pytest.mark.parametrize("shrinks", [False, True])
def test_training_agrees_with_a_plain_loop(neighbourhood, shrinks):
    rng = np.random.default_rng(1)
    first, inputs = rng.normal(size=(12, 3)), rng.normal(size=(5, 3))
    weights = first.tolist()
    for step in range(23):
        x, shrunk = inputs[step % 5], 1 / (1 + 0.5 * (step // 5))
        radius = 2 * shrunk if shrinks else 2
        won = min(range(12), key=lambda unit: dist(weights[unit], x))
        for unit, w in enumerate(weights):
            down, across = abs(unit // 4 - won // 4), abs(unit % 4 - won % 4)
            h = exp(-(down**2 + across**2) / (2 * radius**2))
            if neighbourhood == "box":
                h = max(down, across) <= radius
            weights[unit] = [a + 0.4 * shrunk * h * (b - a) for a, b in zip(w, x, strict=True)]
    network = Map(first, 4, 2.0, neighbourhood, shrinks)
    start = state_of(network, inputs, learning_rate=0.4, schedule="inverse", decay=0.5)
    end = MapSegment(start).at(23)
    assert end.network.weights == pytest.approx(np.array(weights), abs=1e-12)
    assert end.fit.error == pytest.approx(
        np.mean([min(dist(x, w) for w in weights) for x in inputs])
    )


def test_units_that_are_equally_near_on_paper_are_equally_near():
    network = Map(np.array([[0.5], [0.1]]), 2)  # as floats, 0.3 is nearer to 0.1
    assert Contest.of(network, network.weights, np.array([0.3]), 0.5, 0).winner == 0
    assert network.nearest(np.array([[0.3]]))[0].tolist() == [0]


def test_the_quick_search_finds_the_same_winners_beside_a_far_unit_and_twins():
    rng = np.random.default_rng(0)
    weights = np.vstack([[1e9, 1e9], rng.integers(0, 4, (15, 2))]) + 1e6
    inputs = rng.integers(0, 8, (200, 2)) / 2 + 1e6
    expected = [min(range(16), key=lambda unit: dist(weights[unit], x)) for x in inputs]
    assert Map(weights, 4).nearest(inputs)[0].tolist() == expected


def test_a_step_can_be_taken_in_exact_fractions():
    network = Map(np.zeros((3, 1)), 3, 1.0)
    weights = np.array([[Fraction(k, 3)] for k in range(3)])
    contest = Contest.of(network, weights, np.array([Fraction(1)]), Fraction(1, 2), Fraction(1))
    assert contest.change.ravel().tolist() == [0, Fraction(1, 3), Fraction(1, 6)]


def test_a_gaussian_of_no_width_moves_only_the_winner():
    assert Map(np.zeros((3, 1)), 3, 0.0, "gaussian").h(1, 0).tolist() == [0, 1, 0]


def test_links_join_units_side_by_side_and_one_above_the_other():
    network = Map(np.array([[0, 0], [3, 4], [0, 1], [3, 2]]), 2)
    lengths = dict(zip(map(tuple, network.links.tolist()), network.link_lengths, strict=True))
    assert lengths == pytest.approx({(0, 1): 5, (2, 3): 10**0.5, (0, 2): 1, (1, 3): 2})
