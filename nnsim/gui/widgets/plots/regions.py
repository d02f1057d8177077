"""A plane's background: decision regions, and the network's own boundary."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, Protocol

import numpy as np
from PySide6.QtCore import QRectF, Qt, QTimer
from PySide6.QtGui import QImage, QPainter, QPainterPath

from nnsim.core.analysis.geometry import boundary
from nnsim.core.arrays import Array, Indices
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import stroke
from nnsim.project.viewmodels.input_space import Space
from nnsim.project.viewmodels.neuron_plane import NeuronPlane

from .base import Frame, Plot
from .points import shades
from .shading import as_image, output_colours

WASH, NEURON_WASH = 0.16, 0.45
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


class Field(NamedTuple):
    """A picture of a grid, and if it has a line, the side of each point and how to find others'."""

    image: QImage
    labels: Indices | None = None
    classify: Callable[[Array], Indices] | None = None


class Regions:
    """A picture that has just changed is drawn coarsely, and finely once it holds still."""

    def __init__(self, plot: Plot) -> None:
        self._plot = plot
        self._key: tuple[object, ...] = ()
        self._still = QTimer(plot, singleShot=True, interval=STILL_MS)
        self._still.timeout.connect(plot.redraw)
        self._coarse = False
        self._image, self._outline = QImage(), QPainterPath()
        self._cover = QRectF()

    def paint(self, painter: QPainter, frame: Frame, space: Space) -> None:
        """The shading. `paint_outline` gives the boundary."""
        if space.line_is_boundary:
            self._key, self._outline = (), QPainterPath()
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            _half_planes(painter, frame, space)
            return
        shaded = space.inputs > 1 or space.state.classes is not None
        self.paint_field(painter, frame, space, _depends_on(space), shaded)

    def paint_neuron(self, painter: QPainter, frame: Frame, neuron: NeuronPlane) -> None:
        """Its output as shading, which one input does not need. `paint_outline` gives its line."""
        space = neuron.space
        work = space.work if neuron.at.layer else 30 * space.network.sizes[0]
        self._update(frame, _depends_on(space), neuron.at, work, partial(_neuron_field, neuron))
        if space.inputs > 1:
            self._paint_shading(painter)

    def paint_field(
        self,
        painter: QPainter,
        frame: Frame,
        space: OutputPlane,
        key: tuple[object, ...],
        shaded: bool = True,
    ) -> None:
        """`key` holds all that the outputs depend on."""
        self._update(frame, key, None, space.work, partial(_output_field, space))
        if shaded:
            self._paint_shading(painter)

    def _paint_shading(self, painter: QPainter) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        painter.drawImage(self._cover, self._image)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)

    def paint_outline(self, painter: QPainter) -> None:
        stroke(painter, self._outline, theme.INK, 2)

    def _update(
        self,
        frame: Frame,
        key: object,
        subject: object,
        work: int,
        field_on: Callable[[Array], Field],
    ) -> None:
        """Another subject is drawn finely at once, and so is an exported picture."""
        now = (key, frame.box, subject, theme.look, frame.rect)
        changed = now != self._key
        if changed or (self._coarse and (self._plot.posing or not self._still.isActive())):
            moving = changed and self._key[2:] == now[2:]
            self._coarse = moving and not self._plot.posing
            self._key = now
            if self._coarse:
                self._still.start()
            with np.errstate(all="ignore"):
                self._compute(frame, work, field_on)

    def _compute(self, frame: Frame, work: int, field_on: Callable[[Array], Field]) -> None:
        rect, affordable = frame.rect, GRID_WORK / work
        points = min(affordable / 4, COARSE) if self._coarse else min(affordable, FINE)
        cell = max(PIXELS_PER_CELL, (rect.width() * rect.height() / points) ** 0.5)
        columns, rows = (max(8, round(side / cell)) for side in (rect.width(), rect.height()))
        grid = frame.box.grid(columns, rows)
        self._image, labels, classify = field_on(grid)
        dx, dy = rect.width() / (columns - 1) / 2, rect.height() / (rows - 1) / 2
        self._cover = rect.adjusted(-dx, -dy, dx, dy)
        self._outline = QPainterPath()
        if labels is not None and classify is not None:
            pieces = boundary(classify, grid, labels, 3 if self._coarse else 5).reshape(-1, 2)
            if len(pieces):
                self._outline = frame.path(pieces, "pairs")


def _depends_on(space: Space) -> tuple[object, ...]:
    rest, state = space.plane.inputs_at((0, 0)).tobytes(), space.state
    return space.network, state.data, state.classes, state.at_zero, space.plane.axes, rest


def _output_field(space: OutputPlane, grid: Array) -> Field:
    classes, shape = space.state.classes, grid.shape[1:]
    outputs = space.outputs(grid.reshape(2, -1))
    if classes is None:
        return Field(theme.heat(shades(space.state, outputs[0]).reshape(shape)[::-1], NEURON_WASH))
    labels = classes.of(outputs).reshape(shape)
    if classes.outputs == 1:
        sureness = (outputs[0] - classes.midpoint) / (classes.high - classes.midpoint)
        shade = np.sign(sureness) * (0.3 + 0.7 * np.abs(sureness))
        image = theme.heat(shade.reshape(shape)[::-1], 1.4 * WASH)
    else:
        image = class_picture(labels[::-1], WASH)
    return Field(image, labels, lambda points: classes.of(space.outputs(points)))


def _neuron_field(neuron: NeuronPlane, grid: Array) -> Field:
    (layer, j), shape = neuron.at, grid.shape[1:]
    a, sides = neuron.outputs_and_sides(grid.reshape(2, -1))
    colours = output_colours(neuron.space.state, layer, a[None], NEURON_WASH, np.array([j]))
    return Field(as_image(colours.reshape(shape)[::-1]), sides.reshape(shape), neuron.sides)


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
    painter.fillRect(frame.rect, theme.mix(theme.class_colour(0), WASH))
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(theme.mix(theme.class_colour(1), WASH))
    if inside := line.cut(frame.box)[1]:
        painter.drawPolygon([frame.pixel(corner) for corner in inside])
