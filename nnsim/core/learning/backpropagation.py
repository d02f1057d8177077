"""Backpropagation: from the output layer's δ = −∂E/∂z to every layer's. It changes nothing."""

from collections.abc import Sequence

from nnsim.core.arrays import Array
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Signals
from nnsim.core.network.sequences import time_steps


def backpropagate(
    network: Network, weights: Sequence[Array], signals: Signals, delta: Array
) -> list[Array]:
    """δ⁽ˡ⁾ = f′(z⁽ˡ⁾) ⊙ W⁽ˡ⁺¹⁾ᵀδ⁽ˡ⁺¹⁾, from the last layer to the first.

    As in `weights`, layer k is at index k − 1 of the result.
    """
    depth, (z, a, *_) = network.depth, signals
    deltas = [delta] * depth
    for k in range(depth, 0, -1):
        if k < depth:
            blame = passed_back(network, weights, signals, deltas, k)
            deltas[k - 1] = network.layers[k - 1].f.chain(z[k - 1], a[k], blame)
        if network.wiring.recurrent and network.wiring.feeds_back(k):
            deltas[k - 1] = _through_time(network, weights[k - 1], signals, deltas[k - 1], k)
    return deltas


def passed_back(
    network: Network, weights: Sequence[Array], signals: Signals, deltas: Sequence[Array], k: int
) -> Array:
    """Σ Wᵀδ over the layers that read layer k: the next one, and any with a shortcut from it."""
    blame = None
    for r, part in network.wiring.readers[k]:
        layer, w, x = network.layers[r - 1], weights[r - 1], signals.sources[r - 1]
        share = layer.backward(w, x, deltas[r - 1], part)
        blame = share if blame is None else blame + share
    assert blame is not None
    return blame


def _through_time(network: Network, w: Array, signals: Signals, delta: Array, k: int) -> Array:
    """δ(t − 1) gains f′(z(t − 1)) ⊙ Uᵀδ(t), since the layer read its own a(t − 1) at time t."""
    layer, own = network.layers[k - 1], network.wiring.blocks(k)[k]
    z, a, x, delta = signals.z[k - 1], signals.a[k], signals.sources[k - 1], delta.copy()
    for now, before in reversed(time_steps(signals.lengths)[1:]):
        blame = layer.backward(w, x[..., now], delta[..., now], own)
        delta[..., before] += layer.f.chain(z[..., before], a[..., before], blame)
    return delta
