"""How large each layer's gradient is, which shows where it vanishes and where it explodes."""

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.training.state import State
from nnsim.core.training.step import find_gradient


def gradient_sizes(state: State, parameters: Array) -> Array:
    """‖∂E/∂[W | b]‖ with a column for each layer, and a row for each row of `parameters`.

    E is the mean loss of the training samples, or of the training sequences, with no penalty.
    """
    network, items = state.network, state.split.training
    rows, lengths = state.split.rows(items)
    x, y = network.prepare(state.data.inputs[rows].T), state.targets[rows].T
    weights, gradients = map(network.as_matrices, (parameters, np.zeros_like(parameters)))
    with np.errstate(all="ignore"):
        find_gradient(state, lengths, weights, gradients, x, y, -1 / len(items))
        sizes = [
            np.linalg.norm(gradient * layer.trainable, axis=(1, 2))
            for layer, gradient in zip(network.layers, gradients, strict=True)
        ]
    return np.column_stack(sizes)
