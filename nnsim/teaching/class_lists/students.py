"""Who is in a class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from nnsim.project.lessons.variants import plain_id

from .table import ListTable

MAX_STUDENTS = 2000
Layout = Literal["plain", "moodle_participants", "moodle_worksheet", "canvas"]


@dataclass(frozen=True)
class Student:
    id: str  # the one that a hand-out uses
    name: str = ""
    email: str = ""
    group: str = ""
    site_id: str = ""  # in the names of hand-ins: Moodle's participant number, or Canvas's ID
    aliases: tuple[str, ...] = ()  # the other cells of their row that could serve as an id
    line: int = 0  # of their row in the file, from 1

    def goes_by(self, text: str) -> bool:
        """Whether any identifying column of theirs has it."""
        return plain_id(text) in {plain_id(x) for x in (self.id, self.email, *self.aliases) if x}


def called(student: Student) -> str:
    """With the id, which tells namesakes apart."""
    return f"{student.name} ({student.id})" if student.name not in ("", student.id) else student.id


@dataclass(frozen=True)
class Columns:
    """By heading, or by number from 1. None leaves the choice to nnsim."""

    id: str | None = None
    name: str | None = None
    email: str | None = None  # for this and the name, "" means that the list has none
    sheet: str | None = None  # of a workbook


AUTOMATIC = Columns()


@dataclass(frozen=True, eq=False)
class ClassList:
    students: tuple[Student, ...]
    layout: Layout = "plain"
    file_name: str = ""
    content: bytes = b""  # the file as it was exported, to be filled in as a gradebook
    columns: Columns = AUTOMATIC
    table: ListTable | None = None
    remarks: tuple[str, ...] = ()  # what was left out, and what was guessed

    @property
    def ids(self) -> list[str]:
        return [student.id for student in self.students]

    @cached_property
    def _by_id(self) -> dict[str, list[Student]]:
        found = {plain_id(student.id): [student] for student in self.students}
        for student in self.students:
            others = {plain_id(x) for x in (student.email, *student.aliases) if x}
            for text in others - {plain_id(student.id)}:
                found.setdefault(text, []).append(student)
        return found

    def could_be(self, text: str) -> tuple[Student, ...]:
        """All who have it in any identifying column, starting with the one whose id it is."""
        return tuple(self._by_id.get(plain_id(text), ()))

    def find(self, text: str) -> Student | None:
        """The student whose id it is, or else the only one who has it in another column."""
        found = self.could_be(text)
        if len(found) == 1 or (found and plain_id(found[0].id) == plain_id(text)):
            return found[0]
        return None
