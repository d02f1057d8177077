"""A prediction that is final stays with the numbers that it was made on, whatever the id."""

from nnsim.core.errors import refusal
from nnsim.project.lessons.lesson import MAX_OTHER_IDS, Attempt, Lesson, Part, Predictions

from . import plain_id, seed_of
from .draws import Numbers, drawn, numbers_of


def _numbers(part: Part, student: str) -> Numbers:
    return numbers_of(drawn(part.start, seed_of(student), part.vary, part.draw or 0))


def final_predictions(
    lesson: Lesson, old: Attempt, student: str
) -> tuple[Predictions, dict[str, Predictions]]:
    """The final predictions that were made on this id's numbers, and those of the other ids.

    None is ever dropped, or a round of ids would give a second try.
    """
    varied = {k: rows for k, rows in old.predictions.items() if lesson.part_of(k).vary}
    by_id = {**old.other_ids, plain_id(old.student): varied}
    own: dict[int, tuple[tuple[str, ...], ...]] = {}
    others: dict[str, Predictions] = {}
    for other, made in by_id.items():
        for task, rows in made.items():
            # Where there are few variants, another id may have the very same numbers.
            part = lesson.part_of(task)
            if student and _numbers(part, student) == _numbers(part, other):
                own.setdefault(task, rows)
            else:
                others[other] = {**others.get(other, {}), task: rows}
    if len(others) > MAX_OTHER_IDS:
        raise refusal(
            "Steps have been predicted under {count} ids in this file, and it takes no more. Go "
            "back to one of them, or ask your teacher for a new copy.",
            count=len(others),
        )
    return own, others
