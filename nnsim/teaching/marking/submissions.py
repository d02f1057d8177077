"""Marking handed-in files against the teacher's lab. No stored score is trusted: there is none."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from nnsim.core.errors import NnsimError, quoted
from nnsim.language import tr
from nnsim.project.file.reader import parse_work
from nnsim.project.lessons.attempts import start_for, variant_stamp
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Attempt, Lesson
from nnsim.project.lessons.locks import broken
from nnsim.project.lessons.questions import Grade
from nnsim.project.lessons.variants import plain_id
from nnsim.project.lessons.work import Work
from nnsim.text.notation import listed
from nnsim.text.precision import usual_digits

from .editions import are_other_editions, what_to_use
from .handins import HandIn, hand_ins


@dataclass
class Submission:
    file: HandIn | None  # None for a student who handed nothing in
    student: str = ""
    grades: list[Grade] = field(default_factory=list)  # empty where it could not be marked
    flags: dict[str, str] = field(default_factory=dict)  # a message for each kind
    copy: str = ""
    digest: bytes = b""

    @property
    def name(self) -> str:
        return self.file.name if self.file else ""

    @property
    def key(self) -> str:
        """Tells it from every other row, in this marking and in another marker's."""
        return f"{self.name}#{self.digest.hex()[:16]}" if self.file else self.student

    def points(self, lab: Lesson) -> list[float | None]:
        """For each task; None where a person has still to mark it."""
        pairs = zip(self.grades, lab.tasks, strict=False)
        return [None if g.share is None else round(g.share * task.points, 2) for g, task in pairs]

    def total(self, lab: Lesson) -> float | None:
        return round(sum(x or 0.0 for x in self.points(lab)), 2) if self.grades else None


@usual_digits()
def mark(
    lab: Lesson,
    place: Path,
    roster: Sequence[str] = (),
    progress: Callable[[float], None] = lambda share: None,
    besides: Sequence[Path] = (),
) -> list[Submission]:
    """`besides` are the teacher's own files, which may lie in the same folder."""
    own = {path.resolve() for path in besides}
    files = [each for each in hand_ins(place) if (place / each.name).resolve() not in own]
    submissions = []
    for done, file in enumerate(files):
        progress(done / len(files))
        submissions.append(_submission(lab, file))
    _flag_duplicates(submissions)
    return submissions + _against_roster(submissions, roster)


def _is_the_lab(lab: Lesson, theirs: Lesson | None) -> bool:
    """The teacher may have corrected the title or the wording since handing it out."""
    if theirs is None or theirs.part_numbers != lab.part_numbers:
        return False
    if are_other_editions(lab, theirs):
        return False
    same_kind = theirs.parts[0].start.kind == lab.parts[0].start.kind
    return same_kind and (theirs.title == lab.title or theirs.tasks[0].text == lab.tasks[0].text)


def _submission(lab: Lesson, file: HandIn) -> Submission:
    result = Submission(file)
    try:
        content = file.read()
        work = parse_work(content, history=False)
    except NnsimError as error:
        result.flags["unreadable"] = str(error)
        return result
    attempt = work.attempt or Attempt()
    result.student, result.copy = attempt.student, attempt.copy
    result.digest = hashlib.sha256(content).digest()
    if (theirs := work.lesson) is None:
        result.flags["other_lab"] = tr("It holds no lab.")
        return result
    if not _is_the_lab(lab, theirs):
        other = tr("It holds {title}, with other tasks.", title=quoted(theirs.title))
        result.flags["other_lab"] = what_to_use(theirs) or other
        return result
    if not attempt.student:
        result.flags["no_id"] = tr("It has no student id.")
    grader = Grader(lab, attempt, work.document)
    if lab.varies and not attempt.student:
        result.grades = [Grade(0.0, False, tr("no id, and so no variant"))] * len(lab.tasks)
        return result
    result.grades = [grader.grade(task) for task in range(len(lab.tasks))]
    result.flags |= _tampering(grader, theirs)
    return result


def _tampering(grader: Grader, theirs: Lesson) -> dict[str, str]:
    lab, attempt = grader.lesson, grader.attempt
    flags: dict[str, str] = {}
    data: set[int] = set()
    locks: set[str] = set()
    if lab.varies and attempt.variant != variant_stamp(attempt.student):
        flags["wrong_variant"] = tr("The work began with another id's numbers.")
    for number, part in enumerate(lab.parts):
        start, own = start_for(part, attempt.student), theirs.parts[number]
        if set(own.vary) != set(part.vary):
            flags["wrong_variant"] = tr("Its numbers do not vary as the lab's do.")
        if set(part.locked) - set(own.locked):
            locks.add(tr("the list of locks"))
        if theirs.feedback and not lab.feedback:
            locks.add(tr("feedback"))
        tasks = [task for task, k in enumerate(lab.part_numbers) if k == number]
        pairs = [(start, x) for task in tasks for x in grader.networks(task)]
        for set_as, document in {(part.start, own.start), *pairs}:
            has_samples = document.samples is not None
            # A Hopfield network's memories are the student's to change, unless they are locked.
            is_set = "data" in part.locked or (has_samples and not part.own_data)
            if is_set and broken(set_as, document, ["data"]):
                if has_samples and part.vary and not broken(part.start, document, ["data"]):
                    flags["wrong_variant"] = tr("It has the lab's own numbers, and not this id's.")
                else:
                    data.add(number + 1)
            others = [name for name in part.locked if name != "data"]
            locks.update(broken(set_as, document, others))
    if data and "wrong_variant" not in flags:
        text = tr("The data differs from the lab's.")
        if len(lab.parts) > 1:
            parts = listed(map(str, sorted(data)))
            text = tr("The data differs from the lab's in part {parts}.", parts=parts)
        flags["changed_data"] = text
    if locks:
        names = listed(sorted(locks), 9)
        flags["changed_locked"] = tr("Changed although locked: {locks}.", locks=names)
    return flags


def _flag_duplicates(submissions: list[Submission]) -> None:
    likenesses: list[tuple[str, Callable[[Submission], object]]] = [
        (tr("The same file as {files}."), lambda x: x.copy and x.digest),
        (tr("The same id as {files}."), lambda x: plain_id(x.student)),
        (tr("Begun as a copy of the same work as {files}."), lambda x: x.copy),
    ]
    for words, key in likenesses:
        groups = defaultdict(list)
        for each in submissions:
            if value := key(each):
                groups[value].append(each)
        for group in (x for x in groups.values() if len(x) > 1):
            for each in group:
                files = ", ".join([x.name for x in group[:4] if x is not each][:3])
                if len(group) > 4:
                    files = tr("{files} and {count:,} more", files=files, count=len(group) - 4)
                each.flags.setdefault("duplicate", words.format(files=files))


def _against_roster(submissions: list[Submission], roster: Sequence[str]) -> list[Submission]:
    """Flag the ids that are not on it. Returns a row for each student who is missing."""
    listed_ids, seen = set(map(plain_id, roster)), {plain_id(x.student) for x in submissions}
    for each in submissions:
        if roster and each.student and plain_id(each.student) not in listed_ids:
            each.flags["unknown_id"] = tr("This id is not on the class list.")
    missing = (student for student in roster if plain_id(student) not in seen)
    return [Submission(None, x, flags={"missing": tr("No file has this id.")}) for x in missing]


def opened(lab: Lesson, file: HandIn) -> Work:
    """A submission to look through, with the teacher's own tasks and answers beside it."""
    work = parse_work(file.read())
    if not _is_the_lab(lab, work.lesson):
        return work
    return replace(work, lesson=replace(lab, feedback=True, handout=True))
