"""A user's command returns at once, and its work goes on. A script's returns when that is done."""

from collections.abc import Callable

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject
from PySide6.QtGui import QAction

from .guard import guarded


class Awaited(QObject):
    """Work that a script must find finished, such as a step or a save, and unlike a run."""

    def __init__(self, parent: QObject, is_under_way: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.is_under_way = is_under_way


@guarded
class WaitingAction(QAction):
    """Its parent is the window."""

    def trigger(self) -> None:
        """Only Python calls this: keys and clicks go straight to Qt's own."""
        super().trigger()
        window = self.parent()
        assert window is not None
        while any(work.is_under_way() for work in window.findChildren(Awaited)):
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
