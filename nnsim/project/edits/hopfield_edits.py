"""Edits to a Hopfield document. Each starts recall again from the probe."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from nnsim.core.arrays import Flags
from nnsim.core.errors import refusal, require_range
from nnsim.core.hopfield import letters
from nnsim.core.hopfield.network import Hopfield, check_grid
from nnsim.core.limits import MAX_PATTERNS
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument


def first_document() -> HopfieldDocument:
    """Three letters, and one of them damaged."""
    blank = Hopfield(np.zeros((0, letters.ROWS * letters.COLUMNS), np.bool_), letters.COLUMNS)
    document = add_letters(HopfieldDocument.of(blank), "AXJ")
    return add_noise(probe_with(document, 0), 0.2)


def set_network(document: HopfieldDocument, **settings: Any) -> HopfieldDocument:
    same = all(getattr(document.network, key) == value for key, value in settings.items())
    return document if same else document.edited(**settings)


def set_order(document: HopfieldDocument, first: Sequence[int]) -> HopfieldDocument:
    """These units, counted from 1, and then the rest in index order."""
    rest = sorted(set(range(1, document.network.size + 1)) - set(first))
    return set_network(document, order=(*first, *rest))


def resize(document: HopfieldDocument, rows: int, columns: int) -> HopfieldDocument:
    """Patterns are stretched to the new grid."""
    network = document.network
    if (rows, columns) == (network.rows, network.columns):
        return document
    check_grid(rows, columns)
    if rows * columns == network.size and network.rows == 1:
        return document.edited(columns=columns)  # a plain list of units, folded into a grid
    if network.given is not None:
        raise refusal("Weights set by hand fit only this grid. Store the memories again first.")
    old = np.vstack([document.probe, network.memories]).reshape(-1, network.rows, network.columns)
    new = letters.resampled(old, rows, columns).reshape(len(old), -1)
    order = network.order if isinstance(network.order, str) else "index"
    return document.edited(new[0], memories=new[1:], columns=columns, order=order)


# Memories


def add_memories(document: HopfieldDocument, patterns: Sequence[Flags] | Flags) -> HopfieldDocument:
    return document.edited(memories=np.vstack([document.network.memories, *patterns]))


def add_letters(document: HopfieldDocument, text: str) -> HopfieldDocument:
    network, names = document.network, [name for name in text if name not in " ,;"]
    require_range(tr("The number of letters"), len(names), 1, MAX_PATTERNS)
    return add_memories(document, [letters.letter(x, network.rows, network.columns) for x in names])


def add_random(document: HopfieldDocument) -> HopfieldDocument:
    network = document.network
    last = np.packbits(network.memories[-1:])
    rng = np.random.default_rng([network.seed, *last, len(network.memories)])
    return add_memories(document, [rng.random(network.size) < 0.5])


def remove_memory(document: HopfieldDocument, memory: int) -> HopfieldDocument:
    return document.edited(memories=np.delete(document.network.memories, memory, axis=0))


def paint_memory(document: HopfieldDocument, memory: int, unit: int, on: bool) -> HopfieldDocument:
    memories = document.network.memories.copy()
    if memories[memory, unit] == on:
        return document
    memories[memory, unit] = on
    return document.edited(memories=memories)


# Weights


def set_weights(
    document: HopfieldDocument, values: Mapping[tuple[int, int], float]
) -> HopfieldDocument:
    """wᵢⱼ and wⱼᵢ are one weight, so setting either sets both."""
    weights = document.network.weights.copy()
    for (i, j), value in values.items():
        if values.get((j, i), value) != value:
            raise refusal(
                "The matrix must stay symmetric, but row {i}, column {j} would differ from "
                "row {j}, column {i}.",
                i=i + 1,
                j=j + 1,
            )
        weights[i, j] = weights[j, i] = value + 0.0
    same = np.array_equal(weights, document.network.weights)
    return document if same else document.edited(given=weights)


def store_again(document: HopfieldDocument) -> HopfieldDocument:
    return document if document.network.given is None else document.edited(given=None)


# The probe


def set_probe(document: HopfieldDocument, probe: Flags) -> HopfieldDocument:
    same = np.array_equal(probe, document.probe)
    return document.at(0) if same else document.edited(probe)


def probe_with(document: HopfieldDocument, memory: int) -> HopfieldDocument:
    return set_probe(document, document.network.memories[memory])


def with_unit(pattern: Flags, unit: int, on: bool) -> Flags:
    changed = pattern.copy()
    changed[unit] = on
    return changed


def add_noise(document: HopfieldDocument, share: float, draw: int = 0) -> HopfieldDocument:
    """Flip exactly that share of the probe's units, rounded; `draw` picks which."""
    require_range(tr("The noise"), share, 0, 1)
    size, probe = document.network.size, document.probe.copy()
    rng = np.random.default_rng([document.network.seed, draw])
    count = max(1, int(share * size + 0.5)) if share else 0
    probe[rng.permutation(size)[:count]] ^= True
    return set_probe(document, probe)
