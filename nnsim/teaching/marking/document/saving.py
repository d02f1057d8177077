"""Saved marking: a zip that holds all that is needed to go on, on any computer."""

import json
import zipfile
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache, partial
from pathlib import Path

from nnsim.core.errors import NnsimError, place, refusal
from nnsim.core.limits import MAX_SAVED_BYTES
from nnsim.language import tr
from nnsim.project.atomic import replacing
from nnsim.project.file.reader import parse_work, saved_bytes
from nnsim.project.file.schema import MARKS_SUFFIX
from nnsim.project.file.writer import dumps
from nnsim.project.importing.unpacking import open_archive, undamaged, unpacks_gradually
from nnsim.project.lessons.attempts import parts_of
from nnsim.project.lessons.lesson import Lesson
from nnsim.project.lessons.work import Work
from nnsim.teaching.marking.handins import MAX_HAND_INS, MAX_UNPACKED
from nnsim.teaching.marking.markbook import Markbook

from . import index
from .held import Held, holding

_INDEX = "marking.json"


@lru_cache(maxsize=4)
def lab_bytes(lab: Lesson) -> bytes:
    return dumps(Work(lab.parts[0].start, lab)).encode()


def _members(book: Markbook) -> dict[str, bytes]:
    """Each is named for its content, but for the index, which names the others and comes last."""
    submissions = tuple(map(holding, book.register.submissions))
    book = replace(book, register=replace(book.register, submissions=submissions))
    lab = lab_bytes(book.lab)
    members = {index.lab_name(lab): lab}
    if (listed := book.register.class_list) and listed.content:
        members[index.list_name(listed.content)] = listed.content
    for each in submissions:
        if each.file and isinstance(each.file.read, Held):
            members[index.member_name(each)] = each.file.read.packed
    members[_INDEX] = json.dumps(index.entry(book, lab)).encode()
    return members


def write_marking(book: Markbook, path: Path) -> None:
    """If that fails, the old file is as it was."""
    members = _members(book)
    if sum(map(len, members.values())) > MAX_UNPACKED - 2**24:
        raise refusal("Marking can hold {most} GB. Mark fewer files.", most=MAX_UNPACKED >> 30)
    with replacing(path) as stream, zipfile.ZipFile(stream, "w") as archive:
        for name, content in members.items():
            archive.writestr(zipfile.ZipInfo(name), content)


def is_marking(path: Path) -> bool:
    return path.suffix.lower() == MARKS_SUFFIX


def read_marking(path: Path) -> Markbook:
    """Nothing is marked again."""
    with place(path.name or str(path)):
        read = _opened(path)
        saved = index.parse(read(_INDEX))
        with place(tr("its lab")):
            lab = parts_of(parse_work(read(saved.lab)))[0]
        return index.markbook(saved, lab, read)


def _opened(path: Path) -> Callable[[str], bytes]:
    content, other = saved_bytes(path, MAX_UNPACKED), tr("This is not marking that nnsim saved.")
    if not content.startswith(b"PK"):
        raise NnsimError(other)
    archive = open_archive(tr("It"), content, 20 * MAX_HAND_INS, other)
    if _INDEX not in archive.namelist():
        raise NnsimError(other)
    # Members that overlap could add up to far more than the file.
    if sum(x.file_size for x in archive.infolist()) > max(len(content), MAX_SAVED_BYTES):
        raise refusal("It unpacks to over {most:,} MB, the limit.", most=MAX_SAVED_BYTES >> 20)
    return partial(_member, archive)


def _member(archive: zipfile.ZipFile, name: str) -> bytes:
    with undamaged(tr("It")):
        if not unpacks_gradually(member := archive.getinfo(name)):
            raise refusal("It is packed in an unusual way. Save it again with nnsim.")
        with archive.open(member) as stream:
            return stream.read(member.file_size)
