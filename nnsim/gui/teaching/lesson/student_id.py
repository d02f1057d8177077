"""The box for a student's id, which only a lab that is handed in needs."""

from functools import partial

from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import Field, named
from nnsim.language import tr
from nnsim.project.lessons import attempts


class StudentId(Field):
    def __init__(self, workspace: Workspace) -> None:
        about = tr("Your work is marked under this id")
        super().__init__(workspace.hub, about, partial(change_id, workspace))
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
        is_hidden = self._workspace.hides_id
        is_handed_in = lesson.handout or self._session.trial is not None
        self.present("" if is_hidden else attempt.student)
        self.setVisible(not is_hidden and (is_handed_in or lesson.varies or bool(attempt.student)))


def change_id(workspace: Workspace, text: str) -> None:
    def renumber() -> None:
        work = attempts.with_student(workspace.session.work, text)
        workspace.switch_to(work, changed=True)

    workspace.player.pause()
    old = workspace.session.work
    if workspace.session.trial is not None and attempts.changes_numbers(old, text):
        lesson, attempt = attempts.parts_of(old)  # the teacher meets it as that student would
        workspace.switch_to(attempts.go_to(attempts.begin(lesson, text), attempt.task))
        return
    new = attempts.with_student(old, text)
    if not attempts.changes_numbers(old, text):
        workspace.session.record(attempts.parts_of(new)[1])
    elif attempts.gives_up_work(old, new):
        words = tr(
            "Another id has other numbers, so what you worked out or trained with these would "
            "be lost. Your written answers, your choices and what you attached stay. Change it?"
        )
        if attempts.parts_of(new)[1].other_ids:
            words = tr(
                "Another id has other numbers, so what you worked out or trained with these would "
                "be lost. Your written answers, your choices and what you attached stay. The steps "
                "that you predicted are final for this id, and come back with it. Change it?"
            )
        answers = [(dialogs.Button.Yes, renumber)]
        dialogs.ask(workspace.window(), tr("Student id"), words, answers, risky=True)
    else:
        renumber()
