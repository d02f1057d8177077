"""Worksheets on screen and as PDF. The rest is imported only when one is asked for."""

from __future__ import annotations

from typing import TYPE_CHECKING

from nnsim.language import tr

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


def ask_worksheet(window: MainWindow) -> None:
    from nnsim.gui.widgets import dialogs

    from .dialog import WorksheetDialog

    window.player.pause()
    lesson = window.session.lesson
    if window.session.restraint.paced or (lesson is not None and lesson.handout):
        window.hub.refused.emit(tr("A worksheet's key would give the answers away."))
        return
    dialogs.show(WorksheetDialog(window))
