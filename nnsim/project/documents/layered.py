"""The Document: an immutable value that knows where it is in training."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from nnsim.core.coercion import whole
from nnsim.core.data.samples import Data
from nnsim.core.errors import require_choice
from nnsim.core.learning.optimisers import NO_MEMORY
from nnsim.core.learning.settings import Training
from nnsim.core.network.initialisation import Initialisation
from nnsim.core.network.network import Network
from nnsim.core.replay.segment import Cycle, Segment
from nnsim.core.replay.timeline import Timeline
from nnsim.core.training.state import Progress, State
from nnsim.core.training.stopping import has_converged, stop_met
from nnsim.language import tr
from nnsim.text.notation import BIAS_FORMS, Notation

from .base import BaseDocument
from .footprint import data_bytes, is_packed, matrix_bytes

VIEWS = (
    *("hidden_space", "error_surface", "curves", "space_3d", "unrolled", "samples", "trace"),
    *("matrix", "collapse", "batching", "results", "truth_table", "pictures", "diagnosis"),
)
# Changing these leaves the best weights so far as good as they were.
_PACE = (
    *("learning_rate", "schedule", "decay", "decay_every"),
    *("momentum", "batch_size", "order", "seed", "max_epochs"),
)


@dataclass(frozen=True, eq=False)
class Document(BaseDocument):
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

    @property
    def data(self) -> Data:
        return self.state.data

    @property
    def training(self) -> Training:
        return self.state.training

    @property
    def progress(self) -> Progress:
        return self.state.progress

    @cached_property
    def notation(self) -> Notation:
        return Notation.of(self.network, self.bias_form, self.data.names)

    @cached_property
    def segment(self) -> Segment:
        return self.timeline.segment_at(self.state.step)

    @property
    def just_edited(self) -> bool:
        """No step has been taken since the last edit, or since the start."""
        return self.segment.start.step == self.state.step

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

    def numbers_besides(self, other: "Document") -> int:
        numbers = self.segment.numbers
        if self.segment is not other.segment:
            numbers += self.segment.numbers_held
        pairs = ((self.data.inputs, other.data.inputs), (self.data.targets, other.data.targets))
        return numbers + sum(mine.nbytes // 8 for mine, theirs in pairs if mine is not theirs)

    @property
    def samples(self) -> Data:
        return self.data

    @property
    def model(self) -> Network:
        return self.network

    @property
    def footprint(self) -> int:
        total = _state_bytes(self.state)
        if self.timeline.end > self.timeline.start:
            total += sum(data_bytes(data) for data in self.history_data() if data is not None)
            total += sum(_state_bytes(segment.start) for segment in self.timeline.segments)
        return total

    def history_data(self) -> list[Data | None]:
        """What a file holds for each segment: its data, or None if that is the one before's."""
        each = [segment.start.data for segment in self.timeline.segments]
        # Small data is written again, since someone may change the present copy by hand.
        before = [self.data if is_packed(self.data) else None, *each]
        return [None if data is other else data for data, other in zip(each, before, strict=False)]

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
            if progress.place > 0:  # the epoch under way cannot go on
                progress = replace(progress, epoch=progress.epoch + 1, place=0)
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

    def started(self, state: State) -> "Document":
        return replace(self, state=state, timeline=Timeline.starting(state))

    def at(self, step: int) -> "Document":
        step = whole(tr("The step"), min(max(step, self.timeline.start), self.timeline.end))
        if step == self.state.step:
            return self
        return replace(self, state=self.timeline.segment_at(step).at(step))


def _state_bytes(state: State) -> int:
    """The optimiser's memory and the best weights each take as much as the weights do."""
    copies = len(state.memory.values) + (1 if state.best is None else 2)
    return copies * sum(matrix_bytes(layer.matrix.size) for layer in state.network.layers)
