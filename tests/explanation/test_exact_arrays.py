"""The core's equations on fractions: what is exact on paper stays exact, and nothing else is."""

from fractions import Fraction

import numpy as np
import pytest

from nnsim.core.network.activations import ACTIVATIONS
from nnsim.explanation.exact_arrays import exactly


@pytest.mark.parametrize(
    ("name", "z", "a"),
    [
        ("sigmoid", [0], [Fraction(1, 2)]),
        ("tanh", [0], [Fraction(0)]),
        ("leaky_relu", [-0.3, 0.1], [Fraction(-3, 1000), Fraction(1, 10)]),
        ("softmax", [0.7, 0.7, 0.7], [Fraction(1, 3)] * 3),
        ("sigmoid", [100, -1000], [1.0, 0.0]),  # only so by rounding
    ],
)
def test_an_output_is_a_fraction_only_where_it_is_exact(name, z, a):
    found = ACTIVATIONS[name](exactly(np.array([z]).T)).ravel().tolist()
    assert (found, list(map(type, found))) == (a, list(map(type, a)))


def test_a_zero_weight_keeps_a_sum_exact_beside_a_rounded_input():
    x = np.concatenate([np.tanh(exactly([[1.0]])), exactly([[0.1]])])
    first, second = (exactly([[0, 1 / 3], [1, 1 / 3]]) @ x).ravel().tolist()
    assert first == Fraction(1, 30)
    assert isinstance(second, float) and second == pytest.approx(np.tanh(1) + 1 / 30)
