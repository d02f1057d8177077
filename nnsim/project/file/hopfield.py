"""A Hopfield document's part of a .nnsim file."""

from dataclasses import replace
from math import isqrt
from typing import Any

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.hopfield.network import Hopfield
from nnsim.core.limits import MAX_STEPS
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument

from . import schema
from .parsing import matrix_of, place

SETTINGS = ("states", "scaled", "columns", "update", "order", "at_zero", "seed")


def network_of(
    patterns: Array, states: str | None = None, columns: int | None = None, **settings: Any
) -> Hopfield:
    """The patterns' own values tell 0/1 from ±1. A square number of units lies in a square."""
    size = patterns.shape[1]
    if columns is None:
        columns = isqrt(size) if size >= 9 and isqrt(size) ** 2 == size else size
    states = states or ("binary" if (patterns == 0).any() and patterns.min() >= 0 else "bipolar")
    network = Hopfield(patterns > 0, columns, states, **settings)
    for row, pattern in enumerate(patterns, start=1):
        with place(tr("patterns: row {row}", row=row)):
            network.flags(pattern)
    return network


def read(entry: schema.HopfieldFileEntry) -> HopfieldDocument:
    raw = entry.network
    with place("network"):
        require_choice("kind", raw.kind.lower(), ["hopfield"])
        given = None if raw.weights is None else matrix_of("weights", raw.weights)
        # Without memories, the weights or the probe say how many units there are.
        size = len(raw.weights or (entry.recall.probe if entry.recall else ()))
        if not raw.patterns and not size:
            raise refusal("Give it patterns to store, or weights.")
        network = network_of(
            matrix_of("patterns", raw.patterns, None, None if raw.patterns else size),
            raw.states and raw.states.lower(),
            raw.columns,
            scaled=raw.scaled,
            given=given,
            update=raw.update.lower(),
            order=raw.order.lower() if isinstance(raw.order, str) else tuple(raw.order),
            at_zero=raw.at_zero.lower(),
            seed=raw.seed,
        )
    if entry.recall is None:
        document = HopfieldDocument.of(network)
    else:
        with place("recall"):
            probe = matrix_of("probe", [entry.recall.probe], 1, network.size)[0]
            for name in ("step", "end"):
                require_range(name, getattr(entry.recall, name), 0, MAX_STEPS)
            document = HopfieldDocument.of(network, network.flags(probe))
        document = document.advanced(entry.recall.end).advanced(entry.recall.step)
    with place("views"):
        return replace(document, notes=entry.notes, views=tuple(x.lower() for x in entry.views))


def entry(document: HopfieldDocument) -> dict[str, Any]:
    network = document.network
    written = {"kind": "hopfield", **{key: getattr(network, key) for key in SETTINGS}}
    written["patterns"] = network.patterns.astype(np.intp)
    if network.given is not None:
        written["weights"] = network.given
    probe = network.values(document.probe).astype(np.intp)
    return {
        "network": written,
        "recall": {"probe": probe, "step": document.step, "end": document.end},
    }
