"""Moves a window across the picture, one place at a time."""

from functools import partial
from math import prod

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtWidgets import QToolButton

from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.base.hub import AnyView, Hub
from nnsim.gui.widgets.header import add_tool
from nnsim.language import tr

WHOLE_MAP, SLOWEST, QUICKEST = 12_000, 900, 60  # milliseconds, the last two for one place


class Slide(QObject):
    """It only moves the selection, which every view follows."""

    switched = Signal()

    def __init__(self, hub: Hub, parent: QObject) -> None:
        super().__init__(parent)
        self._hub, self._session = hub, hub.session
        self._timer = QTimer(self)
        self._timer.timeout.connect(self._tick)

    @property
    def running(self) -> bool:
        return self._timer.isActive()

    def add_tools(self, view: AnyView) -> list[QToolButton]:
        """Beside the view's summary."""

        def by_hand(by: int) -> None:
            self.stop()
            self.step(by)

        about = tr("Slide the window across the picture, and watch its map fill in")
        tools = [
            add_tool(view, "window_back", "◀", tr("Move the window back"), partial(by_hand, -1)),
            add_tool(view, "slide", tr("Slide"), about, self.toggle, flat=False, checkable=True),
            add_tool(view, "window_on", "▶", tr("Move the window on"), partial(by_hand, 1)),
        ]
        for place, tool in enumerate(tools, start=1):
            view.tools.insertWidget(place, tool)
        self.switched.connect(lambda: tools[1].setChecked(self.running))
        return tools

    def _now(self) -> tuple[NeuronIndex, int] | None:
        """The selected cell, if it has a window, and how many places that has."""
        chosen = self._session.selection.neuron
        window = chosen and self._hub.document.network.wiring.window(chosen.layer)
        return (chosen, prod(window.places)) if chosen and window else None

    def step(self, by: int) -> None:
        """In reading order, and round again. With no cell chosen, it starts on the first map."""
        self._hub.hover(None)
        if (now := self._now()) is None:
            self._session.select_neuron(NeuronIndex(1, 0))
            return
        (layer, cell), places = now
        self.move_to(NeuronIndex(layer, cell - cell % places + (cell + by) % places))

    def move_to(self, at: NeuronIndex) -> None:
        """A filter's weight stays selected while the window goes over that filter's places."""
        session, wiring = self._session, self._hub.document.network.wiring
        before = session.selection
        session.select_neuron(at)
        if before.weight and before.weight[:2] == (at.layer, wiring.row(at)):
            session.select_weight(before.weight)
        elif not (before.phase or before.probes or session.restraint.predicting):
            session.select_sample(session.sample)  # so that Working has the weights on show

    def toggle(self) -> None:
        if self.running:
            self.stop()
            return
        self.step(1 if self._is_at_the_end() else 0)
        if now := self._now():
            self._timer.start(min(max(WHOLE_MAP // now[1], QUICKEST), SLOWEST))
            self.switched.emit()

    def stop(self) -> None:
        if self.running:
            self._timer.stop()
            self.switched.emit()

    def _is_at_the_end(self) -> bool:
        now = self._now()
        return now is None or (now[0].neuron + 1) % now[1] == 0

    def _tick(self) -> None:
        if self._is_at_the_end():
            self.stop()
        else:
            self.step(1)
