"""Telling which course site a list comes from, and where it has its own ids."""

import re
from collections.abc import Sequence

from .headings import Holds, holds, means_participant
from .table import Line, ListTable, columns_of
from .values import is_decimal, mostly

_PARTICIPANT = re.compile(r"(\D+?) ?(\d+)")
_TEST_LOGIN = re.compile(r"[0-9a-f]{40}")


def headed(table: ListTable, heading: str) -> int | None:
    return next((k for k, x in enumerate(table.headings) if x.casefold() == heading), None)


def is_points_possible(line: Line) -> bool:
    return "points possible" in map(str.casefold, line.filled)


def is_canvas(table: ListTable) -> bool:
    sis = any(x.casefold() in ("sis user id", "sis login id") for x in table.headings)
    return headed(table, "id") is not None and (sis or any(map(is_points_possible, table.body[:3])))


def _canvas_name(table: ListTable, line: Line) -> str:
    named = (Holds.STUDENT, Holds.FIRST_NAME, Holds.LAST_NAME)
    cells = zip(table.headings, line.cells, strict=True)
    return " ".join(cell for heading, cell in cells if holds(heading) in named).strip()


def is_about_assignments(table: ListTable, line: Line) -> bool:
    """Canvas's row of points, and the one above it that says which grades are posted by hand."""
    if line.cells[headed(table, "id") or 0]:
        return False
    return is_points_possible(line) or (line is table.body[0] and not _canvas_name(table, line))


def is_test_student(table: ListTable, line: Line) -> bool:
    """The one that Canvas makes for a teacher's Student View. It has no SIS id."""
    number, login = headed(table, "sis user id"), headed(table, "sis login id")
    if number is not None and line.cells[number]:
        return False
    if login is not None and _TEST_LOGIN.fullmatch(line.cells[login]):
        # Its name is translated, and its login is a hash. At some sites everyone's is.
        logins = [each.cells[login] for each in table.body[:20]]
        if not mostly(_TEST_LOGIN.fullmatch, logins):
            return True
    return set(re.findall(r"\w+", _canvas_name(table, line).casefold())) == {"test", "student"}


def participant_number(cell: str) -> str:
    return found[2] if (found := _PARTICIPANT.fullmatch(cell)) else ""


def participant_column(table: ListTable, lines: Sequence[Line]) -> int | None:
    """The one of a Moodle grading worksheet, with "Participant 88001" in the site's language."""
    columns = columns_of(lines)
    has_maximum = any(len(set(cells)) == 1 and is_decimal(cells[0]) for cells in columns)
    for column, cells in enumerate(columns):
        if not all(found := [_PARTICIPANT.fullmatch(cell) for cell in cells]):
            continue
        word, *others = {each[1] for each in found if each}
        if others:
            continue
        heading = holds(table.headings[column])
        if means_participant(word) and (table.width > 3 or heading is Holds.OTHER_ID):
            return column
        a_word = len(word) > 4 and not word.islower() and not word.isupper()
        first = column == 0 and heading in (Holds.ID, Holds.OTHER_ID, Holds.UNKNOWN)
        if a_word and first and has_maximum and table.width > 6:
            return column
    return None


def is_moodle_participants(table: ListTable) -> bool:
    kinds = [holds(heading) for heading in table.headings]
    return kinds[0] is Holds.FIRST_NAME and Holds.EMAIL in kinds[2:]
