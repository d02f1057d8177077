"""What every player shares: a timer, a speed, and running or not."""

from math import inf
from time import perf_counter
from typing import ClassVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from .hub import AnyHub

SPEEDS = (1.0, 2.0, 5.0, 10.0, 30.0, 100.0, 1000.0, inf)  # steps a second
USUAL_SPEED = SPEEDS[2]
FRAME_MS = 16


class Player(QObject):
    changed = Signal()

    # The words for its commands, where they differ from the menu table's.
    wording: ClassVar[dict[str, tuple[str, str]]] = {}

    def __init__(self, hub: AnyHub) -> None:
        super().__init__(hub)
        self.speed = USUAL_SPEED
        self._run: object = None  # also the run's undo gesture
        self._clock = 0.0
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._tick)
        hub.seek_wanted.connect(self.seek)

    @property
    def running(self) -> bool:
        return self._run is not None

    def set_speed(self, speed: float) -> None:
        self.speed, self._clock = speed, perf_counter()
        if self.running:
            self._schedule()
        self.changed.emit()

    def change_speed(self, by: int) -> None:
        self.set_speed(SPEEDS[min(max(SPEEDS.index(self.speed) + by, 0), len(SPEEDS) - 1)])

    def toggle(self) -> None:
        if self.running:
            self.pause()
        else:
            self.run()

    def pause(self) -> None:
        self._run = None
        self._timer.stop()
        self.changed.emit()

    def shut_down(self) -> None:
        self.pause()
        self._timer.stop()

    def _begin(self) -> None:
        self._run, self._clock = object(), perf_counter() - 1 / self.speed
        self.changed.emit()
        self._tick()

    def _due(self) -> int:
        """The steps that a finite speed asks for by now."""
        now = perf_counter()
        due = max(1, int((now - self._clock) * self.speed))
        self._clock = max(self._clock + due / self.speed, now - 1 / self.speed)
        return due

    def _schedule(self) -> None:
        wait = self._clock + 1 / self.speed - perf_counter()
        self._timer.start(0 if self.speed == inf else max(FRAME_MS, round(1000 * wait)))

    def _tick(self) -> None:
        raise NotImplementedError

    def available(self) -> dict[str, bool]:
        """Which of back, reset and phase make sense now."""
        raise NotImplementedError

    def step(self) -> None:
        raise NotImplementedError

    def back(self) -> None:
        raise NotImplementedError

    def epoch(self) -> None:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    def reset(self) -> None:
        raise NotImplementedError

    def seek(self, step: int) -> None:
        raise NotImplementedError
