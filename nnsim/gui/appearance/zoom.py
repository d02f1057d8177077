"""Enlarging the window by `theme.look.zoom`.

Code is written in the pixels of the usual size. The fonts and size limits that a widget is built
with are scaled here. What paints itself does so through `painter`, within `area_of`.
"""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QPoint, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QPainter
from PySide6.QtWidgets import QWidget

from . import theme

UNLIMITED = 2**24 - 1  # Qt's maximum size


def px(length: float) -> int:
    """For a size that is given to Qt after the widget is built."""
    return round(length * theme.look.zoom)


def area_of(widget: QWidget) -> QRectF:
    return QRectF(0, 0, widget.width() / theme.look.zoom, widget.height() / theme.look.zoom)


def point(position: QPointF | QPoint) -> QPointF:
    """Where the mouse is, within `area_of`."""
    return QPointF(position) / theme.look.zoom


def actual(position: QPointF) -> QPoint:
    return (position * theme.look.zoom).toPoint()


def enlarge(painter: QPainter) -> None:
    if (zoom := theme.look.zoom) != 1:
        painter.scale(zoom, zoom)


def painter(widget: QWidget) -> QPainter:
    enlarge(result := QPainter(widget))
    return result


def scaled(size: QSize) -> QSize:
    return QSize(*(min(px(n), UNLIMITED) for n in size.toTuple()))


def _font(font: QFont) -> QFont:
    result = QFont(font)
    if font.pixelSize() > 0:
        result.setPixelSize(px(font.pixelSize()))
    return result


def fit(widget: QWidget) -> None:
    """Scale the font and size limits that it was built with, unless it has changed them since."""
    widget.setProperty("zoomed", True)
    parts: dict[str, Callable[[Any], Any]] = {}
    if not (widget.isWindow() and widget.isVisible()):  # whose limits are its layout's by now
        parts |= {"maximumSize": scaled, "minimumSize": scaled}
    if widget.testAttribute(Qt.WidgetAttribute.WA_SetFont):
        parts["font"] = _font
    for name, enlarged in parts.items():
        now, usual = widget.property(name), widget.property(f"usual_{name}")
        if usual is None:
            widget.setProperty(f"usual_{name}", usual := now)
        elif now != widget.property(f"zoomed_{name}"):
            continue
        if (wanted := enlarged(usual)) != now:
            widget.setProperty(name, wanted)
        widget.setProperty(f"zoomed_{name}", widget.property(name))
