"""The keys of marking.json, the part of saved marking that is neither its lab nor a hand-in."""

import hashlib
import json
import math
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import Annotated, Any, get_type_hints

import msgspec

from nnsim.core.errors import NnsimError, place, quoted, refusal, require_range
from nnsim.language import tr
from nnsim.project.file.parsing import convert
from nnsim.project.importing.unpacking import undamaged
from nnsim.project.lessons.lesson import MAX_POINTS, MAX_TEXT, Lesson
from nnsim.teaching.class_lists.reading import parse_class_list
from nnsim.teaching.class_lists.students import MAX_STUDENTS, ClassList, Columns, Student
from nnsim.teaching.marking.handins import MAX_HAND_INS, HandIn
from nnsim.teaching.marking.markbook import Markbook, Topic
from nnsim.teaching.marking.opinions import Opinion, Opinions
from nnsim.teaching.marking.register import Register
from nnsim.teaching.marking.shares import Share
from nnsim.teaching.marking.submissions import Submission

from .held import Held

FORMAT, VERSION = "nnsim marking", 1

# All the fields of a Submission but its file, so that none can be forgotten here.
_PLAIN = {name: kind for name, kind in get_type_hints(Submission).items() if name != "file"}
_Result = msgspec.defstruct("_Result", list(_PLAIN.items()), forbid_unknown_fields=True)


class _File(msgspec.Struct, forbid_unknown_fields=True):
    name: str
    size: Annotated[int, msgspec.Meta(ge=0)] | None  # None if no copy of it is held
    result: dict[str, Any]


class _Said(msgspec.Struct, forbid_unknown_fields=True):
    file: str  # its key
    about: Topic
    task: int  # from 1
    standing: tuple[Opinion, ...]
    replaced: tuple[str, ...]


class _Exported(msgspec.Struct, forbid_unknown_fields=True):
    """A class list that came from a file, and is read again from its copy."""

    member: Annotated[str, msgspec.Meta(pattern=r"^class-list-[0-9a-f]{16}$")]
    name: str
    columns: Columns


class Index(msgspec.Struct, forbid_unknown_fields=True):
    format: str
    version: int
    lab: Annotated[str, msgspec.Meta(pattern=r"^lab-[0-9a-f]{16}\.nnsim$")]
    marker: str
    share: Share
    names_hidden: bool
    class_list: _Exported | Annotated[tuple[Student, ...], msgspec.Meta(max_length=MAX_STUDENTS)]
    files: Annotated[list[_File], msgspec.Meta(max_length=MAX_HAND_INS)]
    said: list[_Said]


def lab_name(content: bytes) -> str:
    return f"lab-{hashlib.sha256(content).hexdigest()[:16]}.nnsim"


def list_name(content: bytes) -> str:
    return f"class-list-{hashlib.sha256(content).hexdigest()[:16]}"


def member_name(submission: Submission) -> str:
    return f"{submission.digest.hex()}.nnsim.gz"


def entry(book: Markbook, lab: bytes) -> object:
    files = []
    for each in book.register.submissions:
        size = each.file.read.size if each.file and isinstance(each.file.read, Held) else None
        files.append(_File(each.name, size, {name: getattr(each, name) for name in _PLAIN}))
    said = [
        _Said(key, topic, task + 1, x.standing, tuple(sorted(x.replaced)))
        for (key, topic, task), x in sorted(book.said.items())
    ]
    own = book.marker, book.share, book.names_hidden
    listed = book.register.class_list or ClassList(())
    exported = _Exported(list_name(listed.content), listed.file_name, listed.columns)
    students = exported if listed.content else listed.students
    return msgspec.to_builtins(Index(FORMAT, VERSION, lab_name(lab), *own, students, files, said))


def parse(content: bytes) -> Index:
    with undamaged(tr("It")):
        raw = json.loads(content, parse_constant=_finite, parse_float=_finite)
    if not isinstance(raw, dict) or raw.get("format") != FORMAT:
        raise refusal("This is not marking that nnsim saved.")
    if isinstance(version := raw.get("version"), int) and version > VERSION:
        raise refusal(
            "The file has format version {version}, and this nnsim reads up to version "
            "{newest}. Open it with a newer nnsim.",
            version=version,
            newest=VERSION,
        )
    with place(tr("It is damaged")):
        saved: Index = convert(raw, Index)
    return saved


def _finite(text: str) -> float:
    if not math.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def markbook(saved: Index, lab: Lesson, read: Callable[[str], bytes]) -> Markbook:
    """`read` gives a member of the file."""
    read = cache(read)  # many may have handed in the same bytes
    submissions = tuple(_submission(each, lab, read) for each in saved.files)
    keys, said = {each.key for each in submissions}, {}
    with place(tr("It is damaged")):
        if len(keys) < len(submissions) or not keys >= {each.file for each in saved.said}:
            raise refusal("Its marks do not fit its files.")
        for task in (*(x.task for x in saved.said), *(k + 1 for k in saved.share.tasks)):
            require_range(tr("The task"), task, 1, len(lab.tasks))
        for each in saved.said:
            for opinion in each.standing:
                require_range(tr("A task's worth"), opinion.out_of, 0, MAX_POINTS)
                require_range(tr("The points"), opinion.points, 0, opinion.out_of)
                require_range(tr("A comment's length"), len(opinion.text), 0, MAX_TEXT)
            opinions = Opinions(each.standing, frozenset(each.replaced))
            said[each.file, each.about, each.task - 1] = opinions
    register = Register(submissions, _class_list(saved.class_list, read))
    book = Markbook(lab, register, said, saved.marker, saved.share, saved.names_hidden)
    return book.with_register(register)


def _class_list(
    saved: _Exported | tuple[Student, ...], read: Callable[[str], bytes]
) -> ClassList | None:
    if isinstance(saved, _Exported):
        return parse_class_list(saved.name, read(saved.member), saved.columns)
    return ClassList(saved) if saved else None


def _submission(saved: _File, lab: Lesson, read: Callable[[str], bytes]) -> Submission:
    with undamaged(tr("It")):
        result = msgspec.convert(saved.result, _Result, str_keys=True)
    each = Submission(None, **msgspec.structs.asdict(result))
    with place(tr("It is damaged")), place(quoted(saved.name)):
        if len(each.grades) not in (0, len(lab.tasks)):
            raise refusal("Its marks do not fit its lab.")
        for task in (*each.answers, *each.predictions, *each.own_words):
            require_range(tr("The task"), task + 1, 1, len(lab.tasks))
        for grade in each.grades:
            require_range(tr("A share"), grade.share or 0, 0, 1)

    def absent() -> bytes:
        raise NnsimError(each.flags.get("unreadable", tr("The marking holds no copy of it.")))

    held = None if saved.size is None else Held(read(member_name(each)), saved.size, each.digest)
    return replace(each, file=HandIn(saved.name, held or absent, modified=each.modified))
