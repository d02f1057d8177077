"""Many runs at once: the same step, with one more array axis."""

from collections.abc import Hashable, Sequence
from copy import copy
from dataclasses import replace

import numpy as np

from nnsim.core.limits import DIVERGED

from .state import State
from .symmetry import ties
from .trainer import BaseTrainer, zero_rounding_noise

# The settings in which the runs of one ensemble may differ, each with a value that is allowed.
OWN_SETTINGS = {"learning_rate": 1.0, "momentum": 0.0, "l2": 0.0}


def ensemble_key(state: State) -> Hashable:
    """Runs on the same data can go together if this is equal."""
    layers = [
        (x.label, x.activation, x.dropout, x.trainable.tobytes()) for x in state.network.layers
    ]
    tied = ties(state) if state.rule.gradient else None
    shared = replace(state.training, **OWN_SETTINGS)  # type: ignore[arg-type]
    method = state.optimiser, state.training.penalised
    return state.network.wiring, *layers, shared, *method, None if tied is None else tied.tobytes()


class Ensemble(BaseTrainer):
    """A run that has ended keeps its parameters, and takes no further steps."""

    def __init__(self, starts: Sequence[State]) -> None:
        training = copy(starts[0].training)
        for key in OWN_SETTINGS:  # a column of values, with a row for each run
            vars(training)[key] = np.array([[getattr(x.training, key)] for x in starts], float)
        super().__init__(starts[0], np.array([x.network.flat() for x in starts]), training)
        self.going = np.ones(len(starts), dtype=np.bool_)
        self.diverged = ~self.going
        self.steps = np.zeros(len(starts), dtype=np.intp)

    def advance(self) -> None:
        batch, change, memory = self._next_update()
        moved = self.parameters + change
        too_large = ~(np.abs(moved).max(axis=1) <= DIVERGED)
        self.diverged |= self.going & (too_large | self.start.optimiser.overflows(memory))
        self.going &= ~self.diverged
        if self.start.rule.correct:
            zero_rounding_noise(moved, change)
        np.copyto(self.parameters, moved, where=self.going[:, None])
        self.steps += self.going
        self._move_on(batch, memory)
