"""One moment of a map's training, and how well it then fits the samples."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from nnsim.core.arrays import Array, Indices, floats
from nnsim.core.data.samples import Classes, Data
from nnsim.core.data.split import PARTS, Split, split
from nnsim.core.errors import refusal, require_range
from nnsim.core.learning.settings import Training
from nnsim.core.limits import MAX_STEPS
from nnsim.core.replay.costs import AT_ONCE
from nnsim.core.training.state import BaseState, Progress
from nnsim.language import tr

from .network import Map, check_numbers

# The keys of `Training` that a map reads.
SETTINGS = ("learning_rate", "schedule", "decay", "decay_every", "order", "seed", "max_epochs")
FEWEST_SCORED = 200  # samples

_extremes: WeakKeyDictionary[Data, Array] = WeakKeyDictionary()


class Fit(NamedTuple):
    """How some samples fall on a map."""

    rows: Indices
    winners: Indices
    distances: Array  # from each to its winner
    errors: dict[str, float]  # the mean distance, for each of `PARTS` that has samples
    is_estimate: bool  # there are other samples too

    @property
    def error(self) -> float | None:
        """The quantisation error of the training part."""
        return self.errors.get(PARTS[0])


def extremes(data: Data) -> Array:
    """Two rows: the least value of each input, and the greatest. There must be samples."""
    if data not in _extremes:
        _extremes[data] = floats(np.array([data.inputs.min(axis=0), data.inputs.max(axis=0)]))
    return _extremes[data]


@dataclass(frozen=True, eq=False)
class MapState(BaseState):
    network: Map
    data: Data  # any targets only label the picture
    training: Training
    progress: Progress = field(default_factory=Progress)

    def __post_init__(self) -> None:
        data = self.data
        if data.inputs.shape[1] != self.network.inputs:
            raise refusal(
                "Each sample has {has} inputs, but each prototype has {needs}. Make them agree.",
                has=data.inputs.shape[1],
                needs=self.network.inputs,
            )
        if data.lengths is not None:
            raise refusal("A map takes its samples one by one, and not as sequences.")
        if len(data):
            check_numbers(tr("An input"), self.network.prepare(extremes(data)))
        # With more, a prototype would fly past the sample.
        require_range(tr("A map's learning rate η"), self.training.learning_rate, 0, 1)
        self._check_place()

    @cached_property
    def split(self) -> Split:
        return split(self.data, False, *self.training.held_out)

    @property
    def steps_left(self) -> int:
        return MAX_STEPS - max(self.step, self.progress.epoch, self.progress.updates)

    @property
    def obstacle(self) -> str:
        """Why no step can be taken; empty if one can."""
        if not len(self.data):
            return tr("There are no samples to learn from. Choose some data, or add points.")
        if not self.steps_left:
            return tr("Training has reached the limit of {most:,} steps.", most=MAX_STEPS)
        return ""

    def radius_in(self, epoch: int) -> float:
        """After that many finished epochs."""
        radius = self.network.radius
        return float(self.training.scheduled(radius, epoch)) if self.network.shrinks else radius

    @property
    def radius(self) -> float:
        """That of the next step."""
        return self.radius_in(self.progress.epoch)

    @property
    def classes(self) -> Classes | None:
        return self.data.classes((0.0, 1.0)) if self.data.targets.shape[1] else None

    # How well it fits

    @property
    def sample_cost(self) -> int:
        """Of finding one sample's winner, as `Costs` counts."""
        network = self.network
        return network.parameters // 100 + network.size + 2 * network.inputs + 10

    @cached_property
    def scored_rows(self) -> Indices:
        """All of them, or as many as are quick to score. They are the same ones at every step."""
        most = max(FEWEST_SCORED, AT_ONCE // 3 // self.sample_cost)
        if len(self.data) <= most:
            return np.arange(len(self.data))
        return self.split.some_rows(most, including=int(self.split.training[0]))[0]

    def fit_of(self, network: Map, rows: Indices) -> Fit:
        whole = len(rows) == len(self.data)
        winners, distances = network.nearest(self.data.inputs[slice(None) if whole else rows])
        parts = {name: distances[self.split.part[rows] == k] for k, name in enumerate(PARTS)}
        errors = {name: float(part.mean()) for name, part in parts.items() if len(part)}
        return Fit(rows, winners, distances, errors, not whole)

    @cached_property
    def quick_fit(self) -> Fit:
        """For the window: an estimate, where there are very many samples."""
        return self.fit_of(self.network, self.scored_rows)

    @cached_property
    def fit(self) -> Fit:
        """Of every sample."""
        if len(self.scored_rows) == len(self.data):
            return self.quick_fit
        return self.fit_of(self.network, np.arange(len(self.data)))
