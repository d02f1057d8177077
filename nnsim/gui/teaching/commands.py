"""What the Lessons menu does."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from nnsim.core.errors import NnsimError, refusal
from nnsim.gui.layered.bench import LayeredBench
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import add_item
from nnsim.language import tr
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.course import course
from nnsim.project.lessons.lesson import Lesson
from nnsim.teaching.handout import teachers_lab

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


def course_items(window: MainWindow, menu: QMenu) -> None:
    for title, path in course().items():
        add_item(menu, title, partial(window.files.open_example, title, path))


def toggle_practice(bench: LayeredBench) -> None:
    session = bench.hub.session
    if session.lesson is not None:
        bench.hub.refused.emit(tr("A lesson is open. To practise freely, open an example first."))
        return
    bench.player.pause()
    session.set_phase(None)
    session.select_sample(None)
    session.practise(not session.practising)
    if session.practising:
        bench.window().coach.swap_focus()  # type: ignore[attr-defined]


def edit_lab(window: MainWindow) -> None:
    session = window.session
    attempt = session.attempt
    window.player.pause()
    if attempt is not None and attempt.editing:
        return
    try:
        edited = authoring.edit(session.work, window.files.stem[:80])
    except NnsimError as error:
        dialogs.tell(window, tr("Edit a lab"), str(error))
        return
    if session.lesson is None:
        session.practise(False)
        window.hub.edit_lab(tr("Make a lab"), lambda _: edited)
    elif attempt is not None and (attempt.begun or attempts.differs_from_start(session.work)):
        words = tr(
            "Editing the lab clears the answers and solutions in this file, and any changes that "
            "were made to its network while trying it. Edit it?"
        )
        go = partial(window.coach.switch_to, edited, changed=True)
        dialogs.ask(window, tr("Edit a lab"), words, [(dialogs.Button.Yes, go)], risky=True)
    else:
        window.coach.switch_to(edited)


def _lab(window: MainWindow, title: str) -> Lesson | None:
    window.player.pause()
    try:
        if window.session.lesson is None:
            raise refusal("Open the lab first, or make one with Lessons ▸ Make or edit a lab.")
        return teachers_lab(window.work_with_views())
    except NnsimError as error:
        dialogs.tell(window, title, str(error))
        return None


def ask_hand_out(window: MainWindow) -> None:
    from nnsim.gui.teaching.marking.hand_out import HandOutDialog

    if lab := _lab(window, tr("Hand out a lab")):
        dialogs.show(HandOutDialog(window, lab))


def ask_mark(window: MainWindow) -> None:
    from nnsim.gui.teaching.marking.window import MarkingWindow

    if lab := _lab(window, tr("Mark a lab")):
        MarkingWindow(window, lab).show()
