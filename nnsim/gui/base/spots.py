"""Where a view has drawn the thing that a lesson's text points at."""

from collections.abc import Iterable
from itertools import pairwise
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainterPath, QPainterPathStroker
from PySide6.QtWidgets import QWidget


class Spot(NamedTuple):
    widget: QWidget
    shape: QPainterPath
    zooms: bool = True  # it lies within `zoom.area_of` the widget, and not in Qt's own pixels


def disc(widget: QWidget, centre: QPointF, radius: float) -> Spot:
    shape = QPainterPath()
    shape.addEllipse(centre, radius, radius)
    return Spot(widget, shape)


def box(widget: QWidget, rect: QRectF, margin: float = 0, corner: float = 5) -> Spot:
    shape = QPainterPath()
    shape.addRoundedRect(rect.adjusted(-margin, -margin, margin, margin), corner, corner)
    return Spot(widget, shape)


def part(widget: QWidget, rect: QRect) -> Spot:
    """Of a rectangle as Qt gives it."""
    return box(widget, QRectF(rect))._replace(zooms=False)


def whole(widget: QWidget) -> Spot:
    return part(widget, widget.rect())


def band(widget: QWidget, points: Iterable[QPointF], width: float = 16) -> Spot:
    """Along a link."""
    line, stroker = QPainterPath(), QPainterPathStroker()
    for start, end in pairwise(points):
        if not line.elementCount():
            line.moveTo(start)
        line.lineTo(end)
    stroker.setWidth(width)
    stroker.setCapStyle(Qt.PenCapStyle.RoundCap)
    stroker.setJoinStyle(Qt.PenJoinStyle.RoundJoin)
    return Spot(widget, stroker.createStroke(line).simplified())
