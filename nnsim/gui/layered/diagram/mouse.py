"""The diagram under the mouse: links and inputs are dragged, and the background pans."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHideEvent,
    QMouseEvent,
    QPainter,
)
from PySide6.QtWidgets import QMenu, QToolTip

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import arrow
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered import network_menus
from nnsim.gui.widgets.controls import pop_up
from nnsim.language import tr
from nnsim.project.edits import shape_edits
from nnsim.project.viewmodels.dials import dial_of

from . import arcs, hints
from .canvas import Canvas
from .layout import FOOTER, HEADER, Camera, LayoutInputs, Part
from .turning import Entry, Turning

SLIP = 4  # pixels that the mouse may move in a click
Shape = Qt.CursorShape


@guarded
class MouseCanvas(Canvas):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.entry = Entry(hub, self)
        self._spot = QPointF()  # where the part is pointed at, or was taken hold of
        self._pressed = False
        # A press becomes one of three drags.
        self._turning: Turning | None = None
        self._panned_from: Camera | None = None
        self._link_end: QPointF | None = None

    # Pointing

    def _point_at(self, part: Part | None, spot: QPointF) -> None:
        if part != self.pointed or isinstance(part, WeightIndex):
            self.redraw()
        self.pointed, self._spot = part, spot
        self._hover(part)
        dial = dial_of(self._session, part)
        if dial is not None and not dial.refusal:
            self.setCursor(Shape.SizeVerCursor)
        else:
            self.setCursor(Shape.PointingHandCursor if part else Shape.ArrowCursor)

    def _hover(self, part: Part | None) -> None:
        """Other views then show the neuron, unless that would give a prediction away."""
        shown = isinstance(part, NeuronIndex) and not self._session.restraint.predicting
        self._hub.hover(NeuronIndex(*part[:2]) if part and shown else None)

    def leaveEvent(self, event: QEvent) -> None:
        if not self._pressed:
            self._point_at(None, QPointF())

    def _laid_out(self, old: LayoutInputs) -> None:
        super()._laid_out(old)
        new = self.places.plan
        if (old.wiring, old.biases) != (new.wiring, new.biases):
            self.entry.dismiss()
            self.let_go(cancelled=False)
        if (
            not self._pressed
            and self.pointed
            and replace(old, keep=new.keep, singled=new.singled) != new
        ):
            self._point_at(None, QPointF())

    def _place_of(self, part: Part, near: QPointF | None = None) -> QPointF:
        """Where a part's number is written, or would be."""
        if isinstance(part, NeuronIndex):
            return QPointF(*self.places.nodes.get(part, self._room.center().toTuple()))
        if label := next((label for label in self.labels if label.at == part), None):
            return label.box.center()
        if (course := self.places.course(part)) is None:
            return self._room.center()
        return QPointF(
            *(arcs.nearest(course, *near.toTuple()) if near else arcs.along(course, 0.5))
        )

    def _paint_gesture(self, painter: QPainter) -> None:
        part, places = self.pointed, self.places
        if self._link_end is not None and self._link_start in places.nodes:
            arrow(painter, QPointF(*places.nodes[self._link_start]), self._link_end, theme.SELECTED)
        elif part and self.entry.dial is None and (dial := dial_of(self._session, part)):
            centre = self._place_of(part, self._spot)
            if isinstance(part, NeuronIndex):
                centre -= QPointF(0, places.size(part) + hints.READOUT_HEIGHT / 2 + 5)
            elif not self._hub.document.network.layer(part.layer).links[part[1:]]:
                return
            elif all(label.at != part for label in self.labels):
                centre -= QPointF(0, hints.READOUT_HEIGHT)  # from under the cursor
            hints.paint_readout(painter, dial, centre, self._room.adjusted(0, HEADER, 0, -FOOTER))

    # Dragging

    @property
    def is_dragging(self) -> bool:
        drawing = self._pressed and self._link_end is not None
        return drawing or self._turning is not None or self._panned_from is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.RightButton and not self.is_dragging:
            self._drop_link()
            spot, left = zoom.point(event.position()), event.button() == Qt.MouseButton.LeftButton
            self._point_at(self.part_at(spot) if left else None, spot)
            self._pressed = True

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = zoom.point(event.position())
        if not event.buttons():
            self.let_go(cancelled=False)  # in case the release went elsewhere
            self._point_at(self.part_at(pixel), pixel)
            return
        moved = pixel - self._spot
        if not self._pressed or not (self.is_dragging or moved.manhattanLength() > SLIP):
            return
        if self._link_end is not None or self._draws_a_link(pixel):
            self._pull_link(pixel)
        elif self.is_dragging or self._take_hold():
            if self._turning is not None:
                fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
                self._turning.move(pixel.y(), fine)
            elif old := self._panned_from:
                self.look(Camera(old.zoom, old.x + moved.x(), old.y + moved.y()))

    def _draws_a_link(self, pixel: QPointF) -> bool:
        """Out of a neuron. An input's value is dragged up and down, so from it only sideways."""
        node, places = self.pointed, self.places
        if not isinstance(node, NeuronIndex) or places.is_bias(node):
            return False
        if dial_of(self._session, node) is None:
            return places.node_at(*pixel.toTuple()) != node
        across, down = (pixel - self._place_of(node)).toTuple()
        return across > min(0.7 * places.pitch, max(abs(down), places.size(node) + 20))

    def _take_hold(self) -> bool:
        part = self.pointed
        if part is None or (isinstance(part, NeuronIndex) and self.places.is_bias(part)):
            self._panned_from = self.camera
            self.setCursor(Shape.ClosedHandCursor)
        elif (dial := dial_of(self._session, part)) and dial.refusal:
            self._hub.refused.emit(dial.refusal)
            self._pressed = False
        elif dial:
            QToolTip.hideText()
            self._hover(None)  # the plot is to show what the drag does to the whole network
            self._turning = Turning(self._hub, dial, self._spot.y())
            if isinstance(part, WeightIndex):
                self._select(part)
        return self.is_dragging

    def _pull_link(self, pixel: QPointF) -> None:
        if self._link_end is None and isinstance(self.pointed, NeuronIndex):
            self._stop_turning(cancelled=True)
            self._link_start = self.pointed
            self.setCursor(Shape.CrossCursor)
        self._link_end = pixel
        self.redraw()

    def _drop_link(self) -> None:
        self._link_start = self._link_end = None
        self.redraw()

    def _stop_turning(self, cancelled: bool) -> None:
        if (turning := self._turning) is not None:
            self._turning = None
            turning.end(cancelled)

    def let_go(self, cancelled: bool) -> None:
        if not self._pressed:
            return
        camera, self._panned_from, self._pressed = self._panned_from, None, False
        self._drop_link()
        self._point_at(None, QPointF())
        self._stop_turning(cancelled)
        if cancelled and camera is not None:
            self.look(camera)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if not self._pressed or event.button() == Qt.MouseButton.RightButton:
            return
        part, dragged, start = self.pointed, self.is_dragging, self._link_start
        pixel = zoom.point(event.position())
        under = self.part_at(pixel)
        self.let_go(cancelled=False)
        if start is not None:
            self._draw_link(start, under)
        elif not dragged and isinstance(part, NeuronIndex) and self.places.is_bias(part):
            pop_up(self, zoom.actual(pixel), partial(self._items, part, pixel.x()))
        elif not dragged:
            self._select(part)
            self._point_at(part, pixel)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self.let_go(cancelled=False)
        self._point_at(None, QPointF())

    def hideEvent(self, event: QHideEvent) -> None:
        self.let_go(cancelled=False)
        self._point_at(None, QPointF())
        self.flow.finish()

    # Clicking

    def _select(self, part: Part | None) -> None:
        if isinstance(part, WeightIndex):
            self._session.select_weight(part)
        elif part is None or not self.places.is_bias(part):
            self._session.select_neuron(part)

    def _draw_link(self, start: NeuronIndex, end: Part | None) -> None:
        wiring = self._hub.document.network.wiring
        if not (isinstance(end, NeuronIndex) and wiring.has(start) and wiring.has(end)):
            return
        if self._hub.apply(tr("Draw link"), shape_edits.draw_link, start, end):
            self._select(self._hub.document.network.wiring.link(start, end))

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On what the first click selected, which may have brought another's number there."""
        part = self._session.selection.weight or self._session.selection.neuron
        if part and event.button() == Qt.MouseButton.LeftButton:
            self._open(part, zoom.point(event.position()))

    def _open(self, part: Part, near: QPointF | None = None) -> None:
        """Type its number; or restore it, if it is a link that is cut."""
        network, dial = self._hub.document.network, dial_of(self._session, part)
        if isinstance(part, WeightIndex) and not network.layer(part.layer).links[part[1:]]:
            network_menus.toggle_link(self._hub, part)
        elif dial is not None and dial.refusal:
            self._hub.refused.emit(dial.refusal)
        elif dial is not None:
            self.entry.open(dial, self._place_of(part, near))

    def _items(self, part: Part | None, x: float, menu: QMenu) -> None:
        if isinstance(part, WeightIndex):
            network_menus.link_items(self._hub, self, part, menu)
        elif part is None:
            xs = self.places.xs
            layer = min(range(len(xs)), key=lambda k: abs(xs[k] - x))
            network_menus.layer_items(self._hub, self, layer, menu)
        elif self.places.is_bias(part):
            if self._session.restraint.offers("shape"):
                network_menus.bias_items(self._hub, part.layer + 1, menu)
                menu.addSeparator()
            network_menus.bias_form_items(self._hub, menu)
        else:
            network_menus.neuron_items(self._hub, self, part, menu)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if self._pressed:
            return
        selection, pixel = self._session.selection, zoom.point(event.pos())
        by_key = event.reason() == QContextMenuEvent.Reason.Keyboard
        part = (selection.weight or selection.neuron) if by_key else self.part_at(pixel)
        self._select(part)
        pop_up(self, event.pos(), partial(self._items, part, pixel.x()))

    def _tip_at(self, point: QPointF) -> str:
        part = None if self._pressed else self.part_at(point)
        return hints.about(self._session, part) if part else ""
