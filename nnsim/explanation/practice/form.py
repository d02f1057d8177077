"""One step as a form to fill in, whatever kind of model takes it."""

from collections.abc import Callable, Collection
from math import inf
from typing import NamedTuple, Protocol

from nnsim.core.network.wiring import WeightIndex
from nnsim.text.phrases import NO_BREAK, with_whole_formulas

MOST_BLANKS = 30


class Blank(NamedTuple):
    kind: str  # a key of the slips that are `POSSIBLE`
    at: WeightIndex  # the source counts for a weight only
    label: str
    value: float  # as the notation writes it
    within: float = inf  # the most that an entry may miss it by

    @property
    def is_weight(self) -> bool:
        return self.kind in ("weight", "filter_weight", "prototype")


def showing(change: float) -> float:
    """A new weight needs enough digits to show its change."""
    return abs(change) / 4 or inf


class Grid(NamedTuple):
    """Numbers that are given, just before the blank of that kind."""

    before: str
    caption: str
    rows: list[list[str]]
    foot: str = ""  # a filter's bias


class Believer(Protocol):
    """Works a step out from what a student has entered so far."""

    def believe(self, blank: Blank, value: float) -> None: ...

    def values(self, blank: Blank, slips: Collection[str] = ()) -> list[float]: ...


class Quiz(NamedTuple):
    givens: str
    grids: list[Grid]
    blanks: list[Blank]  # in the order in which they are worked out
    believer: Callable[[], Believer]
    is_long: bool = False  # too long for a message at its foot to be seen
    is_wide: bool = False  # its labels leave room for only one blank on a line


def unbroken(sentences: list[str]) -> str:
    return with_whole_formulas(" ".join(sentences)).replace(" − ", f"{NO_BREAK}−{NO_BREAK}")
