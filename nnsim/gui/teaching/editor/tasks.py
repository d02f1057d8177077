"""The editor's list of tasks, and the selected task's form."""

from __future__ import annotations

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from msgspec import structs
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import QListWidget, QVBoxLayout, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.teaching.controls import chain, empty, lines, row, say
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.widgets.controls import Field, button, label, recolour
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Attempt, Check, Task
from nnsim.text.notation import exact, one_line
from nnsim.text.numbers import parse_number

from .check_form import CheckForm
from .text_box import TextBox

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


# The buttons under the list: their text, tip and undo entry, then the edit and its arguments.
TOOLS: dict[str, tuple[Any, ...]] = {
    "add_task": (
        tr("+ Task"),
        tr("Add a task after this one"),
        tr("Add a task"),
        authoring.add_task,
    ),
    "add_part": (
        tr("+ Part"),
        tr("Add a task with a network of its own"),
        tr("Add a part"),
        authoring.add_part,
    ),
    "task_up": ("↑", tr("Move the task up"), tr("Move a task"), authoring.move_task, -1),
    "task_down": ("↓", tr("Move the task down"), tr("Move a task"), authoring.move_task, 1),
    "remove_task": (
        tr("Remove"),
        tr("Remove this task"),
        tr("Remove a task"),
        authoring.remove_task,
    ),
}


class TasksPage(ScrollingColumn):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window, self._hub = window, window.hub
        self._list = QListWidget()
        self._list.setObjectName("lab_tasks")
        self._list.setAccessibleName(tr("Tasks"))
        self._list.setFixedHeight(92)
        self._list.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._list.currentRowChanged.connect(self._select)
        tools = []
        for name, (text, about, *edit) in TOOLS.items():
            tools.append(tool := button(text, about, partial(self._hub.edit_lab, *edit)))
            tool.setObjectName(name)
            tool.setAccessibleName(about)
        self._text = TextBox(
            "lab_task_text", tr("What to do, in Markdown"), 84, lambda x, g: self._type(g, text=x)
        )
        self._hints = TextBox(
            "lab_hints",
            tr("Hints, one on each line"),
            50,
            lambda x, g: self._type(g, hints=lines(x)),
        )
        self._explanation = TextBox(
            "lab_explanation",
            tr("Shown once it is solved; for a text, a model answer"),
            50,
            lambda x, g: self._type(g, explanation=x),
        )
        self._points = Field(
            self._hub, tr("What the task is worth"), lambda x: self._set(points=parse_number(x))
        )
        self._points.setObjectName("lab_points")
        self._points.setAccessibleName(tr("Points"))
        self._points.setFixedWidth(48)
        self._forms: list[CheckForm] = []
        self._form_box, self._shape, self._noted = QVBoxLayout(), object(), object()
        more = button(tr("+ Check"), tr("Add a condition that must hold too"), self._add_check)
        more.setObjectName("add_check")
        self._note = label(wrap=True)
        self._note.setObjectName("lab_note")
        self.add(self._list, row(*tools, None), self._text)
        self.column.addLayout(self._form_box)
        self.add(row(more, None, label(tr("Points")), self._points), self._note)
        for caption, box in ((tr("Hints"), self._hints), (tr("Explanation"), self._explanation)):
            self.add(label(caption, colour=theme.MUTED), box)
        self.column.addStretch()

    @property
    def _task(self) -> Task:
        lesson, attempt = attempts.parts_of(self._hub.session.work)
        return lesson.tasks[attempt.task]

    def _set(self, **changes: Any) -> None:
        self._hub.edit_lab(
            tr("Edit the task"), authoring.set_task, structs.replace(self._task, **changes)
        )
        self.refresh()  # a refused choice goes back

    def _type(self, gesture: object, **changes: Any) -> None:
        task = structs.replace(self._task, **changes)
        self._hub.edit_lab(tr("Edit the task"), authoring.set_task, task, gesture=gesture)

    def _add_check(self) -> None:
        self._set(
            checks=(*self._task.checks, authoring.new_check("parameters", self._hub.document))
        )

    def _change_check(self, place: int, check: Check | None) -> None:
        old = self._task.checks
        self._set(checks=(*old[:place], *filter(None, [check]), *old[place + 1 :]))

    def _select(self, task: int) -> None:
        if task >= 0:
            self._window.player.pause()
            lesson, attempt = attempts.parts_of(self._hub.session.work)
            if lesson.part_numbers[task] == lesson.part_numbers[attempt.task]:
                self._hub.session.record(replace(attempt, task=task))
            else:
                # Not a fresh start, so that Undo still reaches the other part.
                session, saved = self._hub.session, not self._hub.session.modified
                lesson = authoring.lesson_of(self._window.work_with_views())
                self._hub.edit_lab(None, lambda _: authoring.show_task(lesson, task))
                self._window.bench.show_saved_views()
                if saved and session.path is not None:
                    session.mark_saved(session.path)

    def refresh(self) -> None:
        lesson, attempt = attempts.parts_of(self._hub.session.work)
        task, several = self._task, len(lesson.parts) > 1
        names = [
            (tr("Part {number}", number=lesson.part_numbers[k] + 1) + " · ") * several
            + f"{k + 1}. {one_line(each.text[:80].replace('*', ''))}"
            for k, each in enumerate(lesson.tasks)
        ]
        with QSignalBlocker(self._list):
            if names != [self._list.item(k).text() for k in range(self._list.count())]:
                self._list.clear()
                self._list.addItems(names)
            self._list.setCurrentRow(attempt.task)
        self._text.present(task.text)
        self._hints.present("\n".join(task.hints), lambda text: "\n".join(lines(text)))
        self._explanation.present(task.explanation)
        self._points.present(exact(task.points))
        if (shape := [(check.check, check.of) for check in task.checks]) != self._shape:
            self._shape = shape
            self._build_forms(task)
        for form, check in zip(self._forms, task.checks, strict=True):
            form.present(check)
        self._advise(attempt)

    def _build_forms(self, task: Task) -> None:
        focused = self._window.focusWidget()
        name = focused.objectName() if focused and self.isAncestorOf(focused) else ""
        empty(self._form_box)
        self._forms = [
            CheckForm(
                self._hub,
                f"check_{k + 1}",
                check,
                partial(self._change_check, k),
                len(task.checks) > 1,
            )
            for k, check in enumerate(task.checks)
        ]
        for form in self._forms:
            self._form_box.addWidget(form)
            form.show()
            if name and (same := form.findChild(QWidget, name)):
                same.setFocus()
        chain(self)

    def _advise(self, attempt: Attempt) -> None:
        """The task's answer on this network, or what is wrong with the task."""
        document, task = self._hub.document, self._task
        network = document.segment if isinstance(document, Document) else document.recall
        if (key := (task.checks, network, getattr(document, "bias_form", ""))) == self._noted:
            return
        self._noted, lesson = key, authoring.lesson_of(self._hub.session.work)
        start, asked = lesson.part_of(attempt.task).start, question(task)
        try:
            authoring.require_answer(task, start)
            good = not authoring.solved_at_start(task, start)
            text = tr("The starting network solves this task already.")
            if good:
                answer = Grader(lesson, Attempt(), None).key(attempt.task)[:300]
                words = tr("Wanted: {answer}") if asked is None else tr("Answer: {answer}")
                text = words.format(answer=answer)
        except NnsimError as error:
            good, text = False, str(error)
        recolour(self._note, theme.MUTED if good else theme.BAD)
        say(self._note, text)
