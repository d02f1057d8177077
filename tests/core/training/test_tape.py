"""A tape repeats a function's NumPy calls. It must never give another answer than the function."""

import numpy as np
import pytest

from nnsim.core.training.tape import Tape


def add_in_place(x):
    joined = np.concatenate((x, np.ones((1, 3))), -2)
    joined += 1
    return joined[:-1]


def add_to_a_constant(x):
    total = np.zeros((2, 3))
    total += x
    return total


def set_some_cells(x):
    y = x + 0
    y[x < 0] = 0
    return y


NOTED = {
    "ufuncs": lambda x: np.tanh(x) * (1 - x**2),
    "where": lambda x: np.where(x > 0, x, np.expm1(x)),
    "reductions": lambda x: x - x.max(axis=-2, keepdims=True) + x.sum(),
    "joined twice": lambda x: np.concatenate((x, x), 0)[1:3] + np.concatenate((x, x), 0)[2:],
    "a view, then joined": lambda x: x.mT.mT + np.concatenate((x, np.ones((1, 3))), 0)[:-1],
    "ones": lambda x: np.ones_like(x) * x,
}
RUN_AS_WRITTEN = {
    "a copy": lambda x: x[[1, 0]],
    "an array": lambda x: np.asarray(x) * 2,
    "a branch": lambda x: x if x.sum() > 0 else -x,
    "a method": lambda x: x.clip(0, 1),
    "a function": lambda x: np.cumsum(x, axis=1),
    "in place": add_in_place,
    "a constant in place": add_to_a_constant,
    "some cells": set_some_cells,
}


@pytest.mark.parametrize("name", [*NOTED, *RUN_AS_WRITTEN])
def test_it_follows_new_arguments_and_changed_weights(name):
    f, rng, runs = (NOTED | RUN_AS_WRITTEN)[name], np.random.default_rng(0), []
    w, out = rng.normal(size=(4, 2)), np.empty((4, 3))

    def function(weights, outs, x):
        runs.append(x)
        np.matmul(weights[0], f(x), outs[0])

    tape = Tape(function, [[w], [out]], [rng.normal(size=(2, 3))])
    for _ in range(6):
        w += 0.5
        tape(x := rng.normal(size=(2, 3)))
        assert out == pytest.approx(w @ f(x), abs=1e-12)
    assert len(runs) == (1 if name in NOTED else 7)
