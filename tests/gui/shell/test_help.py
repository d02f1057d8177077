import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialog, QDockWidget

from nnsim.core.network.activations import ACTIVATIONS
from nnsim.gui.base.key_names import key_name
from nnsim.gui.base.keys import TABLES
from nnsim.resources import resource
from tests.gui.student import settle


@pytest.fixture
def reader(me):
    me.press("F1")
    return me.find("help")


def click_link(me, reader, words):
    page = reader.page
    page.moveCursor(page.textCursor().MoveOperation.Start)
    assert page.find(words, page.document().FindFlag.FindCaseSensitively)
    cursor = page.textCursor()
    cursor.setPosition(cursor.selectionStart() + 2)
    me.click((page.viewport(), page.cursorRect(cursor).center()))


def test_every_user_page_is_listed(reader):
    folder = resource("manual.md", "docs").parent
    missing = {path.name for path in folder.glob("*.md")} - set(reader.topics)
    assert missing <= {"development.md", "architecture.md"}


def test_links_lead_to_pages_and_headings_and_back(me, reader):
    click_link(me, reader, "glossary")
    assert reader.page.toPlainText().startswith("Glossary")
    me.click(reader.back)
    click_link(me, reader, "In the room")
    assert reader.name == "manual.md"
    top = reader.page.cursorForPosition(
        reader.page.viewport().rect().adjusted(30, 20, 0, 0).topLeft()
    )
    assert top.block().text() == "In the room"


@pytest.mark.parametrize(
    ("on", "back"), [(Qt.Key.Key_PageDown, Qt.Key.Key_PageUp), (Qt.Key.Key_Down, Qt.Key.Key_Up)]
)
def test_the_keys_scroll_the_page_as_soon_as_it_opens(reader, on, back):
    assert QTest.qWaitForWindowActive(reader) and reader.find_field.hasFocus()
    bar = reader.page.verticalScrollBar()
    QTest.keyClick(reader.find_field, on)
    assert bar.value() > 0
    QTest.keyClick(reader.find_field, back)
    assert bar.value() == 0


def test_text_is_found_on_other_pages(reader):
    QTest.keyClicks(reader.find_field, "fully connected")
    settle()
    assert (reader.name, reader.page.textCursor().selectedText()) == (
        "glossary.md",
        "fully connected",
    )
    reader.find_field.setText("epoch")
    seen = set()
    for _ in range(sum(topic.text.lower().count("epoch") for topic in reader.topics.values())):
        QTest.keyClick(reader.find_field, Qt.Key.Key_Return)
        seen.add(reader.name)
    assert {"manual.md", "glossary.md", "training.md", "shortcuts.md"} <= seen
    assert reader.isVisible()
    reader.find_field.setText("<b>no such words")
    assert reader.found.text() == "That is on no page."


def test_the_shortcuts_list_every_key_of_the_menus_and_the_views(me):
    me.pick("Help", "Shortcuts")
    text = me.find("help").page.toPlainText()
    for action in me.window.commands.values():
        assert all(key_name(QKeySequence.toString(key)) in text for key in action.shortcuts())
    for key in (key for table in TABLES for key in table.keys):
        assert f"{key_name(key.keys)}\n{key.does}" in text
    assert "F8 or Ctrl+→\nStep" in text and "Shift+arrow keys\nMove the selected sample" in text


def test_the_glossary_has_the_course_s_words(me):
    me.pick("Help", "Glossary")
    lines = me.find("help").page.toPlainText().lower().splitlines()
    words = ["depth", "width", "hidden", "dense", "feedforward", "recurrent"]
    assert {*words, *(each.label.lower() for each in ACTIVATIONS.values())} <= set(lines)


@pytest.mark.parametrize("who", ["student", "teacher"])
def test_a_tours_pictures_are_shown_and_fit_the_page(me, who):
    me.pick("Help", f"A tour for {who}s")
    if who == "student":
        me.click("tour_whole")
    reader = me.find("help")
    document = reader.page.document()
    blocks = map(document.findBlockByNumber, range(document.blockCount()))
    areas = [document.documentLayout().blockBoundingRect(x) for x in blocks if x.text() == "\ufffc"]
    assert len(areas) == reader.topics[f"{who}-tour.md"].text.count("\n![") > 4
    assert all(area.height() > 100 for area in areas)
    assert reader.page.horizontalScrollBar().maximum() == 0
    click_link(me, reader, "manual" if who == "student" else "Worksheets")
    assert "\ufffc" not in reader.page.toPlainText()


def test_the_students_tour_stands_beside_every_card_until_it_is_closed(me):
    me.press("Ctrl+J")
    me.pick("Help", "A tour for students")
    tour, bench = me.find("tour"), me.window.bench
    assert me.window.width() == 1366 and len(bench.book) == 1
    assert tour.geometry().right() < bench.mapTo(me.window, bench.rect().topLeft()).x()
    assert tour.isAncestorOf(me.window.childAt(tour.geometry().center()))
    assert tour.page.toPlainText().startswith("Can a machine")
    assert tour.page.verticalScrollBar().value() == 0
    click_link(me, tour, "glossary")
    assert me.find("help").name == "glossary.md"
    me.find("help").reject()
    me.click("leave_tour")
    assert bench.width() > 1300


def test_a_tour_in_the_help_can_take_the_place_of_the_one_in_the_window(me, reader):
    assert not reader.beside.isVisible()
    me.come_back()
    me.pick("Help", "A tour for students")
    me.pick("Help", "A tour for teachers")
    me.click(reader.beside)
    assert [x.windowTitle() for x in me.window.findChildren(QDockWidget)] == [
        "A ten-minute tour for teachers"
    ]
    assert not me.window.findChildren(QDialog)


def test_a_right_click_on_the_menu_bar_offers_to_hide_neither_the_tour_nor_the_toolbar(me):
    me.pick("Help", "A tour for students")
    me.right_click((me.window.menuBar(), me.window.menuBar().rect().center()))
    assert QApplication.activePopupWidget() is None
