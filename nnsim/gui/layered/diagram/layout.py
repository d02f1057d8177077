"""Where the diagram's parts go, in pixels. Zoom spreads them out; type keeps its size."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from nnsim.core.analysis.geometry import Point
from nnsim.core.arrays import Array
from nnsim.core.network.wiring import NeuronIndex, WeightIndex, Wiring

from . import arcs

HEADER, FOOTER = 48, 48
SMALLEST_ROW = 22
MOST_ROWS = 21
ABRIDGED_ROWS = 7
LABEL_HEIGHT = 16
MOST_LABELS = 80  # between two layers
GAP = -1  # the row that stands for neurons left out


class Camera(NamedTuple):
    zoom: float = 1.0
    x: float = 0.0
    y: float = 0.0


class Link(NamedTuple):
    x1: float
    y1: float
    x2: float
    y2: float


@dataclass(frozen=True)
class LayoutInputs:
    """All that a layout depends on."""

    wiring: Wiring
    biases: tuple[bool, ...]
    width: int
    height: int
    camera: Camera
    keep: tuple[NeuronIndex, ...]  # shown even where their layer is abridged
    named: bool = False  # the inputs and outputs have names, which need room at the sides


def abridged(size: int, rows: int, keep: list[int]) -> list[int]:
    """At most about `rows` rows: the first neurons, the last, those in `keep`, and gaps."""
    if size <= rows:
        return list(range(size))
    tail = max(1, (rows - 1) // 2)
    ends = [*range(max(1, rows - 1 - tail)), *range(size - tail, size)]
    extra = [j for j in keep if j not in ends]
    if extra and rows >= 5:
        ends = [*range(rows - 2 - tail), *range(size - tail + 1, size)]
    shown: list[int] = []
    for j in sorted({*ends, *keep}):
        shown += [GAP, j] if shown and j > shown[-1] + 1 else [j]
    return shown


class DiagramLayout:
    def __init__(self, plan: LayoutInputs) -> None:
        self.plan = plan
        zoom, sizes = plan.camera.zoom, plan.wiring.sizes
        spare = max(60, plan.height - HEADER - FOOTER)
        self.pitch = min((plan.width - (90 if plan.named else 0)) / len(sizes), 380) * zoom
        self.xs = [
            plan.width / 2 + plan.camera.x + (k - (len(sizes) - 1) / 2) * self.pitch
            for k in range(len(sizes))
        ]

        def rows(size: int) -> int:
            """Zooming in unfolds a layer only if all of it can then be shown."""
            if size < min(MOST_ROWS, spare * zoom // SMALLEST_ROW):
                return size
            return int(min(ABRIDGED_ROWS, max(4, spare * zoom // SMALLEST_ROW - 1)))

        columns = [
            abridged(size, rows(size), [at.neuron for at in plan.keep if at.layer == k])
            for k, size in enumerate(sizes)
        ]
        for column, size in zip(columns[:-1], sizes, strict=False):
            column.append(size)  # the bias node, numbered after the last neuron
        tallest = max(map(len, columns))
        self.radius = min(spare * zoom / tallest * 0.38, self.pitch * 0.2, spare * zoom / 10, 40)
        middle = HEADER + spare / 2 + plan.camera.y
        self.nodes: dict[NeuronIndex, Point] = {}
        self.gaps: list[Point] = []
        for k, column in enumerate(columns):
            spacing = spare * zoom / max(3, len(column))
            for row, j in enumerate(column):
                place = self.xs[k], middle + (row - (len(column) - 1) / 2) * spacing
                if j == GAP:
                    self.gaps.append(place)
                else:
                    self.nodes[NeuronIndex(k, j)] = place
        self.links = [
            {
                self._weight(NeuronIndex(k - 1, i), NeuronIndex(k, j)): Link(
                    *self.nodes[NeuronIndex(k - 1, i)], *self.nodes[NeuronIndex(k, j)]
                )
                for j in columns[k]
                for i in columns[k - 1]
                if GAP not in (i, j) and j < sizes[k] and (i < sizes[k - 1] or plan.biases[k - 1])
            }
            for k in range(1, len(sizes))
        ]
        # Shortcuts and feedback, which curve; by the layer that they lead to.
        self.arcs = [self._arcs_into(k) for k in range(1, len(sizes))]
        self.has_arcs = any(self.arcs)
        self._labels: dict[object, dict[WeightIndex, Point] | None] = {}

    def _weight(self, start: NeuronIndex, end: NeuronIndex) -> WeightIndex:
        wiring = self.plan.wiring
        return wiring.bias(end) if self.is_bias(start) else wiring.link(start, end)

    def _arcs_into(self, layer: int) -> dict[WeightIndex, Array]:
        nodes, found = self.nodes, {}
        for source in self.plan.wiring.sources[layer - 1][1:]:
            between = [
                (self.xs[k], [y for at, (_, y) in nodes.items() if at.layer == k])
                for k in range(source + 1, layer)
            ]
            starts, ends = (
                [at for at in nodes if at.layer == k and not self.is_bias(at)]
                for k in (source, layer)
            )
            for start, end in product(starts, ends):
                found[self._weight(start, end)] = (
                    arcs.feedback(nodes[start], nodes[end], self.radius, self.pitch)
                    if source == layer
                    else arcs.shortcut(nodes[start], nodes[end], between, self.radius)
                )
        return found

    def is_bias(self, node: NeuronIndex) -> bool:
        return node.neuron == self.plan.wiring.sizes[node.layer]

    def labels(
        self, layer: int, width: int, neuron: int | None = None
    ) -> dict[WeightIndex, Point] | None:
        """A clear place for text this wide on every link into `layer`, or into one neuron of it.

        None if a link has no such place.
        """
        key = (layer, width, neuron)
        if key not in self._labels:
            links = {
                at: x for at, x in self.links[layer - 1].items() if neuron in (None, at.neuron)
            }
            self._labels[key] = self._place_labels(links, width)
        return self._labels[key]

    def _place_labels(
        self, links: dict[WeightIndex, Link], width: int
    ) -> dict[WeightIndex, Point] | None:
        margin = (self.radius + width / 2 + 3) / self.pitch
        if not 0 < len(links) <= MOST_LABELS or margin > 0.5:
            return None
        x1, y1, x2, y2 = np.array(list(links.values())).T[:, :, None]
        t = np.linspace(margin, 1 - margin, 25)
        x, y = x1 + t * (x2 - x1), y1 + t * (y2 - y1)
        # A number near another link could be taken for that link's.
        apart = np.abs(y[:, None] - y[None]) + 1e6 * np.eye(len(links))[:, :, None]
        climb = np.abs(y2 - y1) / self.pitch * width / 2  # of each link, across half a label
        clearance = np.minimum((apart - climb[None]).min(axis=1), 1.6 * LABEL_HEIGHT)
        merit = clearance - 4 * np.abs(t - 0.45)  # near the middle, other things being equal
        free = apart.min(axis=1) >= LABEL_HEIGHT * 0.55
        places = {}
        keys = list(links)
        for k in np.argsort(free.sum(axis=1), kind="stable"):
            if not free[k].any():
                return None
            best = np.where(free[k], merit[k], -np.inf).argmax()
            places[keys[k]] = (float(x[k, best]), float(y[k, best]))
            free &= (np.abs(x - x[k, best]) > width) | (np.abs(y - y[k, best]) > LABEL_HEIGHT)
        return places

    def node_at(self, x: float, y: float) -> NeuronIndex | None:
        for node, (u, v) in self.nodes.items():
            if np.hypot(x - u, y - v) <= self.radius + 1:
                return node
        return None

    def link_at(
        self, x: float, y: float, hidden: Callable[[WeightIndex], bool]
    ) -> WeightIndex | None:
        """The nearest within reach. Arcs that are `hidden` are passed over."""
        nearest, best = None, 8.0
        for curves in self.arcs:
            for at, points in curves.items():
                if not hidden(at) and (distance := arcs.distance(points, x, y)) < best:
                    nearest, best = at, distance
        for links in self.links:
            for at, (x1, y1, x2, y2) in links.items():
                if not x1 <= x <= x2:
                    break
                cross = (x2 - x1) * (y - y1) - (y2 - y1) * (x - x1)
                distance = abs(cross) / np.hypot(x2 - x1, y2 - y1)
                if distance < best:
                    nearest, best = at, distance
        return nearest
