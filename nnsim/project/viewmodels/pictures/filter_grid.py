"""One channel of one filter, laid out as it lies on the picture, with its bias beside it."""

from typing import NamedTuple

from nnsim.core.shape import Shape


class FilterGrid(NamedTuple):
    filter: int
    channel: int
    shape: Shape  # of the whole filter

    def place(self, row: int, column: int) -> tuple[int, int]:
        """A cell's row and column in the layer's matrix. Every row ends in the one bias."""
        is_bias = column == self.shape.columns
        source = self.shape.size if is_bias else self.shape.flat(self.channel, row, column)
        return self.filter, source

    def cell_of(self, source: int) -> tuple[int, int]:
        is_bias = source == self.shape.size
        return (0, self.shape.columns) if is_bias else self.shape.place(source)[1:]
