"""Outputs that stand for numbered classes take those numbers: ŷ₄ is the digit 4."""

import re
from functools import lru_cache

_NUMBERED = re.compile(r"(|\D*[^\d.-]-?)([-−]?[0-9]{1,4}(?:\.[0-9]{1,2})?)")  # 4, −1 or class_0


@lru_cache(maxsize=16)
def numerals(names: tuple[str, ...]) -> tuple[str, ...]:
    """The number in each name, if the names differ in nothing else. Otherwise there are none."""
    found = [match for name in names if (match := _NUMBERED.fullmatch(name.strip()))]
    numbers = tuple(match[2].replace("−", "-") for match in found)
    if len({match[1] for match in found}) == 1 and len(set(numbers)) == len(names) > 1:
        return numbers
    return ()


def is_numeral(name: str) -> bool:
    """Such a name needs the word "class" wherever it could be taken for a value."""
    return re.fullmatch(r"[-+−]?[0-9.,]+", name) is not None
