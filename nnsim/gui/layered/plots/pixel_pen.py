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


def is_inked(data: Data, x: Array, point: Point) -> bool:
    paper, ink = paper_and_ink(data)
    return bool((_pixel(data, x, point).mean() - paper) / (ink - paper) > 0.5)


def painted(data: Data, x: Array, point: Point, inked: bool) -> Array:
    x = x.copy()
    _pixel(data, x, point)[:] = paper_and_ink(data)[inked]
    return x


def paint_grid(painter: QPainter, square: QRectF, rows: int, columns: int) -> None:
    side = square.height() / rows
    painter.setPen(theme.pen(theme.RULE, 0))
    for k in range(1, rows):
        painter.drawLine(QLineF(square.topLeft(), square.topRight()).translated(0, k * side))
    for k in range(1, columns):
        painter.drawLine(QLineF(square.topLeft(), square.bottomLeft()).translated(k * side, 0))
