"""A class list as cells of text, under a header if it has one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from nnsim.core.errors import quoted
from nnsim.language import tr


@dataclass(frozen=True, eq=False)
class Line:
    number: int  # where the row starts in the file, from 1
    cells: tuple[str, ...]

    @cached_property
    def filled(self) -> list[str]:
        """Each text once, since a merged cell has its text in every column."""
        return [cell for cell in dict.fromkeys(self.cells) if cell]

    @property
    def quoted(self) -> str:
        return quoted(", ".join(self.filled))


@dataclass(frozen=True, eq=False)
class ListTable:
    name: str
    body: tuple[Line, ...]  # all as wide as the widest
    header: Line | None = None
    titles: tuple[Line, ...] = ()  # above the header, or above the first student
    separator: str = ""  # none in a workbook
    encoding: str = ""
    sheet: str | None = None  # of a workbook, where its name may be empty
    sheets: tuple[str, ...] = ()

    @property
    def width(self) -> int:
        return len(self.body[0].cells) if self.body else 0

    @property
    def headings(self) -> tuple[str, ...]:
        return self.header.cells if self.header else ("",) * self.width

    def column_name(self, column: int) -> str:
        heading = self.headings[column]
        return quoted(heading) if heading else tr("column {number}", number=column + 1)

    def line_name(self, line: Line) -> str:
        if self.sheet is not None:
            return tr("row {number}", number=line.number)
        return tr("line {number}", number=line.number)

    def place(self, line: Line) -> str:
        return f"{self.name}, {self.line_name(line)}"


def columns_of(lines: Sequence[Line]) -> list[tuple[str, ...]]:
    return list(zip(*(line.cells for line in lines), strict=True))
