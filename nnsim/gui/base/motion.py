"""Animation. It only decorates: the document has changed already, so no input waits for it."""

from math import inf
from time import perf_counter

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from .preferences import Preferences, keep

FRAME_MS = 16
SHORTEST = 0.12  # seconds; anything quicker is a flicker


def is_on() -> bool:
    return Preferences().choice("view/animation", (False, True), True)


def switch(on: bool) -> None:
    keep("view/animation", str(on))


def finish_within(parent: QObject) -> None:
    for each in parent.findChildren(Motion):
        each.finish()


class Motion(QObject):
    """A number that goes from 0 to 1, and rests at 1."""

    moved = Signal()

    def __init__(self, parent: QObject, seconds: float) -> None:
        super().__init__(parent)
        self.seconds = seconds
        self.elapsed = 1.0  # as a share of the whole time
        self._began, self._lasts = -inf, seconds
        self._timer = QTimer(self, interval=FRAME_MS, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    @property
    def value(self) -> float:
        """`elapsed`, slow at each end."""
        return self.elapsed**2 * (3 - 2 * self.elapsed)

    def start(self, shortest: float = SHORTEST) -> None:
        """It hurries to end before the next start, and does not move at all if they come fast."""
        now = perf_counter()
        self._began, self._lasts = now, min(self.seconds, 0.9 * (now - self._began))
        if self._lasts >= shortest and is_on():
            self.elapsed = 0.0
            self._timer.start()
        else:
            self.finish()

    def finish(self) -> None:
        if self.running:
            self._timer.stop()
            self.elapsed = 1.0
            self.moved.emit()

    def _tick(self) -> None:
        self.elapsed = (perf_counter() - self._began) / self._lasts
        if self.elapsed >= 1:
            self.finish()
        else:
            self.moved.emit()
