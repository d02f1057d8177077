"""Who handed in what: the files set beside each other, and beside the class list."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.students import ClassList, Student

from .handins import hand_ins
from .submissions import Submission, examine


@dataclass(frozen=True)
class Row:
    """A file, or a student who handed none in."""

    submission: Submission
    owner: Student | None = None  # None while nobody can be credited with it
    sender: Student | None = None  # who handed it in, as its path says
    late: bool = False
    superseded: bool = False  # by a later attempt, which counts instead
    flags: Mapping[str, str] = field(default_factory=dict)  # the file's own, and those found here
    alike: tuple[str, ...] = ()  # the keys of files that it may share work with
    attempts: tuple[str, ...] = ()  # the keys of its owner's other files that could count instead
    counts: bool = False  # its marks are its owner's grade; true of at most one row of theirs

    @property
    def key(self) -> str:
        return self.submission.key

    @property
    def name(self) -> str:
        """Its owner's, or else its sender's."""
        return next((x.name for x in (self.owner, self.sender) if x and x.name), "")


@dataclass(frozen=True, eq=False)
class Register:
    submissions: tuple[Submission, ...] = ()
    class_list: ClassList | None = None
    owners: Mapping[str, str] = field(default_factory=dict)  # ids that a marker gave, by key
    chosen: tuple[str, ...] = ()  # the keys of attempts that a marker chose; the last prevails

    @cached_property
    def rows(self) -> tuple[Row, ...]:
        """The files in order, and then the students who are missing."""
        rows = [self._row(each, flags) for each, flags in _with_duplicates(self.submissions)]
        seen = {row.owner for row in rows}
        students = self.class_list.students if self.class_list else ()
        missing = {"missing": tr("No file has this id.")}
        rows += [Row(Submission(None, x.id), x, flags=missing) for x in students if x not in seen]
        return tuple(rows)

    def _row(self, submission: Submission, flags: dict[str, str]) -> Row:
        student = self.owners.get(submission.key, submission.student)
        owner = Student(student) if student else None
        if student and self.class_list and (owner := self.class_list.find(student)) is None:
            flags["unknown_id"] = tr("This id is not on the class list.")
        return Row(submission, owner, flags=flags, counts=bool(owner and submission.grades))

    def with_owner(self, key: str, student: str) -> "Register":
        return replace(self, owners={**self.owners, key: student})

    def with_attempt(self, key: str) -> "Register":
        """That file counts, of all its owner's."""
        return replace(self, chosen=(*(x for x in self.chosen if x != key), key))

    def adding(self, submissions: Sequence[Submission]) -> "Register":
        """As a later batch. Files that it holds already are passed over."""
        held = {each.key for each in self.submissions}
        batch = max((each.batch + 1 for each in self.submissions), default=0)
        new = (replace(each, batch=batch) for each in submissions if each.key not in held)
        return replace(self, submissions=(*self.submissions, *new))


def mark(
    lab: Lesson,
    place: Path,
    roster: Sequence[str] = (),
    progress: Callable[[float], None] = lambda share: None,
    besides: Sequence[Path] = (),
) -> list[Submission]:
    """The automatic marks of a folder or a zip, each with all its flags."""
    class_list = ClassList(tuple(map(Student, roster))) if roster else None
    register = Register(tuple(examine(lab, hand_ins(place, besides), progress)), class_list)
    return [replace(row.submission, flags=dict(row.flags)) for row in register.rows]


def _with_duplicates(
    submissions: tuple[Submission, ...],
) -> list[tuple[Submission, dict[str, str]]]:
    likenesses: list[tuple[str, Callable[[Submission], object]]] = [
        (tr("The same file as {files}."), lambda x: x.copy and x.digest),
        (tr("The same id as {files}."), lambda x: plain_id(x.student)),
        (tr("Begun as a copy of the same work as {files}."), lambda x: x.copy),
    ]
    flagged = [(each, dict(each.flags)) for each in submissions]
    for words, key in likenesses:
        groups = defaultdict(list)
        for each, flags in flagged:
            if value := key(each):
                groups[value].append((each, flags))
        for group in (x for x in groups.values() if len(x) > 1):
            for each, flags in group:
                files = ", ".join([x.name for x, _ in group[:4] if x is not each][:3])
                if len(group) > 4:
                    files = tr("{files} and {count:,} more", files=files, count=len(group) - 4)
                flags.setdefault("duplicate", words.format(files=files))
    return flagged
