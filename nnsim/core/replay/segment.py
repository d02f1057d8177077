"""A layered network's stretch of training with no edit in it."""

import hashlib
from functools import partial
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.split import PARTS
from nnsim.core.training.curves import MEASURES, curve_points
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.core.training.stopping import has_converged, stop_met, with_deciding_scores
from nnsim.core.training.trainer import Trainer, next_step

from .base_segment import BaseSegment
from .costs import Costs, numbers_in
from .waypoints import Curve

REMEMBERED_EPOCHS = 20_000


class Cycle(NamedTuple):
    """The weights at the end of `epoch`, at `step`, were those at the end of `earlier`."""

    step: int
    epoch: int
    earlier: int


class Segment(BaseSegment[State, Step]):
    """Of a layered network. It also notices weights that come round again."""

    def __init__(self, start: State) -> None:
        costs, width = Costs.of(start), len(MEASURES) * len(PARTS)
        curve = Curve(start.network.flat, partial(curve_points, start), width, costs.curve_point)
        super().__init__(start, start.network.cells, numbers_in(start), costs, curve)
        self.cycle: Cycle | None = None
        self._epoch_ends: dict[bytes, int] = {}
        self._scale: Array | None = None

    def next_step(self, state: State) -> Step | None:
        return None if misfit(state) else next_step(state)

    def with_deciding_scores(self, state: State) -> State:
        return with_deciding_scores(state)

    def _new_trainer(self, origin: State) -> Trainer:
        return Trainer(origin)

    def _is_estimate(self, state: State) -> bool:
        return state.rough

    def _has_ended(self, trainer: Trainer) -> bool:
        if self.cycle is not None and self.cycle.step <= trainer.step:
            return True
        if trainer.quiet < self.start.batches.epoch_size and not self.start.training.may_stop:
            return False
        state = trainer.state()
        return has_converged(state) or stop_met(state) is not None

    def _between_epochs(self, trainer: Trainer) -> None:
        """Looks for a cycle."""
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
