"""What both diagrams are drawn on: a camera, and buttons over and under each layer."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt
from PySide6.QtGui import QHelpEvent, QPainter, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QToolTip, QWidget

from nnsim.gui.appearance import zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.controls import tip
from nnsim.language import tr

from .controls import LayerControls, Slot
from .layout import Camera

ZOOM_STEP = 1.3
PAN = 30  # pixels for each key


@guarded
class Surface(QWidget):
    zooms = 0.5, 12.0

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
        self._exporting = False
        self._controls: list[LayerControls] = []
        self.slots: list[Slot] = []
        self._controls_placed_for: object = None

    @property
    def _room(self) -> QRectF:
        return zoom.area_of(self)

    def refresh(self) -> None:
        raise NotImplementedError

    def restyle(self) -> None:
        self._controls_placed_for = None
        for controls in self._controls:
            controls.restyle()
        if self.isVisible():
            self.refresh()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.refresh()

    def pose(self, posing: bool) -> None:
        """For an exported picture, which has captions in place of the buttons, and no hints."""
        self._exporting = posing
        self.refresh()

    @property
    def is_dragging(self) -> bool:
        return False

    def _tip_at(self, point: QPointF) -> str:
        return ""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self._tip_at(zoom.point(event.pos()))
            QToolTip.showText(event.globalPos(), text and tip(text), self)
            return True
        if event.type() == QEvent.Type.ShortcutOverride and self.is_dragging:
            event.accept()  # an Undo or a Step now would split the drag in two
            return True
        return super().event(event)

    # The buttons

    def _new_controls(self, layer: int) -> LayerControls:
        return LayerControls(self._hub, self, layer)

    def _place_controls(self, slots: list[Slot]) -> None:
        network = self._hub.document.network
        layers = [(x.label, x.activation, x.parameters, x.train_biases) for x in network.layers]
        shown = slots, network.wiring, layers, network.dropouts, self._session.restraint
        if shown != self._controls_placed_for:
            self._controls_placed_for, self.slots = shown, slots
            while len(self._controls) < len(slots):
                self._controls.append(self._new_controls(len(self._controls)))
            for k, controls in enumerate(self._controls):
                controls.place(slots[k] if k < len(slots) else None)
            self.update()

    def _paint_captions(self, painter: QPainter) -> None:
        for controls, slot in zip(self._controls, self.slots, strict=False):
            controls.paint_captions(painter, slot)

    # The camera

    def _reach(self, magnified: float) -> tuple[float, float]:
        """How far the camera can move across and down before the network is out of sight."""
        return self._room.width() * magnified / 2, self._room.height() * magnified / 3

    def look(self, camera: Camera) -> None:
        across, down = self._reach(camera.zoom)
        x, y = min(max(camera.x, -across), across), min(max(camera.y, -down), down)
        self.camera = Camera(camera.zoom, x, y)
        self.refresh()

    def zoom(self, factor: float, about: QPointF | None = None) -> None:
        old = self.camera
        new = min(max(old.zoom * factor, self.zooms[0]), self.zooms[1])
        pivot = QPointF() if about is None else about - self._room.center()
        offset = pivot + (QPointF(old.x, old.y) - pivot) * (new / old.zoom)
        self.look(Camera(new, offset.x(), offset.y()))

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not self.is_dragging:
            self.zoom(1.0015 ** event.angleDelta().y(), zoom.point(event.position()))

    def pan(self, across: int, down: int) -> None:
        old = self.camera
        self.look(Camera(old.zoom, old.x - PAN * across, old.y - PAN * down))

    def fit(self) -> None:
        self.look(Camera())
