"""The diagram's surface: it paints, and turns the mouse into edits."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QHelpEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QMenu, QToolTip, QWidget

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import arrow
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered import network_menus
from nnsim.gui.widgets.controls import pop_up, tip
from nnsim.language import tr
from nnsim.project.edits import shape_edits
from nnsim.text.notation import exact, number

from .controls import LayerControls
from .layout import FOOTER, HEADER, Camera, DiagramLayout, LayoutInputs
from .links import is_hidden
from .picture import Picture

ZOOMS, ZOOM_STEP = (0.5, 12.0), 1.3


@guarded
class Canvas(QWidget):
    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self.setObjectName("diagram")
        self.setAccessibleName(tr("Network diagram"))
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setProperty("plot", True)  # so its view describes it
        self.setMouseTracking(True)
        self.setMinimumSize(260, 170)
        self._hub, self._session = hub, hub.session
        self.camera = Camera()
        self._controls: list[LayerControls] = []
        self._controls_placed_for: object = None
        self._grip: QPointF | None = None
        self._panned = False
        # A link that is being drawn: its first neuron, and where the mouse is once it has left.
        self._from: NeuronIndex | None = None
        self._to: QPointF | None = None
        self.places = DiagramLayout(self._plan())

    @property
    def _room(self) -> QRectF:
        return zoom.area_of(self)

    def restyle(self) -> None:
        self._controls_placed_for = None
        for controls in self._controls:
            controls.restyle()
        if self.isVisible():
            self.refresh()

    def _plan(self) -> LayoutInputs:
        network, selection = self._hub.document.network, self._session.selection
        keep = [selection.neuron] if selection.neuron else []
        if selection.weight and not self._hub.document.notation.is_bias(selection.weight):
            keep.append(network.wiring.origin(selection.weight))
        if (start := self._from) and self._to is not None and network.wiring.has(start):
            keep.append(start)
        biases = tuple(layer.has_bias for layer in network.layers)
        in_wide_layers = tuple(at for at in keep if network.sizes[at.layer] > 4)
        ends = NeuronIndex(0, 0), NeuronIndex(network.depth, 0)
        named = any(map(self._hub.document.notation.given_name, ends))
        width, height = self._room.width(), self._room.height()
        size, named = (round(width), round(height)), named and width > 500
        return LayoutInputs(network.wiring, biases, *size, self.camera, in_wide_layers, named)

    def refresh(self) -> None:
        if (
            self._hub.document.network.why_not_dense
        ):  # a resize or Fit comes here although it is hidden
            return
        plan, layers = self._plan(), self._hub.document.network.layers
        locked = self._session.restraint.locked
        if plan != self.places.plan:
            self.places = DiagramLayout(plan)
        shown = plan, [(x.activation, x.parameters, x.train_biases) for x in layers], locked
        if shown != self._controls_placed_for:
            self._controls_placed_for = shown
            while len(self._controls) <= len(layers):
                self._controls.append(LayerControls(self._hub, self, len(self._controls)))
            for controls in self._controls:
                controls.place(self.places)
            self.update()
        self.update(self.rect().adjusted(0, zoom.px(HEADER), 0, -zoom.px(FOOTER)))

    def look(self, camera: Camera) -> None:
        """Move the camera, but never so far that the network is out of sight."""
        across, down = self._room.width() * camera.zoom / 2, self._room.height() * camera.zoom / 3
        x, y = min(max(camera.x, -across), across), min(max(camera.y, -down), down)
        self.camera = Camera(camera.zoom, x, y)
        self.refresh()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        old = self.camera
        new = min(max(old.zoom * factor, ZOOMS[0]), ZOOMS[1])
        pivot = QPointF() if about is None else about - self._room.center()
        offset = pivot + (QPointF(old.x, old.y) - pivot) * (new / old.zoom)
        self.look(Camera(new, offset.x(), offset.y()))

    def fit(self) -> None:
        self.look(Camera())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.PAPER)
            zoom.enlarge(painter)
            painter.setClipRect(self._room.adjusted(0, HEADER, 0, -FOOTER))
            Picture(painter, self.places, self._session).paint()
            if self._to is not None and self._from in self.places.nodes:
                arrow(painter, QPointF(*self.places.nodes[self._from]), self._to, theme.SELECTED)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def _under(self, point: QPointF) -> NeuronIndex | WeightIndex | None:
        x, y = point.x(), point.y()
        if not HEADER <= y <= self._room.height() - FOOTER:
            return None
        hidden = partial(is_hidden, self._session)
        return self.places.node_at(x, y) or self.places.link_at(x, y, hidden)

    def _select(self, part: NeuronIndex | WeightIndex | None) -> None:
        if isinstance(part, WeightIndex):
            self._session.select_weight(part)
        elif part is None or not self.places.is_bias(part):
            self._session.select_neuron(part)

    def _items(self, part: NeuronIndex | WeightIndex | None, x: float, menu: QMenu) -> None:
        if isinstance(part, WeightIndex):
            network_menus.link_items(self._hub, self, part, menu)
        elif part is None:
            xs = self.places.xs
            layer = min(range(len(xs)), key=lambda k: abs(xs[k] - x))
            network_menus.layer_items(self._hub, self, layer, menu)
        elif self.places.is_bias(part):
            network_menus.bias_items(self._hub, part.layer + 1, menu)
            menu.addSeparator()
            network_menus.bias_form_items(self._hub, menu)
        else:
            network_menus.neuron_items(self._hub, self, part, menu)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton:
            self._grip, self._panned, self._to = zoom.point(event.position()), False, None
            node = self._under(self._grip)
            is_neuron = isinstance(node, NeuronIndex) and not self.places.is_bias(node)
            self._from = NeuronIndex(*node[:2]) if node and is_neuron else None

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        shapes, pixel = Qt.CursorShape, zoom.point(event.position())
        if self._grip is None:
            self.setCursor(shapes.PointingHandCursor if self._under(pixel) else shapes.ArrowCursor)
            return
        if self._from is not None:
            if self._to is not None or self._under(pixel) != self._from:
                self._to = pixel
                self.update()
            return
        moved = pixel - self._grip
        if self._panned or moved.manhattanLength() > 5:
            self._grip, self._panned = pixel, True
            self.setCursor(shapes.ClosedHandCursor)
            old = self.camera
            self.look(Camera(old.zoom, old.x + moved.x(), old.y + moved.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        grip, self._grip = self._grip, None
        self.unsetCursor()
        if self._from is not None and self._to is not None:
            self._to = None
            self.update()
            self._draw_link(self._from, self._under(zoom.point(event.position())))
            return
        if grip is None or self._panned:
            return
        part = self._under(grip)
        if isinstance(part, NeuronIndex) and self.places.is_bias(part):
            pop_up(self, zoom.actual(grip), partial(self._items, part, grip.x()))
        else:
            self._select(part)

    def _draw_link(self, start: NeuronIndex, end: NeuronIndex | WeightIndex | None) -> None:
        if not isinstance(end, NeuronIndex) or self.places.is_bias(end):
            return
        if not self._hub.document.network.wiring.has(start):  # it has since been removed
            return
        if self._hub.apply(tr("Draw link"), shape_edits.draw_link, start, end):
            self._select(self._hub.document.network.wiring.link(start, end))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        part = self._under(zoom.point(event.position()))
        if isinstance(part, WeightIndex):
            self._select(part)
            self._open(part)

    def _open(self, link: WeightIndex) -> None:
        if self._hub.document.network.layer(link.layer).links[link[1:]]:
            network_menus.ask_weight(self._hub, self, link)
        else:
            network_menus.toggle_link(self._hub, link)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        selection, pixel = self._session.selection, zoom.point(event.pos())
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        part = (selection.weight or selection.neuron) if by_key else self._under(pixel)
        self._select(part)
        pop_up(self, event.pos(), partial(self._items, part, pixel.x()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom(1.0015 ** event.angleDelta().y(), zoom.point(event.position()))

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            part = self._under(zoom.point(event.pos()))
            QToolTip.showText(event.globalPos(), tip(self._about(part)) if part else "", self)
            return True
        return super().event(event)

    def _about(self, part: NeuronIndex | WeightIndex) -> str:
        document = self._hub.document
        notation = document.notation
        if isinstance(part, WeightIndex):
            layer, name = document.network.dense(part.layer), notation.weight(part)
            if not layer.links[part[1:]]:
                return tr("{weight} is cut. Double-click to restore it.", weight=name)
            text = tr("{weight} = {value}\nDouble-click to set it; right-click for more.")
            return text.format(
                weight=name, value=exact(notation.sign(part) * layer.matrix[part[1:]])
            )
        if self.places.is_bias(part):
            return tr("A bias is the weight on an input that never changes. Click for its options.")
        if part.layer and self._session.restraint.predicting:
            return tr("Work this one out first.")
        signals = self._session.signals
        text = f"{notation.activation(part)} = {number(signals.a[part.layer][part.neuron], 6)}"
        if part.layer:
            z = number(signals.z[part.layer - 1][part.neuron], 6)
            text = f"{notation.of_neuron('z', part)} = {z}\n{text}"
        if not part.layer and notation.scaled and part.neuron < document.network.inputs:
            raw = number(self._session.x[part.neuron], 6)
            text = tr("{value}, scaled from {raw}", value=text, raw=raw)
        if part.layer == notation.depth and notation.scaled_output:
            raw = number(self._session.prediction[part.neuron], 6)
            text = f"{text}\n{notation.result(part)} = {raw}"
        hint = tr("Drag to another neuron to draw a link.")
        return "\n".join([notation.given_name(part), text, hint]).strip()
