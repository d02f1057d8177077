"""What a file holds and a window has open: a document, and beside it any lesson and attempt."""

from collections.abc import Callable
from dataclasses import dataclass, fields, make_dataclass
from functools import cache
from typing import Any, cast

from nnsim.project.documents.base import BaseDocument

from .evidence import Evidence
from .lesson import Attempt, Lesson


@dataclass(frozen=True, eq=False)
class Work:
    """An edit sees only the document, so no stale copy of one can bring back old answers."""

    document: BaseDocument
    lesson: Lesson | None = None
    attempt: Attempt | None = None

    @property
    def by_a_student(self) -> bool:
        return self.attempt is not None and not self.attempt.editing

    @property
    def documents(self) -> list[BaseDocument]:
        """The open one, those that the lesson's parts start from, and those that were kept."""
        found = [self.document]
        if self.lesson is not None:
            found += [part.start for part in self.lesson.parts]
        if self.attempt is not None:
            found += [*self.attempt.left.values(), *self.attempt.kept.values()]
        return found

    def evidence_of(self, task: int) -> Evidence | None:
        return None if self.attempt is None else self.attempt.evidence.get(task)

    def same_as(self, other: "Work") -> bool:
        """Equal but for the place on the timeline and the task on show."""
        beside = (self.lesson, self.attempt) == (other.lesson, other.attempt)
        return beside and self.document.same_work(other.document)


@dataclass(frozen=True, eq=False, kw_only=True)
class _FromALab:
    """A script has no session to hold the rest of a lab's file between `load` and `save`.

    So it alone gets a document that carries it along: one of its own kind, and of this class too.
    """

    lesson: Lesson | None = None
    attempt: Attempt | None = None

    def __reduce__(self) -> tuple[object, ...]:
        """For `pickle`, which cannot find a class that `_with_lab` made."""
        return for_a_script, (from_a_script(cast(BaseDocument, self)),)


@cache
def _with_lab(kind: type) -> Callable[..., BaseDocument]:
    return make_dataclass(f"Lab{kind.__name__}", [], bases=(kind, _FromALab), frozen=True, eq=False)


def for_a_script(work: Work) -> BaseDocument:
    if work.lesson is None:
        return work.document
    make = _with_lab(cast(type, type(work.document)))
    return make(**_fields(work.document), lesson=work.lesson, attempt=work.attempt)


def from_a_script(document: BaseDocument) -> Work:
    if not isinstance(document, _FromALab):
        return Work(document)
    own, kind = _fields(document), type(document).__bases__[0]
    lesson, attempt = own.pop("lesson"), own.pop("attempt")
    return Work(kind(**own), lesson, attempt)


def _fields(document: BaseDocument) -> dict[str, Any]:
    return {field.name: getattr(document, field.name) for field in fields(document)}
