"""A short look ahead: training a copy, and scoring it along the way."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.replay.costs import OVERHEAD
from nnsim.core.training.state import State
from nnsim.core.training.trainer import Trainer

MOST_STEPS = 3000
WORK = 40_000_000  # as `Segment.cost` counts it
LOOKS = 12


class Trial(NamedTuple):
    steps: Array  # counted from its start
    losses: Array
    errors: Array  # the mean of (y − ŷ)², which compares across losses
    end: State
    blew_up: bool  # a parameter would have passed the limit

    @property
    def length(self) -> int:
        return int(self.end.step)

    @property
    def curve(self) -> Array:
        return np.column_stack([self.steps, self.losses])

    @property
    def late(self) -> float:
        """The error over the last few looks, since one look may be lucky."""
        return np.inf if self.blew_up else float(np.median(self.errors[-3:]))

    @property
    def gain(self) -> float:
        """The share of its starting loss that it had lost by the end."""
        return 1 - float(np.median(self.losses[-3:]) / max(self.losses[0], 1e-300))


def measure(state: State) -> tuple[float, float]:
    """The mean loss and the mean squared error; infinite if they overflow."""
    (z, a), y = state.evaluation.respond(), state.targets.T
    with np.errstate(all="ignore"):
        seen = state.rule.measured(state.network.output.f, z, a)[2]
        both = np.array([state.evaluation.losses(z, a, y).mean(), np.mean((y - seen) ** 2)])
    loss, error = np.where(np.isfinite(both), both, np.inf).tolist()
    return loss, error


def trial(state: State, pause: Callable[[], object] = lambda: None) -> Trial:
    """From a state that `sampled` made. `pause` is called often, and may raise to stop it."""
    network, length = state.network, state.split.longest
    cost = network.products * (1 + state.batches.size * length // 8) // 8
    cost += OVERHEAD * (1 + network.layer_count // 3) * (length if network.wiring.recurrent else 1)
    cost = max(cost, 6 * OVERHEAD * len(network.sliding))  # even a small window costs many calls
    work = 3 * WORK // 2 if network.sliding else WORK  # enough to show a stall on digits
    steps = min(MOST_STEPS, max(4, work // cost))
    looks = {*np.geomspace(1, steps, LOOKS).round(), steps * 4 // 5, steps * 9 // 10}
    trainer, seen, going = Trainer(state), [(0, *measure(state))], True
    with np.errstate(all="ignore"):
        while going and trainer.step < steps:
            going = trainer.advance()
            if going and trainer.step in looks:
                seen.append((trainer.step, *measure(trainer.state())))
            if trainer.step % (1 + steps // 47) == 0 or trainer.step in looks:
                pause()
    at, losses, errors = np.array(seen).T
    return Trial(at, losses, errors, trainer.state(), not going)
