"""What a student believes of one filter's step, of which they are given rounded numbers."""

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.training.record import Step
from nnsim.text.notation import Notation
from nnsim.text.precision import USUAL

from .beliefs import Beliefs, Slips
from .filter_step import FilterStep
from .form import Blank

_as_given = np.vectorize(lambda value: float(f"{round(value, 12):.{USUAL}g}"))
_KINDS = {"cell_z": "z", "cell_delta": "delta"}


class FilterBeliefs(Beliefs):
    def __init__(self, step: Step, notation: Notation) -> None:
        super().__init__(step, notation)
        asked = FilterStep(step)
        self._k = k = asked.k
        self._x = _as_given(step.signals.sent(k - 1))
        self.w[k - 1], self.z[k] = _as_given(step.weights[k - 1]), self.z[k].round(12)
        for n in (k, k + 1) if asked.pooling else (k,):
            self.a[n], self.deltas[n] = _as_given(self.a[n]), _as_given(self.deltas[n])
        self._gradient = 0.0

    def _below(self, k: int, slips: Slips) -> list[Array]:
        return [self._x] if k == self._k else super()._below(k, slips)

    def believe(self, blank: Blank, value: float) -> None:
        if blank.kind == "gradient":
            self._gradient = value
        super().believe(blank._replace(kind=_KINDS.get(blank.kind, blank.kind)), value)

    def values(self, blank: Blank, slips: Slips = ()) -> list[float]:
        k, row, source = blank.at
        if blank.kind == "gradient":  # any penalty is left out
            sign = 1 if "no_minus" in slips else -1
            found = [sign * total.item(row, source) for total in self.sums(k, slips)]
            found = [value for value in found if value or not slips]
        elif blank.kind == "filter_weight":
            change = self.change(np.array([self._gradient]), slips)[0].item()
            found = [change + (0 if "change_only" in slips else self.w[k - 1].item(row, source))]
        else:
            kind = "z" if blank.kind == "pooled" else _KINDS.get(blank.kind, blank.kind)
            found = super().values(blank._replace(kind=kind), slips)
        return [round(value, 12) for value in found]
