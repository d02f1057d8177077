"""The box for a student's id, which only a lab that is handed in needs."""

from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import Field, named
from nnsim.language import tr
from nnsim.project.lessons import attempts


class StudentId(Field):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace.hub, tr("Your work is marked under this id"), self._set)
        self._workspace, self._session = workspace, workspace.session
        named(self, "student_id", tr("Student id"))
        self.setPlaceholderText(tr("student id"))

    @property
    def is_needed(self) -> bool:
        """It chooses the numbers, and has not been given yet."""
        lesson, attempt = attempts.parts_of(self._session.work)
        return lesson.varies and not attempt.student

    def refresh(self) -> None:
        lesson, attempt = attempts.parts_of(self._session.work)
        self.present(attempt.student)
        self.setVisible(lesson.handout or lesson.varies or bool(attempt.student))

    def _set(self, text: str) -> None:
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
