"""From Σ δ·x to the change that a step makes: the second half of a step."""

from collections.abc import Iterable, Sequence
from dataclasses import astuple

import numpy as np

from nnsim.core.arrays import Array, Indices

from .gradient import Gradient
from .optimisers import adam, penalty_slope
from .state import State
from .symmetry import ties


class Stepper:
    """Works out each step's change, for one network or for several on a leading axis.

    Several differ only in their parameters, learning rate, momentum and L2.
    Call it under `np.errstate(all="ignore")`: overflow is checked for.
    """

    def __init__(self, starts: Sequence[State], stacked: bool) -> None:
        def each(values: Iterable[Array | float]) -> Array:
            rows = np.array([np.atleast_1d(value) for value in values], dtype=np.float64)
            return rows if stacked else rows[0]

        self._start = start = starts[0]
        network, self._training = start.network, start.training
        self._split, self._batch = start.split, start.batch
        self.parameters = each(state.network.flat() for state in starts)
        self.matrices = network.as_matrices(self.parameters)
        self._rate = each(state.training.learning_rate for state in starts)
        self._momentum = (
            each(x.momentum for x in starts) if any(x.momentum for x in starts) else None
        )
        self._l2 = each(x.training.l2 for x in starts) if any(x.penalised for x in starts) else None
        trainable = np.concatenate([layer.trainable.ravel() for layer in network.layers])
        self._trainable = None if trainable.all() else trainable
        self._ties = ties(start) if start.rule.gradient else None
        self._adam = start.uses_adam
        # Plain descent's Δw = Σ (ηδ)·x needs no gradient of its own. A threshold rule sums
        # whole numbers first, so that what cancels on paper cancels here.
        self._direct = start.rule.gradient and not self._adam
        # `pull` is −∂E/∂w, the way downhill; times η, if direct.
        self._pull, self._spare, self._velocity = (
            np.zeros(self.parameters.shape) for _ in range(3)
        )
        self._pulls = network.as_matrices(self._pull)
        if start.velocity is not None:
            self._velocity[...] = start.velocity * trainable
        self._moments = self._next_moments = start.moments if self._adam else None
        self._gradients: dict[tuple[int, int], Gradient] = {}
        self.step, self.epoch, self.place = astuple(start.progress)[:3]
        self._order = self._training.shuffled(self._split.training, self.epoch)

    def _find_change(self, items: Indices) -> Array:
        """Nothing is kept of it until `_move_on`."""
        pull, change = self._find_pull(items), self._spare
        if self._adam:
            change, self._next_moments = adam(self._training, self._rate, -pull, self._moments)
            # A v that has overflowed would only stop its weight, and must count as divergence.
            change += 0 * self._next_moments.v
            return change if self._trainable is None else change * self._trainable
        if not self._direct:
            np.multiply(pull, self._rate, change)
        elif self._momentum is None:
            return pull
        else:
            np.add(np.multiply(self._velocity, self._momentum, change), pull, change)
        return change

    def _find_pull(self, items: Indices) -> Array:
        pull, (samples, lengths) = self._pull, self._split.rows(items)
        self._gradient = self._gradients.get((len(items), len(samples))) or self._prepare(
            len(items), len(samples)
        )
        self._gradient.find(samples, lengths)
        if not self._direct and len(items) > 1 and self._training.reduce == "mean":
            pull /= len(items)
        if self._l2 is not None:
            for matrix, out in zip(self.matrices, self._pulls, strict=True):
                slope = penalty_slope(self._training.l1, self._l2[..., None], matrix[..., :-1])
                out[..., :-1] -= slope * self._rate[..., None] if self._direct else slope
        if self._trainable is not None:
            pull *= self._trainable
        if self._ties is not None:
            pull[...] = pull[..., self._ties]
        return pull

    def _prepare(self, items: int, rows: int) -> Gradient:
        if len(self._gradients) > 8:  # sequences come in many lengths
            self._gradients.clear()
        factor = self._rate / (items if self._training.reduce == "mean" else 1)
        factor = factor[..., None] if factor.ndim > 1 else factor.reshape(())
        made = Gradient(
            self._start, self.matrices, rows, factor if self._direct else None, self._pulls
        )
        return self._gradients.setdefault((items, rows), made)

    def _move_on(self, size: int) -> None:
        self._moments = self._next_moments
        if self._momentum is not None:
            self._velocity, self._spare = self._spare, self._velocity
        self.step += 1
        self.place += size
        if self.place == len(self._order):
            self.epoch, self.place = self.epoch + 1, 0
            self._order = self._training.shuffled(self._split.training, self.epoch)
