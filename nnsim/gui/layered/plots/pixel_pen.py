"""Drawing on a picture so small that each pixel is set by itself."""

import numpy as np
from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Point
from nnsim.core.arrays import Array
from nnsim.core.data.samples import Data
from nnsim.gui.appearance import theme
from nnsim.gui.widgets.plots.images import paper_and_ink

LONGEST_SIDE = 12
FULL = -1  # the last of the shades


def has_few_pixels(data: Data) -> bool:
    return data.image is not None and max(data.image) <= LONGEST_SIDE


def blank(data: Data) -> Array:
    return np.full(data.inputs.shape[1], paper_and_ink(data)[0])


def _pixel(data: Data, x: Array, point: Point) -> Array:
    """A view of its channels. The point is in shares of the picture, from the top left."""
    assert data.shape is not None
    _, rows, columns = data.shape
    row, column = min(int(point[1] * rows), rows - 1), min(int(point[0] * columns), columns - 1)
    return x.reshape(data.shape)[:, row, column]


def _shades(data: Data) -> Array:
    """A row of channels for each: blank first, and full last. In colour, red, green and blue."""
    assert data.shape is not None
    (paper, ink), channels = paper_and_ink(data), data.shape.channels
    primaries = np.where(np.eye(3), max(paper, ink), min(paper, ink))
    return np.array([[paper] * channels, *primaries[: 3 if channels == 3 else 0], [ink] * channels])


def next_shade(data: Data, x: Array, point: Point) -> int:
    """The one after that which the pixel is nearest to."""
    distances = np.abs(_shades(data) - _pixel(data, x, point)).sum(axis=1)
    return int(distances.argmin() + 1) % len(distances)


def painted(data: Data, x: Array, point: Point, shade: int) -> Array:
    x = x.copy()
    _pixel(data, x, point)[:] = _shades(data)[shade]
    return x


def paint_grid(painter: QPainter, square: QRectF, rows: int, columns: int) -> None:
    side = square.height() / rows
    painter.setPen(theme.pen(theme.RULE, 0))
    for k in range(1, rows):
        painter.drawLine(QLineF(square.topLeft(), square.topRight()).translated(0, k * side))
    for k in range(1, columns):
        painter.drawLine(QLineF(square.topLeft(), square.bottomLeft()).translated(k * side, 0))
