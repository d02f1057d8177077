"""A lesson's pages, as a student turns them."""

import pytest
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QScrollArea, QWidgetItem
from shiboken6 import Shiboken

from nnsim.project.file.reader import read_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.course import course
from nnsim.project.lessons.pages import pages_of
from nnsim.teaching.handout import student_copy
from tests.gui.classroom import open_lesson, verdict
from tests.gui.student import settle
from tests.project.lessons.helpers import lab

CHOICE = {
    "check": "choice",
    "options": ["$w_1$", "2*3*4"],
    "value": 2,
    "why": ["Look *again*.", ""],
}
TASKS = [
    {
        "title": "Halving",
        "reading": ["First.\n\n$$h = x/2$$ (Half)\n\n$$1 + 1$$", "Second."],
        "text": "Half of 7?",
        "checks": [{"check": "number", "value": 3.5}],
        "hints": ["Divide."],
        "explanation": "Twice that is 7.",
    },
    {"reading": ["Third.\n\n$$d = 2x$$ (Double)"], "text": "Which?", "checks": [CHOICE]},
]


@pytest.fixture
def reader(me):
    lesson = lab(text="Why?\n\n$$z = wx$$", recap="So.", parts=[{"tasks": TASKS}])
    me.start_from(attempts.begin(lesson))
    return me


def words(me, name="task_text"):
    settle()
    return me.find(name).toPlainText().split("\n")[0] if me.find(name).isVisible() else None


def test_next_leads_through_the_reading_to_each_task_and_ends_at_the_recap(reader):
    seen = [words(reader)]
    for _ in range(6):
        reader.click("turn_page" if reader.find("turn_page").isVisible() else "next_task")
        seen.append(words(reader))
    assert seen == ["Why?", "First.", "Second.", "Half of 7?", "Third.", "Which?", "So."]
    assert reader.find("standing").text() == "Tasks to come back to: 1 and 2."
    for _ in range(3):
        reader.click("turn_back")
    assert (words(reader), reader.session.attempt.task) == ("Half of 7?", 0)


def test_the_recap_names_every_task_that_is_left(me):
    me.start_from(attempts.begin(lab(recap="So.", parts=[{"tasks": [TASKS[1]] * 6}])))
    for name in ("task_6", "turn_page", "next_task"):
        me.click(name)
    assert me.find("standing").text() == "Tasks to come back to: 1, 2, 3, 4, 5 and 6."


def test_turning_pages_leaves_python_no_layout_item_that_qt_may_free_under_it(reader):
    """Next moves from row to row, and a stale item of its would crash the window later."""

    def items():
        return {x for x in Shiboken.getAllValidWrappers() if isinstance(x, QWidgetItem)}

    reader.click("task_2")
    before = items()
    reader.click("task_1")
    for _ in range(3):
        reader.click("turn_page")
    assert words(reader) == "Half of 7?"
    assert not items() - before


def test_a_lesson_can_be_done_with_the_keyboard_alone(reader):
    reader.press("F3", "Return", "Return", "Return")
    reader.type("7/2")
    reader.press("Return")
    assert (verdict(reader), words(reader, "explanation")) == ("✓ Right", "Twice that is 7.")
    reader.press("Return", "Return", "Down", "Space")
    assert (words(reader), verdict(reader)) == ("Which?", "✓ Right")


def test_a_task_opens_at_its_reading_until_that_has_been_read(reader):
    reader.click("task_2")
    assert words(reader) == "Third."
    reader.click("turn_page")
    reader.click("task_1")
    assert words(reader) == "Why?"
    reader.click("task_2")
    assert words(reader) == "Which?"


def test_formulas_that_have_been_met_stay_in_view_and_later_ones_wait(reader):
    def formulas():
        return reader.find("formula_list").accessibleDescription()

    reader.click("formulas")
    assert "z = wx" in formulas() and "x/2" not in formulas()
    for _ in range(3):
        reader.click("turn_page")
    assert reader.find("formula_list").isVisible() and reader.find("answer").isVisible()
    assert "z = wx" in formulas() and "x/2" in formulas()
    assert "1 + 1" not in formulas() and "2x" not in formulas()


def test_next_is_beside_the_answer_and_an_expression_shows_its_value(reader):
    for _ in range(3):
        reader.click("turn_page")
    field, way_on = (reader.find(x).mapToGlobal(QPoint()) for x in ("answer", "next_task"))
    assert abs(field.y() - way_on.y()) < 4 and way_on.x() > field.x()
    reader.fill("answer", "sqrt(49)/2")
    assert reader.find("answer_value").text() == "= 3.5"


def test_a_wrong_choice_says_why(reader):
    reader.click("task_2")
    reader.click("turn_page")
    reader.click("option_1")
    assert (verdict(reader), words(reader, "why")) == ("✗ Not right.", "Look again.")


def test_the_id_box_is_for_a_handed_out_lab_but_any_lesson_can_be_signed(reader):
    assert not reader.find("student_id").isVisible()
    reader.pick("Lessons", "Student id")
    reader.reply("ada")
    reader.press("Ctrl+S")
    assert read_work(reader.folder / "start.nnsim").attempt.student == "ada"
    reader.start_from(student_copy(lab(parts=[{"tasks": TASKS[1:]}])))
    assert reader.find("student_id").isVisible()


def test_another_id_given_during_practice_asks_before_it_takes_an_answer_away(me):
    tasks = [{"text": "z?", "checks": [{"check": "number", "of": "z"}]}]
    me.start_from(student_copy(lab(parts=[{"tasks": tasks, "vary": ["weights"]}]), "ada"))
    while not me.find("answer").isVisible():
        me.click("turn_page")
    me.enter("answer", "3")
    me.press("F4")
    me.pick("Lessons", "Student id")
    me.reply("bob")
    assert "would be lost" in me.dialog.text() and me.session.attempt.answers == {0: "3"}
    me.answer("Yes")
    assert me.session.attempt.student == "bob" and not attempts.is_changed(me.session.work)


def test_the_first_try_is_said_to_count_before_it_is_made(me):
    me.start_from(student_copy(lab(), "ada"))
    assert "first try" in verdict(me) and not me.session.attempt.begun


def test_a_step_that_the_lesson_asked_for_brings_no_warning(me):
    open_lesson(me, 9)
    while me.document.state.step == 0:
        me.press("F10")
    me.click("next_task")
    assert verdict(me) == ""
    me.enter("answer", "17")
    assert "Start again" not in verdict(me) + me.find("why").toPlainText()


def z_of_the_start(feedback):
    tasks = [{"text": "z?", "checks": [{"check": "number", "of": "z", "sample": 4}]}]
    return student_copy(lab(parts=[{"tasks": tasks}], feedback=feedback))


def test_an_answer_that_fits_only_the_changed_network_is_told_so(me):
    me.start_from(z_of_the_start(feedback=True))
    me.enter(me.cell(0, 0), "5")
    assert verdict(me) == ""
    me.enter("answer", "5")
    assert "the task began with" in words(me, "why")
    me.click("start_again")
    assert "began with" not in words(me, "why")


def test_without_feedback_a_changed_network_is_mentioned_whatever_the_answer(me):
    me.start_from(z_of_the_start(feedback=False))
    me.enter(me.cell(0, 0), "5")
    said = []
    for answer in ("5", "0"):
        me.enter("answer", answer)
        said.append(verdict(me))
    assert said == ["Answered. This asks about the network that the task began with."] * 2


def test_a_new_part_of_a_lesson_begins_with_the_tool_that_drags_the_line(me):
    me.pick("Lessons", "Course", "2. Weights, bias and the line")
    me.click("tool_probe")
    me.click("task_2")
    assert me.find("tool_probe").isChecked()
    me.click("task_7")
    before = me.weights
    me.drag(me.at(3.6, 0), me.at(4.6, 0))
    assert me.find("tool_move").isChecked() and me.weights != before


def go_to_task(me, title, number):
    me.pick("Lessons", "Course", title)
    me.wait_for_files()
    me.click(f"task_{number}")
    while me.find("turn_page").isVisible():
        me.click("turn_page")
    me.qtbot.waitUntil(lambda: "wanted" in verdict(me), timeout=60_000)


def test_a_limit_that_is_kept_so_far_is_still_named(me):
    go_to_task(me, "10. Batches", 5)
    assert verdict(me).split("\n")[2:] == [
        "✓ batch size: 120 (at least 5)",
        "○ batch size: 120 (wanted: at most 40)",
    ]


def test_a_run_too_large_to_be_measured_as_it_goes_shows_no_score_from_before_it(me):
    go_to_task(me, "18. Autoencoders", 4)
    before = verdict(me)
    me.push("run")
    me.qtbot.waitUntil(lambda: verdict(me).startswith("Training…"), timeout=60_000)
    me.push("run")
    me.qtbot.waitUntil(lambda: "wanted" in verdict(me), timeout=60_000)
    assert verdict(me) != before


@pytest.mark.parametrize("title", course())
def test_every_page_of_the_course_shows_whole_on_a_small_screen(me, title):
    me.pick("Lessons", "Course", title)
    me.wait_for_files()
    sheet = me.window.coach.findChild(QScrollArea)
    for page in range(len(pages_of(me.session.lesson))):
        if page:
            me.click("turn_page" if me.find("turn_page").isVisible() else "next_task")
        assert me.find("page_number").text().startswith(f" Page {page + 1} of")
        assert (me.window.width(), sheet.verticalScrollBar().maximum()) == (1366, 0), page + 1
