"""Several maps, or a filter's channels, side by side in one picture."""

from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from nnsim.core.arrays import Array
from nnsim.core.shape import Shape
from nnsim.gui.appearance import theme


class Mosaic(NamedTuple):
    maps: Shape
    across: int  # maps in a row

    @classmethod
    def within(cls, maps: Shape, width: float, height: float) -> "Mosaic":
        """The one whose cells come out largest."""
        every = (cls(maps, across) for across in range(1, maps.channels + 1))
        return max(every, key=lambda x: min(width / x.columns, height / x.rows))

    @property
    def rows(self) -> int:
        return ceil(self.maps.channels / self.across) * self.maps.rows

    @property
    def columns(self) -> int:
        return self.across * self.maps.columns

    def place(self, cell: int) -> tuple[int, int]:
        channel, row, column = self.maps.place(cell)
        down, across = divmod(channel, self.across)
        return down * self.maps.rows + row, across * self.maps.columns + column

    def cell_at(self, row: int, column: int) -> int | None:
        """None after the last map."""
        down, row = divmod(row, self.maps.rows)
        across, column = divmod(column, self.maps.columns)
        channel = down * self.across + across
        inside = channel < self.maps.channels and across < self.across
        return self.maps.flat(channel, row, column) if inside else None

    def picture(self, values: Array) -> QImage:
        """Of a value from −1 to 1 for each cell."""
        cells = np.zeros(self.rows * self.columns)
        cells[: self.maps.size] = values[: self.maps.size]
        by_row = cells.reshape(-1, self.across, *self.maps[1:]).swapaxes(1, 2)
        return theme.heat(by_row.reshape(self.rows, self.columns), 1.0)

    def paint_frames(self, painter: QPainter, rect: QRectF) -> None:
        """Round each map of its picture."""
        side = rect.width() / self.columns
        size = QSizeF(self.maps.columns * side, self.maps.rows * side)
        painter.setPen(theme.pen(theme.MUTED, 0))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for channel in range(self.maps.channels):
            top, left = self.place(self.maps.flat(channel, 0, 0))
            painter.drawRect(QRectF(rect.topLeft() + QPointF(left, top) * side, size))
