"""Which neuron feeds which column of which matrix."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .features import Feature


class NeuronIndex(NamedTuple):
    """Layer 0 holds the inputs; neurons count from 0."""

    layer: int
    neuron: int


class WeightIndex(NamedTuple):
    """A cell of layer l's matrix, with l from 1 and the rest from 0. The bias is last."""

    layer: int
    neuron: int
    source: int


@dataclass(frozen=True)
class Wiring:
    """A network's shape, without its numbers."""

    sizes: tuple[int, ...]  # the first counts the features too
    # For each layer, the layers that it reads: the one before, any shortcuts, and perhaps itself.
    sources: tuple[tuple[int, ...], ...]
    features: tuple[Feature, ...] = ()

    def has(self, at: NeuronIndex) -> bool:
        return at.layer < len(self.sizes) and at.neuron < self.sizes[at.layer]

    @property
    def layer_count(self) -> int:
        return len(self.sources)

    @property
    def inputs(self) -> int:
        return self.sizes[0] - len(self.features)

    @cached_property
    def _blocks(self) -> list[dict[int, slice]]:
        layers = []
        for sources in self.sources:
            blocks, start = {}, 0
            for source in sources:
                blocks[source] = slice(start, start + self.sizes[source])
                start += self.sizes[source]
            layers.append(blocks)
        return layers

    def blocks(self, layer: int) -> dict[int, slice]:
        """The columns of a layer's matrix that each of its source layers feeds."""
        return self._blocks[layer - 1]

    @cached_property
    def _fan_in(self) -> list[int]:
        return [sum(self.sizes[source] for source in sources) for sources in self.sources]

    def bias(self, at: NeuronIndex) -> WeightIndex:
        return WeightIndex(*at, self._fan_in[at.layer - 1])

    def is_bias(self, at: WeightIndex) -> bool:
        return at.source == self._fan_in[at.layer - 1]

    def origin(self, at: WeightIndex) -> NeuronIndex:
        """Where a link starts. A bias starts after the last neuron of the layer before."""
        for source, columns in self.blocks(at.layer).items():
            if at.source < columns.stop:
                return NeuronIndex(source, at.source - columns.start)
        return NeuronIndex(at.layer - 1, self.sizes[at.layer - 1])

    def link(self, start: NeuronIndex, end: NeuronIndex) -> WeightIndex:
        return WeightIndex(*end, self.blocks(end.layer)[start.layer].start + start.neuron)

    @cached_property
    def readers(self) -> list[list[tuple[int, slice]]]:
        """For each layer, the later layers that read it, and the columns with which they do."""
        later = range(1, self.layer_count + 1)
        return [
            [(k, self.blocks(k)[layer]) for k in later if k > layer and layer in self.blocks(k)]
            for layer in range(self.layer_count + 1)
        ]

    def feeds_back(self, layer: int) -> bool:
        return layer > 0 and layer in self.sources[layer - 1]

    @cached_property
    def recurrent(self) -> bool:
        return any(map(self.feeds_back, range(1, self.layer_count + 1)))
