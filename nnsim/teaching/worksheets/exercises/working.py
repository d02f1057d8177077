"""The key's worked lines, with every number put into its formula."""

from nnsim.core.network.scaling import Scaling
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.explanation.by_hand import (
    Sample,
    Update,
    Weights,
    measured,
    neurons,
    penalties,
    readers,
    slope,
)
from nnsim.explanation.exact import Number, equation, exact, times, total
from nnsim.teaching.worksheets.blocks import Block, line

from .symbols import Symbols


def forward_lines(s: Symbols, weights: Weights, sample: Sample) -> list[Block]:
    network, n = s.network, s.write
    lines: list[Block] = []
    if made := made_inputs(s):
        lines.append(line(", ".join(f"${_made(s, sample, at)}$" for at in made)))
    for k, layer in enumerate(network.layers, start=1):
        for neuron in neurons(network, k):
            into = [at for at in weights if at[:2] == neuron]
            terms = " + ".join(
                n.product(weights[at], sample.sources[at])
                for at in into
                if not network.wiring.is_bias(at)
            )
            terms = terms or "0"
            if layer.has_bias:
                terms += n.plus(weights[network.wiring.bias(neuron)])
            net = equation(s.net(neuron), terms, n(sample.z[neuron]))
            output = equation(s.output(neuron), n(sample.a[neuron]))
            if neuron in sample.vetoed:
                lines.append(line(f"${net}$, but a veto is on, so ${output}$"))
            else:
                lines.append(line(f"${net}$, so ${output}$" if layer.f.elementwise else f"${net}$"))
        if not layer.f.elementwise:
            own = neurons(network, k)
            below = " + ".join(f"exp({n(sample.z[at])})" for at in own)
            for at in own:
                share = f"exp({n(sample.z[at])}) / ({below})"
                lines.append(line(f"${equation(s.output(at), share, n(sample.a[at]))}$"))
    if (scaling := network.output_scaling) is not None:
        for at, value in zip(neurons(network, network.depth), sample.predictions, strict=True):
            offset, scale = exact(scaling.offsets[at.neuron]), exact(scaling.scales[at.neuron])
            undone = f"{n(offset)} + {n.product(scale, sample.a[at])}"
            lines.append(line(f"${equation(s.prediction(at.neuron), undone, n(value))}$"))
    return lines


def made_inputs(s: Symbols) -> list[NeuronIndex]:
    """Those that are worked out from the given ones."""
    return neurons(s.network, 0)[0 if s.network.scaling else s.network.inputs :]


def _made(s: Symbols, sample: Sample, at: NeuronIndex) -> str:
    n, scaling, i = s.write, s.network.scaling, at.neuron
    if scaling is None or i >= s.network.inputs:
        return equation(s.output(at), n(sample.a[at]))
    return equation(s.output(at), _scaled(s, scaling, i, sample.x[i]), n(sample.a[at]))


def _scaled(s: Symbols, scaling: Scaling, i: int, raw: Number) -> str:
    shifted = s.write.difference(raw, exact(scaling.offsets[i]))
    return f"({shifted}) / {s.write.factor(exact(scaling.scales[i]))}"


def target_lines(s: Symbols, sample: Sample) -> list[Block]:
    if (scaling := s.network.output_scaling) is None:
        return []
    return [
        line(f"${equation(s.target(j), _scaled(s, scaling, j, raw), s.write(y))}$")
        for j, (raw, y) in enumerate(zip(sample.raw_y, sample.y, strict=True))
    ]


def backward_lines(s: Symbols, weights: Weights, sample: Sample) -> list[Block]:
    network, n, rule = s.network, s.write, s.state.rule
    outputs = neurons(network, network.depth)
    if rule.name == "hebb":
        return []
    if rule.name == "perceptron_on_error":
        return [
            line(
                f"${s.output(at)} ≠ {s.target(at.neuron)}$, so the neuron learns."
                if sample.deltas[at]
                else f"${s.output(at)} = {s.target(at.neuron)}$, which is right."
            )
            for at in outputs
        ]
    lines: list[Block] = []
    if rule.gradient:
        lines.append(line(f"${equation('E', _loss(s, sample), n(sample.loss))}$"))
    for k in range(network.depth, 0, -1):
        for at in neurons(network, k):
            formula = _delta(s, weights, sample, at)
            lines.append(line(f"${equation(s.delta(at), formula, n(sample.deltas[at]))}$"))
    return lines


def _loss(s: Symbols, sample: Sample) -> str:
    n, factor = s.write, s.state.loss.factor
    outputs = neurons(s.network, s.network.depth)
    pairs = [(sample.y[at.neuron], measured(s.state, sample, at)) for at in outputs]
    if factor is not None:
        squares = " + ".join(f"({n.difference(y, a)})²" for y, a in pairs)
        return squares if factor == 2 else f"½×({squares})" if len(pairs) > 1 else f"½×{squares}"
    terms = [(y, n(a)) for y, a in pairs]
    if s.network.output.f.elementwise:
        terms += [(1 - y, f"1 − {n(a)}") for y, a in pairs]
    logs = (f"{'' if y == 1 else n.factor(y) + '×'}ln({a})" for y, a in terms if y)
    return "−" + (" − ".join(logs) or "0")


def _delta(s: Symbols, weights: Weights, sample: Sample, at: NeuronIndex) -> str:
    network, n, state = s.network, s.write, s.state
    f, a = network.layer(at.layer).f, sample.a[at]
    if at.layer < network.depth:
        terms = [
            n.product(weights[link], sample.deltas[NeuronIndex(*link[:2])])
            for link in readers(network, weights, at)
        ]
        signal = " + ".join(terms) or "0"
        grouped = f"({signal})" if len(terms) > 1 else signal
    else:
        y = sample.y[at.neuron]
        signal = n.difference(y, measured(state, sample, at))
        if not state.rule.gradient or state.loss.factor is None:
            whole = f.elementwise or total(sample.y) == 1
            return signal if whole else f"{n(y)} − {n.product(a, total(sample.y))}"
        grouped = f"({signal})"
        if state.loss.factor == 2:
            signal = grouped = f"2×{grouped}"
    if not f.elementwise:
        mean = total(times(sample.a[k], sample.signals[k]) for k in neurons(network, at.layer))
        return f"{n.factor(a)}×({grouped}{n.plus(-mean)})"
    if f.name == "sigmoid":
        return f"{grouped}×{n.factor(a)}×(1 − {n(a)})"
    if f.name == "tanh":
        return f"{grouped}×(1 − {n.factor(a)}²)"
    if f.is_threshold or f.name == "identity":
        return signal
    return f"{grouped}×{n.factor(slope(f, sample.z[at], a))}"


def update_lines(s: Symbols, update: Update) -> list[Block]:
    n, rate = s.write, exact(s.state.training.learning_rate)
    if s.state.uses_adam:
        return [_gradient_line(s, update, at) for at in update.pulls]
    taught = {at for sample in update.samples for at, delta in sample.deltas.items() if delta}
    extra = bool(s.state.momentum) or s.state.penalised
    moving = [at for at in update.changes if extra or at[:2] in taught]
    lines: list[Block] = []
    for at in moving:
        formula = f"{n.factor(rate)}×{_pull(s, update, at)}"
        if s.state.momentum and update.last[at]:
            formula += f" + {n.product(exact(s.state.momentum), s.shown(at, update.last[at]))}"
        old, change, new = (
            s.shown(at, values[at]) for values in (update.before, update.changes, update.after)
        )
        name = s.weight(at)
        first = equation(f"Δ{name}", formula, n(change))
        second = equation(name, n(old) + n.plus(change), n(new))
        lines.append(line(f"${first}$, so ${second}$"))
    if len(moving) < len(update.changes):
        lines.append(line("No other weight changes." if moving else "No weight changes."))
    return lines


def _gradient_line(s: Symbols, update: Update, at: WeightIndex) -> Block:
    value = s.write(-s.shown(at, update.pulls[at]))
    return line(f"${equation(f'∂E/∂{s.weight(at)}', '−' + _pull(s, update, at), value)}$")


def _pull(s: Symbols, update: Update, at: WeightIndex) -> str:
    """Fit to stand in a product."""
    n, neuron = s.write, NeuronIndex(*at[:2])
    terms = [n.product(x.deltas[neuron], s.shown(at, x.sources[at])) for x in update.samples]
    text = terms[0] if len(terms) == 1 else f"({' + '.join(terms)})"
    if update.record.divisor > 1:
        text = f"(1/{update.record.divisor})×{text}"
    costs = [n.product(*pair) for pair in penalties(s.state, at, update.before[at])]
    return f"({' − '.join([text, *costs])})" if costs else text
