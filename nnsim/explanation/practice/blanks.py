"""What a student is given of a layered network's step, and what they are asked."""

import numpy as np

from nnsim.core.network.network import Network
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.explanation.cells import layer_by_hand
from nnsim.explanation.exact import Number
from nnsim.explanation.formulas import is_plain_descent
from nnsim.explanation.sample import cell
from nnsim.language import tr
from nnsim.text.notation import Notation
from nnsim.text.numbers import number, vector
from nnsim.text.phrases import listed

from .filter_step import FilterStep
from .form import MOST_BLANKS, Blank, Grid, Quiz, showing, unbroken

IN_BATCHES = tr("Practice takes one sample at a time, and the batch size is larger.")


def _asks_weights(state: State) -> bool:
    """Where there is one layer, and Δw is no more than the rule's own formula."""
    return state.network.layer_count == 1 and is_plain_descent(state)


def unfit(state: State) -> str:
    """Why the next step is none to work out by hand; empty if it is."""
    if problem := misfit(state):
        return problem.reason
    if unknown := state.network.why_not_known:
        return unknown
    if state.network.sliding and layer_by_hand(state.network) is None:
        return tr(
            "No convolution here is small enough to work out by hand. Try 3×3 filters on the 6×6 "
            "bars and crosses."
        )
    if state.split.sequential:
        return tr("Practice takes one sample at a time, and this network reads whole sequences.")
    if _is_too_large(state):
        return tr("This network is too large to work out by hand. Try one such as 2-1 or 2-2-1.")
    return IN_BATCHES if state.batches.size > 1 else ""  # last, since practice offers to mend it


def _is_too_large(state: State) -> bool:
    network = state.network
    if network.sliding:  # only a part of its step is asked
        return False
    count = sum(network.sizes[1:]) * (3 if state.rule.gradient else 2)  # z, a and any δ
    count += int(network.output.trainable.sum()) if _asks_weights(state) else 0
    return count > MOST_BLANKS or network.sizes[0] > MOST_BLANKS


def blanks(step: Step, notation: Notation) -> list[Blank]:
    """In the order in which they are worked out."""
    state, found = step.before, []
    if state.network.sliding:
        return _of_a_filter(FilterStep(step), notation)
    layers = range(1, state.network.layer_count + 1)

    def ask(kind: str, layer: int, values: np.ndarray) -> None:
        for j, value in enumerate(values[:, 0].tolist()):
            at = NeuronIndex(layer, j)
            symbol = "δ" if kind == "delta" else kind
            label = notation.activation(at) if kind == "a" else notation.of_neuron(symbol, at)
            found.append(Blank(kind, WeightIndex(layer, j, 0), label, value))

    for k in layers:
        ask("z", k, step.signals.z[k - 1])
        ask("a", k, step.signals.a[k])
    for k in reversed(layers) if state.rule.gradient else ():
        ask("delta", k, step.deltas[k - 1])
    for j, i in (
        np.argwhere(state.network.output.trainable).tolist() if _asks_weights(state) else ()
    ):
        found.append(_new_weight(step, notation, WeightIndex(1, j, i)))
    return found


def _new_weight(step: Step, notation: Notation, at: WeightIndex) -> Blank:
    value = notation.sign(at) * step.after.network.weight(at) + 0.0
    return Blank("weight", at, notation.weight(at), value, _within(step, at))


def with_a_weight_each(quiz: Quiz, step: Step, notation: Notation) -> Quiz:
    """Of each of several dense layers, it asks for the weight that changes most too."""
    asked = list(quiz.blanks)
    for k in range(len(step.changes), 0, -1):
        changes = np.abs(step.changes[k - 1][:, :-1])
        j, i = divmod(int(changes.argmax()), changes.shape[1])
        asked.append(_new_weight(step, notation, WeightIndex(k, j, i)))
    return quiz._replace(blanks=asked)


def _of_a_filter(asked: FilterStep, notation: Notation) -> list[Blank]:
    step, sample, own, weight = asked.step, asked.sample, asked.cell, asked.weight

    def of(kind: str, at: NeuronIndex, label: str, value: Number) -> Blank:
        return Blank(kind, WeightIndex(*at, 0), label, round(float(value), 12) + 0.0)

    found = [
        of("cell_z", own, notation.of_neuron("z", own), sample.z(own)),
        of("a", own, notation.activation(own), sample.a(own)),
    ]
    if asked.pooling:
        at = asked.pooled
        found.append(of("pooled", at, notation.activation(at), sample.a(at)))
    found += [of("cell_delta", x, notation.of_neuron("δ", x), sample.delta(x)) for x in asked.cells]
    name, summed = notation.weight(weight), -float(np.multiply(*sample.uses(weight)).sum())
    found.append(Blank("gradient", weight, f"∂E/∂{name}", round(summed, 12) + 0.0))
    if is_plain_descent(step.before):
        new = step.after.network.weight(weight)
        found.append(Blank("filter_weight", weight, name, new, _within(step, weight)))
    return found


def _within(step: Step, at: WeightIndex) -> float:
    return showing(float(cell(step.changes, at)))


def given_grids(step: Step, notation: Notation) -> list[Grid]:
    return FilterStep(step).grids(notation) if step.before.network.sliding else []


def _at_zero(state: State) -> list[str]:
    if not (f := state.network.output.f).is_threshold:
        return []
    at_zero = number(f(np.zeros(1), state.at_zero).item())
    return [tr("Here {label}(0) = {at_zero}.", label=f.label, at_zero=at_zero)]


def forward_only(quiz: Quiz, step: Step, notation: Notation) -> Quiz:
    """With no target, and nothing to learn."""
    x = f"{notation.layer_vector(0)} = {vector(step.signals.a[0][:, 0], MOST_BLANKS)}."
    asked = [blank for blank in quiz.blanks if blank.kind in ("z", "a")]
    return quiz._replace(givens=unbroken([x, *_at_zero(step.before)]), blanks=asked)


def functions_in_words(network: Network) -> str:
    """Each layer's activation, for a network that the student did not build."""
    text = tr("Layer {k} uses {f}: {formula}.") if network.depth > 1 else tr("f is {f}: {formula}.")
    layers = enumerate(network.layers, start=1)
    return "\n".join(text.format(k=k, f=x.f.label, formula=x.f.formula) for k, x in layers)


def givens(step: Step, notation: Notation) -> str:
    state = step.before
    if state.network.sliding:
        return unbroken(FilterStep(step).in_words(notation))
    x, y = vector(step.signals.a[0][:, 0], MOST_BLANKS), vector(step.y[:, 0], MOST_BLANKS)
    rate = number(state.rate, 6)
    values = f"{notation.layer_vector(0)} = {x}, {notation.compared('y')} = {y}, η = {rate}"
    sentences = [tr("Sample {number}: {values}.", number=step.samples[0] + 1, values=values)]
    sentences += _at_zero(state)
    for k, p in state.network.dropouts.items():
        lost = [NeuronIndex(k, j) for j in np.flatnonzero(step.signals.masks[k] == 0).tolist()]
        names = listed(map(notation.activation, lost), MOST_BLANKS) if lost else tr("none")
        text = tr(
            "Layer {k} has dropout p = {p}, and this step drops {names}. The rest are divided "
            "by 1 − p. Give each a as it is before that."
        )
        sentences.append(text.format(k=k, p=number(p, 6), names=names))
    if state.rule.by_winner:
        sentences.append(tr("The largest output wins; of equals, the first."))
    if state.rule.gradient:
        formula = notation.compared(state.loss.formula_for(state.network.output.f))
        if state.network.sizes[-1] == 1:
            formula = formula.replace("Σ", "")  # it adds over the outputs
        formula = formula.replace(" ", "\u00a0")
        sentences.append(tr("E = {formula}, and δ = −∂E/∂z.", formula=formula))
    return unbroken(sentences)
