"""The penalties that hold weights near 0. Biases go free."""

import numpy as np

from nnsim.core.arrays import Array

from .settings import Training


def penalty(t: Training, weights: Array) -> Array:
    """λ₁|w| + ½λ₂w², which each weight adds to E."""
    return t.l1 * np.abs(weights) + t.l2 / 2 * weights**2


def penalty_slope(t: Training, weights: Array) -> Array:
    """λ₁·sgn w + λ₂w, which that adds to ∂E/∂w."""
    return t.l1 * np.sign(weights) + t.l2 * weights if t.l1 else t.l2 * weights
