"""The points that people typed into a table of marks.

A table does not say which of its numbers a person typed. One that differs from today's automatic
mark is a person's only where the rest of the table shows that nnsim wrote another.
"""

import re
from collections import defaultdict
from pathlib import Path

from nnsim.core.errors import place, quoted, refusal, require_range
from nnsim.language import tr
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.lesson import MAX_TEXT
from nnsim.teaching.marking.markbook import Cell, Mark, Markbook, Topic
from nnsim.teaching.marking.opinions import Opinion, Opinions, bare
from nnsim.teaching.marking.register import Row
from nnsim.text.notation import listed

from .table_cells import Finder, Line, has_other_id, is_copy, read_lines, task_of

_EMPTY = ("", "?", "-", "–", "—")
_PROTECTED = re.compile(r"""(^|[,;])'(?=[\s"]*[-+=@－＋＝＠])""")  # as `text_cell` leaves it
_WRONG = " (wanted: "  # in the note on a wrong answer
_TALLY = re.compile("[0-9]+ of [0-9]+ steps?, [0-9]+ mistake")  # starts that on a prediction
_ROUNDING = 0.006


def typed_in(book: Markbook, path: Path) -> tuple[dict[Cell, Opinions], list[str]]:
    """What people said there, and a note on each number that could not be taken."""
    lines, count = read_lines(path), len(book.lab.tasks)
    headings = lines[0].cells if lines else {}
    tasks = sorted(filter(None, map(task_of, headings)))
    out_of = {line.number_in("out_of") for line in lines} - {None}
    is_same_worth = all(abs((x or 0) - book.lab.points) < _ROUNDING for x in out_of)
    if not tasks or tasks[-1] > count:
        raise refusal(
            "{name} has other tasks than this lab's {count}. Choose this lab's marks.",
            name=path.name,
            count=count,
        )
    table = _Table(book, path.name, is_same_worth)
    table.read(lines, [k - 1 for k in tasks])
    return table.said, table.notes


def _verdict(note: str) -> str:
    """Without the advice that follows, which changes from version to version."""
    given, wrong, rest = note.partition(_WRONG)
    return found[0] if (found := _TALLY.match(note)) else given + wrong + rest.partition(")")[0]


def _given(note: str) -> str:
    return note.partition(_WRONG)[0]


def _points(line: Line, task: int) -> float | None:
    points = line.number_in(heading := f"task_{task + 1}")
    if points is None and (text := line.cells.get(heading, "")) not in _EMPTY:
        raise refusal(
            "{place}: {text} is not a number of points. Type one such as 1.5, or leave it empty.",
            place=line.at(heading),
            text=quoted(text),
        )
    return points


class _Table:
    def __init__(self, book: Markbook, name: str, is_same_worth: bool) -> None:
        self._book, self._name, self._is_same_worth = book, name, is_same_worth
        self.said: dict[Cell, Opinions] = {}
        self.notes: list[str] = []
        self._stale: dict[int, list[str]] = defaultdict(list)  # rows, by task
        self._known_worths: set[int] = set()  # tasks that some row shows to be worth the same

    def read(self, lines: list[Line], tasks: list[int]) -> None:
        pairs = self._paired(lines, tasks)
        for line, row in pairs:
            for task, automatic in enumerate(row.submission.points(self._book.lab)):
                if automatic and automatic == _points(line, task) and self._agrees(line, row, task):
                    self._known_worths.add(task)
        for line, row in pairs:
            marks = self._book.marks(row)
            for task in tasks:
                self._read_cell(line, row, task, marks[task])
            self._check_total(line, marks)
            self._read_owner(line, row)
        stale = tr(
            '{name}, column "task_{k}", row {rows}: The table has an earlier automatic mark, so '
            "today's is used."
        )
        for task, rows in sorted(self._stale.items()):
            self.notes.append(stale.format(name=self._name, k=task + 1, rows=listed(rows, 12)))
        if not self._is_same_worth:
            text = tr("{name} is out of another total than this lab. Its points are not scaled.")
            self.notes.append(text.format(name=self._name))
        blind = tr('{name} has no "task_{k}_note", so an answer that has changed cannot be told.')
        for k in sorted({task + 1 for _, topic, task in self.said if topic == "points"}):
            if f"task_{k}_note" not in lines[0].cells:
                self.notes.append(blind.format(name=self._name, k=k))

    def _paired(self, lines: list[Line], tasks: list[int]) -> list[tuple[Line, Row]]:
        finder, pairs = Finder(self._book.rows), []
        for line in lines:
            rows = finder.rows(line)
            if len(rows) == 1 and rows[0].submission.grades:
                pairs.append((line, rows[0]))
            elif any(line.cells[f"task_{task + 1}"] not in _EMPTY for task in tasks):
                text = tr("{place}: No file that could be marked fits {who}. It is left out.")
                if len(rows) > 1:
                    text = tr("{place}: Several files fit {who}. It is left out.")
                who = quoted(line.cells.get("student") or line.cells.get("file", ""))
                self.notes.append(text.format(place=line.place, who=who))
        if self.notes and not pairs:
            raise refusal(
                "No row of {name} fits a file here. Mark the handed-in files that it is about, and "
                "then load it.",
                name=self._name,
            )
        return pairs

    def _agrees(self, line: Line, row: Row, task: int) -> bool:
        """Whether the table's note judges the answer as today's does."""
        note = line.cells.get(f"task_{task + 1}_note")
        share, _, ours, *_ = row.submission.grades[task]
        if note is None or is_copy(note, ours):
            return True
        if share == 1 and ours.startswith(f"{note} ("):  # a remark that costs no points
            return True
        return self._is_question(task) and is_copy(_verdict(note), _verdict(ours))

    def _is_question(self, task: int) -> bool:
        """And nothing else: no network has a say in its marks."""
        wanted = self._book.lab.tasks[task]
        return wanted.checks == (question(wanted),)

    def _read_cell(self, line: Line, row: Row, task: int, mark: Mark) -> None:
        heading, ours = f"task_{task + 1}", row.submission.grades[task].note
        points, note = _points(line, task), line.cells.get(f"{heading}_note", ours)
        comment = _PROTECTED.sub(r"\1", line.cells.get(f"{heading}_comment", ""))
        if bare(comment) in bare(mark.comment) or is_copy(comment, mark.comment):
            comment = ""
        if points == mark.automatic or points in mark.values:
            points = None
        if points is None and not comment:
            return
        asked = question(self._book.lab.tasks[task])
        if asked is not None and asked.by_hand and not is_copy(note, ours):
            self._leave_out(line, heading, tr("The answer has changed since the table was made."))
            return
        if points is not None and mark.automatic is not None:
            if not self._is_a_persons(line, row, task, points):
                return
            if not line.cells.get(f"{heading}_comment"):
                comment = tr("Changed by the marker.")
        worth = self._book.lab.tasks[task].points
        with place(line.at(heading)):
            require_range(tr("The points"), points or 0, 0, worth)
            require_range(tr("A comment's length"), len(comment), 0, MAX_TEXT)
        if points is not None:
            given = Opinion.typed(self._name, "", points, worth)
            if given.id in self._book.opinions(row.key, "points", task).replaced:
                self._leave_out(line, heading, tr("A marker has changed these points since."))
                return
            self._add(row, "points", task, given)
        if comment:
            self._add(row, "comment", task, Opinion.typed(self._name, comment))

    def _read_owner(self, line: Line, row: Row) -> None:
        class_list, owner = self._book.register.class_list, line.cells.get("owner", "")
        if class_list and owner and class_list.find(owner) not in (None, row.owner):
            self._add(row, "owner", 0, Opinion.typed(self._name, owner))
        if has_other_id(line, row):
            why = tr('The file has another id. Say whose it is in a column "owner".')
            self._leave_out(line, "student", why)

    def _add(self, row: Row, topic: Topic, task: int, opinion: Opinion) -> None:
        cell = row.key, topic, task
        self.said[cell] = self.said.get(cell, Opinions()) | Opinions((opinion,))

    def _leave_out(self, line: Line, heading: str, why: str) -> None:
        text = tr("{place}: {text} is not taken. {why}")
        cell = quoted(line.cells[heading] or line.cells.get(f"{heading}_comment", ""))
        self.notes.append(text.format(place=line.at(heading), text=cell, why=why))

    def _is_a_persons(self, line: Line, row: Row, task: int, points: float) -> bool:
        """For points that differ from today's automatic mark. If they are not, it is noted."""
        heading, ours = f"task_{task + 1}", row.submission.grades[task].note
        written = self._written(line, row, task)
        if written == points:
            self._stale[task].append(str(line.number))
            return False
        if written is not None:
            note = line.cells.get(f"{heading}_note", ours)
            is_same_answer = self._is_question(task) and is_copy(_given(note), _given(ours))
            if is_same_answer or self._agrees(line, row, task):
                return True
        why = tr(
            "It may be an earlier automatic mark, or be for another answer. If a marker meant it, "
            "overrule the mark in the window."
        )
        self._leave_out(line, heading, why)
        return False

    def _written(self, line: Line, row: Row, task: int) -> float | None:
        """The automatic mark when the table was made, if that can be told."""
        heading, lab = f"task_{task + 1}", self._book.lab
        if (stated := line.number_in(f"{heading}_automatic")) is not None:
            return stated
        marks, note = self._book.marks(row), line.cells.get(f"{heading}_note")
        automatic, asked = marks[task].automatic, question(lab.tasks[task])
        today = [mark.automatic for mark in marks]
        is_edited = _adds_up(line, marks, today) and not _adds_up(line, marks)
        if is_edited and self._is_same_worth:
            return automatic
        if note is None:
            return None
        if note in (tr("not answered"), tr("not begun")):
            return 0
        is_known = task in self._known_worths
        if asked and asked.form in ("number", "choice") and self._is_question(task):
            if _WRONG in note:
                return 0
            is_answer = is_copy(note, _given(row.submission.grades[task].note))
            return lab.tasks[task].points if is_known and is_answer else None
        return automatic if self._agrees(line, row, task) and (is_known or not automatic) else None

    def _check_total(self, line: Line, marks: list[Mark]) -> None:
        """Totals are always added up afresh, so a bonus or a penalty typed into one is lost."""
        total, cells = line.number_in("total"), [_points(line, k) for k in range(len(marks))]
        today = [mark.automatic for mark in marks]
        if total is None or cells.count(None) > today.count(None):
            return
        by_hand = sum(x or 0 for x, now in zip(cells, today, strict=True) if now is None)
        pairs = [(x or 0, now) for x, now in zip(cells, today, strict=True) if now is not None]
        least, most = sum(map(min, pairs)), sum(map(max, pairs)) + by_hand
        if not least - _ROUNDING <= total <= most + _ROUNDING:
            self._leave_out(line, "total", tr("A total is the sum of its tasks: change those."))


def _adds_up(line: Line, marks: list[Mark], automatic: list[float | None] | None = None) -> bool:
    """Whether its total is that of its automatic cells, or of those given, with or without the
    points for texts."""
    cells = [_points(line, task) for task in range(len(marks))]
    pairs = list(zip(cells, automatic or cells, marks, strict=True))
    base = sum(x or 0 for _, x, mark in pairs if mark.automatic is not None)
    by_hand = sum(x or 0 for x, _, mark in pairs if mark.automatic is None)
    total = line.number_in("total")
    return total is not None and min(abs(total - base), abs(total - base - by_hand)) < _ROUNDING
