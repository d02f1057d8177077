"""The rows of a class list that are not students."""

import re
from collections import Counter

from nnsim.language import tr
from nnsim.project.importing.vocabulary import TOTAL

from . import sites
from .header import in_several_columns, is_comment
from .headings import is_about_students
from .table import Line, ListTable, columns_of
from .values import could_be_id, has_digit, identifies, is_code, is_email, mostly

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
_LETTER = re.compile(r"[^\W\d_]")


def left_out(table: ListTable) -> dict[Line, str]:
    """Each such row, with what it is."""
    found = dict.fromkeys(table.titles, tr("a title"))
    canvas, usual = sites.is_canvas(table), _Usual(table)
    header = table.header.cells if table.header else None
    for line in table.body:
        if canvas and sites.is_about_assignments(table, line):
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


class _Usual:
    """What the students' rows are like."""

    def __init__(self, table: ListTable) -> None:
        lines = table.body
        self._headed = [k for k, heading in enumerate(table.headings) if is_about_students(heading)]
        sample = lines[:: len(lines) // 100 + 1]
        self._several = in_several_columns(sample)
        self._has_totals = any(_is_surely_summary(line.filled[0]) for line in lines[-8:])
        self._lengths: dict[int, int] = {}  # of the ids, in each column that has ids
        self._names = []  # the columns that have words
        for column, cells in enumerate(columns_of(sample)):
            filled = [cell for cell in cells if cell]
            if 2 * len(filled) < len(cells):
                continue
            if 2 * len(ids := [x for x in filled if _is_id(x)]) >= len(filled):
                self._lengths[column] = Counter(map(len, ids)).most_common(1)[0][0]
            elif not mostly(_is_figure, filled):
                self._names.append(column)

    def _ids(self, line: Line) -> list[tuple[str, int]]:
        """What it has in the columns of ids, each with the length that is usual there."""
        cells = ((line.cells[column], length) for column, length in self._lengths.items())
        return [(cell, length) for cell, length in cells if could_be_id(cell)]

    def is_total(self, line: Line) -> bool:
        words = [cell.rstrip(" :") for cell in line.filled if not _is_figure(cell)]
        if not words:  # figures alone, and only to the right of where students are named
            who = [*self._lengths, *self._names]
            named = self._ids(line) or any(line.cells[column] for column in self._headed)
            return bool(who) and not any(line.cells[: min(who) + 1]) and not named
        if not _is_summary(words[0]):
            return False
        headed = [line.cells[column].rstrip(" :") for column in self._headed]
        if any(headed) and words[0] not in (*headed, line.cells[0].rstrip(" :")):
            return False  # a remark on a student, such as "average"
        if all(map(_is_summary, words)) and any(map(_is_surely_summary, words)):
            return True
        if not self._lengths:
            return False
        ids = self._ids(line)
        if _is_surely_summary(words[0]):
            return not any(is_email(cell) or len(cell) == length for cell, length in ids)
        if len(words) > 1:
            return False
        if ids:  # the sum of the ids themselves is longer than they are
            return words[0].casefold() == "sum" and all(len(x) > length for x, length in ids)
        return self._has_totals or len(line.filled) > 1 or words[0] in ("Sum", "SUM")

    def is_note(self, line: Line) -> bool:
        """Words by themselves, which are neither an id nor a name that lacks its id."""
        text, *others = line.filled
        if others or " " not in text or not self._lengths:
            return False
        words = text.split()
        sentence = (len(words) > 3 or text.endswith(".")) and mostly(str.islower, words[1:])
        prose = sentence or any(word.endswith(":") for word in words)
        if not self._several:
            return prose
        dated = any(word[0].isdigit() for word in words) and not _is_figure(text)
        return prose or dated or (line.cells.index(text) in self._lengths and not has_digit(text))


def _is_id(cell: str) -> bool:
    return identifies(cell) or (is_code(cell) and not cell.isdecimal() and len(cell) < 4)


def _is_figure(cell: str) -> bool:
    return not _LETTER.search(cell) or cell.startswith(("#DIV", "#N/A", "="))


def _is_summary(word: str) -> bool:
    return any(each.fullmatch(word) for each in (TOTAL, _SUMMARY, _COUNT, _ALSO_A_NAME))


def _is_surely_summary(word: str) -> bool:
    return _is_summary(word) and not _ALSO_A_NAME.fullmatch(word)
