"""The teacher's commands. Each dialog is imported when it is asked for, to keep launch quick."""

from functools import partial

from PySide6.QtWidgets import QMenu

from nnsim.core.errors import NnsimError, refusal
from nnsim.gui.layout.workspace import Confirm, Workspace
from nnsim.gui.widgets import dialogs
from nnsim.language import tr
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.lesson import Lesson


def edit_lab(workspace: Workspace) -> None:
    session = workspace.session
    attempt = session.attempt
    workspace.player.pause()
    if attempt is not None and attempt.editing:
        return
    if session.trial is not None:
        from .trial import back_to_editing

        back_to_editing(workspace)
        return
    try:
        edited = authoring.edit(session.work, workspace.stem[:80])
    except NnsimError as error:
        dialogs.tell(workspace.window(), tr("Edit a lab"), str(error))
        return
    if session.lesson is None:
        session.practise(False)
        workspace.hub.edit_lab(tr("Make a lab"), lambda _: edited)
    elif attempt is not None and (attempt.begun or attempts.differs_from_start(session.work)):
        words = tr(
            "Editing the lab clears the answers and solutions in this file, and any changes that "
            "were made to its network while trying it. Edit it?"
        )
        go = partial(workspace.switch_to, edited, changed=True)
        dialogs.ask(
            workspace.window(), tr("Edit a lab"), words, [(dialogs.Button.Yes, go)], risky=True
        )
    else:
        workspace.switch_to(edited)


def ask_student_id(workspace: Workspace) -> None:
    """For a lesson that shows no box for it, and is to be handed in all the same."""
    from nnsim.gui.teaching.lesson.student_id import change_id

    session, title = workspace.session, tr("Student id")
    if session.attempt is None or session.attempt.editing:
        dialogs.tell(workspace.window(), title, tr("Open the lesson that you will hand in first."))
    else:
        words = tr("It is saved with this lesson, and your work is marked under it.")
        use = partial(change_id, workspace)
        shown = "" if workspace.hides_id else session.attempt.student
        dialogs.ask_text(workspace.window(), title, words, shown, use)


def _lab(workspace: Workspace, title: str) -> Lesson | None:
    from nnsim.teaching.handout import teachers_lab

    workspace.player.pause()
    try:
        if workspace.session.lesson is None:
            raise refusal("Open the lab first, or make one with Lessons ▸ Make or edit a lab.")
        return teachers_lab(workspace.work_with_views())
    except NnsimError as error:
        dialogs.tell(workspace.window(), title, str(error))
        return None


def ask_hand_out(workspace: Workspace) -> None:
    from nnsim.gui.teaching.marking.hand_out import HandOutDialog

    if lab := _lab(workspace, tr("Hand out a lab")):
        dialogs.show(HandOutDialog(workspace, lab))


def _begin_marking(workspace: Workspace, confirm: Confirm, lab: Lesson) -> None:
    from nnsim.gui.teaching.marking.window import MarkingWindow
    from nnsim.teaching.marking.markbook import Markbook

    MarkingWindow(workspace, Markbook(lab), confirm).show()


def ask_mark(workspace: Workspace, confirm: Confirm) -> None:
    if workspace.session.lesson is None:
        words = tr("Open the lab first, or choose Lessons ▸ Mark a lesson of the course.")
        dialogs.tell(workspace.window(), tr("Mark a lab"), words)
    elif lab := _lab(workspace, tr("Mark a lab")):
        _begin_marking(workspace, confirm, lab)


def marking_items(workspace: Workspace, confirm: Confirm, menu: QMenu) -> None:
    from nnsim.gui.teaching.marking.document.intake import lesson_items

    lesson_items(menu, partial(_begin_marking, workspace, confirm))


def ask_worksheet(workspace: Workspace) -> None:
    from nnsim.gui.teaching.worksheets.dialog import WorksheetDialog

    workspace.player.pause()
    lesson = workspace.session.lesson
    if workspace.session.restraint.paced or (lesson is not None and lesson.handout):
        workspace.hub.refused.emit(tr("A worksheet's key would give the answers away."))
    else:
        dialogs.show(WorksheetDialog(workspace))
