"""The learning rules. Each gives every neuron a signal δ, and then Δw = η·δ·x."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.activations import ACTIVATIONS, Activation
from nnsim.core.network.backward import backward
from nnsim.core.network.propagation import Calls, Pass, Stack, assign
from nnsim.language import tr

from .losses import Loss


@dataclass(frozen=True)
class Rule:
    name: str
    label: str
    title: str  # as a sentence names it
    formula: str
    delta: Callable[[Pass, Array, Loss], Array]  # of the output layer
    signal: str  # the textbook's name for δ under this rule
    gradient: bool = False
    deep: bool = False
    needs: tuple[str, ...] = ()  # the only activations that it trains; empty for any
    past_sign: bool = False  # takes a sign neuron's error before the threshold

    def work(self, signals: Pass, y: Array, loss: Loss, deltas: Stack) -> Calls:
        """What fills `deltas` after each forward pass."""
        output = assign(deltas.layers[-1], self.delta, signals, y, loss)
        return [output, *backward(signals, deltas)] if self.deep else [output]

    def deltas(self, signals: Pass, y: Array, loss: Loss) -> list[Array]:
        found = signals.stack()
        for call in self.work(signals, y, loss, found):
            call()
        return found.layers

    def measured(self, f: Activation, z: Array, a: Array) -> tuple[Activation, Array, Array]:
        """The f, z and ŷ that the loss sees."""
        if self.past_sign and f.name == "sign":
            return ACTIVATIONS["identity"], z, z
        return f, z, a


def perceptron(signals: Pass, y: Array, loss: Loss) -> Array:
    return y - signals.a[-1]


def perceptron_on_error(signals: Pass, y: Array, loss: Loss) -> Array:
    return np.where(signals.a[-1] != y, y, 0.0)


def hebb(signals: Pass, y: Array, loss: Loss) -> Array:
    return y


def delta(signals: Pass, y: Array, loss: Loss) -> Array:
    return loss.delta(
        *RULES["delta"].measured(signals.functions[-1], signals.z[-1], signals.a[-1]), y
    )


def backprop(signals: Pass, y: Array, loss: Loss) -> Array:
    """δ = −∂E/∂z, which `backward` then passes down the layers."""
    return loss.delta(signals.functions[-1], signals.z[-1], signals.a[-1], y)


RULES = {
    rule.name: rule
    for rule in (
        Rule(
            "perceptron",
            tr("Perceptron"),
            tr("The perceptron rule"),
            "Δw = η(y − ŷ)x",
            perceptron,
            "e",
            needs=("step", "sign"),
        ),
        Rule(
            "perceptron_on_error",
            tr("Perceptron, on error"),
            tr("The on-error perceptron rule"),
            tr("Δw = ηyx when ŷ ≠ y"),
            perceptron_on_error,
            "y",
            needs=("sign",),
        ),
        Rule("hebb", tr("Hebb"), tr("Hebb's rule"), "Δw = ηyx", hebb, "y"),
        Rule(
            "delta",
            tr("Delta rule"),
            tr("The delta rule"),
            tr("Δw = ηδx, with δ = −∂E/∂z"),
            delta,
            "δ",
            gradient=True,
            past_sign=True,
        ),
        Rule(
            "backprop",
            tr("Backpropagation"),
            tr("Backpropagation"),
            tr("Δw = ηδa, with δ passed backwards"),
            backprop,
            "δ",
            gradient=True,
            deep=True,
        ),
    )
}
