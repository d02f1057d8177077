"""The learning rate along the timeline, and what its schedule has yet to do."""

from math import ceil

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.training.state import State

from .layered import Document

MOST_STAIRS = 300  # of a segment
SHRUNK = 0.2  # of its start; the schedule is drawn ahead until η is this small


def rates_so_far(document: Document) -> Array:
    """Rows of a step, and the η of the step after it."""
    return np.vstack([_stairs(segment.start, end) for segment, end in document.timeline.spans()])


def rates_ahead(document: Document) -> Array:
    """The same from the timeline's end on, for at least as long again as it has run."""
    start, end = document.timeline.segments[-1].start, document.timeline.end
    t, epochs = start.training, 4
    while epochs < t.max_epochs and t.rate(epochs) > SHRUNK * t.learning_rate:
        epochs += ceil(epochs / 4)
    return _stairs(start, max(2 * end, epochs * start.batches.per_epoch), first=end)


def _stairs(start: State, end: int, first: int | None = None) -> Array:
    """η stays level within an epoch. `start` is where the segment begins."""
    first, batches = start.step if first is None else first, start.batches
    turn = start.step_after(1)
    turns = range(turn, end + 1, batches.per_epoch)  # the steps that end an epoch

    def rate(step: int) -> float:
        done = max(0, (step - turn) // batches.per_epoch + 1)
        return start.training.rate(start.progress.epoch + done)

    rows = [(first, rate(first))]
    for step in turns[:: len(turns) // MOST_STAIRS + 1]:
        rows += [(step, rate(step - 1)), (step, rate(step))] if step > first else []
    return np.array([*rows, (end, rate(end))])
