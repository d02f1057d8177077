"""The losses E, each beside the δ = −∂E/∂z that it gives the output layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.activations import Activation
from nnsim.language import tr

# Of the output layer's f, z and ŷ, and the targets y. Samples are columns.
OfOutput = Callable[[Activation, Array, Array, Array], Array]


@dataclass(frozen=True)
class Loss:
    name: str
    label: str
    formula: str
    terms: OfOutput  # one for each output; E is their sum
    delta: OfOutput
    factor: Literal[1, 2] | None = None  # for a squared loss, the k of δ = k(y − ŷ)f′(z)

    @property
    def is_cross_entropy(self) -> bool:
        return self.name == "cross_entropy"

    def formula_for(self, f: Activation) -> str:
        """Under cross-entropy, each sigmoid output is a yes or a no of its own."""
        is_binary = self.is_cross_entropy and f.elementwise
        return "−Σ(y·ln ŷ + (1 − y)·ln(1 − ŷ))" if is_binary else self.formula

    def __reduce__(self) -> tuple[object, ...]:
        """By name, since a script may pickle a document, and a lambda cannot be pickled."""
        return _named, (self.name,)


def _named(name: str) -> Loss:
    return LOSSES[name]


def _squares(name: str, label: str, formula: str, k: Literal[1, 2]) -> Loss:
    return Loss(
        name,
        label,
        formula,
        terms=lambda f, z, a, y: k / 2 * (y - a) ** 2,
        delta=lambda f, z, a, y: f.chain(z, a, k * (y - a)),
        factor=k,
    )


def _cross_entropy(f: Activation, z: Array, a: Array, y: Array) -> Array:
    # Written in z, because ln ŷ is −∞ once ŷ has rounded to 0.
    if f.elementwise:
        return np.logaddexp(0, z) - y * z  # sigmoid: −y·ln ŷ − (1 − y)·ln(1 − ŷ)
    log_total: Array = np.logaddexp.reduce(z, axis=-2, keepdims=True)
    return y * (log_total - z)  # softmax: −y·ln ŷ


def _cross_entropy_delta(f: Activation, z: Array, a: Array, y: Array) -> Array:
    return y - a if f.elementwise else y - a * y.sum(axis=-2, keepdims=True)


LOSSES = {
    loss.name: loss
    for loss in (
        _squares("half_squared", tr("½ squared"), "½Σ(y − ŷ)²", 1),
        _squares("squared", tr("squared"), "Σ(y − ŷ)²", 2),
        Loss(
            "cross_entropy",
            tr("cross-entropy"),
            "−Σ y·ln ŷ",
            _cross_entropy,
            _cross_entropy_delta,
        ),
    )
}
