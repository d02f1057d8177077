"""The files in a folder or a zip of handed-in work. One that cannot be read stops nothing."""

import os
import re
import zipfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from nnsim.core.errors import NnsimError
from nnsim.core.limits import MAX_FILE_BYTES
from nnsim.language import tr

from ..tables.unpacking import open_archive, undamaged, unpacks_gradually

MAX_HAND_INS = 5000
MAX_UNPACKED = 4 * 2**30  # bytes, of all the files in zips together
MAX_NESTING = 2  # a course site's zip may hold each student's own
_LITTER = ("__macosx", "thumbs.db", "desktop.ini")


class HandIn(NamedTuple):
    name: str  # its path within what was handed in
    read: Callable[[], bytes]


def hand_ins(place: Path) -> list[HandIn]:
    if not os.access(place, os.R_OK):
        raise NnsimError(
            tr("{place} cannot be read. Name the folder or zip of handed-in files.", place=place)
        )
    search = _Search()
    if place.is_dir():
        for path in _files(place):
            search.add(HandIn(path.relative_to(place).as_posix(), partial(_bytes, path)), 0)
    elif place.suffix.lower() == ".zip":
        search.add_members(
            _open_zip(HandIn(place.name, partial(_bytes, place, MAX_UNPACKED))), "", 1
        )
    else:
        search.add(HandIn(place.name, partial(_bytes, place)), 0)
    if not search.found:
        raise NnsimError(tr("There are no files in {place}.", place=place))
    return sorted(search.found, key=lambda each: in_order(each.name))


def in_order(name: str) -> str:
    """A key under which 2 comes before 10."""
    return re.sub("[0-9]+", lambda digits: digits[0].zfill(20), name.casefold())


def _is_litter(name: str) -> bool:
    """What a system or an editor leaves beside files."""
    return (name.startswith((".", "~$")) and name.strip(".") != "") or name.lower() in _LITTER


def _files(folder: Path) -> Iterator[Path]:
    """A folder that cannot be listed counts as a file, so that it is reported."""
    closed: list[OSError] = []
    for root, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not _is_litter(name)]
        yield from (Path(root, name) for name in names if not _is_litter(name))
    yield from (Path(error.filename) for error in closed)


def _bytes(path: Path, most: int = MAX_FILE_BYTES) -> bytes:
    try:
        if not path.is_file():
            raise NnsimError(tr("It cannot be read as a file."))
        if path.stat().st_size > most:
            raise NnsimError(tr("It is larger than the limit of {most:,} MB.", most=most >> 20))
        return path.read_bytes()
    except OSError as error:
        raise NnsimError(tr("It cannot be read: {strerror}.", strerror=error.strerror)) from error


def _open_zip(packed: HandIn) -> zipfile.ZipFile:
    too_many = tr("{name} holds over {most:,} files.", name=packed.name, most=MAX_HAND_INS)
    return open_archive(packed.name, packed.read(), 4 * MAX_HAND_INS, too_many)


def _member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    if not unpacks_gradually(member):
        raise NnsimError(tr("It is packed in an unusual way. Unpack the zip first."))
    with undamaged(tr("It")), archive.open(member) as stream:
        return stream.read(member.file_size)


def _refuse(reason: str) -> bytes:
    raise NnsimError(reason)


class _Search:
    def __init__(self) -> None:
        self.found: list[HandIn] = []
        self._seen = self._unpacked = 0

    def add(self, each: HandIn, nesting: int) -> None:
        self._seen += 1
        if self._seen > MAX_HAND_INS or self._unpacked > MAX_UNPACKED:
            raise NnsimError(
                tr(
                    "At most {max_hand_ins:,} files, which unpack to {max_unpacked} GB, can be "
                    "marked at a time. Choose fewer.",
                    max_hand_ins=MAX_HAND_INS,
                    max_unpacked=MAX_UNPACKED >> 30,
                )
            )
        if not each.name.lower().endswith(".zip") or nesting >= MAX_NESTING:
            self.found.append(each)
            return
        try:
            archive = _open_zip(each)
        except NnsimError as error:
            self.found.append(HandIn(each.name, partial(_refuse, str(error))))
        else:
            self.add_members(archive, f"{each.name}/", nesting + 1)

    def add_members(self, archive: zipfile.ZipFile, prefix: str, nesting: int) -> None:
        for member in archive.infolist():
            name = member.filename.replace("\\", "/")
            if name.endswith("/") or any(map(_is_litter, PurePosixPath(name).parts)):
                continue
            read = partial(_member, archive, member)
            if member.file_size > MAX_FILE_BYTES:
                read = partial(
                    _refuse,
                    tr(
                        "It unpacks to over {max_file_bytes} MB, the limit.",
                        max_file_bytes=MAX_FILE_BYTES >> 20,
                    ),
                )
            else:
                self._unpacked += member.file_size
            self.add(HandIn(prefix + name, read), nesting)
