"""Finding a class list's header, and the titles above it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from nnsim.core.errors import refusal
from nnsim.project.importing.grids.layout import COMMENT
from nnsim.project.importing.spelling import is_gap

from .headings import holds, is_about_students
from .table import Line, ListTable, columns_of
from .values import could_be_id, has_digit, identifies, is_email, mostly

_TITLE_LINES = 30


def with_header(table: ListTable) -> ListTable:
    """`table` has all its lines in its body."""
    lines = table.body
    if not lines:
        return table
    top = _known_header(lines)
    if top is None:
        top, headed = _start_by_values(table)
        if not headed:
            return replace(table, titles=lines[:top], body=lines[top:])
    return replace(table, titles=lines[:top], header=lines[top], body=lines[top + 1 :])


def is_comment(line: Line, lines: Sequence[Line]) -> bool:
    """Not where all are written so, as the ids #1, #2, … may be."""
    if not COMMENT.match(line.filled[0]) or is_gap(line.filled[0]):
        return False
    return not all(COMMENT.match(each.filled[0]) for each in lines[len(lines) // 2 :][:20])


def in_several_columns(lines: Sequence[Line]) -> bool:
    return 2 * sum(len(line.filled) > 1 for line in lines) >= len(lines)


def _known_header(lines: Sequence[Line]) -> int | None:
    """The line with the most known headings, and of equals the one with the surest."""
    merits, several = {}, in_several_columns(lines)
    for top, line in enumerate(lines[:_TITLE_LINES]):
        if several and len(line.filled) == 1 and not any(map(_has_id, lines[top + 1 : top + 2])):
            continue  # a title such as "Students"
        if known := [holds(cell).value for cell in _headings_in(line, lines[:50])]:
            merits[top] = len(known), not COMMENT.match(line.filled[0]), -min(known)
    top = max(merits, key=merits.__getitem__, default=-1)
    if top < 0 or (top and _is_among_plain_ids(lines, top)):
        return None
    return top


def _headings_in(line: Line, lines: Sequence[Line]) -> list[str]:
    """A word that comes again in its column, such as the role "Student", is a value."""
    if any(map(is_email, line.cells)):
        return []
    others = [x.cells for x in lines if x.cells != line.cells and _has_id(x)]
    return [
        cell
        for cell in filter(is_about_students, line.filled)
        if all(cells[line.cells.index(cell)] != cell for cells in others)
    ]


def _has_id(line: Line) -> bool:
    return any(map(could_be_id, line.filled))


def _is_among_plain_ids(lines: Sequence[Line], at: int) -> bool:
    """Whether it is a user name that happens to be a heading in some language."""
    (word, *others), above = lines[at].filled, lines[at - 1].filled
    if others or word in ("id", "name", "email", "login", "student") or len(word) > 7:
        return False
    below = [line.filled[0] for line in lines[at + 1 :]]
    return word.islower() and " " not in above[0] and not mostly(has_digit, below)


def _start_by_values(table: ListTable) -> tuple[int, bool]:
    """The first line that is no title, and whether it is a header."""
    lines, top = table.body, 0
    while top < min(len(lines) - 1, _TITLE_LINES) and is_comment(lines[top], lines):
        top += 1
    if not in_several_columns(lines):
        return _start_of_one_column(table, top)
    columns = columns_of(lines[len(lines) // 2 :])
    coded = {k: cells for k, cells in enumerate(columns) if mostly(could_be_id, cells)}
    starts = (k for k, line in enumerate(lines[:_TITLE_LINES]) if _is_student(line, coded))
    start = next((k for k in starts if k >= top and not _is_title(lines[k : k + 4], coded)), top)
    headers = [k for k in range(start) if len(lines[k].filled) > 1]
    if not headers:
        return start, False
    return max(reversed(headers), key=lambda k: len(lines[k].filled)), True


def _is_title(lines: Sequence[Line], coded: Mapping[int, Sequence[str]]) -> bool:
    """Whether the first, such as "Course, NN101", is unlike the students and above a header."""
    first, *below = lines
    if any(len(first.cells[k]) in map(len, cells) for k, cells in coded.items()):
        return False
    return any(all(x.cells[k] for k in coded) and not _has_id(x) for x in below)


def _is_student(line: Line, coded: Iterable[int]) -> bool:
    ids = [line.cells[k] for k in coded if line.cells[k]]
    return len(line.filled) > 1 and (any(map(is_email, ids)) or mostly(could_be_id, ids))


def _start_of_one_column(table: ListTable, top: int) -> tuple[int, bool]:
    lines = table.body
    cells = [" ".join(line.filled) for line in lines]
    start = next((k for k in range(top, len(cells)) if could_be_id(cells[k])), top)
    rest, last = cells[start:], cells[start - 1]
    if top < start <= top + 5 and mostly(identifies, rest):
        words = cells[top:start]
        if not any(word.islower() and " " not in word for word in words):
            return (start, False) if has_digit(last) else (start - 1, True)
        doubt = start == top + 1 and len(rest) > 2 and all(map(str.isdecimal, rest))
    elif start == top + 1 and all(map(could_be_id, rest)) and last.isalpha() and last.istitle():
        doubt = len(rest) > 1
    else:
        others = cells[top + 1 :]
        doubt = bool(others) and " " in cells[top] and not any(" " in x for x in others)
    if doubt:
        raise refusal(
            "{place}: {line} could be a title or a student. Remove it, "
            'or put a line "id" just above the first student.',
            place=table.place(lines[top]),
            line=lines[top].quoted,
        )
    return top, False
