"""A lesson as the student sees it: one page at a time, and its task checked live."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QToolButton, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.layout.pages import Book
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.controls import heading, push, set_tab_order, stand_out
from nnsim.gui.teaching.prose import Prose, ScrollingColumn
from nnsim.gui.teaching.trial import trial_strip
from nnsim.gui.widgets.controls import button, column, label, named, row, say
from nnsim.language import tr
from nnsim.project.lessons import attempts
from nnsim.project.lessons.checks.questions import Grade
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Attempt, Lesson
from nnsim.project.lessons.pages import Page, formulas_so_far, is_paged, page_for, pages_of
from nnsim.project.lessons.verdicts import as_told, standing, tally
from nnsim.text.phrases import counted

from .chips import Chips
from .formula_drawer import FormulaDrawer
from .student_id import StudentId
from .task_form import TaskForm
from .task_page import turn_to

WHILE_RUNNING_MS = 250


def _toggle(name: str, text: str, about: str, clicked: Callable[[], object]) -> QToolButton:
    result = named(button(text, about, clicked), name)
    result.setCheckable(True)
    result.toggled.connect(partial(stand_out, result))  # which Fusion hardly shows in the dark
    return result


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
        self._lesson: Lesson | None = None
        self._pages: list[Page] = []
        self._place = 0  # of the page on show
        self._read: set[int] = set()  # tasks whose own page has been reached
        self._book: Book = ()  # in which the task's cards were last looked for
        self._grades: dict[int, Grade] = {}
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._check)
        workspace.player.changed.connect(self.refresh)
        workspace.bench.arranged.connect(self.refresh)

        self._title, self._name = heading(size=14), named(heading(), "task_name")
        about = tr("See all the lessons. Your progress is kept")
        self._course = named(button(tr("Course"), about, workspace.course_asked.emit), "course")
        about = tr("Leave the lesson, for free play")
        self._leave = named(button("×", about, workspace.free_play_asked.emit), "leave_lesson")
        about = tr("Show or hide the lesson's opening words")
        self._about = _toggle("introduction", tr("Introduction"), about, self._show_aids)
        about = tr("Keep the formulas that you have met so far in view")
        self._formulas = _toggle("formulas", tr("Formulas"), about, self._show_aids)
        self._points = named(label(colour=theme.MUTED), "points")
        self._done = named(label(colour=theme.MUTED), "answered_count")
        self._drawer, self._intro = FormulaDrawer(), Prose(tr("Introduction"))
        self._text = named(Prose(tr("The task")), "task_text")
        self._standing = named(label(wrap=True), "standing")
        self._form = TaskForm(workspace, self._go_on)
        self._sheet = ScrollingColumn()
        self._sheet.add(self._intro, self._name, self._text, self._form, self._standing)
        self._sheet.column.addStretch()
        self._chips, self._student = Chips(self._go_to), StudentId(workspace)
        about = tr("Turn back a page")
        self._previous = push("turn_back", tr("Previous"), about, self._turn_back)
        self._next = push("turn_page", tr("Next"), tr("Turn the page"), self._go_on)
        stand_out(self._next, True)
        self._where = named(label(colour=theme.MUTED), "page_number")
        self._pager = row(self._previous, self._where, None, self._next)
        self._trial = trial_strip(workspace)
        self._lay_out()
        for prose in self.findChildren(Prose):
            prose.pointed.connect(lambda address: workspace.point_at(address, False))
            prose.picked.connect(lambda address: workspace.point_at(address, True))

    def _lay_out(self) -> None:
        """The task buttons are at the foot, where they stay put as the toolbar comes and goes."""
        layout, top = column(self), row(self._title, self._leave)
        self._leave.setAutoRaise(True)
        aids = row(self._course, self._about, self._formulas, None, self._done, self._points)
        aids.setMinimumHeight(25)  # or the page would jump when the first button comes
        layout.addWidget(self._trial)
        layout.addLayout(column(None, top, aids, margins=(12, 6, 8, 0)))
        layout.addWidget(self._drawer)
        layout.addWidget(self._sheet, 1)
        foot = self._pager, self._chips, self._student
        layout.addLayout(column(None, *foot, margins=(12, 0, 8, 8)))

    @property
    def _parts(self) -> tuple[Lesson, Attempt]:
        return attempts.parts_of(self._session.work)

    @property
    def _page(self) -> Page:
        return self._pages[self._place]

    def take_focus(self) -> None:
        if self._student.is_needed:
            self._student.setFocus()
        elif self._page.kind == "task":
            (self._form.answer or self._form.next).setFocus()
        else:
            self._next.setFocus()

    # Showing

    def refresh(self) -> None:
        if not self.isVisible() or self._session.lesson is None:
            return
        attempt = self._parts[1]
        if (self._session.opened, attempt.task) != self._built:
            self._built = self._session.opened, attempt.task
            self._build()
        self._student.refresh()
        self._trial.setVisible(self._session.trial is not None)
        self._course.setVisible(bool(self._workspace.in_course))
        if not self._workspace.player.running:
            self._timer.start(0)
        elif not self._timer.isActive():
            self._timer.start(WHILE_RUNNING_MS)

    def _build(self) -> None:
        lesson, attempt = self._parts
        if is_new := lesson is not self._lesson:
            self._lesson, self._pages = lesson, pages_of(lesson)
            self._read = {*attempt.answers, *attempt.predictions, *attempt.kept, *attempt.evidence}
            self._title.setText(lesson.title)
            self._chips.set_count(len(lesson.tasks), wide=is_paged(lesson))
        if is_new or self._page.task != attempt.task:
            self._place = page_for(self._pages, attempt.task, attempt.task in self._read)
        self._about.setChecked(attempt.task == 0 and not is_paged(lesson))
        self._grades = {}
        focused = self._has_the_keyboard
        self._form.build()
        self._show_page(focused)

    @property
    def _has_the_keyboard(self) -> bool:
        return self.isAncestorOf(self.window().focusWidget() or self.window())

    def _show_page(self, focused: bool) -> None:
        lesson, page, needs_id = self._parts[0], self._page, self._student.is_needed
        name, text = self._heading(), page.text
        if needs_id:
            name = tr("Before you begin")
            text = tr(
                "Type your **student id** at the foot of this panel. It chooses your own numbers."
            )
        if is_task := page.kind == "task" and not needs_id:
            self._read.add(page.task)
        self._book = ()
        self._workspace.point_at("", False)
        self._hub.mark_targets(page.kind in ("reading", "task"))
        say(self._name, name)
        self._text.present(text, lesson.pictures)
        self._form.setVisible(is_task)
        self._standing.hide()
        self._show_aids()
        self._pager.setVisible(is_paged(lesson) and not needs_id)
        self._previous.setEnabled(self._place > 0)
        place = tr("Page {page} of {count}", page=self._place + 1, count=len(self._pages))
        self._where.setText(f" {place}")
        self._next.setVisible(not is_task)
        for each in (self._next, self._form.next):
            each.setText(self._way_on())
        self._sheet.verticalScrollBar().setValue(0)
        set_tab_order(self)
        if focused or needs_id or (is_task and self._form.answer):
            self.take_focus()

    def _heading(self) -> str:
        lesson, page = self._parts[0], self._page
        task = lesson.tasks[page.task]
        if page.kind != "task":
            return {"opening": "", "reading": task.title, "recap": tr("Recap")}[page.kind]
        place = tr("Task {task} of {count}", task=page.task + 1, count=len(lesson.tasks))
        points = "" if task.title and task.points == 1 else counted(task.points, "point")
        return " · ".join(filter(None, [place, task.title, points]))

    def _way_on(self) -> str:
        if self._place + 1 < len(self._pages):
            return tr("Next")
        if self._workspace.next_lesson:
            return tr("Next lesson")
        return tr("The course") if self._workspace.in_course else tr("Save")

    def _show_aids(self) -> None:
        lesson = self._parts[0]
        self._about.setVisible(bool(lesson.text) and not is_paged(lesson))
        self._intro.present(lesson.text if self._about.isChecked() else "", lesson.pictures)
        formulas = formulas_so_far(lesson, self._pages[: self._place + 1])
        self._formulas.setVisible(bool(formulas))
        self._drawer.present(formulas if self._formulas.isChecked() else [])

    def _check(self) -> None:
        running = self._workspace.player.running
        if not self.isVisible() or self._session.lesson is None or self._session.is_touring:
            return
        self._form.note_work()
        lesson, attempt = self._parts
        if (bench := self._workspace.bench).book != self._book:
            self._book = bench.book
            reading = "" if self._page.kind == "task" else self._page.text
            turn_to(bench, lesson.tasks[attempt.task], reading)
        if bench.scores_are_estimates:
            if running:
                self._form.wait_for_the_run()
            return
        # Weights that a run only passes through do not count as a solution.
        if not running and (kept := attempts.with_solutions(self._session.work)) is not attempt:
            self._session.record(attempt := kept)
        grader, needs_id = Grader(lesson, attempt, self._hub.document), self._student.is_needed
        for task in range(len(lesson.tasks)):
            # Only the open network can have changed.
            near = attempts.shares_network(lesson, attempt.task, task)
            if task not in self._grades or task == attempt.task or (near and not running):
                grade = Grade(0.0, False) if needs_id else grader.grade(task)
                if not (running and grade.share == 1 and task in self._grades):
                    self._grades[task] = grade
        self._present(lesson, attempt)

    def _present(self, lesson: Lesson, attempt: Attempt) -> None:
        grades = {k: as_told(lesson, attempt, k, grade) for k, grade in self._grades.items()}
        self._chips.present(lesson, attempt.task, grades)
        self._chips.setEnabled(not self._student.is_needed)
        (self._points if lesson.feedback else self._done).setText(tally(lesson, grades))
        (self._done if lesson.feedback else self._points).clear()
        is_last = self._place + 1 == len(self._pages) and not self._student.is_needed
        sums_up = is_last and (self._page.kind == "recap" or not lesson.feedback)
        say(self._standing, standing(lesson, grades) if sums_up else "")
        if self._form.isVisible():
            self._form.present(grades[attempt.task])

    # Acting

    def _go_to(self, task: int) -> None:
        self._turn_to(page_for(self._pages, task, task in self._read))

    def _turn_back(self) -> None:
        self._turn_to(self._place - 1)
        if self._previous.isEnabled():
            self._previous.setFocus()

    def _go_on(self) -> None:
        if self._place + 1 < len(self._pages):
            self._turn_to(self._place + 1)
        elif following := self._workspace.next_lesson:
            self._open_lesson(*following)
        elif self._workspace.in_course:
            self._workspace.course_asked.emit()
        elif self._workspace.finish_typing():
            self._save()

    def _turn_to(self, place: int) -> None:
        if not self._workspace.finish_typing():
            return
        (lesson, attempt), task = self._parts, self._pages[place].task
        if task == attempt.task:
            self._place = place
            self._show_page(self._has_the_keyboard)
            self.refresh()
            return
        self._workspace.player.pause()
        try:
            work = attempts.go_to(self._session.work, task)
        except NnsimError as error:
            self._hub.refused.emit(str(error))
            return
        self._place = place
        if attempts.shares_network(lesson, attempt.task, task):
            self._session.record(attempts.parts_of(work)[1])
        else:
            self._workspace.switch_to(work)
