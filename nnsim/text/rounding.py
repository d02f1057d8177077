"""Whether a typed answer is a value, sensibly rounded."""

from decimal import Decimal
from functools import lru_cache
from math import inf
from typing import NamedTuple

from .decimals import ASCII_SIGNS, with_point
from .expressions import parse_answer
from .typed_numbers import is_number

EXACT = 1e-9
NEAR = 0.02  # the relative error that rounding the intermediate results can cause


class _Written(NamedTuple):
    value: float
    digits: int  # significant ones
    unit: float  # the place value of the last


@lru_cache(maxsize=1024)
def _written(text: str) -> _Written:
    """A fraction of whole numbers is exact.

    Any other expression may be made of rounded numbers, so it counts as its value to two digits.
    """
    value, plain = parse_answer(text), with_point("".join(text.split()).translate(ASCII_SIGNS))
    if is_number(text) and "/" in plain and "." not in plain:
        return _Written(value, 0, 0.0)
    if "/" in plain or not is_number(text):
        plain = f"{value:.1e}" if abs(value) < 100 else f"{value:.0f}"
    _, digits, exponent = Decimal(plain).as_tuple()
    return _Written(float(plain), len(digits), 10.0 ** min(int(exponent), 0))


def is_exactly(text: str, value: float) -> bool:
    """But for what floats lose."""
    return abs(parse_answer(text) - value) <= EXACT * max(1, abs(value))


def rounds_to(text: str, value: float) -> bool:
    """Rounded or cut off, to as little as one significant digit."""
    typed, _, unit = _written(text)
    return is_exactly(text, value) or abs(typed - value) < min(unit * (1 - 1e-6), abs(value) / 2)


def agrees(text: str, value: float, within: float = inf) -> bool:
    """Exact, or rounded to two significant digits or more. It may miss by at most `within`."""
    if is_exactly(text, value):
        return True
    allowed = abs(value) * (0.05 if _written(text).digits > 1 else 0.01)
    return rounds_to(text, value) and abs(parse_answer(text) - value) <= min(allowed, within)


def is_near(text: str, value: float, within: float = inf) -> bool:
    """Within `NEAR` of `value`, unless that has so few decimals that nothing needed rounding."""
    short = abs(value - round(value, 3)) <= EXACT
    return not short and abs(parse_answer(text) - value) <= min(NEAR * abs(value), within)


def is_coarse(text: str, value: float) -> bool:
    """Plainly `value` with too few digits, as 0.7 is for 0.7311, and as −2 is not for −1.5."""
    typed, _, unit = _written(text)
    miss = abs(typed - value)
    is_rounded = unit < 1 and miss < unit / 2 * (1 - 1e-6)
    return is_number(text) and rounds_to(text, value) and (is_rounded or miss <= 0.1 * abs(value))
