"""The records of the steps on either side of the one on show."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any, Generic

from nnsim.core.replay.base_segment import BaseSegment, R
from nnsim.core.replay.costs import AT_ONCE
from nnsim.language import tr
from nnsim.project.documents.trained import AnyTrained

from .errands import Errands

KEPT = 3  # the last step, the next, and one that is being taken


class Records(Generic[R]):
    """Any thread may find one. Given `errands`, a slow one is asked for and is None till then."""

    def __init__(self) -> None:
        self._found: dict[tuple[object, int], R | None] = {}

    def last(self, document: AnyTrained, errands: Errands | None = None) -> R | None:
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

    def replay(self, segment: BaseSegment[Any, R], number: int, deadline: float = inf) -> None:
        """Find that of step `number`, if the step can be reached by the deadline."""
        if (segment, number) in self._found:
            return
        reached = segment.run(segment.nearest(number - 1), number - 1, deadline).step
        if reached == segment.diverges_after:
            self._keep((segment, number), None)
        elif reached == number - 1:
            self._keep((segment, number), segment.step(number))

    def recorder(self, document: AnyTrained) -> Callable[[R], object]:
        """For training that goes on from `document`."""
        return lambda step: self._keep((document.segment, step.number), step)

    def has_next(self, document: AnyTrained) -> bool:
        return (document.segment, document.state.step + 1) in self._found

    def next(self, document: AnyTrained, errands: Errands | None = None) -> R | None:
        """Of the step that would come next, worked out but not taken."""
        key = document.segment, document.state.step + 1
        if key in (found := self._found):
            return found[key]
        if errands and document.segment.costs.is_slow:
            errands.ask(tr("Working out the next step"), lambda _: self.next(document))
            return None
        return self._keep(key, document.segment.next_step(document.state))

    def _keep(self, key: tuple[object, int], step: R | None) -> R | None:
        self._found = dict([*self._found.items(), (key, step)][-KEPT:])
        return step
