"""The first pages of a class's key: a row for each student, and a column for each answer."""

from collections.abc import Iterator, Mapping, Sequence

from .blocks import Beside, Block, Copy, PrintedTable, Text
from .writing import say, verbatim, words

NO_ONE_ANSWER = words("–")
_ROWS = 32  # fill a page
_PAGE, _GAP, _LETTER, _PADDING = 490, 16, 4.7, 9  # widths, in points
_NOTE = (
    "Each column is headed by its task’s number. A choice has the right option’s number, and steps "
    "to predict have what they end with. A dash stands where no one answer is right. Each "
    "student’s own key follows, with the working."
)


def answer_table(title: str, answers: Mapping[str, Mapping[Text, Text]]) -> Copy:
    """`answers` has each student's, by their headings."""
    students = [words("student"), *map(verbatim, answers)]
    headings = dict.fromkeys(heading for own in answers.values() for heading in own)
    columns = [[x, *(own.get(x, NO_ONE_ANSWER) for own in answers.values())] for x in headings]
    blocks: list[Block] = [say(_NOTE, leads=True)]
    for some in _as_many_as_fit(columns, _PAGE - _width(students)):
        head, *rows = zip(students, *some, strict=True)
        parts = [PrintedTable(head, tuple(rows[k : k + _ROWS])) for k in range(0, len(rows), _ROWS)]
        across = max(1, int((_PAGE + _GAP) / (sum(map(_width, [students, *some])) + _GAP)))
        blocks += [Beside(tuple(parts[k : k + across])) for k in range(0, len(parts), across)]
    return Copy("All students", title, tuple(blocks))


def _width(column: Sequence[Text]) -> float:
    return _PADDING + _LETTER * max(3, *(sum(len(x.text) for x in cell) for cell in column))


def _as_many_as_fit(columns: list[list[Text]], room: float) -> Iterator[list[list[Text]]]:
    some, taken = list[list[Text]](), 0.0
    for column in columns:
        if some and taken + _width(column) > room:
            yield some
            some, taken = [], 0.0
        some, taken = [*some, column], taken + _width(column)
    yield some
