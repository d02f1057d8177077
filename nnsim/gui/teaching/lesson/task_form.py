"""What stands under a task's words: the answer, the verdict, Next, and the help."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QCheckBox, QFrame, QHBoxLayout, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.controls import bring_into_view, clear_layout, push, stand_out
from nnsim.gui.teaching.prose import Prose
from nnsim.gui.widgets.controls import announce, column, fill, label, named, recolour, row, say, tip
from nnsim.language import tr
from nnsim.project.lessons import attempts
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.checks.questions import Grade
from nnsim.project.lessons.lesson import Attempt, Lesson
from nnsim.project.lessons.verdicts import Verdict, verdict
from nnsim.text.markdown import plain

from .answers import Answer, ChoiceAnswer, NumberAnswer, StepsAnswer, TextAnswer
from .attaching import ExperimentAnswer, PictureAnswer

# By the `form` of a question.
ANSWERS: dict[str, type[Answer]] = {
    "number": NumberAnswer,
    "choice": ChoiceAnswer,
    "text": TextAnswer,
    "picture": PictureAnswer,
    "experiment": ExperimentAnswer,
    "predict": StepsAnswer,
}


class TaskForm(QWidget):
    def __init__(self, workspace: Workspace, go_on: Callable[[], object]) -> None:
        super().__init__()
        self._workspace, self._hub, self._session = workspace, workspace.hub, workspace.session
        self._hints, self._said = 0, Verdict("")
        self.answer: Answer | None = None
        self._last_seen = self._hub.document
        self._answer_box = QWidget()
        self._answers = QHBoxLayout(self._answer_box)
        self._answers.setContentsMargins(0, 0, 0, 0)
        self._answers.setSpacing(5)
        self._verdict = named(label(wrap=True), "verdict")
        self._why = named(Prose(tr("Why")), "why")
        self._why.setObjectName("why")
        self._verdict_box = QFrame()
        fill(self._verdict_box, theme.DESK)
        column(self._verdict_box, self._verdict, self._why, margins=(7, 6, 7, 6)).setSpacing(4)
        self.next = push("next_task", tr("Next"), tr("Go on; you can come back"), go_on)
        self._explanation = named(Prose(tr("Explanation")), "explanation")
        self._hint = named(Prose(tr("Hints")), "hints")
        self._more = push("hint", tr("Hint"), tr("Show one more hint"), self._add_hint)
        about = tr("Bring this task's first network back")
        self._again = push("start_again", tr("Start again"), about, self._restart)
        about = tr("Open the network that solved this task")
        self._mine = push("my_solution", tr("My solution"), about, self._open_solution)
        self._tools = row(self._more, self._again, self._mine, None, self.next)
        self._answered = named(QCheckBox(tr("I have answered this task")), "answered")
        about = tr("Only to remind you of what is left. It does not change your mark")
        self._answered.setToolTip(tip(about))
        self._answered.clicked.connect(self._tick)
        parts = self._answer_box, self._answered, self._verdict_box, self._explanation
        column(self, *parts, self._hint, self._tools).setSpacing(8)

    @property
    def _parts(self) -> tuple[Lesson, Attempt]:
        return attempts.parts_of(self._session.work)

    def build(self) -> None:
        """For the task on show."""
        lesson, attempt = self._parts
        self._answers.removeWidget(self.next)
        clear_layout(self._answers)
        self.answer, self._hints, self._said = None, 0, Verdict("")
        if (asked := question(lesson.tasks[attempt.task])) is not None:
            self.answer = ANSWERS[asked.form](self._workspace, asked)
            self._answers.addWidget(self.answer, 1)
            self.answer.show()
        self._answer_box.setVisible(self.answer is not None)
        self._answered.setVisible(self.answer is None and not lesson.feedback)
        self._last_seen = self._hub.document
        for widget in (self._verdict_box, self._explanation):
            widget.hide()
        is_last = attempt.task + 1 == len(lesson.tasks) and not lesson.recap  # "Next lesson"
        if isinstance(self.answer, NumberAnswer) and not is_last:
            self._answers.addWidget(self.next, 0, Qt.AlignmentFlag.AlignTop)
        elif (tools := self._tools.layout()) is not None:  # the answer needs the whole width
            tools.addWidget(self.next)
        self._show_hints(solved=False)

    def note_work(self) -> None:
        """With no feedback, a task is answered by working on its network, rightly or not."""
        before, self._last_seen = self._last_seen, self._hub.document
        is_asked = self._answered.isVisible() and not before.same_work(self._last_seen)
        if is_asked and attempts.is_changed(self._session.work):
            self._tick(True)

    def _tick(self, on: bool) -> None:
        attempt = self._parts[1]
        if (new := attempts.ticked(attempt, on)) is not attempt:
            self._session.record(new)

    def present(self, grade: Grade) -> None:
        lesson, attempt = self._parts
        task, work, was = lesson.tasks[attempt.task], self._session.work, self._said
        running = self._workspace.player.running
        self._said = said = verdict(work, grade, at_rest=not running)
        recolour(self._verdict, {True: theme.GOOD, False: theme.BAD, None: theme.INK}[said.good])
        say(self._verdict, said.text)
        self._why.present(said.why, lesson.pictures)
        self._verdict_box.setVisible(bool(said.text))
        solved = lesson.feedback and (grade.share == 1 or (bool(task.predicts) and grade.done))
        self._explanation.present(task.explanation if solved else "", lesson.pictures)
        self._show_hints(solved)
        changed = attempts.is_changed(work)
        self._again.setVisible(changed and (lesson.feedback or not task.predicts))
        self._mine.setVisible(lesson.feedback and attempts.left_solution(work))
        self._answered.setChecked(grade.done)
        stand_out(self.next, solved or (grade.done and not lesson.feedback))
        if said != was and said.text and not running:
            announce(self, f"{said.text} {plain(said.why)}".strip())
        if said != was and ((solved and was.text) or self._has_the_keyboard):
            self._lead_on(solved)

    def wait_for_the_run(self) -> None:
        """A large run is not measured as it goes, so the list's numbers are from before it."""
        if self.answer is None and self._said.good is None and self._parts[0].feedback:
            say(self._verdict, tr("Training… This is checked when the run stops, or you pause it."))

    @property
    def _has_the_keyboard(self) -> bool:
        focused = self.window().focusWidget() or self
        return self.answer is not None and self.answer.isAncestorOf(focused)

    def _lead_on(self, solved: bool) -> None:
        """To what there is to read, which may have come below the panel's foot."""
        if solved and isinstance(self.answer, NumberAnswer) and self._has_the_keyboard:
            self.next.setFocus()
        if self._said.good is not None:
            first = self._answer_box if isinstance(self.answer, NumberAnswer) else self._verdict_box
            QTimer.singleShot(0, self, lambda: bring_into_view(first, self._tools))

    def _show_hints(self, solved: bool) -> None:
        lesson, attempt = self._parts
        hints = () if solved else lesson.tasks[attempt.task].hints
        text = "\n\n".join(tr("*Hint:* {hint}", hint=hint) for hint in hints[: self._hints])
        self._hint.present(text, lesson.pictures)
        # It stays when they run out, or a click too many would land on Start again.
        more = tr("Another hint") if self._hints else tr("Hint")
        self._more.setText(more if self._hints < len(hints) else tr("No more hints"))
        self._more.setVisible(bool(hints))
        if self._more.hasFocus() and self._hints == len(hints):
            self._hint.setFocus()
        self._more.setEnabled(self._hints < len(hints))

    def _add_hint(self) -> None:
        self._hints += 1
        if isinstance(self.answer, NumberAnswer):  # a hint is read, and then an answer is typed
            self.answer.setFocus(Qt.FocusReason.ShortcutFocusReason)  # which selects the last try
        self._show_hints(solved=False)
        QTimer.singleShot(0, self, lambda: bring_into_view(self._hint, self._tools))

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
