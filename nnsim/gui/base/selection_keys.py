"""Moving the selection by key, the same in every view."""

from collections.abc import Callable, Sequence
from typing import Any

from nnsim.core.network.wiring import NeuronIndex
from nnsim.language import tr
from nnsim.project.sessions.layered import Session

from .keys import Key


def next_neuron(session: Session, across: int, down: int) -> None:
    sizes, chosen = session.document.network.sizes, session.selection.neuron
    layer, neuron = (chosen.layer + across, chosen.neuron + down) if chosen else (0, 0)
    layer = min(max(layer, 0), len(sizes) - 1)
    session.select_neuron(NeuronIndex(layer, min(max(neuron, 0), sizes[layer] - 1)))


def following(items: Sequence[Any], now: Any, by: int) -> Any:
    """Round and round. From none of them, it starts at one end."""
    return items[(items.index(now) + by) % len(items) if now in items else -(by < 0)]


def next_sample(session: Session, by: int) -> None:
    if samples := range(len(session.document.data)):
        session.select_sample(
            following(
                samples, -1 if session.selection.sample is None else session.selection.sample, by
            )
        )


def both_ways(letter: str, onward: str, back: str, act: Callable[[Any, int], object]) -> list[Key]:
    return [
        Key(letter, onward, lambda owner: act(owner, 1)),
        Key(f"Shift+{letter}", back, lambda owner: act(owner, -1)),
    ]


SAMPLE_KEYS = both_ways(
    "N",
    tr("Select the next sample"),
    tr("Select the sample before"),
    lambda x, by: next_sample(x.session, by),
)
