"""A plot of the samples on two of their inputs, in which things are dragged with the mouse."""

from collections.abc import Callable
from functools import partial
from math import hypot

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QHideEvent, QMouseEvent
from PySide6.QtWidgets import QMenu

from nnsim.core.analysis.geometry import Box, Point
from nnsim.core.arrays import Array
from nnsim.core.data.samples import Data
from nnsim.gui.appearance import zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import AnyTrainedHub
from nnsim.gui.base.motion import finish_within
from nnsim.gui.widgets.controls import pop_up
from nnsim.gui.widgets.plots.base import Plot
from nnsim.language import tr
from nnsim.project.edits import data_edits
from nnsim.project.lessons.lesson import Target
from nnsim.project.lessons.on_the_bench.targets import with_targets
from nnsim.text.reading.typed_numbers import rounded_to

Drag = Callable[[QPointF], None]

REACH = 7  # pixels within which a thing can be taken hold of


@guarded
class SamplePlane(Plot):
    def __init__(self, hub: AnyTrainedHub) -> None:
        super().__init__("input_space")
        self.setAccessibleName(tr("Input space"))
        self.setMinimumSize(220, 100)
        self.set_left_width(34)
        self.box.sigYRangeChanged.connect(self.widen_left_axis)
        self.box.setLimits(
            xMin=-1e40, xMax=1e40, yMin=-1e40, yMax=1e40, minXRange=1e-32, minYRange=1e-32
        )
        self.hub, self.session = hub, hub.session
        self.tool = "move"
        self.new_class = 0  # of the points that are added
        self.targets: tuple[Target, ...] = ()
        self._fitted: object = None
        self._drag: Drag | None = None
        self._pressed = QPointF()
        self._holding = False

    # What each kind supplies

    def _take_hold(self, pixel: QPointF) -> Drag | None:
        """What dragging from here does; None where it pans."""
        raise NotImplementedError

    def _edits(self, drag: Drag) -> bool:
        """A run waits for a drag that does."""
        raise NotImplementedError

    def _hover(self, pixel: QPointF) -> None:
        raise NotImplementedError

    def _select_nothing(self) -> None:
        raise NotImplementedError

    def _items(self, pixel: QPointF, menu: QMenu) -> None:
        """Of the menu at that place."""
        raise NotImplementedError

    # What is in view

    def _follow_data(self, old: Data, axes: tuple[int, ...], points: Array) -> bool:
        """Whether to fit the view: to new data, but not while points are edited within it."""
        data, subject = self.hub.document.data, (self.session.opened, axes)
        recipe = data.recipe
        if self._fitted is not None and self._drag is not None:
            return False
        outside = not self.frame().box.holds(points)
        made_anew = recipe is not None and recipe != old.recipe
        made_anew |= recipe is None and data.names != old.names  # as when a table is imported
        is_new, self._fitted = subject != self._fitted, subject
        return is_new or made_anew or (outside and self.tool == "move")

    def _follow_targets(self, axes: tuple[int, ...]) -> bool:
        """Whether to fit the view to new ones. They lie in the plane of the first two inputs."""
        old = self.targets
        self.targets = self.hub.targets("input_space") if axes in ((0,), (0, 1)) else ()
        return self.targets != old and bool(self.targets)

    def _show_box(self, box: Box, same_units: bool) -> None:
        """Equal scales keep angles and distances true, unless the inputs' own are far apart."""
        box = with_targets(box, self.targets)
        ratio = (box.right - box.left) / (box.top - box.bottom)
        self.box.setAspectLocked(same_units and 0.1 < ratio < 10)
        self.fit_left_axis(box, 34)
        self.box.setRange(xRange=box[:2], yRange=box[2:], padding=0)
        self.widen_left_axis()

    # The mouse

    def _point(self, pixel: QPointF) -> Point:
        frame = self.frame()
        u, v = frame.point(pixel)
        return rounded_to(u, 3 / frame.x_scale), rounded_to(v, 3 / frame.y_scale)

    def _with_sample(self, act: Callable[[int], None]) -> None:
        if (sample := self.session.selection.sample) is None:
            self.hub.refused.emit(tr("Select a sample first: click it, or press N."))
        else:
            act(sample)

    def _delete(self, sample: int) -> None:
        self.hub.apply(tr("Delete sample"), data_edits.delete_samples, [sample])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self.setFocus()
        finish_within(self)
        if event.button() == Qt.MouseButton.RightButton:
            return
        self._pressed = zoom.point(event.position())
        on_plot = self.frame().rect.contains(self._pressed)
        if on_plot and event.button() == Qt.MouseButton.LeftButton:
            self._drag = self._take_hold(self._pressed)
        if self._drag is None:
            super().mousePressEvent(event)
        elif self._edits(self._drag) and not self._holding:
            self._holding = True
            self.hub.held.emit(True)

    def _let_go(self) -> None:
        self._drag = None
        self.redraw()
        if self._holding:
            self._holding = False
            self.hub.held.emit(False)

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()
        super().hideEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        pixel = zoom.point(event.position())
        if self._drag is not None:
            # A click that slips by a pixel selects; it must not move a point off (1, 1).
            if self._pressed.isNull() or apart(pixel, self._pressed) > 3:
                self._pressed, rect = QPointF(), self.frame().rect
                x = min(max(pixel.x(), rect.left() + 2), rect.right() - 2)
                self._drag(QPointF(x, min(max(pixel.y(), rect.top() + 2), rect.bottom() - 2)))
            return
        super().mouseMoveEvent(event)
        if not event.buttons():
            self._hover(pixel)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is not None:
            self._let_go()
        elif event.button() != Qt.MouseButton.RightButton:
            super().mouseReleaseEvent(event)
            if apart(zoom.point(event.position()), self._pressed) <= 3:
                self._select_nothing()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._let_go()  # the menu would take the button's release
        pop_up(self.viewport(), event.pos(), partial(self._items, zoom.point(event.pos())))


def apart(a: QPointF, b: QPointF) -> float:
    return hypot(a.x() - b.x(), a.y() - b.y())
