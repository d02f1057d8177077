"""The equations of a step. They run on floats and on exact fractions alike."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.language import tr

# Numbers that are equal on paper may differ by this share as floats.
ROUNDING = 1e-12


def squared_distances(weights: Array, x: Array) -> Array:
    """d² = ‖x − w‖², for each row w."""
    gaps = x - weights
    return np.asarray(np.vecdot(gaps, gaps))


def winner(squares: Array) -> Any:
    """The nearest unit, and of equals the first. There is one for each row of `squares`."""
    return (squares <= squares.min(axis=-1, keepdims=True) * (1 + ROUNDING)).argmax(axis=-1)


def box(apart: Array, radius: Any) -> Array:
    """1 within `radius` rows and columns of the winner, and 0 beyond."""
    return np.asarray(apart.max(axis=-1) <= radius * (1 + ROUNDING)).astype(np.intp)


def gaussian(apart: Array, radius: Any) -> Array:
    """exp(−g²/2r²), where g is the distance from the winner on the grid."""
    if (spread := 2 * float(radius) ** 2) < ROUNDING:
        return box(apart, 0)
    return np.asarray(np.exp((apart**2).sum(axis=-1) / -spread))


class Neighbourhood(NamedTuple):
    label: str
    # From how many rows and columns each unit is from the winner, and from the radius.
    h: Callable[[Array, Any], Array]


NEIGHBOURHOODS = {
    "box": Neighbourhood(tr("Box"), box),
    "gaussian": Neighbourhood(tr("Gaussian"), gaussian),
}


def change(weights: Array, x: Array, eta: Any, h: Array) -> Array:
    """Δw = ηh(x − w), with a row for each unit."""
    return np.asarray((eta * h)[:, None] * (x - weights))
