"""Splitting a class among markers, and hiding its names from them."""

import base64
import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from nnsim.core.errors import require_range
from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.students import Student

from .register import Register, Row

MAX_SLICES = 100


@dataclass(frozen=True)
class Share:
    """One marker's part of the work. What it leaves empty, it does not narrow."""

    tasks: tuple[int, ...] = ()  # from 0
    groups: tuple[str, ...] = ()  # of the class list; "" stands for all who are in none
    slice: int = 1  # from 1
    slices: int = 1

    def __post_init__(self) -> None:
        require_range(tr("The number of markers"), self.slices, 1, MAX_SLICES)
        require_range(tr("The marker's number"), self.slice, 1, self.slices)

    def has_task(self, task: int) -> bool:
        return not self.tasks or task in self.tasks

    def rows(self, register: Register) -> list[Row]:
        """A late hand-in moves nobody into another slice, and one student's files are in one."""
        rows = [row for row in register.rows if not self.groups or _group(row) in self.groups]
        if self.slices == 1:
            return rows
        students = register.class_list.students if register.class_list else ()
        listed = (x.id for x in students if not self.groups or x.group in self.groups)
        places = {x: k for k, x in enumerate(sorted(map(plain_id, listed), key=_code))}
        for k, row in enumerate(rows):
            places.setdefault(_person(row), k)
        return [row for row in rows if places[_person(row)] % self.slices == self.slice - 1]


def groups(register: Register) -> list[str]:
    """Every row is in just one. The last is "" if some are in no group."""
    found = {_group(row) for row in register.rows}
    return sorted(found, key=lambda name: (not name, name.casefold())) if any(found) else []


def _student(row: Row) -> Student | None:
    return row.owner or row.sender


def _group(row: Row) -> str:
    return student.group if (student := _student(row)) else ""


def _person(row: Row) -> str:
    student = _student(row)
    return plain_id(student.id or student.site_id or student.name) if student else row.key


@lru_cache(maxsize=2**14)  # the whole class is sorted by these after each edit
def _code(text: str) -> str:
    return base64.b32encode(hashlib.sha256(text.encode(errors="replace")).digest()).decode()


def pseudonym(lab: Lesson, row: Row) -> str:
    """The same for every marker. Of the lab it uses only what no correction can change."""
    code = _code(f"{lab.part_numbers} {_person(row)}")
    return f"{code[:3]}-{code[3:6]}"


def by_pseudonym(lab: Lesson, rows: Sequence[Row]) -> list[Row]:
    """In an order that tells nothing of names or ids."""
    return sorted(rows, key=lambda row: pseudonym(lab, row))
