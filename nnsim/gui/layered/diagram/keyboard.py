"""The diagram under the keyboard."""

from functools import partial

from PySide6.QtCore import QPointF, Qt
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
from nnsim.project.viewmodels.dials import dial_of

from .mouse import MouseCanvas
from .surface import ZOOM_STEP


@guarded
class KeyedCanvas(MouseCanvas):
    keymap = Keys(
        tr("Network"),
        Key("Arrows", tr("Select a neuron"), lambda c, across, down: c._move(across, down)),
        *both_ways(
            "W",
            tr("Select the next link into the selected neuron"),
            tr("Select the link before"),
            lambda c, by: c._next_link(by),
        ),
        Key("Ctrl+Up", tr("Raise the selected weight or input"), lambda c: c._nudge(1, 0)),
        Key("Ctrl+Down", tr("Lower it"), lambda c: c._nudge(-1, 0)),
        Key("Ctrl+Shift+Up", tr("Raise it by a tenth as much"), lambda c: c._nudge(0, 1)),
        Key("Ctrl+Shift+Down", tr("Lower it by a tenth as much"), lambda c: c._nudge(0, -1)),
        Key("Return", tr("Type it, or restore a link that is cut"), lambda c: c._enter()),
        Key(
            "Del",
            tr("Cut or restore the selected link, or remove the neuron"),
            lambda c: c._delete(),
        ),
        Key("L", tr("Start a link at the selected neuron, or end it there"), lambda c: c._link()),
        Key("M", tr("Open the menu of what is selected"), lambda c: c._menu()),
        Key("P", tr("Show the neurons as pictures, or as numbers"), lambda c: c.switch_pictures()),
        Key("Alt+Arrows", tr("Pan"), lambda c, across, down: c.pan(across, down)),
        Key("+", tr("Zoom in"), lambda c: c.zoom(ZOOM_STEP)),
        Key("-", tr("Zoom out"), lambda c: c.zoom(1 / ZOOM_STEP)),
        Key(
            "Esc", tr("Cancel a drag, put the probe away, or select nothing"), lambda c: c._escape()
        ),
    )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.is_dragging:
            keys.answer(self, event)
        elif event.key() == Qt.Key.Key_Escape:
            self.let_go(cancelled=True)

    def _selected_place(self) -> QPointF:
        chosen = self._session.selection.neuron
        return self._place_of(chosen) if chosen else self._room.center()

    def _move(self, across: int, down: int) -> None:
        next_neuron(self._session, across, down)
        self._point_at(None, QPointF())
        self._hover(self._session.selection.neuron)
        if self._link_end is not None:
            self._link_end = self._selected_place()
            self.redraw()

    def _nudge(self, coarse: int, fine: int) -> None:
        selection = self._session.selection
        dial = dial_of(self._session, selection.weight or selection.neuron, keys.held())
        if dial is None:
            self._hub.refused.emit(tr("Select an input with the arrow keys, or a link with W."))
        else:
            self._hover(None)
            self._hub.tried(dial.set, dial.turned(coarse, fine))

    def _next_link(self, by: int) -> None:
        selection, network = self._session.selection, self._hub.document.network
        number, neuron = chosen if (chosen := selection.neuron) and chosen.layer else (1, 0)
        layer = network.layer(number)
        links = [WeightIndex(number, neuron, i) for i in range(layer.fan_in + layer.has_bias)]
        self._hover(None)
        self._select(following(links, selection.weight, by))

    def _enter(self) -> None:
        part = self._session.selection.weight or self._session.selection.neuron
        if part and dial_of(self._session, part):
            self._open(part)
        else:
            self._menu()

    def _delete(self) -> None:
        selection = self._session.selection
        if selection.weight is not None:
            network_menus.toggle_link(self._hub, selection.weight)
        elif selection.neuron is not None:
            network_menus.remove(self._hub, selection.neuron)

    def _link(self) -> None:
        if (chosen := self._session.selection.neuron) is None:
            self._hub.refused.emit(tr("Select a neuron first, with the arrow keys."))
        elif (start := self._link_start) is None:
            self._link_start, self._link_end = chosen, self._selected_place()
            self._hub.told.emit(
                tr("Go to the link's other end with the arrow keys, and press L again.")
            )
        else:
            self._drop_link()
            self._draw_link(start, chosen)

    def _menu(self) -> None:
        selection, spot = self._session.selection, self._selected_place()
        items = partial(self._items, selection.weight or selection.neuron, spot.x())
        pop_up(self, zoom.actual(spot), items)

    def _escape(self) -> object:
        self._hover(None)
        if self._link_start is not None:
            self._drop_link()
        elif self._session.selection.probes:
            self._session.set_probe(None)
        elif self._session.selection.neuron is not None:
            self._select(None)
        else:
            return PASS
        return None
