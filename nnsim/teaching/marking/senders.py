"""Who handed a file in, as Moodle and Canvas write it into the file's path."""

import re
import unicodedata
from contextlib import suppress
from typing import NamedTuple

from nnsim.project.file.schema import SUFFIX

# A folder, or the start of a file's name.
_MOODLE = re.compile(r"(?P<name>.*?)_(?P<number>\d{1,20})_assignsubmission_(?P<kind>[a-z\d]+)")
_CANVAS = re.compile(
    r"(?:(?P<name>[^\s.]+?)_)??(?P<late>(?:LATE|late)_)?(?P<number>\d{1,20}|anon_[A-Za-z\d]{5})_"
    r"(?:(?P<upload>[1-9]\d{0,19})_.+|(?:text|link)\.html)"
)
_LONGEST = 1000  # characters of one name in a path; no system makes longer ones


class Sender(NamedTuple):
    site: str  # "moodle" or "canvas"
    name: str  # Canvas runs it together, as familygiven. Empty where the site hides it
    number: str  # Moodle's for a participant, or Canvas's for a user
    late: bool = False
    upload: int = 0  # Canvas's number for the file, which grows with time
    typed: bool = False  # it is a text that was typed into the site, and no file of theirs

    @property
    def who(self) -> tuple[str, str]:
        return self.site, self.number

    @property
    def is_certain(self) -> bool:
        """Not so for lab_1_2_final.nnsim, which only looks like a name from Canvas."""
        if self.site == "moodle" or self.number.startswith("anon"):
            return True
        is_long = len(self.number) > 2 and (self.upload > 999 or self.typed or self.late)
        return is_long and self.name == self.name.lower() and bool(self.name or self.late)


def _as_meant(path: str) -> str:
    """A zip that does not say that its names are UTF-8 is read in the code page of DOS."""
    with suppress(UnicodeError):
        path = path.encode("cp437").decode()
    return unicodedata.normalize("NFC", path)


def _named_by(part: str) -> Sender | None:
    if found := _MOODLE.match(part):
        typed = found["kind"] == "onlinetext"
        return Sender("moodle", found["name"].strip(), found["number"], typed=typed)
    if found := _CANVAS.fullmatch(part):
        name, upload = found["name"] or "", int(found["upload"] or 0)
        return Sender("canvas", name, found["number"], bool(found["late"]), upload, not upload)
    return None


def sender_of(path: str) -> Sender | None:
    """The outermost name counts, since a student chooses those within it."""
    parts = [part[:_LONGEST] for part in _as_meant(path).split("/")]
    found = []
    for k, part in enumerate(parts):
        if sender := _named_by(part):
            # Canvas makes no folders. One so named is an unpacked zip, or the teacher's own.
            is_own = sender.site == "moodle" or k + 1 == len(parts) or part[-4:].lower() == ".zip"
            found.append(((not sender.is_certain, not is_own, k), sender))
    return min(found)[1] if found else None


def is_typed_text(path: str) -> bool:
    """What a student typed into the site's own box, and the pictures in it."""
    sender = sender_of(path)
    return bool(sender and sender.typed and sender.is_certain and SUFFIX not in path.lower())
