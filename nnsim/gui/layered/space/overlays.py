"""Over the input space's regions: lines, the vector w, and crosses and rings on points."""

from math import copysign, hypot

import numpy as np
from pyqtgraph.functions import arrayToQPath
from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPixmap

from nnsim.core.analysis.geometry import Line, Point
from nnsim.core.arrays import Flags
from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.painting import arrow, ring, stroke, write
from nnsim.gui.widgets.plots.base import Frame, name_axes
from nnsim.project.viewmodels.input_space import Space
from nnsim.text.notation import number

ARROW, LARGE = 52, 16  # pixels: the length of w, and the side of the largest marker
MARKER_SIZES = ((16, LARGE), (300, 9), (3000, 6))  # for up to so many samples
FEW_CROSSES, MOST_CROSSES = 40, 3000
_DIAGONALS = np.array([(-1, -1), (1, 1), (-1, 1), (1, -1)])
_COMPASS = ((1, 0), (-1, 0), (0, 1), (0, -1))
PAST_LINES = {
    "before": (theme.MUTED, 1.5, Qt.PenStyle.DotLine),
    "pocket": (theme.GOOD, 2.0, Qt.PenStyle.DashLine),
}


def marker_size(samples: int) -> int:
    return next((size for most, size in MARKER_SIZES if samples <= most), 3)


def on_screen(frame: Frame, line: Line) -> QLineF | None:
    ends = line.cut(frame.box)[0]
    return QLineF(frame.pixel(ends[0]), frame.pixel(ends[1])) if len(ends) >= 2 else None


def normal_arrow(frame: Frame, line: Line, pivot: Point | None = None) -> QLineF | None:
    """w, drawn from `pivot` or from the middle of the line's visible part."""
    visible = on_screen(frame, line)
    if visible is None:
        return None
    start = visible.center() if pivot is None else frame.pixel(line.foot(pivot))
    u, v = line.normal[0] * frame.x_scale, -line.normal[1] * frame.y_scale
    tips = [start + QPointF(u, v) * (length / hypot(u, v)) for length in (ARROW, 36, 22)]
    # Shorter near the edge, so that its tip can still be taken hold of.
    return QLineF(start, next((tip for tip in tips if frame.rect.contains(tip)), tips[-1]))


def paint_under_points(painter: QPainter, frame: Frame, space: Space, before: Line | None) -> None:
    origin, rect = frame.pixel((0, 0)), frame.rect
    painter.setPen(theme.pen(theme.mix(theme.FAINT, 0.9), 0))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.drawLine(QLineF(rect.left(), origin.y(), rect.right(), origin.y()))
    painter.drawLine(QLineF(origin.x(), rect.top(), origin.x(), rect.bottom()))
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for name, past in (("before", before), ("pocket", space.pocket)):
        if past is not None and (visible := on_screen(frame, past)):
            painter.setPen(theme.pen(*PAST_LINES[name]))
            painter.drawLine(visible)
    for j, line in space.lines.items():
        if visible := on_screen(frame, line):
            if j == space.focus:
                chosen = space.selection.neuron == (1, j)
                painter.setPen(theme.pen(theme.SELECTED if chosen else theme.INK, 2.5))
            elif space.network.depth == 1:
                painter.setPen(theme.pen(theme.INK, 1))
            else:
                ink = theme.MUTED if len(space.lines) <= 6 else theme.FAINT
                painter.setPen(theme.pen(ink, 1, Qt.PenStyle.DashLine))
            painter.drawLine(visible)
    # On a slice, the way to the line is not the shortest way to the hyperplane.
    is_true_to_scale = space.inputs <= 2 and not space.network.scaling
    if is_true_to_scale and space.focus is not None and space.lines[space.focus].exists:
        _distance(painter, frame, space.lines[space.focus])
    if (size := marker_size(len(space.points))) < LARGE:
        _crosses(painter, frame, space, size + 9)  # on top, it would hide a small point's class
    if space.inputs == 1 and space.state.classes is None:
        _residuals(painter, frame, space)
    if space.inputs == 1:
        u = np.linspace(frame.box.left, frame.box.right, 240)
        curve = np.column_stack([u, space.outputs(np.array([u, 0 * u]))[0]])
        painter.setPen(theme.pen(theme.GOOD, 2))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawPath(frame.path(curve, "all"))


def paint_over_points(painter: QPainter, frame: Frame, space: Space, pivot: Point | None) -> None:
    size = marker_size(len(space.points))
    if size >= LARGE:
        _crosses(painter, frame, space, size + 4)
    if space.inputs > 2:
        _slice_on_top(painter, frame, space, size)
    if space.focus is not None and (w := normal_arrow(frame, space.lines[space.focus], pivot)):
        arrow(painter, w.p1(), w.p2(), theme.INK)
        ring(painter, w.p2(), 7, theme.MUTED, 1)
        beyond = w.pointAt(1 + 17 / w.length())
        write(painter, beyond.x(), beyond.y(), "w", bold=True)
    if space.probe is not None:
        centre = frame.pixel(space.probe)
        ring(painter, centre, 7, theme.SELECTED, 2.5)
        painter.drawLines(
            [QLineF(centre + QPointF(*d) * 4, centre + QPointF(*d) * 13) for d in _COMPASS]
        )
    elif space.sample is not None:
        centre = frame.pixel(tuple(space.points[space.sample].tolist()))
        ring(painter, centre, size * 0.7 + 4, theme.SELECTED, 2.5)
    name_axes(painter, frame, *space.axis_names)


def _residuals(painter: QPainter, frame: Frame, space: Space) -> None:
    points = space.points[:: len(space.points) // MOST_CROSSES + 1]
    fitted = np.column_stack([points[:, 0], space.outputs(points.T)[0]])
    stroke(painter, frame.path(np.hstack([points, fitted]).reshape(-1, 2), "pairs"), theme.FAINT)


def _distance(painter: QPainter, frame: Frame, line: Line) -> None:
    gap = QLineF(frame.pixel((0, 0)), frame.pixel(line.foot((0, 0))))
    if gap.length() > 4:
        painter.setPen(theme.pen(theme.MUTED, 1, Qt.PenStyle.DashLine))
        painter.drawLine(gap)
    if gap.length() > 44:
        aside = QPointF(gap.dy(), -gap.dx()) * (copysign(17, gap.dx()) / gap.length())
        spots = [gap.center() + aside * side for side in (1, -1, 1.8, -1.8)]
        w = normal_arrow(frame, line)
        taken = [w.center(), w.p2(), w.pointAt(1 + 17 / w.length())] if w else []
        clear = (spot for spot in spots if all(QLineF(spot, x).length() > 26 for x in taken))
        spot, text = next(clear, spots[0]), number(abs(line.side((0, 0))), 3)
        write(painter, spot.x(), spot.y(), text, size=theme.SMALL)


def _crosses(
    painter: QPainter, frame: Frame, space: Space, side: int, among: Flags | None = None
) -> None:
    if (right := space.state.evaluation.right) is None:
        return
    wrong = frame.pixels(space.points[~right if among is None else ~right & among])
    if len(wrong) > FEW_CROSSES:  # as hairlines in one call, which is several times faster
        ends = wrong[:: len(wrong) // MOST_CROSSES + 1, None].round() + (side // 2 - 2) * _DIAGONALS
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        path = arrayToQPath(*ends.reshape(-1, 2).T, connect="pairs", finiteCheck=False)
        stroke(painter, path, theme.INK)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        return
    corners, stamp = (wrong - side / 2).round(), cross(side)
    for x, y in corners.astype(int).tolist():
        painter.drawPixmap(x, y, stamp)


def _slice_on_top(painter: QPainter, frame: Frame, space: Space, size: int) -> None:
    """Samples that differ only in other inputs share a place; those in the slice must win it."""
    classes, samples = space.state.classes, np.flatnonzero(space.on_slice)[:MOST_CROSSES]
    if classes is None:
        return
    numbers = classes.of(space.state.data.targets[samples].T).tolist()
    for (x, y), k in zip(frame.pixels(space.points[samples]).tolist(), numbers, strict=True):
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.PAPER)
        painter.drawEllipse(QPointF(x, y), size * 0.7 + 3, size * 0.7 + 3)
        icons.marker(painter, QPointF(x, y), size, k)
    _crosses(painter, frame, space, size + 4, space.on_slice)


@theme.cached
def cross(side: int) -> QPixmap:
    low, high = 2.0, side - 2.0
    strokes = [QLineF(low, low, high, high), QLineF(low, high, high, low)]
    with icons.drawing(side, side) as (pixmap, painter):
        painter.setPen(theme.pen(theme.INK, 2.2 if side > LARGE + 2 else 1.5))
        painter.drawLines(strokes)
    return pixmap
