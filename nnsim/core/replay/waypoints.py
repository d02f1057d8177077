"""The parameters along a run, and the learning curve through them."""

import time
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array

from .costs import A_SECOND, AT_ONCE
from .thinned import Thinned

MOST_SCORES = 1024


class Curve(NamedTuple):
    """How a kind of model is scored along a run."""

    first: Callable[[], Array]  # gives the parameters at the start, in one row
    points: Callable[[Array], Array]  # gives a row of scores for each row of parameters
    width: int  # of a row of scores
    point_cost: int


class Waypoints(Thinned[Array]):
    """They are scored only when the curve is asked for, and a score outlives its waypoint."""

    def __init__(self, start: int, stride: int, cells: int, curve: Curve) -> None:
        most = min(512, max(64, 2 * A_SECOND // curve.point_cost))  # fewer, if slow to score
        super().__init__(stride, most, cells)
        self._start, self._curve, self._point_cost = start, curve, curve.point_cost
        self._scores: dict[int, Array] = {}  # replaced and never changed, as `values` is
        self._table: tuple[object, Array] | None = None  # with the scores that it is of

    @cached_property
    def _first(self) -> Array:
        return self._curve.first()

    @property
    def numbers_held(self) -> int:
        return sum(parameters.size for parameters in self.values.values())

    @property
    def parameters(self) -> dict[int, Array]:
        """By step, the start's included."""
        return {self._start: self._first, **self.values}

    def unscored(self) -> set[int]:
        return {self._start, *self.values} - self._scores.keys()

    @property
    def scoring_cost(self) -> int:
        return len(self.unscored()) * self._point_cost

    def note_score(self, step: int, point: Array) -> None:
        """Spares `score` from finding what its caller has found already."""
        if step not in self._scores and (step == self._start or step in self.values):
            self._scores = self._scores | {step: point}

    def score(self, deadline: float = np.inf) -> None:
        """The start, and then the roundest steps, so that the curve's outline comes first."""
        if not (unscored := self.unscored()):
            return
        parameters, at_once = self.parameters, max(1, AT_ONCE // self._point_cost)
        steps = sorted(unscored & parameters.keys(), key=self._roundness, reverse=True)
        for first in range(0, len(steps), at_once):
            some = steps[first : first + at_once]
            points = self._curve.points(np.array([parameters[step] for step in some]))
            self._scores = self._scores | dict(zip(some, points, strict=True))
            if time.perf_counter() > deadline:
                return

    def _roundness(self, step: int) -> float:
        """The largest power of 2 that divides it."""
        return np.inf if step == self._start else step & -step

    def curve(self, until: int) -> Array:
        """Rows of a step and its scores, for those up to `until` that have been scored."""
        if len(self._scores) > MOST_SCORES:
            self._thin_scores(until)
        scores, known = self._scores, self._table
        if known is None or known[0] is not scores:
            steps = sorted(scores)
            points = np.reshape([scores[step] for step in steps], (-1, self._curve.width))
            self._table = known = scores, np.column_stack([steps, points])
        return known[1][: np.searchsorted(known[1][:, 0], until, side="right")]

    def _thin_scores(self, until: int) -> None:
        """A peak or a trough that has been on show stays."""
        scores, kept = self._scores, {self._start, *self.values}
        if steps := sorted(step for step in scores if step <= until):
            table = np.nan_to_num([scores[step] for step in steps])
            kept |= {steps[k] for k in (*table.argmax(axis=0), *table.argmin(axis=0))}
        self._scores = {step: point for step, point in scores.items() if step in kept}
