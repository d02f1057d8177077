"""Counts, lists and users' names, as they stand in a sentence."""

import re
from collections.abc import Iterable

from nnsim.language import tr, tr_plural

from .words import NOUNS

NO_BREAK = "\N{NO-BREAK SPACE}"
_POINT = re.compile(r"\((?:[−+-]?[\d.]{1,9}, ){1,3}[−+-]?[\d.]{1,9}\)")


def counted(count: float, noun: str) -> str:
    """3 steps. To be translated, the noun must be in `NOUNS`."""
    return tr_plural(*_forms(noun), count, count=f"{count:,.15g}")


def noun_for(count: float, noun: str) -> str:
    """`counted`, without the number."""
    return tr_plural(*_forms(noun), count, count="").strip()


def _forms(noun: str) -> tuple[str, str]:
    singular = "{count} " + noun
    return singular, NOUNS.get(singular, singular + "s")


def listed(words: Iterable[str], most: int = 4) -> str:
    """a, b and c."""
    *first, last = items = list(words)
    if len(items) > most:
        first, last = items[: most - 1], tr("{count:,} more", count=len(items) - most + 1)
    return tr("{first} and {last}", first=", ".join(first), last=last) if first else last


def with_whole_points(text: str) -> str:
    """No line will end within (5, 7)."""
    return _POINT.sub(lambda found: found[0].replace(" ", NO_BREAK), text)


def with_whole_formulas(text: str) -> str:
    """No line will end within a point, nor beside the sign of z = 0."""
    return with_whole_points(text).replace(" = ", f"{NO_BREAK}={NO_BREAK}")


def one_line(name: str) -> str:
    """A user's name for something, fit for a label."""
    return " ".join("".join(c if c.isprintable() else " " for c in name).split())
