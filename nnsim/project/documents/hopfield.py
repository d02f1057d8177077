"""A Hopfield network, a probe, and how far its recall has been followed."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nnsim.core.arrays import Flags, frozen
from nnsim.core.hopfield.network import Hopfield
from nnsim.core.hopfield.recall import Recall
from nnsim.language import tr

from .base import BaseDocument
from .footprint import AS_TEXT

VIEWS = ("capacity", "ring")


@dataclass(frozen=True, eq=False)
class HopfieldDocument(BaseDocument):
    kind, label, saved_views = "hopfield", tr("a Hopfield network"), VIEWS

    recall: Recall
    step: int = 0
    end: int = 0  # the furthest step so far

    @classmethod
    def of(cls, network: Hopfield, probe: Flags | None = None) -> "HopfieldDocument":
        """Without a probe, the first memory serves."""
        if probe is None:
            probe = next(iter(network.memories), np.zeros(network.size, dtype=np.bool_))
        return cls(Recall(network, frozen(probe, np.bool_)))

    @property
    def network(self) -> Hopfield:
        return self.recall.network

    @property
    def probe(self) -> Flags:
        return self.recall.state(0)

    @property
    def state(self) -> Flags:
        return self.recall.state(self.step)

    @property
    def outcome(self) -> str | None:
        return self.recall.outcome if self.step == self.recall.length else None

    def edited(self, probe: Flags | None = None, **changes: Any) -> "HopfieldDocument":
        """With another probe, or some of the network's fields replaced. Recall starts again."""
        network = replace(self.network, **changes) if changes else self.network
        recall = Recall(network, self.probe if probe is None else frozen(probe, np.bool_))
        return replace(self, recall=recall, step=0, end=0)

    def advanced(self, until: int) -> "HopfieldDocument":
        step = min(until, self.recall.length)
        return self if step == self.step else replace(self, step=step, end=max(step, self.end))

    def at(self, step: int) -> "HopfieldDocument":
        return self.advanced(min(max(step, 0), self.end))

    def same_work(self, other: "HopfieldDocument") -> bool:
        keys = ("recall", "end", "notes")
        return all(getattr(self, key) == getattr(other, key) for key in keys)

    def numbers_besides(self, other: "HopfieldDocument") -> int:
        size, numbers = self.network.size, 0
        if self.recall is not other.recall:
            numbers += len(self.recall.changes) * size // 8  # a unit's state takes one byte
        if self.network is not other.network:
            numbers += size * size
        return numbers

    @property
    def footprint(self) -> int:
        return AS_TEXT * self.network.size * (self.network.size + len(self.network.memories))

    @property
    def model(self) -> Recall:
        return self.recall
