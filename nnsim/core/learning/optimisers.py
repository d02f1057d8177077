"""From a gradient to a change, and the penalties that add to the gradient."""

from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array

from .settings import Training


class Moments(NamedTuple):
    """Adam's running means of the gradient and of its square, after `steps` steps."""

    m: Array
    v: Array
    steps: int

    def corrected(self, t: Training) -> tuple[Array, Array]:
        """m′ and v′: without the pull towards the zeros that they started from."""
        return self.m / (1 - t.beta1**self.steps), self.v / (1 - t.beta2**self.steps)


def adam(t: Training, rate: Array, gradient: Array, last: Moments | None) -> tuple[Array, Moments]:
    m, v, steps = last or (0.0, 0.0, 0)
    moments = Moments(
        t.beta1 * m + (1 - t.beta1) * gradient, t.beta2 * v + (1 - t.beta2) * gradient**2, steps + 1
    )
    m_hat, v_hat = moments.corrected(t)
    return -rate * m_hat / (np.sqrt(v_hat) + t.epsilon), moments


def penalty(t: Training, weights: Array) -> Array:
    """λ₁|w| + ½λ₂w² for each weight. Biases go free."""
    return t.l1 * np.abs(weights) + t.l2 / 2 * weights**2


def penalty_slope(l1: float, l2: Array | float, weights: Array) -> Array:
    return l1 * np.sign(weights) + l2 * weights if l1 else l2 * weights
