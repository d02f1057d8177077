"""What a file holds and a window has open: a document, and beside it any lesson and attempt."""

from dataclasses import dataclass, fields
from typing import Any

from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document

from .lesson import Attempt, Lesson

AnyDocument = Document | HopfieldDocument


@dataclass(frozen=True, eq=False)
class Work:
    """An edit sees only the document, so no stale copy of one can bring back old answers."""

    document: AnyDocument
    lesson: Lesson | None = None
    attempt: Attempt | None = None

    @property
    def by_a_student(self) -> bool:
        return self.attempt is not None and not self.attempt.editing

    @property
    def documents(self) -> list[AnyDocument]:
        """The open one, those that the lesson's parts start from, and those that were kept."""
        found = [self.document]
        if self.lesson is not None:
            found += [part.start for part in self.lesson.parts]
        if self.attempt is not None:
            found += [*self.attempt.left.values(), *self.attempt.kept.values()]
        return found

    def same_as(self, other: "Work") -> bool:
        """Equal but for the place on the timeline and the task on show."""
        document: Any = self.document
        beside = (self.lesson, self.attempt) == (other.lesson, other.attempt)
        return beside and bool(document.same_work(other.document))


# A script has no session to hold the rest of a lab's file between `load` and `save`. It alone
# gets a document that carries it along.


@dataclass(frozen=True, eq=False)
class _FromALab:
    lesson: Lesson | None = None
    attempt: Attempt | None = None


@dataclass(frozen=True, eq=False)
class _LabDocument(_FromALab, Document):
    pass


@dataclass(frozen=True, eq=False)
class _HopfieldLabDocument(_FromALab, HopfieldDocument):
    pass


def for_a_script(work: Work) -> AnyDocument:
    if work.lesson is None:
        return work.document
    kind = _LabDocument if isinstance(work.document, Document) else _HopfieldLabDocument
    return kind(**_fields(work.document), lesson=work.lesson, attempt=work.attempt)


def from_a_script(document: AnyDocument) -> Work:
    if not isinstance(document, _FromALab):
        return Work(document)
    kind = Document if isinstance(document, Document) else HopfieldDocument
    own = _fields(document)
    lesson, attempt = own.pop("lesson"), own.pop("attempt")
    return Work(kind(**own), lesson, attempt)


def _fields(document: AnyDocument) -> dict[str, Any]:
    return {field.name: getattr(document, field.name) for field in fields(document)}
