"""One layer: its weights as a single matrix, and its activation."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from nnsim.core.arrays import Array, Flags, frozen
from nnsim.core.errors import NnsimError, require_choice
from nnsim.language import tr

from .activations import ACTIVATIONS, Activation


class Tap(NamedTuple):
    """An earlier layer that is read through links that skip the layers between."""

    source: int
    size: int


@dataclass(frozen=True, eq=False)
class Layer:
    # [W | shortcuts | U | b]: a row for each neuron, and a column for each number that it reads.
    # The bias is the weight on an input that is always 1.
    matrix: Array
    links: Flags  # same shape; false for a cut link, and down the last column without a bias
    activation: str
    train_biases: bool = True
    taps: tuple[Tap, ...] = ()
    feeds_back: bool = False
    veto: bool = False  # any active negative link silences the neuron

    def __post_init__(self) -> None:
        require_choice(tr("The activation"), self.activation, ACTIVATIONS)
        object.__setattr__(self, "matrix", frozen(self.matrix))
        object.__setattr__(self, "links", frozen(self.links, np.bool_))
        if not np.isfinite(self.matrix).all():
            raise NnsimError(tr("Weights and biases must be finite numbers."))
        if self.veto and not self.f.is_threshold:
            raise NnsimError(tr("Only step and sign neurons can have a veto."))

    @classmethod
    def of(
        cls,
        weights: ArrayLike,
        biases: ArrayLike | None,
        activation: str,
        shortcuts: Mapping[int, Array] | None = None,
        recurrent: Array | None = None,
    ) -> "Layer":
        w, skips = np.asarray(weights, dtype=np.float64), sorted((shortcuts or {}).items())
        blocks = [w, *(block for _, block in skips), *([] if recurrent is None else [recurrent])]
        b = np.zeros(len(w)) if biases is None else np.asarray(biases)
        matrix = np.column_stack([*blocks, b])
        links = np.ones(matrix.shape, dtype=np.bool_)
        links[:, -1] = biases is not None
        taps = tuple(Tap(source, block.shape[1]) for source, block in skips)
        return cls(matrix, links, activation, taps=taps, feeds_back=recurrent is not None)

    @property
    def f(self) -> Activation:
        return ACTIVATIONS[self.activation]

    @property
    def size(self) -> int:
        return int(self.matrix.shape[0])

    @property
    def fan_in(self) -> int:
        """The numbers that each neuron reads, which is also the column of its bias."""
        return int(self.matrix.shape[1]) - 1

    @cached_property
    def inputs(self) -> int:
        """The size of the layer before."""
        return self.fan_in - sum(tap.size for tap in self.taps) - self.size * self.feeds_back

    @property
    def plain(self) -> bool:
        """It reads the layer before and nothing else."""
        return not (self.taps or self.feeds_back)

    @property
    def has_bias(self) -> bool:
        return bool(self.links[0, -1])

    @cached_property
    def effective(self) -> Array:
        """The matrix as it acts. A cut link counts as 0, and keeps its weight in `matrix`."""
        return self.matrix if self.links.all() else frozen(np.where(self.links, self.matrix, 0.0))

    @property
    def weights(self) -> Array:
        return self.effective[:, : self.inputs]

    @property
    def biases(self) -> Array | None:
        return self.effective[:, -1] if self.has_bias else None

    @property
    def shortcuts(self) -> dict[int, Array]:
        blocks, start = {}, self.inputs
        for source, size in self.taps:
            blocks[source] = self.effective[:, start : start + size]
            start += size
        return blocks

    @property
    def recurrent(self) -> Array | None:
        """U, which multiplies this layer's own a(t − 1)."""
        return self.effective[:, -1 - self.size : -1] if self.feeds_back else None

    @property
    def trainable(self) -> Flags:
        flags = self.links.copy()
        flags[:, -1] &= self.train_biases
        return flags

    @cached_property
    def parameters(self) -> int:
        return int(np.count_nonzero(self.links))
