"""Who is in a class."""

from dataclasses import dataclass
from functools import cached_property

from nnsim.project.lessons.variants import plain_id


@dataclass(frozen=True)
class Student:
    id: str  # the one that a hand-out uses
    name: str = ""
    email: str = ""
    group: str = ""
    site_id: str = ""  # in the names of hand-ins: Moodle's participant number, or Canvas's ID
    aliases: tuple[str, ...] = ()  # the other cells of their row that could serve as an id
    line: int = 0  # of their row in the file, from 1


@dataclass(frozen=True)
class Columns:
    """By heading, or by number from 1. None leaves the choice to nnsim."""

    id: str | None = None
    name: str | None = None
    email: str | None = None


@dataclass(frozen=True, eq=False)
class ClassList:
    students: tuple[Student, ...]
    layout: str = "plain"  # or "moodle_participants", "moodle_worksheet" or "canvas"
    file_name: str = ""
    content: bytes = b""  # the file as it was exported, to be filled in as a gradebook
    columns: Columns = Columns()

    @cached_property
    def _by_id(self) -> dict[str, list[Student]]:
        found: dict[str, list[Student]] = {}
        for student in self.students:
            for text in {plain_id(x) for x in (student.email, *student.aliases) if x}:
                found.setdefault(text, []).append(student)
        return found | {plain_id(student.id): [student] for student in self.students}

    def find(self, text: str) -> Student | None:
        """The one student whom it identifies, by any column."""
        found = self._by_id.get(plain_id(text), [])
        return found[0] if len(found) == 1 else None
