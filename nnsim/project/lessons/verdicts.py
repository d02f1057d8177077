"""A task's grade in the words that the student sees."""

from collections.abc import Mapping
from contextlib import suppress
from math import isclose
from typing import NamedTuple

from msgspec import structs

from nnsim.core.errors import NnsimError
from nnsim.language import tr, tr_plural
from nnsim.text.markdown import plain
from nnsim.text.notation import listed

from .attempts import asks_of_own_network, is_changed, parts_of, start_for
from .checks import question
from .lesson import Check, Lesson
from .quantities import ahead, measure
from .questions import Grade, QuestionCheck
from .work import Work


class Verdict(NamedTuple):
    text: str
    good: bool | None = None  # None is neither good news nor bad
    why: str = ""  # in Markdown


def task_status(lesson: Lesson, task: int, grade: Grade) -> tuple[str, str]:
    """In a word, and as a sign."""
    if lesson.feedback and grade.share == 1:
        return tr("solved"), " ✓"
    answered = grade.done and question(lesson.tasks[task]) is not None
    return (tr("answered"), " •") if answered else (tr("open"), "")


def standing(lesson: Lesson, grades: Mapping[int, Grade]) -> str:
    """What is left, for the last page."""
    if not lesson.feedback:
        return ""
    left = [k for k, x in sorted(grades.items()) if (x.share is not None and x.share < 1)]
    if not left:
        return tr("✓ You have done every task of this lesson.")
    tasks = listed([str(k + 1) for k in left])
    return tr_plural(
        "Task {tasks} is left to come back to.",
        "Tasks to come back to: {tasks}.",
        len(left),
        tasks=tasks,
    )


def verdict(work: Work, grade: Grade, at_rest: bool = True) -> Verdict:
    """On the task on show. Only a network `at_rest` is measured for it."""
    lesson, attempt = parts_of(work)
    asked = question(lesson.tasks[attempt.task])
    if grade.share is None:
        return Verdict(tr("Your teacher will read this."))
    if asked is None:
        if not lesson.feedback:
            return Verdict(tr("If any network that you make here meets the task, it counts."))
        return Verdict(tr("✓ Solved"), True) if grade.share == 1 else Verdict(grade.advice)
    if lesson.feedback and grade.share == 1:
        return Verdict(tr("✓ Right"), True)
    if asked.predicts:
        return _on_steps(lesson, grade)
    compare = at_rest and bool(asked.of) and is_changed(work)
    compare &= not asks_of_own_network(lesson, attempt.task)
    if not lesson.feedback:
        return _without_feedback(asked, grade, compare and _has_moved_on(work, asked))
    if not grade.done:  # no answer, one that cannot be read, or a network that is not ready
        return Verdict(plain(grade.advice))
    if compare and _fits_the_open_network(work, asked):
        why = tr(
            "That is so for the network as it is now, but this asks about the one that the task "
            "began with. **Start again** brings it back."
        )
        return Verdict(tr("✗ Not right."), False, why)
    if not grade.advice:
        return Verdict(tr("✗ Not right. Try again."), False)
    return Verdict(tr("✗ Not right."), False, grade.advice)


def _on_steps(lesson: Lesson, grade: Grade) -> Verdict:
    if not lesson.feedback:
        return Verdict(tr("Answered.") if grade.done else tr("You have one try at each step."))
    if grade.done:
        return Verdict(tr("{result} Start again gives you a new first try.", result=grade.advice))
    return Verdict(tr("Your first try at each step counts, so look it over before you check."))


def _without_feedback(asked: QuestionCheck, grade: Grade, moved_on: bool) -> Verdict:
    note = tr("This asks about the network that the task began with.") if moved_on else ""
    if not grade.done and grade.advice and asked.form == "number":  # it cannot be read
        return Verdict(plain(grade.advice), False)
    answered = tr("Answered.") if grade.done else ""
    return Verdict(f"{answered} {note}".strip())


def _fits_the_open_network(work: Work, asked: QuestionCheck) -> bool:
    lesson, attempt = parts_of(work)
    with suppress(NnsimError):  # it may not have that quantity any more
        now = structs.replace(asked, after=0)
        return now.grade(work.document, attempt, attempt.task, lesson.expressions).share == 1
    return False


def _has_moved_on(work: Work, asked: QuestionCheck) -> bool:
    """Whether the bench shows another number than is asked for. It heeds no answer, so tells none.

    One step further on, Working still shows that step's numbers.
    """
    lesson, attempt = parts_of(work)
    start = start_for(lesson.part_of(attempt.task), attempt.student)
    with suppress(NnsimError):
        if measure(work.document, Check("number", of="steps")) == asked.after + 1:
            return False
        return not isclose(measure(work.document, asked), measure(ahead(start, asked.after), asked))
    return True
