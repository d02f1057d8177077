"""The folder of progress. A lesson's is an ordinary file, and none is written over unread."""

import hashlib
import shutil
from contextlib import suppress
from os.path import lexists
from pathlib import Path
from typing import NamedTuple

from nnsim.core.errors import NnsimError, refusal
from nnsim.language import tr
from nnsim.project.atomic import digest, replacing
from nnsim.project.file.reader import read_work, saved_bytes
from nnsim.project.file.schema import SUFFIX
from nnsim.project.file.writer import write_work
from nnsim.project.lessons.attempts import begin, parts_of
from nnsim.project.lessons.course import course
from nnsim.project.lessons.work import Work

from .revisions import brought_into

PROGRESS_SUFFIX = ".nnsim-progress"  # of the one file that carries it all


class Resumed(NamedTuple):
    work: Work
    seen: str  # the digest of the kept file, which this work may replace
    news: str = ""  # why it is not all as it was left


def name_of(title: str) -> str:
    """Without its number, which changes when a lesson is put before it."""
    return title.partition(". ")[2]


def make_folder(folder: Path) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        text = tr("The folder {folder} could not be made: {strerror}.")
        raise NnsimError(text.format(folder=folder, strerror=error.strerror)) from error


def put(path: Path, content: bytes) -> None:
    make_folder(path.parent)
    with replacing(path) as stream:
        stream.write(content)


def files_in(folder: Path) -> list[Path]:
    with suppress(OSError):
        return sorted(folder.glob(f"[!.]*{SUFFIX}"))
    return []


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.lessons, self.aside = folder / "lessons", folder / "set aside"
        self.slips, self._last = folder / "slips.json", folder / "last.txt"

    def path(self, title: str) -> Path:
        return self.lessons / f"{name_of(title)}{SUFFIX}"

    @property
    def last(self) -> str:
        """The title of the lesson that was last opened, if any."""
        with suppress(NnsimError):
            name = saved_bytes(self._last, 2**20).decode(errors="replace")
            return next((title for title in course() if name_of(title) == name), "")
        return ""

    def note_last(self, title: str) -> None:
        with suppress(NnsimError):  # it is no work, and keeping that will say what is wrong
            put(self._last, name_of(title).encode())

    def resume(self, title: str) -> Resumed:
        """Today's lesson with the kept work. A file that cannot all be used is set aside."""
        lesson, path = parts_of(read_work(course()[title]))[0], self.path(title)
        if not lexists(path):
            return Resumed(begin(lesson), "")
        seen = digest(path)  # first, so that a change during the reading is noticed
        try:
            work, whole = brought_into(lesson, read_work(path))
        except NnsimError as error:
            work = begin(lesson)
            news = tr("Your kept work could not be read, so this lesson begins afresh.")
            news += f"\n\n{error}"
        else:
            if whole:
                return Resumed(work, seen)
            news = tr(
                "This lesson has changed since you worked on it. Your work on the tasks that are "
                "the same is still here."
            )
        try:
            self.set_aside_file(path)
        except NnsimError:
            return Resumed(work, "", news)  # so `keep` will not write over it either
        where = tr("The earlier file is on the course page, under Set aside.")
        return Resumed(work, seen, f"{news}\n\n{where}")

    def keep(self, title: str, work: Work, seen: str) -> tuple[str, bool]:
        """The new digest, and whether another window's work had to be set aside first."""
        path = self.path(title)
        if clashes := lexists(path) and (not seen or digest(path) != seen):
            self.set_aside_file(path)
        make_folder(self.lessons)
        write_work(work, path)
        return digest(path), clashes

    def set_aside_file(self, path: Path) -> None:
        self.set_aside(path.stem, saved_bytes(path))

    def set_aside(self, name: str, content: bytes) -> None:
        """Named by its content, so that it replaces nothing and is there only once."""
        put(self.aside / f"{name} ({hashlib.sha256(content).hexdigest()[:8]}){SUFFIX}", content)

    def others(self) -> list[Path]:
        """What was set aside, and the work on lessons that the course no longer has."""
        present = set(map(self.path, course()))
        return [*files_in(self.aside), *(x for x in files_in(self.lessons) if x not in present)]

    def forget(self, title: str) -> None:
        try:
            self.path(title).unlink(missing_ok=True)
        except OSError as error:
            raise _not_deleted(error) from error

    def clear(self) -> None:
        try:
            if lexists(self.folder):
                shutil.rmtree(self.folder)
        except OSError as error:
            raise _not_deleted(error) from error


def _not_deleted(error: OSError) -> NnsimError:
    return refusal(
        "{path} could not be deleted: {reason}. Delete it by hand, or ask whoever looks after "
        "this computer.",
        path=error.filename,
        reason=error.strerror or error,
    )
