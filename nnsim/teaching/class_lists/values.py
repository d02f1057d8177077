"""What a column holds, told by its values."""

import re
from collections.abc import Callable, Sequence
from itertools import pairwise

from nnsim.project.importing.dates import is_date
from nnsim.project.lessons.variants import plain_id

_EMAIL = re.compile(r"[^@\s,;]+@[^@\s,;]+")
_CODE = re.compile(r"\w[\w./-]{0,39}")
_DECIMAL = re.compile(r"\d+[.,]\d+")
_POWER = re.compile(r"(\d)[.,](\d+)[eE]\+(\d\d?)")
_ROUNDED = re.compile(r"\d([.,]\d+)?e\+\d+", re.IGNORECASE)
_FORMATTED = re.compile(r"(\d{1,3}(?:,\d{3})+)(?:\.00?)?|(\d{3,})[.,]00?")


def without_format(cell: str) -> str:
    """7001, which a spreadsheet or a script has written as 7,001, 7001.0 or 7.001E+03."""
    if (power := _POWER.fullmatch(cell)) and len(power[2]) == int(power[3]):  # no digit is lost
        return power[1] + power[2]
    found = _FORMATTED.fullmatch(cell)
    return (found[1] or found[2]).replace(",", "") if found else cell


def is_rounded(cell: str) -> bool:
    """A long number, of which a spreadsheet has left only 1.23E+11."""
    return bool(_ROUNDED.fullmatch(cell))


def is_email(cell: str) -> bool:
    return bool(_EMAIL.fullmatch(cell))


def is_decimal(cell: str) -> bool:
    return bool(_DECIMAL.fullmatch(cell))


def has_digit(cell: str) -> bool:
    return any(map(str.isdigit, cell))


def is_code(cell: str) -> bool:
    """Such as 7001 or s1."""
    if not _CODE.fullmatch(cell) or is_decimal(cell) or not has_digit(cell):
        return False
    # An id such as 2024-17 would pass for a month.
    return not (is_date(cell) and len(re.findall(r"[^\W_]+", cell)) > 2)


def is_long_code(cell: str) -> bool:
    """Too long for points, a row's number or a group."""
    return is_code(cell) and len(cell) > 3 and sum(map(str.isdigit, cell)) > 1


def could_be_id(cell: str) -> bool:
    return is_email(cell) or is_code(cell)


def identifies(cell: str) -> bool:
    return is_email(cell) or is_long_code(cell)


def is_wordy(cell: str) -> bool:
    """As a name is."""
    return sum(map(str.isalpha, cell)) > 2 * sum(map(str.isdigit, cell)) and "@" not in cell


def mostly(test: Callable[[str], object], cells: Sequence[str]) -> bool:
    """Of those that are filled."""
    filled = [cell for cell in cells if cell]
    return 2 * sum(1 for cell in filled if test(cell)) > len(filled)


def all_differ(cells: Sequence[str]) -> bool:
    filled = [plain_id(cell) for cell in cells if cell]
    return len(set(filled)) == len(filled)


def counts_rows(cells: Sequence[str]) -> bool:
    """1, 2, 3, …"""
    if not all(cell.isdecimal() and len(cell) < 5 for cell in cells):
        return False
    numbers = list(map(int, cells))
    return numbers[0] <= 1 and all(a < b for a, b in pairwise(numbers))
