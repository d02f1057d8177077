"""Paints the layers of a convolutional network, and what joins them."""

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnsim.core.arrays import Array
from nnsim.core.network.convolution import Convolution
from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, RIGHT, arrowhead, elided, text_width, write
from nnsim.gui.widgets.plots.images import picture
from nnsim.project.viewmodels.feature_maps import Maps, largest
from nnsim.text.notation import Notation, number

from .layout import MapLayout, Tile
from .tiles import TilePainter, frame, has_numbers, write_number

NAME_SIZE, NAME_GAP = 12, 6
MOST_NAMED, WIDEST_NAMES = 40, 150
MOST_RAYS = 8  # from a block of maps to each neuron that reads it


def _label(notation: Notation, j: int) -> str:
    at = NeuronIndex(notation.layer_count, j)
    return notation.given_name(at) if notation.has_numbered_outputs else notation.labelled(at)


@theme.cached
def names_width(notation: Notation) -> float:
    labels = (_label(notation, j) for j in range(notation.sizes[-1])[:MOST_NAMED])
    return min(max(text_width(x, NAME_SIZE, True) for x in labels) + NAME_GAP, WIDEST_NAMES)


def sides(tiles: list[Tile], block: QRectF, right: bool) -> list[QPointF]:
    """Where links meet a layer: at each circle, or along the edge of its block."""
    x = block.right() if right else block.left()
    if tiles[0][1:] == (1, 1) and tiles[0].rect.width() >= block.width() - 1:
        return [QPointF(x, tile.rect.center().y()) for tile in tiles]
    return [
        QPointF(x, block.top() + block.height() * (n + 0.5) / MOST_RAYS) for n in range(MOST_RAYS)
    ]


class MapPicture:
    def __init__(self, painter: QPainter, layout: MapLayout, maps: Maps, exporting: bool) -> None:
        self.painter, self.layout, self.maps, self.network = painter, layout, maps, maps.network
        self.tiles = TilePainter(painter, layout.body, exporting)

    def paint(self) -> None:
        self.painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._phase()
        for k in range(1, self.network.layer_count + 1):
            (self._band if self.network.wiring.window(k) else self._links)(k)
        for k, column in enumerate(self.layout.columns):
            if column.circles:
                self._circles(k)
            else:
                self._maps(k)
                self._filters(k)
                self._winners(k)

    def _phase(self) -> None:
        """The layer that the walk has reached."""
        if (phase := self.maps.phase) is not None:
            (x, pitch, _), body = self.layout.slots[phase.layer], self.layout.body
            self.painter.setPen(Qt.PenStyle.NoPen)
            self.painter.setBrush(theme.SELECTED_WASH)
            self.painter.drawRoundedRect(
                QRectF(x - pitch / 2 + 5, body.top(), pitch - 10, body.height()), 6, 6
            )

    # Between the layers

    def _band(self, k: int) -> None:
        """With an arrow that turns round once δ has gone back along it."""
        before, after = self.layout.blocks[k - 1 : k + 1]
        start, end = (QPointF(x, after.center().y()) for x in (before.right(), after.left()))
        back = self.maps.delta(k - 1) is not None
        middle, way = (start + end) / 2, QPointF(-5 if back else 5, 0)
        if end.x() - start.x() >= 14:
            arrowhead(
                self.painter, middle, middle + way, theme.SELECTED if back else theme.FAINT, 10
            )

    def _links(self, k: int) -> None:
        """Each has its weight's colour between two layers of circles. Otherwise they are a few."""
        (before, after), blocks = self.layout.columns[k - 1 : k + 1], self.layout.blocks
        starts, ends = (
            sides(before.tiles, blocks[k - 1], True),
            sides(after.tiles, blocks[k], False),
        )
        if not (before.circles and after.circles):
            self.painter.setPen(theme.pen(theme.mix(theme.FAINT, 0.55), 0))
            self.painter.drawLines([QLineF(start, end) for start in starts for end in ends])
            return
        weights = self.network.layer(k).weights[:, : len(starts)]
        for (j, i), size in np.ndenumerate(weights / largest(weights)):
            if size:
                colour = theme.mix(theme.sign_colour(size), 0.15 + 0.1 * round(7 * abs(size)))
                self.painter.setPen(theme.pen(colour, 0))
                self.painter.drawLine(starts[i], ends[j])

    # Maps

    def _maps(self, k: int) -> None:
        column, values = self.layout.columns[k], self.maps.shown[k]
        if column.padding:
            self.tiles.padding(column.tiles, column.padding)
        if values is None:
            self.tiles.unknown(column.tiles)
        elif column.colour is None or has_numbers(column.colour):
            self.tiles.heat(column.tiles, values, largest(values))
        else:
            self._planes(column.tiles)
        if column.colour:
            session = self.maps.session
            self.tiles.image(column.colour, picture(session.document.data, session.x))
        colour = theme.FAINT if self.maps.delta(k) is None else theme.SELECTED
        if len(column.tiles) < 100 or column.tiles[0].rect.width() > 16:
            frame(self.painter, [tile.rect for tile in column.tiles], colour)

    def _planes(self, tiles: list[Tile]) -> None:
        """Red, green and blue, each in its own colour."""
        data, x = self.maps.session.document.data, self.maps.session.x.reshape(3, -1)
        for tile, own in zip(tiles, np.eye(3, dtype=np.bool_), strict=True):
            self.tiles.image(tile, picture(data, np.where(own[:, None], x, -np.inf)))

    def _filters(self, k: int) -> None:
        if filters := self.layout.columns[k].filters:
            layer = self.network.layer(k)
            assert isinstance(layer, Convolution)
            self.tiles.heat(filters, layer.weights.ravel(), largest(layer.weights))
            frame(self.painter, [tile.rect for tile in filters], theme.MUTED)

    def _winners(self, k: int) -> None:
        """In small cells the δ itself shows them, since it is 0 everywhere else."""
        winners = self.maps.winners(k)
        if winners is not None and self.layout.columns[k].tiles[0].cell >= 8:
            cells = (
                self.layout.tile_of(NeuronIndex(k, j)) for j in np.flatnonzero(winners).tolist()
            )
            boxes = [tile.box_of(index).adjusted(2, 2, -2, -2) for tile, index in cells]
            frame(self.painter, boxes, theme.GOOD, 2 if boxes[0].width() > 12 else 1)

    # Dense layers

    def _circles(self, k: int) -> None:
        painter, values = self.painter, self.maps.shown[k]
        scale = 1.0 if values is None else largest(values)
        edge = theme.INK if self.maps.delta(k) is None else theme.SELECTED
        for j, (rect, _, _) in enumerate(self.layout.columns[k].tiles):
            painter.setPen(theme.pen(edge, 1))
            painter.setBrush(theme.PAPER if values is None else theme.tint(values[j], scale))
            painter.drawEllipse(rect)
            if not self.layout.body.contains(rect.center()):
                continue
            if values is None:
                write(painter, *rect.center().toTuple(), "?", colour=theme.MUTED)
            else:
                write_number(painter, rect, values.item(j))
            if k == self.network.layer_count:
                self._name(j, rect)
                self._target(j, rect, self.maps.targets)

    def _name(self, j: int, rect: QRectF) -> None:
        """That of the network's answer stands out."""
        maps, x = self.maps, rect.right() + NAME_GAP
        outputs, classes = maps.signals.a[-1], maps.session.document.state.classes
        known = maps.is_known(self.network.layer_count)
        wins = known and classes is not None and len(outputs) > 1 and j == outputs.argmax()
        room = self.layout.body.right() - x - 2
        if room > 12:
            text = elided(_label(maps.notation, j), room, NAME_SIZE)
            bold = bool(wins) and text_width(text, NAME_SIZE, True) <= room
            colour = theme.INK if wins or len(outputs) == 1 else theme.MUTED
            y = rect.center().y()
            write(self.painter, x, y, text, align=LEFT, size=NAME_SIZE, colour=colour, bold=bold)

    def _target(self, j: int, rect: QRectF, targets: Array | None) -> None:
        if targets is not None:
            text = f"{self.maps.notation.compared('y')} = {number(targets[j], 3)}"
            x, y, look = rect.left() - 7, rect.center().y(), (theme.PAPER, theme.SELECTED)
            write(
                self.painter,
                x,
                y,
                text,
                align=RIGHT,
                size=theme.SMALL,
                colour=look[0],
                plate=look[1],
            )
