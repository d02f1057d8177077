"""Slow work, done in the background so that it can be cancelled."""

from collections.abc import Callable
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from nnsim.core.errors import NnsimError
from nnsim.language import tr

T = TypeVar("T")
Progress = Callable[[float], None]

POLL_MS = 15
LAST_WAIT = 5  # seconds that cancelled work is given to end, when its window closes


class CancelledError(Exception):
    """Raised by a `Progress` to stop the work that reports to it."""


class _Task(Thread):
    """It touches no Qt object."""

    def __init__(
        self, work: Callable[[Progress], Any], after: "_Task | None", writes: bool
    ) -> None:
        super().__init__(daemon=not writes)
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
            self._report(0)
            self.result = self._work(self._report)
        except Exception as error:
            self.error = error
        del self._work  # it may hold a great deal of memory


class Job(QObject):
    """One piece of work at a time; a new one cancels the last.

    Work that `writes` files is always waited for: by the next piece, and by Python's exit.
    """

    progressed = Signal(float)
    done = Signal(object)
    failed = Signal(str)

    def __init__(self, parent: QObject, writes: bool = False) -> None:
        super().__init__(parent)
        self._writes = writes
        self._task: _Task | None = None
        self._timer = QTimer(self, interval=POLL_MS)
        self._timer.timeout.connect(self._poll)

    @property
    def busy(self) -> bool:
        return self._timer.isActive()

    def start(self, work: Callable[[Progress], Any], wait: float = 0) -> None:
        """Block for up to `wait` seconds, so that quick work shows no progress bar."""
        self.cancel()
        self._task = _Task(work, self._task, self._writes)
        self._task.start()
        self._timer.start()
        if wait:
            self._task.join(wait)
            self._poll()

    def cancel(self) -> None:
        self._timer.stop()
        if self._task is not None:
            self._task.cancelled = True

    def finish(self) -> None:
        """Wait for the work, and act on its result."""
        if self.busy and self._task is not None:
            self._task.join()
            self._poll()

    def shut_down(self) -> None:
        """Cancel the work, and wait for its thread to end."""
        self.cancel()
        if self._task is not None:
            self._task.join(None if self._writes else LAST_WAIT)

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


class LongJob(Job):
    """One that the status line shows, with its progress and a button that stops it."""

    changed = Signal()
    stopped = Signal()  # by the user

    def __init__(self, parent: QObject, writes: bool = False) -> None:
        super().__init__(parent, writes)
        self.title, self.share = "", 0.0
        self._then: Callable[[Any], object] | None = None
        self.progressed.connect(self._note)
        self.done.connect(self._go_on)
        self.failed.connect(self.changed)

    def begin(
        self,
        title: str,
        work: Callable[[Progress], T],
        then: Callable[[T], object],
        quick: bool = False,
    ) -> None:
        """`then` is given the result, on the UI thread. Work with no title is not shown.

        `quick` work is simply done, before this returns.
        """
        if quick:
            self.cancel()
            if self._writes:
                self.shut_down()
            then(work(lambda _: None))
            return
        self.share = self.share if title == self.title else 0
        self.title = title
        self.start(work)
        self._then = then
        self.changed.emit()

    def cancel(self) -> None:
        super().cancel()
        self._then = None
        self.changed.emit()

    def stop(self) -> None:
        self.cancel()
        self.stopped.emit()

    def _note(self, share: float) -> None:
        self.share = share
        self.changed.emit()

    def _go_on(self, result: object) -> None:
        then, self._then = self._then, None
        assert then is not None
        then(result)
        self.changed.emit()
