"""Each thing that the mouse does, done with keys alone."""

import numpy as np
import pytest
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication
from pytest import approx

from nnsim.gui.base.keys import ARROWS, TABLES, keymap_of
from tests.gui.touring import VARIED, begin, each_view


def go_to(me, name):
    for _ in range(7):
        if QApplication.focusWidget() is me.find(name):
            return
        me.press("F12")
    raise AssertionError(f"F12 does not reach {name}")


def spelt_out(key):
    return [key.keys.replace("Arrows", x) for x in ARROWS] if "Arrows" in key.keys else [key.keys]


def test_f12_goes_round_the_cards_and_ctrl_page_down_through_the_tabs(me):
    names = []
    for _ in range(7):
        me.press("F12")
        names.append(QApplication.focusWidget().objectName())
    assert names[:5] == ["input_space", "weights", "working", "activations", "timeline"]
    assert names[6] == "diagram"
    me.press("Ctrl+Tab", "Ctrl+Tab", "Ctrl+PgDown")
    assert QApplication.focusWidget() is me.find("samples")
    me.press("Ctrl+PgUp", "Shift+F12")
    assert me.table.isVisible() and me.space.hasFocus()


def test_the_focus_comes_to_the_tile_of_the_data_in_use(me):
    me.click("data_moons")
    me.space.setFocus()
    me.press("F11")
    me.page("Data")
    assert QApplication.focusWidget() is me.find("data_moons")


def test_no_menu_takes_a_key_from_a_view_or_from_another_menu(me):
    taken = [key.toString() for action in me.window.commands.values() for key in action.shortcuts()]
    assert len(set(taken)) == len(taken) and "" not in taken
    own = {name for table in TABLES for key in table.keys for name in spelt_out(key)}
    assert {QKeySequence(name).toString() for name in own} == own
    assert own & set(taken) == {"Ctrl+C", "Ctrl+V"}  # which the menus pass on to the table


def test_a_link_is_set_cut_and_drawn(me):
    me.press("Right", "Right", "W", "W", "Return")
    me.type("3/2")
    me.press("Return")
    assert me.weights == [["0", "1.5", "0"]]
    me.press("Shift+W", "Del")
    assert me.weights == [["cut", "1.5", "0"]]
    me.press("Return", "Ctrl+L", "Esc", "Left", "L", "Right", "Right", "L")
    assert me.document.network.wiring.sources[1] == (1, 0)
    me.press("M")
    assert QApplication.activePopupWidget() is not None
    QApplication.activePopupWidget().close()


def test_the_diagram_and_the_input_space_pan_and_zoom(me):
    me.press("+", "Alt+Right")
    assert me.canvas.camera[:2] == (approx(1.3), -30)
    go_to(me, "input_space")
    before = me.space.frame().box
    me.press("Alt+Up", "+")
    after = me.space.frame().box
    assert after.centre[1] > before.centre[1]
    assert (before.right - before.left) / (after.right - after.left) == approx(1.3)


def test_a_point_is_probed_added_moved_relabelled_and_deleted(me):
    go_to(me, "input_space")
    me.press("A")
    assert "Move the probe" in me.status
    me.press("Right", "Right", "Right", "Up")
    assert me.session.selection.probe == (0.15, 0.05)
    me.press("A", "Shift+Up", "C")
    data = me.document.data
    assert (data.inputs[4].tolist(), data.targets[4].tolist()) == ([0.15, 0.1], [1])
    me.press("N", "N", "Del")
    assert me.document.data.inputs.tolist() == [[0, 0], [1, 0], [1, 1], [0.15, 0.1]]


def test_the_line_is_moved_and_turned_and_a_held_key_is_one_undo(me):
    begin(me, "Perceptron learns AND", 20)
    go_to(me, "input_space")
    start = me.document.network.output.matrix[0]
    me.press("M")
    moved = me.document.network.output.matrix[0]
    assert moved[:2].tolist() == [2, 1] and -2.3 < moved[2] < start[2]
    me.press("T")
    for _ in range(3):
        held = QKeyEvent(QEvent.Type.KeyPress, Qt.Key.Key_T, Qt.KeyboardModifier(0), "t", True)
        QApplication.sendEvent(me.space, held)
    w1, w2, _ = me.document.network.output.matrix[0]
    assert np.degrees(np.arctan2(w2, w1) - np.arctan2(1, 2)) == approx(20, abs=1.5)
    me.press("Ctrl+Z")
    assert me.document.network.output.matrix[0].tolist() == moved.tolist()


def test_the_error_surface_and_the_curves_are_steered(me):
    begin(me, "Fitting a line", 5)
    me.view("Curves")
    go_to(me, "curves")
    me.press("Left", "Left")
    assert me.document.state.step == 3
    me.press("End", "Ctrl+PgUp")
    w, b = me.document.network.output.matrix[0]
    me.press("Right")
    assert me.document.network.output.matrix[0, 0] > w
    assert me.document.network.output.matrix[0, 1] == b


def test_a_digit_is_drawn(me):
    begin(me, "Generated digits", 0)
    go_to(me, "pad")
    me.press("Del", *["Shift+Down"] * 6)
    ink = me.session.x.reshape(me.document.data.image) > 100
    assert ink.any(axis=1).sum() > 15 and 0 < ink.any(axis=0).sum() < 6
    me.press("Alt+Right", "Alt+Right", "Alt+Right", "Shift+Up")
    assert (me.session.x.reshape(me.document.data.image) > 100).any(axis=0).sum() >= 6


def test_a_hopfield_weight_and_memory_are_selected(me):
    begin(me, "Recall a damaged letter", 0)
    go_to(me, "overlaps")
    me.press("Down")
    assert me.session.memory == 1
    go_to(me, "weight_map")
    me.session.select(None)
    me.press("Down", "Down", "Right")
    assert me.session.weight == (1, 2)


def test_the_cards_are_resized(me):
    card = me.window.bench.cards[1]
    width, height = card.width(), card.height()
    me.press("Ctrl+Shift+W", "Ctrl+Shift+W", "Ctrl+Shift+L")
    assert (card.width() - width, card.height() - height) == (approx(48, abs=2), approx(-24, abs=2))


@pytest.mark.parametrize("title", VARIED)
def test_every_key_of_every_view_is_answered_without_harm(me, title):
    begin(me, title)
    pressed = 0
    for view, part in each_view(me):
        me.window.bench.focus_on(part)
        found = keymap_of(QApplication.focusWidget())
        for name in [name for key in found[1].keys for name in spelt_out(key)] if found else ():
            before = me.document
            me.press(name)
            pressed += 1
            if opened := QApplication.activePopupWidget() or me.dialog:
                opened.close()
                me.come_back()
            if name == "Del" and me.document is not before:
                me.press("Ctrl+Z")
            assert view.describe() is not None
            me.window.bench.focus_on(part)
    assert pressed > 20
