"""What lessons 7 to 11 say will happen does happen."""

import numpy as np
import pytest

import nnsim
from nnsim.project.edits.settings_edits import set_training
from nnsim.project.edits.weight_edits import set_activation
from nnsim.project.file.reader import read_work
from nnsim.project.lessons.course import course
from tests.project.lessons.solutions import row


def start(lesson, title, **settings):
    [path] = [path for name, path in course().items() if name.startswith(f"{lesson}. ")]
    lab = read_work(path).lesson
    document = lab.part_of([task.title for task in lab.tasks].index(title)).start
    return set_training(document, **settings)


def output(document, x):
    return document.network.forward(np.array([[x]]), document.state.at_zero).a[-1].item()


def slope(document, x, nudge=0.1):
    return (output(document, x + nudge) - output(document, x)) / nudge


def history(document, steps):
    trained = nnsim.train(document, steps=steps).document
    return [trained.at(k) for k in range(steps + 1)]


def losses(document, steps):
    return np.array([each.state.score.loss for each in history(document, steps)])


def steps_to(goal, document, steps=150):
    return np.flatnonzero(losses(document, steps) <= goal)[0]


def test_nudging_finds_the_slopes_that_the_short_cuts_give():
    sigmoid = start(7, "A short cut")
    slopes = [slope(sigmoid, z, 1e-6) for z in (-4, 0, 2)]
    assert slopes == pytest.approx([0.018, 0.25, 0.105], abs=5e-4)
    assert slope(start(7, "Meet the family"), -0.55, 0.01) == pytest.approx(0.75, abs=0.01)
    assert slope(start(7, "Wake it up"), 0, 1e-6) == pytest.approx(0.25 / 100, rel=0.05)


def test_far_out_only_relu_passes_on_a_nudge():
    neuron = start(7, "Who is still listening?")
    slopes = [slope(set_activation(neuron, 1, f), 5) for f in ("sigmoid", "tanh", "step", "relu")]
    assert slopes == pytest.approx([0, 0, 0, 1], abs=0.01)


@pytest.mark.parametrize(
    ("lesson", "title", "expected"),
    [(8, "Two layers, one weight", -6), (11, "Along a chain", -6), (11, "Two ways round", 4)],
)
def test_slopes_multiply_along_a_chain_and_add_over_paths(lesson, title, expected):
    assert slope(start(lesson, title), 0) == pytest.approx(expected)


@pytest.mark.parametrize("f", ["sigmoid", "tanh"])
def test_two_smooth_steps_that_face_opposite_ways_still_cancel(f):
    pair = set_activation(start(8, "Put in a bend"), 1, f)
    assert [slope(pair, x) for x in (-2, 0, 1)] == pytest.approx([0, 0, 0], abs=1e-9)


def test_a_rate_that_is_nearly_enough_stops_where_its_steps_can_be_counted():
    document = start(9, "How long a stride?", learning_rate=0.1)
    assert nnsim.train(document, epochs=40).document.state.step == 6


def test_the_steps_shrink_by_themselves_on_the_way_down():
    document = start(9, "Let it walk")
    path = [each.network.flat() for each in history(document, steps_to(0.001, document))]
    lengths = np.linalg.norm(np.diff(path, axis=0), axis=1)
    assert lengths[:4].min() > 3 * lengths[-4:].max()


def test_a_small_rate_crawls_a_fifth_lands_at_once_and_a_half_diverges():
    assert losses(start(9, "How long a stride?"), 40)[-1] > 0.01
    assert steps_to(0.001, start(9, "How long a stride?", learning_rate=0.2), 5) == 1
    leaps = history(start(9, "Too much of a good thing"), 3)
    assert [output(each, 2) for each in leaps] == pytest.approx([1, 6, -1.5, 9.75])


def test_one_samples_step_raises_the_mean_loss_from_the_best_line():
    document = start(10, "A step uphill")
    assert losses(document, 1) == pytest.approx([0.5, 0.53])
    x, y = document.data.inputs[:, 0], document.data.targets[:, 0]
    assert document.network.flat() == pytest.approx(np.polyfit(x, y, 1))


def test_single_samples_never_settle_but_a_full_batch_falls_at_every_step():
    assert losses(start(10, "All pull together"), 100).min() > 0.52
    assert (np.diff(losses(start(10, "All pull together", batch_size="all"), 25)) < 0).all()


@pytest.mark.parametrize("order", ["fixed", "shuffled"])
@pytest.mark.parametrize("size", [1, 2, 10, 15, 20, 40, 60, "all"])
def test_in_one_epoch_it_takes_shuffled_batches_of_a_middling_size(order, size):
    document = start(10, "One look at each", batch_size=size, order=order)
    loss = nnsim.train(document, epochs=1).document.state.score.loss
    assert (loss <= 0.26) == (order == "shuffled" and size in (10, 15, 20))


@pytest.mark.parametrize("size", [15, 20])
def test_the_batch_sizes_of_the_hint_do_not_need_a_lucky_shuffle(size):
    for seed in range(10):
        document = start(10, "One look at each", batch_size=size, order="shuffled", seed=seed)
        assert nnsim.train(document, epochs=1).document.state.score.loss <= 0.26


def test_in_a_narrow_valley_a_larger_rate_diverges_and_some_momentum_helps():
    assert losses(start(10, "A narrow valley", learning_rate=0.3), 20)[-1] > 1000
    assert (np.diff(losses(start(10, "A narrow valley", learning_rate=0.25), 5)) > 0).all()
    races = [start(10, "Race to the bottom", momentum=mu) for mu in (0, 0.3, 0.7, 0.95)]
    assert [steps_to(0.001, each) for each in races] == [98, 67, 23, 124]


@pytest.mark.parametrize(("weight", "loss"), [(1.02, 0.120), (1.4, 0.048)])
def test_the_slope_foretells_the_loss_after_a_nudge_but_not_after_a_leap(weight, loss):
    [edit] = row(weight, -2)
    assert edit(start(11, "Put it to the test")).state.score.loss == pytest.approx(loss, abs=5e-4)


def test_a_saturated_sigmoid_hardly_learns_for_eighty_steps():
    curve = losses(start(11, "Sure, and wrong"), 100)
    assert curve[80] > 0.9 * curve[0] and curve[100] < 0.01
