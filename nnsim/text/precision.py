"""How many digits of a number are shown. The stored number is never rounded."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import lru_cache
from math import floor, isfinite, isnan, log10

USUAL, MOST = 4, 10  # significant digits
CHOICES = (USUAL, 6, 8, MOST)
IN_A_FIELD = 6
NEARLY_ZERO = "≈0"

_chosen = USUAL
_keeps_to_usual = ContextVar("keeps_to_usual", default=False)  # each thread has its own


def choose(digits: int) -> None:
    """What the user wants to see on screen."""
    global _chosen
    _chosen = digits


@contextmanager
def usual_digits() -> Iterator[None]:
    """For a place with no room for more, or for a file, which must not depend on the screen."""
    token = _keeps_to_usual.set(True)
    try:
        yield
    finally:
        _keeps_to_usual.reset(token)


def wanted(digits: int = USUAL) -> int:
    """`digits`, unless the user has asked for more. One or two only ever give a rough size."""
    if _chosen == USUAL or digits <= 2 or _keeps_to_usual.get():
        return digits
    return max(digits, _chosen)


@lru_cache(maxsize=4096)
def rounded(value: float, digits: int) -> str:
    """To so many significant digits, whatever the user has asked for, with a real minus sign."""
    if not isfinite(value):
        return "?" if isnan(value) else "∞" if value > 0 else "−∞"
    if 10 ** (digits - 1) <= abs(value) < 1e6:
        text = f"{value:.0f}"
    else:
        text = f"{value + 0.0:.{digits}g}".replace("e-0", "e-").replace("e+0", "e")
    return text.replace("e+", "e").replace("-", "−")


def shortenings(value: float, digits: int = USUAL) -> Iterator[str]:
    """Ever shorter, for a view to take the first that fits. Only zero is ever written 0."""
    for fewer in range(wanted(digits), 0, -1):
        yield rounded(value, fewer)
    if 0 < abs(value) < 0.05:
        yield NEARLY_ZERO


def with_decimals(value: float, decimals: int) -> str:
    """At most so many, and fewer for a large number. Only zero is ever written 0."""
    short = round(float(value), decimals)
    return NEARLY_ZERO if value and not short else rounded(short, decimals + 1)


def editable(value: float) -> str:
    """For a field: all of a number that someone typed, and the start of one that was computed.

    A field whose text is left as it is must therefore store nothing.
    """
    if abs(value) < 1e15 and value == int(value):
        return str(int(value))
    digits = MOST if _has_at_most(MOST, value) else wanted(IN_A_FIELD)
    return rounded(float(value), digits).replace("−", "-")


def unrounded(typed: Iterable[float], stored: Iterable[float]) -> list[float]:
    """The numbers of a field that holds several. Those left as they were keep all their digits."""
    rest, result = iter(stored), []
    for new in typed:
        old = next(rest, new)
        result.append(old if isfinite(old) and new == float(editable(old)) else new)
    return result


def digits_for_sum(terms: Iterable[float], total: float) -> int:
    """Enough to check the sum by hand. In 6.6542 − 6.6531, the first three digits cancel."""
    inexact = (abs(term) for term in terms if not _has_at_most(USUAL, term))
    return min(wanted() + _cancelled(max(inexact, default=0.0), total), MOST)


def before_and_after(
    old: float, new: float, digits: int = USUAL, most: int = MOST
) -> tuple[str, str]:
    """With two digits of the change. If that takes more than `most`, both are the old number."""
    needed, digits = _cancelled(max(abs(old), abs(new)), new - old) + 2, wanted(digits)
    if needed > max(most, digits):
        return rounded(old, digits), rounded(old, digits)
    return rounded(old, max(needed, digits)), rounded(new, max(needed, digits))


def _has_at_most(digits: int, value: float) -> bool:
    return float(f"{value:.{digits}g}") == value


def _cancelled(large: float, small: float) -> int:
    """By how many decimal places the first digit of `small` follows that of `large`."""
    if not (0 < abs(small) < large and isfinite(large)):
        return 0
    return floor(log10(large)) - floor(log10(abs(small)))


def editable_share(share: float) -> str:
    """20%, with every digit that it has."""
    return f"{editable(round(100 * share, 10))}%"
