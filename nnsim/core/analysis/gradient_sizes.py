"""How large each layer's gradient and δ are, which shows where they vanish or explode.

Each result has a column for each layer, and a row for each row of `parameters`.
"""

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.network.propagation import forward
from nnsim.core.training.state import State
from nnsim.core.training.step import find_deltas, find_gradient


def gradient_sizes(state: State, parameters: Array) -> Array:
    """‖∂E/∂[W | b]‖. E is the mean loss of the training samples or sequences, with no penalty."""
    network, (x, y, lengths) = state.network, _training_part(state)
    weights, gradients = map(network.as_matrices, (parameters, np.zeros_like(parameters)))
    with np.errstate(all="ignore"):
        find_gradient(state, lengths, weights, gradients, x, y, -1 / state.batches.epoch_size)
        sizes = [
            np.linalg.norm(gradient * layer.trainable, axis=(1, 2))
            for layer, gradient in zip(network.layers, gradients, strict=True)
        ]
    return np.column_stack(sizes)


def delta_sizes(state: State, parameters: Array) -> Array:
    """The mean of ‖δ‖ over the training samples. Unlike in the gradient, they cannot cancel."""
    network, (x, y, lengths) = state.network, _training_part(state)
    weights = network.as_matrices(parameters)
    with np.errstate(all="ignore"):
        signals = forward(network.layers, weights, x, state.at_zero, lengths)
        deltas = find_deltas(state, weights, signals, y)
        return np.column_stack([np.linalg.norm(delta, axis=1).mean(axis=1) for delta in deltas])


def _training_part(state: State) -> tuple[Array, Array, Indices | None]:
    rows, lengths = state.split.rows(state.split.training)
    return state.network.prepare(state.data.inputs[rows].T), state.targets[rows].T, lengths
