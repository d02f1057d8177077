"""A stretch of training with no edit in it: a starting state, and memos for replaying it."""

import hashlib
import time
from collections.abc import Callable, Iterator
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.network import Network
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.core.training.stopping import has_converged, stop_met
from nnsim.core.training.trainer import Snapshot, Trainer

from .costs import OVERHEAD, Costs, numbers_in
from .thinned import Thinned
from .waypoints import Waypoints

REMEMBERED_EPOCHS = 20_000

Recorder = Callable[[Step], object]

# A new trainer costs several steps, so the one that stopped last is kept, with where it stopped.
_paused: WeakKeyDictionary["Segment", tuple[Network, Trainer]] = WeakKeyDictionary()


class Cycle(NamedTuple):
    """The weights at the end of `epoch`, at `step`, were those at the end of `earlier`."""

    step: int
    epoch: int
    earlier: int


class Segment:
    """Training is a pure function of `start`, so what is memoised here never goes stale.

    For the same reason two threads can share one: at worst a memo is lost, and is made again.
    """

    def __init__(self, start: State) -> None:
        self.start, self.numbers, self.costs = start, numbers_in(start), Costs.of(start)
        self.cycle: Cycle | None = None
        self.diverges_after: int | None = None
        # Copying a large network costs as much as a step of it, unless the batch is large too.
        long_steps = self.costs.step > 32 * max(self.numbers, OVERHEAD)
        stride = 1 if self.numbers < OVERHEAD or long_steps else 32
        self.waypoints = Waypoints(start, stride, self.costs.curve_point)
        stride = 1 if long_steps else max(32, 2 * stride)
        self._checkpoints = Thinned[Snapshot](stride, 1024, self.numbers)
        self._frontier = start  # all steps up to here have been through `run`
        self._recent = [start]
        self.stored: State | None = None  # as a file held it, which replay may not match to the bit
        self._epoch_ends: dict[bytes, int] = {}
        self._scale: Array | None = None

    @property
    def replayed(self) -> int:
        return self._frontier.step

    @property
    def numbers_held(self) -> int:
        states = len(self._checkpoints.values) + len(self._recent) + 1
        return self.numbers * states + self.start.network.cells * len(self.waypoints.values)

    def remember(self, state: State) -> None:
        """Keep a state of this segment at hand, to go on from or come back to."""
        if state not in self._recent and not state.rough:
            self._recent = [*self._recent[-4:], state]

    def nearest(self, step: int) -> State:
        """The latest state at hand that is not after `step`."""
        known, checkpoint = self._at_hand(step), self._checkpoints.before(step)
        if checkpoint is None or checkpoint[0] <= known.step:
            return known
        self.remember(state := checkpoint[1].state(self.start))
        return state

    def _at_hand(self, step: int) -> State:
        known = [*filter(None, [self.stored]), *self._recent[::-1], self._frontier, self.start]
        return max((state for state in known if state.step <= step), key=lambda state: state.step)

    def steps_to(self, step: int) -> int:
        """How many must be taken to reach `step`."""
        checkpoint = self._checkpoints.before(step)
        return step - max(self._at_hand(step).step, checkpoint[0] if checkpoint else 0)

    def cost(self, step: int) -> int:
        """Of reaching `step`, as `Costs` counts."""
        return self.steps_to(step) * self.costs.step

    def at(self, step: int) -> State:
        return self.run(self.nearest(step), step)

    def replay(self, until: int, deadline: float = np.inf) -> None:
        """Fill in the memos up to `until`, as after opening a file."""
        self._run(self._frontier, until, deadline, False, None)

    def run(
        self,
        origin: State,
        until: int,
        deadline: float = np.inf,
        stop: bool = False,
        recorder: Recorder | None = None,
    ) -> State:
        """Train from `origin` to step `until`, the `perf_counter` deadline or divergence.

        With `stop`, an epoch that ends converged or cycling ends the run too. A `recorder` is given
        the record of the last step, which spares taking that step twice.
        """
        state = self._run(origin, until, deadline, stop, recorder)
        self.remember(state)
        return state

    def _run(
        self, origin: State, until: int, deadline: float, stop: bool, recorder: Recorder | None
    ) -> State:
        if origin.step >= until:
            return origin
        trainer, waypoints, checkpoints = self._trainer(origin), self.waypoints, self._checkpoints
        with np.errstate(all="ignore"):
            if origin.progress.place == 0:
                self._look_for_cycle(trainer)
            last, before, record = False, origin, None
            while not last:
                last = trainer.step + 1 == until or time.perf_counter() > deadline
                if last and trainer.step > origin.step:
                    self.remember(before := trainer.state())  # the views may ask for its record
                if last and recorder:
                    taken = (record := trainer.advance_recording(before)) is not None
                else:
                    taken = trainer.advance()
                if not taken:
                    self.diverges_after = trainer.step
                    break
                if trainer.step % waypoints.stride == 0 or trainer.step % checkpoints.stride == 0:
                    self._memoise(trainer)
                if trainer.place == 0:
                    self._look_for_cycle(trainer)
                    if stop and self._has_ended(trainer):
                        break
        if recorder and record:
            recorder(record)
        state = record.after if record else trainer.state()
        if origin.step <= self._frontier.step < state.step:
            self._frontier = state
        _paused.clear()
        _paused[self] = state.network, trainer
        return state

    def _trainer(self, origin: State) -> Trainer:
        """It is taken out while in use, so that two threads never share one."""
        paused = _paused.pop(self, None)
        return paused[1] if paused and paused[0] is origin.network else Trainer(origin)

    def step(self, number: int) -> Step | None:
        """The record of the step that leads to `number`."""
        return next(self.steps(number, number), None)

    def steps(self, first: int, last: int) -> Iterator[Step]:
        before = self.at(first - 1)
        trainer = self._trainer(before)
        while trainer.step < last and (record := trainer.advance_recording(before)):
            yield record
            before = record.after

    def curve(self, until: int) -> Array:
        """Rows of a step and its `curve_point`, up to `until`."""
        self.waypoints.score()
        return self.waypoints.curve(until)

    def path(self, until: int, parameters: list[int]) -> Array:
        """Rows of the values that these parameters had, from the start up to `until`."""
        way = sorted(self.waypoints.parameters.items())
        return np.array([flat[parameters] for step, flat in way if step <= until])

    def _memoise(self, trainer: Trainer) -> None:
        step, parameters = trainer.step, None
        if self._checkpoints.wants(step):
            self._checkpoints.add(step, snapshot := trainer.snapshot())
            parameters = snapshot.parameters
        if self.waypoints.wants(step):
            self.waypoints.add(
                step, trainer.parameters.copy() if parameters is None else parameters
            )

    def _has_ended(self, trainer: Trainer) -> bool:
        if self.cycle is not None and self.cycle.step <= trainer.step:
            return True
        if trainer.quiet < self.start.batches.epoch_size and not self.start.training.may_stop:
            return False
        state = trainer.state()
        return has_converged(state) or stop_met(state) is not None

    def _look_for_cycle(self, trainer: Trainer) -> None:
        start = self.start
        # The same weights lead to the same steps only in the same order, and with the same η.
        if start.rule.gradient or start.training.order != "fixed" or start.training.has_schedule:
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
