"""Bringing kept work into today's lesson, which a later release may have changed."""

from collections.abc import Mapping
from dataclasses import replace
from typing import TypeVar

from msgspec import structs

from nnsim.project.documents.base import BaseDocument
from nnsim.project.file.writer import dumps
from nnsim.project.lessons.attempts import parts_of, shown
from nnsim.project.lessons.lesson import Lesson, Part
from nnsim.project.lessons.work import Work

T = TypeVar("T")


def _numbers(document: BaseDocument) -> str:
    return dumps(replace(document, notes="", views=()))


def _setting(part: Part) -> object:
    return _numbers(part.start), part.variation, part.own_data


def _marked(lesson: Lesson) -> tuple[list[object], list[object]]:
    """What decides the marks, for each part and each task. Wording does not."""
    parts = list(map(_setting, lesson.parts))
    return parts, [
        (parts[part], [structs.replace(check, why=(), mistakes=()) for check in task.checks])
        for task, part in zip(lesson.tasks, lesson.part_numbers, strict=True)
    ]


def _places(old: list[object], new: list[object]) -> dict[int, int]:
    """Where each went. Of several that are alike, none can be told if their number changed."""
    places: dict[int, int] = {}
    for each in old:
        were, are = ([k for k, x in enumerate(items) if x == each] for items in (old, new))
        if len(were) == len(are):
            places.update(zip(were, are, strict=True))
    return places


def _moved(items: Mapping[int, T], places: Mapping[int, int]) -> dict[int, T]:
    return {places[k]: item for k, item in items.items() if k in places}


def brought_into(lesson: Lesson, kept: Work) -> tuple[Work, bool]:
    """With the work on every task that is marked as it was, and whether that is all of them."""
    old, attempt = parts_of(kept)
    changed = _numbers(kept.document) != _numbers(old.part_of(attempt.task).start)
    before, now = _marked(old), _marked(lesson)
    if before == now and old.part_numbers == lesson.part_numbers:
        # The start itself, or the panel would take a network that was only reopened as changed.
        document = kept.document if changed else lesson.part_of(attempt.task).start
        return Work(document, lesson, attempt), True
    parts, tasks = map(_places, before, now)
    left = dict(attempt.left)
    if changed and not old.tasks[attempt.task].predicts:
        left[old.part_numbers[attempt.task]] = kept.document
    attempt = replace(
        attempt,
        task=min(set(range(len(lesson.tasks))) - set(tasks.values()), default=0),
        answers=_moved(attempt.answers, tasks),
        predictions=_moved(attempt.predictions, tasks),
        evidence=_moved(attempt.evidence, tasks),
        worked=frozenset(tasks[k] for k in attempt.worked if k in tasks),
        kept=_moved(attempt.kept, tasks),
        left=_moved(left, parts),
    )
    return shown(lesson, attempt), False
