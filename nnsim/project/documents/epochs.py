"""Steps as epochs, along a timeline on which the batch size or the data may have changed."""

from math import ceil
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.replay.timeline import Timeline


class Epochs(NamedTuple):
    """Some steps, and the epochs done by then. Between them, the count rises evenly."""

    steps: Array
    epochs: Array

    @classmethod
    def of(cls, timeline: Timeline) -> "Epochs":
        known: list[tuple[float, float]] = []
        for segment, end in timeline.spans():
            start, batches = segment.start.progress, segment.start.batches
            size = max(1, batches.epoch_size)
            # The epoch under way ends at this step, and whole ones follow.
            turn = start.step + ceil((size - start.place) / batches.size)
            later = max(turn, end)
            steps = start.step, turn, later
            whole = (later - turn) / batches.per_epoch
            epochs = start.epoch + start.place / size, start.epoch + 1, start.epoch + 1 + whole
            known += [
                (at, np.interp(at, steps, epochs)) for at in (start.step, min(turn, end), end)
            ]
        return cls(*np.array(known).T)

    def at(self, steps: Array | float) -> Array:
        return np.asarray(np.interp(steps, self.steps, self.epochs))

    def step_at(self, epoch: float) -> int:
        return round(float(np.interp(epoch, self.epochs, self.steps)))
