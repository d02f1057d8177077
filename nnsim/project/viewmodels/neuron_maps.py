"""What every neuron gives over the whole input space, from one forward pass."""

from functools import lru_cache
from math import isqrt

import numpy as np

from nnsim.core.analysis.geometry import Box
from nnsim.core.arrays import Array, frozen
from nnsim.core.data.samples import Data
from nnsim.core.network.network import Network
from nnsim.core.training.state import State
from nnsim.project.sessions.layered import Session

WORK = 2_000_000  # multiplications that one set of maps may cost
FEWEST = 10  # points along a side
FEW_NEURONS = 3  # as many as one works out by hand


def can_be_mapped(network: Network) -> bool:
    """With feedback, a neuron's output depends on more than the present input."""
    if network.why_not_dense or network.wiring.recurrent:
        return False
    return network.inputs <= 2 and network.work * FEWEST**2 <= 10 * WORK


def may_be_mapped(session: Session) -> bool:
    """The maps tell what the input space does, and what a prediction asks for."""
    restraint = session.restraint
    told = "input_space" not in restraint.hidden and not restraint.predicting
    return told and can_be_mapped(session.document.network)


def suits_maps(network: Network) -> bool:
    """The smallest networks are better read as numbers."""
    return bool(network.features) or sum(network.sizes[1:]) > FEW_NEURONS


def mapped_box(data: Data, axes: tuple[int, int]) -> Box:
    return Box.around(data.inputs[:, axes if data.inputs.shape[1] > 1 else (0, 0)])


def maps(state: State, box: Box, axes: tuple[int, int], side: int) -> list[Array]:
    """For each layer, neurons × rows × columns, from the top left. One input has one row."""
    network = state.network
    if network.inputs > 1:
        side = max(FEWEST, min(side, isqrt(WORK // network.work)))
    signals = network.forward(_grid(box, axes[: network.inputs], side), state.at_zero)
    return [a.reshape(len(a), -1, side) for a in signals.a]


@lru_cache(maxsize=1)
def _grid(box: Box, axes: tuple[int, ...], side: int) -> Array:
    x = box.grid(side, side)[list(axes), ::-1] if len(axes) > 1 else box.grid(side, 1)[:1]
    return frozen(x.reshape(len(axes), -1))


def heights(curves: Array, bounds: tuple[float, float]) -> Array:
    """Each row from 0 to 1: between the activation's bounds, or else its own least and greatest."""
    curves = np.nan_to_num(curves).clip(-1e100, 1e100)
    low, high = curves.min(axis=1, keepdims=True), curves.max(axis=1, keepdims=True)
    if np.isfinite(bounds).all():
        low, high = np.full_like(low, bounds[0]), np.full_like(high, bounds[1])
    elif np.isfinite(bounds[0]):
        low, high = np.full_like(low, bounds[0]), np.maximum(high, bounds[0] + 1)
    flat = np.full_like(curves, 0.5)
    return np.asarray(np.divide(curves - low, high - low, out=flat, where=high > low))
