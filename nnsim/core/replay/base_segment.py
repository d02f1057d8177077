"""A stretch of training with no edit in it: a starting state, and memos for replaying it."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from typing import Any, Generic, Protocol, TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.training.state import BaseState

from .costs import OVERHEAD, Costs
from .thinned import Thinned
from .waypoints import Curve, Waypoints


class Record(Protocol):
    """Of one step."""

    @property
    def number(self) -> int: ...

    @property
    def after(self) -> Any: ...


S = TypeVar("S", bound=BaseState)
R = TypeVar("R", bound=Record)
R_co = TypeVar("R_co", bound=Record, covariant=True)


class Checkpoint(Protocol[S]):
    @property
    def parameters(self) -> Array: ...

    def state(self, start: S) -> S: ...


class Stepper(Protocol[S, R_co]):
    """A trainer, as replay sees it."""

    step: int
    place: int
    parameters: Array

    def advance(self) -> bool: ...
    def advance_recording(self, before: S) -> R_co | None: ...
    def snapshot(self) -> Checkpoint[S]: ...
    def state(self) -> S: ...


# A new trainer costs several steps, so the one that stopped last is kept, with where it stopped.
_paused: WeakKeyDictionary[object, tuple[object, Stepper[Any, Any]]] = WeakKeyDictionary()


class BaseSegment(ABC, Generic[S, R]):
    """Training is a pure function of `start`, so what is memoised here never goes stale.

    For the same reason two threads can share one: at worst a memo is lost, and is made again.
    """

    def __init__(self, start: S, cells: int, numbers: int, costs: Costs, curve: Curve) -> None:
        """`cells` counts the parameters, and `numbers` all that a checkpoint holds."""
        self.start, self.numbers, self.costs = start, numbers, costs
        self.diverges_after: int | None = None
        # Copying a large network costs as much as a step of it, unless the batch is large too.
        long_steps = costs.step > 32 * max(numbers, OVERHEAD)
        stride = 1 if numbers < OVERHEAD or long_steps else 32
        self.waypoints = Waypoints(start.step, stride, cells, curve)
        stride = 1 if long_steps else max(32, 2 * stride)
        self._checkpoints = Thinned[Checkpoint[S]](stride, 1024, numbers)
        self._frontier = start  # all steps up to here have been through `run`
        self._recent = [start]
        self.stored: S | None = None  # as a file held it, which replay may not match to the bit

    @abstractmethod
    def next_step(self, state: S) -> R | None:
        """What the step from `state` would see and do; None if it cannot be taken."""

    @abstractmethod
    def _new_trainer(self, origin: S) -> Stepper[S, R]: ...

    def with_deciding_scores(self, state: S) -> S:
        """Itself, once any scores that decide whether training has ended have been worked out."""
        return state

    def _is_estimate(self, state: S) -> bool:
        return False

    def _between_epochs(self, trainer: Any) -> None:
        """For a kind that looks at each epoch's end."""

    def _has_ended(self, trainer: Any) -> bool:
        """Asked at each epoch's end."""
        return False

    @property
    def replayed(self) -> int:
        return self._frontier.step

    @property
    def numbers_held(self) -> int:
        states = len(self._checkpoints.values) + len(self._recent) + 1
        return self.numbers * states + self.waypoints.numbers_held

    def remember(self, state: S) -> None:
        """Keep a state of this segment at hand, to go on from or come back to."""
        if state not in self._recent and not self._is_estimate(state):
            self._recent = [*self._recent[-4:], state]

    def nearest(self, step: int) -> S:
        """The latest state at hand that is not after `step`."""
        known, checkpoint = self._at_hand(step), self._checkpoints.before(step)
        if checkpoint is None or checkpoint[0] <= known.step:
            return known
        self.remember(state := checkpoint[1].state(self.start))
        return state

    def _at_hand(self, step: int) -> S:
        known = [*filter(None, [self.stored]), *self._recent[::-1], self._frontier, self.start]
        return max((state for state in known if state.step <= step), key=lambda state: state.step)

    def steps_to(self, step: int) -> int:
        """How many must be taken to reach `step`."""
        checkpoint = self._checkpoints.before(step)
        return step - max(self._at_hand(step).step, checkpoint[0] if checkpoint else 0)

    def cost(self, step: int) -> int:
        """Of reaching `step`, as `Costs` counts."""
        return self.steps_to(step) * self.costs.step

    def at(self, step: int) -> S:
        return self.run(self.nearest(step), step)

    def replay(self, until: int, deadline: float = np.inf) -> None:
        """Fill in the memos up to `until`, as after opening a file."""
        self._run(self._frontier, until, deadline, False, None, None)

    def run(
        self,
        origin: S,
        until: int,
        deadline: float = np.inf,
        stop: bool = False,
        recorder: Callable[[R], object] | None = None,
        goal: Callable[[Stepper[S, R]], bool] | None = None,
    ) -> S:
        """Train from `origin` to step `until`, the `perf_counter` deadline or divergence.

        With `stop`, it also ends when `_has_ended` says so. A `recorder` is given
        the record of the last step, which spares taking that step twice.
        A `goal` is asked after each step whether to end there.
        """
        state = self._run(origin, until, deadline, stop, recorder, goal)
        self.remember(state)
        return state

    def _run(
        self,
        origin: S,
        until: int,
        deadline: float,
        stop: bool,
        recorder: Callable[[R], object] | None,
        goal: Callable[[Stepper[S, R]], bool] | None,
    ) -> S:
        if origin.step >= until:
            return origin
        trainer, waypoints, checkpoints = self._trainer(origin), self.waypoints, self._checkpoints
        with np.errstate(all="ignore"):
            if origin.progress.place == 0:
                self._between_epochs(trainer)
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
                    self._between_epochs(trainer)
                if goal and goal(trainer):
                    break
                if stop and trainer.place == 0 and self._has_ended(trainer):
                    break
        if recorder and record:
            recorder(record)
        state: S = record.after if record else trainer.state()
        if origin.step <= self._frontier.step < state.step:
            self._frontier = state
        _paused.clear()
        _paused[self] = state.network, trainer
        return state

    def _trainer(self, origin: S) -> Stepper[S, R]:
        """It is taken out while in use, so that two threads never share one."""
        paused = _paused.pop(self, None)
        return paused[1] if paused and paused[0] is origin.network else self._new_trainer(origin)

    def step(self, number: int) -> R | None:
        """The record of the step that leads to `number`."""
        return next(self.steps(number, number), None)

    def steps(self, first: int, last: int) -> Iterator[R]:
        before = self.at(first - 1)
        trainer = self._trainer(before)
        while trainer.step < last and (record := trainer.advance_recording(before)):
            yield record
            before = record.after

    def curve(self, until: int) -> Array:
        """Rows of a step and its scores, up to `until`."""
        self.waypoints.score()
        return self.waypoints.curve(until)

    def path(self, until: int, parameters: list[int]) -> Array:
        """Rows of the values that these parameters had, from the start up to `until`."""
        way = sorted(self.waypoints.parameters.items())
        return np.array([flat[parameters] for step, flat in way if step <= until])

    def _memoise(self, trainer: Stepper[S, R]) -> None:
        step, parameters = trainer.step, None
        if self._checkpoints.wants(step):
            self._checkpoints.add(step, snapshot := trainer.snapshot())
            parameters = snapshot.parameters
        if self.waypoints.wants(step):
            self.waypoints.add(
                step, trainer.parameters.copy() if parameters is None else parameters
            )
