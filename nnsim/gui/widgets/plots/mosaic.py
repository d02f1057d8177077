"""Several maps, or a filter's channels, side by side in one picture."""

from math import ceil
from typing import NamedTuple

import numpy as np
from PySide6.QtGui import QImage, QPainter

from nnsim.core.arrays import Array
from nnsim.core.shape import Shape
from nnsim.gui.appearance import theme


class Mosaic(NamedTuple):
    """A line one cell wide runs between the maps."""

    maps: Shape
    across: int  # maps in a row

    @classmethod
    def within(cls, maps: Shape, width: float, height: float) -> "Mosaic":
        """The one whose cells come out largest."""
        every = (cls(maps, across) for across in range(1, maps.channels + 1))
        return max(every, key=lambda x: min(width / x.columns, height / x.rows))

    @property
    def rows(self) -> int:
        return ceil(self.maps.channels / self.across) * (self.maps.rows + 1) - 1

    @property
    def columns(self) -> int:
        return self.across * (self.maps.columns + 1) - 1

    def place(self, cell: int) -> tuple[int, int]:
        channel, row, column = self.maps.place(cell)
        down, across = divmod(channel, self.across)
        return down * (self.maps.rows + 1) + row, across * (self.maps.columns + 1) + column

    def cell_at(self, row: int, column: int) -> int | None:
        """None between the maps."""
        down, row = divmod(row, self.maps.rows + 1)
        across, column = divmod(column, self.maps.columns + 1)
        place = down * self.across + across, row, column
        inside = all(i < n for i, n in zip(place, self.maps, strict=True))
        return self.maps.flat(*place) if inside else None

    def picture(self, values: Array) -> QImage:
        """Of a value from −1 to 1 for each cell."""
        image = QImage(self.columns, self.rows, QImage.Format.Format_RGB32)
        image.fill(theme.RULE)
        strip, height = theme.heat(np.reshape(values, (-1, self.maps.columns)), 1.0), self.maps.rows
        with QPainter(image) as painter:
            for channel in range(self.maps.channels):
                top, left = self.place(self.maps.flat(channel, 0, 0))
                painter.drawImage(left, top, strip, 0, channel * height, self.maps.columns, height)
        return image
