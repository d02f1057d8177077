"""Starting weights."""

import math
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.coercion import coerce_fields
from nnsim.core.errors import require_choice, require_range
from nnsim.core.limits import MAX_SEED
from nnsim.language import tr

from .network import Network


@dataclass(frozen=True)
class InitialisationMethod:
    label: str
    about: str
    draw: Callable[[np.random.Generator, int, int, float], Array]  # [W | b] from m, n, value
    value_label: str | None = None


def _zero_bias(weights: Array) -> Array:
    return np.column_stack([weights, np.zeros(len(weights))])


METHODS = {
    "zeros": InitialisationMethod(
        tr("Zeros"),
        tr("Every weight and bias is 0. Fine for one layer; hidden neurons would all stay alike."),
        lambda rng, m, n, value: np.zeros((m, n + 1)),
    ),
    "constant": InitialisationMethod(
        tr("Constant"),
        tr("Every weight and bias has the same value."),
        lambda rng, m, n, value: np.full((m, n + 1), value),
        tr("Value"),
    ),
    "uniform": InitialisationMethod(
        tr("Uniform"),
        tr(
            "Every weight and bias is drawn evenly from −r to r, in hundredths of r, so that "
            "sums can be done by hand."
        ),
        lambda rng, m, n, value: value * rng.integers(-100, 101, (m, n + 1)) / 100,
        tr("Range r"),
    ),
    "xavier": InitialisationMethod(
        tr("Xavier"),
        tr(
            "Weights are drawn evenly within ±√(6/(n + m)), for n inputs and m neurons. Biases "
            "are 0. Suits tanh and sigmoid."
        ),
        lambda rng, m, n, value: _zero_bias(math.sqrt(6 / (n + m)) * rng.uniform(-1, 1, (m, n))),
    ),
    "he": InitialisationMethod(
        tr("He"),
        tr("Weights are normal with variance 2/n, for n inputs. Biases are 0. Suits ReLU."),
        lambda rng, m, n, value: _zero_bias(rng.normal(0, math.sqrt(2 / n), (m, n))),
    ),
}


@dataclass(frozen=True)
class Initialisation:
    method: str = "uniform"
    value: float = 1.0
    seed: int = 0

    def __post_init__(self) -> None:
        coerce_fields(self)
        require_choice(tr("The method"), self.method, METHODS)
        require_range(tr("The value"), self.value, -(10**6), 10**6)
        require_range(tr("The seed"), self.seed, 0, MAX_SEED)

    def draw(self, number: int, m: int, n: int) -> Array:
        """[W | b] for layer `number`, with m neurons of n inputs."""
        rng = np.random.default_rng([self.seed, number, m, n])
        return METHODS[self.method].draw(rng, m, n, self.value)


def initialised(network: Network, how: Initialisation) -> Network:
    """Fresh weights. A fixed bias is a setting, not a starting value, so it stays."""
    matrices = []
    for number, layer in enumerate(network.layers, start=1):
        matrix = layer.matrix
        if matrix.size:  # its rows need not be one to a neuron, and a pooling layer has none
            matrix = np.where(layer.trainable, how.draw(number, len(matrix), layer.fan_in), matrix)
        matrices.append(matrix)
    return network.with_matrices(matrices)
