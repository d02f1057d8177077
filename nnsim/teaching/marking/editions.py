"""Telling the course's lessons from their first edition, with which some share a title."""

from functools import cache
from pathlib import Path

from nnsim.core.errors import quoted
from nnsim.language import tr
from nnsim.project.file.reader import read_work
from nnsim.project.lessons.attempts import parts_of
from nnsim.project.lessons.course import course, first_edition
from nnsim.project.lessons.lesson import Lesson


def _wording(lesson: Lesson) -> list[str]:
    return [task.text for task in lesson.tasks]


@cache
def _wording_in(path: Path) -> list[str]:
    return _wording(parts_of(read_work(path))[0])


def built_in(lesson: Lesson) -> Path | None:
    """The file that ships with nnsim and has this very title and these tasks."""
    paths = filter(None, (edition.get(lesson.title) for edition in (course(), first_edition())))
    return next((path for path in paths if _wording_in(path) == _wording(lesson)), None)


def are_other_editions(lab: Lesson, theirs: Lesson) -> bool:
    """For two with one title, and as many tasks. A teacher's own may have been corrected."""
    pairs = list(zip(lab.tasks, theirs.tasks, strict=True))
    if built_in(lab):
        return any(a.text != b.text and a.checks != b.checks for a, b in pairs)
    return bool(built_in(theirs)) and all(a.text != b.text for a, b in pairs)


def what_to_use(theirs: Lesson) -> str:
    """How to mark a file that holds another lesson than the lab. Empty if that is not built in."""
    if (path := built_in(theirs)) is None:
        return ""
    if path in course().values():
        return tr(
            "It holds {title} of today's course. Choose that under Mark against, or give nnsim "
            'mark "{path}".',
            title=quoted(theirs.title),
            path=path,
        )
    return tr(
        "It holds {title} of the course's first edition. Choose that under Mark against ▸ First "
        'edition, or give nnsim mark "{path}".',
        title=quoted(theirs.title),
        path=path,
    )
