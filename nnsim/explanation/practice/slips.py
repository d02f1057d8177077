"""A step worked out again from a student's own numbers, with the usual slips made on purpose."""

from collections.abc import Collection

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.learning.trainer import Step
from nnsim.core.network.activations import AT_ZERO
from nnsim.language import tr
from nnsim.text.notation import Notation

from .blanks import Blank

SLIPS = {
    "forgot_bias": tr("You forgot the bias."),
    "bias_sign": tr("The bias has the wrong sign: b is added, and a threshold θ is taken away."),
    "reversed": tr("You reversed y − ŷ. It is the target minus the output."),
    "no_rate": tr("You left out η."),
    "at_zero": tr("You used the other convention at z = 0."),
    "levels": tr("You mixed up step, which gives 0 or 1, and sign, which gives −1 or +1."),
    "no_activation": tr("You gave z itself. Put it through the activation f."),
    "swapped": tr("You swapped the indices: wⱼᵢ leads from i to neuron j, so row j is neuron j."),
    "no_slope": tr("You forgot the slope f′(z)."),
    "updated": tr("You used weights that were already updated. The whole step uses the old ones."),
    "no_input": tr("You left out the input x that the weight multiplies."),
    "change_only": tr("That is the change Δw. Add it to the old weight."),
}
# Those that each kind of blank can show, the likeliest first.
POSSIBLE = {
    "z": ("forgot_bias", "bias_sign", "swapped", "updated"),
    "a": ("at_zero", "levels", "no_activation"),
    "delta": ("reversed", "no_slope", "updated", "swapped"),
    "weight": (
        *("reversed", "no_rate", "forgot_bias", "bias_sign"),
        *("swapped", "no_input", "change_only", "no_slope"),
    ),
}


class Working:
    """The z, a and δ that a student believes. They start as the true ones."""

    def __init__(self, step: Step, notation: Notation) -> None:
        self._step, self._state, self._notation = step, step.before, notation
        self._z = [step.a[0], *(z.copy() for z in step.z)]
        self._a = [a.copy() for a in step.a]
        self._deltas = [step.a[0], *(delta.copy() for delta in step.deltas)]

    def believe(self, blank: Blank, value: float) -> None:
        if beliefs := {"z": self._z, "a": self._a, "delta": self._deltas}.get(blank.kind):
            beliefs[blank.at.layer][blank.at.neuron] = value

    def values(self, blank: Blank, slips: Collection[str] = ()) -> list[float]:
        """What follows from those beliefs with these slips."""
        k, j, i = blank.at
        with np.errstate(all="ignore"):
            if blank.kind == "z":
                return [self._net(k, slips).item(j)]
            if blank.kind == "a":
                return [a.item(j) for a in self._outputs(k, slips)]
            if blank.kind == "delta":
                return [self._delta(k, slips).item(j)]
            return [self._notation.sign(blank.at) * self._new_weights(slips).item(j, i)]

    def _sources(self, k: int) -> Array:
        return np.vstack([*(self._a[s] for s in self._state.network.wiring.sources[k - 1]), [1.0]])

    def _matrix(self, k: int, slips: Collection[str]) -> Array:
        state = self._step.after if "updated" in slips else self._state
        return _swap(state.network.layer(k).effective, state.network.sizes[k - 1], slips)

    def _net(self, k: int, slips: Collection[str]) -> Array:
        x = self._sources(k)
        x[-1] = 0 if "forgot_bias" in slips else -1 if "bias_sign" in slips else 1
        return np.asarray(self._matrix(k, slips) @ x).round(12)

    def _outputs(self, k: int, slips: Collection[str]) -> list[Array]:
        f, z = self._state.network.layer(k).f, self._z[k]
        if "no_activation" in slips:
            return [] if f.is_threshold else [z]
        outputs = [f(z, at) for at in (AT_ZERO if "at_zero" in slips else [self._state.at_zero])]
        if "levels" in slips and f.is_threshold:
            return [np.where(a == f.levels[0], -1 - f.levels[0], a) for a in outputs]
        return outputs

    def _delta(self, k: int, slips: Collection[str]) -> Array:
        state, network = self._state, self._state.network
        f, z, a = state.rule.measured(network.layer(k).f, self._z[k], self._a[k])
        if k == network.depth:
            error = (state.loss.factor or 1) * (self._step.y - a)
            delta = error if "no_slope" in slips else state.loss.delta(f, z, a, self._step.y)
        else:
            readers = network.wiring.readers[k]
            back = np.sum([self._matrix(r, slips)[:, c].T @ self._deltas[r] for r, c in readers], 0)
            delta = back if "no_slope" in slips else f.chain(z, a, back)
        return -delta if "reversed" in slips else delta

    def _new_weights(self, slips: Collection[str]) -> Array:
        state, y, output = self._state, self._step.y, self._a[1]
        if state.rule.gradient:
            signal = self._delta(1, ["no_slope"]) if "no_slope" in slips else self._deltas[1]
        elif state.rule.signal == "e":
            signal = y - output
        else:  # ηyx, always or only on an error
            signal = np.where(output != y, y, 0.0) if state.rule.needs else y
        x = self._sources(1)
        x[:-1] = 1 if "no_input" in slips else x[:-1]
        x[-1] = 0 if "forgot_bias" in slips else -1 if "bias_sign" in slips else 1
        rate = 1 if "no_rate" in slips else state.training.learning_rate
        change = rate * (-signal if "reversed" in slips else signal) @ x.T
        old = 0 if "change_only" in slips else state.network.output.effective
        return _swap(old + change, state.network.sizes[0], slips)


def _swap(matrix: Array, inputs: int, slips: Collection[str]) -> Array:
    """With w_ij in the place of w_ji, as far as both exist."""
    if "swapped" not in slips:
        return matrix
    swapped, side = matrix.copy(), min(len(matrix), inputs)
    swapped[:side, :side] = matrix[:side, :side].T
    return swapped
