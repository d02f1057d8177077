"""Whether a typed number is a value, sensibly rounded."""

from decimal import Decimal
from math import inf

from .decimals import ASCII_SIGNS, with_point
from .typed_numbers import parse_number

EXACT = 1e-9
NEAR = 0.02  # the relative error that rounding the intermediate results can cause


def _digits(text: str) -> tuple[int, float]:
    """The number of significant digits, and the place value of the last. A fraction is exact."""
    plain = with_point("".join(text.split()).translate(ASCII_SIGNS))
    if "/" in plain:
        return 0, 0.0
    _, digits, exponent = Decimal(plain).as_tuple()
    return len(digits), 10.0 ** min(int(exponent), 0)


def rounds_to(text: str, value: float) -> bool:
    """Rounded or cut off, to as little as one significant digit."""
    miss, unit = abs(parse_number(text) - value), _digits(text)[1]
    return miss <= EXACT * max(1, abs(value)) or miss < min(unit * (1 - 1e-6), abs(value) / 2)


def agrees(text: str, value: float, within: float = inf) -> bool:
    """Exact, or rounded to two significant digits or more. It may miss by at most `within`."""
    miss = abs(parse_number(text) - value)
    if miss <= EXACT * max(1, abs(value)):
        return True
    allowed = abs(value) * (0.05 if _digits(text)[0] > 1 else 0.01)
    return rounds_to(text, value) and miss <= min(allowed, within)


def is_near(text: str, value: float, within: float = inf) -> bool:
    """Within `NEAR` of `value`, unless that has so few decimals that nothing needed rounding."""
    short = abs(value - round(value, 3)) <= EXACT
    return not short and abs(parse_number(text) - value) <= min(NEAR * abs(value), within)
