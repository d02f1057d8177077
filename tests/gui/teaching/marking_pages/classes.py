"""Small classes, marked as far as nnsim marks them."""

import json

from PySide6.QtWidgets import QAbstractButton, QComboBox, QLabel, QListWidget, QTextEdit, QWidget

from nnsim.gui.widgets.controls import Caption
from nnsim.project.file.reader import loads
from nnsim.project.file.writer import write_work
from nnsim.project.lessons import attempts
from nnsim.teaching.class_lists.students import ClassList, Student
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.markbook import Markbook
from tests.project.lessons.helpers import do, lab_file

PREDICT, NUMBER, TRAIN, ESSAY, PLAIN, CHOICE, PICTURE = range(7)


def _lab():
    raw = lab_file(feedback=False)
    choice = {"check": "choice", "options": ["AND", "XOR"], "value": 2, "why": ["A line does.", ""]}
    raw["lesson"]["parts"][0]["tasks"] += [
        {"text": "Which gate is hard?", "checks": [choice]},
        {"text": "Show the line.", "checks": [{"check": "picture"}]},
    ]
    return loads(json.dumps(raw | {"version": 2})).lesson


LAB = _lab()


def work(student, doings):
    result = student_copy(LAB, student)
    for task, doing in doings.items():
        result = do(attempts.go_to(result, task), doing)
    return result


def marking(folder, works):
    """The files of `works`, which are by name, with a class list that names s1 Name1."""
    (folder := folder / "handed in").mkdir()
    for name, each in works.items():
        write_work(each, folder / f"{name}.nnsim")
    ids = dict.fromkeys(each.attempt.student for each in works.values())
    students = (Student(x, f"Name{x[1:]}", group="AB"[k % 2]) for k, x in enumerate(ids))
    return added(Markbook(LAB).with_class_list(ClassList(tuple(students))), folder).book


def essays(folder, count):
    ids = [f"s{k + 1}" for k in range(count)]
    return marking(folder, {x: work(x, {ESSAY: f"Essay {x[1:]}."}) for x in ids})


def points(desk, task=ESSAY):
    return [desk.book.marks(row)[task].points for row in desk.book.rows]


def comments(desk, task=ESSAY):
    return [desk.book.marks(row)[task].comment for row in desk.book.rows]


def words(me, name):
    """What a widget shows; nothing if it is hidden."""
    widget = me.find(name)
    return _words(widget) if widget.isVisible() else ""


def _words(widget):
    if isinstance(widget, QComboBox):
        return "\n".join(map(widget.itemText, range(widget.count())))
    if isinstance(widget, QListWidget):
        return "\n".join(widget.item(k).text() for k in range(widget.count()))
    return widget.toPlainText() if hasattr(widget, "toPlainText") else widget.text()


def all_words(me):
    kinds = QAbstractButton, QComboBox, QLabel, QListWidget, QTextEdit, Caption
    shown = [x for x in me.dialog.findChildren(QWidget) if x.isVisible() and isinstance(x, kinds)]
    return "\n".join(f"{_words(x)} {x.toolTip()}" for x in shown)


def choose(me, name, place):
    """A row of a list, by a click."""
    items = me.find(name)
    me.click((items.viewport(), items.visualItemRect(items.item(place)).center()))
