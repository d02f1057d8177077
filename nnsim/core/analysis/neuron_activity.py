"""What the neurons do over the samples, and new weights that put them to work."""

from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Array, Flags
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Signals
from nnsim.core.training.state import State


def signals_of(state: State, network: Network | None = None) -> Signals:
    network = network or state.network
    return network.forward(state.data.inputs.T, state.at_zero, state.split.lengths)


def dead(network: Network, signals: Signals, number: int) -> Flags:
    """The ReLUs of a layer that are off for every sample."""
    off = (signals.z[number - 1] <= 0).all(axis=1)
    return np.asarray(off & (network.layer(number).activation == "relu"))


def dead_rows(network: Network, signals: Signals, number: int) -> Flags:
    """The same for each row of its matrix: a filter is dead if it is off at every place."""
    rows = len(network.layer(number).matrix)
    return np.asarray(dead(network, signals, number).reshape(rows, -1).all(axis=1))


def saturated(network: Network, signals: Signals, number: int) -> Flags:
    """For each neuron of a layer and each sample, whether f is flat there."""
    return np.abs(signals.z[number - 1]) > network.layer(number).f.flat_beyond


def stalled(state: State, signals: Signals, y: Array, number: int) -> tuple[Flags, Flags]:
    """For each neuron and sample: whether a flat f holds it back, and whether one could.

    An output that is flat at its target is as it should be. `y` has the targets in columns.
    """
    network = state.network
    flat = saturated(network, signals, number)
    among = np.ones_like(flat)
    if number == network.layer_count:
        low, high = network.output.f.levels
        among = np.abs(y - signals.a[number]) > 0.6 * (high - low)
        among &= state.loss.factor is not None  # cross-entropy cancels f′
    return flat & among, among


def mostly(flat: Flags, among: Flags, axis: int | None = None) -> Flags:
    """Whether `stalled` found enough cases to call a layer saturated, or along axis 1 a neuron."""
    return np.asarray(flat.any(axis=axis) & (2 * flat.sum(axis=axis) >= among.sum(axis=axis)))


def revived(state: State, seed: int) -> Network:
    """Layer by layer, the dead ReLUs get random weights that spread z round 0."""
    network, rng = state.network, np.random.default_rng(seed)
    for number, layer in enumerate(network.layers, start=1):
        if layer.activation != "relu":
            continue
        signals = signals_of(state, network)
        if not (chosen := dead_rows(network, signals, number)).any():
            continue
        columns = layer.columns(signals.sources[number - 1])
        x = np.nan_to_num(columns[:-1]).clip(-1e100, 1e100)
        w = rng.normal(0, 1, (len(layer.matrix), layer.fan_in)) * layer.links[:, :-1]
        w /= np.maximum((w @ x).std(axis=1), layer.fan_in**0.5 / 2)[:, None]
        if not layer.trainable[0, -1]:
            w *= np.where((w @ x).max(axis=1) > 0, 1, -1)[:, None]
        matrix = np.column_stack([w, -(w @ x).mean(axis=1)])
        matrix = np.where(layer.trainable & chosen[:, None], matrix, layer.matrix)
        network = network.with_layer(number, replace(layer, matrix=matrix))
    return network
