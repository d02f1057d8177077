"""The marks as a CSV file, and in words."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from nnsim.language import tr
from nnsim.project.atomic import replacing
from nnsim.project.exports.output import Output, text_cell
from nnsim.project.lessons.lesson import Lesson
from nnsim.text.notation import counted, exact

from .submissions import Submission


def flags_in_words(submission: Submission) -> str:
    return " ".join(f"{kind}: {text}" for kind, text in submission.flags.items())


def write_marks(path: Path, lab: Lesson, submissions: Sequence[Submission]) -> None:
    numbers = range(1, len(lab.tasks) + 1)
    rows = [["student", "file", "total", "out_of", "to_mark", *(f"task_{k}" for k in numbers)]]
    rows[0] += ["flags", *(f"task_{k}_note" for k in numbers)]
    unmarked = [None] * len(numbers)
    for each in submissions:
        points = each.points(lab)
        marks = [each.total(lab), lab.points, points.count(None), *(points or unmarked)]
        row = [text_cell(each.student), text_cell(each.name)]
        row += ["" if x is None else exact(x) for x in marks]
        row.append(text_cell(flags_in_words(each)))
        rows.append(row + ([text_cell(grade.note) for grade in each.grades] or [""] * len(numbers)))
    with replacing(path) as stream:
        Output(stream, lambda share: None).table(rows, "utf-8-sig")


def summary(lab: Lesson, submissions: Sequence[Submission]) -> str:
    totals = [total for each in submissions if (total := each.total(lab)) is not None]
    parts = [tr("{files} marked", files=counted(len(totals), "file"))]
    if totals:
        mean = sum(totals) / len(totals)
        parts.append(tr("mean {mean:.3g} of {points:g}", mean=mean, points=lab.points))
    if texts := sum(each.points(lab).count(None) for each in submissions):
        parts.append(tr("{texts} to mark by hand", texts=counted(texts, "text")))
    kinds = Counter(kind for each in submissions for kind in each.flags)
    parts += [f"{count:,} {kind.replace('_', ' ')}" for kind, count in kinds.items()]
    return ", ".join(parts)


def details(lab: Lesson, submission: Submission) -> str:
    """A line for each flag, and for each task."""
    lines = [f"⚑ {text}" for text in submission.flags.values()]
    for k, points in enumerate(submission.points(lab)):
        given = tr("type the points into its cell")
        if points is not None:
            given = tr("{points:g} of {worth:g}", points=points, worth=lab.tasks[k].points)
        note = submission.grades[k].note
        lines.append(tr("Task {k} ({given}): {note}", k=k + 1, given=given, note=note))
    return "\n".join(lines)
