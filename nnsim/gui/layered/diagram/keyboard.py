"""The diagram under the keyboard."""

from functools import partial

from PySide6.QtCore import QPointF
from PySide6.QtGui import QKeyEvent

from nnsim.core.network.wiring import WeightIndex
from nnsim.gui.appearance import zoom
from nnsim.gui.base import keys
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import PASS, Key, Keys
from nnsim.gui.base.selection_keys import both_ways, following, next_neuron
from nnsim.gui.layered import network_menus
from nnsim.gui.widgets.controls import pop_up
from nnsim.language import tr

from .canvas import ZOOM_STEP, Canvas
from .layout import Camera

PAN = 30  # pixels


@guarded
class KeyedCanvas(Canvas):
    keymap = Keys(
        tr("Network"),
        Key("Arrows", tr("Select a neuron"), lambda c, across, down: c._move(across, down)),
        *both_ways(
            "W",
            tr("Select the next link into the selected neuron"),
            tr("Select the link before"),
            lambda c, by: c._next_link(by),
        ),
        Key("Return", tr("Set the selected link's weight, or restore it"), lambda c: c._enter()),
        Key(
            "Del",
            tr("Cut or restore the selected link, or remove the neuron"),
            lambda c: c._delete(),
        ),
        Key("L", tr("Start a link at the selected neuron, or end it there"), lambda c: c._link()),
        Key("M", tr("Open the menu of what is selected"), lambda c: c._menu()),
        Key("Alt+Arrows", tr("Pan"), lambda c, across, down: c._pan(across, down)),
        Key("+", tr("Zoom in"), lambda c: c.zoom(ZOOM_STEP)),
        Key("-", tr("Zoom out"), lambda c: c.zoom(1 / ZOOM_STEP)),
        Key("Esc", tr("Drop the link being drawn, or select nothing"), lambda c: c._escape()),
    )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys.answer(self, event)

    def _spot(self) -> QPointF:
        """Where the selected neuron is."""
        chosen = self._session.selection.neuron
        place = self.places.nodes.get(chosen) if chosen else None
        return QPointF(*place) if place else self._room.center()

    def _move(self, across: int, down: int) -> None:
        next_neuron(self._session, across, down)
        if self._to is not None:
            self._to = self._spot()
            self.update()

    def _next_link(self, by: int) -> None:
        selection, network = self._session.selection, self._hub.document.network
        number, neuron = chosen if (chosen := selection.neuron) and chosen.layer else (1, 0)
        layer = network.layer(number)
        links = [WeightIndex(number, neuron, i) for i in range(layer.fan_in + layer.has_bias)]
        self._select(following(links, selection.weight, by))

    def _enter(self) -> None:
        if (weight := self._session.selection.weight) is None:
            self._menu()
        else:
            self._open(weight)

    def _delete(self) -> None:
        selection = self._session.selection
        if selection.weight is not None:
            network_menus.toggle_link(self._hub, selection.weight)
        elif selection.neuron is not None:
            network_menus.remove(self._hub, selection.neuron)

    def _link(self) -> None:
        if (chosen := self._session.selection.neuron) is None:
            self._hub.refused.emit(tr("Select a neuron first, with the arrow keys."))
        elif self._from is None or self._to is None:
            self._from, self._to = chosen, self._spot()
            self._hub.told.emit(
                tr("Go to the link's other end with the arrow keys, and press L again.")
            )
        else:
            self._to = None
            self.update()
            self._draw_link(self._from, chosen)

    def _menu(self) -> None:
        selection, spot = self._session.selection, self._spot()
        items = partial(self._items, selection.weight or selection.neuron, spot.x())
        pop_up(self, zoom.actual(spot), items)

    def _pan(self, across: int, down: int) -> None:
        old = self.camera
        self.look(Camera(old.zoom, old.x - PAN * across, old.y - PAN * down))

    def _escape(self) -> object:
        if self._to is not None:
            self._to = None
            self.update()
        elif self._session.selection.neuron is not None:
            self._select(None)
        else:
            return PASS
        return None
