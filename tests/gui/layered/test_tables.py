import numpy as np
import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from nnsim.gui.appearance import looks, theme
from tests.documents import document, layer, parameters
from tests.gui.proofreader import texts_in
from tests.gui.student import LEFT, PLAIN, settle

GRID = document(layer([[1, 2], [3, 4]], [5, 6]))


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("0.5", 0.5),
        ("0,5", 0.5),
        ("1/3", 1 / 3),
        ("−2", -2),
        ("1e-3", 0.001),
        ("0.123456789012", 0.123456789012),
    ],
)
def test_a_typed_weight_is_stored_unrounded(me, text, value):
    me.enter(me.cell(0, 0), text)
    assert parameters(me.document) == [[[value, 0, 0]]]


def test_opening_a_cell_and_leaving_it_changes_nothing(me):
    me.enter(me.cell(0, 0), "1/3")
    before = me.document
    me.press("Return")
    assert me.table.editing
    me.press("Return")
    assert me.document is before


def test_a_computed_weight_is_edited_in_a_few_digits_and_filled_in_with_all(me):
    me.start_from(document(layer([[-6.654215158464983, 2]], [0])))
    me.click(me.cell(0, 0))
    me.press("Return")
    assert me.window.focusWidget().text() == "-6.65422"
    me.press("Return")
    assert not me.session.modified
    me.click(me.cell(0, 2))
    me.press("Shift+Left", "Shift+Left", "Return", "Ctrl+Return")
    assert parameters(me.document) == [[[-6.654215158464983] * 3]]


@pytest.mark.parametrize(("digits", "shown"), [(4, "−6.654"), (8, "−6.6542152")])
def test_a_table_shows_the_digits_that_were_asked_for_and_all_that_were_typed(me, digits, shown):
    me.start_from(document(layer([[-6.654215158464983, 0.12345]], [0])))
    looks.change(theme.Look(digits=digits))
    settle()
    assert texts_in(me.table)[:2] == [shown, "0.12345"]


def test_a_run_waits_while_a_number_is_dragged(me):
    me.click("data_blobs")
    me.press("F5")
    cell = me.table.visualRect(me.table.model().index(0, 0))
    grip, held = QPoint(cell.right() - 4, cell.center().y()), []
    me.window.hub.held.connect(held.append)
    QTest.mousePress(me.table.viewport(), LEFT, PLAIN, grip)
    step = me.document.state.step
    QTest.mouseMove(me.table.viewport(), grip - QPoint(0, 15))
    settle()
    assert (held, me.document.state.step) == ([True], step)
    QTest.mouseRelease(me.table.viewport(), LEFT, PLAIN, grip - QPoint(0, 15))
    assert held == [True, False]
    me.qtbot.waitUntil(lambda: me.document.state.step > step)


@pytest.mark.parametrize("away", ["cell", "diagram", "input space", "step", "gallery"])
def test_clicking_away_commits(me, away):
    me.click(me.cell(0, 0))
    me.type("7")
    if away == "step":
        me.push("step")
        assert "7·0" in me.working
    else:
        places = {
            "cell": me.cell(0, 1),
            "diagram": "add_neuron_0",
            "input space": me.at(-0.3, 0.5),
            "gallery": "data_or",
        }
        me.click(places[away])
    assert parameters(me.document)[-1][0][0] == 7


def test_a_refused_entry_is_explained_and_can_be_corrected(me):
    me.enter(me.cell(0, 0), "1.7m")
    assert '"1.7m" is not a number' in me.table.note.text()
    assert not me.session.modified
    me.press("Backspace", "Return")
    assert me.weights[0][0] == "1.7"
    assert "not a number" not in me.table.note.text()


def test_a_refused_entry_is_explained_on_clicking_away_too(me):
    me.click(me.cell(0, 0))
    me.type("<b>")
    me.click(me.cell(0, 1))
    assert ('"<b>" is not a number' in me.table.note.text(), me.weights[0][0]) == (True, "0")


def test_typing_survives_a_run(me):
    me.click("data_blobs")
    me.press("Ctrl+.", "Ctrl+.", "F5")
    me.click(me.cell(0, 0))
    me.type("12")
    step = me.document.progress.step
    me.qtbot.waitUntil(lambda: me.document.progress.step > step + 2)
    me.type("34")
    me.press("Return")
    assert me.document.segment.start.network.output.weights[0, 0] == 1234
    assert me.window.player.running


def test_copy_and_paste_a_block(me):
    me.start_from(GRID)
    me.drag(me.cell(0, 0), me.cell(1, 1))
    me.press("Ctrl+C")
    assert QApplication.clipboard().text() == "1\t2\n3\t4"
    QApplication.clipboard().setText("0,5\t-1\r\n1/4\t8\r\n")
    me.click(me.cell(0, 1))
    me.press("Ctrl+V")
    assert parameters(me.document) == [[[1, 0.5, -1], [3, 0.25, 8]]]
    me.press("Ctrl+Z")
    assert parameters(me.document) == parameters(GRID)


@pytest.mark.parametrize(("text", "why"), [("1\t2\t3\t4", "1×4"), ("1\tx", "column 2")])
def test_a_paste_that_does_not_fit_changes_nothing(me, text, why):
    QApplication.clipboard().setText(text)
    me.click(me.cell(0, 0))
    me.press("Ctrl+V")
    assert (why in me.table.note.text(), me.session.modified) == (True, False)


def test_filling_a_selection(me):
    me.start_from(GRID)
    me.drag(me.cell(0, 0), me.cell(1, 1))
    me.type("9")
    me.press("Ctrl+Return")
    assert parameters(me.document) == [[[9, 9, 5], [9, 9, 6]]]
    me.press("Ctrl+D")
    me.reply("1/2")
    assert parameters(me.document) == [[[0.5, 0.5, 5], [0.5, 0.5, 6]]]


def test_nudging_by_key_and_by_drag_moves_the_line(me):
    me.click(me.cell(0, 0))
    me.press("Ctrl+Up", "Ctrl+Up", "Ctrl+Up", "Ctrl+Shift+Down")
    assert (parameters(me.document), me.equation) == ([[[0.29, 0, 0]]], "0.29x₁ = 0")
    rect = me.table.visualRect(me.table.model().index(0, 2))
    me.drag((me.table.viewport(), QPoint(rect.right() - 4, rect.center().y())), QPoint(0, 50))
    assert me.equation == "0.29x₁ − 1 = 0"
    me.press("Ctrl+Z")
    assert me.equation == "0.29x₁ = 0"


def test_the_last_steps_changes_are_marked(me):
    me.press(*["F8"] * 6)
    assert [me.table.model().look(0, column).note for column in range(3)] == ["", "▼ −1", "▼ −1"]


def test_samples_are_added_edited_pasted_and_deleted(me):
    me.tab("Samples")
    samples = me.find("samples")
    me.click(me.window.bench.samples.add)
    me.enter(me.cell(4, 0, samples), "2")
    me.enter(me.cell(4, 2, samples), "1")
    assert "2 of 5 wrong" in me.status
    QApplication.clipboard().setText("3\t3\t1\n4\t4\t0")
    me.click(me.cell(4, 0, samples))
    me.press("Ctrl+V")
    me.click(me.cell(0, 0, samples))
    me.press("Del")
    assert me.document.data.inputs.tolist() == [[0, 1], [1, 0], [1, 1], [3, 3], [4, 4]]
    assert me.document.data.targets[:, 0].tolist() == [0, 0, 1, 1, 0]


def test_with_every_sample_deleted_the_window_still_works(me):
    me.pick("Data", "Delete all")
    me.push("step")
    assert "no samples" in me.status
    me.double_click(me.at(0.5, 0.5))
    me.push("step")
    assert me.document.progress.step == 1


def test_all_of_a_large_table_is_too_much_to_fill_or_copy_but_can_be_deleted(me, tmp_path):
    np.savez(tmp_path / "wide.npz", x=np.arange(600_000).reshape(2000, 300) % 7, y=np.arange(2000))
    me.window.files.imports.take([tmp_path / "wide.npz"])
    me.qtbot.waitUntil(lambda: me.dialog.ok.isEnabled(), timeout=30_000)
    me.answer("Import")
    table, data = me.view("Samples").table, me.document.data
    me.click(me.cell(me.session.sample, 0, table))
    QApplication.clipboard().setText("9")
    for keys in ("Ctrl+C", "Ctrl+V", "Ctrl+Up", "Ctrl+D"):
        table.show_hint()
        me.press("Ctrl+A", keys)
        assert "Select at most 500,000" in table.note.text()
    assert me.document.data is data and QApplication.clipboard().text() == "9"
    me.press("Del")
    assert len(me.document.data) == 0


@pytest.mark.parametrize("title", ["Weights", "Samples", "Truth table"])
def test_the_focus_coming_to_a_table_picks_nothing_but_an_arrow_does(me, title):
    table, before = me.view(title).table, me.session.selection
    table.selectionModel().clearCurrentIndex()
    table.clearFocus()
    table.setFocus(Qt.FocusReason.TabFocusReason)
    settle()
    assert table.currentIndex().isValid() and me.session.selection == before
    me.press("Right")
    assert me.session.selection != before


def test_a_click_on_a_heading_selects_its_column(me):
    me.start_from(GRID)
    heading = me.table.horizontalHeader()
    me.click((heading.viewport(), QPoint(heading.sectionViewportPosition(1) + 9, 9)))
    assert me.table.selected_cells() == [(0, 1), (1, 1)]
