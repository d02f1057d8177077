"""Paints each neuron's z, a and response map."""

from math import isfinite

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QImage, QPainter

from nnsim.core.analysis.geometry import Box, Line
from nnsim.core.arrays import Array
from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.icons import Curve
from nnsim.gui.appearance.painting import LEFT, RIGHT, first_that_fits, ring, text_width, write
from nnsim.gui.widgets.plots.base import Frame
from nnsim.language import tr
from nnsim.project.sessions.layered import Session
from nnsim.text.notation import brief, number

from .neuron_layout import LayerCells, arrange

MAP_TINT = 0.5
READING = 32.0  # the height of a number with its bar


class Cards:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.maps: dict[int, QImage] = {}  # by layer, with its neurons' maps one under another
        self._maps_made_for: object = None
        self._box_made_for: object = None
        self._box = Box(-1, 1, -1, 1)
        self.blocks: list[list[LayerCells]] = []

    def read(self, width: float, height: float) -> None:
        document = self._session.document
        self.network, self.notation, self.x = document.network, document.notation, self._session.x
        self.z, self.a, *_ = self._session.signals
        self._has_maps = self.network.inputs == 2 and not self.network.wiring.recurrent
        self.blocks = arrange(self.network.sizes, width, height, document.data.image)
        if self._has_maps and document.data is not self._box_made_for:
            self._box_made_for, self._box = document.data, Box.around(document.data.inputs)
        key = (self.network, document.data, document.state.at_zero, width, height, theme.look)
        if key != self._maps_made_for:
            self._maps_made_for = key
            self.maps = self._response_maps() if self._has_maps else {}

    def _response_maps(self) -> dict[int, QImage]:
        state = self._session.document.state
        layer = self.network.layers[0]
        straight = not (layer.veto or self.network.features or self.network.why_not_dense)
        first = 2 if layer.f.is_threshold and straight else 1  # see `_half_plane`
        carded = [k for k in range(first, len(self.blocks)) if self.blocks[k][0].cards]
        if not carded:
            return {}
        largest = max(_map_side(self.blocks[k][0].cell(0)) for k in carded)
        affordable = (2e6 / self.network.work) ** 0.5
        # A smooth map can be stretched; a threshold's edge cannot.
        sharp = any(layer.f.is_threshold for layer in self.network.layers)
        side = max(10, int(min(largest if sharp else max(20, largest / 4), affordable, 72)))
        points = self._box.grid(side, side)[:, ::-1].reshape(2, -1)
        signals = self.network.forward(points, state.at_zero)
        maps = {}
        for k in carded:
            a = signals.a[k]
            with np.errstate(all="ignore"):
                maps[k] = theme.heat(a.reshape(-1, side) / theme.scale_of(a), MAP_TINT)
        return maps

    def neuron_at(self, point: QPointF) -> NeuronIndex | None:
        for k, blocks in enumerate(self.blocks):
            for block in blocks:
                if block.rect.contains(point) and block.neuron_at(point) < self.network.sizes[k]:
                    return NeuronIndex(k, block.neuron_at(point))
        return None

    def describe(self, at: NeuronIndex) -> str:
        text = f"{self.notation.activation(at)} = {number(self.a[at.layer][at.neuron], 6)}"
        text = f"{self.notation.given_name(at)}\n{text}".strip()
        if not at.layer:
            return text
        z = number(self.z[at.layer - 1][at.neuron], 6)
        if at.layer == self.network.depth and self.notation.scaled_output:
            raw = number(self.network.prediction(self.a[-1])[at.neuron], 6)
            text = f"{text}\n{self.notation.result(at)} = {raw}"
        return f"{self.notation.of_neuron('z', at)} = {z}\n{text}"

    def paint(self, painter: QPainter) -> None:
        chosen = self._session.selection.neuron
        for k, blocks in enumerate(self.blocks):
            rect, name = blocks[0].rect, self.notation.layer_name(k)
            titles = [f"{name}: {self.network.layer(k).f.label}"] if k else []
            title = first_that_fits(rect.width() + 4, theme.SMALL, *titles, name, str(k))
            write(painter, rect.center().x(), 8, title, size=theme.SMALL, colour=theme.MUTED)
            if blocks[0].cards:
                scales = theme.scale_of(self.z[k - 1]) if k else 1.0, theme.scale_of(self.a[k])
                for j in range(self.network.sizes[k]):
                    self._card(painter, NeuronIndex(k, j), blocks[0].cell(j), *scales)
            else:
                rows = [("z", self.z[k - 1]), ("a", self.a[k])] if k else [("x", self.a[0])]
                for block, (symbol, values) in zip(blocks, rows, strict=True):
                    _heat_map(painter, block, symbol, values)
            if chosen is not None and chosen.layer == k:
                painter.setPen(theme.pen(theme.SELECTED, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                for block in blocks:
                    painter.drawRect(block.cell(chosen.neuron).toRect())

    def _card(
        self, painter: QPainter, at: NeuronIndex, cell: QRectF, z_scale: float, a_scale: float
    ) -> None:
        k, j = at
        a, a_name = float(self.a[k][j]), self.notation.activation(at)
        if k == self.network.depth and 0 < len(given := self.notation.given_name(at)) <= 3:
            a_name = f"ŷ({given})"  # since ŷ₈ is the output for the digit 7
        rest = cell.adjusted(3, 1, -3, -1)
        if not k:
            _reading(painter, rest, [a_name], a, a_scale)
            return
        z, side = float(self.z[k - 1][j]), _map_side(cell)
        if self._has_maps and _stacked(cell):
            top = round(cell.center().y() - (side + 2 * READING) / 2)
            self._map(painter, at, QRectF(round(cell.center().x() - side / 2), top, side, side))
            rest = QRectF(rest.left(), top + side + 2, rest.width(), 2 * READING)
        elif self._has_maps:
            square = QRectF(round(rest.left()), round(cell.center().y() - side / 2), side, side)
            self._map(painter, at, square)
            rest.setLeft(square.right() + (10 if side > 60 else 4))
        f = self.network.layer(k).f
        if rest.height() >= 130 and rest.width() >= 90 and f.elementwise and isfinite(z):
            graph = QRectF(rest.left() + 6, rest.top() + 10, rest.width() - 12, rest.height() - 88)
            curve = Curve(f, graph, min(1e300, max(3.0, 1.2 * abs(z))))
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            curve.paint(painter, 1.5)
            painter.setPen(theme.pen(theme.PAPER, 1))
            painter.setBrush(theme.SELECTED)
            painter.drawEllipse(curve.point(z, a), 5, 5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
            rest.setTop(graph.bottom() + 10)
        height = min(READING, rest.height() / 2)
        upper = QRectF(rest.left(), rest.center().y() - height, rest.width(), height)
        lower = upper.translated(0, height)
        if height < 12 and rest.width() >= 84:
            upper = QRectF(rest.left(), rest.top(), rest.width() / 2 - 2, rest.height())
            lower = upper.translated(rest.width() / 2 + 2, 0)
        _reading(painter, upper, [self.notation.of_neuron("z", at), "z"], z, z_scale)
        if k == self.network.depth and (scaling := self.network.output_scaling) is not None:
            # In the targets' own unit, which is what a probe is typed in to see.
            a, a_name = float(self.network.prediction(self.a[-1])[j]), self.notation.result(at)
            a_scale = abs(scaling.offsets.item(j)) + 3 * scaling.scales.item(j)
        _reading(painter, lower, [a_name, a_name[0]], a, a_scale)

    def _map(self, painter: QPainter, at: NeuronIndex, square: QRectF) -> None:
        if sheet := self.maps.get(at.layer):
            side = sheet.width()
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.drawImage(square, sheet, QRectF(0, at.neuron * side, side, side))
        else:
            self._half_plane(painter, Frame(self._box, square), at.neuron)
        painter.setPen(theme.pen(theme.FAINT, 0))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(square)
        if square.width() < 28:
            return
        frame, points = Frame(self._box, square), self._session.document.data.inputs
        if len(points) <= 16:
            for x, y in frame.pixels(points).tolist():
                painter.fillRect(QRectF(x - 1.5, y - 1.5, 3, 3), theme.MUTED)
        spot = frame.pixel((self.x.item(0), self.x.item(1)))
        if square.contains(spot):
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            ring(painter, spot, 5 if square.width() > 60 else 3, theme.SELECTED, 1.6)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)

    def _half_plane(self, painter: QPainter, frame: Frame, neuron: int) -> None:
        """A first-layer threshold's map, which needs no grid and so has a clean edge."""
        layer = self.network.layers[0]
        line = Line(*self.network.first_unscaled[neuron].tolist())
        low, high = layer.f.levels
        if not line.exists:
            low = high = self.a[1][neuron]
        painter.fillRect(frame.rect, theme.mix(theme.sign_colour(low), MAP_TINT * abs(low)))
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.mix(theme.sign_colour(high), MAP_TINT * abs(high)))
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.drawPolygon([frame.pixel(corner) for corner in line.cut(frame.box)[1]])
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)


def _stacked(cell: QRectF) -> bool:
    """In a narrow, tall cell the map goes over the numbers and not beside them."""
    return cell.width() < 220 and cell.height() > min(cell.width(), 100) + 2 * READING


def _map_side(cell: QRectF) -> int:
    if _stacked(cell):
        return int(max(6, min(cell.width() - 6, cell.height() - 2 * READING - 6)))
    border = 10 if cell.height() > 60 else 3
    return int(max(6, min(cell.height() - border, cell.width() * 0.44, 240)))


def _reading(painter: QPainter, rect: QRectF, names: list[str], value: float, scale: float) -> None:
    """A bar from the middle, with as much of its name and number as fits."""
    tall = rect.height() >= 30
    size = theme.SMALL if rect.height() >= 14 else 10
    y = rect.center().y()
    bar = QRectF(rect.left(), y + 5, rect.width(), 6) if tall else rect.adjusted(0, 1, 0, -1)
    painter.fillRect(bar, theme.DESK)
    length = bar.width() / 2 * min(1.0, abs(value) / scale) * (1 if value > 0 else -1)
    colour = theme.mix(theme.sign_colour(value), 1.0 if tall or rect.height() < 11 else 0.45)
    painter.fillRect(QRectF(bar.center().x(), bar.top(), length, bar.height()).normalized(), colour)
    if rect.height() < 11:
        return
    short = brief(value) if scale >= 0.1 else number(value, 2)  # a tiny unit's ŷ is not 0
    if tall:
        y, size = y - 6, theme.TEXT_SIZE
        texts = [f"{name} = {number(value, 3)}" for name in names]
        texts.append(f"{names[-1]}={short}")
        for smaller in (size, theme.SMALL, 9):
            if text := first_that_fits(rect.width() + 4, smaller, *texts):
                write(painter, rect.left(), y, text, align=LEFT, size=smaller)
                return
    value_text = first_that_fits(rect.width() - 2, size, short)
    write(painter, rect.right() - 2, y, value_text, align=RIGHT, size=size)
    name = first_that_fits(rect.width() - text_width(value_text, size) - 6, size, *names)
    write(painter, rect.left() + 2, y, name, align=LEFT, size=size, colour=theme.MUTED)


def _heat_map(painter: QPainter, block: LayerCells, symbol: str, values: Array) -> None:
    largest = float(np.abs(values).max())
    cells = np.zeros(block.rows * block.columns)
    if 0 < largest < np.inf:
        cells[: len(values)] = values / largest
    painter.drawImage(block.rect, theme.heat(cells.reshape(block.rows, block.columns), 1.0))
    painter.setPen(theme.pen(theme.RULE, 0))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(block.rect)
    low, high = brief(values.min()), brief(values.max())
    ranged = tr("{symbol}: {min} to {max}", symbol=symbol, min=low, max=high)
    text = first_that_fits(block.rect.width() + 30, 10, ranged, symbol)
    write(painter, block.rect.center().x(), block.rect.top() - 7, text, size=10, colour=theme.MUTED)
