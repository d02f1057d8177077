"""A stretch of training with no edit in it: a starting state, and memos for replaying it."""

import hashlib
import time
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Generic, NamedTuple, TypeVar

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.training.curves import curve_points
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.core.training.stopping import has_converged, stop_met
from nnsim.core.training.trainer import Snapshot, Trainer

T = TypeVar("T")

CHECKPOINT_NUMBERS = 2_000_000
REMEMBERED_EPOCHS = 20_000
# A step's cost in parameters: NumPy's overhead per call dwarfs a small network's arithmetic.
OVERHEAD = 5000
MOST_SCORES = 1024


class Cycle(NamedTuple):
    """The weights at the end of `epoch`, at `step`, were those at the end of `earlier`."""

    step: int
    epoch: int
    earlier: int


class Thinned(Generic[T]):
    """Values at every stride-th step. When it is full, the stride doubles."""

    def __init__(self, stride: int, capacity: int) -> None:
        self.stride, self._capacity = stride, capacity
        self.values: dict[int, T] = {}

    def wants(self, step: int) -> bool:
        return step % self.stride == 0 and step not in self.values

    def before(self, step: int) -> int:
        """The latest step with a value that is not after `step`, or −1."""
        if (latest := step - step % self.stride) in self.values:
            return latest
        return max((at for at in self.values if at <= step), default=-1)

    def add(self, step: int, value: T) -> None:
        self.values[step] = value
        while len(self.values) > self._capacity:
            self.stride *= 2
            self.values = {at: kept for at, kept in self.values.items() if at % self.stride == 0}


def _capacity(numbers: int, most: int) -> int:
    return min(most, max(2, CHECKPOINT_NUMBERS // numbers))


class Segment:
    """Training is a pure function of `start`, so what is memoised here never goes stale."""

    def __init__(self, start: State) -> None:
        self.start = start
        self.cycle: Cycle | None = None
        self.diverges_after: int | None = None
        self.numbers = start.network.cells * (1 + len(start.optimiser.remembers))
        # Copying a large network costs as much as a step of it.
        stride = 1 if self.numbers < OVERHEAD else 32
        self._checkpoints = Thinned[Snapshot](max(32, 2 * stride), _capacity(self.numbers, 1024))
        # Parameters along the way. They are scored only when the curve is asked for.
        self._waypoints = Thinned[Array](stride, _capacity(start.network.cells, 512))
        self._scores: dict[int, Array] = {}
        self._frontier = start  # all steps up to here have been through `run`
        self._recent = [start]
        self.stored: State | None = None  # as a file held it, which replay may not match to the bit
        self._epoch_ends: dict[bytes, int] = {}
        self._scale: Array | None = None
        self._curve: Array | None = None
        self._last_step: Step | None = None

    @property
    def replayed(self) -> int:
        return self._frontier.step

    @property
    def numbers_held(self) -> int:
        states = len(self._checkpoints.values) + len(self._recent) + 1
        return self.numbers * states + self.start.network.cells * len(self._waypoints.values)

    def remember(self, state: State) -> None:
        """Keep a state of this segment at hand, to go on from or come back to."""
        if state not in self._recent and not state.rough:
            self._recent = [*self._recent[-4:], state]

    def nearest(self, step: int) -> State:
        """The latest state at hand that is not after `step`."""
        known, checkpoint = self._at_hand(step), self._checkpoints.before(step)
        if checkpoint <= known.step:
            return known
        self.remember(state := self._checkpoints.values[checkpoint].state(self.start))
        return state

    def _at_hand(self, step: int) -> State:
        known = [*filter(None, [self.stored]), *self._recent[::-1], self._frontier, self.start]
        return max((state for state in known if state.step <= step), key=lambda state: state.step)

    def cost(self, step: int) -> int:
        """Roughly the work of reaching `step`; 10⁶ is a few milliseconds."""
        return (
            step - max(self._at_hand(step).step, self._checkpoints.before(step))
        ) * self._step_cost

    @cached_property
    def _step_cost(self) -> int:
        start, length = self.start, self.start.split.longest
        cost = self.numbers * (1 + start.batches.size * length // 8)
        cost += OVERHEAD * (length if start.network.wiring.recurrent else 1)
        if start.training.has_pocket or start.training.is_patient:
            scoring = len(start.data) * self.numbers // 8 + 4 * OVERHEAD
            cost += scoring // (1 if start.training.has_pocket else start.batches.per_epoch)
        return cost

    def at(self, step: int) -> State:
        return self.run(self.nearest(step), step)

    def replay(self, until: int, deadline: float = np.inf) -> None:
        """Fill in the memos up to `until`, as after opening a file."""
        self._run(self._frontier, until, deadline, False)

    def run(self, origin: State, until: int, deadline: float = np.inf, stop: bool = False) -> State:
        """Train from `origin` to step `until`, the `perf_counter` deadline or divergence.

        With `stop`, an epoch that ends converged or cycling ends the run too.
        """
        state = self._run(origin, until, deadline, stop)
        self.remember(state)
        return state

    def _run(self, origin: State, until: int, deadline: float, stop: bool) -> State:
        if origin.step >= until:
            return origin
        trainer = Trainer(origin)
        with np.errstate(all="ignore"):
            if origin.progress.place == 0:
                self._look_for_cycle(trainer)
            last = False
            while not last:
                last = trainer.step + 1 == until or time.perf_counter() > deadline
                if last and trainer.step > origin.step:
                    self.remember(trainer.state())  # the views will ask for this step's record
                if not trainer.advance():
                    self.diverges_after = trainer.step
                    break
                if trainer.step % 32 == 0 or trainer.step % self._waypoints.stride == 0:
                    self._memoise(trainer)
                if trainer.place == 0:
                    self._look_for_cycle(trainer)
                    if stop and self._has_ended(trainer):
                        break
        state = trainer.state()
        if origin.step <= self._frontier.step < state.step:
            self._frontier = state
        return state

    def has_step(self, number: int) -> bool:
        return self._last_step is not None and self._last_step.number == number

    def step(self, number: int) -> Step | None:
        """The record of the step that leads to `number`."""
        if not self.has_step(number):
            self._last_step = next(self.steps(number, number), None)
        return self._last_step

    def steps(self, first: int, last: int) -> Iterator[Step]:
        before = self.at(first - 1)
        trainer = Trainer(before)
        while trainer.step < last and (record := trainer.advance_recording(before)):
            yield record
            before = record.after

    def note_score(self, step: int, point: Array) -> None:
        """Spares `curve` from finding what its caller has found already."""
        if step == self.start.step or step in self._waypoints.values:
            self._scores.setdefault(step, point)

    def curve(self, until: int) -> Array:
        """Rows of a step and its `curve_point`, up to `until`."""
        if self._curve is None:
            way = self._way
            if steps := [step for step in way if step not in self._scores]:
                flats = [way[step] for step in steps]
                self._scores |= zip(steps, curve_points(self.start, np.array(flats)), strict=True)
            if len(self._scores) > MOST_SCORES:
                self._thin_scores(way, until)
            steps = sorted(self._scores)
            self._curve = np.column_stack([steps, [self._scores[step] for step in steps]])
        curve = self._curve
        return curve if curve[-1, 0] <= until else curve[curve[:, 0] <= until]

    def _thin_scores(self, way: Iterable[int], until: int) -> None:
        """A peak or a trough that has been on show stays."""
        steps = sorted(step for step in self._scores if step <= until)
        table = np.nan_to_num([self._scores[step] for step in steps])
        extremes = [steps[k] for k in (*table.argmax(axis=0), *table.argmin(axis=0))]
        self._scores = {step: self._scores[step] for step in (*way, *extremes)}

    def path(self, until: int, parameters: list[int]) -> Array:
        """Rows of the values that these parameters had, from the start up to `until`."""
        return np.array(
            [flat[parameters] for step, flat in sorted(self._way.items()) if step <= until]
        )

    @property
    def _way(self) -> dict[int, Array]:
        return {self.start.step: self.start.network.flat(), **self._waypoints.values}

    def _memoise(self, trainer: Trainer) -> None:
        step, parameters = trainer.step, None
        if self._checkpoints.wants(step):
            self._checkpoints.add(step, snapshot := trainer.snapshot())
            parameters = snapshot.parameters
        if self._waypoints.wants(step):
            self._waypoints.add(
                step, trainer.parameters.copy() if parameters is None else parameters
            )
            self._curve = None

    def _has_ended(self, trainer: Trainer) -> bool:
        if self.cycle is not None and self.cycle.step <= trainer.step:
            return True
        if trainer.quiet < self.start.batches.epoch_size and not self.start.training.may_stop:
            return False
        state = trainer.state()
        return has_converged(state) or stop_met(state) is not None

    def _look_for_cycle(self, trainer: Trainer) -> None:
        start = self.start
        if start.rule.gradient or start.training.order != "fixed":
            return
        if self.cycle is not None and self.cycle.step <= trainer.step:
            return
        if self._scale is None:
            passes = start.network.passes(start.data.inputs.T, start.at_zero, None)
            reach = np.max([np.abs(each.sources[0]).max(axis=1) for _, each in passes], axis=0)
            reach = np.tile(np.where(reach > 0, reach, 1.0), start.network.output.size)
            self._scale = start.training.learning_rate * reach
        # Compared in units of one update, so that weights equal on paper are equal here.
        moved = trainer.parameters - start.network.output.effective.ravel()
        key = hashlib.blake2s((np.round(moved / self._scale, 9) + 0.0).tobytes()).digest()
        if len(self._epoch_ends) >= REMEMBERED_EPOCHS:
            self._epoch_ends.clear()
        earlier = min(self._epoch_ends.get(key, trainer.epoch), trainer.epoch)
        self._epoch_ends[key] = earlier
        if earlier < trainer.epoch and not has_converged(trainer.state()):
            self.cycle = Cycle(trainer.step, trainer.epoch, earlier)
