"""A close-up that floats over the maps, wherever it hides the least."""

from itertools import product

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import text_width, write
from nnsim.project.viewmodels.feature_maps import CloseUp, Patch

from .layout import MapLayout, Tile
from .tiles import TilePainter, frame

CELL, LONE_CELL, LONGEST_SIDE = 30, 42, 140
MARGIN, SIGN, LINE = 9, 22, 18
TRIES = 24  # places across
SLIGHT = 0.05  # what it costs to cover a map that is not lit


def _cell(patch: Patch, longest: float) -> float:
    if patch.values.size == 1:
        return LONE_CELL
    cell: float = min(CELL, longest / max(patch.values.shape))
    return int(cell) or cell


def _overlap(a: QRectF, b: QRectF) -> float:
    both = a.intersected(b)
    return both.width() * both.height()


class Lens:
    def __init__(self, close_up: CloseUp, layout: MapLayout, lit: list[QRectF]) -> None:
        self.close_up, area = close_up, layout.body.adjusted(3, 1, -3, -1)
        longest = max(20, min(LONGEST_SIDE, area.height() - 3 * LINE, (area.width() - 140) / 2))
        self._cells = [_cell(patch, longest) for patch in close_up.patches]
        pairs = list(zip(close_up.patches, self._cells, strict=True))
        self._widths = [
            max(patch.values.shape[1] * cell, text_width(patch.caption, theme.SMALL))
            for patch, cell in pairs
        ]
        self._wide = sum(self._widths) + SIGN * (len(pairs) - 1)
        self._high = max(len(patch.values) * cell for patch, cell in pairs)
        wide = max(self._wide, text_width(close_up.note, theme.SMALL)) + 2 * MARGIN
        high = self._high + LINE + (LINE if close_up.note else 0) + MARGIN
        xs = [area.left() + max(0, area.width() - wide) * n / TRIES for n in range(TRIES + 1)]
        ys = area.bottom() - high, area.top()

        def hidden(rect: QRectF) -> float:
            rest = sum(_overlap(rect, block) for block in layout.blocks)
            return sum(_overlap(rect, box) for box in lit) + SLIGHT * rest

        rects = (QRectF(round(x), round(y), wide, high) for y, x in product(ys, xs))
        self.rect = min(rects, key=hidden)

    def paint(self, painter: QPainter) -> None:
        rect, tiles = self.rect, TilePainter(painter, self.rect, False)
        painter.setPen(theme.pen(theme.SELECTED, 1))
        painter.setBrush(theme.PAPER)
        painter.drawRoundedRect(rect.adjusted(0.5, 0.5, -0.5, -0.5), 7, 7)
        left, middle = rect.center().x() - self._wide / 2, rect.top() + LINE + 3 + self._high / 2
        for patch, cell, width in zip(
            self.close_up.patches, self._cells, self._widths, strict=True
        ):
            rows, columns = patch.values.shape
            box = QRectF(0, 0, columns * cell, rows * cell)
            box.moveCenter(QPointF(left + width / 2, middle))
            box.moveTopLeft(QPointF(box.topLeft().toPoint()))
            tiles.heat([tile := Tile(box, rows, columns)], patch.values.ravel(), patch.scale)
            frame(painter, [box], theme.MUTED)
            if patch.marked is not None:
                frame(painter, [tile.box_of(patch.marked).adjusted(1, 1, -1, -1)], theme.GOOD, 2)
            x, y = box.center().x(), box.top() - 10
            write(painter, x, y, patch.caption, size=theme.SMALL, colour=theme.MUTED)
            left += width + SIGN
            write(painter, left - SIGN / 2, middle, patch.sign, size=15)
        write(painter, rect.center().x(), rect.bottom() - 12, self.close_up.note, size=theme.SMALL)
