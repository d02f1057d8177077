"""What the neurons do over the samples, and new weights that put them to work."""

from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Array, Flags
from nnsim.core.learning.state import State
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Pass

# Beyond this |z|, f′ is about a hundredth of its greatest value.
FLAT_BEYOND = {"sigmoid": 6.0, "tanh": 3.0}


def signals_of(state: State, network: Network | None = None) -> Pass:
    network = network or state.network
    return network.forward(state.data.inputs.T, state.at_zero, state.split.lengths)


def dead(signals: Pass, number: int) -> Flags:
    """The ReLUs of a layer that are off for every sample."""
    off = (signals.z[number - 1] <= 0).all(axis=1)
    return np.asarray(off & (signals.layers[number - 1].activation == "relu"))


def saturated(signals: Pass, number: int) -> Flags:
    """For each neuron of a layer and each sample, whether f is flat there."""
    limit = FLAT_BEYOND.get(signals.layers[number - 1].activation, np.inf)
    return np.abs(signals.z[number - 1]) > limit


def delta_sizes(state: State, signals: Pass) -> Array:
    """For each layer, the mean length of its δ over the samples."""
    with np.errstate(all="ignore"):
        deltas = state.rule.deltas(signals, state.targets.T, state.loss)
        return np.array([np.linalg.norm(delta, axis=0).mean() for delta in deltas])


def revived(state: State, seed: int) -> Network:
    """Layer by layer, the dead ReLUs get random weights that spread z round 0."""
    network, rng = state.network, np.random.default_rng(seed)
    for number, layer in enumerate(network.layers, start=1):
        signals = signals_of(state, network)
        if not (chosen := dead(signals, number)).any():
            continue
        x = np.nan_to_num(signals.sources[number - 1][:-1]).clip(-1e100, 1e100)
        w = rng.normal(0, 1, (layer.size, layer.fan_in)) * layer.links[:, :-1]
        w /= np.maximum((w @ x).std(axis=1), layer.fan_in**0.5 / 2)[:, None]
        if not layer.trainable[0, -1]:
            w *= np.where((w @ x).max(axis=1) > 0, 1, -1)[:, None]
        matrix = np.column_stack([w, -(w @ x).mean(axis=1)])
        matrix = np.where(layer.trainable & chosen[:, None], matrix, layer.matrix)
        network = network.with_layer(number, replace(layer, matrix=matrix))
    return network
