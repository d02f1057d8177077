"""One parameter's change, written out."""

import numpy as np

from nnsim.core.learning.trainer import Step
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.language import tr
from nnsim.text.notation import Notation, factor, number

from .lines import WorkingLine, total


def update_line(step: Step, notation: Notation, at: WeightIndex, style: str) -> WorkingLine:
    state, layer = step.before, step.before.network.layer(at.layer)
    name, sign, cell = notation.weight(at), notation.sign(at), at[1:]
    old = number(sign * layer.matrix[cell])
    if not layer.links[cell]:
        return WorkingLine(tr("{name} is cut", name=name), style=style)
    if notation.is_bias(at) and not layer.train_biases:
        return WorkingLine(
            tr("{name} is fixed", name=name),
            result=tr("{name} stays {old}", name=name, old=old),
            style=style,
        )
    symbols, numbers = (_adam if state.uses_adam else _descent)(step, notation, at)
    change, new = step.changes[at.layer - 1][cell], step.after.network.weight(at)
    numbers += f" = {number(sign * change)}"
    result = (
        f"{name}: {old} → {number(sign * new)}"
        if change
        else tr("{name} stays {old}", name=name, old=old)
    )
    return WorkingLine(
        f"Δ{name} = {symbols} = {numbers}", f"Δ{name} = {numbers}", result, style=style
    )


def _descent(step: Step, notation: Notation, at: WeightIndex) -> tuple[str, str]:
    state, k, sign = step.before, at.layer - 1, notation.sign(at)
    rate, count = number(state.training.learning_rate), len(step.samples)
    if state.penalised or (state.rule.gradient and count > 1):  # the chain rule gives the sum
        gradient = sign * step.gradients[k][at[1:]]
        symbols, numbers = f"−η·∂E/∂{notation.weight(at)}", f"−{rate}·{factor(gradient)}"
    else:
        signal = notation.of_neuron(state.rule.signal, NeuronIndex(at.layer, at.neuron))
        pairs = zip(step.deltas[k][at.neuron, :5], sign * step.sources[k][at.source], strict=False)
        terms = [f"{factor(delta)}·{factor(x)}" for delta, x in pairs]
        symbols, numbers = f"{signal}·{notation.source(at)}", terms[0]
        if count > 1:
            mean = f"/{step.divisor}" if step.divisor > 1 else ""
            symbols, numbers = f"Σ {symbols}{mean}", f"({total(terms, count)}){mean}"
        symbols, numbers = f"η·{symbols}", f"{rate}·{numbers}"
    if state.momentum:
        last = 0.0 if state.velocity is None else state.velocity[state.network.flat_index(at)]
        symbols += " + μ·Δ"
        numbers += f" + {number(state.momentum)}·{factor(sign * last)}"
    return symbols, numbers


def _adam(step: Step, notation: Notation, at: WeightIndex) -> tuple[str, str]:
    t, moments, index = step.before.training, step.after.moments, step.before.network.flat_index(at)
    assert moments is not None
    m_hat, v_hat = moments._replace(m=moments.m[[index]], v=moments.v[[index]]).corrected(t)
    top, bottom = notation.sign(at) * m_hat.item(), np.sqrt(v_hat).item() + t.epsilon
    return "−η·m′/(√v′ + ε)", f"−{number(t.learning_rate)}·{factor(top)}/{number(bottom)}"


def moment_lines(step: Step, notation: Notation, at: WeightIndex) -> list[WorkingLine]:
    """How Adam came by its m′ and v′ for one parameter."""
    t, old, new = step.before.training, step.before.moments, step.after.moments
    if new is None or not step.before.network.layer(at.layer).trainable[at[1:]]:
        return []
    index, sign = step.before.network.flat_index(at), notation.sign(at)
    g, lines = factor(sign * step.gradients[at.layer - 1][at[1:]]), []
    for name, beta, was, now, power in (
        ("m", t.beta1, sign * old.m[index] if old else 0, sign * new.m[index], ""),
        ("v", t.beta2, old.v[index] if old else 0, new.v[index], "²"),
    ):
        text = f"{name} = {number(beta, 6)}·{factor(was)} + {number(1 - beta)}·{g}{power}"
        corrected = f"{name}′ = {name}/{number(1 - beta**new.steps)}"
        lines.append(WorkingLine(f"{text} = {number(now)}", result=corrected))
    return lines
