"""The colour of a neuron's output, the same in every view.

Blue is positive and orange is negative, but an output that stands for a class has its colour.
"""

import numpy as np
from numpy.typing import NDArray
from PySide6.QtGui import QImage

from nnsim.core.arrays import Array, Indices
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme

from .points import shades

Colours = NDArray[np.uint32]
LEVELS = 127  # between paper and a full colour
_NEGATIVE, _POSITIVE = 0, 1  # they are also the colours of the first two classes


def output_colours(
    state: State, layer: int, a: Array, strength: float, neurons: Indices | None = None
) -> Colours:
    """A colour for each number of `a`. Its rows are these `neurons` of the layer, or all of it."""
    classes = state.classes if layer == state.network.layer_count else None
    with np.errstate(all="ignore"):
        if classes is not None and classes.one_hot:
            numbers = np.arange(len(a)) if neurons is None else neurons
            return _tinted(
                numbers[:, None], (a - classes.low) / (classes.high - classes.low), strength
            )
        if classes is not None:
            values = (a - classes.midpoint) / (classes.high - classes.midpoint)
        elif (
            layer == state.network.layer_count
            and state.network.output.size == 1
            and len(state.data)
        ):
            values = shades(state, state.network.prediction(a))
        else:
            values = a / theme.scale_of(a)
    return _tinted(np.where(values > 0, _POSITIVE, _NEGATIVE), np.abs(values), strength)


def _tinted(numbers: Indices, shares: Array, strength: float) -> Colours:
    """The colours of these classes, each thinned to a share from 0 to 1."""
    levels = (np.fmin(np.fmax(shares, 0), 1) * LEVELS + 0.5).astype(np.intp)
    ramps = _ramps(strength)
    colours: Colours = ramps.take(numbers % len(ramps) * (LEVELS + 1) + levels)
    return colours


@theme.cached
def _ramps(strength: float) -> Colours:
    shares = np.arange(LEVELS + 1) * strength / LEVELS
    return np.array([theme.mixes(colour, shares) for colour in theme.CLASS_COLOURS])


def as_image(colours: Colours, clear: bool = False) -> QImage:
    """Of a matrix of colours. With `clear`, a 0 lets what is behind show through."""
    pixels, kinds = np.ascontiguousarray(colours), QImage.Format
    rows, columns = pixels.shape
    kind = kinds.Format_ARGB32_Premultiplied if clear else kinds.Format_RGB32
    return QImage(pixels.data, columns, rows, 4 * columns, kind).copy()
