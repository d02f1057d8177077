"""Small documents, written as a person would write their files."""

import json

import numpy as np

from nnsim.core.data.samples import Data
from nnsim.project.file.reader import load, loads
from nnsim.project.starters import examples, new

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]
AND, OR, XOR = [0, 0, 0, 1], [0, 1, 1, 1], [0, 1, 1, 0]
SIGNS, SIGNED_AND = [[1, 1], [1, -1], [-1, 1], [-1, -1]], [1, -1, -1, -1]


def layer(weights, biases, activation="step", **more):
    return {"weights": weights, "biases": biases, "activation": activation, **more}


def content(
    *layers, x=None, y=None, lengths=None, features=None, at_zero=None, bias=None, **training
):
    result = {"format": "nnsim", "version": 1, "network": {"layers": list(layers)}}
    if features:
        result["network"]["features"] = features
    if x is not None:
        result["data"] = {"inputs": x, "targets": [t if isinstance(t, list) else [t] for t in y]}
    if lengths:
        result["data"]["lengths"] = lengths
    if training:
        result["training"] = training
    conventions = {key: value for key, value in (("at_zero", at_zero), ("bias", bias)) if value}
    return result | ({"conventions": conventions} if conventions else {})


def document(*layers, **rest):
    return loads(json.dumps(content(*layers, **rest)))


def prices():
    """A fitted network for a quantity in the tens of thousands. Sample 1 lacks its first input."""
    x = np.random.default_rng(0).uniform(20, 90, (40, 2)).round()
    gaps = np.arange(x.size).reshape(x.shape) % 14 == 0
    return new(None, data=Data(x, x @ [[700], [200]], gaps=gaps))


def memory(patterns, **settings):
    """The content of a Hopfield network's file."""
    network = {"kind": "hopfield", "patterns": patterns, **settings}
    return {"format": "nnsim", "version": 1, "network": network}


def gate(targets=AND, **rest):
    return document(layer([[0, 0]], [0]), x=BITS, y=targets, **{"learning_rate": 1, **rest})


def parameters(doc):
    """Every stored number, for exact comparison."""
    return [each.matrix.tolist() for each in doc.network.layers]


def places(value):
    """Every (list or object, index or key) within some JSON."""
    for key in value if isinstance(value, dict) else range(len(value)):
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


def example(title):
    return next(load(files[title]) for files in examples().values() if title in files)


def plain(lines):
    """Lines of working as text."""
    return ["  ".join(filter(None, [x.label, x.text, x.result, x.remark])) for x in lines]
