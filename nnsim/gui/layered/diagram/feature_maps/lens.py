"""A close-up that floats over the maps, wherever it hides the least."""

from itertools import product
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from nnsim.core.arrays import Array
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import text_width, write
from nnsim.project.viewmodels.pictures.feature_maps import CloseUp, Grid
from nnsim.text.phrases import with_whole_formulas

from .layout import FeatureMapLayout, Tile
from .tiles import TilePainter, frame

CELL, LONE_CELL, LONGEST_SIDE = 30, 42, 140
MARGIN, SIGN, LINE, NOTE = 8, 22, 19, 92
TRIES = 32  # places across
# What it costs to cover a pixel of any map, of one that is lit, and of the cell's surroundings.
ANY, LIT, NEAREST = 0.03, 1.0, 50.0
STACKING = 1500  # and what it costs to stack the grids, which makes their cells smaller


class Design(NamedTuple):
    """Where the parts go, from the lens's corner."""

    size: QSizeF
    tiles: list[Tile]
    signs: list[QPointF]
    note: QRectF


def _tile(grid: Grid, longest: float) -> Tile:
    rows, columns = grid.values.shape
    cell = LONE_CELL if grid.values.size == 1 else min(CELL, longest / max(rows, columns))
    cell = int(cell) or cell
    return Tile(QRectF(0, 0, columns * cell, rows * cell), rows, columns)


def _width(grid: Grid, tile: Tile) -> float:
    return max(tile.rect.width(), text_width(grid.caption, theme.SMALL))


def _in_a_row(close_up: CloseUp, area: QRectF) -> Design:
    longest = max(20, min(LONGEST_SIDE, area.height() - 3 * LINE, (area.width() - 140) / 2))
    tiles = [_tile(grid, longest) for grid in close_up.grids]
    widths = list(map(_width, close_up.grids, tiles))
    across, high = sum(widths) + SIGN * (len(tiles) - 1), max(x.rect.height() for x in tiles)
    wide = max(across, text_width(close_up.note, theme.SMALL) + 4) + 2 * MARGIN
    left, middle, signs = (wide - across) / 2, LINE + high / 2, []
    for tile, width in zip(tiles, widths, strict=True):
        tile.rect.moveCenter(QPointF(left + width / 2, middle))
        left += width + SIGN
        signs.append(QPointF(left - SIGN / 2, middle))
    note = QRectF(0, LINE + high + 3, wide, LINE if close_up.note else 5)
    return Design(QSizeF(wide, note.bottom()), tiles, signs, note)


def _stacked(close_up: CloseUp, area: QRectF) -> Design:
    """The two that are multiplied lie one over the other, with the result beside them."""
    longest = max(20, min(LONGEST_SIDE, (area.height() - 2 * LINE - SIGN) / 2))
    first, second, result = tiles = [_tile(grid, longest) for grid in close_up.grids]
    wide, high = max(map(_width, close_up.grids[:2], tiles)), first.rect.height()
    x, middle = MARGIN + wide / 2, LINE + high + SIGN / 2 - 2
    first.rect.moveCenter(QPointF(x, LINE + high / 2))
    second.rect.moveCenter(QPointF(x, 2 * LINE + 1.5 * high + SIGN - MARGIN))
    note = QRectF(MARGIN + wide + 4, middle + LONE_CELL / 2 + 6, NOTE, 6 * LINE)
    result.rect.moveCenter(QPointF(note.center().x(), middle))
    size = QSizeF(note.right() + 3, max(second.rect.bottom() + MARGIN, note.top() + 4 * LINE))
    signs = [QPointF(x, middle), QPointF(result.rect.left() - SIGN / 2 - 2, middle), QPointF()]
    return Design(size, tiles, signs, note)


def _cheapest(size: QSizeF, area: QRectF, boxes: Array, costs: Array) -> tuple[float, QRectF]:
    """Along the bottom or the top. `boxes` has a row of left, top, right and bottom for each."""
    xs = area.left() + np.linspace(0, max(0, area.width() - size.width()), TRIES)
    ys = max(area.top(), area.bottom() - size.height()), area.top()
    corners = np.array(list(product(ys, xs))).round()[:, None, ::-1]
    sides = np.minimum(corners + size.toTuple(), boxes[:, 2:]) - np.maximum(corners, boxes[:, :2])
    totals = sides.clip(0).prod(axis=-1) @ costs
    return totals.min(), QRectF(QPointF(*corners[totals.argmin(), 0]), size)


class Lens:
    def __init__(
        self, close_up: CloseUp, layout: FeatureMapLayout, lit: list[QRectF], nearest: QRectF
    ) -> None:
        self.close_up, area = close_up, layout.body.adjusted(3, 1, -3, -1)
        designs = [_in_a_row(close_up, area)]
        if len(close_up.grids) == 3 and area.height() > 12 * LINE:
            designs.append(_stacked(close_up, area))
        boxes = np.array([box.getCoords() for box in (*layout.blocks, *lit, nearest)])
        costs = np.array([ANY] * len(layout.blocks) + [LIT] * len(lit) + [NEAREST])
        choices = [(*_cheapest(x.size, area, boxes, costs), x) for x in designs]
        _, self.rect, self._design = min(
            choices, key=lambda choice: choice[0] + (0 if choice[2] is designs[0] else STACKING)
        )

    def paint(self, painter: QPainter) -> None:
        corner, design = self.rect.topLeft(), self._design
        painter.setPen(theme.pen(theme.SELECTED, 1))
        painter.setBrush(theme.PAPER)
        painter.drawRoundedRect(self.rect.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        for grid, tile, sign in zip(self.close_up.grids, design.tiles, design.signs, strict=True):
            box = QRectF((corner + tile.rect.topLeft()).toPoint(), tile.rect.size())
            tile = tile._replace(rect=box)
            TilePainter(painter, self.rect, False).heat([tile], grid.values.ravel(), grid.scale)
            frame(painter, [box], theme.MUTED)
            if grid.marked is not None:
                frame(painter, [tile.box_of(grid.marked).adjusted(1, 1, -1, -1)], theme.GOOD, 2)
            x, y = box.center().x(), box.top() - 10
            write(painter, x, y, grid.caption, size=theme.SMALL, colour=theme.MUTED)
            write(painter, *(corner + sign).toTuple(), grid.sign, size=15)
        painter.setFont(theme.font(theme.SMALL))
        painter.setPen(theme.INK)
        flags = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        note = with_whole_formulas(self.close_up.note)
        painter.drawText(design.note.translated(corner), flags, note)
