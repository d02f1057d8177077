"""The class's table."""

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QLineEdit, QWidget

from nnsim.gui.teaching.marking.class_table import model
from tests import course_sites as sites
from tests.teaching.markbook.handed_in import PEOPLE, download, work

from .marker import ESSAY, FLAGS, HALF, NAME, TOTAL


def test_enter_goes_to_the_next_student_and_stops_at_the_last_who_has_work(me):
    assert me.column(NAME)[:2] == ["Given1 Famíly1", "Given2 Family2"]
    me.go_to(0)
    me.points("1,5", "2", "1/2")
    assert me.column(ESSAY) == ["1.5", "2", "0.5", "", ""]
    assert me.column(TOTAL) == ["8.5", "8", "7.5", "", ""]
    assert "last student" in me.summary and me.grid.currentIndex().row() == 2


def test_points_that_cannot_be_given_stay_in_their_cell_to_be_corrected(me):
    me.go_to(0)
    me.points("15")
    assert "from 0 to 2" in me.summary and me.grid.currentIndex().row() == 0
    me.points("1.5")
    me.type("2")
    me.press("Esc")
    assert me.column(ESSAY)[:3] == ["1.5", "?", "?"] and me.marks.isVisible()


def test_leaving_a_cell_takes_its_points_and_delete_and_undo_take_them_back(me):
    me.go_to(0)
    me.type("1")
    me.go_to(2)
    me.type("2")
    me.press("Up")
    assert me.column(ESSAY)[:3] == ["1", "?", "2"]
    me.go_to(0)
    me.press("Del")
    assert me.column(ESSAY)[:3] == ["?", "?", "2"]
    me.press("Ctrl+Z", "Ctrl+Z")
    assert me.column(ESSAY)[:3] == ["1", "?", "?"] and me.grid.currentIndex().row() == 2
    me.press("Ctrl+Shift+Z")
    assert me.column(ESSAY)[:3] == ["1", "?", "2"]


def test_an_automatic_mark_is_overruled_only_with_a_reason(me):
    me.go_to(1, HALF)
    me.points("1")
    me.answer("Cancel")
    assert me.column(HALF)[1] == "0"
    me.points("1")
    me.reply("")
    assert me.dialog is not None
    me.reply("Rounded down, as in the lecture")
    assert me.column(HALF)[:3] == ["1", "1*", "1"] and me.grid.currentIndex().row() == 2
    me.go_to(1, HALF)
    assert "Rounded down" in me.details
    me.press("Del")
    assert me.column(HALF)[1] == "0" and "Rounded down" not in me.details


def test_rows_keep_their_places_while_those_still_to_mark_are_marked(me):
    me.go_to(0)
    me.points("1")
    me.choose("marks_filter", "Still to mark")
    assert me.column(0) == ["7002", "7003"]
    me.go_to(0)
    me.points("2", "0")
    assert me.column(ESSAY) == ["2", "0"]
    me.choose("marks_filter", "Flagged")
    assert me.column(0) == ["7004", "7005"]
    me.choose("marks_filter", "Lab B")
    assert me.column(0) == ["7002", "7004"]
    me.fill("marks_search", "family2")
    assert me.column(0) == ["7002"]


def test_a_sorted_table_gives_points_to_the_student_on_show(me):
    me.sort_by(TOTAL)
    assert me.column(0) == ["7004", "7005", "7002", "7001", "7003"]
    me.go_to(2)
    me.points("2", "1")
    me.sort_by(TOTAL)
    assert list(zip(me.column(0), me.column(TOTAL), strict=True))[:3] == [
        ("7001", "8"),
        ("7002", "8"),
        ("7003", "7"),
    ]


def test_the_marker_says_whose_a_file_is(me):
    me.give("mark_zip", sites.moodle_zip(me.folder / "4.zip", {PEOPLE[2]: work("7005")}))
    assert "wrong sender" in me.column(FLAGS)[3]
    me.go_to(3, 0)
    me.click("whose_file")
    assert "7003 · Lab A · handed it in" in me.find("owner_list").item(0).text()
    me.fill("owner_search", "7005")
    me.answer("It is theirs")
    missing = [row[0] for row in me.cells(me.grid) if "missing" in row[FLAGS]]
    assert (me.column(0)[3], missing) == ("7005", ["7004"])


def test_a_later_attempt_counts_until_the_marker_chooses_the_other(me):
    me.give("mark_zip", download(me.folder / "again.zip", s2=work("7002")))
    attempts = [k for k, student in enumerate(me.column(0)) if student == "7002"]
    assert ["superseded" in me.column(FLAGS)[k] for k in attempts] == [True, False]
    me.go_to(0)
    me.points("1")
    assert me.grid.currentIndex().row() == 2
    me.go_to(attempts[0], 0)
    me.click("count_attempt")
    assert ["superseded" in me.column(FLAGS)[k] for k in attempts] == [False, True]


def on_show(window):
    texts = [window.windowTitle()]
    for widget in window.findChildren(QWidget):
        if widget.isVisible():
            texts += [widget.toolTip(), widget.accessibleName()]
            if isinstance(widget, QLabel | QLineEdit | QAbstractButton):
                texts.append(widget.text())
            elif isinstance(widget, QComboBox):
                texts += map(widget.itemText, range(widget.count()))
            elif hasattr(widget, "toPlainText"):
                texts.append(widget.toPlainText())
    return "\n".join(texts)


def test_hidden_names_are_nowhere_not_even_on_the_bench(me):
    files = {x: work(x.id, essay=f"Because {'so ' * k}.") for k, x in enumerate(PEOPLE[:3])}
    files[PEOPLE[3]] = files[PEOPLE[0]]
    me.give("mark_zip", sites.moodle_zip(me.folder / "again.zip", files))
    me.go_to(4, 0)
    me.click("open_submission")
    assert "Given" in me.window.windowTitle() and me.find("student_id").isVisible()
    me.click("back_to_marks")
    me.tick("hide_names")
    me.press("Ctrl+Z", "Ctrl+Shift+Z")
    assert me.column(0) == sorted(me.column(0))
    seen, table = [on_show(me.window)], me.grid.model()
    for row, cells in enumerate(me.cells(me.grid)):
        seen += cells
        seen += [table.index(row, k).data(model.Role.ToolTipRole) or "" for k in range(len(cells))]
        me.go_to(row, 0)
        if "superseded" not in cells[FLAGS] and "missing" not in cells[FLAGS]:  # whose essays tell
            me.click("open_submission")
            seen.append(on_show(me.window))
            me.click("back_to_marks")
    for word in ("Given1", "Given2", "Family", "700", "8800", "example.edu", "assignsubmission"):
        assert word not in "\n".join(seen)


def test_the_window_steps_aside_for_the_bench_and_comes_back(me):
    size = me.marks.size()
    me.double_click(me.cell(1, HALF, me.grid))
    assert (me.session.attempt.student, me.session.attempt.task) == ("7002", 4)
    assert me.marks.height() < size.height() / 2 and me.grid.isVisible()
    me.click("back_to_marks")
    assert me.marks.height() == size.height()
