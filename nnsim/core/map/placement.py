"""Where the prototypes start."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.coercion import coerce_fields
from nnsim.core.errors import require_choice, require_range
from nnsim.core.limits import MAX_SEED
from nnsim.language import tr

from .network import Map
from .state import MapState

MOST_LOOKED_AT = 2000  # samples
KNOT = 0.1  # of the samples' range


def in_the_middle(x: Array, units: int, rng: np.random.Generator) -> Array:
    offsets = KNOT * np.ptp(x, axis=0) * rng.uniform(-0.5, 0.5, (units, x.shape[1]))
    return np.asarray(x.mean(axis=0) + offsets)


def anywhere(x: Array, units: int, rng: np.random.Generator) -> Array:
    return rng.uniform(x.min(axis=0), x.max(axis=0), (units, x.shape[1]))


def on_samples(x: Array, units: int, rng: np.random.Generator) -> Array:
    """No sample is taken twice until all have been."""
    return x[np.resize(rng.permutation(len(x)), units)]


class Method(NamedTuple):
    label: str
    place: Callable[[Array, int, np.random.Generator], Array]
    rounded: bool = True  # so that a step can be checked by hand


METHODS = {
    "middle": Method(tr("In the middle"), in_the_middle),
    "random": Method(tr("Anywhere"), anywhere),
    "samples": Method(tr("On samples"), on_samples, rounded=False),
}


@dataclass(frozen=True)
class Placement:
    method: str = "middle"
    seed: int = 0

    def __post_init__(self) -> None:
        coerce_fields(self)
        require_choice(tr("The method"), self.method, METHODS)
        require_range(tr("The seed"), self.seed, 0, MAX_SEED)

    def weights(self, state: MapState) -> Array:
        """New ones for its map, from the training samples."""
        network, rows, method = state.network, state.split.training, METHODS[self.method]
        # Not the seed alone, which placed the built-in samples.
        rng = np.random.default_rng([self.seed, 0, 2])
        if len(rows) > MOST_LOOKED_AT:
            rows = rng.choice(rows, MOST_LOOKED_AT, replace=False)
        x = network.prepare(state.data.inputs[rows])
        if not len(x):
            return anywhere(_corners(network), network.size, rng).round(2) + 0.0
        weights = method.place(x, network.size, rng)
        if method.rounded and (spread := np.ptp(x, axis=0).max()) > 0:
            weights = weights.round(int(np.clip(2 - np.floor(np.log10(spread) + 0.5), 0, 200)))
        return weights + 0.0


def _corners(network: Map) -> Array:
    return np.array([[-1.0], [1.0]]).repeat(network.inputs, axis=1)
