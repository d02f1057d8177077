"""The maps under the keyboard."""

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.shape import Shape
from nnsim.gui.base import keys
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import PASS, Key, Keys
from nnsim.gui.base.selection_keys import both_ways, following
from nnsim.gui.layered.diagram.layout import Camera
from nnsim.gui.layered.diagram.surface import ZOOM_STEP
from nnsim.language import tr
from nnsim.project.viewmodels.dials import WeightDial

from .mouse import MouseFeatureMapCanvas


@guarded
class KeyedFeatureMapCanvas(MouseFeatureMapCanvas):
    keymap = Keys(
        tr("Network, with feature maps"),
        Key("Arrows", tr("Move the window"), lambda c, across, down: c._move(across, down)),
        Key("S", tr("Slide it across the picture, or stop it"), lambda c: c.slide.toggle()),
        *both_ways(
            "F", tr("Go to the next map"), tr("Go to the map before"), lambda c, by: c._next_map(by)
        ),
        *both_ways(
            "L",
            tr("Go to the next layer"),
            tr("Go to the layer before"),
            lambda c, by: c._next_layer(by),
        ),
        *both_ways(
            "W",
            tr("Select the next weight of the selected filter or neuron"),
            tr("Select the weight before"),
            lambda c, by: c._next_weight(by),
        ),
        Key("Ctrl+Up", tr("Raise the selected weight"), lambda c: c._nudge(1)),
        Key("Ctrl+Down", tr("Lower it"), lambda c: c._nudge(-1)),
        Key("Return", tr("Type it"), lambda c: c._enter()),
        Key("M", tr("Open the menu of the selected layer"), lambda c: c._layer_menu()),
        Key("Alt+Arrows", tr("Pan"), lambda c, across, down: c.pan(across, down)),
        Key("+", tr("Zoom in"), lambda c: c.zoom(ZOOM_STEP, c._chosen_place())),
        Key("-", tr("Zoom out"), lambda c: c.zoom(1 / ZOOM_STEP)),
        Key(
            "Esc",
            tr("Cancel a drag, select nothing, or put the drawing away"),
            lambda c: c._escape(),
        ),
    )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not self.is_dragging:
            self._point_at(None)
            keys.answer(self, event)
        elif event.key() == Qt.Key.Key_Escape:
            self._let_go(cancelled=True)

    def _chosen_place(self) -> QPointF:
        return self._place_of(self._session.selection.neuron)

    def _shape(self, layer: int) -> Shape:
        """A dense layer is one column."""
        wiring = self._hub.document.network.wiring
        return wiring.shape(layer) or Shape(1, wiring.sizes[layer], 1)

    def _go(self, at: NeuronIndex) -> None:
        """The camera follows it out of sight."""
        self.slide.stop()
        self.slide.move_to(at)
        spot, body, old = self._place_of(at), self.places.body, self.camera
        if not body.contains(spot):
            way = body.center() - spot
            self.look(Camera(old.zoom, old.x + way.x(), old.y + way.y()))

    def _move(self, across: int, down: int) -> None:
        """Right goes on in reading order. From a dense layer it goes to the next."""
        if (chosen := self._session.selection.neuron) is None:
            self._go(NeuronIndex(1, 0))
        elif across and not self._hub.document.network.wiring.shape(chosen.layer):
            self._next_layer(across)
        else:
            _, rows, columns = self._shape(chosen.layer)
            place = chosen.neuron % (rows * columns)
            by = across + down * columns
            stays = not 0 <= place + by < rows * columns
            self._go(chosen if stays else chosen._replace(neuron=chosen.neuron + by))

    def _next_map(self, by: int) -> None:
        layer, cell = self._session.selection.neuron or (1, 0)
        shape = self._shape(layer)
        self._go(NeuronIndex(layer, (cell + by * shape.rows * shape.columns) % shape.size))

    def _next_layer(self, by: int) -> None:
        """To about the same place in it."""
        layer, cell = self._session.selection.neuron or (0, 0)
        goal = min(max(layer + by, 0), self._hub.document.network.layer_count)
        old, new = self._shape(layer), self._shape(goal)
        channel, row, column = old.place(cell)
        place = row * new.rows // old.rows, column * new.columns // old.columns
        self._go(NeuronIndex(goal, new.flat(min(channel, new.channels - 1), *place)))

    def _next_weight(self, by: int) -> None:
        selection, network = self._session.selection, self._hub.document.network
        at = chosen if (chosen := selection.neuron) and chosen.layer else NeuronIndex(1, 0)
        layer, row = network.layer(at.layer), network.wiring.row(at)
        weights = [WeightIndex(at.layer, row, i) for i in range(layer.fan_in + layer.has_bias)]
        if weights:
            self._select(following(weights, selection.weight, by))
        else:
            self._hub.refused.emit(tr("A pooling layer has no weights."))

    def _nudge(self, by: int) -> None:
        if (at := self._session.selection.weight) is None:
            self._hub.refused.emit(tr("Select a weight first, with W."))
        else:
            dial = WeightDial(self._session, at, keys.held())
            self._hub.tried(dial.set, dial.turned(by, 0))

    def _enter(self) -> None:
        if at := self._session.selection.weight:
            self._type(at)
        else:
            self._layer_menu()

    def _layer_menu(self) -> None:
        chosen = self._session.selection.neuron
        self._menu(chosen.layer if chosen else 1, self._place_of(chosen))

    def _escape(self) -> object:
        self.slide.stop()
        if self._session.selection.neuron is not None:
            self._select(None)
        elif self._session.selection.probes:
            self._session.set_probe(None)
        else:
            return PASS
        return None
