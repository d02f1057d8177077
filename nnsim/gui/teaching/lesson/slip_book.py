"""The slips of whoever is at this login. They lie with their progress, and go with it."""

from collections.abc import Collection

from nnsim.gui.base.home import progress_folder
from nnsim.project.lessons.attempts import parts_of
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.work import Work
from nnsim.project.progress import slips
from nnsim.project.progress.store import Store


def due() -> dict[str, int]:
    return slips.due(Store(progress_folder()).slips)


def note(made: Collection[str], avoided: Collection[str] = ()) -> None:
    slips.note(Store(progress_folder()).slips, made, avoided)


def note_answer(work: Work) -> None:
    """The number just given in a lesson. Without feedback, practice would tell that it is wrong."""
    lesson, attempt = parts_of(work)
    if lesson.feedback:
        note(Grader(lesson, attempt, work.document).grade(attempt.task).slips)
