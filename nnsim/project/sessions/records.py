"""The records of the steps on either side of the one on show."""

from functools import partial
from math import inf

from nnsim.core.replay.costs import AT_ONCE
from nnsim.core.replay.segment import Recorder, Segment
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.record import Step
from nnsim.core.training.trainer import next_step
from nnsim.language import tr
from nnsim.project.documents.layered import Document

from .errands import Errands

KEPT = 3  # the last step, the next, and one that is being taken


class Records:
    """Any thread may find one. Given `errands`, a slow one is asked for and is None till then."""

    def __init__(self) -> None:
        self._found: dict[tuple[Segment, int], Step | None] = {}

    def last(self, document: Document, errands: Errands | None = None) -> Step | None:
        """Of the step that gave its weights, unless that is still to be replayed."""
        segment, number = key = document.segment, document.state.step
        if document.just_edited:
            return None
        if key in (found := self._found):
            return found[key]
        if segment.cost(number - 1) + (segment.costs.longest if errands else 0) <= AT_ONCE:
            return self._keep(key, segment.step(number))
        if errands and not (document.timeline.unreplayed and segment.steps_to(number - 1)):
            errands.ask(tr("Writing out the last step"), partial(self.replay, segment, number))
        return None

    def replay(self, segment: Segment, number: int, deadline: float = inf) -> None:
        """Find that of step `number`, if the step can be reached by the deadline."""
        if (segment, number) in self._found:
            return
        reached = segment.run(segment.nearest(number - 1), number - 1, deadline).step
        if reached == segment.diverges_after:
            self._keep((segment, number), None)
        elif reached == number - 1:
            self._keep((segment, number), segment.step(number))

    def recorder(self, document: Document) -> Recorder:
        """For training that goes on from `document`."""
        return lambda step: self._keep((document.segment, step.number), step)

    def has_next(self, document: Document) -> bool:
        return (document.segment, document.state.step + 1) in self._found

    def next(self, document: Document, errands: Errands | None = None) -> Step | None:
        """Of the step that would come next, worked out but not taken."""
        key = document.segment, document.state.step + 1
        if key in (found := self._found):
            return found[key]
        if misfit(document.state):
            return self._keep(key, None)
        if errands and document.segment.costs.is_slow:
            errands.ask(tr("Working out the next step"), lambda _: self.next(document))
            return None
        return self._keep(key, next_step(document.state))

    def _keep(self, key: tuple[Segment, int], step: Step | None) -> Step | None:
        self._found = dict([*self._found.items(), (key, step)][-KEPT:])
        return step
