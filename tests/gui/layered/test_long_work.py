"""Steps that are too slow for the window's thread give the same weights, and lose no edit."""

import gc
import threading
from dataclasses import replace

import numpy as np
import pytest
from PySide6.QtGui import QAction

import nnsim
from nnsim.core.data import digits
from nnsim.core.data.built_in import generate
from nnsim.core.data.samples import Recipe
from nnsim.core.training import record
from nnsim.core.training.trainer import Trainer, next_step
from nnsim.project.documents.learning_curves import learning_curves
from nnsim.project.edits.data_edits import use_dataset
from nnsim.project.lessons.work import Work
from nnsim.project.viewmodels import trace
from nnsim.project.viewmodels.results import confusion
from tests.documents import parameters


def heavy(**settings):
    document = use_dataset(nnsim.new([2, 16, 1]), Recipe("circles", 60_000, 0.3))
    settings = {"batch_size": "all", "momentum": 0.5, "order": "shuffled", **settings}
    return nnsim.set_training(document, **settings)


def begin(me, document):
    me.window.workspace.show_work(Work(document), None)


def after(steps, document=None):
    return parameters(nnsim.train(document or heavy(), steps=steps).document)


@pytest.fixture
def gate(monkeypatch):
    """Training on another thread waits while this is clear, as if a step took that long."""
    opened, next_update = threading.Event(), Trainer._next_update

    def held(trainer):
        assert threading.current_thread() is not threading.main_thread()
        assert opened.wait(60)
        return next_update(trainer)

    monkeypatch.setattr(Trainer, "_next_update", held)  # every step begins so, recorded or not
    yield opened
    opened.set()


def test_slow_steps_runs_and_seeks_agree_to_the_last_bit(me):
    begin(me, heavy(max_epochs=3))
    me.press("F8", "F8")
    me.rest()
    assert (parameters(me.document), me.working[:7]) == (after(2), "Step 2,")
    me.push("epoch")
    me.rest(lambda: not me.window.player.running)
    assert parameters(me.document) == after(3)
    me.run_flat_out()
    me.rest()
    assert (parameters(me.document), me.working[:7]) == (after(6), "Step 6,")
    me.press("F7", "F7")
    me.rest()
    assert (parameters(me.document), me.working[:7]) == (after(4), "Step 4,")


def test_a_script_finds_each_slow_step_taken_when_its_action_returns(me):
    begin(me, heavy())
    for name, step in (("step", 1), ("step", 2), ("back", 1)):
        me.window.findChild(QAction, name).trigger()
        assert parameters(me.document) == after(step)


def test_a_slow_step_can_be_walked_in_phases(me):
    begin(me, heavy())
    for number in range(1, 7):
        me.press("F10")
        me.rest()
        assert f"phase {number} of 6" in me.working
    assert parameters(me.document) == after(1)


def test_an_edit_made_during_a_slow_step_stands(me, request):
    expected = next_step(heavy(learning_rate=0.25).state).after.network
    gate = request.getfixturevalue("gate")
    begin(me, heavy())
    me.press("F8")
    me.enter("learning_rate", "0.25")
    gate.set()
    me.rest()
    assert (me.document.state.step, me.document.training.learning_rate) == (1, 0.25)
    assert np.array_equal(me.document.network.flat(), expected.flat())


@pytest.mark.parametrize("how", ["button", "key"])
def test_a_slow_step_shows_itself_and_can_be_stopped(me, gate, how):
    begin(me, heavy())
    me.press("F8", "F8")
    me.qtbot.waitUntil(me.find("stop_job").isVisible)
    assert me.find("job").text() == "Taking step 1"
    me.click("stop_job") if how == "button" else me.press("Esc")
    assert not me.find("stop_job").isVisible()
    gate.set()
    me.rest()
    assert (me.document.state.step, me.session.modified) == (0, False)
    me.press("F8")
    me.rest()
    assert me.document.state.step == 1


def test_pause_takes_the_progress_bar_away(me, gate):
    begin(me, heavy())
    me.push("run")
    me.qtbot.waitUntil(me.find("stop_job").isVisible)
    me.push("run")
    me.qtbot.waitUntil(lambda: not me.find("stop_job").isVisible())
    assert me.document.state.step == 0


def test_the_confusion_matrix_of_many_samples_agrees_with_their_predictions():
    document = use_dataset(nnsim.new([2, 100, 1]), Recipe("circles", 60_000, 0.3))
    assert document.state.evaluation.is_slow
    y, y_hat = document.data.targets[:, 0], document.network.predict(document.data.inputs.T)[0]
    expected = [[np.sum(side[y == k]) for side in (y_hat < 0.5, y_hat > 0.5)] for k in (0, 1)]
    assert confusion(document.state, 0).counts[:, :2].tolist() == expected


def test_one_sample_is_judged_exactly_while_the_scores_are_estimates():
    exact = use_dataset(nnsim.new([2, 100, 1]), Recipe("circles", 60_000, 0.3)).state
    rough = replace(exact, rough=True).evaluation
    assert [rough.is_right(row) for row in range(40)] == exact.evaluation.right[:40].tolist()


def test_a_slow_run_stops_at_the_same_step_as_a_script(me):
    goal = nnsim.train(heavy(), steps=3).loss * (1 + 1e-9)
    expected = nnsim.train(heavy(stop_error=goal), epochs=50).document
    begin(me, heavy(stop_error=goal))
    me.run_flat_out()
    assert (parameters(me.document), "stopped" in me.status) == (parameters(expected), True)


def test_an_opened_run_is_replayed_and_its_curve_is_scored_in_full(me):
    trained = nnsim.train(heavy(), steps=12).document
    me.start_from(trained)
    assert me.document.timeline.unreplayed
    me.rest(lambda: not me.document.timeline.unreplayed)
    assert not me.document.timeline.scoring_cost and me.working.startswith("Step 12,")
    curve = me.session.learning_curves("error")[0]
    assert curve == pytest.approx(learning_curves(trained, "error")[0]) and len(curve) == 13


def test_the_trace_of_slow_steps_fills_in(me):
    trained = nnsim.train(heavy(), steps=5).document
    begin(me, trained)
    me.press("Ctrl+4")
    me.rest()
    losses = [float(row[2]) for row in me.cells(me.find("trace"))]
    assert losses == pytest.approx([trained.at(k).state.score.loss for k in range(5)], rel=1e-2)


def test_the_trace_keeps_no_steps_weights(me):
    def records():
        gc.collect()
        return sum(isinstance(each, record.Step) for each in gc.get_objects())

    begin(me, nnsim.train(heavy(), steps=6).document)
    me.rest()
    before = records()
    me.press("Ctrl+4")
    me.rest()
    assert me.cells(me.find("trace"))[-1][2] and records() == before


def test_many_pictures_are_drawn_in_the_background_and_can_be_stopped(me, monkeypatch):
    begin(me, use_dataset(nnsim.new([784, 10]), Recipe("digits", 20)))
    expected = generate(Recipe("digits", 2001), 784, 10, (0, 1)).inputs.copy()
    go_on, inked = threading.Event(), digits.inked

    def held(*arguments):
        assert threading.current_thread() is threading.main_thread() or go_on.wait(60)
        return inked(*arguments)

    monkeypatch.setattr(digits, "inked", held)
    me.enter("data_count", "60000")
    me.qtbot.waitUntil(me.find("stop_job").isVisible)
    assert me.find("job").text() == "Drawing 60,000 pictures"
    me.click("stop_job")
    go_on.set()
    me.rest()
    assert (len(me.document.data), me.find("data_count").text()) == (20, "20")
    me.enter("data_count", "2001")
    me.rest()
    assert np.array_equal(me.document.data.inputs, expected)


def test_closing_in_the_middle_of_a_run_leaves_no_thread(me):
    before = set(threading.enumerate())
    begin(me, heavy())
    me.push("run")
    me.window.close_unasked()
    assert set(threading.enumerate()) <= before


def test_the_record_of_a_huge_batch_keeps_its_loss_but_not_every_signal(monkeypatch):
    document = heavy()
    whole = next_step(document.state)
    monkeypatch.setattr(record, "MOST_SIGNALS", 19 * 100)
    kept = next_step(document.state)
    assert np.array_equal(kept.in_full, whole.samples[:100])
    assert np.array_equal(kept.deltas[0], whole.deltas[0][:, :100])
    columns = trace.columns(document.state, document.notation, 24)
    assert [each.read(kept) for each in columns] == [each.read(whole) for each in columns]
