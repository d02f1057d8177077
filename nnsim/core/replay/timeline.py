"""The segments that led to the present, end to end."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from time import perf_counter
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np

from nnsim.core.limits import MAX_HISTORY_NUMBERS, MAX_SEGMENTS
from nnsim.core.training.state import BaseState

from .base_segment import BaseSegment
from .costs import AT_ONCE
from .segment import Segment

G = TypeVar("G", bound=BaseSegment[Any, Any])


@dataclass(frozen=True)
class BaseTimeline(Generic[G]):
    segment_from: ClassVar[Callable[..., Any]]  # takes the state that it starts from

    segments: tuple[G, ...]  # each starts at a later step than the one before
    end: int

    @classmethod
    def starting(cls, state: BaseState) -> Self:
        return cls((cls.segment_from(state),), state.step)

    @property
    def start(self) -> int:
        return self.starts[0]

    @cached_property
    def starts(self) -> list[int]:
        return [segment.start.step for segment in self.segments]

    def spans(self) -> Iterator[tuple[G, int]]:
        """Each segment with the last step that it took."""
        return zip(self.segments, [*self.starts[1:], self.end], strict=True)

    def segment_at(self, step: int) -> G:
        """The segment that holds the state at `step`, after any edit made there."""
        index = bisect_right(self.starts, step)
        return self.segments[max(0, index - 1)]

    def is_near(self, step: int) -> bool:
        """Whether `step` can be reached without a noticeable wait."""
        return self.segment_at(step).cost(step) <= AT_ONCE

    def steps(self, first: int, last: int) -> Iterator[Any]:
        """Their records."""
        for segment, end in self.spans():
            low, high = max(first, segment.start.step + 1), min(last, end)
            if low <= high:
                yield from segment.steps(low, high)

    @property
    def unreplayed(self) -> int:
        """Steps whose curve and checkpoints are still missing, as after opening a long run."""
        return sum(
            max(0, end - segment.replayed)
            for segment, end in self.unreplayed_spans
            if segment.diverges_after is None
        )

    @cached_property
    def unreplayed_spans(self) -> list[tuple[G, int]]:
        return [(segment, end) for segment, end in self.spans() if segment.replayed < end]

    def replay(self, deadline: float = np.inf) -> None:
        for segment, end in self.spans():
            segment.replay(end, deadline)
            if segment.replayed < end and segment.diverges_after is None:
                return

    def replay_if_quick(self) -> None:
        if sum((end - x.replayed) * x.costs.step for x, end in self.spans()) <= 3 * AT_ONCE:
            self.replay()

    def up_to(self, step: int) -> Self:
        """Without the steps and edits after that one."""
        return type(self)(self.segments[: max(1, bisect_right(self.starts, step))], step)

    @property
    def scoring_cost(self) -> int:
        """Of the points that the learning curve still lacks."""
        return sum(segment.waypoints.scoring_cost for segment in self.segments)

    def score(self, deadline: float = np.inf) -> None:
        for segment in self.segments:
            if segment.waypoints.scoring_cost:
                segment.waypoints.score(deadline)
                if perf_counter() > deadline:
                    return

    def edited(self, state: BaseState) -> Self:
        """With a new segment from `state`, in place of all that came after its step."""
        earlier = self.segments[: bisect_left(self.starts, state.step)]
        return type(self)(_bounded([*earlier, type(self).segment_from(state)]), state.step)

    def trained(self, segment: G, step: int) -> Self:
        """After `segment` has run to `step`. Running into a later edit replaces it."""
        index = self.segments.index(segment) + 1
        if index < len(self.segments) and step >= self.segments[index].start.step:
            return type(self)(self.segments[:index], step)
        return self if step <= self.end else type(self)(self.segments, step)


class Timeline(BaseTimeline[Segment]):
    """Of a layered network."""

    segment_from = Segment


def _bounded(segments: list[G]) -> tuple[G, ...]:
    kept, numbers = [segments[-1]], 0
    for segment in segments[-2 : -MAX_SEGMENTS - 1 : -1]:
        numbers += segment.numbers
        data = segment.start.data
        if data is not kept[-1].start.data:
            numbers += (data.inputs.nbytes + data.targets.nbytes) // 8  # pixels are bytes
        if numbers > MAX_HISTORY_NUMBERS:
            break
        kept.append(segment)
    return tuple(kept[::-1])
