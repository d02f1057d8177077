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
    """The item `by` places after `now`, wrapping around. If `now` is none of them, an end one."""
    if now in items:
        return items[(items.index(now) + by) % len(items)]
    return items[-1 if by < 0 else 0]


def _next_sample(view: Any, by: int) -> None:
    if samples := range(len(view.session.document.data)):
        now = view.session.selection.sample
        view.session.select_sample(following(samples, -1 if now is None else now, by))


def both_ways(letter: str, onward: str, back: str, act: Callable[[Any, int], object]) -> list[Key]:
    return [
        Key(letter, onward, lambda owner: act(owner, 1)),
        Key(f"Shift+{letter}", back, lambda owner: act(owner, -1)),
    ]


SAMPLE_KEYS = both_ways(
    "N", tr("Select the next sample"), tr("Select the sample before"), _next_sample
)
