"""One step of training, from a batch of samples to the change Δw. Nothing is changed here.

The same lines serve one run, many runs on a leading axis, and exact fractions.
"""

from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.propagation import Signals, forward

from .backpropagation import backpropagate
from .batches import Batch
from .optimisers import Memory, Rate
from .penalties import penalty_slope
from .settings import Training
from .state import State
from .symmetry import ties


class Update(NamedTuple):
    """What a step worked out. `gradient` and `change` have a number for each parameter."""

    signals: Signals
    deltas: list[Array]
    gradient: Array | None  # ∂E/∂w, with any penalty; a correction rule has none
    change: Array
    memory: Memory


def find_deltas(state: State, weights: list[Array], signals: Signals, y: Array) -> list[Array]:
    """δ = −∂E/∂z of every layer: the output layer's from the loss, and then backwards."""
    f, z, y_hat = state.rule.measured(state.network.output.f, signals.z[-1], signals.a[-1])
    return backpropagate(state.network, weights, signals, state.loss.delta(f, z, y_hat, y))


class Learner:
    """Finds the updates for `parameters`, which its owner changes in place between them.

    With several runs, `training` has a column of values where they differ. Call it under
    `np.errstate(all="ignore")`: the owner checks for overflow.
    """

    def __init__(self, state: State, parameters: Array, training: Training) -> None:
        self.state, self.network, self.training = state, state.network, training
        self._parameters, self.weights = parameters, self.network.as_matrices(parameters)
        # Every step writes its gradient here, which spares a large network a copy.
        self._gradient = np.empty_like(parameters)
        self._layer_gradients = self.network.as_matrices(self._gradient)
        trainable = np.concatenate([layer.trainable.ravel() for layer in self.network.layers])
        self._fixed = None if trainable.all() else ~trainable
        self._penalised = self.network.is_weight() if state.training.penalised else None
        self._ties = ties(state) if state.rule.gradient else None

    def update(self, batch: Batch, eta: Rate, memory: Memory) -> Update:
        state, (_, lengths, _, x, y, n) = self.state, batch
        signals = forward(self.network.layers, self.weights, x, state.at_zero, lengths)
        if (correct := state.rule.correct) is not None:
            eta = np.asarray(eta)[..., None]  # so that each run's η meets its own matrix
            delta, change = correct(eta, signals.sources[0], y, signals.a[-1], n)
            deltas, gradient, change = [delta], None, change.reshape(self._parameters.shape)
        else:
            deltas = find_deltas(state, self.weights, signals, y)
            gradient = self._find_gradient(signals, deltas, n)
            change, memory = state.optimiser(gradient, eta, self.training, memory)
        if self._fixed is not None:
            change[..., self._fixed] = 0  # in place, since momentum remembers this very array
        return Update(signals, deltas, gradient, change, memory)

    def _find_gradient(self, signals: Signals, deltas: list[Array], n: int) -> Array:
        """∂E/∂w = −Σ δ·x / n."""
        gradient, layers = self._gradient, self.network.layers
        for layer, x, delta, out in zip(
            layers, signals.sources, deltas, self._layer_gradients, strict=True
        ):
            layer.gradient(x, delta, out)
        gradient *= -1 / n
        if self._penalised is not None:
            gradient += self._penalised * penalty_slope(self.training, self._parameters)
        if self._fixed is not None:
            gradient[..., self._fixed] = 0
        return gradient if self._ties is None else gradient[..., self._ties]
