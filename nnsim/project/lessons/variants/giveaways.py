"""Where one task of a lab shows a student the answers to another, as warnings for the teacher."""

from collections.abc import Iterator

from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson, Part
from nnsim.text.phrases import listed

from . import seed_of
from .draws import drawn, numbers_of

_STUDENTS = "1", "2"  # parts that are alike for both are so by more than chance


def _beginnings(part: Part) -> list[tuple[bytes, bytes]]:
    """What decides a first step's z and a, for each of those students."""
    what, draw = part.vary, part.draw or 0
    starts = (drawn(part.start, seed_of(x), what, draw) if what else part.start for x in _STUDENTS)
    return [(x.weights, x.first_samples) for x in map(numbers_of, starts)]


def _beginning_alike(lesson: Lesson) -> list[dict[int, Part]]:
    """Groups of two parts or more, each by its number."""
    groups: dict[object, dict[int, Part]] = {}
    for number, part in enumerate(lesson.parts if len(lesson.parts) > 1 else (), start=1):
        groups.setdefault(tuple(_beginnings(part)), {})[number] = part
    return [group for group in groups.values() if len(group) > 1]


def _predicts(part: Part) -> bool:
    return any(task.predicts for task in part.tasks)


def giveaways(lesson: Lesson, of_predictions: bool = True) -> Iterator[str]:
    """Without `of_predictions`, only of varied parts that share their numbers."""
    for alike in _beginning_alike(lesson):
        draws = {k: part.draw or 0 for k, part in alike.items() if part.vary}
        sharing = [[k for k in draws if draws[k] == draw] for draw in sorted({*draws.values()})]
        for numbers in (numbers for numbers in sharing if len(numbers) > 1):
            yield tr(
                "Parts {parts} give a student the same numbers, so work on one shows the "
                "answers to another. Unless copies are out already, give each part its own "
                "numbers on the lab's Rules page.",
                parts=listed(map(str, numbers), len(numbers)),
            )
        if of_predictions and [*alike] not in sharing and any(map(_predicts, alike.values())):
            yield tr(
                "Parts {parts} begin with the same weights and samples, so a step in one shows "
                "what another asks to predict. Vary the starting weights, or change a network.",
                parts=listed(map(str, alike), len(alike)),
            )
    for number, part in enumerate(lesson.parts, start=1):
        if of_predictions and len(part.tasks) > 1 and _predicts(part):
            yield tr(
                "The other tasks of part {number} can show the step that it asks to predict. Give "
                "the prediction a part of its own.",
                number=number,
            )
