"""Changing some cells of a class list's file, and no other byte of it."""

import codecs
import csv
import io
import re
from collections.abc import Iterator, Mapping

from nnsim.core.errors import refusal
from nnsim.project.exports.output import text_cell
from nnsim.project.importing.files import binary_source
from nnsim.project.importing.formats.workbook import WorkbookSource
from nnsim.project.importing.spelling import is_number
from nnsim.teaching.class_lists.cells import read_table
from nnsim.teaching.class_lists.table import ListTable
from nnsim.text.phrases import one_line

Edits = Mapping[int, Mapping[int, str]]  # by a row's line, and by column

_LINE_END = re.compile(r"\r\n|\r|\n")
_BYTE_ORDERS = {
    codecs.BOM_UTF32_LE: "utf_32_le",
    codecs.BOM_UTF32_BE: "utf_32_be",
    codecs.BOM_UTF16_LE: "utf_16_le",
    codecs.BOM_UTF16_BE: "utf_16_be",
}


def edited(content: bytes, table: ListTable, edits: Edits) -> bytes:
    """`table` is what was read from `content`. A workbook comes out as CSV."""
    if table.sheet is not None:
        return _from_workbook(table.name, content, table.sheet, edits)
    # With the byte order named, the mark stays in the text, and so in the file.
    orders = (name for mark, name in _BYTE_ORDERS.items() if content.startswith(mark))
    read_as = table.encoding or "utf_8"
    encoding = next((name for name in orders if name.startswith(read_as)), read_as)
    text, pieces, done = content.decode(encoding), [], 0
    starts = [int(text.startswith("\ufeff")), *(x.end() for x in _LINE_END.finditer(text))]
    for line in sorted(edits):
        start = starts[line - 1]
        cells = list(_cells(text, start, table.separator))
        pieces += [text[done:start], _row(list(cells), edits[line], table.separator)]
        done = start + len(table.separator.join(cells))
    result = "".join([*pieces, text[done:]]).encode(encoding, "xmlcharrefreplace")
    _require_as_meant(table, read_table(table.name, result), edits)
    return result


def _cells(text: str, start: int, separator: str) -> Iterator[str]:
    """Those of the row that begins there, as they are written."""
    mark = re.escape(separator)
    cell = re.compile(rf'(?: *"(?:[^"]|"")*+")?[^{mark}\r\n\x1a]*')
    while found := cell.match(text, start):
        yield found[0]
        if not text.startswith(separator, found.end()):
            return
        start = found.end() + 1


def _row(cells: list[str], edits: Mapping[int, str], separator: str) -> str:
    all_quoted = all(cell.startswith('"') for cell in cells)
    cells += [""] * (max(edits) + 1 - len(cells))
    for column, text in edits.items():
        is_quoted = all_quoted or cells[column].startswith('"')
        if is_quoted or separator in text or re.search(r'["\r\n]', text):
            text = '"' + text.replace('"', '""') + '"'
        cells[column] = text
    return separator.join(cells)


def _require_as_meant(old: ListTable, new: ListTable, edits: Edits) -> None:
    """A typed list may be quoted in ways that would put a grade into the wrong cell."""
    lines = {x.number: x for x in (*new.titles, *filter(None, [new.header]), *new.body)}
    for line in old.body:
        changes, now = edits.get(line.number, {}), lines.get(line.number)
        was, cells = dict(enumerate(line.cells)), dict(enumerate(now.cells if now else ()))
        meant = was | {k: one_line(x) for k, x in changes.items()}
        free = {k for k, x in changes.items() if len(x) > 100 or not x.isascii()}
        if any(cells.get(k, "") != x for k, x in meant.items() if k not in free):
            raise refusal(
                "{place} is written in a way that cannot be filled in safely. Save the list from "
                "a spreadsheet as CSV, or export it again.",
                place=old.place(line),
            )


def _from_workbook(name: str, content: bytes, sheet: str, edits: Edits) -> bytes:
    source = binary_source(name, content, lambda share: None)
    assert isinstance(source, WorkbookSource)
    grid, rows = source.grid(sheet, lambda share: None), []
    for line, row in zip(grid.lines, grid.rows, strict=True):
        cells = dict(enumerate(map(_as_text, grid.split(row))))
        rows.append(cells | dict(edits.get(line, {})))
    width, text = max(map(max, rows)) + 1, io.StringIO()
    csv.writer(text).writerows([row.get(k, "") for k in range(width)] for row in rows)
    return text.getvalue().encode("utf-8-sig")


def _as_text(cell: str) -> str:
    """What was text in the workbook must not become a formula. Moodle's "-" is none."""
    is_harmless = len(cell) < 2 or is_number(cell) or text_cell(cell) == one_line(cell)
    return cell if is_harmless else text_cell(cell)
