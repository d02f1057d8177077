"""What the notes of the maps' examples promise is true."""

import numpy as np
import pytest

import nnsim
from nnsim.core.analysis.geometry import Box
from nnsim.core.map.geometry import regions, u_matrix
from nnsim.core.map.network import Map
from nnsim.project.edits import map_edits
from nnsim.project.viewmodels.map.units import about_unit, tally
from tests.documents import example


def trained(title, **settings):
    return nnsim.train(nnsim.set_training(example(title), **settings)).document


def share_turned_over(network):
    grid = network.weights.reshape(network.rows, network.columns, 2)
    down, across = np.diff(grid, axis=0)[:, :-1], np.diff(grid, axis=1)[:-1]
    share = np.mean(down[..., 0] * across[..., 1] > down[..., 1] * across[..., 0])
    return min(share, 1 - share)


def test_a_prototype_that_has_all_but_reached_zero_is_said_to_be_there():
    doc = map_edits.move_prototype(example("Two units by hand"), 0, {0: 2e-7, 1: 0.01})
    assert "at (0, 0.01)" in about_unit(doc.state, 0)


def test_two_units_take_a_pair_each_unless_one_starts_far_away():
    start = example("Two units by hand")
    assert nnsim.train(start, steps=1).document.network.weights.tolist() == [[1, 1], [2, 3]]
    assert trained("Two units by hand").state.fit.winners.tolist() == [0, 1, 0, 1]
    far = map_edits.move_prototype(start, 1, {0: -2, 1: 5})
    assert nnsim.train(far).document.network.weights[1].tolist() == [-2, 5]


def test_a_chain_fills_the_square_only_if_its_radius_shrinks():
    title = "A chain fills a square"
    fine, smooth = trained(title), trained(title, shrinks=False)
    assert fine.network.link_lengths.sum() > 2 * smooth.network.link_lengths.sum()
    assert fine.state.fit.error < 0.11 < 0.2 < smooth.state.fit.error


def test_a_grid_unfolds_only_with_a_wide_radius():
    wide, narrow = trained("A grid unfolds"), trained("A grid unfolds", radius=0.5)
    assert share_turned_over(wide.network) == 0 and share_turned_over(narrow.network) > 0.2
    assert narrow.state.fit.error == pytest.approx(wide.state.fit.error, rel=0.1)
    assert wide.at(300).state.fit.error > wide.at(0).state.fit.error


def test_like_colours_end_up_side_by_side():
    before, after = example("Colours").network, trained("Colours").network
    assert after.link_lengths.mean() < before.link_lengths.mean() / 4


def test_most_digits_fall_on_a_unit_with_their_own_label():
    state = trained("A map of digits").state
    digits, labels = state.data.targets.argmax(axis=1), np.array(tally(state).labels)
    assert set(labels) >= set("0123456789")
    assert np.mean(labels[state.fit.winners] == digits.astype(str)) > 0.75


def test_each_region_is_where_its_unit_is_nearest_and_they_fill_the_box():
    sites = np.random.default_rng(0).uniform(-1.5, 1.5, (40, 2))
    sites[7], total = sites[3], 0
    for unit, polygon in enumerate(regions(sites, Box(-1, 1, -1, 1))):
        if polygon:
            assert unit != 7
            distances = np.linalg.norm(np.array(polygon)[:, None] - sites, axis=2)
            assert distances[:, unit] == pytest.approx(distances.min(axis=1))
            x, y = np.array(polygon).T
            total += abs(x @ np.roll(y, 1) - y @ np.roll(x, 1)) / 2
    assert total == pytest.approx(4)


def test_the_u_matrix_has_each_distance_between_its_two_units():
    network = Map(np.array([[0], [1], [4], [10]]), 2)
    assert u_matrix(network).tolist() == [[2.5, 1, 5], [4, 5, 9], [5, 6, 7.5]]
