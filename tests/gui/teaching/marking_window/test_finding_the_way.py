"""What the window tells a lecturer who takes a wrong turn, or looks for what is left to do."""

from PySide6.QtWidgets import QDialog, QLabel

from tests import course_sites as sites
from tests.teaching.markbook.handed_in import PEOPLE, download, work

from .marker import ESSAY, FLAGS, HALF, NAME


def hand_in_anothers(me):
    me.give("mark_zip", sites.moodle_zip(me.folder / "4.zip", {PEOPLE[4]: work("7001")}))


def test_a_key_that_cannot_act_says_why(me):
    me.press("Ctrl+Z")
    assert me.summary.startswith("There is nothing to undo.")
    me.press("Ctrl+W")
    me.come_back()
    me.pick("Lessons", "Mark a lesson", "4. ")
    me.press("Ctrl+2")
    assert me.summary.startswith("The pages appear once you have added")


def test_a_wrong_zip_is_warned_of_until_it_is_undone_or_waved_off(me):
    warning = me.marks.findChild(QLabel, "marks_mix_up")
    me.give("mark_zip", sites.moodle_zip(me.folder / "x.zip", dict.fromkeys(PEOPLE, b"%PDF")))
    assert warning.isVisible() and "Undo" in warning.text()
    me.press("Ctrl+Z")
    me.come_back()
    assert not warning.isVisible()
    me.press("Ctrl+Shift+Z")
    me.come_back()
    me.click("close_mix_up")
    me.tick("hide_names")
    me.come_back()
    assert not warning.isVisible()


def test_a_file_that_counts_for_nobody_is_left_to_settle_and_can_be_found(me):
    hand_in_anothers(me)
    assert me.find("marks_step_3").text() == "4 to mark, 1 to settle"
    assert me.summary.endswith("so far. 2 files flagged. 2 students missing.")
    me.tab("Disagreements")
    assert '"Still to settle"' in me.find("marks_disagreements_empty").text()
    me.tab("Class")
    for choice in ("Still to settle", "⚑ wrong sender (1)"):
        me.choose("marks_filter", choice)
        assert me.column(0) == ["7001?"]
    me.choose("marks_filter", "⚑ missing (2)")
    assert me.column(0) == ["7004", "7005"]  # namesakes, so neither is known to have sent it


def test_a_flag_names_the_other_student_and_not_their_path(me):
    hand_in_anothers(me)
    me.go_to(me.column(0).index("7001?"), 0)
    assert "The same file as Given1 Famíly1's file." in me.details
    assert "88001" not in me.details


def test_names_and_flags_are_whole_after_a_filter_showed_nobody(me):
    me.choose("marks_filter", "Still to settle")
    me.fill("marks_search", "nobody")
    hand_in_anothers(me)
    me.fill("marks_search", "")
    me.choose("marks_filter", "Everyone")
    measure = me.grid.fontMetrics().horizontalAdvance
    for column in (0, NAME, FLAGS):
        assert me.grid.columnWidth(column) > max(map(measure, me.column(column)))


def test_by_task_begins_at_the_essay_after_a_row_was_only_looked_at(me):
    me.go_to(2, NAME)
    me.press("Ctrl+2")
    me.points("2")
    me.press("Ctrl+1")
    me.go_to(2, HALF)
    me.click("give_points")
    me.points("1")
    me.press("Ctrl+1")
    assert me.column(ESSAY)[:3] == ["2", "1", "?"]


def test_enter_closes_the_class_list_and_the_zip_is_looked_for_beside_it(me):
    (downloads := me.folder / "downloads").mkdir()
    download(downloads / "all.zip")
    me.click("mark_roster")
    me.reply(sites.moodle_worksheet(downloads / "sheet.csv", PEOPLE))
    shown = me.marks.findChild(QDialog, "class_list")
    assert shown.focusWidget().objectName() == "close_class_list"
    assert shown.focusWidget().isDefault()
    me.click("close_class_list")
    me.come_back()
    me.click("mark_zip")
    assert me.dialog.directory().dirName() == "downloads"
    me.press("Esc")


def test_the_gradebook_says_who_gets_no_grade_before_it_is_saved_unless_names_are_hidden(me):
    me.click("save_gradebook")
    notes = me.find("grade_notes")
    assert notes.isVisible() and "(7002): task 4 is still to be marked" in notes.toPlainText()
    me.answer("Cancel")
    me.tick("hide_names")
    me.click("save_gradebook")
    assert not me.dialog.findChild(type(notes)).isVisible()
    me.answer("Cancel")
