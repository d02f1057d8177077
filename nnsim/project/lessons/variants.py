"""The same exercise with other numbers, chosen to be easy to work with by hand."""

import hashlib
import unicodedata
from collections.abc import Callable, Collection
from dataclasses import replace
from random import Random
from typing import NamedTuple, cast

import numpy as np

from nnsim.core.data.built_in import dataset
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
    data, network = state.data, state.network
    if data.recipe is not None and not dataset(data.recipe.name).fixed:
        recipe = replace(data.recipe, seed=_below(MAX_SEED, rng))
        return replace(state, data=remade(state, recipe))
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
            column[:] = (1 if np.isin(column, (0, 1)).all() else 0) - column
    return replace(state, data=replace(data, inputs=x + 0.0, recipe=None))


def _order(state: State, rng: Random) -> State:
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
    now = state.training.learning_rate
    rates = [rate for rate in RATES if not state.rule.gradient or now / 5 <= rate <= now]
    rates = rates or [now, now / 2]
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


VARIANTS: dict[str, Callable[..., BaseDocument]] = {
    "layers": _layered_variant,
    "hopfield": _other_probe,
}
