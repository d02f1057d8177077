"""Bars and crosses on 6×6 pixels: pictures that are small enough to work by hand."""

import numpy as np

from nnsim.core.arrays import Array

SHAPE = (6, 6)
_FLAT = np.array([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
FIGURES = {"flat": _FLAT, "upright": _FLAT.T, "cross": _FLAT | _FLAT.T}
PLACES = 4  # across, and down
COUNT = len(FIGURES) * PLACES**2


def draw() -> Array:
    """The three figures in turn, until each has been at every place. Pixels are 0 and 1."""
    pixels = np.zeros((COUNT, *SHAPE))
    for kind, figure in enumerate(FIGURES.values()):
        for turn, picture in enumerate(pixels[kind :: len(FIGURES)]):
            top, left = divmod((5 + 7 * turn + 5 * kind) % PLACES**2, PLACES)  # scattered
            picture[top : top + 3, left : left + 3] = figure
    return pixels.reshape(COUNT, -1)
