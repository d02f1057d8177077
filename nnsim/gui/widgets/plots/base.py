"""A pyqtgraph plot with fixed ranges, which its view paints in pixels."""

from collections.abc import Callable
from math import floor, log10

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPainterPath, QTransform
from PySide6.QtWidgets import QGraphicsItem, QWidget

from nnsim.core.analysis.geometry import Box, Point
from nnsim.core.arrays import Array
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import LEFT, RIGHT, text_width, write
from nnsim.gui.base import keys, spots
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import Key
from nnsim.gui.base.spots import Spot
from nnsim.gui.widgets.controls import named
from nnsim.language import tr
from nnsim.text.words import word

from .key import broken


class Frame:
    """Converts between a plot's own coordinates and the pixels of its viewport."""

    def __init__(self, box: Box, rect: QRectF) -> None:
        self.box, self.rect = box, rect
        self.x_scale = max(1.0, rect.width()) / (box.right - box.left)
        self.y_scale = max(1.0, rect.height()) / (box.top - box.bottom)
        self._left, self._bottom = rect.left(), rect.bottom()

    def pixel(self, point: Point) -> QPointF:
        x = self._left + (point[0] - self.box.left) * self.x_scale
        y = self._bottom - (point[1] - self.box.bottom) * self.y_scale
        # Qt cannot draw much beyond ±30,000, which is far out of sight anyway.
        return QPointF(min(max(x, -3e4), 3e4), min(max(y, -3e4), 3e4))

    def pixels(self, points: Array) -> Array:
        """`pixel` for each row of `points`."""
        with np.errstate(all="ignore"):
            offsets = (points - (self.box.left, self.box.bottom)) * (self.x_scale, -self.y_scale)
        pixels: Array = np.fmin(np.fmax(offsets + np.array([self._left, self._bottom]), -3e4), 3e4)
        return pixels

    def path(self, points: Array, connect: str) -> QPainterPath:
        """Through the rows of `points`: "all" in one line, or in "pairs"."""
        path: QPainterPath = pg.arrayToQPath(
            *self.pixels(points).T, connect=connect, finiteCheck=False
        )
        return path

    def moved_by_key(self, point: Point, across: int, down: int) -> Point:
        """An arrow key's move: to the next round number, a few pixels on."""

        def moved(value: float, by: int, scale: float) -> float:
            step = round_up(8 / scale)
            return float(f"{(round(value / step) + by) * step:.12g}") if by else value

        return moved(point[0], across, self.x_scale), moved(point[1], -down, self.y_scale)

    def point(self, pixel: QPointF) -> Point:
        return (
            self.box.left + (pixel.x() - self._left) / self.x_scale,
            self.box.bottom + (self._bottom - pixel.y()) / self.y_scale,
        )


def round_up(value: float) -> float:
    """The next of 1, 2, 5, 10, …, so that the axes seldom move."""
    power = 10.0 ** floor(log10(value))
    return next(step * power for step in (1, 2, 5, 10) if step * power >= value * (1 - 1e-12))


def _plot(owner: QWidget) -> "Plot":
    return owner if isinstance(owner, Plot) else owner.findChildren(Plot)[0]


ZOOM_KEYS = (
    Key("Alt+Arrows", tr("Pan"), lambda owner, across, down: _plot(owner).pan(across, down)),
    Key("+", tr("Zoom in"), lambda owner: _plot(owner).magnify(1.3)),
    Key("-", tr("Zoom out"), lambda owner: _plot(owner).magnify(1 / 1.3)),
)


def keep_picture(item: QGraphicsItem) -> None:
    """For an item that seldom changes, and that is slow to paint."""
    item.setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)


@guarded
class Axis(pg.AxisItem):
    def tickStrings(self, values: list[float], scale: float, spacing: float) -> list[str]:
        """With a true minus sign, as every other number has."""
        return [text.replace("-", "−") for text in super().tickStrings(values, scale, spacing)]


@guarded
class Plot(pg.PlotWidget):
    """Ranges are fixed, since auto-ranging paints twice."""

    def __init__(self, name: str) -> None:
        axes = {side: Axis(side) for side in ("left", "bottom")}
        super().__init__(background=theme.PAPER, enableMenu=False, axisItems=axes)
        named(self, name, word(name).capitalize())
        self.setProperty("plot", True)  # so its view describes it
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        item = self.getPlotItem()
        item.hideButtons()
        # Left to the garbage collector, these can go while Qt holds a lock, and then it deadlocks.
        item.ctrlMenu.setParent(self, Qt.WindowType.Popup)
        item.stateGroup.setParent(self)
        item.layout.setContentsMargins(2, 2, 8, 2)
        self.box = item.getViewBox()
        self.box.disableAutoRange()
        for axis in axes.values():
            axis.setStyle(tickLength=3, maxTickLevel=0, hideOverlappingLabels=True)
            axis.enableAutoSIPrefix(False)
            keep_picture(axis)
        self._left_width = 44.0
        self.posing = False
        self._style_axes()

    def _style_axes(self) -> None:
        item = self.getPlotItem()
        for axis in map(item.getAxis, ("left", "bottom")):
            axis.setPen(theme.FAINT, width=max(1, round(theme.density())))
            axis.setTextPen(theme.MUTED)
            axis.setStyle(tickFont=theme.font(zoom.px(theme.SMALL)))
        item.getAxis("bottom").setHeight(zoom.px(20))
        self.set_left_width(self._left_width)

    def set_left_width(self, width: float) -> None:
        self._left_width = width
        self.getPlotItem().getAxis("left").setWidth(zoom.px(width))

    def restyle(self) -> None:
        self.setBackground(theme.PAPER)
        self._style_axes()
        for item in self.items():
            item.update()

    def _area(self) -> QRectF:
        rect: QRectF = self.viewportTransform().mapRect(self.box.mapRectToScene(self.box.rect()))
        return rect

    def frame(self) -> Frame:
        (left, right), (bottom, top) = self.box.viewRange()
        rect = self._area()
        if theme.look.zoom != 1:
            rect = QRectF(zoom.point(rect.topLeft()), zoom.point(rect.bottomRight()))
        return Frame(Box(float(left), float(right), float(bottom), float(top)), rect)

    def fit_left_axis(self, box: Box, least: int) -> None:
        """pyqtgraph leaves out the numbers that are too wide for the left axis."""
        reach = max(abs(box.bottom), abs(box.top))
        widest = f"{float(f'{reach:.1g}'):g}" if reach >= 1 else f"{1.1 * reach:.2g}"
        widest = (f"-{widest}" if box.bottom < 0 else widest).replace("-", "−")
        needed = text_width(widest, theme.SMALL) + 12
        self.set_left_width(max(least, round(needed)))

    def widen_left_axis(self) -> None:
        """For the numbers that zooming brings. It never narrows, which could bring others."""
        axis, (bottom, top) = self.getPlotItem().getAxis("left"), self.box.viewRange()[1]
        for spacing, values in axis.tickValues(bottom, top, max(1, self.box.height()))[:1]:
            for text in axis.tickStrings(values, 1, spacing):
                if (needed := round(text_width(text, theme.SMALL) + 12)) > self._left_width:
                    self.set_left_width(needed)

    def way_back(self) -> Callable[[], None]:
        """A function that shows again just what is in view now."""
        (across, up), width = self.box.targetRange(), self._left_width
        ratio = self.box.state["aspectLocked"]

        def go_back() -> None:
            self.box.setAspectLocked(bool(ratio))
            self.box.setRange(xRange=across, yRange=up, padding=0)
            self.set_left_width(width)

        return go_back

    def pose(self, posing: bool) -> None:
        """Before and after it is painted into a picture."""
        self.posing = posing

    def redraw(self) -> None:
        """Through the viewport, not the scene, so as to join the other views' repaint."""
        # The scene paints a little beyond the area, for smooth edges.
        self.viewport().update(self._area().toAlignedRect().adjusted(-2, -2, 2, 2))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys.answer(self, event)

    def pan(self, across: int, down: int) -> None:
        box = self.frame().box
        self.box.translateBy(
            x=across * (box.right - box.left) / 10, y=down * (box.bottom - box.top) / 10
        )

    def spots(self, point: Point, radius: float = 15) -> list[Spot]:
        frame = self.frame()
        pixel = frame.pixel(point)
        return [spots.disc(self.viewport(), pixel, radius)] if frame.rect.contains(pixel) else []

    def reveal(self, point: Point) -> None:
        """Zoom out until it is in view."""
        if not self.spots(point):
            box = self.frame().box.holding(np.array([point]))
            self.box.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    def magnify(self, factor: float) -> None:
        self.box.scaleBy((1 / factor, 1 / factor))

    def close(self) -> bool:
        return QWidget.close(self)  # pyqtgraph's own raises the second time


@guarded
class Overlay(pg.GraphicsObject):
    """A sheet over the whole plot that is painted in pixels, so that pens keep their width."""

    def __init__(self, plot: Plot, depth: int, draw: Callable[[QPainter, Frame], None]) -> None:
        super().__init__()
        self._plot, self._draw = plot, draw
        self._rect = QRectF()
        self.setParentItem(plot.box)
        self.setZValue(depth)
        plot.box.sigResized.connect(self._resize)
        plot.box.sigRangeChanged.connect(self._resize)

    def _resize(self) -> None:
        self.prepareGeometryChange()
        self._rect = self._plot.box.rect()
        self.update()

    def boundingRect(self) -> QRectF:
        return self._rect

    def paint(self, painter: QPainter, *_: object) -> None:
        frame = self._plot.frame()
        shift = QTransform.fromTranslate(-frame.rect.left(), -frame.rect.top())
        zoom.enlarge(painter)
        painter.setWorldTransform(shift, combine=True)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._draw(painter, frame)


@guarded
class Chart(Plot):
    """A plot that its view paints. The wheel zooms it only if `zooms` is set."""

    pointed = Signal(object, bool)  # a pixel pressed or dragged over, and whether just pressed

    def __init__(
        self, name: str, draw: Callable[[QPainter, Frame], None], zooms: bool = False
    ) -> None:
        super().__init__(name)
        self.setMinimumSize(140, 90)
        self.box.setMouseEnabled(zooms, zooms)
        if zooms:
            self.box.sigYRangeChanged.connect(self.widen_left_axis)
        self.box.setLimits(
            xMin=-1e120, xMax=1e120, yMin=-1e120, yMax=1e120, minXRange=1e-32, minYRange=1e-32
        )
        self._layer = Overlay(self, 200, draw)
        self.shown: Box | None = None

    def show_box(self, box: Box) -> None:
        if box != self.shown:
            self.shown = box
            self.fit_left_axis(box, 44)
            self.box.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    def way_back(self) -> Callable[[], None]:
        shown, to_its_range = self.shown, super().way_back()

        def go_back() -> None:
            self.shown = shown
            to_its_range()

        return go_back

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._point(event, True)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self._point(event, True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._point(event, False)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        event.accept()

    def _point(self, event: QMouseEvent, pressed: bool) -> None:
        left = event.buttons() & Qt.MouseButton.LeftButton
        if left and self.frame().rect.contains(pixel := zoom.point(event.position())):
            self.pointed.emit(pixel, pressed)


def name_axes(painter: QPainter, frame: Frame, across: str, up: str) -> None:
    """In two corners. A long name is written smaller, and if need be on several lines."""
    rect, plate = frame.rect, theme.veil(190) if len(across + up) > 4 else None
    width = rect.width() - 14
    size = theme.TEXT_SIZE if max(map(text_width, (across, up))) <= width else theme.SMALL
    for k, text in enumerate(broken(across, width, size)[::-1]):
        x, y = rect.right() - 5, rect.bottom() - 11 - 14 * k
        write(painter, x, y, text, align=RIGHT, size=size, plate=plate)
    for k, text in enumerate(broken(up, width, size)):
        x, y = rect.left() + 6, rect.top() + 10 + 14 * k
        write(painter, x, y, text, align=LEFT, size=size, plate=plate)
