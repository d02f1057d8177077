"""The training error over two parameters, with the others held."""

from functools import cached_property

import numpy as np

from nnsim.core.analysis.error_surface import summed_loss
from nnsim.core.analysis.geometry import Box, Point
from nnsim.core.analysis.linear import Bowl, bowl
from nnsim.core.arrays import Array
from nnsim.core.learning.penalties import penalty
from nnsim.core.network.network import Network
from nnsim.core.network.wiring import WeightIndex
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.text.how_to import HowTo
from nnsim.text.numbers import number, vector

WORK = 60_000_000  # grid points × samples × Network.work
TOO_FEW = 10  # samples, for their loss to be called an estimate
LISTED = 60  # parameters of each layer; any other is listed once it is selected
SIDES = (12, 41)  # the fewest and the most grid points along an axis


def parameters(network: Network, most: int) -> list[WeightIndex]:
    """The first few of each layer."""
    return [
        WeightIndex(k, int(j), int(i))
        for k, layer in enumerate(network.layers, start=1)
        for j, i in np.argwhere(layer.links[:most, : most * most])[:most]
    ]


def first_pair(document: Document) -> list[WeightIndex]:
    """The first two parameters; but a picture's corner is blank, so there, telling pixels'."""
    network, data = document.network, document.data
    if data.image and network.inputs > 1 and not network.sliding:
        pair = [WeightIndex(1, 0, pixel) for pixel in data.telling_inputs]
        if all(network.layer(1).links[at[1:]] for at in pair):
            return pair
    return parameters(network, LISTED)[:2]


class ErrorSurface:
    """A snapshot. Places are as the views write them, so a threshold θ is −b."""

    def __init__(
        self, document: Document, pair: tuple[WeightIndex, WeightIndex], solved: bool = True
    ) -> None:
        """Unless it is `solved`, the optimum and the stable η are left for a student to find."""
        self.solved = solved
        self.document, self.state, self.pair = document, document.state, pair
        self.network, self.notation = document.network, document.notation
        self._signs = np.array([self.notation.sign(at) for at in pair])
        self._places = [self.network.flat_index(at) for at in pair]
        self.here: Array = self._signs * [self.network.weight(at) for at in pair]
        split = self.state.split
        self._all_rows = self.state.score.count
        affordable_rows = WORK // (SIDES[0] ** 2 * self.network.work)
        affordable = affordable_rows * len(split.training) // self._all_rows
        count = min(len(split.training), max(1, affordable))
        items = np.sort(np.random.default_rng(0).choice(split.training, count, replace=False))
        self.rows, self._lengths = split.rows(items)
        self.side = int(np.clip((WORK / len(self.rows) / self.network.work) ** 0.5, *SIDES))

    @cached_property
    def key(self) -> tuple[object, ...]:
        """Equal for two snapshots with the same surface."""
        held = self.network.flat()
        held[self._places] = 0
        layers = [(x.activation, x.veto) for x in self.network.layers]
        settings = self.state.data, self.state.training, self.state.at_zero
        return hash(held.tobytes()), self.pair, layers, self.notation, *settings

    def errors(self, points: Array) -> Array:
        """At each column of `points`: the error as the status line gives it, with any penalty."""
        state, t, values = self.state, self.state.training, points * self._signs[:, None]
        with np.errstate(all="ignore"):
            total = summed_loss(state, self.pair, values, self.rows, self._lengths)
            total *= (self._all_rows if t.error == "sum" else 1) / len(self.rows)
            if state.training.penalised:
                cost = np.array(state.penalty)
                for at, row in zip(self.pair, values, strict=True):
                    if not self.notation.is_bias(at):
                        present = np.array(self.network.weight(at))
                        cost = cost + penalty(t, row) - penalty(t, present)
                total += cost * state.penalty_share
        return total

    @cached_property
    def walks(self) -> list[Array]:
        """Where training has been since the last change of shape; an edit starts a new one."""
        step, pieces = self.state.step, list[Array]()
        for segment, end in self.document.timeline.spans():
            if segment.start.step > step:
                break
            then = segment.start.network
            if then.wiring != self.network.wiring or then.why_not_known:
                pieces.clear()
            else:
                pieces.append(segment.path(min(end, step), self._places) * self._signs)
        if not np.array_equal(pieces[-1][-1], self.here):
            pieces[-1] = np.vstack([pieces[-1], self.here])
        return pieces

    @property
    def path(self) -> Array:
        return np.vstack(self.walks)

    @cached_property
    def bowl(self) -> Bowl | None:
        return bowl(self.state)

    @property
    def optimum(self) -> Array | None:
        if self.bowl is None:
            return None
        return np.asarray(self._signs * [self.bowl.optimum[at[1:]] for at in self.pair])

    def fitting_box(self) -> Box:
        """A square round the path and the optimum."""
        points = self.path if self.optimum is None else np.vstack([self.path, self.optimum])
        points = points.clip(-1e30, 1e30)
        low, high = points.min(axis=0), points.max(axis=0)
        x, y = ((low + high) / 2).tolist()
        least = max(1.0 if self.bowl else 3.0, 1e-6 * max(abs(x), abs(y)))
        reach = max(0.8 * float((high - low).max()), least)
        return Box(x - reach, x + reach, y - reach, y + reach)

    def weights_for(self, point: Point) -> dict[WeightIndex, float]:
        return dict(zip(self.pair, (self._signs * point).tolist(), strict=True))

    def describe(self) -> list[str]:
        t, shape, optimum = self.state.training, self.bowl, self.optimum
        text = tr("{loss} {error} at {here}.")
        if t.penalised:
            text = tr("{loss} with penalty {error} at {here}.")
        error = number(self.errors(self.here[:, None]).item())
        words = [text.format(loss=t.loss_name.capitalize(), error=error, here=vector(self.here))]
        if self.solved and shape is not None and optimum is not None:
            text = tr("★ Least squares: {optimum}.")
            if t.l1:
                text = tr("★ Least squares without L1: {optimum}.")
            words.append(text.format(optimum=vector(optimum)))
            if self.state.optimiser.plain:
                words.append(self._stability(shape))
        if len(self.rows) < self._all_rows:
            text = tr("Estimated from {count:,} of {all_rows:,} samples.")
            if len(self.rows) < TOO_FEW:
                text = tr("This is for just {count:,} of {all_rows:,} samples, to save time.")
            words.append(text.format(count=len(self.rows), all_rows=self._all_rows))
        words += [HowTo(tr("Click to set both.")), tr("Darker is higher.")]
        if self.network.parameters > 2:
            words.append(tr("The other parameters are held, so the surface shifts as they learn."))
        return words

    def _stability(self, shape: Bowl) -> str:
        momentum, batches = self.state.training.acting_momentum, self.state.batches
        limit = f"{'2(1 + μ)' if momentum else '2'}/λmax = {number(shape.stable_rate)}"
        if momentum or batches.size == batches.epoch_size:
            return tr("Full-batch descent is stable for η < {limit}.", limit=limit)
        return tr(
            "Full-batch descent is stable for η < {limit}; these batches, for η < {safe}.",
            limit=limit,
            safe=number(shape.safe_rate, 3),
        )
