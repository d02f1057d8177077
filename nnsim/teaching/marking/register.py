"""Who handed in what: the files set beside each other, and beside the class list."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property

from nnsim.language import tr
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.students import ClassList, Student

from .submissions import Submission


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

    @property
    def key(self) -> str:
        return self.submission.key


@dataclass(frozen=True, eq=False)
class Register:
    submissions: tuple[Submission, ...] = ()
    class_list: ClassList | None = None
    owners: Mapping[str, str] = field(default_factory=dict)  # ids that a marker gave, by key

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
        return Row(submission, owner, flags=flags)

    def with_owner(self, key: str, student: str) -> "Register":
        return replace(self, owners={**self.owners, key: student})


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
