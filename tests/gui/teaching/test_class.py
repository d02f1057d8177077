"""A whole class, as its teacher runs it."""

import csv
import shutil

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPlainTextEdit

import nnsim
from nnsim.project.file.reader import read_work
from nnsim.project.file.writer import write_work
from nnsim.project.lessons.checks import CHECKS
from tests.gui.classroom import predict, seen, verdict
from tests.gui.student import settle
from tests.project.lessons.helpers import by_hand, solved


def retype(me, name, text):
    show(me, name)
    me.click(me.find(name).viewport())
    me.press("Ctrl+A", "Del")
    me.type(text)


def show(me, name):
    page = me.window.coach.panel.page
    page.ensureWidgetVisible(me.find(name))
    settle()


def tick(me, name):
    show(me, name)
    me.click((box := me.find(name), box.rect().topLeft() + type(box.pos())(8, box.height() // 2)))


def write_the_lab(me):
    me.enter("learning_rate", "1/2")
    me.pick("Lessons", "Make or edit")
    me.enter("lab_title", "Lab 1")
    retype(me, "lab_text", "A **perceptron** learns a gate.")
    me.tab("Tasks")
    for k, (text, kind, points) in enumerate(
        [
            ("Predict two steps.", "Predict", "3"),
            ("What is z for sample 4?", "A numeric", "1"),
            ("Get every sample right.", "Accuracy", "2"),
            ("Why does it converge?", "A free-text", "2"),
            ("What is half of 7?", "A numeric", "1"),
        ]
    ):
        if k:
            me.click("add_task")
        retype(me, "lab_task_text", text)
        me.choose("check_1", kind)
        me.enter("lab_points", points)
        if k == 1:
            me.choose("check_1_of", "a net input")
            me.enter("check_1_sample", "4")
        if k in (0, 4):
            me.enter("check_1_value", "7/2" if k else "2")
    me.tab("Rules")
    for name in ("vary_weights", "vary_data", "locked_learning_rate", "hidden_activations"):
        tick(me, name)
    me.press("Ctrl+S")
    me.reply(me.folder / "lab")


def test_a_whole_class(me, sit_down):
    write_the_lab(me)
    lab = nnsim.load(me.folder / "lab.nnsim").lesson
    assert [task.checks[0] for task in lab.tasks] == [
        CHECKS["predict"]("predict", value=2),
        CHECKS["number"]("number", "z", sample=4),
        CHECKS["accuracy"]("accuracy", value=1),
        CHECKS["text"]("text"),
        CHECKS["number"]("number", value=3.5),
    ]

    out, back = me.folder / "out", me.folder / "back"
    out.mkdir()
    (me.folder / "class.csv").write_text(
        "Name;ID\n" + "".join(f"N{k};s{k:02}\n" for k in range(30))
    )
    me.click("hand_out_lab")
    me.click("open_class_list")
    me.reply(me.folder / "class.csv")
    me.click("save_copies")
    me.reply(out)
    me.qtbot.waitUntil(
        lambda: "Saved 30 files" in me.find("hand_out_message").text(), timeout=20_000
    )
    me.click("print_lab")
    me.reply(me.folder / "paper")
    assert (me.folder / "paper-key.pdf").read_bytes().count(b"/Type /Page\n") >= 30
    me.answer("Close")

    shutil.copytree(out, back)
    good, weak, *rest, absent = sorted(back.iterdir())
    for path in rest:
        write_work(solved(read_work(path)), path)
    absent.unlink()
    (back / "photo.jpg").write_bytes(b"\xff\xd8\xff")

    student = sit_down(good)
    assert "activations" not in seen(student)
    rows, z = by_hand(student.document)
    predict(student, rows[0])
    student.click("next_step")
    predict(student, rows[1])
    student.click("next_task")
    student.enter("answer", z)
    student.click("next_task")
    student.enter("learning_rate", "5")
    assert "locked the learning rate" in student.status
    student.run_flat_out()
    student.click("next_task")
    student.type("A line parts the classes.")
    student.click("next_task")
    student.fill("answer", "3,5")
    student.click("next_task")  # which is Save, on the last task
    assert not student.session.modified

    student = sit_down(weak)
    rows, z = by_hand(student.document)
    predict(student, rows[0])
    student.click("task_2")
    student.enter("answer", "17")
    assert verdict(student).startswith("✗")
    student.press("Ctrl+S")

    me.come_back()
    me.pick("Lessons", "Mark")
    marks, table = me.find("marks"), me.find("marks_table")
    me.click("mark_roster")
    me.reply(me.folder / "class.csv")
    me.click("mark_folder")
    me.reply(back)
    me.qtbot.waitUntil(lambda: table.rowCount() == 31, timeout=20_000)
    cells = me.cells(table)
    assert cells[0][:8] == ["s00", "7", "3", "1", "2", "?", "1", ""]
    assert cells[1][:8] == ["s01", "1.5", "1.5", "0", "0", "0", "0", ""]
    assert [row[1] for row in cells[2:29]] == ["7"] * 27
    assert [row[7] for row in cells[29:]] == ["unreadable", "missing"]

    marks.activateWindow()
    me.double_click(me.cell(0, 5, table))
    assert "A line parts the classes." in me.find("marks_details").toPlainText()
    QTest.keyClicks(marks.focusWidget(), "1.5")
    QTest.keyClick(marks.focusWidget(), Qt.Key.Key_Return)
    settle()
    me.window.close()
    me.answer("Cancel")
    me.click("mark_roster")
    me.reply(me.folder / "class.csv")
    me.qtbot.waitUntil(lambda: "files marked" in me.find("marks_summary").text(), timeout=20_000)
    me.click("save_marks")
    me.reply(me.folder / "marks")
    first = next(csv.DictReader((me.folder / "marks.csv").read_text("utf-8-sig").splitlines()))
    assert (first["student"], first["total"], first["to_mark"]) == ("s00", "8.5", "0")

    me.click(me.cell(1, 0, table))
    me.click("open_submission")
    assert (me.session.attempt.student, me.session.path) == ("s01", None)
    assert me.find("answer").text() == "17"


def test_parts_have_their_own_networks_and_the_editor_undoes(me):
    me.pick("Lessons", "Make or edit")
    me.tab("Tasks")
    me.click("add_part")
    me.enter(me.cell(0, 0), "4")
    tasks = me.find("lab_tasks")
    me.click((tasks.viewport(), tasks.visualItemRect(tasks.item(0)).center()))
    assert me.weights == [["0", "0", "0"]]
    me.enter("check_1_value", "75%")
    assert me.find("lab_note").text() == "The starting network solves this task already."
    me.click("remove_task")
    assert (tasks.count(), me.weights) == (1, [["4", "0", "0"]])
    me.pick("Edit", "Undo")
    assert (tasks.count(), me.weights) == (2, [["0", "0", "0"]])
    me.click((tasks.viewport(), tasks.visualItemRect(tasks.item(1)).center()))
    me.pick("Edit", "Undo")
    assert me.find("check_1_value").text() == "100%"
    me.enter("check_1_value", "75%")
    me.enter("check_1_value", "120%")
    assert "from 0 to 1" in me.status and me.find("check_1_value").text() == "75%"
    me.click("try_lab")
    me.click("task_2")
    assert me.weights == [["4", "0", "0"]]


def test_options_are_written_one_on_each_line(me):
    me.pick("Lessons", "Make or edit")
    me.tab("Tasks")
    me.choose("check_1", "Multiple choice")
    me.click("check_1_options")
    me.dialog.findChild(QPlainTextEdit).setPlainText("|b|\n\n b \n-b")
    me.answer("OK")
    me.enter("check_1_value", "3")
    assert me.find("lab_note").text() == "Answer: option 3: -b"
    assert me.session.lesson.tasks[0].checks[0].options == ("|b|", "b", "-b")
