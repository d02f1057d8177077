"""A table of marks as a spreadsheet saved it: its headings and its cells."""

import re
from collections.abc import Iterator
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
from nnsim.teaching.marking.handins import MAX_HAND_INS
from nnsim.teaching.marking.opinions import bare
from nnsim.text.reading.decoding import decode
from nnsim.text.reading.typed_numbers import is_number, parse_number

MAX_ROWS = 3 * MAX_HAND_INS  # files, missing students, and whatever a marker added
EMPTY = ("", "?", "-", "–", "—")
ROUNDING = 0.006
_PROTECTED = re.compile(r"""(^|[,;])'(?=[\s"]*[-+=@－＋＝＠])""")
_TITLE_ROWS = 20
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
            headings = list(map(_heading, grid.cells(top)))
            if {"student", "file"} & {*headings} and any(map(task_of, headings)):
                return grid, top, headings
    raise refusal(
        '{name} is neither saved marking nor a table of marks, with the headings "student", '
        '"file" and "task_1" that nnsim writes.',
        name=path.name,
    )


def _heading(cell: str) -> str:
    """As nnsim writes it: "Task 01" is task_1."""
    return re.sub("^task_0+(?=[1-9])", "task_", tidy(cell).casefold().replace(" ", "_"))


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
        if list(map(_heading, named.values())) != list(named):  # the headings once more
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
