"""Random files with any mixture of the things that a layer can have."""

import json

import numpy as np

from nnsim.core.network.activations import ACTIVATIONS
from nnsim.project.file.reader import loads
from nnsim.project.file.writer import dumps
from tests.documents import content, layer

from .reference import FEATURES

SMOOTH = [name for name, f in ACTIVATIONS.items() if not f.is_threshold]
KINDS = ["no bias", "fixed bias", "masked", "shortcuts", "recurrent", "features", "l1", "l2", "sum"]


def random_file(seed, activations, kinds, loss="half_squared", lengths=(3, 1, 2)):
    """Two inputs, two neurons in each layer, and one full-batch step an epoch with η = 1."""
    rng = np.random.default_rng(seed)

    def numbers(*shape):
        return rng.uniform(-1, 1, shape).tolist()

    def mask(columns):
        return (rng.permutation(2 * columns).reshape(2, columns) > 0).astype(int).tolist()

    features = list(FEATURES) if "features" in kinds else []
    sizes, layers = [2 + len(features), *[2] * len(activations)], []
    for k, activation in enumerate(activations):
        more = {"train_biases": "fixed bias" not in kinds}
        if "shortcuts" in kinds:
            more["shortcuts"] = {str(source): numbers(2, sizes[source]) for source in range(k)}
        if "recurrent" in kinds:
            more["recurrent"] = numbers(2, 2)
        if "masked" in kinds:
            more["mask"] = mask(sizes[k])
            more["shortcut_masks"] = {s: mask(sizes[int(s)]) for s in more.get("shortcuts", {})}
            more |= {"recurrent_mask": mask(2)} if "recurrent" in kinds else {}
        biases = None if "no bias" in kinds else numbers(2)
        layers.append(layer(numbers(2, sizes[k]), biases, activation, **more))
    rows = sum(lengths) if "recurrent" in kinds else 3
    return content(
        *layers,
        x=numbers(rows, 2),
        y=rng.random((rows, 2)).tolist(),
        lengths=list(lengths) if "recurrent" in kinds else None,
        features=features,
        rule="backprop",
        loss=loss,
        learning_rate=1,
        batch_size="all",
        reduce="sum" if "sum" in kinds else "mean",
        l1=0.03 * ("l1" in kinds),
        l2=0.2 * ("l2" in kinds),
    )


def opened(file):
    return loads(json.dumps(file))


def saved(doc):
    return json.loads(dumps(doc))
