"""Convolution and pooling in plain loops, from printed grids alone, as a student works them."""

import math
from itertools import product

import numpy as np

FUNCTIONS = {  # f(z), and f′ from a
    "relu": (lambda z: max(0, z), lambda a: float(a > 0)),
    "tanh": (math.tanh, lambda a: 1 - a * a),
    "sigmoid": (lambda z: 1 / (1 + math.exp(-z)), lambda a: a * (1 - a)),
}


def numbers(rows):
    """A cell that is asked for is NaN."""
    texts = [
        [x.replace("−", "-").replace("≈", "").replace("?", "nan") for x in row] for row in rows
    ]
    return np.array(texts, dtype=float)


def under(x, size, row, column, stride, padding=0):
    top, left = row * stride, column * stride
    return np.pad(x, padding)[top : top + size[0], left : left + size[1]]


def net(pictures, filters, bias, row, column, window):
    pairs = zip(pictures, filters, strict=True)
    place = row, column, window.stride, window.padding
    return round(bias + sum((w * under(x, w.shape, *place)).sum() for x, w in pairs), 12)


def pooled(a, row, column, layer):
    values = under(a, layer.window.size, row, column, layer.window.stride)
    return values.max() if layer.method == "max" else values.mean()


def handed_back(a, deltas, layer):
    blame, stride, size = np.zeros(a.shape), layer.window.stride, layer.window.size[0]
    for (row, column), delta in np.ndenumerate(deltas):
        cells = list(product(*(range(n * stride, n * stride + size) for n in (row, column))))
        for cell in [max(cells, key=a.__getitem__)] if layer.method == "max" else cells:
            blame[cell] += delta / (1 if layer.method == "max" else len(cells))
    return blame


def gradient_terms(x, deltas, i, j, window):
    """−δ·x of a filter's weight, at each place."""
    x, stride = np.pad(x, window.padding), window.stride
    return [-d * x[r * stride + i, c * stride + j] for (r, c), d in np.ndenumerate(deltas)]
