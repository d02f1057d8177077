import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractItemView, QApplication, QComboBox, QGraphicsView, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.layered.diagram.surface import Surface
from nnsim.gui.widgets.focus import Ring
from nnsim.gui.widgets.painted import PaintedWidget
from tests.gui.student import settle
from tests.gui.touring import VARIED, begin, each_view


def focusable(root):
    return [
        widget
        for widget in root.findChildren(QWidget)
        if widget.isVisible()
        and widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
        and widget.focusProxy() is None
    ]


def name_of(widget):
    if isinstance(widget, QComboBox):  # on Linux, Qt would give its present text
        return widget.accessibleName()
    return QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Name)


def unnamed(root):
    nameless = [x for x in focusable(root) if not any(map(str.isalnum, name_of(x)))]
    return [(type(x).__name__, x.objectName()) for x in nameless]


def plots(root):
    painted = PaintedWidget | Surface | QGraphicsView
    return [x for x in root.findChildren(QWidget) if isinstance(x, painted) and x.isVisible()]


def tabbed_through(window, key=Qt.Key.Key_Tab):
    seen = []
    for _ in range(300):
        QTest.keyClick(window.focusWidget() or window, key)
        if window.focusWidget() in seen:
            return seen
        seen.append(window.focusWidget())
    raise AssertionError("Tab never comes round")


def test_the_varied_examples_leave_no_view_out(me):
    every, shown = set(), set()
    for title in VARIED:
        begin(me, title, 0)
        kinds = {kind for card in me.window.bench.cards for kind in card.kinds}
        every |= kinds
        shown |= {kind for kind in kinds if not kind.lacks(me.document)}
    assert shown == every


@pytest.mark.parametrize("title", VARIED)
def test_every_view_is_named_described_and_reached_by_tab(me, title):
    begin(me, title)
    for view, _ in each_view(me):
        assert unnamed(me.window) == [], view.title
        reached = tabbed_through(me.window)
        assert any(map(view.isAncestorOf, reached)), view.title
        # Of a group of which only one can be on, Tab stops at one and the arrows do the rest.
        grouped = [x for x in focusable(me.window) if getattr(x, "group", lambda: None)()]
        missed = {x for x in focusable(me.window) if x.isEnabled()} - {*reached, *grouped}
        assert not missed, view.title
        for plot in plots(view):
            assert re.search(r"\d", plot.accessibleDescription()), view.title


def test_tab_goes_card_by_card_and_shift_tab_comes_back(me):
    me.open_example("Linear layers collapse")
    me.view("Curves")
    cards = me.window.bench.cards
    me.find("rule").setFocus()
    reached = tabbed_through(me.window)
    places = [k for x in reached for k, card in enumerate(cards) if card.isAncestorOf(x)]
    assert places == sorted(places) and set(places) == set(range(5))
    me.find("rule").setFocus()
    assert tabbed_through(me.window, Qt.Key.Key_Backtab)[:-1] == reached[-2::-1]


def test_the_dialogs_have_names_and_descriptions(me, tmp_path):
    me.press("F1")
    assert unnamed(me.find("help")) == []
    me.find("help").reject()
    me.come_back()
    (tmp_path / "marks.csv").write_text("a,b,kind\n1,2,x\n3,4,y\n5,7,x\n")
    me.window.files.imports.take([tmp_path / "marks.csv"])
    me.qtbot.waitUntil(lambda: me.find("preview").model().rowCount() > 0)
    assert unnamed(me.dialog) == []
    me.answer("Cancel")
    me.press("Ctrl+M")
    window = me.find("experiments")
    me.fill("seeds", "4")
    me.click("run_experiment")
    me.qtbot.waitUntil(window.save.isEnabled, timeout=30_000)
    assert unnamed(window) == []
    assert "4 of 4 runs succeeded" in me.find("boundaries").accessibleDescription()
    assert "of 4 runs" in me.find("run_curves").accessibleDescription()
    assert any(isinstance(x, QAbstractItemView) for x in tabbed_through(window))


def test_descriptions_follow_the_numbers_once_they_hold_still(me, monkeypatch):
    calls = []
    describe = me.window.bench.diagram.describe
    monkeypatch.setattr(me.window.bench.diagram, "describe", lambda: calls.append(1) or describe())
    me.click(me.cell(0, 2))
    for _ in range(20):
        me.window.player.step()
    assert not calls
    me.qtbot.waitUntil(lambda: "w₁ = 2, w₂ = 1, b = −2" in me.canvas.accessibleDescription())
    assert len(calls) == 1
    assert "2x₁ + x₂ − 2 = 0" in me.space.accessibleDescription()
    assert "all 4 right" in me.space.accessibleDescription()
    assert "to 0 at step 20" in me.find("timeline").accessibleDescription()


def test_help_describes_the_view_that_has_the_keyboard(me):
    me.press("F12", "Shift+F1")
    assert "4 samples, with x₁ across and x₂ up" in me.dialog.text()
    assert "A: Add a point where the probe is" in me.dialog.text()


def test_a_frame_shows_the_focus_until_the_mouse_is_used(me):
    assert not me.window.findChildren(Ring)
    for _ in range(7):
        me.press("F12")
        focused = QApplication.focusWidget()
        assert focused.grab().toImage().pixelColor(focused.width() // 2, 0) == theme.SELECTED
    corner = me.canvas.mapTo(me.window, me.canvas.rect().topLeft())
    QTest.mouseClick(
        me.window.windowHandle(),
        Qt.MouseButton.LeftButton,
        pos=me.space.mapTo(me.window, me.space.rect().center()),
    )
    settle()
    assert not me.window.findChildren(Ring)
    assert me.window.grab().toImage().pixelColor(corner) == theme.PAPER


def test_a_screen_reader_gets_no_markup_and_starts_the_working_at_its_top(me):
    me.push("step")
    for widget in me.window.toolbar.findChildren(QWidget):
        about = QAccessible.queryAccessibleInterface(widget).text(QAccessible.Text.Description)
        assert "<p>" not in about
    me.window.bench.setFocus()
    me.press("F12", "F12", "F12")
    cursor = me.find("working").textCursor()
    assert me.find("working").hasFocus() and not cursor.hasSelection()
    assert cursor.block().text().startswith("Step 1")
