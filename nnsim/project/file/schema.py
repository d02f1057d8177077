"""What every .nnsim file is made of. docs/files.md describes it."""

from typing import Any

import msgspec

FORMAT = "nnsim"
VERSION = 2  # the newest. A file is written with the lowest that holds it
SUFFIX = ".nnsim"
MARKS_SUFFIX = ".nnmarks"  # of saved marking

# The keys of one of the core's settings classes, which checks them itself.
Settings = dict[str, Any]


class Entry(msgspec.Struct, forbid_unknown_fields=True, kw_only=True):
    pass


class Packed(Entry, kw_only=True):
    shape: tuple[int, int]
    type: str
    packed: str


Rows = list[list[float]]
Matrix = Rows | Packed


class Envelope(Entry, kw_only=True):
    """The keys of every file. The others belong to its kind of document."""

    format: str
    version: int
    notes: str = ""
    views: list[str] = []
    lesson: Settings | None = None  # a LessonEntry, which lesson.py reads
    attempt: Settings | None = None
