"""Marking as a document: a lab, the files handed in, and what people made of them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from nnsim.core.errors import require_range
from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson

from .register import Register, Row


@dataclass(frozen=True)
class Given:
    """What one marker gave one answer."""

    points: float | None = None  # None leaves them as they are, and only comments
    comment: str = ""  # for the student; beside an automatic mark, the reason to overrule it
    marker: str = ""


class Mark(NamedTuple):
    points: float | None  # None while a person has still to mark it, or markers disagree
    automatic: float | None
    given: tuple[Given, ...]

    @property
    def disputed(self) -> bool:
        return len({x.points for x in self.given} - {None}) > 1


@dataclass(frozen=True, eq=False)
class Markbook:
    lab: Lesson
    register: Register = field(default_factory=Register)
    given: Mapping[tuple[str, int], tuple[Given, ...]] = field(default_factory=dict)  # key, task

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.register.rows

    def marks(self, row: Row) -> list[Mark]:
        """One for each task, or none where the file could not be marked."""
        marks = []
        for task, automatic in enumerate(row.submission.points(self.lab)):
            given = self.given.get((row.key, task), ())
            points = {x.points for x in given if x.points is not None} or {automatic}
            marks.append(Mark(points.pop() if len(points) == 1 else None, automatic, given))
        return marks

    def total(self, row: Row) -> float | None:
        """Of what is marked so far."""
        marks = self.marks(row)
        return round(sum(mark.points or 0.0 for mark in marks), 2) if marks else None

    def giving(self, row: Row, task: int, given: Given) -> "Markbook":
        """In place of whatever it was given before."""
        require_range(tr("The points"), given.points or 0, 0, self.lab.tasks[task].points)
        return replace(self, given={**self.given, (row.key, task): (given,)})
