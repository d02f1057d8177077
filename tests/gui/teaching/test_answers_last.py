"""What a student, a teacher or a marker has typed stays until they give it up."""

import pytest
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QProgressBar

import nnsim
from nnsim.project.file.reader import read_work
from nnsim.project.file.writer import write_work
from nnsim.project.lessons.work import Work
from nnsim.teaching.handout import student_copy
from tests.gui.classroom import blanks, experiment, open_a_run, predict
from tests.gui.student import settle
from tests.project.lessons.helpers import lab, solved

TASKS = [
    {"text": "Half of 7?", "checks": [{"check": "number", "value": 3.5}]},
    {"text": "Why?", "checks": [{"check": "text"}]},
    {"text": "z of sample 4?", "checks": [{"check": "number", "of": "z", "sample": 4}]},
    {"text": "Predict.", "checks": [{"check": "predict", "value": 1}]},
]


def a_lab(student="", **part):
    return student_copy(lab(parts=[{"tasks": TASKS, **part}]), student)


def answer_two(me):
    me.enter("answer", "3.5")
    me.click("task_2")
    me.type("A line.")


def test_a_run_from_before_the_answers_leaves_them_and_so_does_undo(me):
    me.start_from(a_lab())
    experiment(me)
    me.enter("student_id", "ada")
    answer_two(me)
    assert open_a_run(me) and me.document.timeline.end > 0
    for keys in ("Ctrl+Z", "Ctrl+Y", "Ctrl+S"):
        attempt = me.session.attempt
        assert (attempt.student, attempt.answers) == ("ada", {0: "3.5", 1: "A line."})
        me.window.bench.setFocus()
        me.press(keys)
    assert read_work(me.folder / "start.nnsim").attempt.answers == {0: "3.5", 1: "A line."}


@pytest.mark.parametrize("lab_first", [True, False])
def test_a_run_leaves_the_tasks_that_a_teacher_has_added_since(me, lab_first):
    if lab_first:
        me.pick("Lessons", "Make or edit")
    experiment(me)
    if not lab_first:
        me.pick("Lessons", "Make or edit")
    me.tab("Tasks")
    me.click("add_task")
    me.click("add_task")
    assert open_a_run(me)
    assert (me.session.undo_label, me.find("lab_tasks").count()) == ("Open a run", 3)
    assert len(me.session.lesson.tasks) == 3


@pytest.mark.parametrize("other", [nnsim.new([3, 1]), nnsim.hopfield([[1, -1]]), a_lab("bob")])
def test_a_dropped_file_waits_for_a_half_typed_answer_to_be_saved(me, other):
    me.start_from(other)
    (dropped := me.folder / "other.nnsim").write_bytes((me.folder / "start.nnsim").read_bytes())
    me.start_from(a_lab("ada"))
    me.fill("answer", "3.")
    me.drop(dropped)
    me.answer("Save")
    assert read_work(me.folder / "start.nnsim").attempt.answers == {0: "3."}
    assert me.session.path == dropped and not me.session.modified


def test_half_a_prediction_outlasts_another_task_and_its_file(me, sit_down):
    me.start_from(a_lab("ada"))
    me.click("task_4")
    me.fill(blanks(me)[0], "0")
    me.fill(blanks(me)[2], "-1/")
    me.click("task_1")
    me.click("task_4")
    me.press("Ctrl+S")
    later = sit_down(me.folder / "start.nnsim")
    assert [field.text() for field in blanks(later)] == ["0", "", "-1/", "", ""]
    predict(later, "0 0 0 0 0")
    assert later.session.attempt.answers == {}
    assert later.find("points").text() == "1 of 4 points"


def test_another_id_keeps_all_that_does_not_come_from_the_numbers(me):
    me.start_from(a_lab("ada", vary=["weights"]))
    answer_two(me)
    before = me.weights
    me.enter("student_id", "ada2")
    assert me.dialog is None and me.weights != before
    assert me.find("answer").toPlainText() == "A line."
    me.click("task_3")
    me.enter("answer", "17")
    me.enter("student_id", "ada3")
    me.answer("Yes")
    attempt = me.session.attempt
    assert (attempt.student, attempt.answers) == ("ada3", {0: "3.5", 1: "A line."})


def test_another_id_asks_before_it_takes_a_changed_network(me):
    me.start_from(a_lab("ada", vary=["weights"]))
    me.enter(me.cell(0, 0), "44")
    me.enter("student_id", "bob")
    me.answer("Cancel")
    assert (me.session.attempt.student, me.weights[0][0]) == ("ada", "44")


@pytest.mark.parametrize("change", ["typed", "trained"])
def test_editing_a_lab_asks_before_it_takes_a_changed_network(me, change):
    own = lab(parts=[{"tasks": TASKS}])
    me.start_from(Work(own.parts[0].start, own))
    if change == "typed":
        me.enter(me.cell(0, 0), "44")
    else:
        me.press("F8", "F8", "F8", "F8")
    changed = me.document
    assert not me.session.attempt.begun
    me.pick("Lessons", "Make or edit")
    me.answer("Cancel")
    assert me.document is changed and not me.session.attempt.editing
    me.pick("Lessons", "Make or edit")
    me.answer("Yes")
    assert me.session.attempt.editing and me.document.network is not changed.network


def test_an_untouched_lab_is_edited_unasked(me):
    me.start_from(Work(lab().parts[0].start, lab()))
    me.pick("Lessons", "Make or edit")
    assert me.dialog is None and me.session.attempt.editing


@pytest.fixture
def marker(me):
    """With the points for one essay in folder a half typed."""
    for folder, students in (("a", ["ada"]), ("b", ["bob"]), ("late", ["ada", "cy"])):
        (me.folder / folder).mkdir()
        for student in students:
            write_work(
                solved(student_copy(lab(), student)), me.folder / folder / f"{student}.nnsim"
            )
    (me.folder / "late/ada.nnsim").write_bytes((me.folder / "a/ada.nnsim").read_bytes())
    me.start_from(Work(lab().parts[0].start, lab()))
    me.pick("Lessons", "Mark")
    mark(me, "a")
    me.find("marks").activateWindow()
    me.double_click(me.cell(0, 5, me.find("marks_table")))
    QTest.keyClicks(me.find("marks").focusWidget(), "1.5")
    yield me
    me.find("marks").done(0)


def mark(me, folder):
    me.click("mark_folder")
    me.reply(me.folder / folder)
    me.qtbot.waitUntil(lambda: not me.find("marks").findChild(QProgressBar).isVisible())


def essay_points(me):
    return [(row[0], row[5]) for row in me.cells(me.find("marks_table"))]


def test_another_folder_is_added_and_typed_points_stay(marker):
    me = marker
    mark(me, "b")
    assert essay_points(me) == [("ada", "1.5"), ("bob", "?")]
    me.click("save_marks")
    me.reply(me.folder / "a.csv")
    me.rest()
    assert "ada,ada.nnsim,8.5" in (me.folder / "a.csv").read_text("utf-8-sig")


def test_a_folder_with_the_same_files_and_more_keeps_the_points_unasked(marker):
    mark(marker, "late")
    assert marker.dialog is None
    assert essay_points(marker) == [("ada", "1.5"), ("cy", "?")]


def test_closing_the_marks_asks_about_a_cell_that_is_still_being_typed_in(marker):
    marker.find("marks").close()
    settle()
    marker.answer("Cancel")
    assert essay_points(marker) == [("ada", "1.5")]
