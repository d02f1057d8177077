"""Who handed in what: the files set beside each other, and beside the class list."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from nnsim.language import tr
from nnsim.project.lessons.variants import plain_id
from nnsim.teaching.class_lists.students import ClassList, Student

from .crediting.copies import flag_duplicates, flag_essays
from .crediting.entry import Entry
from .crediting.owners import entries
from .crediting.resubmissions import flag_late, settle_attempts
from .submissions import Submission


@dataclass(frozen=True)
class Row:
    """A file, or a student who handed none in."""

    submission: Submission
    owner: Student | None = None  # None while nobody can be credited with it
    sender: Student | None = None  # who handed it in, as its path says; with no id if not listed
    late: bool = False
    superseded: bool = False  # by a later attempt, which counts instead
    flags: Mapping[str, str] = field(default_factory=dict)  # the file's own, and those found here
    alike: tuple[str, ...] = ()  # the keys of files that it may share work with
    attempts: tuple[str, ...] = ()  # the keys of its owner's other files that could count instead
    counts: bool = False  # its marks are its owner's grade; true of at most one row of theirs
    senders: tuple[Student, ...] = ()  # those on the list who may have handed it in

    @cached_property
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
        found = entries(self.submissions, self.class_list, self.owners)
        settle_attempts(found, self.chosen)
        flag_late(found, self.class_list)
        flag_duplicates(found)
        flag_essays(found)
        students = self.class_list.students if self.class_list else ()
        return (*map(_row, found), *_missing(students, found))

    def adding(self, submissions: Sequence[Submission]) -> "Register":
        """As a later batch. Files that it holds already are passed over."""
        held = {each.key for each in self.submissions}
        batch = max((each.batch + 1 for each in self.submissions), default=0)
        new = (replace(each, batch=batch) for each in submissions if each.key not in held)
        return replace(self, submissions=(*self.submissions, *new))


def _row(entry: Entry) -> Row:
    path, sender = entry.sender, entry.listed
    if path and not sender:
        name = entry.senders[0].name if entry.senders else path.name
        sender = Student("", name, site_id=path.number)
    return Row(
        entry.submission,
        owner=entry.owner,
        sender=sender,
        late="late" in entry.flags,
        superseded=entry.superseded,
        flags=entry.flags,
        alike=tuple(entry.alike),
        attempts=entry.attempts,
        counts=entry.counts,
        senders=entry.senders,
    )


def _missing(students: Sequence[Student], found: Sequence[Entry]) -> Iterator[Row]:
    """Not those who handed in a file that is still nobody's."""
    seen = {x.owner or x.listed for x in found}
    namesakes = defaultdict(set)
    for entry in found:
        if entry.sender and not entry.owner and not entry.listed:
            namesakes[entry.senders].add(entry.sender.who)
    doubtful = set[Student]()
    for group, senders in namesakes.items():
        unseen = set(group) - seen
        (seen if len(senders) >= len(unseen) else doubtful).update(unseen)
    with_their_id = {plain_id(x.submission.student) for x in found if x.is_anothers}
    for student in (x for x in students if x not in seen):
        words = tr("No file has this id.")
        if student in doubtful:
            words = tr("No file is known to be theirs, but one came from a student of this name.")
        elif with_their_id.intersection(map(plain_id, (student.id, *student.aliases))):
            words = tr("They handed nothing in. Somebody else handed in a file with this id.")
        yield Row(Submission(None, student.id), student, flags={"missing": words})
