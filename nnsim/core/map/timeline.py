"""Going back to any step of a map's training."""

from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.split import PARTS
from nnsim.core.replay.base_segment import BaseSegment
from nnsim.core.replay.costs import OVERHEAD, Costs
from nnsim.core.replay.timeline import BaseTimeline
from nnsim.core.replay.waypoints import Curve

from .state import Fit, MapState
from .trainer import MapStep, MapTrainer


def curve_point(fit: Fit) -> Array:
    """The quantisation error of each of `PARTS`; NaN for one that has no samples."""
    return np.array([fit.errors.get(part, np.nan) for part in PARTS])


class MapSegment(BaseSegment[MapState, MapStep]):
    def __init__(self, start: MapState) -> None:
        cells = start.network.parameters
        step = 2 * OVERHEAD + cells + 10 * start.network.size
        point = 8 * OVERHEAD + cells + start.sample_cost * len(start.scored_rows)
        costs = Costs(step, 2 * step, start.sample_cost * len(start.data), point, 2 * step)
        curve = Curve(lambda: start.network.weights, self._curve_points, len(PARTS), point)
        super().__init__(start, cells, cells, costs, curve)

    def _curve_points(self, each: Array) -> Array:
        start = self.start
        networks = (replace(start.network, weights=weights) for weights in each)
        return np.array([curve_point(start.fit_of(x, start.scored_rows)) for x in networks])

    def next_step(self, state: MapState) -> MapStep | None:
        return None if state.obstacle else MapTrainer(state).advance_recording(state)

    def _new_trainer(self, origin: MapState) -> MapTrainer:
        return MapTrainer(origin)


class MapTimeline(BaseTimeline[MapSegment]):
    segment_from = MapSegment
