"""The learning rules.

A correction rule trains one layer, and is written out here in full. A gradient rule takes its δ
from a loss (`losses`), passes it back (`backpropagation`), and leaves Δw to one of the
`optimisers`. In both cases the trainer then sets w ← w + Δw.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.activations import ACTIVATIONS, Activation
from nnsim.language import tr

from .optimisers import Rate
from .winners import winners

# A correction rule takes η, the inputs x, the targets y and the outputs ŷ, with a column for each
# sample. x ends in a 1, so the bias needs no case of its own. n is the number of samples to
# average over, or 1 to add them up. It gives each neuron's signal, and Δw.
# x.mT is xᵀ, so @ also sums over the samples.
Correction = Callable[[Rate, Array, Array, Array, int], tuple[Array, Array]]


def perceptron(eta: Rate, x: Array, y: Array, y_hat: Array, n: int) -> tuple[Array, Array]:
    """Δw = η(y − ŷ)x."""
    error = y - y_hat
    return error, eta * (error @ x.mT / n)


def perceptron_on_error(eta: Rate, x: Array, y: Array, y_hat: Array, n: int) -> tuple[Array, Array]:
    """Δw = ηyx where the output is wrong, and 0 where it is right."""
    taught = np.where(y_hat != y, y, 0.0)
    return taught, eta * (taught @ x.mT / n)


def perceptron_multiclass(
    eta: Rate, x: Array, y: Array, y_hat: Array, n: int
) -> tuple[Array, Array]:
    """If the wrong output is the largest, the right row gains ηx, and the winner's loses it."""
    error = 1.0 * winners(y) - winners(y_hat)
    return error, eta * (error @ x.mT / n)


def hebb(eta: Rate, x: Array, y: Array, y_hat: Array, n: int) -> tuple[Array, Array]:
    """Δw = ηyx, whatever the output is."""
    return y, eta * (y @ x.mT / n)


@dataclass(frozen=True)
class Rule:
    name: str
    label: str
    title: str  # as a sentence names it
    formula: str
    correct: Correction | None = None  # None for a gradient rule
    signal: str = "δ"  # the textbook's letter for what η and x multiply
    # How the working finds the signal from {y} and {ŷ}; empty where the signal is y itself.
    signal_formula: str = ""
    only_when_wrong: bool = False  # the signal is y where the output is wrong, and otherwise 0
    by_winner: bool = False  # the signal is 1 for the right output and −1 for a wrong winner
    deep: bool = False  # it trains hidden layers too
    needs: tuple[str, ...] = ()  # the only activations that it trains; empty for any
    past_sign: bool = False  # takes a sign neuron's error before the threshold, as Adaline does

    def __post_init__(self) -> None:
        """The working writes each change as η·signal·x, so it must be able to trust that."""
        if self.correct is None:
            return
        x, y, y_hat = np.array([[[2.0, 3.0]], [[1.0, -1.0]], [[-1.0, -1.0]]])
        signal, change = self.correct(0.5, x, y, y_hat, 1)
        if not np.allclose(change, 0.5 * signal @ x.T):
            raise ValueError(f"The rule {self.name} must give Δw = η·signal·x.")
        taught = np.where(y_hat != y, y, 0.0) if self.only_when_wrong else y
        if not (self.signal_formula or self.by_winner or np.array_equal(signal, taught)):
            raise ValueError(f"The rule {self.name} needs a signal_formula.")

    @property
    def gradient(self) -> bool:
        return self.correct is None

    @property
    def only_for_thresholds(self) -> bool:
        return bool(self.needs) and all(ACTIVATIONS[name].is_threshold for name in self.needs)

    @property
    def learns_from_mistakes(self) -> bool:
        """As the perceptron rules do. They rest once all is right, and can keep a pocket."""
        return self.only_for_thresholds or self.by_winner

    @property
    def ignores_output(self) -> bool:
        return not (self.gradient or self.signal_formula or self.only_when_wrong or self.by_winner)

    def measured(self, f: Activation, z: Array, a: Array) -> tuple[Activation, Array, Array]:
        """The f, z and ŷ that the loss sees."""
        if self.past_sign and f.name == "sign":
            return ACTIVATIONS["identity"], z, z
        return f, z, a


RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "perceptron",
            tr("Perceptron"),
            tr("The perceptron rule"),
            "Δw = η(y − ŷ)x",
            perceptron,
            signal="e",
            signal_formula="{y} − {ŷ}",
            needs=("step", "sign"),
        ),
        Rule(
            "perceptron_on_error",
            tr("Perceptron, on error"),
            tr("The on-error perceptron rule"),
            tr("Δw = ηyx when ŷ ≠ y"),
            perceptron_on_error,
            signal="y",
            only_when_wrong=True,
            needs=("sign",),
        ),
        Rule(
            "perceptron_multiclass",
            tr("Perceptron, multiclass"),
            tr("The multiclass perceptron rule"),
            tr("Δw = ηx for the right row, and −ηx for a wrong winner"),
            perceptron_multiclass,
            signal="e",
            by_winner=True,
            needs=("identity",),
        ),
        Rule("hebb", tr("Hebb"), tr("Hebb's rule"), "Δw = ηyx", hebb, signal="y"),
        Rule(
            "delta",
            tr("Delta rule"),
            tr("The delta rule"),
            tr("Δw = ηδx, with δ = −∂E/∂z"),
            past_sign=True,
        ),
        Rule(
            "backprop",
            tr("Backpropagation"),
            tr("Backpropagation"),
            tr("Δw = ηδa, with δ passed backwards"),
            deep=True,
        ),
    )
}
