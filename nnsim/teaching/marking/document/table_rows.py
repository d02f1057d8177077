"""Which handed-in file a row in a table of marks is about."""

import re
from collections import defaultdict
from collections.abc import Sequence

from nnsim.project.importing.spelling import tidy
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.values import is_rounded
from nnsim.teaching.marking.handins import DEEPEST
from nnsim.teaching.marking.opinions import bare
from nnsim.teaching.marking.register import Row

from .table_cells import Line, is_copy

_MOST_COMPARED = 20  # files that have one row's id and name


def _id(text: str) -> str:
    """Without what a spreadsheet does to one that looks like a number."""
    return re.sub(r"^[+0]*([0-9]+)([.,]0+)?$", r"\1", plain_id(bare(text)))


def _path(text: str) -> str:
    """Letters that an encoding may have lost are all one."""
    return re.sub(r"[^\x00-\x7f]", "?", bare(tidy(text)).replace("\\", "/")).casefold()


def _endings(path: str) -> list[str]:
    """The path, and then with fewer and fewer of its folders."""
    parts = path.rsplit("/", DEEPEST) if path else []
    return ["/".join(parts[k:]) for k in range(len(parts))]


class Finder:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._by_path: dict[str, list[Row]] = defaultdict(list)
        self._by_id: dict[str, list[Row]] = defaultdict(list)
        self._by_ending: dict[tuple[str, str], list[Row]] = defaultdict(list)  # with the id
        for row in rows:
            self._by_path[path := _path(row.submission.name)].append(row)
            for ending in _endings(path):
                self._by_ending[_id(row.submission.student), ending].append(row)
            self._by_id[_id(row.submission.student)].append(row)

    def rows(self, line: Line) -> list[Row]:
        """Those that fit it best. The files may have been unpacked or renamed since."""
        student, name = line.cells.get("student"), line.cells.get("file", "")
        found = self._by_path.get(_path(name), []) if name else []
        if student is not None and not is_rounded(student):
            same = [x for x in found if not has_other_id(line, x)]
            same = same or [x for x in found[:_MOST_COMPARED] if _has_its_notes(line, x)]
            moved = (self._by_ending.get((_id(student), x)) for x in _endings(_path(name)))
            found = same or next(filter(None, moved), [])
            found = found or (self._by_id.get(_id(student), []) if student or name else [])
        if not 1 < len(found) <= _MOST_COMPARED:
            return found
        fits = [_fit(line, row) for row in found]
        best = max(fits)
        return [row for row, fit in zip(found, fits, strict=True) if fit == best]


def _same_notes(line: Line, row: Row) -> list[bool]:
    grades = enumerate(row.submission.grades, start=1)
    return [is_copy(line.cells.get(f"task_{k}_note", ""), grade.note) for k, grade in grades]


def _has_its_notes(line: Line, row: Row) -> bool:
    """Then it is about that file, although a marker may have corrected the id."""
    return all(_same_notes(line, row) or [False])


def has_other_id(line: Line, row: Row) -> bool:
    student, ours = line.cells.get("student"), row.submission.student
    if student is None or is_rounded(student):
        return False
    return _id(student) != _id(ours) and not is_copy(student, ours)


def _fit(line: Line, row: Row) -> tuple[int, ...]:
    each, name = row.submission, line.cells.get("file", "")
    return (
        plain_id(line.cells.get("student", "")) == plain_id(each.student),
        sum(_same_notes(line, row)),
        bare(name) == bare(each.name),
        not row.superseded,
    )
