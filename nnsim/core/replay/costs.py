"""Roughly how long work takes, known before it is begun. 10⁶ is about five milliseconds."""

from typing import NamedTuple

from nnsim.core.training.state import State

OVERHEAD = 5000  # of a step: NumPy's time for each call dwarfs a small network's arithmetic
A_SECOND = 200_000_000
AT_ONCE = 8_000_000  # the most that a window can wait for without seeming to freeze


class Costs(NamedTuple):
    """Of training from some state."""

    step: int  # on average
    record: int  # of one step
    scores: int  # on every sample
    curve_point: int  # the same, or an estimate if that is slow
    longest: int  # of one step, with its record and any scores that training depends on

    @classmethod
    def of(cls, state: State) -> "Costs":
        network, t, length = state.network, state.training, state.split.longest
        evaluation, numbers = state.evaluation, numbers_in(state)
        # A matrix product is about a hundred times as quick for each number as other work.
        made = sum(network.sizes[1:])
        row = network.products // 100 + (network.held - made) // 2 + 3 * made
        step = numbers + state.batches.size * length * row
        step += OVERHEAD * (length if network.wiring.recurrent else 1)
        record = 3 * step + 4 * numbers + 10 * OVERHEAD
        scores = len(state.data) * row + 4 * OVERHEAD
        point = numbers + row * (evaluation.rough_count if evaluation.is_slow else len(state.data))
        if t.has_pocket or t.is_patient:
            step += scores // (1 if t.has_pocket else state.batches.per_epoch)
        return cls(
            step, record, scores, point, record + (scores if t.has_pocket or t.may_stop else 0)
        )

    @property
    def is_slow(self) -> bool:
        """Whether even one step is too much to wait for."""
        return self.longest > AT_ONCE


def numbers_in(state: State) -> int:
    """The parameters, and what the optimiser remembers of them."""
    return state.network.cells * (1 + len(state.optimiser.remembers))
