"""Where one task of a lab shows a student the answers to another."""

from collections.abc import Iterator
from itertools import combinations

from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson, Part

from . import seed_of
from .draws import Numbers, drawn, numbers_of

_STUDENTS = "1", "2"  # parts that are alike for both are so by more than chance


def _numbers(part: Part) -> list[Numbers]:
    if not part.vary:
        return [numbers_of(part.start)] * len(_STUDENTS)
    return [numbers_of(drawn(part.start, seed_of(x), part.vary, part.draw or 0)) for x in _STUDENTS]


def _predicts(part: Part) -> bool:
    return any(task.predicts for task in part.tasks)


def giveaways(lesson: Lesson) -> Iterator[str]:
    """Warnings for the teacher."""
    numbers = list(map(_numbers, lesson.parts)) if len(lesson.parts) > 1 else []
    for a, b in combinations(range(len(numbers)), 2):
        one, other = lesson.parts[a], lesson.parts[b]
        if not _begin_alike(numbers[a], numbers[b]):
            continue
        if one.vary and other.vary and (one.draw or 0) == (other.draw or 0):
            yield tr(
                "Parts {a} and {b} give a student the same numbers, so work on one shows the "
                "answers to the other. Give each part its own numbers.",
                a=a + 1,
                b=b + 1,
            )
        elif _predicts(one) or _predicts(other):
            yield tr(
                "Parts {a} and {b} begin with the same weights and samples, so a step in one shows "
                "what the other asks to predict. Vary the starting weights, or change one network.",
                a=a + 1,
                b=b + 1,
            )
    for number, part in enumerate(lesson.parts, start=1):
        if len(part.tasks) > 1 and _predicts(part):
            yield tr(
                "The other tasks of part {number} can show the step that it asks to predict. Give "
                "the prediction a part of its own.",
                number=number,
            )


def _begin_alike(one: list[Numbers], other: list[Numbers]) -> bool:
    pairs = zip(one, other, strict=True)
    return all(x.weights == y.weights and x.first_samples == y.first_samples for x, y in pairs)
