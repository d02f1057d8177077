"""A Hopfield document's part of a .nnsim file."""
# ruff: noqa: RUF012 (msgspec copies a default list or dict for each entry)

from math import isqrt
from typing import Any

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.samples import Data
from nnsim.core.errors import place, refusal, require_range
from nnsim.core.hopfield.network import Hopfield
from nnsim.core.limits import MAX_STEPS
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument

from .parsing import matrix_of
from .schema import Entry, Rows, Settings

SETTINGS = ("states", "scaled", "columns", "update", "order", "at_zero", "seed")


class HopfieldEntry(Entry, kw_only=True):
    kind: str
    patterns: Rows = []
    weights: Rows | None = None
    states: str | None = None
    scaled: bool = False
    columns: int | None = None
    update: str = "async"
    order: str | list[int] = "index"
    at_zero: str = "keep"
    seed: int = 0


class RecallEntry(Entry, kw_only=True):
    probe: list[float]
    step: int = 0
    end: int = 0


class HopfieldFileEntry(Entry, kw_only=True):
    network: HopfieldEntry
    recall: RecallEntry | None = None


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


def read(entry: HopfieldFileEntry, data: Data | None, history: bool) -> HopfieldDocument:
    raw = entry.network
    with place("network"):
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
        return HopfieldDocument.of(network)
    with place("recall"):
        probe = matrix_of("probe", [entry.recall.probe], 1, network.size)[0]
        require_range("step", entry.recall.step, 0, MAX_STEPS)
        require_range("end", entry.recall.end, 0, MAX_STEPS)
        document = HopfieldDocument.of(network, network.flags(probe))
    return document.advanced(entry.recall.end).advanced(entry.recall.step)


def keys(document: HopfieldDocument, with_data: bool) -> Settings:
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
