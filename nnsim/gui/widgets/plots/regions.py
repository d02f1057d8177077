"""A plane's background: decision regions, and the network's own boundary."""

from typing import Protocol

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPainterPath

from nnsim.core.analysis.geometry import boundary
from nnsim.core.arrays import Array, Indices
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import stroke
from nnsim.project.viewmodels.input_space import Space

from .base import Frame, Plot
from .points import shades

WASH = 0.16
STILL_MS = 200
PIXELS_PER_CELL = 4
FINE, COARSE = 12_000, 1000  # grid points
GRID_WORK = 6_000_000  # grid points × Network.work


class OutputPlane(Protocol):
    """A plane on which the network has an output at every point."""

    state: State

    @property
    def work(self) -> int: ...

    def outputs(self, points: Array) -> Array: ...


class Regions:
    """A picture that has just changed is drawn coarsely, and finely once it holds still."""

    def __init__(self, plot: Plot) -> None:
        self._key: tuple[object, ...] = ()
        self._still = QTimer(plot, singleShot=True, interval=STILL_MS)
        self._still.timeout.connect(plot.redraw)
        self._coarse = False
        self._image, self._outline = QImage(), QPainterPath()
        self._cover = QRectF()

    def paint(self, painter: QPainter, frame: Frame, space: Space) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if space.line_is_boundary:
            _half_planes(painter, frame, space)
            return
        rest = space.plane.inputs_at((0, 0)).tobytes()
        key = (space.network, space.state.classes, space.state.at_zero, space.plane.axes, rest)
        shaded = space.inputs > 1 or space.state.classes is not None
        self.paint_field(painter, frame, space, key, shaded)

    def paint_field(
        self,
        painter: QPainter,
        frame: Frame,
        space: OutputPlane,
        key: tuple[object, ...],
        shaded: bool = True,
    ) -> None:
        """`key` holds all that the outputs depend on."""
        now = (*key, frame.box, theme.look, frame.rect)
        changed = now != self._key
        if changed or (self._coarse and not self._still.isActive()):
            self._coarse = changed and self._key[-2:] == now[-2:]
            self._key = now
            if self._coarse:
                self._still.start()
            with np.errstate(all="ignore"):
                self._compute(frame, space)
        if shaded:
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(self._cover, self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        stroke(painter, self._outline, theme.INK, 2)

    def _compute(self, frame: Frame, space: OutputPlane) -> None:
        rect, classes = frame.rect, space.state.classes
        affordable = GRID_WORK / space.work
        points = min(affordable / 4, COARSE) if self._coarse else min(affordable, FINE)
        cell = max(PIXELS_PER_CELL, (rect.width() * rect.height() / points) ** 0.5)
        columns, rows = (max(8, round(side / cell)) for side in (rect.width(), rect.height()))
        grid = frame.box.grid(columns, rows)
        outputs = space.outputs(grid.reshape(2, -1))
        dx, dy = rect.width() / (columns - 1) / 2, rect.height() / (rows - 1) / 2
        self._cover = rect.adjusted(-dx, -dy, dx, dy)
        self._outline = QPainterPath()
        if classes is None:
            self._image = theme.heat(
                shades(space.state, outputs[0]).reshape(rows, columns)[::-1], 0.45
            )
            return
        labels = classes.of(outputs).reshape(rows, columns)
        if classes.outputs == 1:
            sureness = (outputs[0] - classes.midpoint) / (classes.high - classes.midpoint)
            shade = np.sign(sureness) * (0.3 + 0.7 * np.abs(sureness))
            self._image = theme.heat(shade.reshape(rows, columns)[::-1], 1.4 * WASH)
        else:
            self._image = class_picture(labels[::-1], WASH)
        pieces = boundary(
            lambda points: classes.of(space.outputs(points)), grid, labels, 3 if self._coarse else 5
        ).reshape(-1, 2)
        if len(pieces):
            self._outline = frame.path(pieces, "pairs")


def class_picture(labels: Indices, strength: float) -> QImage:
    """Of a matrix of class numbers. One below 0 is no class, and is left as paper."""
    colours = [theme.mix(colour, strength).rgb() for colour in theme.CLASS_COLOURS]
    numbers = np.where(labels < 0, len(colours), labels % len(colours))
    return theme.indexed(numbers, [*colours, theme.PAPER.rgb()])


def _half_planes(painter: QPainter, frame: Frame, space: Space) -> None:
    line = space.lines[0]
    if not line.exists:
        number = int(space.classify(np.zeros((2, 1)))[0])
        if number >= 0:
            painter.fillRect(frame.rect, theme.mix(theme.class_colour(number), WASH))
        return
    painter.fillRect(frame.rect, theme.mix(theme.NEGATIVE, WASH))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.mix(theme.POSITIVE, WASH))
    if inside := line.cut(frame.box)[1]:
        painter.drawPolygon([frame.pixel(corner) for corner in inside])
