"""Where one task of a lab shows a student the answers to another, as warnings for the teacher."""

from collections.abc import Iterator
from itertools import combinations

from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson, Part

from . import seed_of
from .draws import drawn, numbers_of

_STUDENTS = "1", "2"  # parts that are alike for both are so by more than chance


def _beginnings(part: Part) -> list[tuple[bytes, bytes]]:
    """What decides a first step's z and a, for each of those students."""
    what, draw = part.vary, part.draw or 0
    starts = (drawn(part.start, seed_of(x), what, draw) if what else part.start for x in _STUDENTS)
    return [(x.weights, x.first_samples) for x in map(numbers_of, starts)]


def _predicts(part: Part) -> bool:
    return any(task.predicts for task in part.tasks)


def giveaways(lesson: Lesson, of_predictions: bool = True) -> Iterator[str]:
    """Without `of_predictions`, only of varied parts that share their numbers."""
    beginnings = list(map(_beginnings, lesson.parts)) if len(lesson.parts) > 1 else []
    for a, b in combinations(range(len(beginnings)), 2):
        one, other = lesson.parts[a], lesson.parts[b]
        if beginnings[a] != beginnings[b]:
            continue
        if one.vary and other.vary and (one.draw or 0) == (other.draw or 0):
            yield tr(
                "Parts {a} and {b} give a student the same numbers, so work on one shows the "
                "answers to the other. Unless copies are out already, give each part its own "
                "numbers on the lab's Rules page.",
                a=a + 1,
                b=b + 1,
            )
        elif of_predictions and (_predicts(one) or _predicts(other)):
            yield tr(
                "Parts {a} and {b} begin with the same weights and samples, so a step in one shows "
                "what the other asks to predict. Vary the starting weights, or change one network.",
                a=a + 1,
                b=b + 1,
            )
    for number, part in enumerate(lesson.parts, start=1):
        if of_predictions and len(part.tasks) > 1 and _predicts(part):
            yield tr(
                "The other tasks of part {number} can show the step that it asks to predict. Give "
                "the prediction a part of its own.",
                number=number,
            )
