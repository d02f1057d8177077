"""The schedules. Each shrinks a starting value, such as η, as the epochs go by."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from nnsim.language import tr

# Of the starting value, the number e of finished epochs, the decay d, and the epochs n between
# two cuts. The same lines serve floats, arrays and exact fractions.
Shrink = Callable[[Any, Any, Any, int], Any]


def constant(start: Any, e: Any, d: Any, n: int) -> Any:
    return start


def inverse(start: Any, e: Any, d: Any, n: int) -> Any:
    return start / (1 + d * e)


def exponential(start: Any, e: Any, d: Any, n: int) -> Any:
    return start * d ** (e // n)


@dataclass(frozen=True)
class Schedule:
    name: str
    label: str
    shrink: Shrink
    formula: str  # with {fields} for start, e, d and n, which take symbols or numbers
    settings: tuple[str, ...] = ()  # the keys of `Training` that it reads
    usual_decay: float = 0.0
    decays: tuple[float, float] = (0, 10**6)  # the least and the most

    def formula_for(self, n: int | None) -> str:
        """With a cut after every epoch, there is nothing to divide and round down."""
        return self.formula.replace("⌊{e}/{n}⌋", "{e}") if n == 1 else self.formula

    def in_symbols(self, name: str, n: int | None = None) -> str:
        return self.formula_for(n).format(start=f"{name}₀", e="e", d="d", n="n")


SCHEDULES = {
    schedule.name: schedule
    for schedule in (
        Schedule("constant", tr("constant"), constant, "{start}"),
        Schedule(
            "inverse",
            tr("inverse"),
            inverse,
            "{start}/(1 + {d}·{e})",
            settings=("decay",),
            usual_decay=0.1,
        ),
        Schedule(
            "exponential",
            tr("exponential"),
            exponential,
            "{start}·{d}^⌊{e}/{n}⌋",
            settings=("decay", "decay_every"),
            usual_decay=0.95,
            decays=(1e-6, 1),
        ),
    )
}
