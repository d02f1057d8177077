"""A self-organising map, its samples, and where it is in training."""

from dataclasses import dataclass, field, replace
from typing import Any, Self

from nnsim.core.map.network import Map
from nnsim.core.map.placement import Placement
from nnsim.core.map.state import MapState
from nnsim.core.map.timeline import MapSegment, MapTimeline
from nnsim.language import tr

from .footprint import matrix_bytes
from .trained import TrainedDocument

VIEWS = ("u_matrix", "samples")


@dataclass(frozen=True, eq=False)
class MapDocument(TrainedDocument[MapState, MapSegment]):
    kind, label, saved_views = "map", tr("a map"), VIEWS

    # It does not affect training, so the timeline does not rewind it.
    initialisation: Placement = field(default_factory=Placement)

    @classmethod
    def of(cls, state: MapState, **rest: Any) -> Self:
        return cls(state, MapTimeline.starting(state), **rest)

    @property
    def network(self) -> Map:
        return self.state.network

    @property
    def model(self) -> Map:
        return self.network

    @property
    def outcome(self) -> None:
        """A map has no right answer to reach, so it learns until it is stopped."""

    def same_work(self, other: Self) -> bool:
        keys = ("timeline", "initialisation", "notes")
        return all(getattr(self, key) == getattr(other, key) for key in keys)

    def edited(self, **changes: Any) -> Self:
        old, progress = self.state, self.progress
        same_split = changes.get("training", old.training).held_out == old.training.held_out
        if changes.get("data", old.data) is not old.data or not same_split:
            progress = progress.at_a_new_epoch()
        state = replace(old, **changes, progress=progress)
        return replace(self, state=state, timeline=self.timeline.edited(state))

    def restarted(self, network: Map) -> Self:
        """At step 0 of a new timeline, with these prototypes."""
        return self.started(MapState(network, self.data, self.training))

    def without_timeline(self) -> Self:
        return self.started(self.state)

    @staticmethod
    def _state_bytes(state: MapState) -> int:
        return matrix_bytes(state.network.parameters)
