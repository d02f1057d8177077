"""The parts of one step, in the order in which they are walked."""

from typing import NamedTuple

from nnsim.core.training.state import State


class Phase(NamedTuple):
    kind: str  # forward, loss, backward or update
    layer: int


def phases(state: State) -> list[Phase]:
    last = state.network.layer_count
    forward = [Phase("forward", k) for k in range(1, last + 1)]
    backward = [Phase("backward", k) for k in range(last, 0, -1)] if state.rule.gradient else []
    return [*forward, Phase("loss", last), *backward, Phase("update", 0)]
