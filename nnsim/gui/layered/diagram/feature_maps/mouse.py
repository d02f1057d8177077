"""The maps under the mouse: cells are pointed at, filters dragged, and the background pans."""

from functools import partial

from PySide6.QtCore import QEvent, QPointF, Qt
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QHideEvent,
    QMouseEvent,
)
from PySide6.QtWidgets import QToolTip

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.gui.appearance import zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered import network_menus
from nnsim.gui.layered.diagram import hints
from nnsim.gui.layered.diagram.layout import Camera, Part
from nnsim.gui.layered.diagram.mouse import SLIP
from nnsim.gui.layered.diagram.turning import Entry, Turning
from nnsim.gui.widgets.controls import pop_up
from nnsim.project.viewmodels.dials import WeightDial, why_weights_are_fixed
from nnsim.project.viewmodels.pictures.feature_maps import Maps

from .canvas import FeatureMapCanvas

Cursor = Qt.CursorShape


@guarded
class MouseFeatureMapCanvas(FeatureMapCanvas):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.entry = Entry(hub, self)
        self.entry.setObjectName("filter_entry")
        self._press: QPointF | None = None
        # A press on a weight turns it, and one on the background pans.
        self._turning: Turning | None = None
        self._panned_from: Camera | None = None

    # Pointing

    def _point_at(self, part: Part | None) -> None:
        if part != self.pointed:
            self.pointed = part
            self.redraw()
        shown = isinstance(part, NeuronIndex) and not self._session.restraint.predicting
        self._hub.hover(NeuronIndex(*part[:2]) if part and shown else None)
        if isinstance(part, WeightIndex) and not why_weights_are_fixed(self._session.restraint):
            self.setCursor(Cursor.SizeVerCursor)
        else:
            self.setCursor(Cursor.PointingHandCursor if part else Cursor.ArrowCursor)

    def _laid_out(self) -> None:
        self.entry.dismiss()
        if self._panned_from is None:
            self._let_go(cancelled=False)

    def leaveEvent(self, event: QEvent) -> None:
        if self._press is None:
            self._point_at(None)

    def _select(self, part: Part | None) -> None:
        if isinstance(part, WeightIndex):
            self._session.select_weight(part)
        else:
            self._session.select_neuron(part)

    # Dragging

    @property
    def is_dragging(self) -> bool:
        return self._turning is not None or self._panned_from is not None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.RightButton or self.is_dragging:
            return
        self.slide.stop()
        self._press = zoom.point(event.position())
        left = event.button() == Qt.MouseButton.LeftButton
        self._point_at(self.places.part_at(self._press) if left else None)
        if self.pointed:
            self._select(self.pointed)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = zoom.point(event.position())
        if self._press is None or not event.buttons():
            if self._press is not None:  # the release went elsewhere
                self._let_go(cancelled=False)
            self._point_at(None if self.slide.running else self.places.part_at(pixel))
            return
        moved = pixel - self._press
        if not self.is_dragging and moved.manhattanLength() > SLIP:
            self._take_hold(self._press)
        if self._turning is not None:
            fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
            self._turning.move(pixel.y(), fine)
        elif old := self._panned_from:
            self.look(Camera(old.zoom, old.x + moved.x(), old.y + moved.y()))
        elif isinstance(under := self.places.part_at(pixel), NeuronIndex) and self._press:
            self._point_at(under)
            self._select(under)

    def _take_hold(self, press: QPointF) -> None:
        """When zoomed in there may be no background in sight, so then the maps pan too."""
        if isinstance(self.pointed, WeightIndex):
            dial = WeightDial(self._session, self.pointed)
            if dial.refusal:
                self._hub.refused.emit(dial.refusal)
                self._press = None
            else:
                QToolTip.hideText()
                self._turning = Turning(self._hub, dial, press.y())
        elif self.pointed is None or self.camera.zoom > 1:
            self._panned_from = self.camera
            self.setCursor(Cursor.ClosedHandCursor)

    def _let_go(self, cancelled: bool) -> None:
        turning, camera = self._turning, self._panned_from
        self._press = self._turning = self._panned_from = None
        self._point_at(None)
        if turning is not None:
            turning.end(cancelled)
        if cancelled and camera is not None:
            self.look(camera)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._press is not None and event.button() != Qt.MouseButton.RightButton:
            if self.pointed is None and not self.is_dragging:
                self._select(None)
            self._let_go(cancelled=False)

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._let_go(cancelled=False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go(cancelled=False)
        self.slide.stop()

    # Clicking

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        part = self.places.part_at(zoom.point(event.position()))
        if isinstance(part, WeightIndex) and event.button() == Qt.MouseButton.LeftButton:
            self._type(part)

    def _place_of(self, part: Part | None) -> QPointF:
        box = self.places.box_of(part) if part else None
        return (box or self._room).center()

    def _type(self, at: WeightIndex) -> None:
        if (dial := WeightDial(self._session, at)).refusal:
            self._hub.refused.emit(dial.refusal)
        else:
            self.entry.open(dial, self._place_of(at))

    def _menu(self, layer: int, spot: QPointF) -> None:
        pop_up(self, zoom.actual(spot), partial(network_menus.layer_items, self._hub, self, layer))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pixel, chosen = zoom.point(event.pos()), self._session.selection.neuron
        if chosen and event.reason() == QContextMenuEvent.Reason.Keyboard:
            pixel = self._place_of(chosen)
        if self._press is None:
            self._menu(self.places.layer_at(pixel.x()), pixel)

    def _tip_at(self, point: QPointF) -> str:
        """A tooltip would only cover a close-up, which says more."""
        part = self.places.part_at(point) if self._press is None else None
        if isinstance(part, WeightIndex):
            return hints.about(self._session, part)
        return Maps(self._session).about(part) if part and self.lens is None else ""
