"""Dropout: a training step silences some of a layer's outputs at random. Prediction drops none."""

from dataclasses import replace

import numpy as np

from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Masks


def masks_of(network: Network, seed: int, step: int, samples: int) -> Masks:
    """For the step that follows `step` steps, with a column for each sample of its batch.

    An output is multiplied by 0 with probability p, and otherwise by 1/(1 − p), so that on
    average the next layer reads what it would without dropout.
    """
    masks = {}
    for k, p in network.dropouts.items():
        chance = np.random.default_rng([seed, step, k]).random((samples, network.sizes[k])).T
        masks[k] = np.ascontiguousarray(chance >= p) / (1 - p)
    return masks


def without_dropout(network: Network) -> Network:
    for k in network.dropouts:
        network = network.with_layer(k, replace(network.layer(k), dropout=0.0))
    return network
