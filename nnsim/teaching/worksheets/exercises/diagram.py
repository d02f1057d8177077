"""The network as a line drawing. It shows weights and names, and never an activation."""

from collections import Counter
from collections.abc import Callable, Sequence
from math import cos, dist, hypot, pi, sin

from nnsim.core.arrays import Flags
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.teaching.worksheets.blocks import Circle, Figure, Label, Point, Shape, Stroke, Text
from nnsim.teaching.worksheets.writing import maths, words

from .symbols import Symbols, Weights

RADIUS = 13.0
MOST_LABELLED = 6  # links into one layer
_SAMPLES = 24
_SPOTS = sorted((k / 25 for k in range(2, 21)), key=lambda share: abs(share - 0.45))


def network_figure(s: Symbols, weights: Weights) -> Figure:
    network, wiring = s.network, s.network.wiring
    drawn = {at: wiring.origin(at) for at in weights if wiring.origin(at).layer < at.layer}
    labelled = all(count <= MOST_LABELLED for count in Counter(at.layer for at in drawn).values())
    biased = [*(layer.has_bias for layer in network.layers), False]
    counts = [size + 1 if biased[k] else size for k, size in enumerate(network.sizes)]
    gap = 36.0
    if labelled:
        gap = 52.0 if len(drawn) > 4 else 42.0
    gap = max(min(gap, 210 / max(counts)), 2 * RADIUS + 3)
    span = 128.0 if labelled and network.layer_count < 4 else 92.0
    span = min(max(span, 0.6 * gap * max(counts)), 440 / network.layer_count)
    top = RADIUS + (26 if wiring.recurrent else 2)
    places = {
        NeuronIndex(k, j): (22 + k * span, top + gap * (j + (max(counts) - count) / 2))
        for k, count in enumerate(counts)
        for j in range(count)
    }
    paths = {at: _path(places, origin, NeuronIndex(*at[:2])) for at, origin in drawn.items()}
    shapes: list[Shape] = []
    for at, path in paths.items():
        veto = network.layer(at.layer).veto and weights[at] < 0 and not wiring.is_bias(at)
        shapes += _arrow(path, veto)
    if labelled:
        values = {at: s.write(s.shown(at, weights[at])) for at in paths}
        shapes += _link_labels(paths, values)
    for neuron, place in places.items():
        shapes += _node(s, neuron, place)
    floor = max(y for points in (places.values(), *paths.values()) for _, y in points) + RADIUS + 11
    for k, layer in enumerate(network.layers, start=1):
        shapes.append(Label((22 + k * span, floor), words(layer.f.label)))
        if layer.feeds_back:
            first, last = (places[NeuronIndex(k, j)] for j in (0, layer.size - 1))
            shapes += _feedback(s, weights, k, first, last)
    return Figure(network.layer_count * span + 50, floor + 7, tuple(shapes))


def _node(s: Symbols, at: NeuronIndex, place: Point) -> list[Shape]:
    if at.neuron == s.network.sizes[at.layer]:
        return [Label(place, maths("−1" if s.notation.bias_form == "threshold" else "1"))]
    name = Label(place, maths(s.output(at)))
    return [name] if at.layer == 0 else [Circle(place, RADIUS), name]


def _path(places: dict[NeuronIndex, Point], start: NeuronIndex, end: NeuronIndex) -> list[Point]:
    """Straight, or else bent as little as keeps it clear of the layers that it skips."""
    (x0, y0), (x1, y1) = places[start], places[end]
    between = [place for at, place in places.items() if start.layer < at.layer < end.layer]
    if not between:
        share = RADIUS / dist((x0, y0), (x1, y1))
        dx, dy = share * (x1 - x0), share * (y1 - y0)
        return [(x0 + dx, y0 + dy), (x1 - dx, y1 - dy)]
    side = -1 if y0 <= y1 else 1

    def bent(by: float) -> list[Point]:
        shares = (k / (4 * _SAMPLES) for k in range(4 * _SAMPLES + 1))
        return [(x0 + t * (x1 - x0), y0 + t * (y1 - y0) + 4 * t * (1 - t) * by) for t in shares]

    def fault(path: list[Point]) -> float:
        near = min(dist(point, place) for point in path for place in between)
        return max(0.0, RADIUS + 7 - near) + max(0.0, 6 - min(y for _, y in path))

    path = bent(0)
    for by in (sign * by for by in range(6, 140, 6) for sign in (side, -side)):
        if not fault(path):
            break
        path = min(path, bent(by), key=fault)
    return [p for p in path if min(dist(p, path[0]), dist(p, path[-1])) >= RADIUS]


def _arrow(path: Sequence[Point], veto: bool = False) -> list[Shape]:
    (x0, y0), (x, y) = path[-2:]
    dx, dy = ((x - x0) / (size := hypot(x - x0, y - y0)), (y - y0) / size)
    if veto:
        return [Stroke(tuple(path)), Circle((x - 3 * dx, y - 3 * dy), 3)]
    wings = [(x - 5.5 * dx + side * dy, y - 5.5 * dy - side * dx) for side in (-1.8, 1.8)]
    return [Stroke(tuple(path)), Stroke(((x, y), *wings), filled=True)]


def _along(path: Sequence[Point], share: float) -> Point:
    whole, part = divmod(share * (len(path) - 1), 1)
    (x0, y0), (x1, y1) = path[int(whole) : int(whole) + 2]
    return x0 + part * (x1 - x0), y0 + part * (y1 - y0)


def _link_labels(
    paths: dict[WeightIndex, list[Point]], values: dict[WeightIndex, str]
) -> list[Shape]:
    """Each on its link, where it covers least. If any two would touch, there are none."""
    dots = {at: [_along(path, k / _SAMPLES) for k in range(_SAMPLES)] for at, path in paths.items()}
    placed: list[tuple[Point, float]] = []
    labels: list[Shape] = []
    for at, path in paths.items():
        half = 2.4 * len(values[at]) + 3
        others = [dot for other in paths if other != at for dot in dots[other]]
        spots = [
            (sum(abs(x - u) < half + 1 and abs(y - v) < 7 for u, v in others), rank, (x, y))
            for rank, share in enumerate(_SPOTS)
            for x, y in [_along(path, share)]
            if all(abs(x - u) > half + more or abs(y - v) > 13 for (u, v), more in placed)
        ]
        if not spots:
            return []
        placed.append((spot := min(spots)[2], half))
        labels.append(Label(spot, maths(values[at]), backed=True))
    return labels


def _feedback(s: Symbols, weights: Weights, layer: int, first: Point, last: Point) -> list[Shape]:
    """A loop on a lone neuron, or on a box round a layer."""
    (x, y), size, edge = first, s.network.sizes[layer], RADIUS + 3
    shapes: list[Shape] = []
    name = s.notation.matrix(layer, layer)
    if size == 1:
        at = s.network.wiring.link(NeuronIndex(layer, 0), NeuronIndex(layer, 0))
        if at not in weights:
            return []
        name = s.write(weights[at])
    else:
        left, right, top, bottom = x - edge, x + edge, y - edge, last[1] + edge
        box = ((left, top), (right, top), (right, bottom), (left, bottom), (left, top))
        shapes.append(Stroke(box, dashed=True))
    middle = y - (edge + 7 if size > 1 else RADIUS + 5)
    turns = (pi * (0.75 + 1.5 * k / _SAMPLES) for k in range(_SAMPLES + 1))
    loop = [(x + 10 * cos(turn), middle + 10 * sin(turn)) for turn in turns]
    return [*shapes, *_arrow(loop), Label((x - 15 - 2.6 * len(name), middle - 4), maths(name))]


def layers_figure(sizes: Sequence[int], name: Callable[[int], str]) -> Figure:
    """A box for each layer, for a network too large to draw."""
    span = min(96.0, 480 / len(sizes))
    shapes: list[Shape] = []
    for k, size in enumerate(sizes):
        left, right = k * span + 1, k * span + 0.68 * span
        shapes.append(Stroke(((left, 1), (right, 1), (right, 41), (left, 41), (left, 1))))
        shapes.append(Label(((left + right) / 2, 21), maths(str(size))))
        shapes.append(Label(((left + right) / 2, 52), words(name(k))))
        shapes += _arrow([(left - 0.32 * span - 1, 21), (left, 21)]) if k else []
    return Figure(len(sizes) * span - 0.3 * span, 60, tuple(shapes))


def ring_figure(size: int) -> Figure:
    """A Hopfield network's units, each joined to every other."""
    reach = max(34.0, 6.5 * size)
    centre, turns = reach + 11, [2 * pi * k / size for k in range(size)]
    places = [(centre + reach * sin(turn), centre - reach * cos(turn)) for turn in turns]
    shapes: list[Shape] = [Stroke((a, b)) for k, a in enumerate(places) for b in places[:k]]
    for k, place in enumerate(places, start=1):
        shapes += [Circle(place, 10), Label(place, maths(str(k)))]
    return Figure(2 * centre, 2 * centre, tuple(shapes))


def grid_figure(on: Flags, columns: int, name: Text) -> Figure:
    """A pattern, with the units that are on in black."""
    rows = len(on) // columns
    side = min(12.0, 470 / columns, 300 / rows)
    width = max(columns * side, 44) + 2
    shapes: list[Shape] = []
    for k, filled in enumerate(on.tolist()):
        x, y = (width - columns * side) / 2 + k % columns * side, 1 + k // columns * side
        for inset in (0.0, 0.12 * side) if filled else (0.0,):
            a, b, c, d = x + inset, y + inset, x + side - inset, y + side - inset
            shapes.append(Stroke(((a, b), (c, b), (c, d), (a, d), (a, b)), filled=inset > 0))
    shapes.append(Label((width / 2, rows * side + 11), name))
    return Figure(width, rows * side + 19, tuple(shapes))
