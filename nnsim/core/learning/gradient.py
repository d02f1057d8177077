"""From a batch of samples to Σ δ·x for every parameter: the first half of a step."""

from weakref import WeakKeyDictionary

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.data.samples import Data
from nnsim.core.network.propagation import Pass, assign, prepare, product

from .state import State

PREPARED_CELLS = 4_000_000

_prepared: WeakKeyDictionary[Data, tuple[object, Array]] = WeakKeyDictionary()


def prepared_inputs(state: State) -> Array | None:
    """`Pass.inputs` for all the samples, if there is room to work that out just once."""
    network, data = state.network, state.data
    if network.wiring.recurrent or len(data) * network.sizes[0] > PREPARED_CELLS:
        return None
    key = (network.scaling, network.features)
    if data not in _prepared or _prepared[data][0] != key:
        inputs = np.ones((len(data), network.sizes[0] + 1))
        prepare(data.inputs.T, network.wiring, network.scaling, inputs.T)
        _prepared[data] = key, inputs
    return _prepared[data][1]


class Gradient:
    """The work arrays for batches of one size. `find` leaves factor·Σ δ·x in `pulls`.

    The factor goes on δ, which is small, and so costs no pass over the parameters.
    """

    def __init__(
        self,
        state: State,
        matrices: list[Array],
        rows: int,
        factor: Array | None,
        pulls: list[Array],
    ) -> None:
        network, self._data = state.network, state.data
        self._inputs, self._all_targets = prepared_inputs(state), state.targets
        self.signals = signals = Pass(
            network.wiring, network.layers, matrices, rows, state.at_zero, network.scaling
        )
        self._targets = np.empty((rows, network.output.size))
        self.y, deltas = self._targets.T, signals.stack()
        self.deltas, scaled = deltas.layers, deltas if factor is None else signals.stack()
        self._work = [*signals.work, *state.rule.work(signals, self.y, state.loss, deltas)]
        if factor is not None:
            self._work.append(assign(scaled.whole, np.multiply, deltas.whole, factor))
        for delta, sources, pull in zip(scaled.layers, signals.sources, pulls, strict=True):
            self._work.append(product(delta, sources.mT, pull))

    def find(self, samples: Indices, lengths: Indices | None) -> None:
        self.samples, self.lengths = samples, lengths
        # The mode only stops `take` from copying; no sample is out of range.
        if self._inputs is None:
            self.signals.load(self._data.inputs.take(samples, axis=0).T, lengths)
        else:
            self._inputs.take(samples, 0, self.signals.inputs, "clip")
        self._all_targets.take(samples, 0, self._targets, "clip")
        for call in self._work:
            call()
