"""The record of one step, which the views and the working read."""

from copy import deepcopy
from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.learning.optimisers import Memory
from nnsim.core.network.propagation import Signals

from .batches import Batch
from .state import State
from .step import Learner, find_deltas

MOST_SIGNALS = 2**22  # of a batch whose record keeps them all


@dataclass(frozen=True, eq=False)
class Step:
    """What one step saw and did. Samples are columns, and the lists have an entry per layer.

    Of a very large batch, only the output layer's z, a and δ are kept for every sample. The rest
    are kept for those that are `in_full`.
    """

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
        by_layer, weights = before.network.as_matrices, [w.copy() for w in learner.weights]
        gradients = by_layer(learner.gradient(batch).copy()) if before.rule.gradient else []

        def passes(piece: Batch) -> tuple[Signals, list[Array]]:
            signals = learner.signals(piece)
            return signals, find_deltas(before, weights, signals, piece.y)

        most = max(8, MOST_SIGNALS // before.network.held)
        first, *rest = batch.pieces(most) if batch.lengths is None else [batch]
        signals, deltas = passes(deepcopy(first) if rest else first)  # so the rest can be freed
        if rest:
            outputs = [(signals.z[-1], signals.a[-1], deltas[-1])]
            outputs += ((s.z[-1], s.a[-1], d[-1]) for s, d in map(passes, rest))
            signals.z[-1], signals.a[-1], deltas[-1] = map(np.hstack, zip(*outputs, strict=True))
        seen = batch.rows, batch.size, batch.n, batch.y, weights, memory, signals
        return cls(before, before, *seen, deltas, gradients, by_layer(change))

    @property
    def in_full(self) -> Indices:
        """The samples that can be written out."""
        return self.samples[: self.signals.a[0].shape[1]]

    @property
    def number(self) -> int:
        return self.after.step

    @property
    def loss(self) -> float:
        """E of the batch, before the update and without any penalty."""
        losses = self.before.evaluation.losses(self.signals.z[-1], self.signals.a[-1], self.y)
        return float(losses.sum()) / self.divisor

    @property
    def updated(self) -> bool:
        return self.after.progress.updates > self.before.progress.updates

    @property
    def most_corrected(self) -> int:
        """The output neuron with the largest δ."""
        return int(np.abs(self.deltas[-1]).sum(axis=1).argmax())

    def most_corrected_for(self, column: int) -> int:
        return int(np.abs(self.deltas[-1][:, column]).argmax())
