"""Small hand-written documents, each with one fault, and some with none."""

from itertools import pairwise

import numpy as np

from nnsim.core.data.samples import Data
from nnsim.project.edits.weight_edits import set_dropout

from .convolutional import Filters, Pool, document_of
from .documents import AND, BITS, SIGNS, XOR, document, gate, layer

MIXED = [[0.5, -0.4], [-0.3, 0.8], [0.7, 0.6], [-0.6, -0.2]]
OUT = [[0.6, -0.5, 0.4, -0.7]]
LINE = {"x": [[1], [2], [3], [4]], "y": [3, 5, 7, 9]}


def two_layers(weights=MIXED, biases=(0.1, -0.1, 0.2, 0.3), f="tanh", y=XOR, **training):
    layers = layer(weights, list(biases), f), layer(OUT, [0], "sigmoid")
    return document(*layers, x=BITS, y=y, **{"learning_rate": 0.5, **training})


def deep_stack(depth=7):
    rng = np.random.default_rng(0)
    sizes = [2, *[4] * (depth - 1), 1]
    layers = [
        layer(rng.uniform(-0.8, 0.8, (m, n)).round(2).tolist(), [0] * m, "sigmoid")
        for n, m in pairwise(sizes)
    ]
    return document(*layers, x=BITS, y=XOR, learning_rate=0.1)


def penalised(**penalty):
    middle = layer([[0.5, -0.7, 0.3, 0.6], [-0.4, 0.2, 0.8, -0.5]] * 2, [0.1, 0, -0.1, 0.2], "tanh")
    layers = layer(MIXED, [0.1, -0.1, 0.2, 0.3], "tanh"), middle, layer(OUT, [0], "sigmoid")
    return document(*layers, x=BITS, y=XOR, learning_rate=0.5, **penalty)


def memorised():
    """Every sample has an input of its own, so nothing carries over to those held out."""
    y = np.arange(40) % 2
    x = np.eye(40).tolist()
    blank = document(layer([[0] * 40], [0], "sigmoid"), x=x, y=y.tolist(), validation=0.3)
    weights = np.where(y == (blank.state.split.part == 0), 6, -6).tolist()
    return document(layer([weights], [0], "sigmoid"), x=x, y=y.tolist(), validation=0.3)


def lines(*plans, times=1.0):
    """Is the line flat or upright? It lies in row or column 2 or 3 of a 4×4 picture."""
    pictures = np.zeros((4, 4, 4))
    pictures[0, 1] = pictures[1, 2] = pictures[2, :, 1] = pictures[3, :, 2] = 1
    doc = document_of((1, 4, 4), *plans, (1, "sigmoid"), batch_size=4, learning_rate=0.5)
    data = Data(pictures.reshape(4, 16), np.array([[0.0], [0], [1], [1]]))
    network = doc.network.with_flat(times * doc.network.flat())
    return doc.edited(data=data).restarted(network)


FAULTY = {
    "filters of large weights": ("large_weights", lambda: lines(Filters(3, (3, 3)), times=30)),
    "a stride that steps over the lines": (
        "unread_pixels",
        lambda: lines(Filters(2, (1, 1), 3, activation="tanh")),
    ),
    "one number for a whole picture": ("shrunk_maps", lambda: lines(Pool("mean", 4))),
    "XOR on a threshold": ("not_separable", lambda: gate(XOR)),
    "XOR on a sigmoid": (
        "not_separable",
        lambda: document(layer([[0.1, 0.2]], [0], "sigmoid"), x=BITS, y=XOR, rule="delta"),
    ),
    "AND with no bias": ("needs_bias", lambda: document(layer([[0, 0]], None), x=BITS, y=AND)),
    "AND with a positive fixed bias": (
        "needs_bias",
        lambda: document(layer([[0, 0]], [0.5], train_biases=False), x=BITS, y=AND),
    ),
    "a line off the origin": (
        "needs_bias",
        lambda: document(
            layer([[0]], None, "identity"), x=LINE["x"], y=[9, 8, 7, 6], learning_rate=0.02
        ),
    ),
    "NOR with no bias anywhere": (
        "needs_bias",
        lambda: document(
            layer(MIXED, None, "tanh"), layer(OUT, None, "sigmoid"), x=BITS, y=[1, 0, 0, 0]
        ),
    ),
    "a sample given twice": (
        "contradictory_samples",
        lambda: document(layer([[0, 0]], [0]), x=[*BITS, [1, 1]], y=[*AND, 0]),
    ),
    "equal weights": (
        "symmetric_units",
        lambda: document(
            layer([[0.5, 0.5]] * 4, [0] * 4, "tanh"),
            layer([[0.5] * 4], [0], "sigmoid"),
            x=BITS,
            y=XOR,
            learning_rate=0.5,
        ),
    ),
    "an identity layer": ("linear_collapse", lambda: two_layers(f="identity")),
    "ReLUs that are off": ("dead_units", lambda: two_layers(biases=[-5] * 4, f="relu")),
    "huge hidden weights": (
        "saturated_units",
        lambda: two_layers(
            [[90, 40], [30, 80], [-70, -60], [-60, -20]], [20, 15, -25, -40], "sigmoid"
        ),
    ),
    "a huge output weight": (
        "saturated_units",
        lambda: document(layer([[50, 50]], [20], "sigmoid"), x=BITS, y=AND, learning_rate=1),
    ),
    "a deep stack": ("vanishing_gradient", deep_stack),
    "an L2 that flattens a deep network": ("strong_penalty", lambda: penalised(l2=0.1)),
    "an L1 that keeps every weight at 0": ("strong_penalty", lambda: two_layers(l1=0.05)),
    "η too large for a line": (
        "diverging",
        lambda: document(layer([[0]], [0], "identity"), **LINE, rule="delta", learning_rate=5),
    ),
    "η too large for tanh": ("diverging", lambda: two_layers(learning_rate=200)),
    "η halved in every epoch": (
        "spent_schedule",
        lambda: two_layers(schedule="exponential", decay=0.5),
    ),
    "nearly every neuron dropped": (
        "strong_dropout",
        lambda: set_dropout(two_layers(), 1, 0.9),
    ),
    "η too small": ("stalled", lambda: two_layers(learning_rate=1e-7)),
    "steps too long for a fixed threshold": (
        "stalled",
        lambda: document(
            layer([[0, 0]], [-0.2], train_biases=False), x=BITS, y=AND, learning_rate=1.5
        ),
    ),
    "Hebb on 0 and 1": ("stalled", lambda: gate(rule="hebb")),
    "inputs in the thousands": (
        "unscaled_inputs",
        lambda: document(
            layer(MIXED, [0] * 4, "tanh"),
            layer(OUT, [0], "sigmoid"),
            x=(3000 + 2000 * np.array(BITS)).tolist(),
            y=XOR,
        ),
    ),
    "−1 for a sigmoid": ("unreachable_targets", lambda: two_layers(y=[-1, 1, 1, -1])),
    "−1 for a step": ("unreachable_targets", lambda: gate([-1, -1, -1, 1])),
    "quantities for a sigmoid": (
        "unreachable_targets",
        lambda: document(layer([[0.1]], [0], "sigmoid"), **LINE, learning_rate=0.05),
    ),
    "memorised samples": ("overfitting", memorised),
}

HEALTHY = {
    "filters and pooling": lambda: lines(Filters(3, (3, 3), activation="tanh"), Pool("max", 2)),
    "an untrained perceptron": gate,
    "OR with no bias": lambda: document(layer([[0, 0]], None), x=BITS, y=[0, 1, 1, 1]),
    "a fresh network": two_layers,
    "XOR wired with steps": lambda: document(
        layer([[1, 1], [1, 1]], [-0.5, -1.5]), layer([[1, -1]], [-0.5]), x=BITS, y=XOR
    ),
    "XOR wired with steep sigmoids": lambda: document(
        layer([[20, 20], [-20, -20]], [-10, 30], "sigmoid"),
        layer([[20, 20]], [-30], "sigmoid"),
        x=BITS,
        y=XOR,
    ),
    "Adaline": lambda: document(
        layer([[0, 0]], [0], "sign"), x=SIGNS, y=[1, -1, -1, -1], rule="delta"
    ),
    "a line": lambda: document(layer([[0]], [0], "identity"), **LINE, learning_rate=0.02),
    "no samples": lambda: document(layer([[1, 2]], [0])),
}
