"""The whole job, and training from the window."""

import pytest
from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QAbstractScrollArea, QTableView

import nnsim
from nnsim.core.data.samples import Recipe
from nnsim.project.edits.data_edits import use_dataset
from nnsim.project.starters import examples
from tests.documents import document, gate, layer, parameters
from tests.gui.proofreader import numbers_along
from tests.gui.student import settle

VIEWS = ["diagram", "weights", "input_space", "activations", "working", "timeline"]


def test_draw_edit_undo_train_rewind_save_and_reopen(me, sit_down, tmp_path):
    me.click("add_layer_1")
    me.click("add_neuron_1")
    assert "2-5-1 network · depth 2 · 21 parameters" in me.status

    before = me.weights
    me.enter(me.cell(1, 0), "1/4")
    assert me.weights[1][0] == "0.25"
    me.press("Ctrl+Z")
    assert me.weights == before

    me.click("remove_layer_1")
    me.pick("Network", "Initialise", "Zeros")
    assert me.weights == [["0", "0", "0"]]
    me.run_flat_out()
    assert "Converged" in me.working
    assert me.weights == [["2", "1", "−2"]]

    me.drag(me.on_timeline(24), me.on_timeline(12))
    assert me.weights == [["2", "1", "−1"]]
    assert me.working.startswith("Step 12, epoch 3, sample 4")
    assert me.equation == "2x₁ + x₂ − 1 = 0"
    assert "converged" not in me.status

    me.press("Ctrl+S")
    me.reply(tmp_path / "and")
    assert me.window.windowTitle() == "and.nnsim – nnsim"
    later = sit_down()
    later.press("Ctrl+O")
    later.reply(tmp_path / "and.nnsim")
    assert (later.weights, later.working) == (me.weights, me.working)
    later.run_flat_out()
    assert (later.weights, later.document.progress.step) == ([["2", "1", "−2"]], 24)


def test_the_first_screen_is_an_untrained_perceptron_on_and(me):
    assert me.weights == [["0", "0", "0"]]
    assert me.document.data.targets[:, 0].tolist() == [0, 0, 0, 1]
    assert "no boundary" in me.equation
    assert "Press Step" in me.working
    assert isinstance(me.find("weights"), QTableView)
    assert all(
        me.window.findChild(QAction, n) for n in ("step", "back", "run", "undo", "redo", "save")
    )
    assert not any(timer.isActive() for timer in me.window.hub.findChildren(QTimer))


@pytest.mark.parametrize(("topic", "title"), [(k, x) for k, v in examples().items() for x in v])
def test_each_example_fits_1366_by_768_without_scroll_bars(me, topic, title):
    me.pick("File", "Examples", topic, title)
    for _ in range(2):
        assert (me.window.width(), me.window.height()) == (1366, 768)
        bench = me.window.bench
        assert len(bench.book) == 1 and all(bench.in_place_of(x).isVisible() for x in bench.cards)
        assert set(me.window.bench.front_views) == set(me.document.views)
        areas = me.window.findChildren(QAbstractScrollArea)
        # Only the weights of a wide layer have to be scrolled.
        is_wide = len(me.weights) > 5 or len(me.weights[0]) > 6
        areas = [area for area in areas if area is not me.table or not is_wide]
        bars = [bar for a in areas for bar in (a.verticalScrollBar(), a.horizontalScrollBar())]
        assert [bar.parent().parent().objectName() for bar in bars if bar.isVisible()] == []
        me.press("F9")
        me.qtbot.waitUntil(lambda: not me.window.player.running, timeout=60_000)


def test_step_back_epoch_and_reset_by_button_and_by_key(me):
    for command, keys, step in [
        ("step", "F8", 1),
        ("epoch", "F9", 4),
        ("epoch", "Ctrl+E", 8),
        ("back", "F7", 7),
        ("reset", "F6", 0),
    ]:
        before = me.document.progress.step
        me.push(command)
        me.qtbot.waitUntil(lambda: not me.window.player.running)
        assert me.document.progress.step == step
        me.session.seek(before)
        me.press(keys)
        me.qtbot.waitUntil(lambda: not me.window.player.running)
        assert me.document.progress.step == step


def test_a_run_pauses_and_is_one_undo_entry(me):
    me.click("data_blobs")
    me.press("Ctrl+.", "Ctrl+.", "F5")
    assert me.window.commands["run"].text() == "&Pause"
    me.qtbot.waitUntil(lambda: me.document.progress.step >= 5)
    me.press("F5")
    paused = me.document
    me.qtbot.wait(80)
    assert me.document is paused
    me.press("Ctrl+Z")
    assert (me.document.progress.step, len(me.document.data)) == (0, 100)
    me.press("Ctrl+Shift+Z")
    assert me.document is paused


def test_xor_cycles_and_is_never_called_converged(me):
    me.click("data_xor")
    me.run_flat_out()
    assert "The weights cycle" in me.working
    assert "cycling" in me.status
    assert "onverged" not in me.working + me.status


def test_run_says_when_it_meets_the_epoch_limit(me):
    me.choose("rule", "Hebb")
    me.tab("Settings")
    me.enter("max_epochs", "3")
    me.run_flat_out()
    assert (me.document.progress.step, "limit of 3 epochs" in me.status) == (12, True)


def test_divergence_stops_the_run_and_says_so(me):
    me.start_from(
        document(layer([[0]], None, "identity"), x=[[2]], y=[2], rule="delta", learning_rate=1)
    )
    me.run_flat_out()
    assert "Diverged" in me.working


def test_an_edit_in_the_past_is_trained_on_and_undo_restores_the_future(me):
    me.run_flat_out()
    me.click(me.on_timeline(4))
    me.enter(me.cell(0, 2), "-3/2")
    me.run_flat_out()
    assert (me.weights, me.document.progress.step) == ([["1", "1", "−1.5"]], 8)
    me.press("Ctrl+Z", "Ctrl+Z")
    me.click(me.on_timeline(4))
    me.press("End")
    assert me.weights == [["2", "1", "−2"]]


def test_the_trace_lists_the_steps_and_a_click_goes_there(me):
    me.tab("Trace")
    me.press(*["F8"] * 5)
    trace = me.find("trace")
    row = [trace.model().index(3, column).data() for column in range(trace.model().columnCount())]
    assert " ".join(row) == "4 1 4 1 1 1 0 0 1 1 1 1 1 1 1"
    me.click(me.cell(1, 0, trace))
    assert (me.document.progress.step, trace.model().rowCount()) == (2, 5)


def test_a_rule_that_does_not_fit_says_why_and_offers_the_fix(me):
    me.choose("rule", "Perceptron, on error")
    me.tab("Trace")
    me.push("step")
    assert me.document.progress.step == 0
    assert me.find("misfit").isVisible()
    assert "needs a sign output" in me.window.bench.working.reason.text()
    me.click("fix_1")
    me.run_flat_out()
    assert "Converged" in me.working
    assert not me.find("misfit").isVisible()


def test_a_refused_learning_rate_is_explained_and_the_old_one_stays(me):
    me.enter("learning_rate", "-1")
    assert ("greater than 0" in me.status, me.find("learning_rate").text()) == (True, "1")
    me.enter("learning_rate", "0,5")
    me.press("F9")
    assert me.weights == [["0.5", "0.5", "0.5"]]


@pytest.mark.parametrize("end", [10, 10_000, 2_000_000])
def test_the_timelines_last_number_is_drawn(me, end):
    plot = me.find("timeline")
    plot.present(plot.plotted._replace(end=end))
    assert numbers_along(plot, "bottom")[-1] == f"{end:,}"


def test_a_long_run_reopens_at_once_and_rewinds_exactly(me):
    start = nnsim.set_training(use_dataset(gate(), Recipe("blobs")), order="shuffled")
    long = nnsim.train(start, steps=30_000).document
    nnsim.save(long, me.folder / "long.nnsim")
    me.window.files.open(me.folder / "long.nnsim")
    assert me.document.timeline.unreplayed == 30_000
    me.press("F7")
    me.qtbot.waitUntil(lambda: me.document.progress.step == 29_999, timeout=60_000)
    assert parameters(me.document) == parameters(long.at(29_999))
    me.qtbot.waitUntil(lambda: not me.document.timeline.unreplayed, timeout=60_000)
    settle()
    assert me.working.startswith("Step 29,999")


def test_the_manual_opens_from_help(me):
    me.press("F1")
    pages = [a for a in me.window.findChildren(QAbstractScrollArea) if a.window() is not me.window]
    assert any("Press Step" in page.toPlainText() for page in pages if hasattr(page, "toPlainText"))


def test_back_then_step_returns_to_where_i_was_edits_and_all(me):
    me.press("F8", "F8")
    me.enter("learning_rate", "0.25")
    me.double_click(me.at(0.5, 0.5))
    me.press("F7")
    assert len(me.document.data) == 4
    me.press("F8")
    assert (len(me.document.data), me.document.training.learning_rate) == (5, 0.25)
    assert "edit that you made at step 2 was replayed" in me.status


def test_step_waits_while_a_refused_number_is_explained(me):
    for place, words in ((me.cell(0, 0), me.table.note), ("learning_rate", me.find("status"))):
        me.click(place)
        me.type("x")
        me.push("step")
        assert ("not a number" in words.text(), me.document.progress.step) == (True, 0)


def test_without_auto_a_hidden_layer_and_the_offered_fix_solve_xor(me):
    for name in ("automatic", "data_xor", "add_layer_1", "fix_1"):
        me.click(name)
    me.run_flat_out()
    assert "all 4 right" in me.status


def test_a_network_that_is_right_is_not_nagged_about_its_rule(me):
    me.pick("File", "Examples", "Wired by hand", "XOR wired")
    assert not me.find("misfit").isVisible()
    me.push("step")
    assert me.find("misfit").isVisible()
