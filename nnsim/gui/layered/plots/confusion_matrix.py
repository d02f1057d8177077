"""Paints how often each class is taken for each other."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.painting import RIGHT, elided, text_width, write
from nnsim.language import tr
from nnsim.project.viewmodels.results import Confusion

SIZES = (15, 13, 12, 11, 10, 9, 8)  # of the type
HEAD, MARKER = 34, 16  # pixels: above the cells, and for a class's symbol
LARGEST_CELL = (96, 72)
FRAME = 4  # pixels of a cell's height that its count leaves clear


def _names_width(table: Confusion, size: int) -> float:
    longest = max(text_width(name, size) for name in table.names)
    return max(longest + MARKER, text_width(tr("true"), theme.SMALL)) + 6


def _count_width(table: Confusion, size: int) -> float:
    """By the largest class, so that nothing moves as the counts change."""
    return text_width(str(table.counts.sum(axis=1).max()), size) + 3


def least_width(table: Confusion) -> float:
    cell = max(32 if len(table.names) <= 5 else 20, _count_width(table, theme.SMALL))
    return _names_width(table, theme.SMALL) + len(table.names) * cell


class ConfusionMatrix:
    """A column has the colour of its class, and its symbol if there is no room for the name."""

    def __init__(self, table: Confusion, area: QRectF) -> None:
        self._table, (rows, columns) = table, table.counts.shape
        height = min((area.height() - HEAD) / rows, LARGEST_CELL[1])
        self._size = next((size for size in SIZES[2:] if size < height), SIZES[-1])
        cells = columns * _count_width(table, SIZES[-1])
        self._names = min(_names_width(table, self._size), max(60, area.width() - cells))
        named = max(text_width(name, self._size) for name in table.names) + 6
        width = min((area.width() - self._names) / columns, max(1.5 * height, named, 30))
        self._width = max(1, min(width, max(LARGEST_CELL[0], named)))
        self._height = height = min(height, max(1.3 * self._width, 16))
        left = area.center().x() + (self._names - columns * self._width) / 2
        self._grid = QRectF(round(left), area.top() + HEAD, columns * self._width, rows * height)

    def cell_at(self, pixel: QPointF) -> tuple[int, int] | None:
        """The true class and the given one."""
        if not self._grid.adjusted(0, 0, -1, -1).contains(pixel):
            return None
        within = pixel - self._grid.topLeft()
        return int(within.y() / self._height), int(within.x() / self._width)

    def paint(self, painter: QPainter, heading: str) -> None:
        grid, small, muted = self._grid, theme.SMALL, theme.MUTED
        x = min(grid.center().x(), grid.right() - text_width(heading, small) / 2)
        write(painter, x, grid.top() - 25, heading, size=small, colour=muted)
        x, y = grid.left() - 6, grid.top() - 9
        write(painter, x, y, tr("true"), align=RIGHT, size=small, colour=muted)
        self._name_columns(painter)
        self._name_rows(painter)
        self._paint_cells(painter)

    def _name_columns(self, painter: QPainter) -> None:
        numbers, names, _ = self._table

        def fits(name: str) -> bool:
            return text_width(name, self._size) <= self._width - 2

        in_words = all(map(fits, names[: len(numbers)]))
        for k, name in enumerate(names):
            x, y = self._grid.left() + (k + 0.5) * self._width, self._grid.top() - 9
            if in_words or k == len(numbers):
                write(painter, x, y, name if fits(name) else "?", size=self._size)
            else:
                icons.marker(painter, QPointF(x, y), min(10, self._width), numbers[k])

    def _name_rows(self, painter: QPainter) -> None:
        numbers, names, counts = self._table
        for k, name in enumerate(names[: len(counts)]):
            x, y = self._grid.left() - MARKER, self._grid.top() + (k + 0.5) * self._height
            if k < len(numbers):
                icons.marker(painter, QPointF(x + 8, y), min(9, self._height - 1), numbers[k])
            if self._height >= self._size:
                text = elided(name, self._names - MARKER, self._size)
                write(painter, x, y, text, align=RIGHT, size=self._size)

    def _paint_cells(self, painter: QPainter) -> None:
        (numbers, _, counts), width, height = self._table, self._width, self._height
        low = (x for x in SIZES if x + FRAME <= height)
        roomy = (x for x in low if 1.2 * _count_width(self._table, x) <= width)
        size = next(roomy, SIZES[-1])
        for (true, given), count in np.ndenumerate(counts):
            cell = QRectF(given * width, true * height, width - 1, height - 1)
            cell.translate(self._grid.topLeft())
            colour = theme.class_colour(numbers[given]) if given < len(numbers) else theme.FAINT
            share = count / max(1, counts[true].sum())
            painter.fillRect(cell, theme.mix(colour, 0.15 + 0.33 * share) if count else theme.DESK)
            if count and true != given:
                painter.setPen(theme.pen(theme.BAD))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRect(cell.adjusted(0.5, 0.5, -0.5, -0.5))
            if size <= height and text_width(str(count), size) <= width:  # else the tooltip has it
                ink = theme.INK if count else theme.MUTED
                write(painter, *cell.center().toTuple(), str(count), size=size, colour=ink)
