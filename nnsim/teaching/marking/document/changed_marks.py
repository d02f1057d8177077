"""Telling a number that a person typed over an automatic mark from one that is only out of date.

A table does not say which of its numbers a person typed. One that differs from today's automatic
mark is a person's only where the rest of the table shows that nnsim wrote another.
"""

import re

from nnsim.language import tr
from nnsim.project.lessons.checks import question
from nnsim.teaching.marking.markbook import Mark, Markbook
from nnsim.teaching.marking.register import Row

from .table_cells import ROUNDING, Line, is_copy

_WRONG = " (wanted: "  # in the note on a wrong answer
_NO_NUMBER = " is not a number."
_TALLY = re.compile("[0-9]+ of [0-9]+ steps?, [0-9]+ mistake")  # starts that on a prediction


def _verdict(note: str) -> str:
    """Without the advice that follows, which changes from version to version."""
    given, wrong, rest = _without_help(note).partition(_WRONG)
    return found[0] if (found := _TALLY.match(note)) else given + wrong + rest.partition(")")[0]


def _given(note: str) -> str:
    return _without_help(note).partition(_WRONG)[0]


def _without_help(note: str) -> str:
    return "".join(note.partition(_NO_NUMBER)[:2])


class Past:
    """What a table shows of the automatic marks as they were when it was made."""

    def __init__(self, book: Markbook, pairs: list[tuple[Line, Row]], is_same_worth: bool) -> None:
        self._book, self._is_same_worth = book, is_same_worth
        self._known_worths: set[int] = set()  # tasks that some row shows to be worth the same
        self._with_gaps: set[int] = set()  # tasks whose column is not as nnsim fills one
        for line, row in pairs:
            for task, automatic in enumerate(row.submission.points(book.lab)):
                if automatic and automatic == line.points(task) and self.agrees(line, row, task):
                    self._known_worths.add(task)
                if automatic is not None and line.points(task) is None:
                    self._with_gaps.add(task)

    def agrees(self, line: Line, row: Row, task: int) -> bool:
        """Whether the table's note judges the answer as today's does."""
        note = line.cells.get(f"task_{task + 1}_note")
        share, _, ours, *_ = row.submission.grades[task]
        if note is None or is_copy(note, ours):
            return True
        if share == 1 and ours.startswith(f"{note} ("):  # a remark that costs no points
            return True
        return self._is_question(task) and is_copy(_verdict(note), _verdict(ours))

    def is_same_answer(self, line: Line, row: Row, task: int) -> bool:
        ours = row.submission.grades[task].note
        note = line.cells.get(f"task_{task + 1}_note", ours)
        is_same = self._is_question(task) and is_copy(_given(note), _given(ours))
        return is_same or self.agrees(line, row, task)

    def _is_question(self, task: int) -> bool:
        """And nothing else: no network has a say in its marks."""
        wanted = self._book.lab.tasks[task]
        return wanted.checks == (question(wanted),)

    def _is_right_or_wrong(self, task: int) -> bool:
        asked = question(self._book.lab.tasks[task])
        return bool(asked and asked.form in ("number", "choice") and self._is_question(task))

    def written(self, line: Line, row: Row, task: int) -> float | None:
        """The automatic mark when the table was made, if that can be told."""
        heading, worth = f"task_{task + 1}", self._book.lab.tasks[task].points
        if (stated := line.number_in(f"{heading}_automatic")) is not None:
            return stated
        marks, note = self._book.marks(row), line.cells.get(f"{heading}_note")
        automatic, today = marks[task].automatic, [mark.automatic for mark in marks]
        is_edited = _adds_up(line, marks, today) and not _adds_up(line, marks)
        if is_edited and self._is_same_worth:
            return automatic
        if note is None:
            return automatic if self._is_handwritten(line, row, task) else None
        if note in (tr("not answered"), tr("not begun")):
            return 0
        # No change of a task's worth makes nothing of an answer that earns points.
        is_known = task in self._known_worths or (self._is_same_worth and line.points(task) == 0)
        if self._is_right_or_wrong(task):
            ours = row.submission.grades[task].note
            if _WRONG in note or (not automatic and self.agrees(line, row, task)):
                return 0
            is_answer = is_copy(note, _given(ours))
            is_full = self._is_same_worth and line.points(task) == worth
            return worth if is_answer and (is_known or is_full) else None
        return automatic if self.agrees(line, row, task) and (is_known or not automatic) else None

    def _is_handwritten(self, line: Line, row: Row, task: int) -> bool:
        """For a cell with no note: nnsim would not have written it, or a reason stands by it."""
        heading, worth = f"task_{task + 1}", self._book.lab.tasks[task].points
        is_own_table = "total" not in line.cells
        if is_own_table and (task in self._with_gaps or line.cells.get(f"{heading}_comment")):
            return True
        is_part = self._is_right_or_wrong(task) and line.points(task) not in (0, worth)
        return is_part and task in self._known_worths


def _adds_up(line: Line, marks: list[Mark], automatic: list[float | None] | None = None) -> bool:
    """Whether its total is that of its automatic cells, or of those given, with or without the
    points for texts."""
    cells = [line.points(task) for task in range(len(marks))]
    pairs = list(zip(cells, automatic or cells, marks, strict=True))
    base = sum(x or 0 for _, x, mark in pairs if mark.automatic is not None)
    by_hand = sum(x or 0 for x, _, mark in pairs if mark.automatic is None)
    total = line.number_in("total")
    return total is not None and min(abs(total - base), abs(total - base - by_hand)) < ROUNDING
