"""Weka's ARFF, dense and sparse."""

import re
from dataclasses import replace

from nnsim.core.errors import NnsimError, quoted
from nnsim.core.limits import MAX_COLUMNS
from nnsim.language import tr

from ..grids.grid import Grid, joined
from ..grids.layout import Layout
from ..grids.parsing import parse
from ..grids.tabulate import as_table, refuse_grouped
from ..progress import Progress, part, tracked
from ..reading import Choices
from ..source import Source
from ..spelling import tidy
from ..table import Table, check_size

_QUOTED = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+\""""
_ATTRIBUTE = re.compile(rf"@attribute\s+({_QUOTED}|[^\s{{]++)\s*(\S.*)", re.IGNORECASE)
_CELL = re.compile(rf"(?:^|,)((?:\s*+(?:\d++\s++)?(?:{_QUOTED}))?[^,]*+)")
_ENTRY = re.compile(r"\s*([0-9]{1,9})\s+(.*)")


def is_arff(lines: list[str]) -> bool:
    filled = (line for line in map(str.lstrip, lines) if line and not line.startswith("%"))
    return next(filled, "")[:10].lower().startswith(("@relation", "@attribute"))


class ArffSource(Source):
    def __init__(self, name: str, lines: list[str]) -> None:
        super().__init__(name)
        self._names: list[str] = []
        self._zeros: list[str] = []  # what a sparse row means by leaving a cell out
        self._nominal: list[int] = []
        rows = [(n, line.strip()) for n, line in enumerate(lines, 1)]
        rows = [(n, line) for n, line in rows if line and not line.startswith("%")]
        for place, (line, text) in enumerate(rows):
            if text.lower().startswith("@data") and self._names:
                self._rows = rows[place + 1 :]
                break
            if not text.lower().startswith("@relation"):
                self._declare(line, text)
        else:
            raise NnsimError(tr("{name} has no @data line. Put one above the samples.", name=name))
        check_size(name, len(self._rows), len(self._names))

    def _declare(self, line: int, text: str) -> None:
        match = _ATTRIBUTE.fullmatch(text)
        if not match or match[2].lower().startswith("relational"):
            raise NnsimError(
                tr(
                    "{name}, line {line}: {text} is no attribute that nnsim reads. Write it as "
                    "@attribute, a name, and numeric, string, date or {{labels}}.",
                    name=self.name,
                    line=line,
                    text=quoted(text),
                )
            )
        if len(self._names) >= MAX_COLUMNS:
            raise NnsimError(
                tr(
                    "{name} has over {max_columns:,} attributes. Use fewer.",
                    name=self.name,
                    max_columns=MAX_COLUMNS,
                )
            )
        nominal = match[2].startswith("{")
        self._nominal += [len(self._names)] * nominal
        self._names.append(tidy(_unquoted(match[1])))
        self._zeros.append(_unquoted(_cells(match[2][1:].partition("}")[0])[0]) if nominal else "0")

    def _read(self, choices: Choices, progress: Progress) -> list[Table]:
        rows = [self._dense(*row) for row in tracked(self._rows, part(progress, 0, 0.3), 64)]
        grid = Grid(self.name, rows, [line for line, _ in self._rows])
        width = len(self._names)
        layout = Layout(0, width, width, self._names, list(range(len(rows))), [], [])
        parsed = parse(grid, layout, False, part(progress, 0.3, 1))
        table = as_table(grid, layout, parsed)
        table.choices = replace(table.choices, header=True)
        table.roles = dict.fromkeys(self._nominal, "category")
        refuse_grouped(table, parsed)
        return [table]

    def _dense(self, line: int, text: str) -> str:
        if not text.startswith("{"):
            if not re.search(r"""['"%\t]""", text):
                return (text.replace(",", "\t") if "," in text else "\t".join(text.split())) or "?"
            cells = _cells(text) if "," in text else text.split("\t")
            return joined([_unquoted(cell) for cell in cells]) or "?"
        cells = list(self._zeros)
        for entry in filter(str.strip, _cells(text[1:].removesuffix("}"))):
            match = _ENTRY.fullmatch(entry)
            if not match or int(match[1]) >= len(cells) or not text.endswith("}"):
                raise NnsimError(
                    tr(
                        "{name}, line {line}: {entry} is not an attribute's number, from 0 to "
                        "{count}, and a value, inside braces. Correct the line.",
                        name=self.name,
                        line=line,
                        entry=quoted(entry),
                        count=len(cells) - 1,
                    )
                )
            cells[int(match[1])] = _unquoted(match[2])
        return joined(cells) or "?"


def _cells(text: str) -> list[str]:
    return _CELL.findall(" " + text)


def _unquoted(text: str) -> str:
    text = text.strip()
    if match := re.match(_QUOTED, text):
        return re.sub(r"\\(.)", r"\1", match[0][1:-1])
    return text.partition(" %")[0].strip()
