"""The shape of a picture, or of a stack of feature maps."""

from typing import NamedTuple


class Shape(NamedTuple):
    """Its cells lie in one flat row: channel by channel, and in each, row by row."""

    channels: int
    rows: int
    columns: int

    @property
    def size(self) -> int:
        return self.channels * self.rows * self.columns

    def flat(self, channel: int, row: int, column: int) -> int:
        return (channel * self.rows + row) * self.columns + column

    def place(self, cell: int) -> tuple[int, int, int]:
        """The channel, row and column of a cell of the flat row; the inverse of `flat`."""
        channel, within = divmod(cell, self.rows * self.columns)
        return channel, *divmod(within, self.columns)

    def __str__(self) -> str:
        return "×".join(map(str, self))
