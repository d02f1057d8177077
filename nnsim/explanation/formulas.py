"""The formulas of a step, with their numbers put in. Screen and paper both write these.

Nothing is worked out here: every number is read from the step's record.
"""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from nnsim.core.learning.optimisers import known
from nnsim.core.learning.schedules import SCHEDULES
from nnsim.core.learning.settings import Training
from nnsim.core.network.scaling import Scaling
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.text.notation import Notation

from .exact import ZERO, Number, total
from .sample import Sample, cell
from .typography import Typography, placed_bias


class Formula(NamedTuple):
    symbols: str
    numbers: str = ""  # empty where they would be too many to read


def scaled(write: Typography, scaling: Scaling, i: int, raw: float) -> str:
    """(x − offset)/scale."""
    return write.scaled(*map(write.given, (raw, scaling.offsets[i], scaling.scales[i])))


def net_input(
    write: Typography, notation: Notation, sample: Sample, links: Sequence[WeightIndex | None]
) -> Formula:
    """z = Σ wx + b, over those links. None stands for some that are left out."""
    symbols, numbers, bias = [], [], None
    if links and all(links):
        products = [sample.weight(link) * sample.source(link) for link in links if link]
        write = write.for_sum(products, sum(products))
    for link in links:
        if link is None:
            symbols.append("…")
            numbers.append("…")
        elif notation.is_bias(link):
            bias = link
        else:
            symbols.append(notation.weight(link) + notation.source(link))
            numbers.append(write.product(sample.weight(link), sample.source(link)))
    terms = Formula(" + ".join(symbols), " + ".join(numbers))
    if bias is None:
        return terms
    form, name = notation.bias_form, notation.weight(bias)
    return Formula(
        placed_bias(terms.symbols, f"{name}x₀" if form == "weight" else name, form),
        write.with_bias(terms.numbers, sample.weight(bias), form),
    )


def prediction(write: Typography, scaling: Scaling, sample: Sample, at: NeuronIndex) -> str:
    """ŷ = offset + scale·a."""
    offset, scale = write.given(scaling.offsets[at.neuron]), write.given(scaling.scales[at.neuron])
    term = scale * sample.a(at)
    write = write.for_sum((offset, term), offset + term)
    return f"{write(offset)} + {write.product(scale, sample.a(at))}"


def loss(write: Typography, sample: Sample) -> Formula:
    """E of one sample."""
    chosen, output = sample.state.loss, sample.network.output
    # A long sum shows only its first terms, and but for softmax every output has one.
    shown = range(output.size)[: write.most_terms if output.f.elementwise else None]
    pairs = [(sample.target(j), sample.measured(j)) for j in shown]
    symbols, numbers = chosen.formula_for(output.f), ""
    if chosen.factor is not None:
        squares = [f"({write.difference(y, out)})²" for y, out in pairs]
        numbers = write.squares(squares, halved=chosen.factor == 1)
    elif chosen.is_cross_entropy:
        # Near 1, the logarithm is all in the last digits.
        outs = [(y, write.for_sum([out], 1 - out).apart_from(1, out)) for y, out in pairs]
        logs = [[(y, out)] for y, out in outs]
        if output.f.elementwise:
            logs = [[(y, out), (1 - y, f"1 − {out}")] for y, out in outs]
        numbers = write.negative_logs(logs)
    return Formula(symbols.replace("ŷ", _output(sample)), numbers)


def correction_signal(write: Typography, sample: Sample, j: int, y: str, y_hat: str) -> Formula:
    """Such as the perceptron's e = y − ŷ, with those names for y and ŷ."""
    template = sample.state.rule.signal_formula
    numbers = filled(write, template, {"y": sample.target(j), "ŷ": sample.measured(j)})
    return Formula(template.format(y=y, ŷ=y_hat), numbers)


def delta(write: Typography, sample: Sample, at: NeuronIndex) -> Formula:
    """δ = −∂E/∂z: from the loss for an output, and from the layers above for a hidden neuron."""
    if (m := sample.mask(at)) is not None:
        return _delta_through_a_mask(write, sample, at, m)
    f, pairs = sample.network.layer(at.layer).f, sample.passed_back(at)
    blame = write.sum_of_products(pairs)
    passed_back = write.through_slope(sample, at, blame, len(pairs) > 1, True)
    if at.layer < sample.network.layer_count:
        return Formula("f′(z)·Σ wδ" if f.elementwise else "Σₖ (∂aₖ/∂z)·Σ wδ", passed_back)
    own = _output_delta(write, sample, at)
    if not pairs:
        return own
    if not f.elementwise:
        return Formula(_THROUGH_SOFTMAX)
    return Formula(f"{own.symbols} + f′(z)·Σ uδ(t+1)", f"{own.numbers} + {passed_back}")


def _delta_through_a_mask(write: Typography, sample: Sample, at: NeuronIndex, m: Number) -> Formula:
    """Only later layers read the neuron through its mask; its own layer does not."""
    symbols = "m·Σ wδ"
    blame = f"{write.factor(m)}{write.times}({write.sum_of_products(sample.from_later_layers(at))})"
    if in_time := sample.from_the_next_time(at):
        symbols, blame = f"({symbols} + Σ uδ(t+1))", f"({blame} + {write.sum_of_products(in_time)})"
    slope = "f′(z)" if sample.network.layer(at.layer).f.elementwise else "Σₖ (∂aₖ/∂z)"
    return Formula(f"{slope}·{symbols}", write.through_slope(sample, at, blame, False, True))


_THROUGH_SOFTMAX = "−Σₖ (∂E/∂ŷₖ)(∂ŷₖ/∂z)"


def _output_delta(write: Typography, sample: Sample, at: NeuronIndex) -> Formula:
    chosen, f, y = sample.state.loss, sample.network.output.f, sample.target(at.neuron)
    error = Formula(f"y − {_output(sample)}", write.difference(y, sample.measured(at.neuron)))
    if chosen.is_cross_entropy:  # the slope cancels
        targets = (sample.target(j) for j in range(sample.network.output.size))
        if f.elementwise or (shares := total(targets)) == 1:
            return error
        numbers = f"{write(y)} − {write.product(sample.a(at), shares)}"
        return Formula(_THROUGH_SOFTMAX, numbers if write.in_full else "")
    if chosen.factor is None:
        return Formula("−∂E/∂z")
    twice = "2" if chosen.factor == 2 else ""
    inner = f"{twice}{write.before_bracket}({error.numbers})" if twice else error.numbers
    symbols = f"{twice}({error.symbols})" + ("" if f.is_threshold else "·f′(z)")
    numbers = write.through_slope(sample, at, inner, not twice, False)
    return Formula(symbols if f.elementwise else _THROUGH_SOFTMAX, numbers)


def _output(sample: Sample) -> str:
    return "z" if sample.is_measured_at_z else "ŷ"


def batch_sum(write: Typography, notation: Notation, step: Step, at: WeightIndex) -> Formula:
    """Σ δx over the batch, or its mean. It is fit to stand in a product."""
    neuron, count = NeuronIndex(at.layer, at.neuron), len(step.samples)
    samples = [Sample.of(step, column) for column in range(count)[: write.most_terms]]
    terms = write.sum_of_products(
        [(x.delta(neuron), shown(notation, at, x.source(at))) for x in samples]
    )
    symbols = f"{notation.of_neuron(step.before.rule.signal, neuron)}·{notation.source(at)}"
    if count == 1:
        return Formula(symbols, terms)
    symbols = f"Σ {symbols}" + (f"/{step.divisor}" if step.divisor > 1 else "")
    return Formula(symbols, write.mean(terms, step.divisor))


def downhill(write: Typography, notation: Notation, step: Step, at: WeightIndex) -> Formula:
    """−∂E/∂w: that sum, less the slope of any penalty."""
    summed, t, w = (
        batch_sum(write, notation, step, at),
        step.before.training,
        cell(step.weights, at),
    )
    if not t.penalised or notation.is_bias(at):
        return summed
    slopes = (t.l1, write.given((w > 0) - (w < 0))), (t.l2, w)
    terms = [write.product(write.given(strength), x) for strength, x in slopes if strength]
    return Formula(f"(−∂E/∂{notation.weight(at)})", f"({' − '.join([summed.numbers, *terms])})")


def change(write: Typography, notation: Notation, step: Step, at: WeightIndex) -> Formula:
    """Δw, under any rule and optimiser."""
    state, t = step.before, step.before.training
    if not state.optimiser.plain:
        values = optimiser_values(notation, step, at)
        return Formula(state.optimiser.formula, filled(write, state.optimiser.numbers, values))
    last = last_change(step, at)
    if t.acting_momentum:
        write = write.for_sum([t.momentum * last], cell(step.changes, at))
    rate = write.given(state.rate)
    is_shared = state.network.wiring.window(at.layer) is not None
    is_long = t.penalised or is_shared or (state.rule.gradient and len(step.samples) > 1)
    if is_long and not write.in_full:  # the screen's chain rule writes that sum out
        gradient = shown(notation, at, cell(step.gradients, at))
        symbols, numbers = f"−η·∂E/∂{notation.weight(at)}", f"−{write.product(rate, gradient)}"
    else:
        way = downhill(write, notation, step, at)
        symbols, numbers = f"η·{way.symbols}", f"{write.factor(rate)}{write.times}{way.numbers}"
    if t.acting_momentum and (last or not write.in_full):
        symbols += " + μ·Δ"
        numbers += f" + {write.product(write.given(t.momentum), shown(notation, at, last))}"
    return Formula(symbols, numbers)


def is_plain_descent(state: State) -> bool:
    """Δw is η times what the batch asks for, with no memory and no penalty."""
    t = state.training
    return state.optimiser.plain and not (t.acting_momentum or t.penalised)


def scheduled(write: Typography, t: Training, name: str, start: float, epoch: int) -> Formula:
    """What the schedule makes of a starting value such as η, after that many epochs."""
    schedule = SCHEDULES[t.schedule]
    values = {"start": start, "d": t.acting_decay, "e": epoch, "n": t.decay_every}
    formula = schedule.formula_for(t.decay_every)
    numbers = filled(write, formula, {key: write.given(x) for key, x in values.items()})
    return Formula(schedule.in_symbols(name, t.decay_every), numbers)


def last_change(step: Step, at: WeightIndex) -> Number:
    velocity = step.memory.values.get("velocity")
    return ZERO if velocity is None else velocity.item(step.before.network.flat_index(at))


def optimiser_values(notation: Notation, step: Step, at: WeightIndex) -> dict[str, float]:
    """All that the optimiser read and found for one parameter. What it remembered is last_…."""
    state, optimiser, sign = step.before, step.before.optimiser, notation.sign(at)
    index, last = [state.network.flat_index(at)], {}
    for each in optimiser.remembers:
        if (flat := step.memory.values.get(each.name)) is not None:
            last[each.name] = flat[index] if each.squared else sign * flat[index]
    g = sign * step.gradients[at.layer - 1][[at.neuron], at.source]
    results = optimiser.update(
        known(g), state.rate, state.training, step.memory._replace(values=last)
    )[1]
    values = {key: getattr(state.training, key) for key in optimiser.settings}
    values |= {f"last_{each.name}": 0.0 for each in optimiser.remembers}
    found = {"g": g, **results, **{f"last_{name}": value for name, value in last.items()}}
    return values | {"eta": state.rate} | {name: value.item() for name, value in found.items()}


def shown(notation: Notation, at: WeightIndex, value: Number) -> Number:
    """θ is −b."""
    return -value if notation.sign(at) < 0 else value


def filled(write: Typography, template: str, values: Mapping[str, Number]) -> str:
    """A table's formula with numbers for its {fields}. One that follows a sign gets brackets."""

    def number(field: re.Match[str]) -> str:
        leads = field.start() == 0 or template[field.start() - 1] == "("
        return write(values[field[1]]) if leads else write.factor(values[field[1]])

    return re.sub(r"\{(\w+)\}", number, template).replace("·", write.times)


def with_letter(formula: str, letter: str, name: str) -> str:
    """The formula with another name for one variable. The x of exp and the a of tanh stay."""
    return re.sub(f"(?<![a-z]){letter}(?![a-z])", name, formula)
