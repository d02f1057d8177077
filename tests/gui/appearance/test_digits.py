"""The digits that matter are on screen, more come on request, and none is lost by looking."""

import json
import re
from itertools import product

import pytest
from PySide6.QtCore import QEvent, QPoint, Qt
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import (
    QAbstractScrollArea,
    QApplication,
    QComboBox,
    QLabel,
    QLineEdit,
    QTableView,
    QTextEdit,
    QToolTip,
    QWidget,
)

from nnsim.gui.widgets.controls import Field
from nnsim.gui.widgets.painted import Paragraphs
from nnsim.project.starters import examples
from tests.documents import document, layer, parameters
from tests.gui.importing.test_own_data import drop, read, write
from tests.gui.proofreader import texts_in
from tests.gui.student import settle
from tests.gui.touring import VARIED, begin, each_view
from tests.project.lessons.helpers import lab_file

W, X = -6.654215158464983, 0.7071067811865476
ROLES = (Qt.ItemDataRole.DisplayRole, Qt.ItemDataRole.ToolTipRole)


def texts(part, in_sight=False):
    """What it shows and, unless `in_sight`, what its tooltips would."""
    found, roles = texts_in(part), ROLES[:1] if in_sight else ROLES
    for widget in filter(QWidget.isVisible, part.findChildren(QWidget)):
        found.append("" if in_sight else widget.toolTip())
        if isinstance(widget, QLabel | QLineEdit | Paragraphs):
            found.append(widget.text())
        elif isinstance(widget, QComboBox):
            found.append(widget.currentText())
        elif isinstance(widget, QTextEdit):
            found.append(widget.toPlainText())
        elif isinstance(widget, QTableView):
            model = widget.model()
            rows, columns = range(model.rowCount())[:4], range(model.columnCount())[-12:]
            cells = [model.index(row, column) for row in rows for column in columns]
            found += [str(cell.data(role) or "") for cell in cells for role in roles]
    return found


def longer_than(digits, found):
    numbers = (x for text in found for x in re.findall(r"[0-9]+\.[0-9]+", text))
    return [x for x in numbers if len(x.replace(".", "").lstrip("0")) > digits]


def unchanged(found):
    change = r"(?<!\S)(?<!max )(−?[0-9.]+) → \1(?!\S)"  # max 10 → 10 is a network's shape
    return [x for text in found for x in re.findall(change, text)]


@pytest.mark.parametrize("topic", examples())
def test_no_example_shows_an_overlong_number_or_a_change_to_the_same(me, topic):
    faults = {}
    for title in examples()[topic]:
        begin(me, title, steps=3)
        for view, card in each_view(me):
            found = [*texts(card), view.describe(), me.status]
            most = 10 if view.key == "working" else 6  # for terms that nearly cancel
            if wrong := longer_than(most, found) + unchanged(found):
                faults[title, view.key] = wrong[:3]
    assert faults == {}


@pytest.mark.parametrize("title", VARIED)
def test_nor_does_a_tooltip_of_what_is_pointed_at(me, title):
    begin(me, title, steps=3)
    found = set()
    for view, _ in each_view(me):
        for widget in filter(QWidget.isVisible, view.findChildren(QWidget)):
            size = widget.size()
            if min(size.toTuple()) > 90 and not widget.findChildren(QAbstractScrollArea):
                for x, y in product(range(20, size.width(), 45), range(20, size.height(), 45)):
                    event = QHelpEvent(QEvent.Type.ToolTip, QPoint(x, y), QPoint(x, y))
                    QApplication.sendEvent(widget, event)
                    found.add(QToolTip.text())
    QToolTip.hideText()
    assert sum(" = " in text for text in found) > 3
    assert longer_than(6, found) == []


def test_the_sweep_would_notice():
    found = ["w = −6.654215158464983", "0.000123456", "w: −1.3 → −1.3", "w: −1.3 → −1.31"]
    assert (longer_than(6, found), unchanged(found)) == (["6.654215158464983"], ["−1.3"])


@pytest.fixture
def computed(me):
    """Numbers such as training leaves, everywhere that one can be typed."""
    neuron = layer([[W, 1 / 3]], [2 / 7], "sigmoid")
    me.start_from(document(neuron, x=[[X, 1 / 7], [1, 0]], y=[1, 0], learning_rate=1 / 3))
    return me


def test_enter_in_a_cell_rounds_nothing(computed):
    me, before = computed, computed.document
    for title, name, shown in (
        ("Weights", "weights", "-6.65422"),
        ("Samples", "samples", "0.707107"),
    ):
        me.view(title)
        me.double_click(me.cell(0, 0, me.find(name)))
        assert me.window.focusWidget().text() == shown
        me.press("Return")
    assert me.document is before


def test_enter_on_a_link_rounds_nothing(computed):
    me, before = computed, computed.document
    me.double_click(me.link(1, 0, 0))
    assert me.window.focusWidget().text() == "-6.65422"
    me.press("Return")
    assert me.document is before
    me.right_click(me.link(1, 0, 0))
    me.pick("Set")
    assert (me.dialog or me.window).focusWidget().text() == "-6.65422"
    me.press("Return")
    assert parameters(me.document) == parameters(before)


def test_enter_in_any_field_rounds_nothing(computed):
    me, before, seen = computed, computed.document, []
    for _ in each_view(me):
        for field in filter(QWidget.isVisible, me.window.findChildren(Field)):
            seen.append(field.text())
            field.setFocus()
            me.press("Return")
    assert "0.333333" in seen and longer_than(6, seen) == []
    assert me.document is before and me.session.selection.probe is None


def test_changing_one_number_of_the_probe_keeps_the_other_whole(computed):
    me = computed
    me.view("Activations")
    assert me.find("probe").text() == "0.707107, 0.142857"
    me.enter("probe", "0.707107, 2")
    assert me.session.x.tolist() == [X, 2]


def test_the_lab_editor_shows_a_computed_value_briefly(me):
    task = {"text": "How much?", "checks": [{"check": "number", "value": W}]}
    (me.folder / "lab.nnsim").write_text(json.dumps(lab_file(parts=[{"tasks": [task]}])))
    me.window.files.open(me.folder / "lab.nnsim")
    me.pick("Lessons", "Make or edit")
    me.tab("Tasks")
    assert me.find("check_1_value").text() == "-6.65422"
    me.click("check_1_value")
    me.press("Return")
    assert me.session.work.lesson.tasks[0].checks[0].value == W
    assert longer_than(6, texts(me.window)) == []


def test_an_imported_table_is_previewed_briefly_and_kept_whole(me, tmp_path):
    drop(me, write(tmp_path, "t.csv", f"u,v,class\n{W},1,a\n{X},2,b\n3,4,a\n"))
    read(me)
    assert me.cells(me.find("preview"))[0][0] == "-6.65422"
    me.answer("Import")
    assert me.document.data.inputs[:2, 0].tolist() == [W, X]


def test_more_digits_come_by_menu_or_by_key_and_go_again(computed):
    me, shown = computed, []
    me.pick("View", "More digits")
    assert "(−6.65422)·0.707107" in me.working
    for keys in ("Ctrl+G", "Ctrl+G", "Ctrl+G", *["Ctrl+Shift+G"] * 4):
        me.press(keys)
        shown.append(re.search(r"\((−6\.[0-9]+)\)", me.working)[1])
    ten, eight, six, four = "−6.654215158", "−6.6542152", "−6.65422", "−6.654"
    assert shown == [eight, ten, ten, eight, six, four, four]


def test_a_view_whose_numbers_have_not_changed_is_repainted_too(me):
    begin(me, "One step, phase by phase", steps=3)
    me.view("Results")
    sheet = me.find("results")
    corner = sheet.mapTo(me.window, QPoint())

    def on_screen():
        window = me.window.screen().grabWindow(me.window.winId())
        return window.copy(sheet.rect().translated(corner)).toImage()

    usual = on_screen()
    me.press("Ctrl+G")
    assert on_screen() != usual


def test_the_diagnosis_and_a_lessons_verdict_follow(me):
    task = {"text": "Train.", "checks": [{"check": "at_most", "of": "loss", "value": 0.01}]}
    file = lab_file(parts=[{"tasks": [task]}])
    file["network"]["layers"] = [layer([[0.3, 0.4]], [0.1], "sigmoid")]
    (me.folder / "lab.nnsim").write_text(json.dumps(file))
    me.window.files.open(me.folder / "lab.nnsim")
    me.come_back()
    me.click("do_lab")
    diagnosis = me.view("Diagnosis")

    def long_numbers():
        me.qtbot.waitUntil(lambda: not diagnosis.busy, timeout=30_000)
        return [bool(longer_than(4, [me.find(x).text()])) for x in ("diagnosis_words", "verdict")]

    assert long_numbers() == [False, False]
    me.press("Ctrl+G", "Ctrl+G")
    assert long_numbers() == [True, True]


def test_an_equation_with_no_room_for_ten_digits_is_shown_whole_with_fewer(me):
    begin(me, "A plane in three dimensions", steps=3)
    view = me.view("3D")
    me.press("Ctrl+G", "Ctrl+G", "Ctrl+G")
    assert longer_than(8, [view.equation.text()])
    assert texts_in(view.equation)[0].endswith(" = 0")


def test_the_digits_outlast_a_change_of_theme(computed):
    me = computed
    me.press("Ctrl+G", "Ctrl+G")
    me.pick("View", "Theme", "Dark")
    assert "−6.6542152" in me.working


FOLLOWING = {
    "One step, phase by phase": [
        "network",
        "weights",
        "samples",
        "working",
        "trace",
        "matrix",
        "activations",
        "results",
        "error_surface",
    ],
    "Adaline learns AND": ["input_space"],
    "A plane in three dimensions": ["space_3d"],
    "Delayed echo": ["sequence", "unrolled"],
    "Generated digits": ["pad"],
}


@pytest.mark.parametrize("title", FOLLOWING)
def test_views_follow_the_digits_where_they_have_room(me, title):
    begin(me, title, steps=3)
    bench, stuck = me.window.bench, []
    for key in FOLLOWING[title]:
        bench.bring_forward(key)
        bench.enlarge(card := next(card for card in bench.cards if card.front.key == key))
        settle()
        view = card.view(card.front)
        usual = texts(view, in_sight=True)
        me.press("Ctrl+G", "Ctrl+G")
        more = texts(view, in_sight=True)
        me.press("Ctrl+Shift+G", "Ctrl+Shift+G")
        if longer_than(6, more) == longer_than(6, usual):
            stuck.append(key)
        bench.enlarge(None)
    assert stuck == []
