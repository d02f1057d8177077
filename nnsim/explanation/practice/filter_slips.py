"""The equations of convolution and pooling on a student's own numbers, with the usual slips."""

from collections.abc import Collection
from dataclasses import replace
from math import prod

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.learning.optimisers import known
from nnsim.core.network.pooling import Pooling
from nnsim.core.training.record import Step
from nnsim.text.notation import Notation
from nnsim.text.precision import USUAL

from .filter_step import FilterStep
from .form import Blank
from .slips import Beliefs

_as_given = np.vectorize(lambda value: float(f"{round(value, 12):.{USUAL}g}"))


class FilterBeliefs(Beliefs):
    """They start as the numbers that were given, which are rounded."""

    def __init__(self, step: Step, notation: Notation) -> None:
        super().__init__(step, notation)
        self._asked = asked = FilterStep(step)
        self._k, self._layer = asked.k, asked.layer
        self._x, self._w = map(
            _as_given, (step.signals.sent(asked.k - 1), step.weights[asked.k - 1])
        )
        for k in (asked.k, asked.k + 1) if asked.pooling else (asked.k,):
            self._a[k], self._deltas[k] = _as_given(self._a[k]), _as_given(self._deltas[k])
        self._gradient = 0.0

    def believe(self, blank: Blank, value: float) -> None:
        if blank.kind == "gradient":
            self._gradient = value
        kind = {"cell_z": "z", "cell_delta": "delta"}.get(blank.kind, blank.kind)
        super().believe(blank._replace(kind=kind), value)

    def values(self, blank: Blank, slips: Collection[str] = ()) -> list[float]:
        if blank.kind == "a":
            return super().values(blank, slips)
        find = {
            "cell_z": self._cell_z,
            "pooled": self._pooled,
            "cell_delta": self._cell_delta,
            "gradient": self._gradients,
            "filter_weight": self._new_weight,
        }[blank.kind]
        return [round(float(value), 12) for value in find(blank.at.neuron, slips)]

    def _forward(self, w: Array) -> tuple[Array, Array, Array]:
        return self._layer.forward(w, [self._x], self._state.at_zero, None)

    def _cell_z(self, cell: int, slips: Collection[str]) -> list[float]:
        filters = self._w[:, :-1].reshape(len(self._w), -1, *self._layer.window.size)
        if "flipped" in slips:
            filters = filters[..., ::-1, ::-1]
        channels = np.eye(filters.shape[1])  # which are counted: all but one, or one alone
        counted = [*(1 - channels), *channels] if "forgot_channel" in slips else [channels.sum(0)]
        b = self._w[:, -1] * (0 if "forgot_bias" in slips else -1 if "bias_sign" in slips else 1)
        ways = (
            (filters * each[:, None, None]).reshape(len(b), -1) for each in counted if each.any()
        )
        return [self._forward(np.column_stack([w, b]))[1].item(cell) for w in ways]

    def _pooling(self, slips: Collection[str]) -> tuple[Pooling, int]:
        """The layer as those slips see it, and by how much they overdo a mean."""
        pooling = self._asked.pooling
        assert pooling is not None
        if "mean_for_max" in slips or "undivided" in slips:
            pooling = replace(pooling, method="mean")
        if "max_for_mean" in slips:
            pooling = replace(pooling, method="max")
        return pooling, pooling.window.area if "undivided" in slips else 1

    def _pooled(self, cell: int, slips: Collection[str]) -> list[float]:
        pooling, times = self._pooling(slips)
        return [times * pooling.forward(pooling.matrix, [self._a[self._k]], "", None)[1].item(cell)]

    def _cell_delta(self, cell: int, slips: Collection[str]) -> list[float]:
        k = self._k
        pooling, times = self._pooling([*slips, "undivided"] if "to_all" in slips else slips)
        blame = times * pooling.backward(pooling.matrix, self._a[k], self._deltas[k + 1], slice(0))
        z = self._z[k].round(12)
        delta = blame if "no_slope" in slips else self._layer.f.chain(z, self._a[k], blame)
        return [delta.item(cell)]

    def _gradients(self, row: int, slips: Collection[str]) -> list[float]:
        x, delta, g = self._forward(self._w)[0], self._deltas[self._k], np.empty_like(self._w)
        deltas, places = [delta], prod(self._layer.window.places)
        if "one_place" in slips:
            cells = np.arange(len(delta))[:, None]
            deltas = [delta * (cells == row * places + place) for place in range(places)]
        found = []
        for each in deltas:
            self._layer.downhill(x, each, g)
            # With no input in it, the sum is the bias's.
            found.append(-g.item(row, -1 if "no_input" in slips else self._asked.weight.source))
        factor = (-1 if "no_minus" in slips else 1) / (places if "mean_of_places" in slips else 1)
        return [factor * value for value in found if value or not slips]

    def _new_weight(self, row: int, slips: Collection[str]) -> list[float]:
        state, g = self._state, np.array([-self._gradient if "uphill" in slips else self._gradient])
        rate = 1.0 if "no_rate" in slips else state.rate
        change = state.optimiser(known(g), rate, state.training, state.memory)[0].item()
        return [change + (0 if "change_only" in slips else self._w[row, self._asked.weight.source])]
