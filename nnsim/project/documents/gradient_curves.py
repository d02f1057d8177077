"""The size of each layer's gradient, or of its δ, along the timeline."""

from time import perf_counter
from weakref import WeakKeyDictionary

import numpy as np

from nnsim.core.analysis.gradient_sizes import delta_sizes, gradient_sizes
from nnsim.core.analysis.sample_limits import sampled
from nnsim.core.arrays import Array
from nnsim.core.replay.costs import AT_ONCE, Costs
from nnsim.core.replay.segment import Segment
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.state import State

from .layered import Document

SIZES = {"gradient": gradient_sizes, "delta": delta_sizes}
PIECE = AT_ONCE // 8  # the work that is done between two looks at the clock


def has_gradient(state: State) -> bool:
    return state.rule.gradient and misfit(state) is None


class _Memo:
    """Of one segment. `sizes` is replaced and never changed, since two threads share it."""

    def __init__(self, start: State) -> None:
        self.sample = sampled(start)[0]
        self.cost = 3 * Costs.of(self.sample).scores  # forward, backward, and δ·x
        self.sizes: dict[int, Array] = {}


_memos = {measure: WeakKeyDictionary[Segment, _Memo]() for measure in SIZES}


class GradientCurves:
    """At the timeline's waypoints, and at the present step. Nothing is known until `find`."""

    def __init__(self, document: Document, measure: str) -> None:
        self._sizes_of, self._memos = SIZES[measure], _memos[measure]
        self._state = state = document.state
        self._wanted: list[tuple[Segment, dict[int, Array]]] = []
        for segment, end in document.timeline.spans():
            # Before a layer was added or removed, its number meant another layer.
            if segment.start.network.layer_count == state.network.layer_count and has_gradient(
                segment.start
            ):
                way = {at: x for at, x in segment.waypoints.parameters.items() if at <= end}
                if segment is document.segment:
                    way[state.step] = state.network.flat()
                self._wanted.append((segment, way))
        self._present = document.segment

    def _known(self, segment: Segment) -> dict[int, Array]:
        return self._memos[segment].sizes if segment in self._memos else {}

    @property
    def is_whole(self) -> bool:
        return all(way.keys() <= self._known(segment).keys() for segment, way in self._wanted)

    @property
    def samples(self) -> int:
        """How many the present gradient is found from."""
        return len(self._memos[self._present].sample.data) if self._present in self._memos else 0

    def find(self, deadline: float = np.inf, most_work: float = np.inf) -> None:
        """What is missing, the latest first. It stops at a point that takes over `most_work`."""
        for segment, way in self._wanted[::-1]:
            if not (steps := sorted(way.keys() - self._known(segment).keys(), reverse=True)):
                continue
            if segment not in self._memos:
                self._memos[segment] = _Memo(segment.start)
            memo = self._memos[segment]
            if memo.cost > most_work:
                return
            at_once = max(1, PIECE // memo.cost)
            for first in range(0, len(steps), at_once):
                some = steps[first : first + at_once]
                sizes = self._sizes_of(memo.sample, np.array([way[step] for step in some]))
                kept = {step: size for step, size in memo.sizes.items() if step in way}
                memo.sizes = kept | dict(zip(some, sizes, strict=True))
                if perf_counter() > deadline:
                    return

    def curves(self) -> dict[int, Array]:
        """Rows of (step, size) by the layer's number, as far as they are known."""
        steps, sizes = [], []
        for segment, way in self._wanted:
            known = self._known(segment)
            steps += (found := sorted(way.keys() & known.keys()))
            sizes += [known[step] for step in found]
        columns = np.array(sizes).T
        curves = (np.column_stack([steps, x])[np.isfinite(x)].clip(0, 1e100) for x in columns)
        return {k: curve for k, curve in enumerate(curves, start=1) if len(curve)}

    def now(self) -> dict[int, float]:
        sizes = self._known(self._present).get(self._state.step)
        return {} if sizes is None else dict(enumerate(sizes.tolist(), start=1))
