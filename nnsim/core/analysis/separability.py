"""Whether one layer can part the classes: a proof that it cannot, or else its margin."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations
from math import floor
from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices
from nnsim.core.training.state import State

from .linear_programs import Proof, UndecidedError, obstruction, shortest

MOST_CELLS = 4_000_000  # of the training samples
SECONDS = 2.0
TRIES = 3000


class Dichotomy(NamedTuple):
    """Two sets of samples that one hyperplane has to part."""

    outputs: tuple[int, ...]  # one neuron, or two of which the larger wins
    rows: Indices  # of the data
    high: Flags  # which of them belong above it
    reads: Flags  # the inputs and features that are linked to it
    offset: float | None  # its bias, if that cannot learn


class Margin(NamedTuple):
    width: float  # from the best hyperplane to the nearest sample
    plane: Array  # its [w | b]
    radius: float | None = None  # R, the longest sample, with its x₀ if there is a bias
    gamma: float | None = None  # the margin through the origin, with x₀ likewise

    @property
    def mistake_bound(self) -> int | None:
        """Novikoff's (R/γ)², for the perceptron rule from zero weights."""
        if self.radius is None or self.gamma is None:
            return None
        return floor((self.radius / self.gamma) ** 2 * (1 + 1e-6))


@dataclass(frozen=True)
class Separation:
    task: Dichotomy
    proof: Proof | None = None  # its rows are the data's
    bias_would_do: bool = False  # then the proof holds only for the present bias
    margin: Margin | None = None
    unmeasured: bool = False  # the margin's program could not be solved


class Separability(NamedTuple):
    verdicts: tuple[Separation, ...]
    complete: bool  # false if some were too large or too close to call

    @property
    def failures(self) -> list[Separation]:
        return [verdict for verdict in self.verdicts if verdict.proof is not None]


def applies(state: State) -> bool:
    """One layer of hyperplanes, and targets that are classes."""
    layer, classes = state.network.output, state.classes
    is_one_dense = state.network.layer_count == 1 and not state.network.why_not_dense
    if not is_one_dense or not layer.reads_one_layer or layer.veto or classes is None:
        return False
    rises = layer.f.is_threshold or layer.f.inverse is not None
    return len(state.data) > 0 and (rises if layer.f.elementwise else classes.one_hot)


def as_read(state: State, rows: Indices) -> Array:
    """a⁽⁰⁾ of these samples, one to a row: scaled, and with the features."""
    return state.network.prepare(state.data.inputs[rows].T).T


def separability(state: State, rows: Indices) -> Separability:
    """Of these rows of the data. It does not depend on the weights that can learn."""
    if len(rows) * state.network.sizes[0] > MOST_CELLS:
        return Separability((), False)
    x, deadline = as_read(state, rows), perf_counter() + SECONDS
    if not np.abs(x).max(initial=0) < 1e100:
        return Separability((), False)
    verdicts, complete = list[Separation](), True
    for task in _tasks(state, rows):
        if perf_counter() > deadline:
            return Separability(tuple(verdicts), False)
        try:
            mine = x[np.searchsorted(rows, task.rows)][:, task.reads]
            verdicts.append(_decide(state, task, mine, deadline))
        except UndecidedError:
            complete = False
    return Separability(tuple(verdicts), complete)


def _tasks(state: State, rows: Indices) -> Iterator[Dichotomy]:
    layer, classes = state.network.output, state.classes
    assert classes is not None
    high, links = state.data.targets[rows] == classes.high, layer.links[:, :-1]
    bias, learns = layer.effective[:, -1], layer.has_bias and layer.train_biases
    if classes.one_hot and not layer.f.is_threshold:
        for i, j in combinations(np.flatnonzero(high.any(axis=0)).tolist(), 2):
            both, offset = high[:, i] | high[:, j], None if learns else float(bias[i] - bias[j])
            yield Dichotomy((i, j), rows[both], high[both, i], links[i] | links[j], offset)
        return
    cut = 0.0 if layer.f.inverse is None else layer.f.inverse(classes.midpoint)
    for j in range(layer.size) if len(rows) else ():
        yield Dichotomy((j,), rows, high[:, j], links[j], None if learns else float(bias[j] - cut))


def _signed(x: Array, high: Flags, x0: float) -> Array:
    signs: Array = np.where(high, 1.0, -1.0)
    return np.asarray(np.column_stack([x, np.full(len(x), x0)]) * signs[:, None])


def _decide(state: State, task: Dichotomy, x: Array, deadline: float) -> Separation:
    high, centre = task.high, x.mean(axis=0)
    if proof := obstruction(_signed(x - centre, high, 1), np.ones_like(high), deadline):
        if x.shape[1] == 2 and len(x) > 4:
            proof = _plainest(x - centre, high, proof)
        return Separation(task, Proof(task.rows[proof.rows], proof.shares))
    if task.offset is not None:
        # The fixed bias is a weight on x₀ = offset that has to be positive: one more row.
        v = np.vstack([_signed(x, high, task.offset), np.append(np.zeros(x.shape[1]), 1)])
        strict = np.append(~_right_at_zero(state, high), True)
        if proof := obstruction(v, strict, deadline):
            real = proof.rows < len(x)
            return Separation(task, Proof(task.rows[proof.rows[real]], proof.shares[real]), True)
    try:
        return Separation(task, margin=_margin(task, x, deadline))
    except UndecidedError:
        return Separation(task, unmeasured=True)


def _plainest(x: Array, high: Flags, proof: Proof) -> Proof:
    """The program's proof is often a sliver, so look for four points that draw better.

    Any four points of the plane have one affine dependence, in which each point's weight is the
    signed area of the other three. It is a proof if its signs are the classes.
    """
    rng = np.random.default_rng(0)
    fours = rng.integers(0, len(x), (TRIES, 4))
    fours[:, 0] = rng.choice(proof.rows, TRIES)
    corners = np.column_stack([x / np.maximum(np.ptp(x, axis=0), 1e-300), np.ones(len(x))])[fours]
    areas = np.column_stack([(-1) ** k * np.linalg.det(np.delete(corners, k, 1)) for k in range(4)])
    areas *= np.where(high[fours], 1, -1)
    areas *= np.sign(areas[:, :1])
    best = int(areas.min(axis=1).argmax())
    if not areas[best].min() > 1e-6:
        return proof
    order = np.argsort(fours[best])
    return Proof(fours[best, order], areas[best, order] / areas[best].sum())


def _right_at_zero(state: State, high: Flags) -> Flags:
    """The samples that may lie on the hyperplane itself."""
    f = state.network.output.f
    if not f.is_threshold:
        return np.zeros_like(high)
    return np.asarray(np.where(high, f.levels[1], f.levels[0]) == f(np.zeros(1), state.at_zero))


def _margin(task: Dichotomy, x: Array, deadline: float) -> Margin | None:
    if task.high.all() or not task.high.any() or task.offset or not x.shape[1]:
        return None
    weights = np.append(np.ones(x.shape[1], dtype=np.bool_), False)
    plane = np.zeros(len(task.reads) + 1)
    if task.offset is None:
        centre, v = x.mean(axis=0), _signed(x, task.high, 1)
        best = shortest(_signed(x - centre, task.high, 1), weights, deadline)
        w, plane[-1] = best[:-1], best[-1] - best[:-1] @ centre
    else:
        v = _signed(x, task.high, 0)[:, :-1]
        w = shortest(v, weights[:-1], deadline)
    plane[:-1][task.reads] = w
    margin = Margin(1 / float(np.linalg.norm(w)), plane)
    try:
        gamma = 1 / np.linalg.norm(shortest(v, np.ones(v.shape[1], dtype=np.bool_), deadline))
    except UndecidedError:
        return margin
    return margin._replace(radius=float(np.linalg.norm(v, axis=1).max()), gamma=float(gamma))
