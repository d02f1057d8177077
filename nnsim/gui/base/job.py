"""Slow work, done in the background so that it can be cancelled."""

from collections.abc import Callable
from threading import Thread
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from nnsim.core.errors import NnsimError
from nnsim.language import tr

Progress = Callable[[float], None]


class CancelledError(Exception):
    """Raised by a `Progress` to stop the work that reports to it."""


class _Task(Thread):
    """It touches no Qt object."""

    def __init__(self, work: Callable[[Progress], Any], after: "_Task | None") -> None:
        super().__init__(daemon=True)
        self._work, self._after = work, after
        self.share, self.cancelled = 0.0, False
        self.result: Any = None
        self.error: Exception | None = None

    def _report(self, share: float) -> None:
        if self.cancelled:
            raise CancelledError
        self.share = share

    def run(self) -> None:
        if self._after is not None:
            self._after.join()  # it was cancelled, but may still be filling a cache that both use
            self._after = None
        try:
            self.result = self._work(self._report)
        except Exception as error:
            self.error = error


class Job(QObject):
    """One piece of work at a time; a new one cancels the last."""

    progressed = Signal(float)
    done = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._task: _Task | None = None
        self._timer = QTimer(self, interval=50)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Callable[[Progress], Any], wait: float = 0) -> None:
        """Block for up to `wait` seconds, so that quick work shows no progress bar."""
        self.cancel()
        self._task = _Task(work, self._task)
        self._task.start()
        self._task.join(wait)
        self._timer.start()
        self._poll()

    def cancel(self) -> None:
        self._timer.stop()
        if self._task is not None:
            self._task.cancelled = True

    def _poll(self) -> None:
        task = self._task
        assert task is not None
        if task.is_alive():
            self.progressed.emit(task.share)
            return
        self._timer.stop()
        self._task = None
        if task.error is None:
            self.done.emit(task.result)
        elif isinstance(task.error, NnsimError):
            self.failed.emit(str(task.error))
        elif isinstance(task.error, MemoryError):
            self.failed.emit(tr("This computer has too little free memory for that."))
        else:
            self.failed.emit(tr("That did not work."))
            raise task.error
