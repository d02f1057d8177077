"""Practice, a lab and a worksheet on a map, through the mouse and the keys."""

from PySide6.QtWidgets import QLabel

import nnsim
from nnsim.project.lessons.checks import CHECKS
from nnsim.teaching.handout import hand_out
from tests.gui import classroom
from tests.gui.student import settle
from tests.maps import by_hand
from tests.project.lessons.test_map_labs import first_step

from .test_class import tick


def type_in(me, entries):
    for entry in entries.split():
        settle()
        me.type(entry)
        me.press("Return")


def notes(me):
    return [
        x.text() for x in me.window.coach.findChildren(QLabel) if not x.visibleRegion().isEmpty()
    ]


def test_practice_hides_the_winner_names_a_slip_and_then_takes_the_step(me):
    me.start_from(by_hand())
    me.press("F4")
    assert "working" not in classroom.seen(me) and me.window.bench.weights.model.winner is None
    me.press("F8")
    type_in(me, "2.24 " + first_step(me.document).split(" ", 1)[1])
    settle()
    assert me.document.state.step == 0
    assert any(text.startswith("d₁²: That is the distance d.") for text in notes(me))
    type_in(me, "5")
    assert me.document.state.step == 1 and "Unit 2 is the nearest" in me.working
    me.press("Return")
    assert "Predict step 2" in notes(me)


def test_a_teacher_sets_a_lab_and_a_student_does_it(me, sit_down):
    me.start_from(by_hand())
    me.pick("Lessons", "Make or edit")
    me.tab("Tasks")
    me.choose("check_1", "Predict")
    me.click("add_task")
    me.choose("check_1", "A numeric")
    me.choose("check_1_of", "the winner for")
    me.enter("check_1_input", "6, 1")
    assert me.find("lab_note").text() == "Answer: 4"
    me.click("add_task")
    me.enter("check_1_value", "0.9")
    me.tab("Rules")
    for name in ("vary_weights", "locked_weights", "hidden_working"):
        tick(me, name)
    lab = me.session.lesson
    assert lab.tasks[2].checks == (CHECKS["quantisation"]("quantisation", value=0.9),)

    me = sit_down(hand_out(lab, ["ann"], me.folder / "out")[0])
    start = me.document
    me.click(classroom.blanks(me)[0])
    type_in(me, first_step(start))
    assert me.document.state.step == 1 and classroom.verdict(me) == "✓ Right"
    me.click("task_2")
    assert me.window.bench.weights.model.winner is None  # no other view stands in for Working
    me.enter("answer", str(nnsim.predict(start, [6, 1]).argmax() + 1))
    assert classroom.verdict(me).startswith("✓")
    me.click("task_3")
    me.click(me.cell(0, 0))
    type_in(me, "9")
    assert "locked placing prototypes" in me.status + me.window.bench.weights.table.note.text()
    assert (me.document.network.weights == start.network.weights).all()
    me.tab("Map")
    me.enter("radius", "0")
    me.run_flat_out()
    assert classroom.verdict(me).startswith("✓")


def test_the_worksheet_dialog_and_the_export_menu_speak_of_maps(me):
    me.start_from(by_hand())
    me.pick("File", "Export", "Winners")
    me.reply(me.folder / "winners.csv")
    me.wait_for_files()
    assert (me.folder / "winners.csv").read_text("utf-8-sig").splitlines()[1] == "1,2,1,2,1.0"
    me.pick("File", "Make a worksheet")
    me.choose("worksheet_task", "Each sample's winner")
    assert me.find("worksheet_remark").text() == ""
    assert me.find("worksheet_vary_weights").text() == "the starting prototypes"
