"""After a single step, the weights on show move to their new values and do not jump."""

from typing import Any, Generic, TypeVar

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from nnsim.gui.base.motion import Motion

N = TypeVar("N")

SECONDS = 0.4
MOST_WORK = 50_000  # a larger network could not be drawn at every frame


class Glide(Motion, Generic[N]):
    """For one kind of network."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, SECONDS)
        self._ends: tuple[N, N] | None = None

    def _can_glide(self, old: N, new: N) -> bool:
        raise NotImplementedError

    def _between(self, old: N, new: N, share: float) -> N:
        raise NotImplementedError

    def follow(self, old: Any, new: Any) -> None:
        """From one state to another. Anything but one step on or back ends it."""
        if (old.network, old.step, old.data) == (new.network, new.step, new.data):
            return
        alike = old.data is new.data and self._can_glide(old.network, new.network)
        if abs(new.step - old.step) != 1 or not alike or QApplication.mouseButtons():
            self.finish()
            return
        self._ends = self.network() or old.network, new.network
        self.start()

    def network(self) -> N | None:
        """With the weights part of the way there. None when it is at rest."""
        if self._ends is None or not self.running:
            return None
        return self._between(*self._ends, self.value)
