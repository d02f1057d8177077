"""What lessons 17 to 22 say of their runs is what happens."""

from functools import cache, reduce

import numpy as np
import pytest

import nnsim
from nnsim.project.edits import hopfield_edits, map_edits
from nnsim.project.file.reader import read_work
from nnsim.project.lessons import attempts

from .solutions_models import INVERT, STANDARDISE, memories
from .test_every_task import LESSONS


@cache
def lesson(number):
    return read_work(LESSONS[number][1]).lesson


def start(number, task):
    return lesson(number).part_of(task - 1).start


def edited(document, edits):
    return reduce(lambda d, edit: edit(d), edits, document)


def at_its_goal(number, task, **stride):
    document = first = start(number, task)
    while not attempts.meets(lesson(number), task - 1, document, first):
        assert document.progress.epoch < first.training.max_epochs
        document = nnsim.train(document, **stride).document
    return document


def test_a_dense_network_does_worse_than_guessing_at_new_places_and_a_convolution_is_right():
    dense, filters = at_its_goal(17, 1, steps=1), at_its_goal(17, 8, steps=1)
    assert (dense.network.parameters, filters.network.parameters) == (643, 55)
    assert np.array_equal(dense.state.split.part, filters.state.split.part)
    assert dense.state.scores["test"].accuracy == 3 / 12
    assert (filters.state.scores["test"].count, filters.state.scores["test"].wrong) == (12, 0)


def test_an_autoencoder_rebuilds_unseen_digits_far_better_than_a_box_with_a_cross():
    trained = at_its_goal(18, 4, epochs=1)
    box = np.zeros((28, 28))
    box[4:24, 4:24] = np.eye(20) + np.eye(20)[::-1] > 0
    box[4:24, [4, 5, 22, 23]] = box[[4, 5, 22, 23], 4:24] = 1

    def miss(pictures):
        return np.mean((nnsim.predict(trained, pictures) - pictures) ** 2)

    unseen = trained.data.inputs[trained.state.split.part == 2].astype(float)
    assert miss(255 * box.reshape(1, -1)) > 3 * miss(unseen)


def test_like_digits_gather_in_a_code_of_two_numbers():
    trained = nnsim.train(start(18, 6), epochs=25).document
    pictures, digits = trained.data.inputs[:500].astype(float), np.arange(500) % 10
    codes = trained.network.forward(pictures.T, "low").a[2].T
    apart = np.linalg.norm(codes[:, None] - codes, axis=2) + 9 * np.eye(500)
    assert np.mean(digits[apart.argmin(axis=1)] == digits) > 0.4  # 0.1 by chance


def test_a_unit_that_never_wins_never_moves_while_another_serves_two_groups():
    first = start(19, 5)
    last = nnsim.train(first).document
    assert np.array_equal(last.network.weights[2], first.network.weights[2])
    assert np.bincount(last.state.fit.winners).tolist() == [10, 5]
    assert last.state.fit.error == pytest.approx(2, abs=0.05)


def test_a_chain_rescues_the_dead_unit():
    first = start(19, 6)
    assert np.array_equal(first.network.weights, start(19, 5).network.weights)
    fit = nnsim.train(first).document.state.fit
    assert np.bincount(fit.winners).tolist() == [5, 5, 5]
    assert fit.error == pytest.approx(0.5, abs=0.01)


def test_a_radius_that_stays_wide_leaves_the_units_bunched_far_from_the_edges():
    wide = map_edits.set_neighbours(start(19, 7), radius=4, shrinks=False)
    assert np.abs(nnsim.train(wide).document.network.weights).max() < 0.7
    assert np.abs(wide.data.inputs).max() > 0.99


def test_most_letters_with_a_fifth_of_their_pixels_flipped_are_mended():
    probes = [hopfield_edits.add_noise(start(20, 1), 0.2, draw) for draw in range(30)]
    assert sum(x.advanced(10**6).outcome == "stored" for x in probes) >= 25


def test_no_unit_of_an_inverted_letter_moves():
    inverted = edited(start(20, 6), INVERT)
    assert np.array_equal(inverted.advanced(10**6).state, inverted.probe)


def test_the_spurious_state_is_the_majority_of_three_memories():
    end = start(20, 7).advanced(10**6)
    assert np.array_equal(end.state, end.network.memories.sum(axis=0) >= 2)
    true = [hopfield_edits.probe_with(end, k).recall.energy(0) for k in range(3)]
    assert end.recall.energy(end.step) > max(true)


def test_an_overfull_network_loses_old_memories_too():
    first = start(20, 8)
    assert first.network.stable.all()
    assert all(edited(first, memories(more)).network.stable.all() for more in range(1, 5))
    assert np.flatnonzero(~edited(first, memories(5)).network.stable).tolist() == [0, 5]


def test_without_a_loop_the_echo_is_only_hedged():
    outputs = nnsim.predict(nnsim.train(start(21, 3)).document, [[0], [1]])
    assert np.abs(outputs - 0.5).max() < 0.25


def test_the_learnt_echo_works_on_a_sequence_longer_than_any_that_it_saw():
    bits = np.random.default_rng(0).integers(0, 2, (40, 1))
    outputs = nnsim.predict(at_its_goal(21, 5, steps=1), bits)
    assert np.array_equal(outputs[1:].round(), bits[:-1])


@pytest.mark.parametrize(("u", "left"), [(0.8, 0.69), (0.9, 2.5), (0.94, 4.05), (1.2, 59)])
def test_what_is_left_of_an_eight_after_eleven_trips_round_the_loop(u, left):
    neuron = nnsim.set_layer(start(21, 7), 1, recurrent=[[u]])
    assert nnsim.predict(neuron, neuron.data.inputs)[-1, 0] == pytest.approx(left, rel=0.02)


def test_unscaled_parcels_are_all_called_on_time_and_the_diagnosis_says_why():
    trained = nnsim.train(start(22, 1)).document
    assert nnsim.predict(trained, trained.data.inputs).max() < 0.5
    assert [x.accuracy for x in trained.state.scores.values()] == pytest.approx([0.8] * 3)
    assert [x.kind for x in nnsim.diagnose(start(22, 3))] == ["unscaled_inputs"]


def test_standardised_parcels_beat_the_baseline_on_rows_that_were_held_out():
    trained = nnsim.train(edited(start(22, 3), STANDARDISE)).document
    assert trained.state.scores["test"].accuracy >= 0.9
