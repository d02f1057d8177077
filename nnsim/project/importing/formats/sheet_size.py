"""How much room a workbook needs, found before it is opened.

The workbook library lays out the whole rectangle of a sheet, and ends the process if it cannot.
"""

import re
import zipfile
from xml.parsers import expat

from nnsim.core.errors import refusal
from nnsim.core.limits import MAX_FILE_BYTES, MAX_SHEET_CELLS
from nnsim.project.importing.progress import Progress
from nnsim.project.importing.unpacking import too_large, undamaged

_REFERENCE = re.compile(r"([A-Za-z]{1,7})([0-9]{1,10})")
_CHUNK = 2**17
_DEEPEST = 100

Merge = tuple[tuple[int, int], tuple[int, int]]  # the first and last row and column, from 0


def check_workbook(
    name: str, archive: zipfile.ZipFile, progress: Progress
) -> dict[str, list[Merge]]:
    """Refuses a workbook that is too large. Returns the merged cells of an .ods, by sheet."""
    members = sorted(archive.infolist(), key=lambda m: "sharedstrings" not in m.filename.lower())
    total = sum(member.file_size for member in members)
    if total > MAX_FILE_BYTES:
        raise too_large(name)
    meter = _SheetMeter(name)
    done = 0
    for member in members:
        with undamaged(name), archive.open(member) as stream:
            parser = meter.parser()
            try:
                while chunk := stream.read(_CHUNK):
                    done += len(chunk)
                    progress(done / total)
                    parser.Parse(chunk)
            except expat.ExpatError:
                # Pictures and printer settings are not XML.
                if member.filename.lower().endswith(".xml") or meter.rows:
                    raise
    return meter.merges


def check_span(name: str, cells: int) -> None:
    if cells > MAX_SHEET_CELLS:
        raise refusal(
            "{name} has a sheet that spans over {max_sheet_cells:,} cells. Delete any stray "
            "cells far from the table, or save the table as CSV.",
            name=name,
            max_sheet_cells=MAX_SHEET_CELLS,
        )


class _SheetMeter:
    """Follows the cells of .xlsx and .ods alike; their tags differ."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.shared: list[int] = []  # the lengths of the strings that cells can refer to
        self.letters = 0
        self.laid_out = 0  # cells of an .ods's earlier sheets, as all are loaded at once
        self.merges: dict[str, list[Merge]] = {}
        self.sheet = ""
        self.parser()

    def parser(self) -> expat.XMLParserType:
        self.rows = self.columns = self.row = self.column = self.depth = 0
        self.repeat = self.copies = 1
        self.inside = ""
        self.index = ""
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._start
        parser.EndElementHandler = self._end
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = self._refuse_entity
        return parser

    def _refuse_entity(self, *_: object) -> None:
        raise refusal(
            "{name} defines XML entities, as no spreadsheet does. Save it again.", name=self.name
        )

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        if self.depth > _DEEPEST:
            raise refusal(
                "{name} is nested too deeply to be a workbook. Save it again.", name=self.name
            )
        tag = tag.rpartition(":")[2]
        if tag == "c":
            self.column += 1
            if match := _REFERENCE.fullmatch(attributes.get("r", "")):
                self.row, self.column = int(match[2]), 0
                for letter in match[1].upper():
                    self.column = 26 * self.column + ord(letter) - 64
            self.inside = "reference" if attributes.get("t") == "s" else ""
        elif tag in ("v", "is"):
            self._extend_span()
        elif tag == "row":
            self.row, self.column = int(attributes.get("r", self.row + 1)), 0
        elif tag == "si":
            self.shared.append(0)
            self.inside = "shared"
            check_span(self.name, len(self.shared))
        elif tag == "sst":
            check_span(self.name, int(attributes.get("uniqueCount", 0)))
        elif tag == "table":
            self.laid_out += self.rows * self.columns
            self.rows = self.columns = self.row = 0
            self.sheet = attributes.get("table:name", "")
        elif tag == "table-row":
            self.repeat = max(1, int(attributes.get("table:number-rows-repeated", 1)))
            self.row, self.column = self.row + self.repeat, 0
        elif tag in ("table-cell", "covered-table-cell"):
            across = max(1, int(attributes.get("table:number-columns-repeated", 1)))
            self.column += across
            self.copies = across * self.repeat
            if any("value" in key or "formula" in key for key in attributes):
                self._extend_span()
                self._note_merge(attributes, across)
                self._count_letters(sum(map(len, attributes.values())) * self.copies)
        elif tag == "s":
            self._count_letters(max(1, int(attributes.get("text:c", 1))) * self.copies)

    def _note_merge(self, attributes: dict[str, str], across: int) -> None:
        rows = int(attributes.get("table:number-rows-spanned", 1))
        columns = int(attributes.get("table:number-columns-spanned", 1))
        if rows > 1 or columns > 1:
            top, left = self.row - self.repeat, self.column - across
            merge = (top, left), (top + max(rows, self.repeat) - 1, left + max(columns, across) - 1)
            self.merges.setdefault(self.sheet, []).append(merge)

    def _end(self, _tag: str) -> None:
        self.depth -= 1
        if self.index:
            if self.index.strip().isdecimal() and int(self.index) < len(self.shared):
                self._count_letters(self.shared[int(self.index)])
            self.index = ""

    def _text(self, text: str) -> None:
        if self.inside == "shared":
            self.shared[-1] += len(text)
        elif self.inside == "reference":
            self.index = (self.index + text)[-20:]
        elif self.copies > 1:
            self._count_letters(len(text) * self.copies)

    def _extend_span(self) -> None:
        if self.row > self.rows or self.column > self.columns:
            self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)
            check_span(self.name, self.laid_out + self.rows * self.columns)

    def _count_letters(self, letters: int) -> None:
        self.letters += letters
        if self.letters > MAX_FILE_BYTES:
            raise too_large(self.name)
