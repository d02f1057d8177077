"""What the text of one cell means: a number, a gap or a word."""

import math
import re
import unicodedata
from collections.abc import Iterable
from dataclasses import dataclass

from nnsim.core.limits import MAX_NAME
from nnsim.text.notation import exact

_GAPS = frozenset({"", "?", "na", "n/a", "n.a.", "nan", "-nan", "null", "<na>", "\\n"})
# A spreadsheet's error in any language: #WERT!, #¿NOMBRE?, #Н/Д, Err:502, or a row of #.
_ERROR = re.compile(r"#[^\s\d][^#]{0,30}[!?]|#[^\W\d]/[^\W\d]|#nv|#{3,}|[^\W\d]{3,9} ?: ?5\d\d")
# Among words these are labels like any other, as in a column of + and −, or of #tags.
_GAPS_AMONG_NUMBERS = frozenset({"-", "--", "–", "—", "−", ".", "..", "none", "missing"})
_BARE_ERROR = re.compile(r"#[^\s\d][^#\s]{0,30}")

_SIGNS = str.maketrans("−–—’⁄", "---'/")
_PLAIN = re.compile(r"[+-]?([0-9]+([.,][0-9]*)?|[.,][0-9]+)([eEdD][+-]?[0-9]+)?")
_EITHER = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,])[0-9]{3}")
_GROUPED = re.compile(r"([+-]?[1-9][0-9]{0,2}([.,' ])[0-9]{3}(?:\2[0-9]{3})*)(?:([.,])([0-9]+))?")
_MEASURE = re.compile(r"([+−-]?)([$€£¥]?) ?([+−-]?[0-9.,' ]*[0-9]) ?([%$€£¥]|°?[^\W\d]{1,4}|°)?")
_LONGEST = 400
LONGEST_NAME = MAX_NAME // 2 - 10  # so that column=label fits, with a number to tell it apart


@dataclass(frozen=True)
class Number:
    value: float
    mark: str = ""  # the decimal mark that this spelling proves, if any
    either: str = ""  # the mark in 1,234 or 1.234, which could be decimal or part thousands


def number(text: str, comma: bool = False) -> Number | None:
    """`comma` decides only 1,234 and 1.234; every other spelling speaks for itself."""
    if len(text) > _LONGEST:
        return None
    if not text.isascii():
        # NFKC mends full-width digits and narrow spaces, but would make 10² into 102.
        if any(unicodedata.category(letter) == "No" for letter in text):
            return None
        text = unicodedata.normalize("NFKC", text).translate(_SIGNS)
    text = text.strip()
    if either := _EITHER.fullmatch(text):
        decimal = (either[1] == ",") == comma
        return Number(float(text.replace(either[1], "." if decimal else "")), either=either[1])
    if _PLAIN.fullmatch(text):
        value = float(text.replace(",", ".").lower().replace("d", "e"))
        mark = "," if "," in text else "." if "." in text else ""
        fortran = "d" in text.lower()
        return Number(value, mark) if math.isfinite(value) and (mark or not fortran) else None
    if (grouped := _GROUPED.fullmatch(text)) and grouped[2] != grouped[3]:
        value = float(f"{grouped[1].replace(grouped[2], '')}.{grouped[4] or 0}")
        return Number(value, grouped[3] or {",": ".", ".": ","}.get(grouped[2], ""))
    return None


def measure(text: str, comma: bool) -> tuple[Number, str] | None:
    """The number and the unit of 12%, $5 or 1.7 m."""
    match = _MEASURE.fullmatch(text) if len(text) <= _LONGEST else None
    found = match and number(match[1] + match[3], comma)
    return (found, match[2] + (match[4] or "")) if match and found else None


def is_number(text: str) -> bool:
    return number(text) is not None


def is_gap(text: str, among_numbers: bool = True) -> bool:
    folded = text.strip().casefold()
    if folded in _GAPS or _ERROR.fullmatch(folded):
        return True
    return among_numbers and (folded in _GAPS_AMONG_NUMBERS or bool(_BARE_ERROR.fullmatch(folded)))


def tidy(text: str) -> str:
    """Without stray spaces or unseen characters, and with one spelling of each accent."""
    text = " ".join(unicodedata.normalize("NFC", text).split())
    if text.isprintable():
        return text
    joiners = "\u200c\u200d"  # part of the spelling of emoji and of Persian
    return "".join(letter for letter in text if letter.isprintable() or letter in joiners).strip()


def shortened(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[: length - 1]}…"


def as_name(text: str) -> str:
    """Fit to name a column."""
    return shortened(tidy(text), LONGEST_NAME)


def written(value: float) -> str:
    return exact(value)


def numbers_in(cells: Iterable[str]) -> dict[str, Number]:
    """The numbers among `cells`, with or without a unit, by their text."""
    found = {}
    for cell in dict.fromkeys(cells):
        if plain := number(cell):
            found[cell] = plain
        elif measured := measure(tidy(cell), False):
            found[cell] = measured[0]
    return found
