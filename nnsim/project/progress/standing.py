"""How far a student is in each lesson. It is worked out from the kept work, and only cached."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import msgspec

from nnsim.core.errors import NnsimError
from nnsim.project.atomic import digest
from nnsim.project.file.reader import saved_bytes
from nnsim.project.lessons.attempts import parts_of
from nnsim.project.lessons.course import course
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.work import Work

from .store import Store, name_of, put


class Standing(NamedTuple):
    done: int = 0
    tasks: int = 0  # none until the lesson is begun
    stale: bool = False  # the lesson or the work has changed since, so `work_out` is due

    @property
    def finished(self) -> bool:
        return 0 < self.tasks == self.done


def standing_of(work: Work) -> Standing:
    lesson, attempt = parts_of(work)
    grader = Grader(lesson, attempt, None)  # a network that solves a task is in the attempt
    grades = list(map(grader.grade, range(len(lesson.tasks))))
    return Standing(sum(x.share == 1 or (x.share is None and x.done) for x in grades), len(grades))


def _cache(store: Store, title: str) -> Path:
    return store.folder / "cache" / f"{name_of(title)}.json"


def _stamp(lesson: Path, kept: Path) -> str:
    """Empty if nothing is kept."""
    with suppress(OSError):
        found = kept.stat()
        return f"{found.st_size} {found.st_mtime_ns} {digest(lesson)}"
    return ""


def note(store: Store, title: str, standing: Standing) -> None:
    entry = _stamp(course()[title], store.path(title)), standing.done, standing.tasks
    with suppress(NnsimError):
        put(_cache(store, title), msgspec.json.encode(entry))


def standings(store: Store) -> dict[str, Standing]:
    """By title, without opening any lesson."""
    found = {}
    for title, path in course().items():
        stamp = _stamp(path, store.path(title))
        found[title] = Standing(stale=bool(stamp))
        if stamp:
            with suppress(NnsimError, msgspec.DecodeError):
                content = saved_bytes(_cache(store, title), 2**20)
                noted, done, tasks = msgspec.json.decode(content, type=tuple[str, int, int])
                found[title] = Standing(done, tasks, noted != stamp)
    return found


def work_out(store: Store, title: str) -> Standing:
    note(store, title, standing := standing_of(store.resume(title).work))
    return standing


def to_continue(found: Mapping[str, Standing], last: str) -> str | None:
    """The first unfinished lesson from the last one opened onwards, or else from the start."""
    titles = list(found)
    at = titles.index(last) if last in titles else 0
    return next((x for x in titles[at:] + titles[:at] if not found[x].finished), None)
