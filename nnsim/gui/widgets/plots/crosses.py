"""The cross on a sample that is wrong. Paint it after the samples, so that none hides it."""

from functools import lru_cache

import numpy as np
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import QLineF
from PySide6.QtGui import QPainter, QPixmap

from nnsim.core.arrays import Array, Flags, Indices
from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.painting import stroke

FEW = 40
MOST = 1000  # more would hide the samples
_DIAGONALS = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)])


def crossed(right: Flags) -> Indices:
    """The wrong samples. Of very many, some: the same from step to step, while they stay wrong."""
    if len(right) - np.count_nonzero(right) <= MOST:
        return np.flatnonzero(~right)
    order = _shuffled(len(right))
    return order[~right[order]][:MOST]


@lru_cache(maxsize=2)
def _shuffled(count: int) -> Indices:
    return np.random.default_rng(0).permutation(count)


def paint_crosses(painter: QPainter, pixels: Array, marker: int) -> None:
    """Thin, and a little wider than markers of that size, so that each one's class still shows."""
    if len(pixels) > FEW:  # as hairlines in one call, which is several times faster
        ends = np.floor(pixels[:, None]) + (marker + 1) // 2 * _DIAGONALS
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        path = arrayToQPath(*ends.reshape(-1, 2).T, connect="pairs", finiteCheck=False)
        stroke(painter, path, theme.INK)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return
    side = marker + (4 if marker > 12 else 6)
    corners, stamp = (pixels - side / 2).round(), _cross(side, 2.2 if marker > 12 else 1.4)
    for x, y in corners.astype(int).tolist():
        painter.drawPixmap(x, y, stamp)


@theme.cached
def _cross(side: int, width: float) -> QPixmap:
    low, high = 2.0, side - 2.0
    with icons.drawing(side, side) as (pixmap, painter):
        painter.setPen(theme.pen(theme.INK, width))
        painter.drawLines([QLineF(low, low, high, high), QLineF(low, high, high, low)])
    return pixmap
