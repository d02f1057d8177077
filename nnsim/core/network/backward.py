"""Backpropagation: δ⁽ˡ⁾ = f′(z⁽ˡ⁾) ⊙ Σ Wᵀδ, summed over the layers that read layer l."""

from functools import partial
from itertools import groupby

import numpy as np

from nnsim.core.arrays import Array

from .activations import Activation
from .propagation import Calls, Pass, Stack, Ticks, assign, product


def backward(signals: Pass, deltas: Stack) -> Calls:
    """Fills in `deltas`, of which the output layer's holds its loss's δ already."""
    wiring, matrices, slopes = signals.wiring, signals.matrices, signals.stack()
    work = _slopes(signals, slopes)
    # Wᵀδ of each layer: a row for each number that it read.
    blames = [np.empty((*signals.copies, x.fan_in + 1, signals.batch)) for x in signals.layers]
    for k in range(wiring.depth, 0, -1):
        f, z, a = signals.functions[k - 1], signals.z[k - 1], signals.a[k]
        delta, slope = deltas.layers[k - 1], slopes.layers[k - 1]
        if k < wiring.depth:
            blame, *more = (blames[by - 1][..., rows, :] for by, rows in wiring.readers[k])
            work += [assign(blame, np.add, blame, other) for other in more]
            work.append(
                assign(delta, np.multiply, slope, blame)
                if f.elementwise
                else assign(delta, f.chain, z, a, blame)
            )
        if wiring.feeds_back(k):
            u = matrices[k - 1][..., wiring.blocks(k)[k]]
            work.append(partial(_through_time, f, u, signals.ticks, z, a, delta))
        if k > 1:
            work.append(product(matrices[k - 1].mT, delta, blames[k - 1]))
    return work


def _slopes(signals: Pass, slopes: Stack) -> Calls:
    """f′(z) of the hidden layers; neighbours with one activation are done together."""
    work, hidden = Calls(), signals.functions[:-1]
    for f, run in groupby(range(len(hidden)), hidden.__getitem__):
        first, *others = run
        if f.slope is not None and f.elementwise:
            out, z, a = (
                x.span(first, first + len(others)) for x in (slopes, signals.nets, signals.outputs)
            )
            work.append(assign(out, f.slope, z, a))
    return work


def _through_time(f: Activation, u: Array, times: Ticks, z: Array, a: Array, delta: Array) -> None:
    """a(t − 1) is also read by its own layer at t."""
    for now, before in times[:0:-1]:
        delta[..., before] += f.chain(z[..., before], a[..., before], u.mT @ delta[..., now])
