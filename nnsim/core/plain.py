"""Settings as Python's own counts, flags and numbers, whatever a script gave."""

from dataclasses import fields
from typing import Any

import numpy as np

from nnsim.language import tr

from .errors import NnsimError

_COUNTS = (int, int | None, int | str)


def whole(what: str, value: float) -> int:
    """1e3 will do for a count, and 2.5 will not."""
    if value % 1:
        raise NnsimError(tr("{what} must be a whole number, not {value}.", what=what, value=value))
    return int(value)


def make_plain(settings: Any) -> None:
    """In a frozen dataclass that is being made, so that its saved file opens again."""
    for field in fields(settings):
        value = getattr(settings, field.name)
        if field.type is bool:
            value = bool(value)
        elif field.type in _COUNTS and not isinstance(value, str | None):
            value = whole(field.name, value)
        elif isinstance(value, np.generic):
            value = value.item()
        object.__setattr__(settings, field.name, value)
