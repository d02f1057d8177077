"""The exercise of one small convolution by hand: a cell, its map, pooling, and the way back."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.explanation.exact import Number, total
from nnsim.explanation.exact_arrays import exactly
from nnsim.explanation.filters_by_hand import FiltersByHand
from nnsim.explanation.formulas import is_plain_descent
from nnsim.explanation.typography import equation
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.teaching.worksheets.blocks import Block, Cell, PrintedTable
from nnsim.teaching.worksheets.options import PRESETS, Style
from nnsim.teaching.worksheets.writing import line, minor, words

from . import conventions
from .feature_map_shapes import COUNTING, WINDOWS, layer_tables, shape_parts
from .problems import MOST_IN_OUTCOME, Assignment, Problem
from .symbols import Symbols

MOST_PRODUCTS = 330  # in the cells of one map that are asked for; the rest are given
MOST_FILTERS = 4
MOST_GRIDS = 6  # of pictures, where the data is only shown


def filter_problem(document: Document, style: Style, task: str, count: int | None) -> Problem:
    """With the first `count` filters. Only the task "train" goes back through them."""
    sheet = _Sheet(document, style, min(count or 1, MOST_FILTERS))
    hand, network = sheet.hand, document.network
    parts, rules = sheet.forward(), [*WINDOWS, *sheet.conventions(task == "train")]
    if task == "train":
        parts += sheet.backward()
    if task == "auto":
        parts, rules = parts + shape_parts(network), [*rules, *COUNTING]
    notes = [tr("The given numbers are rounded, to be worked by hand.")] if hand.is_rounded else []
    if count is not None and count > hand.filters:
        notes.append(
            tr("The sheet takes only the first {count} of the filters.", count=hand.filters)
        )
    givens = tuple(sheet.givens({"The picture": hand.x}, hand.w))
    is_varied = len(set(hand.a.ravel().tolist())) > 2
    worthwhile = is_varied and (task != "train" or int(np.count_nonzero(hand.delta)) > 1)
    ends = worthwhile, sheet.outcome() if task == "train" else ()
    return Problem("Convolution by hand", givens, tuple(rules), tuple(parts), tuple(notes), *ends)


def filter_description(document: Document, style: Style) -> Problem:
    """For questions of the teacher's own, so nothing is rounded off and the samples are named."""
    sheet, state = _Sheet(document, style, MOST_FILTERS), document.state
    inputs = state.data.inputs[: max(1, MOST_GRIDS // len(sheet.channels))]
    read = exactly(state.network.forward(inputs.T, state.at_zero).a[sheet.k - 1])
    pictures = {f"Sample {number}": x for number, x in enumerate(read.T, start=1)}
    givens = sheet.givens(pictures, exactly(sheet.layer.effective))
    return Problem("The network", tuple(givens), (*WINDOWS, *sheet.conventions(False)))


def _grid(caption: str, values: Array, cell: Callable[[Number], Cell]) -> PrintedTable:
    rows = tuple(tuple(map(cell, row)) for row in values.tolist())
    return PrintedTable((), rows, words(caption))


class _Sheet:
    def __init__(self, document: Document, style: Style, filters: int) -> None:
        self.s = Symbols(document, PRESETS[style.preset], style.numbers == "fractions")
        self.hand = hand = FiltersByHand(document.state, filters)
        self.k, self.layer = hand.k, hand.layer
        self.filters, self.channels = range(hand.filters), range(hand.layer.window.source.channels)

    def _is(self, name: str, numbers: str, value: Number) -> str:
        return f"${equation(name, numbers, self.s.write(value))}$"

    def _products(self, first: Array, second: Array, zeros: bool = False) -> str:
        pairs = zip(first.ravel().tolist(), second.ravel().tolist(), strict=True)
        return self.s.write.sum_of_products([pair for pair in pairs if zeros or all(pair)])

    def _channel(self, c: int) -> str:
        return f", channel {c + 1}" if len(self.channels) > 1 else ""

    def _bias(self, j: int) -> WeightIndex:
        return WeightIndex(self.k, j, self.layer.fan_in)

    def _cells(self, k: int, j: int) -> list[NeuronIndex]:
        maps = self.s.network.sliding[k - 1].shape
        return [NeuronIndex(k, cell) for cell in range(maps.flat(j, 0, 0), maps.flat(j + 1, 0, 0))]

    def _filter(
        self, name: str, j: int, w: Array, cell: Callable[[Number], Cell], prefix: str = ""
    ) -> list[PrintedTable]:
        """A row of the matrix, as a grid for each channel and then the bias."""
        grids, bias = w[j, :-1].reshape(-1, *self.layer.window.size), self._bias(j)
        found = [_grid(name + self._channel(c), grids[c], cell) for c in self.channels]
        if self.layer.has_bias:
            value = np.array([[self.s.shown(bias, w.item(j, -1))]])
            table = _grid(f"${prefix}{self.s.weight(bias)}$", value, cell)
            found.append(replace(table, follows=True))
        return found

    def givens(self, pictures: dict[str, Array], w: Array) -> list[PrintedTable]:
        found = layer_tables(self.s.network)
        for name, x in pictures.items():
            name += "" if self.k == 1 else f" after layer {self.k - 1}"
            grids = x.reshape(self.layer.window.source)
            found += [_grid(name + self._channel(c), grids[c], self.s.given) for c in self.channels]
        for j in self.filters:
            found += self._filter(f"Filter {j + 1}", j, w, self.s.given)
        return found

    def conventions(self, back: bool) -> list[str]:
        s, k, p = self.s, self.k, self.s.preset
        bias = {"threshold": " − θ"}.get(s.notation.bias_form, f" + {s.notation.bias_heading}")
        net = f"{s.net_symbol(k)} = Σ w {p.input}{bias if self.layer.has_bias else ''}"
        indices = (
            "map, row and column" if s.network.sliding[k - 1].channels > 1 else "row and column"
        )
        found = [
            f"A cell of layer {k} has the net input ${net}$, over all that lies under its filter, "
            f"which is not flipped. A cell’s indices are its {indices}.",
            f"The cell gives {conventions.function(s, k, back)}.",
        ]
        if back:
            found.append(
                f"$δ = −∂E/∂{s.net_symbol(k)}$. A cell’s $δ$ is its slope times what comes back to "
                "it. Max pooling hands a window’s $δ$ to its largest cell, the first of equals, "
                "row by row. Mean pooling shares it out equally."
            )
        return [*found, "No cell is dropped."] if s.network.dropouts else found

    # Forwards

    def forward(self) -> list[Assignment]:
        parts = [self._one_cell(), self._maps()]
        return [*parts, self._pooling()] if self.hand.pooling else parts

    def _net(self, at: NeuronIndex, terms: str) -> str:
        s, hand = self.s, self.hand
        if self.layer.has_bias:
            terms = s.write.with_bias(terms, hand.w.item(s.network.wiring.row(at), -1), "bias")
        net = self._is(s.net(at), terms, hand.z.item(at.neuron))
        return f"{net}, so {self._is(s.output(at), '', hand.a.item(at.neuron))}"

    def _one_cell(self) -> Assignment:
        s, hand = self.s, self.hand
        cells = self._cells(self.k, 0)
        lit = [at for at in cells if hand.a.item(at.neuron)] or cells
        at = max(lit, key=lambda at: np.count_nonzero(hand.patch(at).x))
        patch, working, sums = hand.patch(at), list[Block](), []
        for c, i in np.ndindex(patch.cells.shape[:2]):
            sums.append(total(patch.products[c, i].tolist()))
            summed = equation(self._products(patch.w[c, i], patch.x[c, i], True), s.write(sums[-1]))
            working.append(line(f"Row {i + 1} of the filter{self._channel(c)}: ${summed}$"))
        working.append(line(self._net(at, s.write.total(list(map(s.write.factor, sums))))))
        _, row, column = self.layer.shape.place(at.neuron)
        task = (
            f"Write out the sum for the cell in row {row + 1}, column {column + 1} of map 1. Give "
            f"its net input ${s.net(at)}$ and its output ${s.output(at)}$."
        )
        return Assignment(task, working=tuple(working), lines=min(len(sums), 4) + 1)

    def _maps(self) -> Assignment:
        s, hand, found, working = self.s, self.hand, list[PrintedTable](), list[Block]()
        rows = max(1, MOST_PRODUCTS // (self.layer.fan_in * self.layer.shape.columns))
        for j in self.filters:
            table = _grid(f"Map {j + 1}", hand.a.reshape(self.layer.shape)[j], s.asked)
            given = _grid("", hand.a.reshape(self.layer.shape)[j], s.given)
            found.append(replace(table, rows=table.rows[:rows] + given.rows[rows:]))
            for at in self._cells(self.k, j)[: rows * self.layer.shape.columns]:
                patch = hand.patch(at)
                working.append(line(self._net(at, self._products(patch.w, patch.x))))
        task = f"Complete the {'maps' if hand.filters > 1 else 'map'} with each cell’s output."
        working.insert(0, minor("The sums, without the terms that are 0"))
        return Assignment(task, tuple(found), tuple(working), beside=True)

    def _pooling(self) -> Assignment:
        s, hand, k, found, working = self.s, self.hand, self.k + 1, [], list[Block]()
        assert hand.pooling is not None
        for j in self.filters:
            found.append(
                _grid(f"Pooled map {j + 1}", hand.pooled.reshape(hand.pooling.shape)[j], s.asked)
            )
            for at in self._cells(k, j):
                values = hand.patch(at).x.ravel().tolist()
                numbers = f"max({', '.join(map(s.write, values))})"
                if hand.pooling.method == "mean":
                    numbers = s.write.mean(
                        s.write.total(list(map(s.write.factor, values))), len(values)
                    )
                working.append(line(self._is(s.output(at), numbers, hand.pooled.item(at.neuron))))
        return Assignment(f"Pool it, as layer {k} does.", tuple(found), tuple(working), beside=True)

    # Backwards

    def backward(self) -> list[Assignment]:
        parts = [self._deltas()] if self.hand.pooling else []
        parts.append(self._gradients())
        return [*parts, self._update()] if is_plain_descent(self.s.state) else parts

    def outcome(self) -> tuple[tuple[str, str], ...]:
        """The first filter's new weights, or else its gradient."""
        s, hand = self.s, self.hand
        prefix, values = ("", hand.new_w) if is_plain_descent(s.state) else ("∂E/∂", hand.gradient)
        own = (WeightIndex(self.k, 0, i) for i in range(min(self.layer.fan_in, MOST_IN_OUTCOME)))
        return tuple((prefix + s.weight(at), s.write(values.item(at[1:]))) for at in own)

    def _delta_grids(
        self, k: int, delta: Array, cell: Callable[[Number], Cell]
    ) -> list[PrintedTable]:
        maps = delta.reshape(self.hand.filters, *self.s.network.sliding[k - 1].window.places)
        return [_grid(f"$δ$ in layer {k}, map {j + 1}", maps[j], cell) for j in self.filters]

    def _deltas(self) -> Assignment:
        s, hand, k, working = self.s, self.hand, self.k, list[Block]()
        for at in (at for j in self.filters for at in self._cells(k, j)):
            if pairs := hand.passed_back(at):
                numbers = f"{s.write.factor(hand.slope(at))}×({s.write.sum_of_products(pairs)})"
                working.append(line(self._is(s.delta(at), numbers, hand.delta.item(at.neuron))))
        if len(working) < hand.delta.size:
            working.append(line("Nothing comes back to any other cell, so its $δ$ is $0$."))
        given = self._delta_grids(k + 1, hand.given_delta, s.given)
        task = f"Backpropagation has given layer {k + 1} these $δ$. Take them back to layer {k}."
        working.insert(0, minor("The slope, times the cell’s share of each window’s $δ$"))
        found = (*given, *self._delta_grids(k, hand.delta, s.asked))
        return Assignment(task, found, tuple(working), beside=True)

    def _gradients(self) -> Assignment:
        s, hand, found, working = self.s, self.hand, list[PrintedTable](), list[Block]()
        task = (
            f"Find the gradient for this picture. A weight has $∂E/∂w = −Σ δ {s.preset.input}$ "
            f"over all its places, where ${s.preset.input}$ is what it multiplied there."
        )
        if not hand.pooling:
            task = f"Backpropagation has given layer {self.k} these $δ$. {task}"
            found += self._delta_grids(self.k, hand.delta, s.given)
        for j in self.filters:
            found += self._filter(f"$∂E/∂w$, filter {j + 1}", j, hand.gradient, s.asked, "∂E/∂")
            for i in range(self.layer.fan_in + self.layer.has_bias):
                at = WeightIndex(self.k, j, i)
                delta, x = hand.uses(at)
                terms = self._products(delta, s.notation.sign(at) * x)
                numbers = "0" if terms == "0" else f"−({terms})"
                value = s.shown(at, hand.gradient.item(j, i))
                working.append(line(self._is(f"∂E/∂{s.weight(at)}", numbers, value)))
        return Assignment(task, tuple(found), tuple(working), beside=True)

    def _update(self) -> Assignment:
        s, hand, rate = self.s, self.hand, self.s.preset.rate
        found = [
            t for j in self.filters for t in self._filter(f"Filter {j + 1}", j, hand.new_w, s.asked)
        ]
        task = (
            f"Take one step with this gradient alone: $Δw = −{rate} ∂E/∂w$, with "
            f"${equation(rate, s.write(hand.rate))}$. Give the new weights."
        )
        if self.layer.has_bias and not self.layer.train_biases:
            task += " The bias is fixed."
        at = WeightIndex(self.k, 0, int(np.abs(hand.gradient[0, :-1].astype(float)).argmax()))
        old, g, new = (x.item(at[1:]) for x in (hand.w, hand.gradient, hand.new_w))
        numbers = f"{s.write(old)} − {s.write.product(hand.rate, g)}"
        working = line(f"For example, {self._is(s.weight(at), numbers, new)}.")
        return Assignment(task, tuple(found), (working,), beside=True)
