"""The key `history`: the states from which each stretch of training began."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import Any, Generic, TypeVar

from nnsim.core.data.samples import Data
from nnsim.core.errors import place, refusal, require_range
from nnsim.core.limits import MAX_SEGMENTS, MAX_STEPS
from nnsim.core.replay.base_segment import S
from nnsim.language import tr
from nnsim.project.documents.trained import AnyTrained, T

from .schema import Entry, Settings

E = TypeVar("E")


class HistoryEntry(Entry, Generic[E], kw_only=True):
    segments: list[E]
    end: int
    fingerprint: str = ""


def _sharing_data(starts: list[S], present: S) -> list[S]:
    """The present segment's data is a copy in a file, and a step back would seem to edit it."""
    copy = next(start.data for start in reversed(starts) if start.step <= present.step)
    if copy is present.data or not copy.same_as(present.data):
        return starts
    return [replace(start, data=present.data) if start.data is copy else start for start in starts]


@dataclass(frozen=True)
class History(Generic[S]):
    """How one kind of model reads and writes it."""

    read_state: Callable[[Any, Data], S]  # the data stands in where an entry has none
    state_keys: Callable[[S, bool], Settings]  # with its samples, or without
    fingerprint: Callable[[S], str]
    shape: Callable[[S], object]  # what no step can change
    obstacle: Callable[[S], str]  # why no step can be taken; empty if one can
    as_edited: Callable[[S], S] = lambda state: state  # without what an edit makes untrue

    def read(self, document: T, entry: HistoryEntry[Any] | None) -> T:
        """The document, with the timeline that led to it."""
        if entry is None:
            return document
        present = document.state
        with place("history"):
            starts = _sharing_data(list(self.starts(entry, present)), present)
            kind = type(document.timeline)
            timeline = kind(tuple(map(kind.segment_from, starts)), entry.end)
            for number, (segment, end) in enumerate(timeline.spans(), start=1):
                self._check_span(number, segment.start, end)
        start = timeline.segment_at(present.step).start
        if entry.fingerprint != self.fingerprint(present) or (
            self.shape(start) != self.shape(present) or len(start.data) != len(present.data)
        ):
            # Changed by hand, which is an edit like any other.
            present = self.as_edited(present)
            timeline = timeline.edited(present)
        timeline.segment_at(present.step).stored = present
        return replace(document, state=present, timeline=timeline)

    def starts(self, entry: HistoryEntry[Any], present: S) -> Iterator[S]:
        """As they are written, and each read when it is asked for."""
        require_range(tr("The number of segments"), len(entry.segments), 1, MAX_SEGMENTS)
        steps, data = list[int](), present.data
        for number, item in enumerate(entry.segments, start=1):
            with place(tr("segment {number}", number=number)):
                start = self.read_state(item, data)
                if steps and start.step <= steps[-1]:
                    raise refusal("It must start at a later step than the one before it.")
            steps.append(start.step)
            data = start.data
            yield start
        require_range("end", entry.end, steps[-1], MAX_STEPS)
        require_range(tr("The present step"), present.step, steps[0], entry.end)

    def _check_span(self, number: int, start: S, end: int) -> None:
        require_range(tr("The number of steps"), end - start.step, 0, start.steps_left)
        if end > start.step and (reason := self.obstacle(start)):
            raise refusal(
                "segment {number}: It cannot have been trained. {reason}",
                number=number,
                reason=reason,
            )

    def keys(self, document: AnyTrained) -> Settings:
        """None, if no step has been taken."""
        timeline = document.timeline
        if timeline.end == timeline.start:
            return {}
        pairs = zip(timeline.segments, document.history_data(), strict=True)
        segments = [self.state_keys(segment.start, data is not None) for segment, data in pairs]
        fingerprint = self.fingerprint(document.state)
        return {"history": {"end": timeline.end, "fingerprint": fingerprint, "segments": segments}}
