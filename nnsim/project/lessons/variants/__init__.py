"""The same exercise with other numbers, chosen to be easy to work with by hand."""

import hashlib
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import replace
from math import floor, log10
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.built_in import DATASETS, dataset
from nnsim.core.data.samples import Names
from nnsim.core.data.treatments import treated_like, untreated
from nnsim.core.limits import MAX_SEED
from nnsim.core.network.initialisation import Initialisation, initialised
from nnsim.core.training.state import State
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument, D
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.edits.data_edits import remade

if TYPE_CHECKING:  # the launch loads none of the maps' code
    from nnsim.core.map.state import MapState
    from nnsim.project.documents.map import MapDocument

AnyState = TypeVar("AnyState", State, "MapState")
BY_HAND = 60  # parameters; nobody works through more on paper
RATES = (0.1, 0.2, 0.25, 0.5, 1.0)


def plain_id(text: str) -> str:
    """A student's id, the same however its letters and spaces were typed."""
    return "".join(unicodedata.normalize("NFKC", text).casefold().split())


def seed_of(student: str) -> int:
    return int.from_bytes(hashlib.sha256(plain_id(student).encode(errors="replace")).digest()[:8])


def _below(count: int, rng: Random) -> int:
    # Python promises the same numbers in every version from `random` alone.
    return int(rng.random() * count)


def _shuffled(count: int, rng: Random) -> list[int]:
    return sorted(range(count), key=lambda _: rng.random())


def _weights(state: State, rng: Random) -> State:
    """Tenths from −1 to 1 and never 0, so that every term of a sum counts."""
    network = state.network
    is_small = network.cells <= BY_HAND
    if network.sliding:
        is_small = max(layer.fan_in for layer in network.layers) <= BY_HAND
    if not is_small:
        how = Initialisation("he" if network.sliding else "xavier", seed=_below(MAX_SEED, rng))
        return replace(state, network=initialised(network, how))
    matrices = []
    for layer in network.layers:
        tenths = [(_below(10, rng) + 1) * (2 * _below(2, rng) - 1) for _ in layer.matrix.flat]
        fresh = np.reshape(tenths, layer.matrix.shape) / 10
        matrices.append(np.where(layer.trainable, fresh, layer.matrix))
    return replace(state, network=network.with_matrices(matrices))


def _data(state: State, rng: Random) -> State:
    """Drawn again, or else with inputs swapped and mirrored, which keeps separable data so."""
    data = state.data
    if data.recipe is not None and not dataset(data.recipe.name).fixed:
        recipe = replace(data.recipe, seed=_below(MAX_SEED, rng))
        return replace(state, data=remade(state, recipe))
    return _mirrored(state, rng, lambda column: 1 if np.isin(column, (0, 1)).all() else 0)


def _mirrored(state: AnyState, rng: Random, twice_the_axis: Callable[[Array], float]) -> AnyState:
    data, network = state.data, state.network
    if (
        data.names != Names()
        or data.image
        or network.scaling
        or data.gaps is not None
        or not len(data)
    ):
        return state  # mirrored measurements or pictures would make no sense
    x = np.array(data.inputs[:, _shuffled(network.inputs, rng)], dtype=np.float64)
    for column in x.T:
        if _below(2, rng):
            column[:] = twice_the_axis(column) - column
    return replace(state, data=replace(data, inputs=x + 0.0, recipe=None))


def _order(state: AnyState, rng: Random) -> AnyState:
    data = untreated(state.data)
    if state.training.order == "shuffled":
        return replace(state, training=replace(state.training, seed=_below(MAX_SEED, rng)))
    if data.lengths is not None or data.test_rows is not None or state.split.sequential:
        return state
    rows = _shuffled(len(data), rng)
    x, y = data.inputs[rows], data.targets[rows]
    gaps = None if data.gaps is None else data.gaps[rows]
    data = replace(data, inputs=x, targets=y, recipe=None, gaps=gaps)
    return replace(state, data=treated_like(data, state.data))


def _rate(state: State, rng: Random) -> State:
    """A gradient rule's never rises, since that could make it diverge."""
    return _other_rate(state, rng, may_rise=not state.rule.gradient)


def _other_rate(state: AnyState, rng: Random, may_rise: bool = False) -> AnyState:
    now = state.training.learning_rate
    rates = [rate for rate in RATES if may_rise or now / 5 <= rate <= now] or [now, now / 2]
    rate = rates[_below(len(rates), rng)]
    return replace(state, training=replace(state.training, learning_rate=rate))


class Variation(NamedTuple):
    label: str
    apply: Callable[[State, Random], State]


VARIATIONS = {
    "weights": Variation(tr("the starting weights"), _weights),
    "data": Variation(tr("the data"), _data),
    "order": Variation(tr("the order of the samples"), _order),
    "learning_rate": Variation(tr("the learning rate"), _rate),
}


def variant(document: D, seed: int, what: Collection[str]) -> D:
    """At step 0, with the `VARIATIONS` that `what` names.

    Marks are recomputed from these, so the numbers that a seed gives must never change.
    """
    if not what:
        return document
    return cast(D, document.look_up(VARIANTS, tr("A variant"))(document, seed, what))


def _layered_variant(document: Document, seed: int, what: Collection[str]) -> Document:
    state = State(document.network, document.data, document.training, document.state.at_zero)
    for name, variation in VARIATIONS.items():
        if name in what:
            state = variation.apply(state, Random(f"{seed} {name}"))
    return document.started(state)


def _other_probe(document: HopfieldDocument, seed: int, what: Collection[str]) -> HopfieldDocument:
    """The nearest memory with as many units flipped, but other ones."""
    memories, probe = document.network.memories, document.probe
    if "data" not in what or not len(memories):
        return document
    flipped = (memories != probe).sum(axis=1)
    fresh = memories[flipped.argmin()].copy()
    fresh[_shuffled(len(probe), Random(seed))[: flipped.min()]] ^= True
    return document.edited(fresh)


def _map_data(state: "MapState", rng: Random) -> "MapState":
    """As `_data`, but points are mirrored about their own middle, to stay by the prototypes."""
    from nnsim.core.map.data import samples_of

    data, recipe = state.data, state.data.recipe
    if recipe is not None and not (recipe.name in DATASETS and DATASETS[recipe.name].fixed):
        fresh = samples_of(replace(recipe, seed=_below(MAX_SEED, rng)))
        if fresh.inputs.shape == data.inputs.shape:
            return replace(state, data=treated_like(fresh, data))
    return _mirrored(state, rng, lambda column: column.min() + column.max())


def _prototypes(state: "MapState", rng: Random) -> "MapState":
    """Round numbers within the samples' range: about ten to choose from, for each input."""
    network, columns = state.network, []
    if len(state.data):
        ends = network.prepare(np.array([state.data.inputs.min(0), state.data.inputs.max(0)]))
    else:
        ends = np.array([[-1.0], [1.0]]).repeat(network.inputs, axis=1)
    for low, high in ends.T.tolist():
        power = 10.0 ** floor(log10(high - low or 1) - 1 + 1e-9)
        unit = next(k * power for k in (1, 2, 5, 10, 20) if (high - low) / (k * power) < 10.5)
        first, last = round(low / unit + 1e-9), round(high / unit + 1e-9)
        drawn = (first + _below(last - first + 1, rng) for _ in range(network.size))
        columns.append([float(f"{k * unit:.12g}") for k in drawn])
    return replace(state, network=replace(network, weights=np.array(columns).T))


_MAP_VARIATIONS: dict[str, Callable[..., Any]] = {
    "data": _map_data,
    "order": _order,
    "learning_rate": _other_rate,
}


def _map_variant(document: "MapDocument", seed: int, what: Collection[str]) -> "MapDocument":
    """The prototypes come last, since they are placed among the samples."""
    document = document.restarted(document.network)
    state, is_small = document.state, document.network.parameters <= BY_HAND
    for name, vary in _MAP_VARIATIONS.items():
        if name in what:
            state = vary(state, Random(f"{seed} {name}"))
    if "weights" not in what:
        return document.started(state)
    rng = Random(f"{seed} weights")
    if is_small:
        return document.started(_prototypes(state, rng))
    placement = replace(document.initialisation, seed=_below(MAX_SEED, rng))
    network = replace(state.network, weights=placement.weights(state))
    return replace(document.started(replace(state, network=network)), initialisation=placement)


VARIANTS: dict[str, Callable[..., BaseDocument]] = {
    "layers": _layered_variant,
    "hopfield": _other_probe,
    "map": _map_variant,
}
