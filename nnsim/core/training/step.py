"""One step of training, from a batch of samples to the change Δw. Nothing is changed here.

The same lines serve one run, many runs on a leading axis, and exact fractions.
"""

from functools import partial

import numpy as np

from nnsim.core.arrays import Array, Indices, aligned
from nnsim.core.learning.backpropagation import backpropagate
from nnsim.core.learning.optimisers import Memory, Rate
from nnsim.core.learning.penalties import penalty_slope
from nnsim.core.learning.settings import Training
from nnsim.core.network.propagation import Signals, forward

from .batches import Batch
from .state import State
from .symmetry import ties
from .tape import MOST_SIGNALS, Tape


def output_delta(state: State, signals: Signals, y: Array) -> Array:
    """δ = −∂E/∂z of the output layer, from the loss."""
    f, z, y_hat = state.rule.measured(state.network.output.f, signals.z[-1], signals.a[-1])
    return state.loss.delta(f, z, y_hat, y)


def find_deltas(state: State, weights: list[Array], signals: Signals, y: Array) -> list[Array]:
    """Each layer's δ, or under a correction rule its one layer's signal."""
    if state.rule.correct is not None:
        return [state.rule.correct(1.0, signals.sources[0], y, signals.a[-1], 1)[0]]
    return backpropagate(state.network, weights, signals, output_delta(state, signals, y))


def find_gradient(
    state: State,
    lengths: Indices | None,
    weights: list[Array],
    out: list[Array],
    x: Array,
    y: Array,
    factor: Rate,
    *masks: Array,
) -> None:
    """factor·Σ δ·x over a batch, written into `out` for each layer.

    δ is −∂E/∂z, so a factor of −1/n gives the gradient of the batch's mean loss. Backpropagation
    is linear, so the factor goes on the output's δ, where it costs a large network no time.
    `masks` has one for each layer with dropout, or none to drop nothing.
    """
    network = state.network
    by_layer = dict(zip(network.dropouts, masks, strict=False))
    signals = forward(network.layers, weights, x, state.at_zero, lengths, by_layer)
    deltas = backpropagate(network, weights, signals, factor * output_delta(state, signals, y))
    for k, layer in enumerate(network.layers):
        layer.downhill(signals.sources[k], deltas[k], out[k])


class Learner:
    """Finds the updates for `parameters`, which its owner changes in place between them.

    With several runs, `training` has a column of values for each setting in which they differ.
    Call it under `np.errstate(all="ignore")`: the owner checks for overflow.
    """

    def __init__(self, state: State, parameters: Array, training: Training) -> None:
        self.state, self.network, self.training = state, state.network, training
        self._parameters, self.weights = parameters, self.network.as_matrices(parameters)
        # Every gradient is written here, a layer at a time.
        self._gradient = aligned(parameters)
        self._layer_gradients = self.network.as_matrices(self._gradient)
        trainable = np.concatenate([layer.trainable.ravel() for layer in self.network.layers])
        self._fixed = None if trainable.all() else ~trainable
        self._penalised = self.network.is_weight() if state.training.penalised else None
        # A tape needs floats and batches of one shape, and cannot follow a sliding window.
        repeats = parameters.dtype == float and not (state.split.sequential or self.network.sliding)
        self._tapes: dict[object, Tape] | None = {} if repeats else None
        self._most_at_once = MOST_SIGNALS // self.network.held
        self._ties = ties(state) if state.rule.gradient else None

    def update(self, batch: Batch, eta: Rate, memory: Memory) -> tuple[Array, Memory]:
        """Δw for every parameter, and what the optimiser then remembers."""
        state, correct = self.state, self.state.rule.correct
        if correct is not None:
            signals = self.signals(batch)
            _, change = correct(_by_run(eta), signals.sources[0], batch.y, signals.a[-1], batch.n)
            change = change.reshape(self._parameters.shape)
        else:
            gradient = partial(self.gradient, batch)
            change, memory = state.optimiser(gradient, eta, self.training, memory)
        if self._fixed is not None:
            change[..., self._fixed] = 0  # in place, since momentum remembers this very array
        return change, memory

    def signals(self, batch: Batch) -> Signals:
        layers, at_zero = self.network.layers, self.state.at_zero
        return forward(layers, self.weights, batch.x, at_zero, batch.lengths, batch.masks)

    def gradient(self, batch: Batch, times: Rate = 1.0) -> Array:
        """∂E/∂w with any penalty, times a factor such as −η. The next call overwrites it."""
        gradient = self._gradient
        factor = -_by_run(times) / batch.n  # ∂E/∂w = −Σ δ·x / n
        if self.network.sliding and batch.lengths is None:
            self._find_in_pieces(batch, factor)
        else:
            self._find_gradient(batch, factor)
        if self._penalised is not None:
            gradient += times * self._penalised * penalty_slope(self.training, self._parameters)
        if self._fixed is not None:
            gradient[..., self._fixed] = 0
        return gradient if self._ties is None else gradient[..., self._ties]

    def _find_in_pieces(self, batch: Batch, factor: Rate) -> None:
        """A picture's maps take many times its own memory, so not all are made at once."""
        total = np.zeros_like(self._gradient)
        for piece in batch.pieces(max(1, self._most_at_once)):
            self._find_gradient(piece, factor)
            total += self._gradient
        self._gradient[...] = total

    def _find_gradient(self, batch: Batch, factor: Rate) -> None:
        """`find_gradient`, from a tape if every batch of its size goes the same way."""
        state, weights, out = self.state, self.weights, self._layer_gradients
        x, y, masks = batch.x, batch.y, batch.masks.values()
        if self._tapes is None or len(batch.rows) > self._most_at_once:
            return find_gradient(state, batch.lengths, weights, out, x, y, factor, *masks)
        key = len(batch.rows), isinstance(factor, np.ndarray)
        if key not in self._tapes:
            function = partial(find_gradient, state, None)
            self._tapes[key] = Tape(function, [weights, out], [x, y, factor, *masks])
        return self._tapes[key](x, y, factor, *masks)


def _by_run(factor: Rate) -> Rate:
    """With an axis more, where each run has its own, so that it broadcasts over a matrix."""
    return factor[..., None] if isinstance(factor, np.ndarray) else factor
