"""The error as a function of chosen parameters, with the rest held."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.learning.dropout import masks_of
from nnsim.core.learning.penalties import penalty
from nnsim.core.network.propagation import NO_MASKS, Masks
from nnsim.core.network.wiring import WeightIndex
from nnsim.core.training.record import Step
from nnsim.core.training.state import State

NUMBERS_AT_ONCE = 500_000


def summed_loss(
    state: State,
    parameters: Sequence[WeightIndex],
    values: Array,
    rows: Indices,
    lengths: Indices | None,
    masks: Masks = NO_MASKS,
) -> Array:
    """ΣE over `rows`, for each column of `values`, which has a row for each parameter."""
    network, totals = state.network, []
    x, y = state.data.inputs[rows].T, state.targets[rows].T
    piece = max(1, NUMBERS_AT_ONCE // (network.cells + len(rows) * network.held))
    for start in range(0, values.shape[1], piece):
        some = values[:, start : start + piece]
        matrices = network.matrices
        for k in {at.layer - 1 for at in parameters}:
            matrices[k] = np.repeat(matrices[k][None], some.shape[1], axis=0)
        for at, row in zip(parameters, some, strict=True):
            matrices[at.layer - 1][:, at.neuron, at.source] = row
        signals = network.forward(x, state.at_zero, lengths, matrices, masks)
        with np.errstate(all="ignore"):
            totals.append(state.evaluation.losses(signals.z[-1], signals.a[-1], y).sum(axis=-1))
    return np.concatenate(totals)


class Difference(NamedTuple):
    """The slope of a step's error along one weight, measured without calculus."""

    h: float
    above: float  # E(w + h)
    below: float

    @property
    def slope(self) -> float:
        return (self.above - self.below) / (2 * self.h)

    def agrees_with(self, gradient: float) -> bool:
        rounding = 1e-14 * max(abs(self.above), abs(self.below), 1) / self.h
        return abs(self.slope - gradient) <= 1e-3 * abs(gradient) + 10 * self.h**2 + rounding


def finite_difference(step: Step, at: WeightIndex, h: float = 1e-4) -> Difference:
    """Of the step's own batch and masks. Of the penalty, only this weight's share is counted."""
    state = step.before
    values = state.network.weight(at) + np.array([[h, -h]])
    masks = masks_of(state.network, state.training.seed, state.step, len(step.samples))
    errors = summed_loss(state, [at], values, step.samples, step.signals.lengths, masks)
    errors /= step.divisor
    if state.training.penalised and not state.network.wiring.is_bias(at):
        with np.errstate(all="ignore"):
            errors += penalty(state.training, values[0])
    return Difference(h, *errors.tolist())
