"""What every neuron gives for every pattern of on and off inputs."""

from itertools import product

import numpy as np

from nnsim.core.arrays import Array, Flags
from nnsim.core.data.built_in import DATASETS
from nnsim.core.network.wiring import NeuronIndex
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.text.notation import sub

MOST_INPUTS = 8
MOST_NEURONS = 12  # of each layer


class TruthTable:
    def __init__(self, document: Document) -> None:
        network, data = document.network, document.data
        self.bits: Flags = np.array(list(product([False, True], repeat=network.inputs)))
        bipolar = len(data) and (np.abs(data.inputs) == 1).all() and data.inputs.min() < 0
        self.x: Array = np.where(self.bits, 1.0, -1.0 if bipolar else 0.0)
        a = network.forward(self.x.T, document.state.at_zero).a
        a[-1] = network.prediction(a[-1])
        shown = [network.inputs, *(min(size, MOST_NEURONS) for size in network.sizes[1:])]
        self.neurons = [NeuronIndex(k, j) for k, size in enumerate(shown) for j in range(size)]
        self.values = np.column_stack([a[k][j] for k, j in self.neurons])
        # For each row, the first sample with those inputs.
        on = data.inputs == 1
        rows = np.flatnonzero((on | (data.inputs == self.x.min())).all(axis=1))[::-1]
        numbers = on[rows] @ 2 ** np.arange(network.inputs)[::-1]
        self.samples = dict(zip(numbers.tolist(), rows.tolist(), strict=True))
        self.gates = {
            at: self._gate(self.values[:, column] > 0)
            for column, at in enumerate(self.neurons)
            if at.layer and network.layer(at.layer).f.is_threshold
        }

    def _gate(self, on: Flags) -> str:
        """The name of the function with these outputs, if it has a common one."""
        if on.all() or not on.any():
            return tr("always on") if on.any() else tr("never on")
        bits, names = self.bits, [f"x{sub(i + 1)}" for i in range(self.bits.shape[1])]
        known = {name: bits[:, i] for i, name in enumerate(names)}
        known |= {f"NOT {name}": ~bit for name, bit in known.items()}
        gates = [kind for kind in DATASETS.values() if not kind.puzzle]
        known |= {kind.label: kind.truth(bits) for kind in gates if kind.truth}
        if len(names) == 2:
            for i, j in ((0, 1), (1, 0)):
                known[f"{names[i]} AND NOT {names[j]}"] = bits[:, i] & ~bits[:, j]
                known[f"{names[i]} OR NOT {names[j]}"] = bits[:, i] | ~bits[:, j]
        known |= {
            tr("on if at least {k} inputs are", k=k): bits.sum(axis=1) >= k
            for k in range(2, len(names))
        }
        return next((name for name, truth in known.items() if np.array_equal(truth, on)), "")
