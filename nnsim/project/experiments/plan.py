"""What an experiment is to try."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from math import prod

from nnsim.core.errors import require_range
from nnsim.core.learning.settings import MOST_FOLDS
from nnsim.core.limits import MAX_STEPS
from nnsim.language import tr

MOST_FACTORS, MOST_SETTINGS, MOST_RUNS = 3, 64, 2000

Value = float | str | None
Setting = tuple[Value, ...]  # a value of each factor


@dataclass(frozen=True)
class ExperimentPlan:
    seeds: int = 100
    factors: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    epochs: int | None = None  # None takes the document's limit
    folds: int | None = None  # each seed runs on each of them
    fresh_splits: bool = False  # each seed holds out other samples

    def __post_init__(self) -> None:
        settings = prod(map(len, self.factors.values()))
        require_range(tr("The number of things varied"), len(self.factors), 0, MOST_FACTORS)
        require_range(tr("The number of settings"), settings, 1, MOST_SETTINGS)
        require_range(tr("The number of seeds"), self.seeds, 1, MOST_RUNS)
        if self.folds is not None:
            require_range(tr("The number of folds"), self.folds, 2, MOST_FOLDS)
        what = tr("The number of runs (settings × seeds × folds)")
        require_range(what, settings * self.runs_each, 1, MOST_RUNS)
        if self.epochs is not None:
            require_range(tr("The number of epochs"), self.epochs, 1, MAX_STEPS)

    @property
    def runs_each(self) -> int:
        return self.seeds * (self.folds or 1)

    @property
    def settings(self) -> Iterator[Setting]:
        return product(*self.factors.values())

    def chosen(self, setting: Setting) -> dict[str, Value]:
        return dict(zip(self.factors, setting, strict=True))
