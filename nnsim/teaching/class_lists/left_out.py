"""The rows of a class list that are not students."""

import re
from collections import Counter
from collections.abc import Sequence

from nnsim.language import tr
from nnsim.project.importing.vocabulary import TOTAL

from . import sites
from .header import is_comment
from .table import Line, ListTable, columns_of
from .values import has_digit, identifies, is_code, is_email, mostly

_SUMMARY = re.compile(
    r"(class |overall |group )?(total|average|count|mean)|overall|standard deviation|std\.? ?dev"
    r"|m(in|ax)imum|anzahl|durchschnitt|gesamt(summe|ergebnis|zahl|mittelwert)|insgesamt"
    r"|moyenne|somme|total général|promedio|totale|razem|średnia|totaal|gemiddelde"
    r"|итого|всего|среднее|合计|合計|平均",
    re.IGNORECASE,
)
_ALSO_A_NAME = re.compile(r"max|min|sum|suma|mean|media|avg|std|n", re.IGNORECASE)
_COUNT = re.compile(
    r"(total|count|number of|no\. of|anzahl|summe|gesamt)\b.*[ :=]\d+\b.*|n ?= ?\d+"
    r"|(total|number of) (students|participants)"
    r"|\(?\d+ (students?|participants?|rows?|records?|studierende|teilnehme\S+|étudiants)\b.*",
    re.IGNORECASE,
)


def left_out(table: ListTable) -> dict[Line, str]:
    """Each such row, with what it is."""
    found = dict.fromkeys(table.titles, tr("a title"))
    canvas, usual = sites.is_canvas(table), _Usual(table.body)
    header = table.header.cells if table.header else None
    for line in table.body:
        if canvas and (sites.is_points_possible(line) or _is_posting_policy(table, line)):
            found[line] = tr("about the assignments")
        elif canvas and sites.is_test_student(table, line):
            found[line] = tr("Canvas's test student")
        elif line.cells == header:
            found[line] = tr("the header again")
        elif is_comment(line, table.body):
            found[line] = tr("a comment")
        elif usual.is_total(line):
            found[line] = tr("a total")
        elif usual.is_note(line):
            found[line] = tr("a note")
    return found


def _is_posting_policy(table: ListTable, line: Line) -> bool:
    return line in table.body[:2] and not any(line.cells[: (sites.headed(table, "id") or 0) + 1])


class _Usual:
    """What the students' rows are like."""

    def __init__(self, lines: Sequence[Line]) -> None:
        sample = lines[:: len(lines) // 100 + 1]
        self._lengths: dict[int, int] = {}  # of the ids, in each column that has ids
        self._unspaced = set()
        self._who = []  # the columns that tell who a row is
        self._several = 2 * sum(len(line.filled) > 1 for line in sample) >= len(sample)
        for column, cells in enumerate(columns_of(sample)):
            filled = [cell for cell in cells if cell]
            if 2 * len(filled) < len(cells):
                continue
            if 2 * len(ids := [x for x in filled if _is_id(x)]) >= len(filled):
                self._lengths[column] = Counter(map(len, ids)).most_common(1)[0][0]
            if column in self._lengths and mostly(lambda cell: " " not in cell, filled):
                self._unspaced.add(column)
            if column in self._lengths or not mostly(_is_figure, filled):
                self._who.append(column)

    def _has_id(self, line: Line) -> bool:
        cells = [(line.cells[column], length) for column, length in self._lengths.items()]
        return any(is_email(x) or (_is_id(x) and len(x) == length) for x, length in cells)

    def is_total(self, line: Line) -> bool:
        words = [cell.rstrip(" :") for cell in line.filled if not _is_figure(cell)]
        if not words:  # figures alone, under the points
            return (
                bool(self._who)
                and not any(line.cells[k] for k in self._who)
                and not any(map(is_code, line.cells[: self._who[-1]]))
                and not any(map(identifies, line.cells))
            )
        if all(map(_ALSO_A_NAME.fullmatch, words)):
            lone_name = not self._several and words[0].islower()
            return bool(self._lengths) and not self._has_id(line) and not lone_name
        if all(map(_is_summary, words)):
            return True
        return (
            _is_summary(words[0])
            and not _ALSO_A_NAME.fullmatch(words[0])
            and bool(self._lengths)
            and not self._has_id(line)
        )

    def is_note(self, line: Line) -> bool:
        """Words by themselves, which are neither an id nor a name that lacks its id."""
        text, *others = line.filled
        if others or " " not in text or not self._lengths:
            return False
        prose = ": " in text or text.endswith((".", ":")) or len(text.split()) > 4
        if not self._several:
            return prose
        dated = any(word[0].isdigit() for word in text.split())
        return prose or dated or (line.cells.index(text) in self._unspaced and not has_digit(text))


def _is_id(cell: str) -> bool:
    return identifies(cell) or (is_code(cell) and not cell.isdecimal() and len(cell) < 4)


def _is_figure(cell: str) -> bool:
    return not any(map(str.isalpha, cell)) or cell.startswith(("#DIV", "#N/A", "="))


def _is_summary(word: str) -> bool:
    return any(each.fullmatch(word) for each in (TOTAL, _SUMMARY, _COUNT))
