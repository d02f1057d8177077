"""A table of marks as a spreadsheet saved it: its cells, and the file that each row is about."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from nnsim.core.errors import place, quoted, refusal, require_range
from nnsim.language import tr
from nnsim.project.importing.files import binary_source, table_lines
from nnsim.project.importing.formats.text import TextSource
from nnsim.project.importing.formats.workbook import WorkbookSource
from nnsim.project.importing.grids.grid import Grid
from nnsim.project.importing.spelling import tidy
from nnsim.project.importing.unpacking import read_bytes
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.values import is_rounded
from nnsim.teaching.marking.handins import DEEPEST, MAX_HAND_INS
from nnsim.teaching.marking.opinions import bare
from nnsim.teaching.marking.register import Row
from nnsim.text.decoding import decode
from nnsim.text.typed_numbers import is_number, parse_number

MAX_ROWS = 3 * MAX_HAND_INS  # files, missing students, and whatever a marker added
EMPTY = ("", "?", "-", "–", "—")
ROUNDING = 0.006
_PROTECTED = re.compile(r"""(^|[,;])'(?=[\s"]*[-+=@－＋＝＠])""")
_TITLE_ROWS = 20
_MOST_COMPARED = 20  # files that have one row's id and name
_LINES_IN_A_CELL = 2000
_OURS = re.compile(
    "student|file|total|out_of|to_mark|flags|name|owner|chosen"
    "|task_[0-9]+(_note|_comment|_automatic)?"
)


@dataclass(frozen=True)
class Line:
    place: str  # for messages, as in "marks.csv, row 3"
    number: int
    cells: dict[str, str]  # by heading

    def at(self, heading: str) -> str:
        return tr("{place}, column {heading}", place=self.place, heading=quoted(heading))

    def number_in(self, heading: str) -> float | None:
        """None if the cell is empty, or holds anything but a plain number."""
        text = self.cells.get(heading, "")
        if not is_number(text) or "/" in text:  # 1/2 could be a half, or one of two
            return None
        with place(self.at(heading)):
            return parse_number(text, decimal_comma=True)

    def points(self, task: int) -> float | None:
        points = self.number_in(heading := f"task_{task + 1}")
        if points is None and (text := self.cells.get(heading, "")) not in EMPTY:
            raise refusal(
                "{place}: {text} is not a number of points. Type one such as 1.5, or leave it "
                "empty.",
                place=self.at(heading),
                text=quoted(text),
            )
        return points

    @property
    def is_as_written(self) -> bool:
        """Whether its total and its count of unmarked tasks still fit its points."""
        if (total := self.number_in("total")) is None:
            return "total" in self.cells  # empty for a file that could not be marked
        points = [self.points(k - 1) for k in map(task_of, self.cells) if k]
        adds_up = abs(total - sum(x or 0 for x in points)) < ROUNDING
        return adds_up and self.number_in("to_mark") == points.count(None)


def unprotected(cell: str) -> str:
    """Without the apostrophes by which `text_cell` keeps a text from being a formula."""
    return _PROTECTED.sub(r"\1", cell)


def _grids(path: Path) -> Iterator[Grid]:
    content = read_bytes(path, lambda share: None)
    source = binary_source(path.name, content, lambda share: None)
    if isinstance(source, WorkbookSource):
        yield from (source.grid(sheet, lambda share: None) for sheet in source.names)
    elif source is None and (text := decode(path.name, content)[0]).strip():
        lines = TextSource(path.name, table_lines(path.name, text, lambda share: None))
        top = text[:20_000]
        yield from (lines.grid(x, _LINES_IN_A_CELL) for x in lines.declared or ",;\t|" if x in top)


def read_lines(path: Path) -> list[Line]:
    """The rows under the headings that nnsim wrote, wherever those now stand."""
    return _lines(*_headed(path))


def has_other_columns(path: Path) -> bool:
    """Whether somebody has added columns of their own, or written above the headings."""
    grid, top, headings = _headed(path)
    ours = {k for k, heading in enumerate(headings) if _OURS.fullmatch(heading)}
    rows = (enumerate(grid.cells(index)) for index in range(len(grid.rows)))
    return top > 0 or any(cell and k not in ours for row in rows for k, cell in row)


def _headed(path: Path) -> tuple[Grid, int, list[str]]:
    for grid in _grids(path):
        for top in range(min(len(grid.rows), _TITLE_ROWS)):
            headings = [tidy(x).casefold().replace(" ", "_") for x in grid.cells(top)]
            if {"student", "file"} & {*headings} and any(map(task_of, headings)):
                return grid, top, headings
    raise refusal(
        '{name} is neither saved marking nor a table of marks, with the headings "student", '
        '"file" and "task_1" that nnsim writes.',
        name=path.name,
    )


def task_of(heading: str) -> int | None:
    """From 1, for a column of points."""
    return int(found[1]) if (found := re.fullmatch("task_([0-9]{1,4})", heading)) else None


def _lines(grid: Grid, top: int, headings: list[str]) -> list[Line]:
    with place(grid.name):
        require_range(tr("The number of rows"), len(grid.rows), 0, MAX_ROWS)
        ours = {k: x for k, x in enumerate(headings) if _OURS.fullmatch(x)}
        if len({*ours.values()}) < len(ours):
            raise refusal("Two columns have one heading. Remove or rename one of them.")
        if len(grid.rows) == top + 1:
            raise refusal("It has no rows under its headings.")
    lines = []
    for index in range(top + 1, len(grid.rows)):
        cells = grid.cells(index)
        where = tr("{name}, row {number}", name=grid.name, number=grid.lines[index])
        if grid.separator == "," and len(cells) > len(headings):
            raise refusal(
                "{place}: There are more cells than headings. Write 1.5, and not 1,5.", place=where
            )
        named = {x: cells[k] if k < len(cells) else "" for k, x in ours.items()}
        if [x.casefold() for x in named.values()] != list(named):  # the headings once more
            lines.append(Line(where, grid.lines[index], named))
    for heading in (x for x in ours.values() if x.endswith("_note")):
        if not any(line.cells[heading] for line in lines):  # as good as deleted
            for line in lines:
                del line.cells[heading]
    return lines


def is_copy(cell: str, text: str) -> bool:
    """Whether a spreadsheet could have made that cell of the text, in whatever encoding."""
    ours, theirs = bare(tidy(text)), bare(tidy(cell))
    if ours == theirs:
        return True
    if all(is_number(x) and not re.search("[/eE]", x) for x in (ours, theirs)):
        return parse_number(ours, True) == parse_number(theirs, True)
    is_latin = 2 * sum(map(str.isascii, ours)) > len(ours)
    pairs = zip(ours, theirs, strict=False)
    return len(ours) == len(theirs) and all(
        a == b or (not a.isascii() and (is_latin or b in "?\ufffd")) for a, b in pairs
    )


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
