"""Many runs at once: the same step, with one more array axis."""

from collections.abc import Hashable, Sequence
from dataclasses import replace

import numpy as np

from nnsim.core.limits import DIVERGED

from .state import State
from .stepper import Stepper
from .symmetry import ties
from .trainer import CANCELLED


def kind(state: State) -> Hashable:
    """Runs on the same data can go together if this is equal."""
    layers = [(x.activation, x.trainable.tobytes()) for x in state.network.layers]
    tied = ties(state) if state.rule.gradient else None
    shared = replace(state.training, learning_rate=1.0, momentum=0.0, l2=0.0)
    return state.network.wiring, *layers, shared, None if tied is None else tied.tobytes()


class Ensemble(Stepper):
    """A run that has ended keeps its parameters, and takes no further steps."""

    def __init__(self, starts: Sequence[State]) -> None:
        super().__init__(starts, stacked=True)
        self.going = np.ones(len(starts), dtype=np.bool_)
        self.diverged = ~self.going
        self.steps = np.zeros(len(starts), dtype=np.intp)

    def advance(self) -> None:
        items = self._order[self.place : self.place + self._batch]
        change = self._find_change(items)
        moved = self.parameters + change
        self.diverged |= self.going & ~(np.abs(moved).max(axis=1) <= DIVERGED)
        self.going &= ~self.diverged
        if not self._start.rule.gradient:
            moved[np.abs(moved) < CANCELLED * np.abs(change)] = 0
        np.copyto(self.parameters, moved, where=self.going[:, None])
        self.steps += self.going
        self._move_on(len(items))
