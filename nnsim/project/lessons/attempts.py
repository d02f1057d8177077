"""A student's way through a lesson. Each step of it is a function on documents."""

from __future__ import annotations

import secrets
from dataclasses import replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, TypeVar, cast

from nnsim.core.errors import NnsimError, require_range
from nnsim.core.fit import misfit
from nnsim.core.kernel import Step, next_step
from nnsim.language import tr

from ..document import Document
from ..notation import one_line
from ..practice import unfit
from ..training import advance
from ..variants import plain_id, seed_of, variant
from .checks import findings
from .lesson import MAX_LINE, MAX_TEXT, Attempt, Lesson, Part
from .locks import broken

if TYPE_CHECKING:
    from ..reader import AnyDocument

DRAWS, SMALL = 20, 20_000  # samples times parameters, up to which a variant is drawn again

D = TypeVar("D", bound="AnyDocument")


def parts_of(document: AnyDocument) -> tuple[Lesson, Attempt]:
    if document.lesson is None:
        raise NnsimError(tr("This file holds no lab. Make one with Lessons ▸ Make or edit a lab."))
    return document.lesson, document.attempt or Attempt()


def bare(document: D) -> D:
    return replace(document, lesson=None, attempt=None)


def variant_mark(student: str) -> str:
    return f"{seed_of(student):016x}"[:8] if student else ""


@lru_cache(maxsize=64)
def _varied(start: Any, seed: int, what: tuple[str, ...]) -> Any:
    """The first draw that leaves something to do. The tasks have no say, so they can be mended."""
    small = isinstance(start, Document) and len(start.data) * start.network.cells <= SMALL
    draws = (variant(start, seed + k, what) for k in range(DRAWS * small))
    return next(filter(_has_work, draws), None) or variant(start, seed, what)


def _has_work(document: Document) -> bool:
    state = document.state
    if state.score.wrong == 0:
        return False
    return misfit(state) is not None or (step := next_step(state)) is None or step.updated


def start_for(part: Part, student: str) -> Any:
    return _varied(part.start, seed_of(student), part.vary) if student and part.vary else part.start


def steps_to_predict(start: Document, count: int) -> list[Step]:
    if reason := unfit(start.state):
        raise NnsimError(reason)
    steps, state = [], start.state
    for _ in range(count):
        if (step := next_step(state)) is None:
            raise NnsimError(tr("Training diverges before the last step to predict."))
        steps.append(step)
        state = step.after
    return steps


def shown(lesson: Lesson, attempt: Attempt) -> Any:
    """The document that the attempt's task begins with, or goes on from."""
    number = lesson.part_numbers[attempt.task]
    document = start_for(lesson.parts[number], "" if attempt.editing else attempt.student)
    if not attempt.editing:
        done = len(attempt.predictions.get(attempt.task, ()))
        if not lesson.tasks[attempt.task].predicts:
            document = attempt.left.get(number, document)
        elif done and not unfit(document.state):
            document = advance(document, document.state.step + done)
    return replace(document, lesson=lesson, attempt=attempt)


def begin(lesson: Lesson, student: str = "") -> Any:
    student = one_line(student)
    require_range(tr("An id's length"), len(student), 0, MAX_LINE)
    return shown(lesson, Attempt(student=student, variant=variant_mark(student)))


def with_student(document: D, student: str) -> D:
    """Where the id chooses the numbers, another id begins the lesson afresh."""
    lesson, attempt = parts_of(document)
    fresh: D = begin(lesson, student)
    if lesson.varies and plain_id(student) != plain_id(attempt.student):
        return fresh
    named = parts_of(fresh)[1]
    return replace(document, attempt=replace(attempt, student=named.student, variant=named.variant))


def shares_network(lesson: Lesson, task: int, other: int) -> bool:
    """Whether the work on one of two tasks is work on the other."""
    by_hand = lesson.tasks[task].predicts or lesson.tasks[other].predicts
    return task == other or (
        lesson.part_numbers[task] == lesson.part_numbers[other] and not by_hand
    )


def go_to(document: D, task: int) -> D:
    """The network that is left behind is kept, and comes back with its tasks."""
    lesson, attempt = parts_of(document)
    require_range(tr("The task"), task + 1, 1, len(lesson.tasks))
    if shares_network(lesson, attempt.task, task):
        return replace(document, attempt=replace(attempt, task=task))
    left = dict(attempt.left)
    if not lesson.tasks[attempt.task].predicts:
        number, work = lesson.part_numbers[attempt.task], cast(Any, bare(document))
        if not work.same_work(start_for(lesson.parts[number], attempt.student)):
            left[number] = work
    if not lesson.tasks[task].predicts:
        earlier: Any = left.pop(lesson.part_numbers[task], None)
        if earlier is not None:
            return cast(
                D, replace(earlier, lesson=lesson, attempt=replace(attempt, task=task, left=left))
            )
    result: D = shown(lesson, replace(attempt, task=task, left=left))
    return result


def restart(document: D) -> D:
    """The task's starting network again, or a prediction from its first step."""
    lesson, attempt = parts_of(document)
    predictions = {k: rows for k, rows in attempt.predictions.items() if k != attempt.task}
    result: D = shown(lesson, replace(attempt, predictions=predictions))
    return result


def _worked_on(attempt: Attempt, **changes: Any) -> Attempt:
    return replace(attempt, copy=attempt.copy or secrets.token_hex(8), **changes)


def answered(attempt: Attempt, text: str) -> Attempt:
    require_range(tr("An answer's length"), len(text), 0, MAX_TEXT)
    answers = {k: each for k, each in {**attempt.answers, attempt.task: text}.items() if each}
    return attempt if answers == attempt.answers else _worked_on(attempt, answers=answers)


def predicted(attempt: Attempt, entries: list[str]) -> Attempt:
    rows = (*attempt.predictions.get(attempt.task, ()), tuple(x[:MAX_LINE] for x in entries))
    return _worked_on(attempt, predictions={**attempt.predictions, attempt.task: rows})


def with_solutions(document: D) -> Attempt:
    """Keep the open network for each task that it solves, so that later work cannot undo that."""
    lesson, attempt = parts_of(document)
    part, kept = lesson.part_of(attempt.task), dict(attempt.kept)
    start = start_for(part, attempt.student)
    if attempt.editing or (lesson.varies and not attempt.student):
        return attempt
    for number, task in enumerate(lesson.tasks):
        if number not in kept and shares_network(lesson, attempt.task, number):
            found = findings(task, document, start)
            if found and all(x.holds for x in found) and not broken(start, document, part.locked):
                kept[number] = _without_history(document)
    return attempt if len(kept) == len(attempt.kept) else _worked_on(attempt, kept=kept)


def left_solution(document: AnyDocument) -> bool:
    """Whether the task on show was solved, and by other work than that which is open."""
    attempt = parts_of(document)[1]
    kept = attempt.kept.get(attempt.task)
    return kept is not None and _work(kept) is not _work(document)


def _work(document: AnyDocument) -> object:
    return document.network if isinstance(document, Document) else document.recall


def _without_history(document: AnyDocument) -> AnyDocument:
    document = replace(bare(document), notes="", views=())
    if isinstance(document, Document):
        return document.started(replace(document.state, velocity=None, moments=None, best=None))
    return document
