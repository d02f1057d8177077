import numpy as np
import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QStyle, QStyleOptionSlider, QWidget

import nnsim


def run_to_the_end(me):
    me.push("run")
    me.qtbot.waitUntil(lambda: not me.window.player.running, timeout=60_000)


def handle(slider):
    slider.initStyleOption(option := QStyleOptionSlider())
    parts = QStyle.ComplexControl.CC_Slider, option, QStyle.SubControl.SC_SliderHandle
    return slider, slider.style().subControlRect(*parts, slider).center()


def test_xor_a_layer_and_run_solve_it_and_a_notice_says_what_changed(me):
    me.click("data_xor")
    me.press("Ctrl+L")
    assert me.status == (
        "The perceptron rule cannot train a hidden layer, so Auto chose Backpropagation, sigmoid "
        "at the output, cross-entropy loss, all samples at once and a rising speed."
    )
    run_to_the_end(me)
    assert "all 4 right" in me.status and "every output is within 0.05" in me.working
    assert not me.find("status").toolTip()


def test_spirals_reach_98_per_cent_within_600_frames(me):
    me.click("data_spirals")
    me.press("Ctrl+L", "Ctrl+L")
    frames = []
    me.window.hub.changed.connect(lambda: frames.append(me.document.state.score.accuracy))
    me.push("run")
    me.qtbot.waitUntil(lambda: max(frames) >= 0.98 or len(frames) > 600, timeout=120_000)
    assert max(frames[:600]) >= 0.98


def test_the_perceptron_starts_slowly_one_sample_at_a_time(me):
    me.click("data_moons")
    assert (me.window.player.speed, me.document.training.batch_size) == (5, 1)


def test_a_cycling_perceptron_offers_the_layer_that_plus_layer_and_the_diagnosis_add(me):
    me.click("data_xor")
    me.run_flat_out()
    strip = me.find("insight")
    assert "No straight line separates" in strip.words.text()
    results = []
    for add in ("strip", "key", "diagnosis"):
        if add == "strip":
            me.click(strip.buttons[""])
        elif add == "key":
            me.press("Ctrl+L")
        else:
            view = me.view("Diagnosis")
            me.qtbot.waitUntil(lambda view=view: not view.busy, timeout=60_000)
            me.click(next(x for x in view.remedies if x.text() == "Add a hidden layer"))
        document = me.document
        results.append((document.network.flat().tolist(), document.training, document.state.step))
        me.press("Ctrl+Z")
    assert results[0] == results[1] == results[2]


def test_a_speed_or_a_rate_set_by_hand_stays_until_auto_is_pressed(me):
    auto = me.find("automatic")
    assert auto.isChecked()
    me.press("Ctrl+,")
    me.enter("learning_rate", "0.25")
    me.click("data_circles")
    me.press("Ctrl+L")
    assert (me.window.player.speed, me.document.training.learning_rate) == (2, 0.25)
    assert me.document.training.rule == "backprop" and not auto.isChecked()
    me.click(auto)
    assert (me.window.player.speed, me.document.training.learning_rate) == (100, 0.3)
    assert auto.isChecked() and "η = 0.3" in me.status


def test_with_auto_switched_off_nothing_follows(me):
    before = me.document.training
    me.click("automatic")
    me.click("data_circles")
    me.press("Ctrl+L")
    assert (me.document.training, me.window.player.speed) == (before, 5)


def test_a_file_keeps_its_settings_and_a_lesson_has_no_auto(me):
    me.start_from(start := nnsim.new([2, 1], data="xor"))
    me.press("Ctrl+L")
    assert me.document.training == start.training and not me.find("automatic").isChecked()
    me.press("Ctrl+Z")
    me.pick("Lessons", "Course", "9. ")
    assert not me.find("automatic").isVisible()


def test_new_data_pauses_and_starts_a_new_run_and_undo_returns(me):
    me.open_example("Two clouds")
    start, notes = me.document.network.flat(), me.find("notes")
    me.press("F9")
    me.qtbot.waitUntil(lambda: not me.window.player.running)
    me.push("run")
    assert notes.isVisible()
    me.click("data_moons")
    assert not me.window.player.running and not notes.isVisible()
    assert me.document.timeline.end == 0 and np.array_equal(me.document.network.flat(), start)
    me.press("Ctrl+Z")
    assert notes.isVisible() and me.document.state.step > 0


@pytest.mark.parametrize("width", [1920, 1366, 1100, 900])
def test_nothing_in_the_toolbar_moves(me, width):
    def places():
        parts = [x for x in me.window.toolbar.findChildren(QWidget) if x.isVisible()]
        return [(x.mapTo(me.window, QPoint()).x(), x.width()) for x in parts]

    me.window.resize(width, 768)
    me.come_back()
    before = places()
    for keys in ("Ctrl+L", "F10", "F5", "Ctrl+.", "F5", "F6"):
        me.press(keys)
        assert places() == before, keys


def test_the_rate_slider_is_logarithmic_and_a_drag_is_one_undo_even_in_a_run(me):
    me.click("data_blobs")
    slider = me.find("learning_rate_slider")
    slider.setFocus()
    for rate in ("0.1", "0.01"):
        me.press(*["Left"] * 6)
        assert me.find("learning_rate").text() == rate
    me.push("run")
    me.drag(handle(slider), QPoint(40, 0))
    assert me.window.player.running and me.document.training.learning_rate > 0.1
    me.push("run")
    while me.session.undo_label == "Run":
        me.press("Ctrl+Z")
    me.press("Ctrl+Z")
    assert me.document.training.learning_rate == 0.01


def test_an_examples_title_goes_with_its_data(me):
    me.pick("File", "Examples", "Perceptron", "XOR has no line")
    me.click("data_moons")
    assert me.window.windowTitle().startswith("Untitled")
    me.press("Ctrl+Z")
    assert me.window.windowTitle().startswith("XOR has no line")


def test_a_run_that_ends_at_its_limit_with_every_sample_right_says_so(me):
    for name in ("data_spirals", "add_layer_1"):
        me.click(name)
    me.run_flat_out()
    assert me.status.startswith("Learnt: all 100 right")
