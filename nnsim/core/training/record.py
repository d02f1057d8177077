"""The record of one step, which the views and the working read."""

from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.learning.optimisers import Memory
from nnsim.core.network.propagation import Signals

from .batches import Batch
from .state import State
from .step import Learner, find_deltas


@dataclass(frozen=True, eq=False)
class Step:
    """What one step saw and did. Samples are columns, and the lists have an entry per layer."""

    before: State
    after: State
    samples: Indices  # rows of the data
    size: int  # the samples or sequences in its batch
    divisor: int  # that, if the batch is averaged, and otherwise 1
    y: Array  # as in `State.targets`
    # These three are from before the update.
    weights: list[Array]
    memory: Memory
    signals: Signals
    deltas: list[Array]
    gradients: list[Array]  # ∂E/∂w over the batch, with any penalty; none under a correction rule
    changes: list[Array]

    @classmethod
    def of(
        cls, before: State, learner: Learner, batch: Batch, memory: Memory, change: Array
    ) -> "Step":
        """Of a step that is about to be taken, so `before` stands in for the state after it."""
        by_layer, signals = before.network.as_matrices, learner.signals(batch)
        weights, changes = [w.copy() for w in learner.weights], by_layer(change)
        deltas = find_deltas(before, weights, signals, batch.y)
        gradients = by_layer(learner.gradient(batch).copy()) if before.rule.gradient else []
        seen = batch.rows, batch.size, batch.n, batch.y, weights, memory, signals
        return cls(before, before, *seen, deltas, gradients, changes)

    @property
    def number(self) -> int:
        return self.after.step

    @property
    def updated(self) -> bool:
        return self.after.progress.updates > self.before.progress.updates

    @property
    def most_corrected(self) -> int:
        """The output neuron with the largest δ."""
        return int(np.abs(self.deltas[-1]).sum(axis=1).argmax())

    def most_corrected_for(self, column: int) -> int:
        return int(np.abs(self.deltas[-1][:, column]).argmax())
