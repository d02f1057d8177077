"""One moment of training: everything that the next step depends on."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices
from nnsim.core.data.samples import Classes, Data
from nnsim.core.data.split import PARTS, Split, split
from nnsim.core.errors import NnsimError, require_choice, require_range
from nnsim.core.limits import MAX_SAMPLES, MAX_STEPS
from nnsim.core.network.activations import AT_ZERO
from nnsim.core.network.network import Network
from nnsim.language import tr

from .losses import LOSSES, Loss
from .optimisers import Moments
from .rules import RULES, Rule
from .settings import Training

ROUGH_WORK = 50_000_000


@dataclass(frozen=True)
class Progress:
    step: int = 0
    epoch: int = 0  # epochs finished
    place: int = 0  # samples or sequences used in the present epoch
    updates: int = 0  # steps that changed a parameter
    quiet: int = 0  # samples or sequences used since the last update or edit

    def __post_init__(self) -> None:
        for name in ("step", "epoch", "updates"):
            require_range(name, getattr(self, name), 0, MAX_STEPS)
        require_range("place", self.place, 0, MAX_SAMPLES)
        require_range("quiet", self.quiet, 0, MAX_STEPS * MAX_SAMPLES)


class Best(NamedTuple):
    """The best weights so far: the pocket's by samples wrong, or else by validation loss."""

    step: int
    epoch: int
    error: float
    parameters: Array


@dataclass(frozen=True)
class Score:
    """How the present weights do on one part of the data."""

    count: int
    loss: float | None = None  # the mean over its samples
    wrong: int | None = None  # None for regression
    worst: float = np.inf  # the largest |y − ŷ|
    rms: float | None = None  # of y − ŷ, for regression
    r2: float | None = None  # 1 − Σ(y − ŷ)²/Σ(y − ȳ)², as the mean over the outputs

    @property
    def accuracy(self) -> float | None:
        return None if self.wrong is None else (self.count - self.wrong) / self.count

    def error(self, reduce: str) -> float | None:
        return None if self.loss is None else self.loss * (self.count if reduce == "sum" else 1)


def _with_fit(score: Score, misses: Array, y: Array) -> Score:
    """R² is undefined where a target does not vary."""
    squares, spread = (misses**2).mean(axis=1), np.where(np.ptp(y, axis=1), y.var(axis=1), 0)
    rms, r2 = np.sqrt(squares.mean()), (1 - squares / spread).mean()
    rms, r2 = (float(x) if np.isfinite(x) else None for x in (rms, r2))
    return replace(score, rms=rms, r2=r2)


@dataclass(frozen=True, eq=False)
class State:
    network: Network
    data: Data
    training: Training
    at_zero: str = "low"
    progress: Progress = field(default_factory=Progress)
    velocity: Array | None = None  # the last change to every parameter, kept for momentum
    moments: Moments | None = None
    best: Best | None = None
    rough: bool = False  # scored on some of the samples, to keep up where there are very many

    def __post_init__(self) -> None:
        require_choice("at_zero", self.at_zero, AT_ZERO)
        network, data = self.network, self.data
        for has, needs, text in (
            (
                data.inputs.shape[1],
                network.inputs,
                tr("Each sample has {has} inputs, but the network has {needs} inputs."),
            ),
            (
                data.targets.shape[1],
                network.output.size,
                tr("Each sample has {has} targets, but the network has {needs} outputs."),
            ),
        ):
            if has != needs:
                raise NnsimError(text.format(has=has, needs=needs) + " " + tr("Make them agree."))
        require_range(
            tr("The place in the epoch"), self.progress.place, 0, max(0, self.epoch_size - 1)
        )

    @property
    def step(self) -> int:
        return self.progress.step

    @property
    def steps_left(self) -> int:
        """Before one of its counts reaches the limit."""
        progress, adam = self.progress, self.moments.steps if self.moments else 0
        return MAX_STEPS - max(progress.step, progress.epoch, progress.updates, adam)

    @property
    def rule(self) -> Rule:
        return RULES[self.training.rule]

    @property
    def loss(self) -> Loss:
        return LOSSES[self.training.loss if self.rule.gradient else "half_squared"]

    @property
    def uses_adam(self) -> bool:
        return self.rule.gradient and self.training.optimiser == "adam"

    @property
    def momentum(self) -> float:
        return self.training.momentum if self.rule.gradient and not self.uses_adam else 0.0

    @property
    def penalised(self) -> bool:
        return self.rule.gradient and bool(self.training.l1 or self.training.l2)

    @property
    def has_pocket(self) -> bool:
        return self.training.pocket and bool(self.rule.needs)

    @property
    def patience(self) -> int | None:
        return self.training.patience if self.rule.gradient else None

    # The data, as training takes it

    @cached_property
    def split(self) -> Split:
        return split(self.data, self.network.wiring.recurrent, *self.training.held_out)

    @property
    def sequential(self) -> bool:
        return self.split.lengths is not None

    @property
    def epoch_size(self) -> int:
        return len(self.split.training)

    @property
    def batch(self) -> int:
        return self.training.batch(self.epoch_size)

    @property
    def steps_per_epoch(self) -> int:
        return max(1, -(-self.epoch_size // self.batch))

    @cached_property
    def next_samples(self) -> Indices:
        order = self.training.shuffled(self.split.training, self.progress.epoch)
        return self.split.rows(order[self.progress.place :][: self.batch])[0]

    @cached_property
    def classes(self) -> Classes | None:
        """None if the samples' targets are a quantity, as they are under an output scaling."""
        if self.network.output_scaling is not None and len(self.data):
            return None
        return self.data.classes(self.network.output.f.levels)

    @cached_property
    def targets(self) -> Array:
        """What the output layer's a is trained towards: y, or y′ under an output scaling."""
        scaling, y = self.network.output_scaling, self.data.targets
        return y if scaling is None else np.ascontiguousarray(scaling(y.T).T)

    # How well it does

    def respond(self) -> tuple[Array, Array]:
        """The output layer's z and a for every row."""
        return self.network.respond(self.data.inputs.T, self.at_zero, self.split.lengths)

    @property
    def slow_to_score(self) -> bool:
        return len(self.data) * self.network.work > 3 * ROUGH_WORK and not self.sequential

    @property
    def can_be_rough(self) -> bool:
        """Not if it is scored already, or if its scores decide whether training has ended."""
        decides = self.progress.quiet >= self.epoch_size or (
            self.may_stop and not self.progress.place
        )
        return self.slow_to_score and not (self.rough or decides or "_marks" in vars(self))

    @property
    def rough_rows(self) -> Indices:
        count = max(100, ROUGH_WORK // self.network.work)
        return np.unique(np.random.default_rng(0).integers(0, len(self.data), count))

    def scored(self) -> tuple[Indices, Array, Array]:
        """The rows that the scores are from, with their z and a."""
        if not self.rough:
            return np.arange(len(self.data)), *self.respond()
        rows = self.rough_rows
        return rows, *self.network.respond(self.data.inputs[rows].T, self.at_zero)

    def losses(self, z: Array, a: Array, y: Array) -> Array:
        """E for each column of the output layer's z and a, and of `targets`."""
        with np.errstate(all="ignore"):
            terms = self.loss.terms(*self.rule.measured(self.network.output.f, z, a), y)
            return np.asarray(terms.sum(axis=-2))

    def misses(self, z: Array, a: Array, y: Array) -> Array:
        """y − ŷ in the targets' own unit, from the same as `losses`."""
        scaling = self.network.output_scaling
        with np.errstate(all="ignore"):
            misses = y - self.rule.measured(self.network.output.f, z, a)[2]
            return misses if scaling is None else misses * scaling.scales[:, None]

    @cached_property
    def _marks(self) -> tuple[dict[str, Score], Flags | None]:
        if not len(self.data):
            return {PARTS[0]: Score(0)}, None
        scored, z, a = self.scored()
        y, part = self.targets[scored].T, self.split.part[scored]
        losses, scores = self.losses(z, a, y), {}
        with np.errstate(all="ignore"):
            right = None if self.classes is None else self.classes.right(a, y)
            misses = self.misses(z, a, y)
            worst = np.abs(misses).max(axis=0)
            for k in range(int(part.max()) + 1):
                if count := int(np.count_nonzero(rows := part == k)):
                    loss = float(losses[rows].sum()) / count
                    wrong = None if right is None else count - int(np.count_nonzero(right[rows]))
                    known = loss if np.isfinite(loss) else None
                    whole = int(np.count_nonzero(self.split.part == k))
                    wrong = wrong and round(wrong * whole / count)
                    score = Score(whole, known, wrong, float(worst[rows].max()))
                    if right is None:
                        score = _with_fit(score, misses[:, rows], self.data.targets[scored[rows]].T)
                    scores[PARTS[k]] = score
        if right is None or not self.rough:
            return scores, right
        presumed = np.ones(len(self.data), dtype=np.bool_)
        presumed[scored] = right
        return scores, presumed

    def with_scores(self) -> "State":
        """Itself, once its scores have been worked out."""
        _ = self._marks
        return self

    @property
    def scores(self) -> dict[str, Score]:
        """Of the parts that have samples."""
        return self._marks[0]

    @property
    def score(self) -> Score:
        """Of the training part."""
        return self._marks[0][PARTS[0]]

    @property
    def right(self) -> Flags | None:
        """For each row; None for regression."""
        return self._marks[1]

    @property
    def converged(self) -> bool:
        """A whole epoch has passed with no update, and the present weights get all right."""
        quiet = self.progress.quiet >= self.epoch_size + self.progress.place
        return quiet and self.score.wrong == 0

    @property
    def may_stop(self) -> bool:
        t = self.training
        settings = (t.stop_error, t.stop_accuracy, t.stop_tolerance, t.patience)
        return self.rule.gradient and any(setting is not None for setting in settings)

    @property
    def stop(self) -> str | None:
        """The stop setting that is met. They are looked at when an epoch ends."""
        if self.progress.place or not self.may_stop:
            return None
        t, score = self.training, self.score
        stale = None if self.best is None else self.progress.epoch - self.best.epoch
        for name, low, high in (
            ("stop_error", score.error(t.error), t.stop_error),
            ("stop_accuracy", t.stop_accuracy, score.accuracy),
            ("stop_tolerance", score.worst, t.stop_tolerance),
            ("patience", t.patience, stale),
        ):
            if low is not None and high is not None and low <= high:
                return name
        return None
