"""The weights that a change of shape can bring, although none can be set by hand."""

from collections.abc import Iterable, Iterator

import numpy as np

from nnsim.core.analysis.linear import collapse, collapsible
from nnsim.core.arrays import Array
from nnsim.core.network.initialisation import Initialisation
from nnsim.project.documents.layered import Document
from nnsim.project.edits.weight_edits import initialise

from .running import SAME

# The most that a method gives a neuron of one input. The others go by their value.
_LARGEST = {"zeros": 0.0, "xavier": 3**0.5, "he": 6.0}


def new_weights(earlier: Iterable[Document], after: Document) -> Array:
    """Those that are not 0 and that no earlier network had. A cut link keeps its own."""
    known = np.concatenate([[0.0], *(x for document in earlier for x in _weights_from(document))])
    return _not_among(after.network.flat(), known)


def look_drawn(weights: Array, after: Document, start: Document) -> bool:
    """Whether new neurons may have got them. A file does not say in what order those came."""
    largest = _largest(start.initialisation)
    if after.initialisation.method in _LARGEST:  # remedies and convolution choose these
        largest = max(largest, _largest(after.initialisation))
    return not _not_among(weights[np.abs(weights) > largest], _drawn(after, start)).size


def _largest(how: Initialisation) -> float:
    return _LARGEST.get(how.method, abs(how.value))


def _drawn(after: Document, start: Document) -> Array:
    """As Initialise gives them, which puts an output on its targets' scale."""
    return initialise(after, value=start.initialisation.value).network.flat()


def _weights_from(document: Document) -> Iterator[Array]:
    network = document.network
    yield network.flat()
    for number in collapsible(network):
        yield collapse(network, number).flat()
    while numbers := collapsible(network):
        network = collapse(network, numbers[0])
        yield network.flat()


def _not_among(weights: Array, known: Array) -> Array:
    known, slack = np.sort(known), SAME * np.abs(weights) + 1e-12
    below, above = (np.searchsorted(known, weights + way * slack) for way in (-1, 1))
    return np.asarray(weights[below == above])
