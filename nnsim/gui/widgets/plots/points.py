"""How a sample is drawn, the same in every plot."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from pyqtgraph.graphicsItems.ScatterPlotItem import Symbols
from PySide6.QtCore import QLineF, QPointF
from PySide6.QtGui import QColor, QPainter, QPixmap, QTransform

from nnsim.core.arrays import Array, Indices
from nnsim.core.data.samples import Data
from nnsim.core.training.state import BaseState
from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.painting import ring

SHADES = 4  # each side of zero, for targets that are not classes
LARGE, DOT = 16, 3  # pixels: the sides of the largest marker and of the smallest
MARKER_SIZES = ((16, LARGE), (300, 9), (3000, 6))  # for up to so many samples

_target_ranges: WeakKeyDictionary[Data, tuple[float, float]] = WeakKeyDictionary()


class PointStyle(NamedTuple):
    symbol: str
    fill: str
    edge: str
    width: float
    hollow: bool = False


def marker_size(samples: int) -> int:
    return next((size for most, size in MARKER_SIZES if samples <= most), DOT)


def shaded_range(state: BaseState) -> tuple[float, float]:
    """The targets that get full orange and full blue. Paper is 0, if the targets straddle it."""
    if state.data not in _target_ranges:
        first = state.data.targets[:, 0].clip(-1e300, 1e300)
        _target_ranges[state.data] = float(first.min()), float(first.max())
    low, high = _target_ranges[state.data]
    if low < 0 < high or low == high:
        return -(reach := max(-low, high) or 1.0), reach
    return low, high


def shades(state: BaseState, values: Array) -> Array:
    low, high = shaded_range(state)
    with np.errstate(all="ignore"):
        return np.asarray((2 * (values - low) / (high - low) - 1).clip(-1, 1))


def styles_of(
    state: BaseState, rows: Indices | slice = slice(None)
) -> tuple[list[PointStyle], Indices]:
    """The styles in use, and each sample's. A sample that is held out is hollow."""
    targets, classes = state.data.targets, state.classes
    numbers = None if classes is None else classes.of(targets[rows].T)
    if state.data.image and state.data.label_numbers is not None:  # as in an autoencoder
        numbers = state.data.label_numbers[rows]
    if numbers is not None:
        kinds = numbers % (len(theme.CLASS_SYMBOLS) * len(theme.CLASS_COLOURS))
    elif not targets.shape[1]:
        kinds = np.zeros(len(targets[rows]), dtype=np.intp)
    else:
        kinds = (shades(state, targets[rows, 0]) * SHADES).round().astype(np.intp)
    # One whole number for each pair of a kind and whether it is held out, since that sorts fast.
    codes, groups = np.unique(2 * kinds + (state.split.part[rows] > 0), return_inverse=True)
    styles = []
    for kind, held_out in (divmod(code, 2) for code in codes.tolist()):
        if numbers is not None:
            symbol, fill, edge = theme.class_symbol(kind), theme.class_colour(kind), theme.PAPER
        elif not targets.shape[1]:
            symbol, fill, edge = "o", theme.mix(theme.MUTED, 0.6), theme.PAPER
        elif state.data.inputs.shape[1] == 1:
            symbol, fill, edge = "o", theme.POSITIVE, theme.PAPER  # its height shows its target
        else:
            shade = theme.mix(theme.sign_colour(kind), abs(kind) / SHADES)
            symbol, fill, edge = "d" if held_out else "o", shade, theme.INK
            held_out = False
        if held_out:
            styles.append(PointStyle(symbol, theme.PAPER.name(), fill.name(), 1.4, hollow=True))
        else:
            styles.append(PointStyle(symbol, fill.name(), edge.name(), 0.7))
    return styles, groups


@theme.cached
def _stamp(style: PointStyle, size: int) -> QPixmap:
    with icons.drawing(size + 4, size + 4) as (pixmap, painter):
        _draw_point(painter, size / 2 + 2, size / 2 + 2, style, size)
    return pixmap


def _draw_point(painter: QPainter, x: float, y: float, style: PointStyle, size: int) -> None:
    painter.setPen(theme.pen(QColor(style.edge), style.width))
    painter.setBrush(QColor(style.fill))
    painter.drawPath(QTransform(size, 0, 0, size, x, y).map(Symbols[style.symbol]))


def trace_points(
    painter: QPainter, pixels: Array, styles: list[PointStyle], groups: Indices, size: int
) -> None:
    """As outlines, which is slow but suits a drawing."""
    for (x, y), group in zip(pixels.tolist(), groups.tolist(), strict=True):
        _draw_point(painter, x, y, styles[group], size)


def stamp_points(
    painter: QPainter, pixels: Array, styles: list[PointStyle], groups: Indices, size: int
) -> None:
    stamps = [_stamp(style, size) for style in styles]
    corners = (pixels - size / 2 - 2).round().astype(int)
    for (x, y), group in zip(corners.tolist(), groups.tolist(), strict=True):
        painter.drawPixmap(x, y, stamps[group])


def paint_points(
    painter: QPainter, pixels: Array, state: BaseState, rows: Indices, size: int
) -> None:
    """For plots in which the samples move, so that a `Scatter` would not help."""
    stamp_points(painter, pixels, *styles_of(state, rows), size)


def mark_input(painter: QPainter, at: QPointF, marker: int | None) -> None:
    """The input on show: a ring round a marker of that size, or else the probe's sights."""
    ring(painter, at, 7 if marker is None else marker * 0.7 + 4, theme.SELECTED, 2.5)
    if marker is None:
        ways = [QPointF(1, 0), QPointF(-1, 0), QPointF(0, 1), QPointF(0, -1)]
        painter.drawLines([QLineF(at + way * 4, at + way * 13) for way in ways])


def nearest(pixels: Array, x: float, y: float, reach: float = 9) -> int | None:
    distances = np.hypot(*(pixels - (x, y)).T)
    return int(distances.argmin()) if distances.min(initial=np.inf) <= reach else None
