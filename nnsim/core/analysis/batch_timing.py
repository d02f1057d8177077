"""B passes of one sample each, timed against one pass of B samples."""

from time import perf_counter
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Pass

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
    return max(2, min(4096, WORK // (network.work + 30_000 * network.depth)))


def time_passes(network: Network, x: Array, at_zero: str) -> Timing:
    """The work arrays are made beforehand, so that only the arithmetic is timed."""
    matrices, count = [layer.effective for layer in network.layers], x.shape[1]
    one, many = (
        Pass(network.wiring, network.layers, matrices, n, at_zero, network.scaling)
        for n in (1, count)
    )
    columns, outputs = np.hsplit(x, count), np.empty((network.output.size, count))
    singly, together = list[float](), list[float]()
    began = perf_counter()
    with np.errstate(all="ignore"):
        while not singly or (len(singly) < ROUNDS and perf_counter() - began < PATIENCE):
            start = perf_counter()
            for k, column in enumerate(columns):
                one.forward(column)
                outputs[:, k] = one.a[-1][:, 0]
            middle = perf_counter()
            many.forward(x)
            together.append(perf_counter() - middle)
            singly.append(middle - start)
        difference = float(np.abs(outputs - many.a[-1]).max())
    return Timing(min(singly), max(min(together), 1e-9), difference, len(singly))
