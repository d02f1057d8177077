"""A line of working, and the choice of what gets one."""

from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.network import Network
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.language import tr
from nnsim.project.sessions.layered import Selection
from nnsim.text.precision import USUAL, before_and_after

MOST_TERMS = 6
MOST_NEURONS = 40


class WorkingLine(NamedTuple):
    text: str
    short: str = ""  # the same without its symbols, for where the whole does not fit
    result: str = ""  # stands in a column of its own: old → new
    remark: str = ""
    style: str = ""  # heading, selected, strong, quiet, good or bad
    label: str = ""  # in the margin: which moment the numbers belong to
    # For a row of a grid, whose terms line up with its neighbours': quiet, strong or "" for each.
    cells: tuple[str, ...] = ()


def labelled(label: str, lines: list[WorkingLine]) -> list[WorkingLine]:
    return [line._replace(label=label) for line in lines[:1]] + lines[1:]


def changed(name: str, old: float, new: float, digits: int = USUAL) -> str:
    """w: −1.3 → −1.30004, with the digits that it takes to tell them apart."""
    before, after = before_and_after(old, new, digits, most=digits + 3)
    if before == after:
        return tr("{name} stays about {old}", name=name, old=before)
    return f"{name}: {before} → {after}"


def all_neurons(network: Network) -> list[NeuronIndex]:
    """In a large network, the last few."""
    layers = enumerate(network.sizes[1:], start=1)
    neurons = [NeuronIndex(k, j) for k, size in layers for j in range(min(size, MOST_NEURONS))]
    return neurons[-MOST_NEURONS:]


def chosen_neuron(selection: Selection) -> list[NeuronIndex]:
    return [selection.neuron] if selection.neuron and selection.neuron.layer else []


def links_into(
    network: Network, at: NeuronIndex, selection: Selection, read: Array | None = None
) -> list[WeightIndex | None]:
    """The bias last. None stands for those left out.

    Given what the layer has `read`, a long sum leads with terms that are not 0.
    """
    sources = np.flatnonzero(network.layer(at.layer).links[at.neuron]).tolist()
    if len(sources) <= MOST_TERMS:
        return [WeightIndex(*at, i) for i in sources]
    if read is not None:
        is_zero = (read == 0).tolist()
        sources[:-1] = sorted(sources[:-1], key=is_zero.__getitem__)
    chosen = selection.weight
    first, second, last = (WeightIndex(*at, sources[k]) for k in (0, 1, -1))
    if chosen and chosen[:2] == at and chosen.source in sources[2:-1]:
        return [first, second, None, chosen, None, last]
    return [first, second, None, last]


def style_of(selection: Selection, at: NeuronIndex | WeightIndex) -> str:
    return "selected" if at == (selection.weight or selection.neuron) else ""
