"""The forward pass."""

from collections.abc import Sequence
from typing import NamedTuple

from nnsim.core.arrays import Array, Indices

from .layer import Layer


class Signals(NamedTuple):
    """All that a forward pass worked out. Samples are columns."""

    z: list[Array]  # z[l − 1] is layer l's net input
    a: list[Array]  # a[l] is layer l's output, and a[0] the input
    sources: list[Array]  # sources[l − 1] is what layer l's matrix multiplied
    lengths: Indices | None = None  # parts the columns into sequences

    def column(self, k: int) -> "Signals":
        """Those of one sample, as vectors."""
        z, a, sources = ([each[:, k] for each in part] for part in (self.z, self.a, self.sources))
        return Signals(z, a, sources)


def forward(
    layers: Sequence[Layer],
    weights: Sequence[Array],
    inputs: Array,
    at_zero: str = "low",
    lengths: Indices | None = None,
) -> Signals:
    """a⁽ˡ⁾ = f(W⁽ˡ⁾a⁽ˡ⁻¹⁾ + b⁽ˡ⁾), layer by layer, from a⁽⁰⁾ = `inputs`."""
    signals = Signals([], [inputs], [], lengths)
    for layer, w in zip(layers, weights, strict=True):
        x, z, a = layer.forward(w, signals.a, at_zero, lengths)
        signals.sources.append(x)
        signals.z.append(z)
        signals.a.append(a)
    return signals
