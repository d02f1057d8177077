"""What markers said about one thing, kept so that any two copies of it can be merged.

An opinion is never changed. A correction adds a new one, and names those that it replaces. So an
old copy brings nothing back, and two opinions that knew nothing of each other both stand.
"""

import hashlib
import secrets
from collections.abc import Iterable
from typing import NamedTuple


def bare(text: str) -> str:
    """Without the spaces and quotation marks that a table and a spreadsheet add and drop."""
    return "".join(x for x in text if x.isprintable() and x not in " '\"")


class Opinion(NamedTuple):
    id: str
    marker: str
    text: str = ""  # a comment, or a student's id
    points: float = 0.0
    out_of: float = 0.0  # what the task was worth when they were given

    @classmethod
    def new(cls, marker: str, text: str = "", points: float = 0, out_of: float = 0) -> "Opinion":
        return cls(secrets.token_hex(8), marker, text, float(points), float(out_of))

    @classmethod
    def typed(cls, marker: str, text: str = "", points: float = 0, out_of: float = 0) -> "Opinion":
        """From a table, which knows no history: its value is all that tells it from others."""
        words = hashlib.sha256(bare(text).encode(errors="replace")).hexdigest()[:8] if text else ""
        return cls(f"={points + 0.0:g}{words}", marker, text, float(points), float(out_of))

    @classmethod
    def settling(cls, marker: str, points: float, out_of: float, seen: list[float]) -> "Opinion":
        """From a table that shows a disagreement. It is none of those that it settles."""
        given = cls.typed(marker, "", points, out_of)
        return given._replace(id=given.id + hashlib.sha256(ascii(seen).encode()).hexdigest()[:8])

    def points_of(self, worth: float) -> float | None:
        """The same share of a task whose worth has changed. None if it was a share of nothing."""
        if worth == self.out_of:
            return self.points
        return min(round(self.points / self.out_of * worth, 2), worth) if self.out_of else None


class Opinions(NamedTuple):
    standing: tuple[Opinion, ...] = ()
    replaced: frozenset[str] = frozenset()  # ids

    def __or__(self, other: "Opinions") -> "Opinions":
        replaced = self.replaced | other.replaced
        standing = {x for x in (*self.standing, *other.standing) if x.id not in replaced}
        return Opinions(tuple(sorted(standing, key=lambda x: (x.marker, x))), replaced)

    def after(self, seen: Iterable[Opinion], new: Opinion | None) -> "Opinions":
        """With `new` in place of all that its marker saw, and of their copies in any table."""
        gone = {y.id for x in seen for y in (x, Opinion.typed("", x.text, x.points))}
        return self | Opinions(() if new is None else (new,), frozenset(gone))
