"""One moment of training: everything that the next step depends on."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import ceil
from typing import Any, ClassVar, NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.data.samples import Classes, Data
from nnsim.core.data.split import PARTS, Split, split
from nnsim.core.errors import NnsimError, refusal, require_choice, require_range
from nnsim.core.learning.losses import LOSSES, Loss
from nnsim.core.learning.optimisers import MOMENTUM, NO_MEMORY, OPTIMISERS, Memory, Optimiser
from nnsim.core.learning.penalties import penalty
from nnsim.core.learning.rules import RULES, Rule
from nnsim.core.learning.settings import Training
from nnsim.core.limits import MAX_SAMPLES, MAX_STEPS
from nnsim.core.network.activations import AT_ZERO
from nnsim.core.network.network import Network
from nnsim.core.shape import Shape
from nnsim.language import tr

from .batches import Batches
from .scores import Evaluation, Score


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

    def at_a_new_epoch(self) -> "Progress":
        """For when the epoch under way cannot go on, as with other samples."""
        return replace(self, epoch=self.epoch + 1, place=0) if self.place else self


class Best(NamedTuple):
    """The best weights so far: the pocket's by samples wrong, or else by validation loss."""

    step: int
    epoch: int
    error: float
    parameters: Array


class BaseState(ABC):
    """What the state of any model that learns from samples has: its place among them."""

    __dataclass_fields__: ClassVar[dict[str, Any]]  # each kind is a dataclass
    network: object
    data: Data
    training: Training
    progress: Progress

    @property
    @abstractmethod
    def split(self) -> Split: ...

    @property
    @abstractmethod
    def steps_left(self) -> int: ...

    @property
    @abstractmethod
    def classes(self) -> Classes | None: ...

    @property
    def step(self) -> int:
        return self.progress.step

    @property
    def rate(self) -> float:
        """The η of the next step."""
        return self.training.rate(self.progress.epoch)

    @cached_property
    def batches(self) -> Batches:
        return Batches(self.split, self.training)

    @cached_property
    def next_samples(self) -> Indices:
        order = self.batches.order(self.progress.epoch)
        return self.split.rows(order[self.progress.place :][: self.batches.size])[0]

    def step_after(self, epochs: int) -> int:
        """The step at which that many more epochs have ended; one under way counts as the first."""
        rest = ceil((self.batches.epoch_size - self.progress.place) / self.batches.size)
        return self.step + (rest + (epochs - 1) * self.batches.per_epoch if epochs else 0)

    def _check_place(self) -> None:
        require_range(
            tr("The place in the epoch"),
            self.progress.place,
            0,
            max(0, self.batches.epoch_size - 1),
        )


@dataclass(frozen=True, eq=False)
class State(BaseState):
    network: Network
    data: Data
    training: Training
    at_zero: str = "low"
    progress: Progress = field(default_factory=Progress)
    memory: Memory = NO_MEMORY  # the optimiser's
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
        if network.sliding and data.shape != network.input_shape:
            self._take_as_pictures(network.sliding[0].window.source)
        self._check_place()

    def _take_as_pictures(self, shape: Shape) -> None:
        """Samples with no shape of their own take the one that the network reads them in."""
        if self.data.shape is not None:
            raise refusal(
                "The pictures are {has}, but the network reads pictures of {needs}. Make them "
                "agree.",
                has=self.data.shape,
                needs=shape,
            )
        object.__setattr__(self, "data", replace(self.data, image=shape[1:]))

    @property
    def steps_left(self) -> int:
        """Before one of its counts reaches the limit."""
        progress = self.progress
        return MAX_STEPS - max(progress.step, progress.epoch, progress.updates, self.memory.steps)

    # How it learns

    @cached_property
    def rule(self) -> Rule:
        return RULES[self.training.rule]

    @cached_property
    def loss(self) -> Loss:
        return LOSSES[self.training.loss if self.rule.gradient else "half_squared"]

    @cached_property
    def optimiser(self) -> Optimiser:
        """A correction rule's Δw is added as it is, which is plain descent's way."""
        if self.training.acting_momentum:
            return MOMENTUM
        return OPTIMISERS[self.training.optimiser if self.rule.gradient else "sgd"]

    def competes(self, layer: int) -> bool:
        """Only the differences between that layer's z count, so z = 0 is no boundary."""
        has_rivals = self.network.layer_count == 1 and self.network.sizes[1] > 1
        return (self.rule.by_winner and has_rivals) or not self.network.layer(layer).f.elementwise

    # What it learns from

    @cached_property
    def split(self) -> Split:
        return split(self.data, self.network.wiring.recurrent, *self.training.held_out)

    # How well it does

    @cached_property
    def evaluation(self) -> Evaluation:
        return Evaluation(
            self.network, self.data, self.split, self.rule, self.loss, self.at_zero, self.rough
        )

    def with_scores(self) -> "State":
        """Itself, once its scores have been worked out, as a background job wants them."""
        _ = self.scores
        return self

    @property
    def classes(self) -> Classes | None:
        return self.evaluation.classes

    @property
    def targets(self) -> Array:
        return self.evaluation.targets

    @property
    def scores(self) -> dict[str, Score]:
        return self.evaluation.scores

    @property
    def penalty_share(self) -> float:
        """How often the penalty counts in the training error. It counts once in each step."""
        t, batches = self.training, self.batches
        an_epoch = batches.epoch_size / (1 if t.reduce == "mean" else batches.size)
        return an_epoch / (max(1, len(self.split.training_rows)) if t.error == "mean" else 1)

    def penalty_of(self, parameters: Array) -> Array:
        """λ₁Σ|w| + ½λ₂Σw², for each row of `parameters`; 0 where no penalty acts."""
        if not self.training.penalised:
            return np.zeros(parameters.shape[:-1])
        layers = self.network.as_matrices(parameters)
        with np.errstate(all="ignore"):
            each = [penalty(self.training, w[..., :-1]).sum((-2, -1)) for w in layers]
            return np.asarray(sum(each))

    @cached_property
    def penalty(self) -> float:
        """What the present weights add to each step's E."""
        return float(self.penalty_of(self.network.flat())) if self.training.penalised else 0.0

    @property
    def penalised_error(self) -> float | None:
        """The training error with the penalty, which is what the steps descend."""
        error = self.score.error(self.training.error)
        return None if error is None else error + self.penalty * self.penalty_share

    @property
    def score(self) -> Score:
        """Of the training part."""
        return self.scores[PARTS[0]]
