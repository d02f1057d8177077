"""What lessons 12 to 16 say that their networks do."""

from functools import cache
from itertools import pairwise

import numpy as np
import pytest

import nnsim
from nnsim.project.edits.weight_edits import initialise
from nnsim.project.file.reader import read_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.course import course
from nnsim.project.viewmodels.results import confusion

from .solutions_training import DROPOUT, biases

SEEDS = range(1, 5)


@cache
def start(lesson, task):
    [path] = [path for title, path in course().items() if title.startswith(f"{lesson}. ")]
    return attempts.go_to(attempts.begin(read_work(path).lesson), task - 1).document


def after(document, epochs):
    return nnsim.train(document, epochs=epochs).document


def score(document, part):
    return document.state.scores[part]


def reseeded(document, seed):
    return nnsim.set_training(initialise(document, seed=seed), seed=seed)


def output(document, *hidden_biases):
    [edit] = biases(*hidden_biases)
    return nnsim.predict(edit(document), document.data.inputs[0])[0]


def until(document, goal):
    """The documents from the start to the first step that meets the goal."""
    path = [document]
    while not goal(path[-1]):
        assert len(path) <= document.training.max_epochs
        path.append(nnsim.train(path[-1], steps=1).document)
    return path


def test_neither_hidden_neuron_can_lift_the_output_to_three_quarters_alone():
    assert max(output(start(12, 1), 50, 0), output(start(12, 1), 0, -50)) < 0.75


def test_a_nudge_moves_the_output_by_the_weight_times_the_slope():
    even, equal = start(12, 2), start(12, 3)
    assert [output(even, *b).round(3) for b in [(0.1, 0), (0, 0.1)]] == [0.512, 0.494]
    seen = [output(equal, *b).round(3) for b in [(0, 2.2), (0.1, 2.2), (0, 2.3)]]
    assert seen == [0.5, 0.512, 0.504]


def test_the_step_worked_by_hand_is_the_step_taken_and_lowers_the_loss():
    before, step = start(12, 7), nnsim.train(start(12, 7), steps=1)
    weights = step.document.network.layers[0].weights
    assert (weights[0, 0], weights[1, 1]) == pytest.approx((1.25, 0.91))
    assert (before.state.score.loss, step.loss) == pytest.approx((0.125, 0.011), abs=5e-4)


def test_every_step_on_xor_lowers_the_loss_but_hardly_at_first():
    path = until(start(12, 9), lambda d: d.state.score.loss <= 0.005)
    losses = [d.state.score.loss for d in path]
    assert all(new < old for old, new in pairwise(losses))
    assert losses[100] > 0.12 and len(losses) < 1000
    hidden = path[-1].network.forward(path[-1].data.inputs.T).a[1]
    assert hidden.round().tolist() == [[0, 1, 1, 1], [0, 0, 0, 1]]  # OR and AND


def test_blame_from_two_outputs_is_the_hidden_biass_change_over_the_rate():
    before = start(12, 8)
    assert nnsim.predict(before, [1]) == pytest.approx([2.2 - 0.2, 0.9 + 0.1])
    stepped = nnsim.train(before, steps=1).document
    change = stepped.network.layers[0].biases - before.network.layers[0].biases
    assert change.item() / before.training.learning_rate == pytest.approx(0.15)


def test_twins_stay_twins_and_leave_one_sample_of_xor_wrong():
    end = after(start(13, 1), 1000)
    rows = end.network.layers[0].weights
    assert np.ptp(rows, axis=0).max() < 1e-9 and abs(rows - 0.5).min() > 1
    assert end.state.score.wrong == 1


def test_small_random_starts_learn_xor_and_huge_ones_mostly_do_not():
    def learnt(**how):
        ends = [after(initialise(start(13, 4), seed=seed, **how), 1000) for seed in range(8)]
        return [end.state.score.loss <= 0.01 for end in ends]

    assert all(learnt(method="uniform", value=1)) and all(learnt(method="xavier"))
    assert sum(learnt(method="uniform", value=20)) <= 2
    assert after(start(13, 5), 1000).state.score.loss > 0.1


def test_a_tiny_start_learns_nothing_of_xor_in_a_thousand_epochs():
    assert after(start(13, 8), 1000).state.score.loss == pytest.approx(0.125, abs=1e-4)


def test_a_nudge_to_the_cat_costs_its_share_and_one_to_the_dog_earns_the_rest():
    def loss(*nudges):
        [edit] = biases(*(even.network.layers[0].biases + nudges))
        return edit(even).state.score.loss

    even = start(14, 5)
    assert nnsim.predict(even, [1]) == pytest.approx([0.7, 0.2, 0.1], abs=1e-4)
    assert (loss(0, 0, 0), loss(0.1, 0, 0)) == pytest.approx((1.609, 1.68), abs=6e-4)
    changes = np.array([loss(0.01, 0, 0), loss(0, 0.01, 0)]) - loss(0, 0, 0)
    assert changes == pytest.approx([0.007, -0.008], abs=2e-5)


def test_a_confident_mistake_takes_117_steps_on_squared_error_and_8_on_cross_entropy():
    def dog(document):
        return nnsim.predict(document, [1])[1]

    slow = until(start(14, 3), lambda d: dog(d) >= 0.9)
    quick = until(nnsim.set_training(start(14, 7), loss="cross_entropy"), lambda d: dog(d) >= 0.9)
    assert (len(slow) - 1, len(quick) - 1) == (117, 8)
    assert dog(slow[80]) < 0.03


def test_the_loss_goes_on_falling_after_all_three_classes_are_right():
    early = after(start(14, 9), 10).state.score
    assert early.accuracy == 1 and early.loss > 10 * 0.03


def test_more_digits_close_the_gap_between_training_and_test():
    few, many = after(start(15, 1), 20), after(start(15, 3), 10)
    assert score(few, "training").accuracy == 1
    assert score(few, "test").accuracy == pytest.approx(0.745)
    assert score(many, "test").accuracy > 0.92
    assert confusion(few.state, 2).counts[4].tolist() == [2, 0, 0, 0, 11, 0, 1, 0, 0, 6]


def test_wrong_labels_end_at_63_percent_and_dropout_at_76():
    plain, dropped = after(start(15, 5), 100), after(DROPOUT[0](start(16, 7)), 100)
    assert np.array_equal(start(15, 5).network.flat(), start(16, 7).network.flat())
    assert np.array_equal(start(15, 5).data.inputs, start(16, 7).data.inputs)
    assert score(plain, "training").accuracy == 1
    assert score(plain, "validation").loss == pytest.approx(1.85, abs=0.01)
    assert score(plain, "test").accuracy == pytest.approx(0.63, abs=0.006)
    assert score(dropped, "test").accuracy == pytest.approx(0.76, abs=0.011)


def test_every_step_that_counts_as_stopping_in_time_reads_73_to_83_percent():
    run = after(start(15, 5), 30)
    moments = [run.at(step) for step in range(450)]
    good = [score(d, "test").accuracy for d in moments if score(d, "validation").loss <= 0.92]
    assert len(good) > 150 and (min(good), max(good)) == pytest.approx((0.73, 0.83))


@pytest.mark.parametrize("seed", SEEDS)
def test_early_stopping_and_dropout_each_help_from_other_starts_too(seed):
    fresh = reseeded(start(15, 5), seed)
    stopped = nnsim.use_best(after(nnsim.set_training(fresh, patience=10), 100))
    plain, dropped = after(fresh, 100), after(DROPOUT[0](fresh), 100)
    assert score(stopped, "test").accuracy >= score(plain, "test").accuracy + 0.1
    assert score(dropped, "test").accuracy >= score(plain, "test").accuracy + 0.05
    assert score(dropped, "validation").loss <= 1.4 < score(plain, "validation").loss


@pytest.mark.parametrize("seed", [None, *SEEDS])
def test_the_penalty_raises_the_training_loss_and_irons_out_the_curve(seed):
    wiggly = after(start(16, 1) if seed is None else reseeded(start(16, 1), seed), 1000)
    smooth = after(nnsim.set_training(wiggly, l2=0.01), 200)
    assert score(smooth, "training").loss > score(wiggly, "training").loss
    assert score(smooth, "validation").loss < 0.003 < score(wiggly, "validation").loss / 10


def test_the_swerves_need_weights_whose_squares_add_up_to_122_and_the_arch_28():
    arch, wiggly = after(start(16, 1), 100), after(start(16, 1), 1000)
    squares = [sum((x.weights**2).sum() for x in d.network.layers) for d in (arch, wiggly)]
    assert score(arch, "validation").loss < 0.003
    assert squares == pytest.approx([28, 122], abs=0.5)
    for task in (3, 4):
        assert start(16, task).network.flat() == pytest.approx(wiggly.network.flat(), abs=0.01)


def test_too_high_a_penalty_leaves_a_flat_line():
    end = after(start(16, 4), 500)
    assert np.ptp(nnsim.predict(end, end.data.inputs)) < 0.01
