"""A script may give NumPy's numbers, or 1e3 for a count. Settings hold Python's own types."""

from collections.abc import Collection, Iterable
from dataclasses import fields
from numbers import Real
from typing import Any

import numpy as np

from nnsim.language import tr

from .errors import quoted, refusal, require_choice

_COUNTS_OR: dict[object, type] = {int | None: type(None), int | str: str}


def require_known(names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        require_choice(tr("A setting's name"), name, known)


def real(what: str, value: Any) -> float:
    value = (
        value.item() if isinstance(value, np.generic | np.ndarray) and value.size == 1 else value
    )
    if not isinstance(value, Real):
        raise refusal("{what} must be a number, not {value}.", what=what, value=quoted(value))
    return value if isinstance(value, int) else float(value)


def whole(what: str, value: Any) -> int:
    """1e3 will do for a count, and 2.5 will not."""
    if real(what, value) % 1:
        raise refusal("{what} must be a whole number, not {value}.", what=what, value=value)
    return int(value)


def coerce_fields(settings: Any) -> None:
    """Give each field of a frozen dataclass its declared type, so that its saved file opens."""
    for field in fields(settings):
        value, kind = getattr(settings, field.name), field.type
        if kind is bool:
            value = bool(value)
        elif kind is str:
            value = str(value)
        elif kind is float or (kind == float | None and value is not None):
            value = real(field.name, value)
        elif kind is int or (kind in _COUNTS_OR and not isinstance(value, _COUNTS_OR[kind])):
            value = whole(field.name, value)
        object.__setattr__(settings, field.name, value)
