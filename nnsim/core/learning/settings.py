"""The training settings, named as in the file."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from nnsim.core.coercion import coerce_fields
from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.limits import MAX_SEED, MAX_STEPS
from nnsim.core.network.network import Network
from nnsim.language import tr

from .losses import LOSSES
from .optimisers import OPTIMISERS
from .rules import RULES
from .schedules import SCHEDULES

ORDERS = ("fixed", "shuffled")
REDUCTIONS = ("mean", "sum")
MOST_HELD_OUT = 0.9
MOST_FOLDS = 1000


@dataclass(frozen=True)
class Training:
    rule: str = "perceptron"
    learning_rate: float = 0.1
    loss: str = "half_squared"
    batch_size: int | str = 1
    reduce: str = "mean"
    order: str = "fixed"
    seed: int = 0
    momentum: float = 0.0
    max_epochs: int = 1000  # of one run

    schedule: str = "constant"
    decay: float | None = None  # None for the schedule's usual one
    decay_every: int = 1  # epochs

    optimiser: str = "sgd"
    beta1: float = 0.9
    beta2: float = 0.999
    epsilon: float = 1e-8
    l1: float = 0.0
    l2: float = 0.0

    validation: float = 0.0  # shares of the samples, held out
    test: float = 0.0
    split_seed: int = 0
    folds: int = 0  # of cross-validation, or 0 for none
    fold: int = 1  # the one that is held out
    error: str = "mean"  # how the samples' losses are shown as one figure

    stop_error: float | None = None
    stop_accuracy: float | None = None
    stop_tolerance: float | None = None
    patience: int | None = None
    pocket: bool = False

    def __post_init__(self) -> None:
        coerce_fields(self)
        require_choice(tr("The rule"), self.rule, RULES)
        require_choice(tr("The loss"), self.loss, LOSSES)
        require_choice("reduce", self.reduce, REDUCTIONS)
        require_choice("error", self.error, REDUCTIONS)
        require_choice(tr("The order"), self.order, ORDERS)
        require_choice(tr("The optimiser"), self.optimiser, OPTIMISERS)
        require_choice(tr("The schedule"), self.schedule, SCHEDULES)
        for what, value in ((tr("The learning rate η"), self.learning_rate), ("ε", self.epsilon)):
            if not 0 < value < np.inf:
                raise refusal("{what} must be a number greater than 0.", what=what)
        if isinstance(self.batch_size, str):
            require_choice(tr("A batch size that is no count"), self.batch_size, ["all"])
        else:
            require_range(tr("The batch size"), self.batch_size, 1, MAX_STEPS)
        for what, given, low, high in (
            (tr("The seed"), self.seed, 0, MAX_SEED),
            (tr("The split seed"), self.split_seed, 0, MAX_SEED),
            (tr("The momentum"), self.momentum, 0, 1),
            (tr("The epoch limit"), self.max_epochs, 1, MAX_STEPS),
            (tr("The decay"), self.decay, *SCHEDULES[self.schedule].decays),
            (tr("The number of epochs between decays"), self.decay_every, 1, MAX_STEPS),
            ("β₁", self.beta1, 0, 0.999999),
            ("β₂", self.beta2, 0, 0.999999),
            ("L1", self.l1, 0, 10**6),
            ("L2", self.l2, 0, 10**6),
            (tr("The validation share"), self.validation, 0, MOST_HELD_OUT),
            (tr("The test share"), self.test, 0, MOST_HELD_OUT),
            (tr("The share held out"), round(self.validation + self.test, 9), 0, MOST_HELD_OUT),
            (tr("The number of folds"), self.folds or None, 2, MOST_FOLDS),
            (tr("The fold"), self.fold, 1, self.folds or 1),
            (tr("The error to stop at"), self.stop_error, 0, 10**12),
            (tr("The accuracy to stop at"), self.stop_accuracy, 0, 1),
            (tr("The tolerance"), self.stop_tolerance, 0, 10**12),
            (tr("The patience"), self.patience, 1, MAX_STEPS),
        ):
            if given is not None:
                require_range(what, given, low, high)

    def rate(self, epoch: int) -> float:
        """η after that many finished epochs. The trainer asks at every step."""
        rate: float = self.scheduled(self.learning_rate, epoch)
        return rate

    def scheduled(self, start: Any, epoch: Any) -> Any:
        """What the schedule has made of `start` after that many finished epochs."""
        return SCHEDULES[self.schedule].shrink(start, epoch, self.acting_decay, self.decay_every)

    @property
    def acting_decay(self) -> float:
        return SCHEDULES[self.schedule].usual_decay if self.decay is None else self.decay

    @property
    def has_schedule(self) -> bool:
        """η changes from epoch to epoch."""
        return self.schedule != "constant"

    # A setting that its rule has no use for is kept, and has no effect.

    @property
    def _descends(self) -> bool:
        return RULES[self.rule].gradient

    @property
    def acting_momentum(self) -> float:
        return self.momentum if self._descends and OPTIMISERS[self.optimiser].plain else 0.0

    @property
    def penalised(self) -> bool:
        return self._descends and bool(self.l1 or self.l2)

    @property
    def has_pocket(self) -> bool:
        return self.pocket and RULES[self.rule].learns_from_mistakes

    @property
    def is_patient(self) -> bool:
        """It stops once the validation loss has set no new low for `patience` epochs."""
        return self._descends and self.patience is not None

    @property
    def may_stop(self) -> bool:
        settings = (self.stop_error, self.stop_accuracy, self.stop_tolerance, self.patience)
        return self._descends and any(setting is not None for setting in settings)

    @property
    def held_out(self) -> tuple[float, float, int, int, int]:
        return self.validation, self.test, self.split_seed, self.folds, self.fold

    @property
    def loss_name(self) -> str:
        return tr("mean loss") if self.error == "mean" else tr("summed loss")

    def on_every_sample(self) -> "Training":
        """With nothing held out and no best weights kept, for trying a few samples."""
        return replace(self, validation=0.0, test=0.0, folds=0, fold=1, patience=None, pocket=False)

    def at_a_constant(self, rate: float) -> "Training":
        return replace(self, learning_rate=rate, schedule="constant", decay=None)

    def batch(self, samples: int) -> int:
        return max(
            1, samples if isinstance(self.batch_size, str) else min(self.batch_size, samples)
        )


def default_rule(network: Network) -> str:
    one_dense_layer = network.layer_count == 1 and not network.sliding
    return "perceptron" if one_dense_layer and network.output.f.is_threshold else "backprop"
