"""The core's equations on a student's own numbers, with the usual slips made on purpose."""

from collections.abc import Collection

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.learning.backpropagation import passed_back
from nnsim.core.learning.optimisers import known
from nnsim.core.network.activations import ACTIVATIONS, AT_ZERO
from nnsim.core.network.propagation import Signals
from nnsim.core.training.record import Step
from nnsim.language import tr
from nnsim.text.notation import Notation

from .form import Blank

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
    "no_mask": tr(
        "You left out the dropout. A dropped neuron passes nothing on, and nothing back."
    ),
    "no_scaling": tr("You forgot to divide by 1 − p, which the neurons that are kept need."),
    "no_input": tr("You left out the input x that the weight multiplies."),
    "change_only": tr("That is the change Δw. Add it to the old weight."),
    "flipped": tr("You flipped the filter. Lay it on the window just as it is written."),
    "forgot_channel": tr("You left out a channel. The sum runs over all of them."),
    "mean_for_max": tr(
        "You took this for mean pooling. Under max pooling only the largest counts."
    ),
    "max_for_mean": tr("You took this for max pooling. Under mean pooling every cell counts."),
    "undivided": tr("You added the window up, and did not divide by its number of cells."),
    "to_all": tr(
        "You gave the cell its window's whole δ. Only a winner gets that; under the mean, each "
        "cell gets a share."
    ),
    "one_place": tr(
        "That is one place only. A filter's weight is used at all of them: add them up."
    ),
    "no_minus": tr("The sign is wrong. Since δ = −∂E/∂z, ∂E/∂w is −Σ δ·x."),
    "mean_of_places": tr("You took the mean over the places. The gradient is their sum."),
    "uphill": tr("You went uphill. The change is Δw = −η·∂E/∂w."),
    "rooted": tr("That is the distance d. The blank asks for d², so take no root."),
    "unsquared": tr("You added the differences without squaring them."),
    "squared_sum": tr("You squared the sum. Square each difference first, and then add."),
    "product": tr("That is x·w. A map compares distances: d² = ‖x − w‖²."),
    "farthest": tr("That unit is the farthest. The smallest d² wins."),
    "last_of_equals": tr("Of equally near units, the first wins."),
    "alone": tr("You left the neighbours out. They move with the winner, by their share h."),
    "first_radius": tr("You used the starting radius. It has shrunk since."),
    "no_corners": tr("You left out the corners. The box reaches r rows and r columns at once."),
    "whole_share": tr("That is a box's h. A Gaussian's falls with the distance from the winner."),
    "off_the_grid": tr("You measured between the prototypes. g counts places on the grid."),
    "no_two": tr("You left out the 2 in exp(−g²/2r²)."),
    "away": tr("You reversed x − w, which moves the unit away from the sample."),
    "no_share": tr("You left out h. A neighbour makes only its share of the move."),
    "moved_loser": tr("You moved a unit that neither wins nor is within reach. It stays."),
    "first_rate": tr("You used the starting η. It has shrunk since."),
    "no_gap": tr("You added ηx. The move is a part of the way from w to x: η(x − w)."),
}
# Those that each kind of blank can show, the likeliest first.
POSSIBLE = {
    "z": ("forgot_bias", "bias_sign", "swapped", "updated", "no_scaling", "no_mask"),
    "a": ("at_zero", "levels", "no_activation"),
    "delta": ("reversed", "no_slope", "updated", "swapped", "no_scaling", "no_mask"),
    "weight": (
        *("reversed", "no_rate", "forgot_bias", "bias_sign"),
        *("swapped", "no_input", "change_only", "no_slope"),
    ),
    "cell_z": ("forgot_bias", "flipped", "bias_sign", "forgot_channel"),
    "pooled": ("mean_for_max", "max_for_mean", "undivided"),
    "cell_delta": ("no_slope", "mean_for_max", "to_all", "max_for_mean"),
    "gradient": ("no_minus", "one_place", "no_input", "mean_of_places"),
    "filter_weight": ("uphill", "no_rate", "change_only"),
    "square": ("rooted", "unsquared", "squared_sum", "product"),
    "winner": ("last_of_equals", "farthest"),
    "share": ("first_radius", "no_corners", "alone", "whole_share", "no_two", "off_the_grid"),
    "prototype": (
        *("moved_loser", "no_share", "first_rate", "alone"),
        *("away", "no_rate", "change_only", "no_gap"),
    ),
}


class Beliefs:
    """The z, a and δ that a student believes. They start as the true ones."""

    def __init__(self, step: Step, notation: Notation) -> None:
        self._step, self._state, self._notation = step, step.before, notation
        self._z = [step.signals.a[0], *(z.copy() for z in step.signals.z)]
        self._a = [a.copy() for a in step.signals.a]
        self._deltas = [step.signals.a[0], *(delta.copy() for delta in step.deltas)]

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

    def _weights(self, k: int, slips: Collection[str]) -> Array:
        state = self._step.after if "updated" in slips else self._state
        return _swap(state.network.layer(k).effective, state.network.sizes[k - 1], slips)

    def _signals(self, slips: Collection[str]) -> Signals:
        """With the a that is believed, and the masks that those slips would leave."""
        masks = {} if "no_mask" in slips else self._step.signals.masks
        if "no_scaling" in slips:
            masks = {k: np.sign(mask) for k, mask in masks.items()}
        return self._step.signals._replace(a=self._a, masks=masks)

    def _sources(self, k: int, slips: Collection[str]) -> Array:
        layer, below = self._state.network.layer(k), map(self._signals(slips).sent, range(k))
        x = layer.forward(layer.effective, list(below), self._state.at_zero, None)[0]
        x[-1] = 0 if "forgot_bias" in slips else -1 if "bias_sign" in slips else 1
        return x

    def _net(self, k: int, slips: Collection[str]) -> Array:
        layer, at_zero = self._state.network.dense(k), self._state.at_zero
        return layer.fire(self._weights(k, slips), self._sources(k, slips), at_zero)[0].round(12)

    def _outputs(self, k: int, slips: Collection[str]) -> list[Array]:
        f, z = self._state.network.layer(k).f, self._z[k]
        if "no_activation" in slips:
            return [] if f.is_threshold else [z]
        outputs = [f(z, at) for at in (AT_ZERO if "at_zero" in slips else [self._state.at_zero])]
        if "levels" in slips and f.is_threshold:
            other_low = -1 - f.levels[0]  # −1 for 0, and 0 for −1
            return [np.where(a == f.levels[0], other_low, a) for a in outputs]
        return outputs

    def _delta(self, k: int, slips: Collection[str]) -> Array:
        state, network = self._state, self._state.network
        f, z, a = state.rule.measured(network.layer(k).f, self._z[k], self._a[k])
        f = ACTIVATIONS["identity"] if "no_slope" in slips else f
        if k == network.layer_count:
            delta = state.loss.delta(f, z, a, self._step.y)
        else:
            weights = [self._weights(r, slips) for r in range(1, network.layer_count + 1)]
            blame = passed_back(
                network, weights, self._signals(slips), dict(enumerate(self._deltas)), k
            )
            delta = f.chain(z, a, blame)
        return -delta if "reversed" in slips else delta

    def _new_weights(self, slips: Collection[str]) -> Array:
        """They are asked for only where there is one layer, and Δw is η·signal·x."""
        state, layer, x = self._state, self._state.network.output, self._sources(1, slips)
        rate = 1.0 if "no_rate" in slips else state.rate
        if "no_input" in slips:
            x[:-1] = 1
        if state.rule.correct is not None:
            change = state.rule.correct(rate, x, self._step.y, self._a[1], 1)[1]
        else:
            delta = self._delta(1, ["no_slope"]) if "no_slope" in slips else self._deltas[1]
            layer.downhill(x, -delta, g := np.empty_like(layer.matrix))
            change = state.optimiser(known(g), rate, state.training, state.memory)[0]
        old = 0 if "change_only" in slips else layer.effective
        return _swap(old - change if "reversed" in slips else old + change, layer.inputs, slips)


def _swap(matrix: Array, inputs: int, slips: Collection[str]) -> Array:
    """With w_ij in the place of w_ji, as far as both exist."""
    if "swapped" not in slips:
        return matrix
    swapped, side = matrix.copy(), min(len(matrix), inputs)
    swapped[:side, :side] = matrix[:side, :side].T
    return swapped
