"""Documents that use every key of the file format, and the files in which they were once saved."""

from dataclasses import replace
from pathlib import Path

import nnsim
from nnsim.project.edits import hopfield_edits
from tests.documents import AND, BITS, document, layer


def recurrent():
    """Under Adam, in the middle of an epoch, with best weights from before."""
    hidden = layer(
        [[0.5, -0.25], [-0.75, 0.5]],
        [0.1, 0],
        "tanh",
        recurrent=[[0.5, 0.3], [-0.4, 0.2]],
        recurrent_mask=[[1, 0], [1, 1]],
    )
    skips = {"shortcuts": {"0": [[0.2, -0.1]]}, "shortcut_masks": {"0": [[1, 0]]}}
    start = document(
        hidden,
        layer([[1, -1]], [0], "sigmoid", **skips),
        features=["sin(x1)"],
        x=[[1], [0], [1], [1], [0], [1], [0], [0]],
        y=[0, 1, 0, 0, 0, 0, 0, 0],
        lengths=[3, 1, 2, 1, 1],
        **{"optimiser": "adam", "beta1": 0.8, "beta2": 0.99, "epsilon": 1e-6},
        **{"l1": 0.001, "l2": 0.01, "validation": 0.2, "test": 0.2, "split_seed": 20},
        **{"error": "sum", "stop_error": 0.001, "stop_accuracy": 1, "stop_tolerance": 0.05},
        patience=4,
    )
    return replace(nnsim.train(start, steps=7).document, views=("unrolled", "curves"))


def pocket():
    return nnsim.train(document(layer([[0, 0]], [0]), x=BITS, y=AND, pocket=True), steps=4).document


def veto():
    return document(layer([[5, -1]], [-1], inhibition="veto"), x=BITS, y=[0, 0, 1, 0])


def hopfield():
    settings = {"order": [2, 4, 3, 5, 1, 6], "at_zero": "high", "columns": 3, "seed": 7}
    start = nnsim.hopfield([[0, 1, 1, 0, 1, 0], [1, 0, 1, 0, 1, 1]], scaled=True, **settings)
    end = nnsim.recall(hopfield_edits.set_weights(start, {(0, 2): 0.25}), [1] * 6)
    return replace(end.at(3), notes="Two memories", views=("ring",))


SAVED = {make.__name__: make for make in (recurrent, pocket, veto, hopfield)}


def path(name):
    return Path(__file__).with_name(f"version-1-{name}.nnsim")
