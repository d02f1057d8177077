"""A view as a picture: pixels for PNG and the clipboard, and lines and text for SVG and PDF."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPoint, QSizeF
from PySide6.QtGui import QImage, QImageWriter, QPageSize, QPaintDevice, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.widgets.plots.base import Plot
from nnsim.language import tr
from nnsim.project.atomic import replacing

KINDS = {tr("PNG picture"): ["*.png"], tr("SVG drawing"): ["*.svg"], tr("PDF document"): ["*.pdf"]}
SHARPNESS = 2
# Qt's arguments for drawing with no window. Windows and macOS always have a display, and their
# fonts are found only through it.
WITHOUT_DISPLAY = () if sys.platform in ("win32", "darwin") else ("-platform", "offscreen")


@contextmanager
def _ready_for_picture(view: QWidget) -> Iterator[None]:
    """Without the buttons that only edit, or the caches that would turn lines to pixels."""
    tools = [w for w in view.findChildren(QWidget) if w.property("edits") and w.isVisible()]
    cached = [
        (item, item.cacheMode())
        for plot in view.findChildren(QGraphicsView)
        for item in plot.items()
        if item.cacheMode() != QGraphicsItem.CacheMode.NoCache
    ]
    plots = view.findChildren(Plot)
    for plot in plots:
        plot.pose(True)
    for tool in tools:
        tool.hide()
    for item, _ in cached:
        item.setCacheMode(QGraphicsItem.CacheMode.NoCache)
    try:
        yield
    finally:
        for plot in plots:
            plot.pose(False)
        for tool in tools:
            tool.show()
        for item, mode in cached:
            item.setCacheMode(mode)


def _paint(view: QWidget, device: QPaintDevice) -> None:
    with _ready_for_picture(view), QPainter(device) as painter:
        painter.fillRect(view.rect(), theme.PAPER)
        view.render(painter, QPoint(), renderFlags=QWidget.RenderFlag.DrawChildren)


def image_of(view: QWidget) -> QImage:
    image = QImage(view.size() * SHARPNESS, QImage.Format.Format_RGB32)
    image.setDevicePixelRatio(SHARPNESS)
    _paint(view, image)
    image.setDevicePixelRatio(1)
    return image


def save_picture(view: QWidget, path: Path) -> None:
    buffer, kind = QBuffer(), path.suffix.lower()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    if kind == ".svg":
        svg = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # the default cannot clip
        svg.setOutputDevice(buffer)
        svg.setResolution(view.logicalDpiX())
        svg.setSize(view.size())
        svg.setViewBox(view.rect())
        svg.setTitle(view.accessibleName())
        svg.setDescription("")
        _paint(view, svg)
    elif kind == ".pdf":
        pdf = QPdfWriter(buffer)
        pdf.setResolution(view.logicalDpiX())
        inches = QSizeF(view.size()) / view.logicalDpiX()
        pdf.setPageSize(
            QPageSize(inches, QPageSize.Unit.Inch, "", QPageSize.SizeMatchPolicy.ExactMatch)
        )
        pdf.setPageMargins(QMarginsF())
        pdf.setTitle(view.accessibleName())
        _paint(view, pdf)
    else:
        QImageWriter(buffer, b"png").write(image_of(view))
    with replacing(path) as stream:
        stream.write(buffer.data().data())
