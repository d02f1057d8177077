"""Training again, within a budget that depends on the file alone and never on the clock."""

from collections.abc import Callable, Collection
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.map.trainer import MapTrainer
from nnsim.core.replay.costs import A_SECOND, OVERHEAD
from nnsim.core.training.stopping import has_converged
from nnsim.core.training.trainer import Trainer
from nnsim.project.documents.trained import AnyTrained
from nnsim.project.edits.training import obstacle
from nnsim.project.file.kinds import history_of

MOST_COST = 5 * A_SECOND  # for one file
SETTING_UP = 20 * OVERHEAD  # the cost of reading a state, or of making a trainer for it
SAME = 1e-6  # the `distance` within which weights are the same
NUDGE, NUDGES = 1e-14, 8  # some fifty last bits, and how often in a run
SOON = 2000  # steps within which a perceptron on a gate has come to rest, if it ever does
MARGIN = 1000  # by which two computers may differ more than nudged runs do


class _Kind(NamedTuple):
    trainer: Callable[[Any], Any]
    weights: Callable[[Any], Array]
    is_exact: Callable[[Any], bool]  # whether every computer takes the same steps
    may_rest: Callable[[Any], bool]  # whether, once it has converged, no step changes it


_KINDS = {
    "layers": _Kind(
        Trainer,
        lambda network: network.flat(),
        lambda state: not state.rule.gradient,
        lambda state: state.rule.learns_from_mistakes and not state.network.dropouts,
    ),
    # In the inputs' own units, in which they stay put when the scaling is changed.
    "map": _Kind(
        MapTrainer, lambda network: network.prototypes, lambda state: False, lambda state: False
    ),
}


def is_trained(kind: str) -> bool:
    """A Hopfield network's weights follow from its memories, or else the lock itself tells."""
    return kind in _KINDS


def may_rest(document: AnyTrained) -> bool:
    return _KINDS[document.kind].may_rest(document.state)


def weights_of(document: AnyTrained) -> Array:
    return _KINDS[document.kind].weights(document.state.network)


def distance(a: Array, b: Array) -> float:
    """The largest difference, as a share of those two numbers: from 0 to 2."""
    if a.shape != b.shape:
        return 2.0
    sizes = np.maximum(np.abs(a), np.abs(b))
    return float((np.abs(a - b) / (sizes + sizes.max(initial=0) / 1000 + 1e-300)).max(initial=0))


def same_weights(one: AnyTrained, other: AnyTrained) -> bool:
    return distance(weights_of(one), weights_of(other)) <= SAME


class TooLong(Exception):
    """What is left of the budget does not cover it."""


class Runner:
    """For one file. Networks that were kept along one run share its replay."""

    def __init__(self, stops: Collection[int] = ()) -> None:
        """`stops` are the steps that are likely to be asked for."""
        self.left, self._stops = MOST_COST, sorted(stops)
        self.has_missed = False  # whether some of the budget went on a run that led elsewhere
        self._reached: dict[str, dict[int, Any]] = {}  # states, by their start and their step

    def spend(self, cost: int) -> None:
        if cost > self.left:
            raise TooLong
        self.left -= cost

    def run(self, start: AnyTrained, until: int) -> AnyTrained:
        """It ends sooner if training cannot get there."""
        self.spend(SETTING_UP)
        if until <= start.state.step or obstacle(start):
            return start
        key = history_of(start).fingerprint(start.state)
        reached = self._reached.setdefault(key, {start.state.step: start.state})
        state = reached[max(step for step in reached if step <= until)]
        if until > state.step + SOON and may_rest(start):
            state = self._at_rest(start, state, until) or state
        if state.step < until:
            trainer = self._trainer(start, state, until)
            for stop in (*(x for x in self._stops if state.step < x < until), until):
                _train(trainer, stop)
                reached[trainer.step] = state = trainer.state()
        return start.started(state)

    def _at_rest(self, start: AnyTrained, state: Any, until: int) -> Any:
        """The state at `until`, however far that is, if it converges soon. Otherwise None."""
        costs, last = start.segment.costs, state.step + SOON
        trainer = self._trainer(start, state, state.step)
        for stop in range(state.step + SOON // 20, last + 1, SOON // 20):
            self.spend(costs.scores + SOON // 20 * costs.step)
            _train(trainer, stop)
            if has_converged(state := trainer.state()):
                return replace(state, progress=replace(state.progress, step=until))
        return None

    def may_differ(self, start: AnyTrained, reached: AnyTrained, claimed: AnyTrained) -> bool:
        """Whether another computer's last bits could have grown into the difference.

        The nudges go both ways, so that one of them tips any sum that is 0 on paper.
        """
        first, until = start.state.step, claimed.state.step
        if until == first or obstacle(start) or _KINDS[start.kind].is_exact(start.state):
            return False
        spread, ours = 0.0, weights_of(reached)
        for nudge in (NUDGE, -NUDGE):
            trainer, rng = self._trainer(start, start.state, until), np.random.default_rng(0)
            for k in range(1, NUDGES + 1):
                trainer.parameters *= 1 + nudge * rng.uniform(-1, 1, trainer.parameters.shape)
                _train(trainer, first + (until - first) * k // NUDGES)
            spread = max(spread, distance(ours, weights_of(start.started(trainer.state()))))
        return spread * MARGIN >= distance(ours, weights_of(claimed))

    def _trainer(self, start: AnyTrained, state: Any, until: int) -> Any:
        """Once the steps up to `until` are paid for."""
        costs = start.segment.costs
        self.spend(costs.scores + (until - state.step) * costs.step)
        with np.errstate(all="ignore"):
            return _KINDS[start.kind].trainer(state)


def _train(trainer: Any, until: int) -> None:
    until = min(until, trainer.start.step + trainer.start.steps_left)
    with np.errstate(all="ignore"):
        while trainer.step < until and trainer.advance():
            pass
