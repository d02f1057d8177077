"""B passes of one sample each, timed against one pass of B samples."""

from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import forward

PATIENCE = 0.15  # seconds after which no further round is begun
ROUNDS = 7
WORK = 400_000_000


class Timing(NamedTuple):
    singly: float  # seconds, the best of the rounds
    together: float
    difference: float  # the largest, between the two ways' outputs
    rounds: int


def largest_batch(network: Network) -> int:
    """So that a timing takes well under a second."""
    return max(2, min(4096, WORK // (network.work + 30_000 * network.layer_count)))


def time_passes(network: Network, x: Array, at_zero: str) -> Timing:
    weights, count = network.matrices, x.shape[1]

    def outputs_for(x: Array) -> Array:
        return forward(network.layers, weights, network.prepare(x), at_zero).a[-1]

    columns, outputs = np.hsplit(x, count), np.empty((network.output.size, count))
    singly, together = list[float](), list[float]()
    began = perf_counter()
    with np.errstate(all="ignore"):
        while not singly or (len(singly) < ROUNDS and perf_counter() - began < PATIENCE):
            start = perf_counter()
            for k, column in enumerate(columns):
                outputs[:, k] = outputs_for(column)[:, 0]
            middle = perf_counter()
            at_once = outputs_for(x)
            together.append(perf_counter() - middle)
            singly.append(middle - start)
        difference = float(np.abs(outputs - at_once).max())
    return Timing(min(singly), max(min(together), 1e-9), difference, len(singly))
