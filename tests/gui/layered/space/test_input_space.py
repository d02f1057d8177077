import pytest
from PySide6.QtCore import QPoint

import nnsim
from nnsim.gui.layered.space.overlays import normal_arrow, on_screen
from tests.documents import AND, BITS, document, example, layer, parameters
from tests.gui.proofreader import numbers_along


def wired(weights=(1, 1), bias=-1.5):
    return document(layer([list(weights)], None if bias is None else [bias]), x=BITS, y=AND)


def is_blue(colour):
    return colour.blue() > colour.red()


def near(*values):
    return pytest.approx(list(values), abs=0.03)


def test_typing_a_bias_moves_a_vertical_line_and_its_regions(me):
    me.enter(me.cell(0, 0), "1")
    me.enter(me.cell(0, 2), "-1/2")
    frame = me.space.frame()
    line = on_screen(frame, me.space.space.lines[0])
    assert [frame.point(end)[0] for end in (line.p1(), line.p2())] == near(0.5, 0.5)
    assert line.length() == pytest.approx(frame.rect.height())
    assert (is_blue(me.colour_at(0.4, 1.3)), is_blue(me.colour_at(0.6, 1.3))) == (False, True)
    assert me.window.bench.input_space.legend.words == ["x₁ − 0.5 = 0", "|b|/‖w‖ = 0.5"]
    assert me.space.line_before == (1, 0, 0)


def test_a_step_leaves_the_line_before_it_in_view(me):
    me.press(*["F8"] * 5)
    assert (me.space.line_before, me.space.space.lines[0]) == ((1, 1, 1), (1, 1, 0))


def test_dragging_the_line_changes_only_the_bias_and_is_one_undo_entry(me):
    me.start_from(wired())
    me.drag(me.at(1.4, 0.1), me.at(0.4, 0.1))
    assert parameters(me.document)[0][0] == near(1, 1, -0.5)
    assert "2 of 4 wrong" in me.status
    me.press("Ctrl+Z")
    assert (parameters(me.document), me.session.modified) == ([[[1, 1, -1.5]]], False)


def test_dragging_the_tip_of_w_turns_the_line_about_its_foot(me):
    me.start_from(wired((0, 2), -1))
    w = normal_arrow(me.space.frame(), me.space.space.lines[0])
    me.drag((me.space.viewport(), w.p2().toPoint()), me.at(1.3, 0.5))
    assert parameters(me.document)[0][0] == near(2, 0, -1)


def test_with_no_bias_the_line_swings_about_the_origin(me):
    me.start_from(wired((1, 0), None))
    me.drag(me.at(0, 0.6), me.at(0.6, 0.6))
    assert parameters(me.document)[0][0] == near(0.707, -0.707, 0)


def test_points_are_added_moved_relabelled_and_deleted(me):
    me.click("tool_add")
    me.choose("new_class", "y = 1")
    me.click(me.at(0.5, 0.5))
    assert [*me.document.data.inputs[4], *me.document.data.targets[4]] == near(0.5, 0.5, 1)
    me.click("tool_move")
    me.drag(me.at(0.5, 0.5), me.at(1.1, 0.3))
    me.double_click(me.at(1.1, 0.3))
    assert [*me.document.data.inputs[4], *me.document.data.targets[4]] == near(1.1, 0.3, 0)
    me.right_click(me.at(0, 0))
    me.pick("Label it y = 1")
    me.click(me.at(1.1, 0.3))
    me.press("Del")
    assert (me.document.data.inputs.tolist(), me.document.data.targets[:, 0].tolist()) == (
        BITS,
        [1, 0, 0, 1],
    )


def test_a_click_that_slips_selects_a_point_without_moving_it(me):
    me.drag(me.at(1, 0), QPoint(1, 1))
    assert not me.session.modified
    assert me.working.startswith("Sample 3: x = (1, 0)")
    me.tab("Samples")
    assert me.find("samples").currentIndex().row() == 2


def test_a_probe_is_typed_or_dragged_and_edits_nothing(me):
    me.start_from(wired())
    cards = me.view("Activations").plot.cards
    me.enter("probe", "1/2, 1.25")
    me.tab("Working")
    assert (cards.z[0].tolist(), cards.a[1].tolist()) == ([0.25], [1])
    assert "1·0.5 + 1·1.25 + (−1.5) = 0.25" in me.working
    me.tab("Activations")
    me.drag(me.at(0.5, 1.25), me.at(-0.1, 0.1))
    assert cards.z[0].tolist() == near(-1.5)
    me.click("tool_probe")
    me.click(me.at(1, 1))
    assert (cards.a[0].tolist(), me.session.modified) == (near(1, 1), False)
    me.enter("probe", "1")
    assert "2 inputs" in me.status


def test_a_deeper_network_shows_its_own_regions_and_the_first_layers_lines(me):
    me.pick("File", "Examples", "Wired by hand", "XOR wired")
    places = (0.1, 0.2), (0.7, 0.2), (1.1, 0.7)
    assert [is_blue(me.colour_at(*place)) for place in places] == [False, True, False]
    me.drag(me.at(0.9, 0.6), me.at(1.2, 0.6))
    assert parameters(me.document)[0][1] == near(1, 1, -1.8)


def test_three_inputs_are_seen_on_two_chosen_axes(me):
    me.start_from(document(layer([[1, 2, 4]], [-3]), x=[[0, 1, 0], [1, 0, 1]], y=[0, 1]))
    me.choose("axis_up", "x₃")
    assert me.space.space.lines[0] == (1, 4, -1)
    assert me.find("input_space_key").entries[-1].text == "at x₂ = 1"
    me.drag(me.at(0.5, 0.125), me.at(0.5, 0.5))
    assert parameters(me.document)[0][0] == pytest.approx([1, 2, 4, -4.5], abs=0.1)


def test_with_one_input_the_boundary_is_a_value(me):
    me.start_from(example("One input"))
    me.drag(me.at(1, 1.2), me.at(2, 1.2))
    assert parameters(me.document)[0][0] == near(-0.5, 1)


def test_built_in_data_takes_a_count_noise_and_seed(me):
    me.click("data_moons")
    me.enter("data_count", "30")
    first = me.document.data.inputs.tolist()
    me.enter("data_seed", "5")
    assert (len(me.document.data), me.document.data.inputs.tolist() != first) == (30, True)
    me.enter("data_noise", "7")
    assert ("from 0 to 1" in me.status, me.find("data_noise").text()) == (True, "0.1")
    box, points = me.space.frame().box, me.document.data.inputs
    assert box.left < points[:, 0].min() and points[:, 0].max() < box.right


@pytest.mark.parametrize("size", [1e-320, 1e-30, 1e30, 1.7e308])
@pytest.mark.parametrize("activation", ["step", "identity", "softmax"])
def test_extreme_numbers_are_drawn_without_complaint(me, size, activation):
    hidden = layer([[size, -size], [size, size]], [1, size], activation)
    for layers in (
        [hidden, layer([[size, size]], [0], "identity")],
        [layer([[size, size]], [-size], activation)],
    ):
        me.start_from(document(*layers, x=[[size, 1], [-size, size], [0, 0]], y=[0, 1, 1]))
        me.press("F8")
        me.click(me.cell(0, 0))
        assert not me.window.grab().isNull()
        assert parameters(me.document)[0][0][0] != 0


def test_of_samples_in_one_place_the_one_in_the_slice_shows(me):
    me.start_from(document(layer([[0, 0, 1]], [-0.5]), x=[[0, 0, 0], [0, 0, 1]], y=[0, 1]))
    assert not is_blue(me.colour_at(0, 0))
    me.session.select_sample(1)
    assert is_blue(me.colour_at(0, 0))


def test_a_line_out_of_view_is_reported_and_fit_finds_it(me):
    me.start_from(wired((5, 6), 40))
    assert "out of view" in me.window.bench.input_space.legend.words[1]
    me.press("Ctrl+0")
    assert on_screen(me.space.frame(), me.space.space.lines[0]) is not None
    assert me.window.bench.input_space.legend.words[1].startswith("|b|")


@pytest.mark.parametrize(("f", "marked"), [("identity", []), ("relu", [0])])
def test_a_selected_neuron_marks_a_fitted_curve_only_where_it_bends(me, f, marked):
    me.start_from(document(layer([[2]], [1], f), x=[[0], [1], [2]], y=[[1], [2], [5]]))
    me.click(me.link(1, 0, 0))
    assert list(me.space.space.lines) == marked


def test_the_scale_of_activations_holds_still_while_a_probe_is_nudged(me):
    me.start_from(document(layer([[3]], [1], "identity"), x=[[0], [1]], y=[[1], [4]]))
    cards, scales = me.view("Activations").plot.cards, []
    for x in ("1.1", "2", "3"):
        me.enter("probe", x)
        scales.append(cards.scales(1))
    assert scales == [(8, 8), (8, 8), (16, 16)]


def test_a_lone_neuron_keeps_its_line_under_the_multi_class_rule(me):
    me.start_from(document(layer([[1, 0]], [-0.5]), x=BITS, y=AND, rule="perceptron_multiclass"))
    assert me.window.bench.input_space.legend.words[0] == "x₁ − 0.5 = 0"
    assert (is_blue(me.colour_at(0.4, 1.3)), is_blue(me.colour_at(0.6, 1.3))) == (False, True)


def test_no_number_is_left_off_the_side_for_being_wide(me):
    me.start_from(document(layer([[1, 1]], [0]), x=[[-0.7, -0.7], [0.7, 0.7]], y=[[0], [1]]))
    assert {"−1.0", "−0.5", "0", "0.5", "1.0"} <= set(numbers_along(me.space, "left"))
    me.space.setFocus()
    me.press(*["+"] * 22)
    numbers = numbers_along(me.space, "left")
    assert max(map(len, numbers)) > 5
    assert {f"−{text}" for text in numbers if text[0] != "−" and float(text)} <= set(numbers)


def test_a_step_back_in_a_run_just_opened_keeps_the_zoom(me):
    me.start_from(nnsim.train(wired((0, 0)), steps=3).document)
    me.space.setFocus()
    me.press("+", "+", "+")
    zoomed = me.space.frame().box
    me.push("back")
    assert me.document.state.step == 2 and me.space.frame().box == zoomed
