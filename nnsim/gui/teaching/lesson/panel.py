"""A lesson as the student sees it: one task at a time, checked live."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QVBoxLayout, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.layout.pages import Book
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.controls import clear_layout, heading, push, set_tab_order
from nnsim.gui.teaching.prose import Prose, ScrollingColumn
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import (
    Field,
    announce,
    button,
    column,
    fill,
    label,
    named,
    recolour,
    row,
    say,
)
from nnsim.language import tr
from nnsim.project.lessons import attempts
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.course import course, following
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Attempt, Lesson
from nnsim.project.lessons.questions import Grade
from nnsim.project.lessons.verdicts import verdict
from nnsim.text.notation import counted

from .answers import ANSWERS, Answer
from .chips import Chips
from .task_page import turn_to

WHILE_RUNNING_MS = 250


class LessonPanel(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        open_lesson: Callable[[str, Path], None],
        save: Callable[[], None],
    ) -> None:
        super().__init__()
        self._workspace, self._hub, self._session = workspace, workspace.hub, workspace.session
        self._open_lesson, self._save = open_lesson, save
        self._built: object = None
        self._book: Book = ()  # in which the task's page was last looked for
        self._hints = 0
        self._answer: Answer | None = None
        self._grades: dict[int, Grade] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._check)
        workspace.player.changed.connect(self.refresh)
        workspace.bench.arranged.connect(self.refresh)

        self._title, self._name = heading(size=14), heading()
        self._chips, self._answer_box = Chips(self._go_to), QVBoxLayout()
        self._about = button(
            tr("Introduction"),
            tr("Show or hide the lesson's opening words"),
            self._show_introduction,
        )
        self._about.setObjectName("introduction")
        self._about.setCheckable(True)
        self._intro, self._text = Prose(tr("Introduction")), Prose(tr("The task"))
        self._text.setObjectName("task_text")
        self._hint, self._explanation = Prose(tr("Hints")), Prose(tr("Explanation"))
        self._hint.setObjectName("hints")
        self._verdict = named(label(wrap=True), "verdict")
        self._verdict.setMargin(7)
        fill(self._verdict, theme.DESK)
        self._more = push("hint", tr("Hint"), tr("Show one more hint"), self._add_hint)
        about = tr("Bring this task's first network back")
        self._again = push("start_again", tr("Start again"), about, self._restart)
        about = tr("Open the network that solved this task")
        self._mine = push("my_solution", tr("My solution"), about, self._open_solution)
        self._page = page = ScrollingColumn()
        page.add(self._intro, self._name, self._text)
        page.column.addLayout(self._answer_box)
        self._tools = row(self._more, self._again, self._mine, None)
        page.add(self._verdict, self._explanation, self._hint, self._tools)
        page.column.addStretch()

        self._student = Field(self._hub, tr("Your work is marked under this id"), self._set_student)
        named(self._student, "student_id", tr("Student id"))
        self._student.setPlaceholderText(tr("student id"))
        self._points = named(label(colour=theme.MUTED), "points")
        self._next = push("next_task", tr("Next"), tr("Go on; you can come back"), self._go_on)
        self._lay_out()

    def _lay_out(self) -> None:
        """The task buttons are at the foot, where they stay put as the toolbar comes and goes."""
        layout, heading_row = column(self), row(self._about, None, self._points)
        layout.addLayout(column(None, self._title, heading_row, margins=(12, 8, 8, 0)))
        layout.addWidget(self._page, 1)
        foot = row(self._student, self._next)
        layout.addLayout(column(None, self._chips, foot, margins=(12, 0, 8, 8)))

    @property
    def _parts(self) -> tuple[Lesson, Attempt]:
        return attempts.parts_of(self._session.work)

    @property
    def _needs_id(self) -> bool:
        """The student's id chooses the numbers, and has not been given yet."""
        return self._parts[0].varies and not self._parts[1].student

    def take_focus(self) -> None:
        (self._student if self._needs_id else self._answer or self._next).setFocus()

    # Showing

    def refresh(self) -> None:
        if not self.isVisible() or self._session.lesson is None:
            return
        attempt = self._parts[1]
        if (self._session.opened, attempt.task) != self._built:
            self._built = self._session.opened, attempt.task
            self._build()
        self._student.present(attempt.student)
        if not self._workspace.player.running:
            self._timer.start(0)
        elif not self._timer.isActive():
            self._timer.start(WHILE_RUNNING_MS)

    def _build(self) -> None:
        lesson, attempt = self._parts
        task, count = lesson.tasks[attempt.task], len(lesson.tasks)
        focused = self.isAncestorOf(self.window().focusWidget() or self.window())
        self._title.setText(lesson.title)
        self._chips.set_count(count)
        self._about.setChecked(attempt.task == 0)
        self._about.setVisible(bool(lesson.text))
        self._show_introduction()
        place = tr("Task {task} of {count}", task=attempt.task + 1, count=count)
        self._name.setText(f"{place} · {counted(task.points, 'point')}")
        self._text.present(task.text)
        clear_layout(self._answer_box)
        self._answer, self._hints, self._grades, self._book = None, -1, {}, ()
        if self._needs_id:
            self._name.setText(tr("Before you begin"))
            words = tr(
                "Type your **student id** at the foot of this panel. It chooses your own numbers."
            )
            self._text.present(words)
        elif (asked := question(task)) is not None:
            self._answer = ANSWERS[asked.form](self._hub, asked)
            self._answer_box.addWidget(self._answer)
            self._answer.show()
        self._add_hint()
        self._page.verticalScrollBar().setValue(0)
        set_tab_order(self)
        if focused or self._needs_id or self._answer:
            self.take_focus()

    def _show_introduction(self) -> None:
        self._intro.present(self._parts[0].text if self._about.isChecked() else "")

    def _add_hint(self) -> None:
        lesson, attempt = self._parts
        hints, self._hints = lesson.tasks[attempt.task].hints, self._hints + 1
        self._hint.present(
            "\n\n".join(tr("*Hint:* {hint}", hint=hint) for hint in hints[: self._hints])
        )
        self._more.setVisible(self._hints < len(hints))

    def _check(self) -> None:
        running = self._workspace.player.running
        if not self.isVisible() or self._session.lesson is None:
            return
        lesson, attempt = self._parts
        if (bench := self._workspace.bench).book != self._book:
            self._book = bench.book
            turn_to(bench, lesson.tasks[attempt.task])
        if bench.scores_are_estimates:
            return
        # Weights that a run only passes through do not count as a solution.
        if not running and (kept := attempts.with_solutions(self._session.work)) is not attempt:
            self._session.record(attempt := kept)
        grader = Grader(lesson, attempt, self._hub.document)
        for task in range(len(lesson.tasks)):
            # Only the open network can have changed.
            near = attempts.shares_network(lesson, attempt.task, task)
            if task not in self._grades or task == attempt.task or (near and not running):
                self._grades[task] = Grade(0.0, False) if self._needs_id else grader.grade(task)
        self._present(lesson, attempt)

    def _present(self, lesson: Lesson, attempt: Attempt) -> None:
        grades, task = self._grades, lesson.tasks[attempt.task]
        self._chips.present(lesson, attempt.task, grades)
        self._chips.setEnabled(not self._needs_id)
        earned = sum((grades[k].share or 0) * each.points for k, each in enumerate(lesson.tasks))
        points = tr(
            "{earned:g} of {points:g} points", earned=round(earned, 2), points=lesson.points
        )
        self._points.setText(points if lesson.feedback else "")
        grade = grades[attempt.task]
        text, good = verdict(lesson, attempt.task, grade)
        changed = attempts.is_changed(self._session.work)
        if changed and not good and (asked := question(task)) is not None and asked.of:
            text += "\n" + tr(
                "This asks about the network as it began. Start again brings that back."
            )
        recolour(self._verdict, {True: theme.GOOD, False: theme.BAD, None: theme.INK}[good])
        text = "" if self._needs_id else text.strip()
        if text not in ("", self._verdict.text()) and not self._workspace.player.running:
            announce(self, text)
        say(self._verdict, text)
        over = grade.share == 1 or (bool(task.predicts) and grade.done)
        self._explanation.present(task.explanation if over and lesson.feedback else "")
        self._tools.setVisible(not self._needs_id)
        self._again.setVisible(changed and (lesson.feedback or not task.predicts))
        self._mine.setVisible(lesson.feedback and attempts.left_solution(self._session.work))
        if attempt.task + 1 < len(lesson.tasks):
            self._next.setText(tr("Next task"))
        else:
            self._next.setText(tr("Next lesson") if following(lesson.title) else tr("Save"))
        self._next.setEnabled(not self._needs_id)

    # Acting

    def _go_to(self, task: int) -> None:
        if not self._workspace.finish_typing():
            return
        lesson, attempt = self._parts
        self._workspace.player.pause()
        try:
            work = attempts.go_to(self._session.work, task)
        except NnsimError as error:
            self._hub.refused.emit(str(error))
            return
        if attempts.shares_network(lesson, attempt.task, task):
            self._session.record(attempts.parts_of(work)[1])
        else:
            self._workspace.switch_to(work)

    def _go_on(self) -> None:
        lesson, attempt = self._parts
        if attempt.task + 1 < len(lesson.tasks):
            self._go_to(attempt.task + 1)
        elif title := following(lesson.title):
            self._open_lesson(title, course()[title])
        elif self._workspace.finish_typing():
            self._save()

    def _restart(self) -> None:
        lesson, attempt = self._parts
        self._workspace.player.pause()
        work = attempts.restart(self._session.work)
        if lesson.tasks[attempt.task].predicts:
            self._workspace.switch_to(work, changed=True)
        else:
            self._hub.tried(self._session.force, tr("Start again"), work.document)

    def _open_solution(self) -> None:
        attempt = self._parts[1]
        self._workspace.player.pause()
        self._hub.tried(self._session.force, tr("Open my solution"), attempt.kept[attempt.task])

    def _set_student(self, text: str) -> None:
        def renumber() -> None:
            work = attempts.with_student(self._session.work, text)
            self._workspace.switch_to(work, changed=True)

        self._workspace.player.pause()
        old = self._session.work
        new = attempts.with_student(old, text)
        if not attempts.changes_numbers(old, text):
            self._session.record(attempts.parts_of(new)[1])
        elif attempts.gives_up_work(old, new):
            words = tr(
                "Another id has other numbers, so what you worked out or trained with these would "
                "be lost. Your written answers and your choices stay. Change it?"
            )
            dialogs.ask(self, tr("Student id"), words, [(dialogs.Button.Yes, renumber)], risky=True)
        else:
            renumber()
