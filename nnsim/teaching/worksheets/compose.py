"""From a list of exercises to two booklets: the one to hand out, and its key."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from nnsim.core.errors import NnsimError, require_range
from nnsim.core.limits import MAX_NAME
from nnsim.explanation.typography import PLACES, ROUNDED
from nnsim.language import tr
from nnsim.project.lessons.work import AnyDocument
from nnsim.teaching.worksheets.exercises.choice import problem
from nnsim.text.notation import number, one_line

from .blocks import (
    AnswerCell,
    Beside,
    Block,
    Booklet,
    Copy,
    Heading,
    Paragraph,
    PrintedTable,
    Problem,
    RuledLines,
    Span,
    bullets,
    say,
    verbatim,
    words,
)
from .markdown import paragraphs
from .options import Style

MOST_EXERCISES = 5000
MOST_LINES = 30


@dataclass(frozen=True)
class Question:
    """The text and the answer are Markdown."""

    text: str
    points: float = 0
    answer: str = ""
    lines: int = 3  # of room to write in
    marker: str = ""  # in place of its letter

    def __post_init__(self) -> None:
        require_range(tr("The lines for an answer"), self.lines, 0, MOST_LINES)


@dataclass(frozen=True)
class Exercise:
    """Neighbours with one label make up one student's copy."""

    label: str = ""
    document: AnyDocument | None = None  # taken as it stands, at its present step
    instructions: str = ""  # Markdown
    questions: Sequence[Question] = ()
    title: str = ""
    task: str = "auto"  # one of TASKS
    steps: int | None = None  # of training or recall; or samples, or time steps

    def __post_init__(self) -> None:
        require_range("A label's length", len(self.label), 0, MAX_NAME)
        require_range("A title's length", len(self.title), 0, MAX_NAME)


@dataclass(frozen=True)
class Worksheets:
    sheet: Booklet
    key: Booklet
    notes: tuple[str, ...]  # for the teacher


def compose(
    exercises: Sequence[Exercise],
    style: Style | None = None,
    progress: Callable[[float], None] = lambda share: None,
) -> Worksheets:
    """Of the style's preset only the symbols are used, so no number changes."""
    require_range(tr("The number of exercises"), len(exercises), 1, MOST_EXERCISES)
    style, notes = style or Style(), list[str]()
    sheets, keys, done = list[Copy](), list[Copy](), 0
    for label, group in groupby(exercises, lambda exercise: exercise.label):
        set_out = [(exercise, _problem(exercise, style)) for exercise in group]
        notes += [note for _, found in set_out for note in found.notes]
        names = [exercise.title or found.title for exercise, found in set_out]
        title = style.title.strip() or (names[0] if len(names) == 1 else "") or "Worksheet"
        if len(names) > 1 and not all(exercise.title for exercise, _ in set_out):
            names = [f"{k}. {name or 'Questions'}" for k, name in enumerate(names, start=1)]
        for copies, is_key in ((sheets, False), (keys, True)):
            blocks: list[Block] = []
            for name, (exercise, found) in zip(names, set_out, strict=True):
                blocks += [Heading(verbatim(name))] if name and name != title else []
                blocks += _blocks(exercise, found, is_key)
            copies.append(Copy(one_line(label), one_line(title), tuple(blocks)))
        progress((done := done + len(set_out)) / len(exercises))
    sheet, key = Booklet(tuple(sheets), style, False), Booklet(tuple(keys), style, True)
    return Worksheets(sheet, key, tuple(dict.fromkeys(notes)))


def _problem(exercise: Exercise, style: Style) -> Problem:
    if exercise.document is None:
        return Problem("", ())
    try:
        return problem(exercise.document, style, exercise.task, exercise.steps)
    except NnsimError as error:
        if not exercise.label:
            raise
        raise NnsimError(f"{one_line(exercise.label)}: {error}") from None


def _blocks(exercise: Exercise, found: Problem, is_key: bool) -> Iterator[Block]:
    yield from (replace(x, leads=bool(found.givens)) for x in paragraphs(exercise.instructions))
    if found.givens:
        yield Beside(found.givens)
    yield from bullets([*found.conventions, *_rounding(found, is_key)])
    count = len(found.parts) + len(exercise.questions)
    markers = iter([""] if count == 1 else (f"({_letters(k)})" for k in range(count)))
    for part in found.parts:
        marker = next(markers)
        yield replace(say(part.task, leads=True), marker=marker, indent=bool(marker))
        yield from (table if is_key else table.blanked() for table in part.tables)
        yield from _held(part.working) if is_key else [RuledLines(part.lines)] * bool(part.lines)
    for question in exercise.questions:
        yield from _question(question, question.marker or next(markers), is_key)


def _held(working: Sequence[Block]) -> Iterator[Block]:
    """A short step's lines stay on one page."""
    for is_heading, group in groupby(working, lambda block: isinstance(block, Heading)):
        *first, last = group
        for k, block in enumerate(first):
            held = not is_heading and (len(first) < 8 or k in (0, len(first) - 1))
            yield replace(block, leads=held) if isinstance(block, Paragraph) else block
        yield last


def _letters(k: int) -> str:
    return ("" if k < 26 else _letters(k // 26 - 1)) + chr(ord("a") + k % 26)


def _rounding(found: Problem, is_key: bool) -> list[str]:
    def rounded(tables: Sequence[PrintedTable]) -> bool:
        cells = (cell for table in tables for row in table.rows for cell in row)
        texts = (cell.text if isinstance(cell, AnswerCell) else cell for cell in cells)
        return any(ROUNDED in run.text for text in texts for run in text)

    if not rounded([table for part in found.parts for table in part.tables]):
        return []
    if is_key:
        return [
            f"${ROUNDED}$ marks a rounded number. The key carries every digit on to the next line, "
            "so work from rounded numbers may differ in the last places."
        ]
    return [f"Where you round, keep at least {PLACES} decimal places."]


def _question(question: Question, marker: str, is_key: bool) -> Iterator[Block]:
    inset = int(bool(marker))
    text = paragraphs(question.text)
    if not text or text[0].indent:
        text.insert(0, Paragraph(()))
    if question.points:
        points = "[1 point]" if question.points == 1 else f"[{number(question.points)} points]"
        text[0] = replace(text[0], text=(*text[0].text, Span(" "), Span(points, italic=True)))
    text[0] = replace(text[0], marker=marker)
    answer = paragraphs(question.answer) if is_key else []
    follows = bool(answer if is_key else question.lines)
    text[-1] = replace(text[-1], leads=follows)
    if answer:
        lead = (Span("Answer:", bold=True), *words(" "))
        if answer[0].indent:
            answer.insert(0, Paragraph(lead, leads=True))
        else:
            answer[0] = replace(answer[0], text=lead + answer[0].text)
    yield from (replace(each, indent=each.indent + inset) for each in [*text, *answer])
    if question.lines and not is_key:
        yield RuledLines(question.lines)
