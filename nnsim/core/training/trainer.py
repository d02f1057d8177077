"""Takes the steps, w ← w + Δw, for Step, Run and replay alike. It changes only its own copy."""

from dataclasses import replace
from math import sqrt
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, aligned, frozen
from nnsim.core.learning.dropout import masks_of
from nnsim.core.learning.optimisers import Memory
from nnsim.core.learning.settings import Training
from nnsim.core.limits import DIVERGED
from nnsim.core.network.propagation import NO_MASKS

from .batches import Batch, Walker, first_activations
from .record import Step
from .state import Best, Progress, State
from .step import Learner

CANCELLED = 1e-12


def zero_rounding_noise(parameters: Array, change: Array) -> None:
    """0.3 − 0.1 − 0.1 − 0.1 is 0 on paper, and should not read −2.8e−17."""
    parameters[np.abs(parameters) < CANCELLED * np.abs(change)] = 0


class BaseTrainer(Walker):
    """Finds each batch's update, for one run or for several at once."""

    def __init__(self, start: State, parameters: Array, training: Training) -> None:
        self.start, self.parameters, self.memory = start, parameters, start.memory
        progress = start.progress
        super().__init__(start.batches, progress.step, progress.epoch, progress.place)
        self._training, self._learner = training, Learner(start, parameters, training)
        self._inputs = first_activations(start.network, start.data)
        self._targets = start.targets

    def _next_update(self) -> tuple[Batch, Array, Memory]:
        """The next batch, its Δw, and what the optimiser will remember. Nothing changes yet."""
        items = self._order[self.place : self.place + self.start.batches.size]
        rows, lengths = self.start.split.rows(items)
        n = len(items) if self._training.reduce == "mean" else 1
        x, y = self._inputs(rows), self._targets.take(rows, axis=0).T
        network, seed = self.start.network, self._training.seed
        masks = masks_of(network, seed, self.step, len(rows)) if network.dropouts else NO_MASKS
        batch = Batch(rows, lengths, len(items), x, y, n, masks)
        return batch, *self._learner.update(batch, self._training.rate(self.epoch), self.memory)

    def _move_on(self, batch: Batch, memory: Memory) -> None:
        self.memory = memory
        self._pass(batch.size)


class Snapshot(NamedTuple):
    """All that training changes. It is far cheaper to make than a `State`."""

    progress: Progress
    parameters: Array
    memory: Memory
    best: Best | None

    def state(self, start: State) -> State:
        network = start.network.with_flat(self.parameters)
        return State(network, start.data, start.training, start.at_zero, self.progress, *self[2:])


class Trainer(BaseTrainer):
    """Trains one network. Call it under `np.errstate(all="ignore")`: overflow is checked for."""

    def __init__(self, start: State) -> None:
        t = start.training
        super().__init__(start, aligned(start.network.flat()), t)
        self.updates, self.quiet = start.progress.updates, start.progress.quiet
        self._bound = np.inf  # no parameter is larger
        self._pocket, self._patient, self._best = t.has_pocket, t.is_patient, start.best
        if self._best is None and (self._pocket or self._patient):
            self._keep_if_best(self.state() if start.rough else start)

    def advance(self) -> bool:
        """Take one step. False if it would diverge, and then nothing has changed."""
        return self._apply(*self._next_update())

    def advance_recording(self, before: State) -> Step | None:
        """The same, from the state `before`, with a record of the step. That costs far more."""
        with np.errstate(all="ignore"):
            batch, change, memory = self._next_update()
            change = change.copy()  # it may be the gradient's array, which the record fills again
            step = Step.of(before, self._learner, batch, self.memory, change)
            return replace(step, after=self.state()) if self._apply(batch, change, memory) else None

    def _apply(self, batch: Batch, change: Array, memory: Memory) -> bool:
        """w ← w + Δw."""
        updated = self._would_move(change)
        if (updated and self._would_diverge(change)) or self.start.optimiser.overflows(memory):
            return False
        if updated:
            self.parameters += change
            if self.start.rule.correct:
                zero_rounding_noise(self.parameters, change)
            self.updates, self.quiet = self.updates + 1, 0
        else:
            self.quiet += batch.size
        self._move_on(batch, memory)
        if (self._pocket and updated) or (self._patient and self.place == 0):
            self._keep_if_best(self.state())
        return True

    # Two questions that would each take a pass over all the parameters, and their quick answers

    def _would_diverge(self, change: Array) -> bool:
        """No parameter grows by more than |Δw|, so a running bound nearly always settles it."""
        self._bound += sqrt(change.dot(change))
        if not self._bound <= DIVERGED / 2:
            self._bound = np.abs(self.parameters + change).max()
        return not self._bound <= DIVERGED

    def _would_move(self, change: Array) -> bool:
        """The last parameter nearly always moves, which spares comparing the rest."""
        last = self.parameters.item(-1)
        return bool(
            last + change.item(-1) != last or (self.parameters + change != self.parameters).any()
        )

    def _keep_if_best(self, state: State) -> None:
        validation = state.scores.get("validation")
        error = state.score.wrong if self._pocket else validation.loss if validation else None
        if error is not None and (self._best is None or error < self._best.error):
            self._best = Best(self.step, self.epoch, float(error), frozen(self.parameters))

    def snapshot(self) -> Snapshot:
        progress = Progress(self.step, self.epoch, self.place, self.updates, self.quiet)
        return Snapshot(progress, frozen(self.parameters), self.memory, self._best)

    def state(self) -> State:
        return self.snapshot().state(self.start)


def next_step(state: State) -> Step | None:
    """What the next step would see and do; None if it would diverge, or pass the limit."""
    return Trainer(state).advance_recording(state) if state.steps_left else None
