"""All the samples of a plot in which they hold still."""

from math import ceil

import numpy as np
from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from nnsim.core.arrays import Array, Indices
from nnsim.core.training.state import BaseState
from nnsim.gui.appearance import theme

from .base import Frame
from .points import DOT, PointStyle, marker_size, stamp_points, styles_of, trace_points
from .shading import as_image

FEW = 40  # they are quicker to stamp each time than to copy from a picture


class Scatter:
    """Their picture is kept, so that a repaint costs the same however many they are."""

    def __init__(self, state: BaseState, points: Array) -> None:
        self._points, self._size = points, marker_size(len(points))
        self._styles, self._groups = styles_of(state)
        self._picture = QImage()
        self._made_for: object = None

    def paint(self, painter: QPainter, frame: Frame, as_outlines: bool = False) -> None:
        """Outlines are slow, but stay sharp in an exported drawing."""
        rect, size = frame.rect, self._size
        if as_outlines and size > DOT:
            trace_points(painter, frame.pixels(self._points), self._styles, self._groups, size)
        elif len(self._points) <= FEW:
            stamp_points(painter, frame.pixels(self._points), self._styles, self._groups, size)
        else:
            if (frame.box, rect) != self._made_for:
                self._made_for, self._picture = (frame.box, rect), self._drawn(frame)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, False)
            painter.drawImage(rect.topLeft(), self._picture)

    def _drawn(self, frame: Frame) -> QImage:
        width, height, density = frame.rect.width(), frame.rect.height(), theme.density()
        pixels = Frame(frame.box, QRectF(0, 0, width, height)).pixels(self._points)
        columns, rows = (max(1, ceil(side * density)) for side in (width, height))
        if self._size == DOT:
            side = round(DOT * density)
            picture = _dots(pixels * density, self._styles, self._groups, rows, columns, side)
            picture.setDevicePixelRatio(density)
            return picture
        picture = QImage(columns, rows, QImage.Format.Format_ARGB32_Premultiplied)
        picture.setDevicePixelRatio(density)
        picture.fill(Qt.GlobalColor.transparent)
        with QPainter(picture) as painter:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            stamp_points(painter, pixels, self._styles, self._groups, self._size)
        return picture


def _dots(
    pixels: Array, styles: list[PointStyle], groups: Indices, rows: int, columns: int, side: int
) -> QImage:
    """Too small to have shapes, so NumPy sets their pixels. A hollow one is pale instead."""
    x, y = (pixels + side / 2).astype(np.intp).T
    seen = (x >= 0) & (x < columns + side) & (y >= 0) & (y < rows + side)
    kind = np.min_scalar_type(len(styles))
    corners = np.zeros((rows + side, columns + side), dtype=kind)
    corners[y[seen], x[seen]] = groups[seen] + 1
    numbers = np.zeros((rows, columns), dtype=kind)
    # The middle goes last, so that where dots crowd, each class gets its fair share of pixels.
    for down, across in sorted(np.ndindex(side, side), key=lambda at: at == (side // 2,) * 2):
        shifted = corners[down : down + rows, across : across + columns]
        numbers *= shifted == 0
        numbers += shifted
    colours = [theme.mix(QColor(x.edge), 0.5) if x.hollow else QColor(x.fill) for x in styles]
    table = np.array([0, *(colour.rgb() for colour in colours)], dtype=np.uint32)
    return as_image(table.take(numbers), clear=True)
