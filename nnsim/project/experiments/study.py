"""What an experiment asks of a kind of model, and the runs that it gets back."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.split import PARTS
from nnsim.project.documents.trained import T
from nnsim.project.viewmodels.settings import has_own_test

from .factors import Factor
from .plan import ExperimentPlan, Setting, Value

MOST_POINTS = 128  # of a run's curve


class Measure(NamedTuple):
    """A score, which each part of the data has."""

    key: str
    label: str
    is_share: bool = False  # of the samples that are right; of any other score, less is better


@dataclass(eq=False)
class Run(Generic[T]):
    setting: Setting
    start: T
    seed: int
    outcome: str = ""  # succeeded, stopped, limit or diverged; empty until it has ended
    steps: int = 0
    epochs: int = 0
    needed: int | None = None  # epochs, to reach the goal
    scored_step: int = 0  # its last, unless it has kept the best weights of an earlier one
    end: Any = None  # the state with that step's weights
    scores: dict[tuple[str, str], float | None] = field(default_factory=dict)  # by part and measure
    # Rows of an epoch and a value: of the training error, and of the score that leads the table.
    curve: Array = field(default_factory=lambda: np.empty((0, 2)))
    score_curve: Array = field(default_factory=lambda: np.empty((0, 2)))

    @property
    def fold(self) -> int | None:
        return self.start.training.fold if self.start.training.folds else None

    def document(self) -> T:
        """At step 0, with its whole run ahead on the timeline."""
        return replace(self.start, timeline=replace(self.start.timeline, end=self.steps))

    def set_curves(self, points: Sequence[tuple[int, float, float]]) -> None:
        table = np.nan_to_num(np.array(points), nan=1e100).clip(0, 1e100)
        self.curve, self.score_curve = table[:, :2], table[:, ::2]


AnyRun = Run[Any]


class Study(ABC, Generic[T]):
    """The static methods make the documents. An instance trains and scores them."""

    factors: ClassVar[Mapping[str, Factor]]  # those that are edits are made in this order
    usual_seeds: ClassVar[int] = 100  # that the window offers
    columns: ClassVar[tuple[str, ...]] = ()  # the measures that a table of runs always has

    measures: tuple[Measure, ...]  # the first leads the table
    error: Measure  # what a run's `curve` shows
    goal = ""  # what counts as success; empty if nothing does
    counts_successes = False  # they are worth showing
    leads_with_score = True  # and not with the successes

    def __init__(self, plan: ExperimentPlan, bases: Sequence[T]) -> None:
        """`bases` has a document for each setting that can train."""
        self.plan = plan
        held = {k for base in bases for k in np.unique(base.state.split.part).tolist()}
        self.parts = [PARTS[k] for k in sorted(held, reverse=True)]  # the first leads the table
        # Beside a test set the fold is the validation part, which flatters if it picks the epoch.
        is_patient = any(base.training.is_patient for base in bases)
        if plan.folds and has_own_test(bases[0].state) and not is_patient:
            self.parts[:2] = "validation", "test"

    def epochs(self, document: T) -> int:
        """The most that a run of it gets."""
        own, most = document.training.max_epochs, self.plan.epochs
        return min(own, most or own) if "max_epochs" in self.plan.factors else most or own

    @staticmethod
    @abstractmethod
    def set_training(document: T, **settings: Any) -> T:
        """Whatever was fitted to the training part is fitted again if that changes."""

    @staticmethod
    @abstractmethod
    def fitted_again(document: T) -> T:
        """With whatever is fitted to the samples taken from its training part alone."""

    @staticmethod
    @abstractmethod
    def ready(varied: T, original: T, chosen: Mapping[str, Value], seeds: int) -> T:
        """A setting's document, fit to train. One that cannot is refused with the reason."""

    @staticmethod
    @abstractmethod
    def cells(document: T) -> int:
        """The parameters that one run holds."""

    @staticmethod
    @abstractmethod
    def started(base: T, repeat: int) -> tuple[T, int]:
        """At step 0 with fresh weights, from a seed counted up by `repeat`; and that seed."""

    @staticmethod
    @abstractmethod
    def opened(run: Run[T], document: T) -> T:
        """The edit that opens a run. What has nothing to do with training stays as it is."""

    @staticmethod
    @abstractmethod
    def shape(document: T) -> str:
        """Such as 2-4-1."""

    def remark(self, base: T) -> dict[str, str]:
        """What else `ready` has chosen for a setting, as further columns of the results."""
        return {}

    @abstractmethod
    def train(self, runs: Sequence[Run[T]]) -> Iterator[float]:
        """Fills in the runs. Every few milliseconds it yields how many runs' worth is done."""
