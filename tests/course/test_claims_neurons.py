"""What lessons 1 to 6 say will happen on the bench does happen."""

import nnsim
from nnsim.project.file.reader import read_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.course import course


def start(lesson, task):
    [path] = [path for title, path in course().items() if title.startswith(f"{lesson}. ")]
    return attempts.go_to(attempts.begin(read_work(path).lesson), task - 1).document


def after(document, steps):
    return nnsim.train(document, steps=steps).document


def net_inputs(document):
    *w, b = document.network.flat()
    return (document.data.inputs @ w + b).tolist()


def wrong_samples(document):
    rows = zip(document.data.inputs, net_inputs(document), document.data.targets, strict=True)
    return [tuple(x) for x, z, [y] in rows if (z > 0) != y]


def test_the_beach_neuron_goes_on_the_day_of_the_worked_case_with_a_net_input_of_two():
    assert net_inputs(start(1, 3)) == [2]


def test_the_beach_neuron_has_every_day_right_so_no_cross_shows_before_crosses_are_taught():
    assert wrong_samples(start(2, 1)) == wrong_samples(start(2, 4)) == []


def test_the_hasty_lift_goes_wrong_only_with_its_door_open_and_the_button_pressed():
    assert wrong_samples(start(3, 1)) == [(0, 1)]


def test_the_perceptron_has_all_fourteen_plums_wrong_at_first_and_right_in_its_third_epoch():
    plums = start(4, 1)
    assert len(wrong_samples(plums)) == 14
    first = next(steps for steps in range(1, 43) if not wrong_samples(after(plums, steps)))
    assert first > 28


def test_adding_the_missed_sample_raises_its_net_input_from_minus_four_to_two():
    missed = start(4, 3)
    assert (net_inputs(missed)[0], net_inputs(after(missed, 1))[0]) == (-4, 2)
    assert wrong_samples(after(missed, 1)) == []


def test_subtracting_the_false_alarm_lowers_its_net_input_by_its_squares_and_one():
    alarm = start(4, 5)
    assert net_inputs(alarm)[0] - net_inputs(after(alarm, 1))[0] == 1**2 + 2**2 + 1


def test_lowering_every_number_by_one_makes_the_false_alarm_worse():
    alarm = start(4, 5)
    z = net_inputs(alarm)[0]
    assert (z, z - alarm.data.inputs[0].sum() - 1) == (4, 6)


def test_mending_one_corner_of_and_breaks_another_but_eight_corrections_settle_it():
    gate = start(4, 7)
    assert wrong_samples(after(gate, 1)) == [(0, 1), (1, 0)]
    assert wrong_samples(after(gate, 2)) == [(1, 1)]
    trained = nnsim.train(gate).document
    assert (trained.outcome, trained.progress.updates) == ("converged", 8)


def test_the_perceptron_cycles_on_xor_within_a_few_epochs():
    trained = nnsim.train(start(5, 3)).document
    assert trained.outcome == "cycling" and 2 <= trained.progress.epoch <= 6


def test_in_its_cycle_every_step_changes_the_weights_and_only_the_fourth_brings_them_back():
    cycling = nnsim.train(start(5, 3)).document
    weights = [tuple(after(cycling, steps).network.flat()) for steps in (1, 2, 3, 4)]
    assert len(set(weights)) == 4 and weights[-1] == tuple(cycling.network.flat())


def test_the_two_helpers_put_both_circles_of_xor_on_one_corner_of_hidden_space():
    xor = start(5, 5)
    hidden = xor.network.forward(xor.data.inputs.T, xor.state.at_zero).a[1]
    assert hidden.T.tolist() == [[0, 0], [1, 0], [1, 0], [1, 1]]


def test_the_worked_forward_pass_is_the_one_on_the_bench():
    layers = start(6, 5)
    signals = layers.network.forward(layers.data.inputs[:1].T, layers.state.at_zero)
    assert [z.ravel().tolist() for z in signals.z] == [[2, -2], [2.5]]
