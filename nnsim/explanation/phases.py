"""The parts of one step, in the order in which they are walked."""

from typing import NamedTuple

from nnsim.core.training.state import State


class Phase(NamedTuple):
    kind: str  # forward, loss, backward or update
    layer: int


def phases(state: State) -> list[Phase]:
    depth = state.network.depth
    forward = [Phase("forward", k) for k in range(1, depth + 1)]
    backward = [Phase("backward", k) for k in range(depth, 0, -1)] if state.rule.gradient else []
    return [*forward, Phase("loss", depth), *backward, Phase("update", 0)]
