"""A few filters of a small convolution, and their pooling, run on fractions for one picture.

What a student is given is rounded first, and is then exact, so that every answer is exact too.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.learning.optimisers import known
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import forward
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.state import State
from nnsim.core.training.step import find_deltas

from . import cells
from .exact import Number, exact
from .exact_arrays import exactly

DECIMALS = 2  # of the given weights and inputs, and as many digits of the given δ
LOOKED_AT = 24  # pictures, of which the one with most to add up is taken


def _rounded(values: Array) -> Array:
    """Small numbers keep two digits of the largest of them."""
    largest = float(np.abs(values).max())
    more = -int(np.floor(np.log10(largest))) - 1 if 0 < largest < 0.1 else 0
    with np.errstate(all="ignore"):  # rounding scales up, which the extremes do not survive
        rounded = values.round(DECIMALS + more) + 0.0
    return np.where(np.isfinite(rounded), rounded, values)


class FiltersByHand:
    """Maps are flat columns, and hold only the first `filters` channels."""

    def __init__(self, state: State, filters: int) -> None:
        network, k = state.network, cells.layer_by_hand(state.network)
        assert k is not None
        whole, self._state, self.k = network.sliding[k - 1], state, k
        self.filters = n = min(filters, whole.channels)
        self.layer = replace(whole, matrix=whole.matrix[:n], links=whole.links[:n], dropout=0.0)
        self.pooling = cells.pooling_after(network, k)
        if self.pooling is not None:
            window = replace(self.pooling.window, source=self.layer.shape)
            self.pooling = replace(self.pooling, window=window, dropout=0.0)
        self._network = Network((self.layer, self.pooling) if self.pooling else (self.layer,))

        some = network.forward(state.data.inputs[:LOOKED_AT].T, state.at_zero)
        busy = (some.sources[k - 1], np.abs(some.a[k][: self.layer.size]) > 5e-10)
        self._row = int(np.prod([np.count_nonzero(x, axis=0) for x in busy], axis=0).argmax())
        true = some.a[k - 1][:, [self._row]], self.layer.effective
        given = list(map(_rounded, true))
        self.is_rounded = not all(map(np.allclose, given, true))
        self.x, self.w = map(exactly, given)
        weights = [self.w, self.w[:0]][: self._network.layer_count]
        self._signals = forward(self._network.layers, weights, self.x, state.at_zero)
        self.z, self.a = self._signals.z[0], exactly(self._signals.a[1])
        self.pooled = exactly(self._signals.a[-1])

    def _own(self, at: NeuronIndex) -> NeuronIndex:
        return NeuronIndex(at.layer - self.k + 1, at.neuron)

    def patch(self, at: NeuronIndex) -> cells.Patch:
        return cells.patch(self._network, self.w, self._signals, 0, self._own(at))

    # Backwards

    @cached_property
    def given_delta(self) -> Array:
        """Of the pooling, or of the convolution if there is none."""
        state, network, row = self._state, self._state.network, [self._row]
        signals = network.forward(state.data.inputs[row].T, state.at_zero)
        with np.errstate(all="ignore"):
            deltas = find_deltas(state, network.matrices, signals, state.targets[row].T)
        return exactly(_rounded(deltas[self.k - (self.pooling is None)][: len(self.pooled)]))

    @cached_property
    def delta(self) -> Array:
        if self.pooling is None:
            return self.given_delta
        blame = self.pooling.backward(self.w[:0], self.a, self.given_delta, slice(0))
        return exactly(self.layer.f.chain(self.z, self.a, blame))

    def slope(self, at: NeuronIndex) -> Number:
        return self.layer.f.chain(self.z, self.a, exactly(np.ones(self.z.shape))).item(at.neuron)

    def passed_back(self, at: NeuronIndex) -> list[tuple[Number, Number]]:
        """Its share of each pooling window that hands it anything, with that window's δ."""
        readings = cells.readings(self._network, self.w, self.a[:, 0], self._own(at))
        return [(share, self.given_delta.item(x.neuron)) for x, share in readings if share]

    def uses(self, at: WeightIndex) -> tuple[Array, Array]:
        return cells.uses(self.layer, self._signals.sources[0], self.delta, at)

    @cached_property
    def gradient(self) -> Array:
        self.layer.downhill(self._signals.sources[0], self.delta, downhill := self.w.copy())
        return -downhill

    @property
    def rate(self) -> Number:
        return exact(self._state.rate)

    @cached_property
    def new_w(self) -> Array:
        state = self._state
        change = state.optimiser(known(self.gradient), state.rate, state.training, state.memory)[0]
        return self.w + change * self.layer.trainable
