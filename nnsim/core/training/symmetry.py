"""Hidden neurons that nothing tells apart: they get the same δ, and so stay equal."""

from collections import defaultdict
from functools import lru_cache

import numpy as np

from nnsim.core.arrays import Indices
from nnsim.core.network.network import Network

from .state import State


@lru_cache(maxsize=1)  # the trainer and several views ask about each network
def twins(network: Network) -> dict[int, list[list[int]]]:
    """By hidden layer, the groups of neurons with equal weights in, biases, and weights out."""
    found: dict[int, list[list[int]]] = {}
    if network.why_not_dense:
        return found
    for k, layer in enumerate(network.dense_layers[:-1], start=1):
        if layer.dropout:
            continue  # each neuron has a mask of its own, so equal ones soon part
        some_columns = layer.effective[:, :: layer.fan_in // 4 + 1]
        if len(set(map(tuple, some_columns.tolist()))) == layer.size:
            continue  # a quick look has told them all apart
        readers = [*network.wiring.readers[k]]
        readers += [(k, network.wiring.blocks(k)[k])] if layer.feeds_back else []
        parts = [layer.effective, layer.links]
        for number, columns in readers:
            reader = network.layer(number)
            parts += [reader.effective[:, columns].T, reader.links[:, columns].T]
        groups = defaultdict(list)
        for j, row in enumerate(np.hstack(parts) + 0.0):  # adding 0 turns −0 into 0
            groups[row.tobytes()].append(j)
        if equal := [group for group in groups.values() if len(group) > 1]:
            found[k] = equal
    return found


def ties(state: State) -> Indices | None:
    """For each parameter, the one that symmetry says it moves with; None without twins.

    A matrix product may round equal rows differently, and training would blow that up.
    """
    network = state.network
    groups = twins(network)
    if not groups:
        return None
    first = [np.arange(size) for size in network.sizes]
    for k, each in groups.items():
        for group in each:
            first[k][group] = group[0]
    places = network.as_matrices(np.arange(network.cells, dtype=np.float64))
    tied = []
    for k, layer in enumerate(network.layers, start=1):
        columns = [first[s] + block.start for s, block in network.wiring.blocks(k).items()]
        tied.append(places[k - 1][first[k]][:, np.concatenate([*columns, [layer.fan_in]])].ravel())
    index = np.concatenate(tied).astype(np.intp)
    # Neurons made equal by hand still differ in what the optimiser remembers of them.
    return index if all(np.array_equal(x, x[index]) for x in state.memory.values.values()) else None
