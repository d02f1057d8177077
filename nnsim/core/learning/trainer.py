"""The one kernel behind Step, Run and replay. Only it mutates, and only its own copy."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Indices, frozen
from nnsim.core.limits import DIVERGED

from .optimisers import Moments
from .state import Best, Progress, State
from .stepper import Stepper

CANCELLED = 1e-12


@dataclass(frozen=True, eq=False)
class Step:
    """What one step saw and did. Samples are columns; z and a are from before the update."""

    before: State
    after: State
    samples: Indices  # rows of the data
    lengths: Indices | None  # of the sequences that they make up
    y: Array  # as in `State.targets`
    z: list[Array]
    a: list[Array]  # a[0] is the input
    sources: list[Array]  # what each layer's matrix multiplied
    deltas: list[Array]
    gradients: list[Array]  # ∂E/∂w over the batch, with any penalty
    changes: list[Array]

    @property
    def number(self) -> int:
        return self.after.step

    @property
    def size(self) -> int:
        """The samples or sequences in its batch."""
        return len(self.samples if self.lengths is None else self.lengths)

    @property
    def divisor(self) -> int:
        return self.size if self.before.training.reduce == "mean" else 1

    @property
    def most_corrected(self) -> int:
        """The output neuron with the largest δ."""
        return int(np.abs(self.deltas[-1]).sum(axis=1).argmax())

    def most_corrected_for(self, column: int) -> int:
        return int(np.abs(self.deltas[-1][:, column]).argmax())

    @property
    def updated(self) -> bool:
        return self.after.progress.updates > self.before.progress.updates


class Snapshot(NamedTuple):
    """All that training changes. It is far cheaper to make than a `State`."""

    progress: Progress
    parameters: Array
    velocity: Array | None
    moments: Moments | None
    best: Best | None

    def state(self, start: State) -> State:
        network = start.network.with_flat(self.parameters)
        return State(network, start.data, start.training, start.at_zero, self.progress, *self[2:])


class Trainer(Stepper):
    """Trains one network."""

    def __init__(self, start: State) -> None:
        super().__init__([start], stacked=False)
        self.updates, self.quiet = start.progress.updates, start.progress.quiet
        self._reach = np.inf  # no parameter is larger
        self._thresholds = not start.rule.gradient
        self._pocket, self._patient = start.has_pocket, start.patience is not None
        self._best = start.best
        if self._best is None and (self._pocket or self._patient):
            self._keep_if_best(start)

    def advance(self) -> bool:
        """Take one step. False if it would diverge, and then nothing has changed."""
        items, parameters = self._order[self.place : self.place + self._batch], self.parameters
        self._change = change = self._find_change(items)
        last = parameters.item(-1)  # it nearly always moves, which spares comparing the rest
        if updated := last + change.item(-1) != last or (parameters + change != parameters).any():
            self._reach += change.dot(change) ** 0.5
            if not self._reach <= DIVERGED / 2:
                self._reach = np.abs(parameters + change).max()
                if not self._reach <= DIVERGED:
                    return False
            parameters += change
            if self._thresholds:
                # 0.3 − 0.1 − 0.1 − 0.1 is 0 on paper, and should not read −2.8e−17.
                parameters[np.abs(parameters) < CANCELLED * np.abs(change)] = 0
            self.updates, self.quiet = self.updates + 1, 0
        else:
            self.quiet += len(items)
        self._move_on(len(items))
        if (self._pocket and updated) or (self._patient and self.place == 0):
            self._keep_if_best(self.state())
        return True

    def _keep_if_best(self, state: State) -> None:
        validation = state.scores.get("validation")
        error = state.score.wrong if self._pocket else validation.loss if validation else None
        if error is not None and (self._best is None or error < self._best.error):
            self._best = Best(self.step, self.epoch, float(error), frozen(self.parameters))

    def snapshot(self) -> Snapshot:
        progress = Progress(self.step, self.epoch, self.place, self.updates, self.quiet)
        velocity = None if self._momentum is None else frozen(self._velocity)
        return Snapshot(progress, frozen(self.parameters), velocity, self._moments, self._best)

    def state(self) -> State:
        return self.snapshot().state(self._start)

    def record(self, before: State) -> Step:
        """The step just taken from `before`. Built only on request, since it costs copies."""
        seen, signals = self._gradient, self._gradient.signals
        z, a, sources, deltas = (
            [frozen(array) for array in arrays]
            for arrays in (signals.z, signals.a, signals.sources, seen.deltas)
        )
        gradient = self._pull / -(self._rate if self._direct else 1.0)
        gradients, changes = (
            before.network.as_matrices(frozen(x)) for x in (gradient, self._change)
        )
        batch = seen.samples, seen.lengths, frozen(seen.y)
        return Step(before, self.state(), *batch, z, a, sources, deltas, gradients, changes)


def next_step(state: State) -> Step | None:
    """What the next step would see and do; None if it would diverge, or pass the limit."""
    if not state.steps_left:
        return None
    kernel = Trainer(state)
    with np.errstate(all="ignore"):
        return kernel.record(state) if kernel.advance() else None
