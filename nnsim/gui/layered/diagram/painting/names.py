"""The neurons' names in the diagram, and the room that they need."""

import re
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainter

from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import CENTRE, LEFT, RIGHT, elided, text_width, write
from nnsim.gui.layered.diagram.label_places import LABEL_HEIGHT, label_box
from nnsim.gui.layered.diagram.layout import DiagramLayout
from nnsim.text.notation import Notation

NAME_SIZES = (12, theme.SMALL, 10)
SYMBOL_SIZE = 15
PADDING = 6  # from the neuron, and between a symbol and its name
WIDEST_SIDE = 0.3  # of the canvas
MOST_MEASURED = 200  # names of a layer
LEAST_GAP = 26  # between two neurons, for a symbol to be plainly the lower one's


def name_of(notation: Notation, at: NeuronIndex) -> str:
    """What its symbol does not say already: ŷ₄ needs no "4" after it."""
    given = notation.given_name(at)
    return "" if at.layer and given == notation.index(at) else given


@theme.cached
def widths(notation: Notation) -> tuple[float, float]:
    """Of all that is written left of the inputs, and right of the outputs, each on one line."""

    def needed(at: NeuronIndex) -> float:
        symbol, name = notation.activation(at), name_of(notation, at)
        if not name:
            return text_width(symbol, SYMBOL_SIZE) + 2 * PADDING
        return text_width(symbol + name, NAME_SIZES[0]) + 3 * PADDING

    left, right = (
        max(needed(NeuronIndex(k, j)) for j in range(notation.sizes[k])[-MOST_MEASURED:])
        for k in (0, notation.layer_count)
    )
    if notation.scaled_output:
        right = max(right, text_width("ŷ = −000.0", NAME_SIZES[0]) + 2 * PADDING)
    return left, right


def sides(notation: Notation, width: float) -> tuple[float, float]:
    """`widths`, but not so much that the network has no room. What one leaves, the other gets."""
    (left, right), most = widths(notation), WIDEST_SIDE * width
    return min(left, max(most, 2 * most - right)), min(right, max(most, 2 * most - left))


@lru_cache(maxsize=256)
def _words(name: str) -> list[str]:
    return re.findall(r"[^ _.-]+[ _.-]*|[ _.-]+", name)


def _wrapped(name: str, width: float, size: int) -> list[str]:
    lines = [""]
    for word in _words(name):
        if lines[-1] and text_width((lines[-1] + word).rstrip(), size) > width:
            lines.append("")
        lines[-1] += word
    return [line.rstrip() for line in lines]


def fitted(name: str, width: float, height: float) -> tuple[list[str], int]:
    """Its lines and their size: wrapped, then smaller, and only then shortened."""
    for size in NAME_SIZES:
        lines = _wrapped(name, width, size)
        has_rows = len(lines) == 1 or len(lines) * (size + 1) <= height
        if has_rows and all(text_width(line, size) <= width for line in lines):
            return lines, size
    return [elided(name, width, NAME_SIZES[-1])], NAME_SIZES[-1]


def room_beside(layout: DiagramLayout, node: NeuronIndex) -> float:
    """Panning or zooming a name out of sight does not shorten it."""
    is_output = node.layer == layout.plan.wiring.layer_count
    x = layout.xs[node.layer]
    to_edge = (layout.plan.width - x if is_output else x) - layout.size(node)
    return max(to_edge, layout.plan.sides[is_output]) - PADDING - 2


def paint_hidden(
    painter: QPainter, layout: DiagramLayout, notation: Notation, layer: int, taken: list[QRectF]
) -> None:
    """Each neuron's symbol above it, if all of that layer have room clear of what is `taken`."""
    radius = layout.radii[layer]
    if layout.has_arcs or layout.spacings[layer] - 2 * radius < LEAST_GAP:
        return
    symbols = []
    for j in layout.neurons[layer]:
        (x, y), symbol = layout.nodes[at := NeuronIndex(layer, j)], notation.activation(at)
        centre = x, y - radius - LABEL_HEIGHT / 2 - 2
        if any(map(label_box(centre, text_width(symbol, NAME_SIZES[0])).intersects, taken)):
            return
        symbols.append((centre, symbol))
    for (x, y), symbol in symbols:
        write(painter, x, y, symbol, align=CENTRE, size=NAME_SIZES[0])


def paint_name(
    painter: QPainter,
    layout: DiagramLayout,
    node: NeuronIndex,
    symbol: str,
    name: str = "",
    rise: float = 0,
) -> int:
    """Right of an output, and left of any other node. Gives the number of lines."""
    (x, y), radius = layout.nodes[node], layout.size(node)
    side, align = (1, LEFT) if node.layer == layout.plan.wiring.layer_count else (-1, RIGHT)
    x, y, free = x + side * (radius + PADDING), y - rise, room_beside(layout, node)
    if not name:
        sizes = (SYMBOL_SIZE, theme.SMALL) if layout.radii[node.layer] >= 17 else (theme.SMALL,)
        size = next((size for size in sizes if text_width(symbol, size) <= free), 9)
        write(painter, x, y, symbol, align=align, size=size)
        return 1
    write(painter, x, y, symbol, align=align, size=NAME_SIZES[0], colour=theme.MUTED)
    used = text_width(symbol, NAME_SIZES[0]) + PADDING
    lines, size = fitted(name, free - used, layout.spacings[node.layer])
    for k, line in enumerate(lines):
        middle = y + (k - (len(lines) - 1) / 2) * (size + 1)
        write(painter, x + side * used, middle, line, align=align, size=size)
    return len(lines)
