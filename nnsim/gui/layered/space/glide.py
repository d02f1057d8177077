"""After a single step, the weights on show move to their new values and do not jump."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication

from nnsim.core.network.network import Network
from nnsim.core.training.state import State
from nnsim.gui.base.motion import Motion

SECONDS = 0.4
MOST_WORK = 50_000  # a larger network could not be drawn at every frame


class Glide(Motion):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, SECONDS)
        self._ends: tuple[Network, Network] | None = None

    def follow(self, old: State, new: State) -> None:
        """Anything but one step on or back ends it: an edit, a jump, or a drag of the timeline."""
        if (old.network, old.step, old.data) == (new.network, new.step, new.data):
            return
        alike = old.data is new.data and old.network.wiring == new.network.wiring
        dragging = bool(QApplication.mouseButtons())
        if abs(new.step - old.step) != 1 or not alike or dragging or new.network.work > MOST_WORK:
            self.finish()
            return
        self._ends = self.network() or old.network, new.network
        self.start()

    def network(self) -> Network | None:
        """With the weights part of the way there. None when it is at rest."""
        if self._ends is None or not self.running:
            return None
        (old, new), share = self._ends, self.value
        return new.with_flat((1 - share) * old.flat() + share * new.flat())
