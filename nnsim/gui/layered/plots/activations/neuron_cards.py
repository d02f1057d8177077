"""Each neuron's z and a, for one input."""

from math import ceil, isfinite, log2

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from nnsim.core.arrays import Array
from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.icons import Curve
from nnsim.gui.appearance.painting import LEFT, RIGHT, first_that_fits, text_width, write
from nnsim.gui.base.selection_keys import next_neuron
from nnsim.language import tr
from nnsim.project.sessions.layered import Session
from nnsim.text.numbers import brief, briefs, number, vector

from .neuron_layout import BOTH_IN_A_LINE, LayerCells, arrange, layer_title

NARROW = 44  # a width that leaves a number room only for its neuron's index
READING = 32.0  # the height of a number with its bar


class Cards:
    def __init__(self, session: Session) -> None:
        self._session = session
        self.blocks: list[list[LayerCells]] = []

    def read(self, width: float, height: float) -> None:
        document = self._session.document
        self.network, self.notation, self.x = document.network, document.notation, self._session.x
        self.z, self.a, *_ = self._session.signals
        self._one_hot = (classes := document.state.classes) is not None and classes.one_hot
        self._pitch = width / len(self.network.sizes)
        self.blocks = arrange(self.network.wiring, width, height, document.data.image)

    def neuron_at(self, point: QPointF) -> NeuronIndex | None:
        for k, blocks in enumerate(self.blocks):
            for block in blocks:
                j = block.neuron_at(point) if block.rect.contains(point) else None
                if j is not None and j < self.network.sizes[k]:
                    return NeuronIndex(k, j)
        return None

    def outlines(self, at: NeuronIndex) -> list[QRectF]:
        return [block.cell(at.neuron) for block in self.blocks[at.layer]]

    def press(self, point: QPointF) -> None:
        self._session.select_neuron(self.neuron_at(point))

    def move(self, across: int, down: int) -> None:
        next_neuron(self._session, across, down)

    def about(self, point: QPointF) -> str:
        at = self.neuron_at(point)
        return self._numbers(at) if at else ""

    def describe(self) -> list[str]:
        parts = [tr("For the input {x}", x=vector(self.x.tolist(), 8))]
        for k, (z, a) in enumerate(zip(self.z, self.a[1:], strict=True), start=1):
            sums, outputs = vector(z.tolist(), 10), vector(a.tolist(), 10)
            parts.append(f"{self.notation.layer_name(k)}: z = {sums}, a = {outputs}")
        if (chosen := self._session.selection.neuron) is not None:
            parts.append(tr("Selected: {what}", what=", ".join(self._numbers(chosen).splitlines())))
        return parts

    def _numbers(self, at: NeuronIndex) -> str:
        text = f"{self.notation.activation(at)} = {number(self.a[at.layer][at.neuron], 6)}"
        if (given := self.notation.given_name(at)) not in ("", self.notation.index(at)):
            text = f"{given}\n{text}"
        if not at.layer:
            return text
        z = number(self.z[at.layer - 1][at.neuron], 6)
        if at.layer == self.network.layer_count and self.notation.scaled_output:
            raw = number(self.network.prediction(self.a[-1])[at.neuron], 6)
            text = f"{text}\n{self.notation.result(at)} = {raw}"
        return f"{self.notation.of_neuron('z', at)} = {z}\n{text}"

    def paint(self, painter: QPainter) -> None:
        for k, blocks in enumerate(self.blocks):
            rect = blocks[0].rect
            width = self._pitch if blocks[0].mosaic else rect.width() + 4
            title = layer_title(self.notation, self.network, k, width)
            write(painter, rect.center().x(), 8, title, size=theme.SMALL, colour=theme.MUTED)
            if blocks[0].cards:
                scales = self.scales(k)
                for j in range(self.network.sizes[k]):
                    self._card(painter, NeuronIndex(k, j), blocks[0].cell(j), *scales)
            else:
                rows = [("z", self.z[k - 1]), ("a", self.a[k])] if k else [("x", self.a[0])]
                for block, (symbol, values) in zip(blocks, rows[-len(blocks) :], strict=True):
                    _heat_map(painter, block, symbol, values, max(self._pitch - 4, rect.width()))

    def scales(self, k: int) -> tuple[float, float]:
        """The z and the a that fill a bar in layer k: the edges of its widest graph."""
        largest = theme.scale_of(self.a[k])
        if not k:
            return 1.0, largest
        reach, f = _reach(theme.scale_of(self.z[k - 1])), self.network.layer(k).f
        return reach, theme.scale_of(f(np.array([[reach]]))) if f.elementwise else largest

    def _card(
        self, painter: QPainter, at: NeuronIndex, cell: QRectF, z_scale: float, a_scale: float
    ) -> None:
        k, j = at
        a, a_name = float(self.a[k][j]), self.notation.activation(at)
        rest = cell.adjusted(3, 1, -3, -1)
        if not k:
            given = "" if self.notation.scaled else self.notation.given_name(at)
            _reading(painter, rest, [given or a_name, a_name], a, a_scale)
            return
        z, f = float(self.z[k - 1][j]), self.network.layer(k).f
        if f.elementwise and isfinite(z) and (graph := _take_graph(rest)):
            curve = Curve(f, graph, _reach(z))
            if graph.width() >= 200:
                _name_axes(painter, curve, graph, _reach(z), a_name)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            curve.paint(painter, 1.5)
            painter.setPen(theme.pen(theme.PAPER, 1))
            painter.setBrush(theme.SELECTED)
            painter.drawEllipse(curve.point(z, a), 5, 5)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        z_name, layer = self.notation.of_neuron("z", at), self.notation.layer_superscript(k)
        height = min(READING, rest.height() / 2)
        upper = QRectF(rest.left(), rest.center().y() - height, rest.width(), height)
        lower = upper.translated(0, height)
        if height < 15 and rest.width() >= (BOTH_IN_A_LINE if height < 12 else 130):
            gap = 4 if rest.width() < 130 else 14
            upper = QRectF(rest.left(), rest.top(), (rest.width() - gap) / 2, rest.height())
            lower = upper.translated(upper.width() + gap, 0)
        least = 12 if self.network.sizes[k] <= 8 else 15  # for two lines each; many are a crowd
        if upper.height() < least and upper.width() == rest.width():
            lower = rest  # and z is left to the tooltip
        else:
            _reading(painter, upper, [z_name, z_name.removesuffix(layer), "z"], z, z_scale)
        names = [self.notation.labelled(at), a_name]
        if k == self.network.layer_count and (scaling := self.network.output_scaling) is not None:
            # In the targets' own unit, which is what a probe is typed in to see.
            a, names = float(self.network.prediction(self.a[-1])[j]), [self.notation.result(at)]
            a_scale = abs(scaling.offsets.item(j)) + 3 * scaling.scales.item(j)
        ink = theme.class_colour(j) if k == self.network.layer_count and self._one_hot else None
        names += [names[-1].removesuffix(layer), names[-1][0]]
        if lower is rest and rest.width() < NARROW:
            names = [self.notation.index(at)]
        _reading(painter, lower, names, a, a_scale, ink)


def _reach(z: float) -> float:
    """How far a graph goes each way. It grows by doubling, so that between times the dot moves."""
    return float(2.0 ** ceil(log2(min(1e300, max(4.0, abs(z))))))


def _name_axes(painter: QPainter, curve: Curve, graph: QRectF, reach: float, a_name: str) -> None:
    origin, size, ink = curve.point(0, 0), theme.SMALL, theme.MUTED
    right, left = f"z = {brief(reach)}", brief(-reach)
    write(painter, graph.right(), origin.y() - 8, right, align=RIGHT, size=size, colour=ink)
    write(painter, graph.left(), origin.y() - 10, left, align=LEFT, size=size, colour=ink)
    write(painter, origin.x() - 5, graph.top() + 4, a_name, align=RIGHT, size=size, colour=ink)


def _take_graph(cell: QRectF) -> QRectF | None:
    """Room for f's graph, beside the numbers or over them. `cell` keeps what is left."""
    if cell.width() >= 200 and cell.height() >= 56:
        width, height = min(cell.width() - 120, 260), min(cell.height() - 16, 170)
        graph = QRectF(
            cell.left() + 10, cell.center().y() - height / 2, min(width, 2 * height), height
        )
        cell.setLeft(graph.right() + 14)
        return graph
    if cell.width() >= 90 and cell.height() >= 130:
        graph = cell.adjusted(6, 10, -6, -78)
        cell.setTop(graph.bottom() + 10)
        return graph
    return None


def _reading(
    painter: QPainter,
    rect: QRectF,
    names: list[str],
    value: float,
    scale: float,
    ink: QColor | None = None,
) -> None:
    """A bar from the middle, with as much of its name and number as fits."""
    tall = rect.height() >= 30
    size = theme.SMALL if rect.height() >= 14 and rect.width() >= NARROW else 10
    y = rect.center().y()
    if tall:
        bar = QRectF(rect.left(), y + 5, rect.width(), 6)
    elif rect.height() >= 11:  # it underlines the words
        thickness = 2 if rect.height() < 14 else 3
        y -= thickness / 2 + 0.5
        bar = QRectF(rect.left(), round(y + size / 2 + 0.5), rect.width(), thickness)
    else:
        bar = rect.adjusted(0, 1, 0, -1)
    painter.fillRect(bar, theme.DESK)
    length = bar.width() / 2 * min(1.0, abs(value) / scale) * (1 if value > 0 else -1)
    colour = ink or theme.sign_colour(value)
    painter.fillRect(QRectF(bar.center().x(), bar.top(), length, bar.height()).normalized(), colour)
    if rect.height() < 11:
        return
    shorts = [*briefs(value)] if scale >= 0.1 else [number(value, 2)]  # a tiny unit's ŷ is not 0
    if tall:
        y, size = y - 6, theme.TEXT_SIZE
        texts = [f"{name} = {number(value, 3)}" for name in names]
        texts.append(f"{names[-1]}={shorts[0]}".replace("=≈", " ≈ "))
        for smaller in (size, theme.SMALL, 9):
            if text := first_that_fits(rect.width() + 4, smaller, *texts):
                write(painter, rect.left(), y, text, align=LEFT, size=smaller)
                return
    value_text = first_that_fits(rect.width() - 2, size, *shorts)
    write(painter, rect.right() - 2, y, value_text, align=RIGHT, size=size)
    name = first_that_fits(rect.width() - text_width(value_text, size) - 5, size, *names)
    write(painter, rect.left() + 2, y, name, align=LEFT, size=size, colour=theme.MUTED)


def _heat_map(
    painter: QPainter, block: LayerCells, symbol: str, values: Array, room: float
) -> None:
    largest = float(np.abs(values).max())
    cells = np.zeros(block.rows * block.columns)
    if 0 < largest < np.inf:
        cells[: len(values)] = values / largest
    if block.mosaic:
        painter.drawImage(block.rect, block.mosaic.picture(cells))
        block.mosaic.paint_frames(painter, block.rect)
    else:
        painter.drawImage(block.rect, theme.heat(cells.reshape(block.rows, block.columns), 1.0))
        painter.setPen(theme.pen(theme.RULE, 0))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRect(block.rect)
    low, high = brief(values.min()), brief(values.max())
    ranged = tr("{symbol}: {min} to {max}", symbol=symbol, min=low, max=high)
    text = first_that_fits(room, 10, ranged, symbol)
    write(painter, block.rect.center().x(), block.rect.top() - 7, text, size=10, colour=theme.MUTED)
