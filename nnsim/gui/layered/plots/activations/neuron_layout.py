"""Where each neuron goes in the activations view."""

from functools import lru_cache
from math import ceil
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF

from nnsim.core.network.network import Network
from nnsim.core.network.wiring import Wiring
from nnsim.core.shape import Shape
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import first_that_fits
from nnsim.gui.widgets.plots.mosaic import Mosaic
from nnsim.text.notation import Notation
from nnsim.text.shapes import layer_in_brief

TITLE = 18
SMALLEST_CARD = 13
BOTH_IN_A_LINE = 84  # the width in which z and a fit side by side
LARGEST_CELL = 24  # of a map
NUMBER, WIDEST = 36, 72  # a neuron's column: wide enough for −0.25, and at most


class LayerCells(NamedTuple):
    """One layer's cells, filled row by row; too many for cards, they are a heat map's pixels."""

    rect: QRectF
    columns: int
    rows: int
    cards: bool
    mosaic: Mosaic | None = None  # of a layer's maps

    def cell(self, j: int) -> QRectF:
        width, height = self.rect.width() / self.columns, self.rect.height() / self.rows
        row, column = self.mosaic.place(j) if self.mosaic else divmod(j, self.columns)
        x, y = self.rect.left() + column * width, self.rect.top() + row * height
        return QRectF(x, y, width, height)

    def neuron_at(self, point: QPointF) -> int | None:
        column = int((point.x() - self.rect.left()) / self.rect.width() * self.columns)
        row = int((point.y() - self.rect.top()) / self.rect.height() * self.rows)
        return self.mosaic.cell_at(row, column) if self.mosaic else column + self.columns * row


def layer_title(notation: Notation, network: Network, k: int, width: float) -> str:
    name = notation.layer_name(k)
    titles = [f"{name}: {network.layer(k).f.label}"] if k and network.layer(k).matrix.size else []
    titles += [name, layer_in_brief(network.layer(k))] if network.wiring.window(k) else [name]
    return first_that_fits(width, theme.SMALL, *titles, notation.layer_vector(k), str(k))


def side_by_side(sizes: tuple[int, ...], body: QRectF, numbers: bool) -> list[LayerCells]:
    """A column for each neuron. Hidden layers are the first to get room for any `numbers`."""
    gap = min(8.0, body.width() / len(sizes) / 5)
    free = max(1.0, body.width() - gap * (len(sizes) - 1))
    widths = [min(free / len(sizes), 48.0)] * len(sizes)
    for k in (*range(1, len(sizes)), 0) if numbers else ():
        if 0 < (more := NUMBER * sizes[k] - widths[k]) <= free - sum(widths):
            widths[k] += more
    # What is left goes mostly to the layers that are short of room, but not all to a huge one.
    needs = [
        min(size, 4 * size**0.5) * (1 if w >= NUMBER * size else 4)
        for size, w in zip(sizes, widths, strict=True)
    ]
    spare, left, blocks = free - sum(widths), body.left(), []
    for size, least, need in zip(sizes, widths, needs, strict=True):
        width = min(least + spare * need / sum(needs), WIDEST * size + 24)
        rect = QRectF(round(left), body.top(), max(1, round(width)), body.height())
        blocks.append(LayerCells(rect, size, 1, False))
        left += width + gap
    return blocks


@lru_cache(maxsize=4)
def arrange(
    wiring: Wiring, width: float, height: float, image: tuple[int, int] | None
) -> list[list[LayerCells]]:
    """For each layer one block of cards, or heat maps of z and of a."""
    sizes = wiring.sizes
    first = min(88.0, width / len(sizes)) if sizes[0] <= 8 else width / len(sizes)
    pitch, free = (width - first) / (len(sizes) - 1), max(20.0, height - TITLE - 4)
    layers = []
    for k, size in enumerate(sizes):
        left, across = (first + (k - 1) * pitch, pitch) if k else (0.0, first)
        rect = QRectF(left + 3, TITLE, max(2.0, across - 6), free)
        if maps := wiring.shape(k):
            layers.append(_maps(maps, rect, 2 if k and not wiring.windows[k - 1].pools else 1))
            continue
        columns = max(range(1, 9), key=lambda c: min(free / ceil(size / c), rect.width() / c / 2.4))
        if free / size >= SMALLEST_CARD + (0 if rect.width() >= BOTH_IN_A_LINE + 6 else 3):
            columns = 1
        rows = ceil(size / columns)
        is_plain = not image or k == len(sizes) - 1 or (k and columns == 1)  # or else a crowd
        if is_plain and free / rows >= SMALLEST_CARD and rect.width() / columns >= 26:
            rect.setHeight(min(free, rows * (free if k else 46)))
            rect.moveTop(TITLE + (free - rect.height()) / 2)
            layers.append([LayerCells(rect, columns, rows, True)])
            continue
        parts = 2 if k else 1
        part = free / parts - 17
        columns = max(1, min(size, round((size * rect.width() / max(1, part)) ** 0.5)))
        if (root := round(size**0.5)) ** 2 == size:
            columns = root
        if image and not k:
            columns = image[1]
        rows = ceil(size / columns)
        side = max(0.1, min(rect.width() / columns, part / rows))
        left = rect.center().x() - side * columns / 2
        tops = [TITLE + 14 + p * free / parts for p in range(parts)]
        rects = [QRectF(left, top, side * columns, side * rows) for top in tops]
        layers.append([LayerCells(rect, columns, rows, False) for rect in rects])
    return layers


def _maps(maps: Shape, rect: QRectF, parts: int) -> list[LayerCells]:
    """One under the other, each with room for a line above it."""
    pitch = rect.height() / parts
    mosaic = Mosaic.within(maps, rect.width(), max(1.0, pitch - 14))
    side = max(0.1, min(rect.width() / mosaic.columns, (pitch - 14) / mosaic.rows, LARGEST_CELL))
    width, height = side * mosaic.columns, side * mosaic.rows
    tops = (rect.top() + 14 + p * pitch for p in range(parts))
    rects = (QRectF(rect.center().x() - width / 2, top, width, height) for top in tops)
    return [LayerCells(each, mosaic.columns, mosaic.rows, False, mosaic) for each in rects]
