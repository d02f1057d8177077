"""What there is to say of each unit of a map, from the samples that it wins."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.data.samples import Data
from nnsim.core.map.data import COLOUR_NAMES
from nnsim.core.map.state import MapState, extremes
from nnsim.language import tr
from nnsim.project.viewmodels.working.map import unit_in_words
from nnsim.text.data_names import class_label, classes_in_words
from nnsim.text.numbers import brief, vector
from nnsim.text.phrases import counted

NO_CLASS = -1


class Tally(NamedTuple):
    """For each unit. With very many samples, it counts those of `quick_fit`."""

    wins: Indices
    classes: Indices | None  # the commonest, or `NO_CLASS`; None unless the targets are classes
    labels: list[str]  # empty where it has none


@lru_cache(maxsize=1)  # several views ask about the same state
def tally(state: MapState) -> Tally:
    fit, data, size = state.quick_fit, state.data, state.network.size
    wins, targets = np.bincount(fit.winners, minlength=size), data.targets[fit.rows]
    if not targets.size:
        return Tally(wins, None, [""] * size)
    if (classes := state.classes) is None:
        means = np.bincount(fit.winners, targets[:, 0] / wins[fit.winners], size).tolist()
        return Tally(wins, None, [brief(x) if n else "" for x, n in zip(means, wins, strict=True)])
    kinds, places = np.unique(classes.of(targets.T), return_inverse=True)
    votes = np.bincount(fit.winners * len(kinds) + places, minlength=size * len(kinds))
    commonest = np.where(wins > 0, kinds[votes.reshape(size, -1).argmax(axis=1)], NO_CLASS)
    names = {k: class_label(data.names, classes, k) for k in set(commonest.tolist()) - {NO_CLASS}}
    return Tally(wins, commonest, [names.get(k, "") for k in commonest.tolist()])


def class_names(state: MapState) -> dict[int, str]:
    return {} if state.classes is None else classes_in_words(state.data.names, state.classes)


def are_colours(data: Data) -> bool:
    names = tuple(name.strip().lower() for name in data.names.inputs)
    return names in (COLOUR_NAMES, ("r", "g", "b"))


def as_colours(state: MapState, raw: Array) -> Array:
    """Red, green and blue from 0 to 1, whether the table has them so or from 0 to 255."""
    is_bytes = len(state.data) > 0 and extremes(state.data).max() > 1.5
    return (raw / (255 if is_bytes else 1)).clip(0, 1)


def as_shares(state: MapState, raw: Array) -> Array:
    """Each input from 0, for its least among the samples, to 1 for its greatest."""
    low, high = extremes(state.data) if len(state.data) else (raw.min(axis=0), raw.max(axis=0))
    return np.asarray(((raw - low) / np.where(high > low, high - low, 1)).clip(0, 1))


def _without_dust(state: MapState, place: Array) -> list[float]:
    """A prototype only ever nears an input's 0, and 2e−7 of its range says nothing."""
    reach = np.ptp(extremes(state.data), axis=0) if len(state.data) else 0
    return list(np.where(abs(place) < 1e-4 * reach, 0, place).tolist())


def about_unit(state: MapState, unit: int) -> str:
    network, counts = state.network, tally(state)
    parts = [tr("Unit {unit}", unit=unit_in_words(network, unit))]
    if not state.data.image:
        text = tr("at {place}") if network.scaling is None else tr("at {place} unscaled")
        parts.append(text.format(place=vector(_without_dust(state, network.prototypes[unit]))))
    wins = counted(int(counts.wins[unit]), "sample")
    if state.quick_fit.is_estimate:
        parts.append(tr("wins {wins} of {tried:,}", wins=wins, tried=len(state.quick_fit.rows)))
    else:
        parts.append(tr("wins {wins}", wins=wins))
    if counts.labels[unit]:
        parts.append(tr("label {label}", label=counts.labels[unit]))
    return " · ".join(parts)
