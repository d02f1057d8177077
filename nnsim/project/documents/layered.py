"""The Document: an immutable value that knows where it is in training."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from nnsim.core.errors import require_choice
from nnsim.core.learning.optimisers import NO_MEMORY
from nnsim.core.network.initialisation import Initialisation
from nnsim.core.network.network import Network
from nnsim.core.replay.segment import Cycle, Segment
from nnsim.core.replay.timeline import Timeline
from nnsim.core.training.state import State
from nnsim.core.training.stopping import has_converged, stop_met
from nnsim.language import tr
from nnsim.text.notation import BIAS_FORMS, Notation

from .footprint import matrix_bytes
from .trained import TrainedDocument

VIEWS = (
    *("hidden_space", "error_surface", "curves", "space_3d", "unrolled", "samples", "trace"),
    *("matrix", "collapse", "batching", "results", "truth_table", "pictures", "diagnosis"),
    "code",
)
# Changing these leaves the best weights so far as good as they were.
_PACE = (
    *("learning_rate", "schedule", "decay", "decay_every"),
    *("momentum", "batch_size", "order", "seed", "max_epochs"),
)


@dataclass(frozen=True, eq=False)
class Document(TrainedDocument[State, Segment]):
    kind, label, saved_views = "layers", tr("a layered network"), VIEWS

    state: State
    timeline: Timeline
    # These do not affect training, so the timeline does not rewind them.
    bias_form: str = "bias"
    initialisation: Initialisation = field(default_factory=Initialisation)
    # The settings that follow the network and the data in the window. No file holds this.
    automatic: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        require_choice(tr("The way to write the bias"), self.bias_form, BIAS_FORMS)
        super().__post_init__()

    @classmethod
    def of(cls, state: State, **rest: Any) -> "Document":
        return cls(state, Timeline.starting(state), **rest)

    @property
    def network(self) -> Network:
        return self.state.network

    @cached_property
    def notation(self) -> Notation:
        return Notation.of(self.network, self.bias_form, self.data.names)

    @property
    def cycle(self) -> Cycle | None:
        cycle = self.segment.cycle
        return cycle if cycle is not None and cycle.step <= self.state.step else None

    @property
    def stop(self) -> str | None:
        """The stop setting that the last step met."""
        return None if self.just_edited else stop_met(self.state)

    @property
    def outcome(self) -> str | None:
        """converged, cycling or diverged, if one of them holds at this moment."""
        if self.segment.diverges_after == self.state.step:
            return "diverged"
        if has_converged(self.state) or self.stop is not None:
            return "converged"
        return None if self.cycle is None else "cycling"

    def same_work(self, other: "Document") -> bool:
        keys = ("timeline", "bias_form", "initialisation", "notes")
        return all(getattr(self, key) == getattr(other, key) for key in keys)

    @property
    def model(self) -> Network:
        return self.network

    @staticmethod
    def _state_bytes(state: State) -> int:
        """The optimiser's memory and the best weights each take as much as the weights do."""
        copies = len(state.memory.values) + (1 if state.best is None else 2)
        return copies * sum(matrix_bytes(layer.matrix.size) for layer in state.network.layers)

    def without_timeline(self) -> "Document":
        return self.started(replace(self.state, memory=NO_MEMORY, best=None))

    def edited(self, **changes: Any) -> "Document":
        """With some of the state's fields replaced; training goes on from here."""
        old = self.state
        network, data = changes.get("network", old.network), changes.get("data", old.data)
        training, progress = changes.get("training", old.training), replace(old.progress, quiet=0)
        if (
            network.wiring != old.network.wiring
            or data is not old.data
            or training.held_out != old.training.held_out
        ):
            progress = progress.at_a_new_epoch()
            changes |= {"memory": NO_MEMORY}
        same_pace = replace(training, **{key: getattr(old.training, key) for key in _PACE})
        if changes.keys() != {"training"} or same_pace != old.training:
            changes["best"] = None
        if (training.optimiser, training.rule) != (old.training.optimiser, old.training.rule):
            changes |= {"memory": NO_MEMORY}
        state = replace(old, **changes, progress=progress, rough=False)
        return replace(self, state=state, timeline=self.timeline.edited(state))

    def restarted(self, network: Network) -> "Document":
        """At step 0 of a new timeline, with these weights."""
        return self.started(State(network, self.data, self.training, self.state.at_zero))
