"""A view as a picture: pixels for PNG and the clipboard, and lines and text for SVG and PDF."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QRect, QSizeF, Qt
from PySide6.QtGui import (
    QFontMetrics,
    QImage,
    QImageWriter,
    QPageSize,
    QPaintDevice,
    QPainter,
    QPdfWriter,
    QPicture,
    QRegion,
)
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractScrollArea,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QGraphicsItem,
    QGraphicsView,
    QHeaderView,
    QLineEdit,
    QSplitterHandle,
    QTabBar,
    QWidget,
)

from nnsim.gui.appearance import theme
from nnsim.gui.base import motion
from nnsim.gui.widgets.controls import Field
from nnsim.language import tr
from nnsim.project.atomic import replacing

KINDS = {tr("PNG picture"): ["*.png"], tr("SVG drawing"): ["*.svg"], tr("PDF document"): ["*.pdf"]}
SHARPNESS = 2
# Qt's arguments for drawing with no window. Windows and macOS always have a display, and their
# fonts are found only through it.
WITHOUT_DISPLAY = () if sys.platform in ("win32", "darwin") else ("-platform", "offscreen")
_CONTROLS = (
    QAbstractButton,
    QAbstractSlider,
    QAbstractSpinBox,
    QComboBox,
    QHeaderView,  # a table's headings are drawn as buttons
    QLineEdit,
    QSplitterHandle,
    QTabBar,
)
_NOWHERE = QRegion(-1, -1, 1, 1)  # an empty mask would count as none


def _controls(within: QWidget) -> Iterator[QWidget]:
    """What is only there to be used. Any widget can say so with the property "edits"."""
    for child in within.findChildren(QWidget, options=Qt.FindChildOption.FindDirectChildrenOnly):
        if child.isWindow() or not child.isVisibleTo(within):
            continue
        if child.property("edits") or isinstance(child, _CONTROLS):
            yield child
        else:
            yield from _controls(child)


def _is_in_sight(control: QWidget) -> bool:
    """Not scrolled away."""
    face = control.viewport() if isinstance(control, QHeaderView) else control
    return not face.visibleRegion().isEmpty()


def _reading(control: QWidget) -> str:
    """What a box or a row of tabs says of the view, which the picture keeps as plain text."""
    if control.property("edits"):
        return ""
    if isinstance(control, QTabBar):
        return control.tabText(control.currentIndex())
    if isinstance(control, QComboBox):
        return control.currentText()
    return control.text() if isinstance(control, Field) else ""


@contextmanager
def _posed(view: QWidget) -> Iterator[None]:
    """At rest, and without the caches that would turn lines to pixels.

    A widget that paints controls of its own defines `pose(posing)`, and leaves them out meanwhile.
    A whole window keeps its controls, and only its plots pose, so as to be drawn finely.
    """
    motion.finish_within(view)
    with ExitStack() as afterwards:
        for widget in (view, *view.findChildren(QGraphicsView if view.isWindow() else QWidget)):
            if pose := getattr(widget, "pose", None):
                pose(True)
                afterwards.callback(pose, False)
        for plot in view.findChildren(QGraphicsView):
            for item in plot.items():
                afterwards.callback(item.setCacheMode, item.cacheMode())
                item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
        yield


@contextmanager
def _masked(controls: list[QWidget]) -> Iterator[None]:
    """Hiding them would move the layout and the keyboard, and enter what is half typed."""
    with ExitStack() as afterwards:
        for control in controls:
            afterwards.callback(control.setMask, control.mask())
            control.setMask(_NOWHERE)
        yield


def _paint(view: QWidget, area: QRect, device: QPaintDevice) -> None:
    with _posed(view), QPainter(device) as painter:
        if view.isWindow():
            view.render(painter, QPoint(), area)
            return
        controls = list(_controls(view))
        in_sight = list(filter(_is_in_sight, controls))
        painter.translate(-area.topLeft())
        painter.fillRect(area, theme.PAPER)
        with _masked(controls):
            view.render(painter, area.topLeft(), area, QWidget.RenderFlag.DrawChildren)
        for corner in _scroll_corners(view):
            painter.fillRect(corner.adjusted(0, 0, 1, 1), theme.PAPER)
        for control in in_sight:
            painter.save()
            painter.translate(control.mapTo(view, QPoint()))
            painter.setClipRect(control.rect())
            painter.setFont(control.font())
            painter.setPen(theme.INK)
            if isinstance(control, QHeaderView):
                _write_headings(painter, control)
            else:
                _write_reading(painter, control)
            painter.restore()


def _scroll_corners(view: QWidget) -> Iterator[QRect]:
    """The square between two scroll bars, which is no widget, and so cannot be masked."""
    for each in view.findChildren(QAbstractScrollArea):
        if each.horizontalScrollBar().isVisible() and each.verticalScrollBar().isVisible():
            first = each.viewport().geometry().bottomRight()
            yield QRect(each.mapTo(view, first), each.mapTo(view, each.rect().bottomRight()))


def _write_reading(painter: QPainter, control: QWidget) -> None:
    font, area = control.font(), control.rect().adjusted(3, 0, 0, 0)
    font.setBold(isinstance(control, QTabBar))  # it is the card's title
    painter.setFont(font)
    metrics = QFontMetrics(font)
    text = metrics.elidedText(_reading(control), Qt.TextElideMode.ElideRight, area.width())
    painter.drawText(area, Qt.AlignmentFlag.AlignVCenter, text)


def _write_headings(painter: QPainter, header: QHeaderView) -> None:
    across = header.orientation() == Qt.Orientation.Horizontal
    for section in range(max(0, header.logicalIndexAt(0)), header.count()):
        start, size = header.sectionViewportPosition(section), header.sectionSize(section)
        area = QRect(start, 0, size, header.height())
        if not across:
            area = QRect(0, start, header.width(), size)
        if size and not area.intersects(header.rect()):
            return
        text = header.model().headerData(section, header.orientation())
        painter.fillRect(area.adjusted(0, 0, -1, -1), theme.DESK)
        painter.drawText(area, Qt.AlignmentFlag.AlignCenter, str(text or ""))


def image_of(view: QWidget, area: QRect | None = None, scale: float = SHARPNESS) -> QImage:
    """Of all of it, unless an `area` is given."""
    area = area or view.rect()
    image = QImage(area.size() * scale, QImage.Format.Format_RGB32)
    image.fill(theme.PAPER)  # the area may end within a pixel
    image.setDevicePixelRatio(scale)
    _paint(view, area, image)
    image.setDevicePixelRatio(1)
    return image


def _scrolled(view: QWidget) -> Iterator[QWidget]:
    """The viewports that show only a part of what they hold."""
    left_out = list(_controls(view))
    for each in view.findChildren(QAbstractScrollArea):
        scrolls = each.horizontalScrollBar().isVisible() or each.verticalScrollBar().isVisible()
        if scrolls and not any(control.isAncestorOf(each) for control in left_out):
            yield each.viewport()


def _drawing(view: QWidget, area: QRect) -> str:
    """Qt's SVG does not cut a widget off at its edges, so whatever scrolls is drawn apart."""
    from nnsim.gui.appearance.svg_fonts import with_font  # which is slow to load
    from nnsim.gui.widgets.svg_drawing import drawing_of, with_inset

    viewports = list(_scrolled(view))
    with _masked(viewports):
        # Painted directly, a child widget's clip would be written without the child's offset.
        _paint(view, area, recording := QPicture())
    drawing = drawing_of(recording, area.size(), view.accessibleName())
    for viewport in viewports:
        with _posed(view):
            _paint(viewport, viewport.rect(), recording := QPicture())
            place = QRect(viewport.mapTo(view, -area.topLeft()), viewport.size())
        drawing = with_inset(drawing, recording, place)
    return with_font(drawing)


def save_picture(view: QWidget, path: Path, area: QRect | None = None) -> None:
    area, buffer, kind = area or view.rect(), QBuffer(), path.suffix.lower()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if kind == ".svg":
        buffer.write(_drawing(view, area).encode())
    elif kind == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setResolution(view.logicalDpiX())
        inches = QSizeF(area.size()) / view.logicalDpiX()
        pdf.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(view.accessibleName())
        _paint(view, area, pdf)
    else:
        QImageWriter(buffer, b"png").write(image_of(view, area))
    with replacing(path) as stream:
        stream.write(buffer.data().data())
