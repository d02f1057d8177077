"""A document that learns from samples step by step, and can go back to any of those steps."""

from abc import abstractmethod
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Generic, Self, TypeVar

from nnsim.core.coercion import whole
from nnsim.core.data.samples import Data
from nnsim.core.learning.settings import Training
from nnsim.core.replay.base_segment import S
from nnsim.core.replay.timeline import BaseTimeline, G
from nnsim.core.training.state import Progress
from nnsim.language import tr

from .base import BaseDocument
from .footprint import data_bytes, is_packed


@dataclass(frozen=True, eq=False)
class TrainedDocument(BaseDocument, Generic[S, G]):
    state: S
    timeline: BaseTimeline[G]

    @abstractmethod
    def edited(self, **changes: Any) -> Self:
        """With some of the state's fields replaced; training goes on from here."""

    @staticmethod
    @abstractmethod
    def _state_bytes(state: S) -> int:
        """In a file, apart from its samples."""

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
    def segment(self) -> G:
        return self.timeline.segment_at(self.state.step)

    @property
    def just_edited(self) -> bool:
        """No step has been taken since the last edit, or since the start."""
        return bool(self.segment.start.step == self.state.step)

    def numbers_besides(self, other: Self) -> int:
        numbers: int = self.segment.numbers
        if self.segment is not other.segment:
            numbers += self.segment.numbers_held
        pairs = ((self.data.inputs, other.data.inputs), (self.data.targets, other.data.targets))
        return numbers + sum(mine.nbytes // 8 for mine, theirs in pairs if mine is not theirs)

    @property
    def samples(self) -> Data:
        return self.data

    @property
    def footprint(self) -> int:
        total = self._state_bytes(self.state)
        if self.timeline.end > self.timeline.start:
            total += sum(data_bytes(data) for data in self.history_data() if data is not None)
            total += sum(self._state_bytes(segment.start) for segment in self.timeline.segments)
        return total

    def history_data(self) -> list[Data | None]:
        """What a file holds for each segment: its data, or None if that is the one before's."""
        each = [segment.start.data for segment in self.timeline.segments]
        # Small data is written again, since someone may change the present copy by hand.
        before = [self.data if is_packed(self.data) else None, *each]
        return [None if data is other else data for data, other in zip(each, before, strict=False)]

    def started(self, state: S) -> Self:
        return replace(self, state=state, timeline=self.timeline.starting(state))

    def without_later_steps(self) -> Self:
        return replace(self, timeline=self.timeline.up_to(self.state.step))

    def at(self, step: int) -> Self:
        step = whole(tr("The step"), min(max(step, self.timeline.start), self.timeline.end))
        if step == self.state.step:
            return self
        return replace(self, state=self.timeline.segment_at(step).at(step))


AnyTrained = TrainedDocument[Any, Any]
T = TypeVar("T", bound=AnyTrained)
