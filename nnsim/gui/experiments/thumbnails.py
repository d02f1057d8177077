"""A small picture of a run's last weights, for each kind of model."""

from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QImage, QPainter

from nnsim.core.analysis.geometry import Box, Plane
from nnsim.core.map.state import MapState
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme
from nnsim.gui.widgets.plots.base import Frame
from nnsim.gui.widgets.plots.points import paint_points, shades
from nnsim.gui.widgets.plots.regions import class_picture

GRID = 32
MOST_INPUTS = 12  # a slice through more says little
WORK = 3_000_000  # of one picture

Thumbnail = Callable[[QPainter, QRectF], None]


def _plane(state: State) -> tuple[Plane, Box] | None:
    """Through the middle of the data, if a picture can show the network."""
    network, data = state.network, state.data
    is_large = network.inputs > MOST_INPUTS or network.work * 100 > WORK
    if network.wiring.recurrent or data.image or is_large:
        return None
    stride = len(data) // 500 + 1
    x = data.inputs[::stride].clip(-1e30, 1e30)
    if network.inputs == 1:
        return Plane((0,), x[0]), Box.around(np.column_stack([x, data.targets[::stride, 0]]))
    return Plane(data.telling_inputs, x.mean(axis=0)), Box.around(x[:, data.telling_inputs])


def _regions(state: State) -> QImage | None:
    if (found := _plane(state)) is None:
        return None
    (plane, box), classes = found, state.classes
    side = min(GRID, int((WORK / state.network.work) ** 0.5))
    grid = box.grid(side, side)[:, ::-1].reshape(2, -1)
    outputs = np.nan_to_num(state.network.predict(plane.embed(grid), state.at_zero))
    if classes is not None:
        return class_picture(classes.of(outputs).reshape(side, side), 0.35)
    # A fitted curve is the edge between what lies under it and over it.
    values = np.sign(outputs[0] - grid[1]) if len(plane.axes) == 1 else shades(state, outputs[0])
    return theme.heat(values.reshape(side, side), 0.45)


def _boundary(state: State) -> Thumbnail | None:
    if (picture := _regions(state)) is None:
        return None

    def paint(painter: QPainter, tile: QRectF) -> None:
        painter.drawImage(tile, picture)
        if len(state.data) <= 16 and state.network.inputs == 2:
            pixels = Frame(Box.around(state.data.inputs), tile).pixels(state.data.inputs)
            size = 5 if tile.width() < 60 else 8
            paint_points(painter, pixels, state, np.arange(len(pixels)), size)

    return paint


def _grid(state: MapState) -> Thumbnail | None:
    """The prototypes and their links, over the samples' two most telling inputs."""
    network, data = state.network, state.data
    if not 2 <= network.inputs <= MOST_INPUTS:
        return None
    box = Box.around(data.inputs[:: len(data) // 500 + 1, data.telling_inputs])
    points = network.prototypes[:, data.telling_inputs]

    def paint(painter: QPainter, tile: QRectF) -> None:
        frame = Frame(box, tile)
        painter.setPen(theme.pen(theme.MUTED, 0))
        if len(network.links):
            painter.drawPath(frame.path(points[network.links.ravel()], "pairs"))
        painter.setPen(theme.pen(theme.POSITIVE, 3 if network.size <= 36 else 1.5))
        painter.drawPoints([QPointF(*pixel) for pixel in frame.pixels(points).tolist()])

    return paint


# By the document's kind. Each takes a run's last state, and gives None if no picture can show it.
THUMBNAILS: dict[str, Callable[[Any], Thumbnail | None]] = {"layers": _boundary, "map": _grid}
