"""The bench answers to a lesson: it lights up, marks targets, and stops at the goal."""

from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF
from PySide6.QtGui import QColor, QTextCursor
from PySide6.QtTest import QTest

import nnsim
from nnsim.core.data.samples import Data
from nnsim.core.replay.costs import AT_ONCE
from nnsim.gui.appearance import looks, theme
from nnsim.gui.base.player import SPEEDS
from nnsim.project.edits.choosing.suited_network import network_for
from nnsim.project.file.reader import load, read_work
from nnsim.project.lessons.checks import CHECKS
from nnsim.project.lessons.lesson import Lesson, Part, Target, Task
from nnsim.project.lessons.on_the_bench.pointers import FIELDS
from nnsim.project.lessons.work import Work
from nnsim.project.starters import examples
from tests.gui.student import settle
from tests.project.lessons.helpers import mark

AND, XOR, CLOUDS = "Perceptron learns AND", "XOR becomes separable", "Two clouds"
MAP, HOPFIELD, FILTER = "Two units by hand", "Recall a damaged letter", "A filter by hand"


def example(title):
    path = next(files[title] for files in examples().values() if title in files)
    return replace(load(path), notes="", views=())


def check(tag, **keys):
    return CHECKS[tag](tag, **keys)


def task(*checks, **keys):
    return Task("Do it.", checks or (check("text"),), **keys)


def begin(me, start, *tasks, feedback=True, **rules):
    lesson = Lesson("Lab", "", (Part(start, tasks or (task(),), **rules),), feedback)
    me.start_from(Work(start, lesson))
    return lesson


def point(me, address, click=False):
    me.window.workspace.point_at(address, False)
    if click:
        me.window.workspace.point_at(address, True)
    settle()


def is_lit(me, place):
    widget, pixel = place if isinstance(place, tuple) else (place, place.rect().center())
    at = QPointF(widget.mapTo(me.window, pixel))
    return widget.isVisible() and any(x.contains(at) for x in me.window.spotlight.shapes)


def go_to(me, number):
    me.session.record(replace(me.session.attempt, task=number - 1))
    settle()


# Pointing


@pytest.mark.parametrize("look", [theme.Look(), theme.Look(dark=True, zoom=1.25)])
def test_a_weight_lights_up_in_the_diagram_and_the_table_and_nothing_else_changes(me, look):
    looks.change(look)
    begin(me, example(AND))
    before = me.session.work, me.session.selection, me.session.undo_label
    unlit = me.window.grab().toImage()
    point(me, "weight/1/1/2")
    assert is_lit(me, me.link(1, 0, 1)) and is_lit(me, me.cell(0, 1))
    assert not is_lit(me, me.link(1, 0, 0)) and not is_lit(me, me.cell(0, 0))
    cell = me.table.visualRect(me.table.model().index(0, 1))
    pixel = me.table.viewport().mapTo(me.window, QPoint(cell.left(), cell.center().y()))
    assert me.window.grab().toImage().pixel(pixel) == theme.GLOW_EDGE.rgb() != unlit.pixel(pixel)
    point(me, "")
    assert me.window.grab().toImage().pixel(pixel) == unlit.pixel(pixel)
    assert (me.session.work, me.session.selection, me.session.undo_label) == before


def test_a_lit_cell_can_be_typed_in_and_a_click_s_light_outlasts_the_mouse(me, qtbot):
    begin(me, example(AND))
    point(me, "bias/1/1", click=True)
    point(me, "")
    assert is_lit(me, me.cell(0, 2))
    me.enter(me.cell(0, 2), "7")
    assert me.weights[0][2] == "7"
    me.window.spotlight.lingering.start(0)
    qtbot.waitUntil(lambda: not me.window.spotlight.shapes)


def test_hovering_lights_the_tab_of_what_is_behind_it_and_a_click_brings_it_forward(me):
    begin(me, example(AND), hidden=("input_space",))
    tabs = me.window.bench.cards[3].tabs
    samples = [tabs.tabText(k) for k in range(tabs.count())].index("Samples")
    point(me, "sample/3")
    assert is_lit(me, (tabs, tabs.tabRect(samples).center())) and not me.find("samples").isVisible()
    point(me, "sample/3", click=True)
    assert is_lit(me, me.cell(2, 0, me.find("samples")))
    assert not is_lit(me, me.cell(1, 0, me.find("samples")))
    assert not me.space.isVisible()


def test_a_click_turns_the_table_to_a_weight_s_layer_and_keeps_the_selection(me):
    begin(me, example(XOR))
    me.click(me.node(1, 0))
    point(me, "weight/2/1/2", click=True)
    assert len(me.weights) == 1 and is_lit(me, me.cell(0, 1))
    assert me.session.selection.neuron == (1, 0)
    me.click(me.node(1, 1))
    assert len(me.weights) > 1


def test_a_click_shows_a_point_that_is_off_the_plot(me):
    begin(me, example(AND))
    point(me, "point/-3,4.5", click=True)
    assert is_lit(me, me.at(-3, 4.5)) and me.space.frame().box.holds(np.array([[1, 0], [-3, 4.5]]))


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ("neuron/1/2", "points at nothing"),
        ("weight/1", "show:weight/layer/neuron/source"),
        ("control/run", "this lesson hides"),
        ("view/weights", "this lesson hides"),
    ],
)
def test_what_is_missing_or_hidden_stays_dark_and_the_status_line_says_so(me, address, words):
    begin(me, example(AND), hidden=("run", "weights"))
    point(me, address, click=True)
    assert words in me.status
    assert not me.window.spotlight.shapes and not me.table.isVisible()


def test_the_light_goes_out_with_the_neuron_and_with_the_task(me, qtbot):
    begin(me, example(XOR), task(), task())
    point(me, "neuron/1/2", click=True)
    assert is_lit(me, me.node(1, 1))
    me.session.force("", example(AND))
    qtbot.waitUntil(lambda: not me.window.spotlight.shapes)
    point(me, "control/run", click=True)
    assert is_lit(me, me.window.toolbar.widgetForAction(me.window.commands["run"]))
    go_to(me, 2)
    qtbot.waitUntil(lambda: not me.window.spotlight.shapes)


@pytest.mark.parametrize(
    ("title", "addresses"),
    [
        (XOR, "layer/0 neuron/0/1 bias/2/1 sample/4 view/curves view/timeline control/speed"),
        (XOR, "control/rule control/learning_rate control/batch_size control/data_menu"),
        (MAP, "unit/2 weight/1/2/1 sample/3 point/1,1 view/u_matrix control/radius"),
        (HOPFIELD, "unit/30 weight/1/30/2 view/capacity control/add_noise control/update"),
        (FILTER, "layer/1 neuron/1/3 neuron/0/2 weight/1/1/4 bias/1/1"),
    ],
)
def test_every_kind_of_thing_lights_up_on_every_bench(me, title, addresses):
    begin(me, example(title))
    for address in addresses.split():
        point(me, address)
        assert me.window.spotlight.shapes, address
        point(me, address, click=True)
        assert not all(x.isEmpty() for x in me.window.spotlight.shapes), address


@pytest.mark.parametrize("title", [XOR, MAP, HOPFIELD])
def test_each_field_that_can_be_pointed_at_is_in_its_view(me, title):
    begin(me, start := example(title))
    for view, names in FIELDS[start.kind].items():
        point(me, f"view/{view}", click=True)
        card = next(card for card in me.window.bench.cards if card.front.key == view)
        assert set(names.split()) <= {x.objectName() for x in card.findChildren(object)}


# Targets


def marked_pixels(plot):
    image = plot.viewport().grab().toImage()
    pixels = np.frombuffer(image.constBits(), np.uint32).reshape(image.height(), -1)
    return np.argwhere(pixels == QColor(theme.TARGET).rgba())[:, ::-1]


@pytest.mark.parametrize(
    ("title", "view"),
    [(AND, "input_space"), (MAP, "input_space"), (XOR, "hidden_space"), (XOR, "error_surface")],
)
def test_a_target_is_ringed_within_its_plot_until_the_task_goes(me, qtbot, title, view):
    begin(me, example(title), task(targets=(Target((9, -7), view=view),)), task())
    qtbot.waitUntil(lambda: view in me.window.bench.front_views or view == "input_space")
    plot = me.find(view)
    ring = marked_pixels(plot)
    assert np.allclose(ring.mean(axis=0), plot.frame().pixel((9, -7)).toTuple(), atol=2)
    go_to(me, 2)
    assert not len(marked_pixels(plot))


@pytest.mark.parametrize("marking", [1, 2])
def test_a_task_with_a_target_turns_the_plot_to_the_first_two_inputs(me, marking):
    start, tasks = example("Bars and crosses"), [task(), task()]
    assert start.data.telling_inputs != (0, 1)
    tasks[marking - 1] = task(targets=(Target((0.5, 0.5)),))
    begin(me, start, *tasks)
    go_to(me, marking)
    assert len(marked_pixels(me.view("Input space").plot))


def test_a_target_line_lies_where_its_numbers_say_and_goes_with_the_lesson(me):
    begin(me, example(AND), task(targets=(Target(line=(1, 2, -8)),)))
    frame = me.space.frame()
    points = np.array([frame.point(QPointF(*xy)) for xy in marked_pixels(me.space).tolist()])
    assert len(points) > 20 and np.allclose(points @ [1, 2], 8, atol=8 / frame.x_scale)
    me.start_from(example(AND))
    assert not len(marked_pixels(me.space))


# The goal


def run(me, speed):
    me.window.player.set_speed(speed)
    me.push("run")
    me.qtbot.waitUntil(lambda: not me.window.player.running, timeout=60_000)
    settle()


def first_step_with(document, holds):
    while not holds(document.state.score):
        document = nnsim.train(document, steps=1).document
    return document.state.step


@pytest.mark.parametrize("speed", SPEEDS[-3:])
def test_run_pauses_at_the_first_step_that_solves_the_task_whatever_its_speed(me, speed):
    start = example(XOR)
    goal = 0.9 * start.state.score.loss
    begin(me, start, task(check("loss", value=goal)))
    run(me, speed)
    step = first_step_with(start, lambda x: x.loss <= goal)
    assert me.document.state.step == step
    assert f"step {step:,}: the goal of task 1" in me.status
    me.qtbot.waitUntil(lambda: 0 in me.session.attempt.kept)
    me.push("run")
    me.qtbot.waitUntil(lambda: me.document.state.step > step + 1)
    me.window.player.pause()


def test_a_run_from_one_task_s_goal_stops_at_the_next_task_s(me):
    begin(me, example(XOR), *(task(check("at_least", of="steps", value=n)) for n in (5, 12)))
    run(me, np.inf)
    go_to(me, 2)
    run(me, np.inf)
    assert me.document.state.step == 12


def test_without_feedback_a_run_goes_on_past_the_goal_and_tells_nothing(me):
    start = example(AND)
    begin(me, start, task(check("at_least", of="steps", value=3)), feedback=False)
    run(me, np.inf)
    assert me.document.state.step == nnsim.train(start).steps > 3 and "goal" not in me.status


def test_a_goal_that_holds_before_a_run_does_not_stop_it(me):
    start, asked = example(AND), check("number", of="steps")
    begin(me, start, task(check("at_least", of="samples", value=4), asked), own_data=True)
    run(me, np.inf)
    assert me.document.state.step == nnsim.train(start).steps


def test_a_map_stops_at_its_goal(me):
    begin(me, example(MAP), task(check("equals", of="steps", value=7)))
    run(me, np.inf)
    assert me.document.state.step == 7


def test_recall_stops_at_its_goal_and_then_carries_on(me):
    start = example(HOPFIELD)
    energies = [start.recall.energy(step) for step in range(start.recall.length)]
    goal = (energies[0] + energies[-1]) / 2
    begin(me, start, task(check("at_most", of="energy", value=goal)))
    run(me, np.inf)
    assert me.document.step == next(k for k, energy in enumerate(energies) if energy <= goal)
    run(me, np.inf)
    assert me.document.outcome == "stored"


def test_where_scoring_is_slow_a_run_stops_at_an_epoch_s_end(me):
    start = example("Generated digits")
    begin(me, start, task(check("accuracy", value=0.5)))
    run(me, np.inf)
    assert me.document.progress.place == 0 and me.document.state.score.accuracy >= 0.5
    before = me.document.at(me.document.state.step - start.state.batches.per_epoch)
    assert before.state.score.accuracy < 0.5


def test_a_run_on_much_data_finds_its_goal_in_the_background(me):
    inputs = np.random.default_rng(0).normal(size=(24_000, 4)).round(2)
    start = network_for(Data(inputs, 1.0 * (inputs[:, :1] > 0)), ([200], ["relu"]))
    assert start.segment.costs.scores > AT_ONCE
    begin(me, start, task(check("accuracy", value=0.9)))
    run(me, np.inf)
    assert (me.document.progress.epoch, me.document.progress.place) == (1, 0)
    me.qtbot.waitUntil(lambda: 0 in me.session.attempt.kept, timeout=60_000)


def test_a_lesson_on_pictures_starts_slowly_enough_to_watch_and_free_play_does_not(me):
    begin(me, example("Generated digits"))
    assert me.window.player.speed == 10
    me.start_from(example("Generated digits"))
    assert me.window.player.speed == np.inf


# The student's own data


def test_a_project_on_a_pasted_table_keeps_the_lesson_and_is_saved_and_marked(me, qapp):
    tasks = [
        task(check("choice", options=("a", "b"), value=2)),
        task(check("own_data"), check("at_least", of="samples", value=60)),
        task(check("at_least", of="gain", part="test", value=0.8)),
        task(check("number", of="part_samples", part="test")),
    ]
    lesson = begin(me, example(CLOUDS), *tasks, own_data=True)
    me.click("option_2")
    go_to(me, 2)
    assert 1 not in me.session.attempt.kept
    rows = np.random.default_rng(1).uniform(0, 9, (80, 3)).round(2)
    lines = [f"{a},{b},{c},{3 * a - b + 50:.2f}" for a, b, c in rows]
    qapp.clipboard().setText("\n".join(["a,b,c,price", *lines]))
    me.press("Ctrl+Shift+V")
    me.qtbot.waitUntil(me.dialog.ok.isEnabled)
    me.click(me.dialog.ok)
    me.come_back()
    assert me.dialog is None and me.document.network.inputs == 3
    assert me.session.attempt.answers == {0: "2"}
    me.qtbot.waitUntil(lambda: 1 in me.session.attempt.kept)
    me.view("Settings")
    me.set(test="25%")
    go_to(me, 3)
    run(me, np.inf)
    go_to(me, 4)
    me.enter("answer", "20")
    me.qtbot.waitUntil(lambda: 3 in me.session.attempt.kept)
    me.view("Settings")
    me.set(test="50%")
    (folder := me.folder / "class").mkdir()
    me.press("Ctrl+Shift+S")
    me.reply(folder / "mine")
    me.wait_for_files()
    assert len(read_work(folder / "mine.nnsim").document.data) == 80
    [submission] = mark(lesson, folder)
    assert (submission.total(lesson), set(submission.flags)) == (4, {"no_id"})


def paste_fruit(me, qapp):
    """Three in four are apples."""
    lines = [f"{k % 7},{k % 5},{'apple' if k % 4 else 'pear'}" for k in range(20)]
    qapp.clipboard().setText("\n".join(["width,height,fruit", *lines]))
    me.press("Ctrl+Shift+V")
    me.qtbot.waitUntil(me.dialog.ok.isEnabled)
    me.click(me.dialog.ok)
    me.come_back()


def test_start_again_undoes_a_project_s_training_and_keeps_its_table(me, qapp):
    begin(me, example(CLOUDS), own_data=True)
    paste_fruit(me, qapp)
    first = me.document.network.flat()
    me.pick("Train", "Step")
    assert me.document.state.step == 1
    me.click("start_again")
    assert (len(me.document.data), me.document.state.step) == (20, 0)
    assert np.array_equal(me.document.network.flat(), first)


def test_a_project_s_results_give_the_baseline_beside_the_accuracy(me, qapp):
    begin(me, example(CLOUDS), own_data=True)
    paste_fruit(me, qapp)
    me.view("Settings")
    me.set(test="0%")
    assert "baseline 75%" in me.view("Results").describe()


def test_the_plot_fits_an_imported_table_that_lies_within_the_old_range(me, qapp):
    begin(me, example(AND), own_data=True)
    qapp.clipboard().setText("p,q,y\n0.01,0.02,0\n0.02,0.01,1\n0.03,0.04,0\n0.04,0.02,1")
    me.press("Ctrl+Shift+V")
    me.qtbot.waitUntil(me.dialog.ok.isEnabled)
    me.click(me.dialog.ok)
    me.come_back()
    me.view("Input space")
    assert me.session.lesson is not None and me.space.frame().box.right < 0.2


def test_a_phrase_lights_its_neuron_while_the_mouse_is_on_it(me, qtbot):
    begin(me, example(AND), Task("[The output](show:neuron/1/1) fires.", (check("text"),)))
    text = me.find("task_text")
    start = text.cursorRect(QTextCursor(text.document())).center()
    QTest.mouseMove(text.viewport(), start + QPoint(20, 0))
    qtbot.waitUntil(lambda: is_lit(me, me.node(1, 0)))
    QTest.mouseMove(text.viewport(), start + QPoint(250, 0))
    qtbot.waitUntil(lambda: not me.window.spotlight.shapes)
