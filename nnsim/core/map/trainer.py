"""Takes a map's steps, for Step, Run and replay alike. It changes only its own copy."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Indices, frozen
from nnsim.core.training.batches import Walker
from nnsim.core.training.state import Progress
from nnsim.core.training.trainer import zero_rounding_noise

from .competition import change, squared_distances, winner
from .network import Map
from .state import MapState


class Contest(NamedTuple):
    """All that one input brings about."""

    x: Array  # scaled, if the map scales its inputs
    squares: Array  # d², for each unit
    winner: int
    eta: float
    radius: float
    h: Array  # for each unit
    change: Array  # Δw, with a row for each unit

    @classmethod
    def of(cls, network: Map, weights: Array, x: Array, eta: Any, radius: Any) -> "Contest":
        """`weights` stand in for the network's own, and may be fractions."""
        squares = squared_distances(weights, x)
        unit = int(winner(squares))
        h = network.h(unit, radius)
        return cls(x, squares, unit, eta, radius, h, change(weights, x, eta, h))

    @property
    def moved(self) -> Indices:
        """The winner, and then its neighbours from the strongest down."""
        order = np.argsort(-self.h, kind="stable")
        order = order[(self.h[order] > 0) & (order != self.winner)]
        return np.append(self.winner, order)


def contest_for(state: MapState, raw: Array) -> Contest:
    """What the next step would do with this input."""
    network = state.network
    x = network.prepare(raw[None])[0]
    return Contest.of(network, network.weights, x, state.rate, state.radius)


@dataclass(frozen=True, eq=False)
class MapStep:
    """The record of a step."""

    before: MapState
    sample: int
    contest: Contest
    after: MapState

    @property
    def number(self) -> int:
        return self.after.step


class MapSnapshot(NamedTuple):
    progress: Progress
    parameters: Array

    def state(self, start: MapState) -> MapState:
        network = replace(start.network, weights=self.parameters)
        return replace(start, network=network, progress=self.progress)


class MapTrainer(Walker):
    def __init__(self, start: MapState) -> None:
        progress = start.progress
        super().__init__(start.batches, progress.step, progress.epoch, progress.place)
        self.start, self.parameters = start, start.network.weights.copy()
        self._updates = progress.updates

    def _take(self) -> tuple[int, Contest]:
        """w ← w + ηh(x − w), for the next sample."""
        start, sample = self.start, int(self._order[self.place])
        x = start.network.prepare(start.data.inputs[sample : sample + 1])[0]
        eta, radius = start.training.rate(self.epoch), start.radius_in(self.epoch)
        contest = Contest.of(start.network, self.parameters, x, eta, radius)
        self.parameters += contest.change
        zero_rounding_noise(self.parameters[contest.winner], contest.change[contest.winner])
        self._updates += bool(contest.change[contest.winner].any() or contest.change.any())
        self._pass(1)
        return sample, contest

    def advance(self) -> bool:
        """True, since a prototype only moves towards samples, and so cannot diverge."""
        self._take()
        return True

    def advance_recording(self, before: MapState) -> MapStep:
        return MapStep(before, *self._take(), self.state())

    def snapshot(self) -> MapSnapshot:
        progress = Progress(self.step, self.epoch, self.place, self._updates)
        return MapSnapshot(progress, frozen(self.parameters))

    def state(self) -> MapState:
        return self.snapshot().state(self.start)
