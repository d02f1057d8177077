"""Numbers that stay fractions for as long as they are exact. A float is a rounded number."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import prod

from nnsim.core.errors import NnsimError
from nnsim.language import tr
from nnsim.text.notation import number, sup

Number = Fraction | float
ZERO, ONE = Fraction(0), Fraction(1)
ROUNDED = "≈"
LARGEST = 1e9
PLACES = 4
_NOISE = 1e-13


def exact(value: float) -> Number:
    """The number that a person meant: 0.1 is 1/10, and the float nearest 1/3 is 1/3."""
    value = float(value)
    if not abs(value) <= LARGEST:
        raise NnsimError(
            tr(
                "{value} is too large to work with on paper. Use smaller numbers.",
                value=number(value),
            )
        )
    decimal = Decimal(f"{value:.13g}")
    if len(decimal.as_tuple().digits) <= 9:
        return Fraction(decimal)
    near = Fraction(value).limit_denominator(1000)
    return near if abs(near - value) <= _NOISE * max(1, abs(value)) else value


def times(*factors: Number) -> Number:
    """An exact 0 makes the product exact, whatever else was rounded."""
    if any(isinstance(each, Fraction) and not each for each in factors):
        return ZERO
    result: Number = prod(factors, start=ONE)
    # Digits can treble with each step, and these are already too many to print.
    return float(result) if isinstance(result, Fraction) and result.denominator > 1e40 else result


def total(terms: Iterable[Number]) -> Number:
    result: Number = ZERO
    for term in terms:
        result += term
    return result


def are_simple(values: Iterable[Number], most: int) -> bool:
    return all(isinstance(each, Fraction) and each.denominator <= most for each in values)


class Writer:
    """Writes numbers, with ≈ before any that it cannot write in full."""

    def __init__(self, fractions: bool) -> None:
        self._fractions = fractions

    def __call__(self, value: Number) -> str:
        text = self._in_full(abs(value)) if isinstance(value, Fraction) else None
        if text is not None:
            return "−" * (value < 0) + text
        size = abs(float(value))
        return ROUNDED + ("0" if size < _NOISE else "−" * (value < 0) + _rounded(size))

    def _in_full(self, size: Fraction) -> str | None:
        top, bottom = size.numerator, size.denominator
        if size > LARGEST:
            return None
        if bottom == 1:
            return str(top)
        fraction = f"{top}/{bottom}" if bottom <= 10_000 else None
        decimal = f"{Decimal(top) / bottom:f}" if 10**6 % bottom == 0 else None
        return (fraction or decimal) if self._fractions else (decimal or fraction)

    def factor(self, value: Number) -> str:
        text = self(value)
        return f"({text})" if any(mark in text for mark in "−/×") else text

    def product(self, *factors: Number) -> str:
        return "×".join(map(self.factor, factors))

    def plus(self, value: Number) -> str:
        """A further term of a sum."""
        return f" {'−' if value < 0 else '+'} {self(-value if value < 0 else value)}"

    def difference(self, first: Number, second: Number) -> str:
        return f"{self(first)} − {self.factor(second) if second < 0 else self(second)}"


def _rounded(size: float) -> str:
    if 1e-5 <= size < LARGEST:
        return f"{size:.{PLACES + (size < 0.01) + (size < 0.001) + (size < 0.0001)}f}"
    digits, power = f"{size:.2e}".split("e")
    return f"{digits}×10{'⁻' * (size < 1)}{sup(abs(int(power)))[1:-1]}"


def equation(name: str, *sides: str) -> str:
    """name = … = …, with ≈ for = wherever a side is rounded. A repeated side is left out."""
    text, last = name, ""
    for side in sides:
        if side != last:
            text += f" {ROUNDED if ROUNDED in last + side else '='} {side.replace(ROUNDED, '')}"
        last = side
    return text
