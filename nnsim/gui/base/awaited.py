"""A user's command returns at once, and its work goes on. A script's returns when that is done."""

from collections.abc import Callable
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject
from PySide6.QtGui import QAction
from shiboken6 import isValid

from .guard import guarded


class Awaited(QObject):
    """Work that a script must find finished, such as a step or a save, and unlike a run."""

    every: ClassVar["WeakSet[Awaited]"] = WeakSet()  # to search the window would slow each step

    def __init__(self, parent: QObject, is_under_way: Callable[[], bool]) -> None:
        super().__init__(parent)
        self.is_under_way = is_under_way
        self.every.add(self)


@guarded
class WaitingAction(QAction):
    def trigger(self) -> None:
        """Only Python calls this: keys and clicks go straight to Qt's own."""
        super().trigger()
        while any(isValid(work) and work.is_under_way() for work in list(Awaited.every)):
            QCoreApplication.processEvents(QEventLoop.ProcessEventsFlag.WaitForMoreEvents)
