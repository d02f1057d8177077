"""The key's worked lines: the step's formulas, as sentences."""

from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.record import Step
from nnsim.explanation import formulas
from nnsim.explanation.exact import Number, times
from nnsim.explanation.sample import Sample, cell, links, neurons
from nnsim.explanation.typography import equation
from nnsim.teaching.worksheets.blocks import Block
from nnsim.teaching.worksheets.writing import line

from .symbols import Symbols


def _equation(s: Symbols, name: str, numbers: str, value: Number) -> str:
    return f"${equation(name, numbers, s.write(value))}$"


def made_inputs(s: Symbols) -> list[NeuronIndex]:
    """Those that are worked out from the given ones."""
    return neurons(s.network, 0)[0 if s.network.scaling else s.network.inputs :]


def forward_lines(s: Symbols, sample: Sample, x: list[float]) -> list[Block]:
    """`x` is the sample as it is given, before any scaling."""
    network, lines = s.network, list[str]()
    if made := made_inputs(s):
        lines.append(", ".join(_made(s, sample, x, at) for at in made))
    for k, layer in enumerate(network.layers, start=1):
        own = neurons(network, k)
        for at in own:
            into = [link for link in links(network) if link[:2] == at]
            terms = formulas.net_input(s.write, s.notation, sample, into).numbers or "0"
            net = _equation(s, s.net(at), terms, sample.z(at))
            output = _equation(s, s.output(at), "", sample.a(at))
            if sample.is_vetoed(at):
                lines.append(f"{net}, but a veto is on, so {output}")
            else:
                lines.append(f"{net}, so {output}" if layer.f.elementwise else net)
        if not layer.f.elementwise:
            powers = {at: f"exp({s.write(sample.z(at))})" for at in own}
            for at, power in powers.items():
                share = f"{power} / ({' + '.join(powers.values())})"
                lines.append(_equation(s, s.output(at), share, sample.a(at)))
        for at in own:
            if (m := sample.mask(at)) is not None:
                a = sample.a(at)
                lines.append(_equation(s, s.sent(at), s.write.product(m, a), times(m, a)))
    if (scaling := network.output_scaling) is not None:
        for at in neurons(network, network.layer_count):
            j, undone = at.neuron, formulas.prediction(s.write, scaling, sample, at)
            lines.append(_equation(s, s.prediction(j), undone, sample.prediction(j)))
    return list(map(line, lines))


def _made(s: Symbols, sample: Sample, x: list[float], at: NeuronIndex) -> str:
    scaling, i = s.network.scaling, at.neuron
    is_scaled = scaling is not None and i < s.network.inputs
    numbers = formulas.scaled(s.write, scaling, i, x[i]) if scaling and is_scaled else ""
    return _equation(s, s.output(at), numbers, sample.a(at))


def backward_lines(s: Symbols, sample: Sample) -> list[Block]:
    network, rule, lines = s.network, s.state.rule, list[str]()
    if (scaling := network.output_scaling) is not None:
        for j, raw in enumerate(s.state.data.targets[sample.row]):
            numbers = formulas.scaled(s.write, scaling, j, raw)
            lines.append(_equation(s, s.target(j), numbers, sample.target(j)))
    if rule.by_winner:
        return [line(_contest(s, sample))]
    if rule.gradient:
        lines.append(_equation(s, "E", formulas.loss(s.write, sample).numbers, sample.loss))
    for at in (at for k in range(network.layer_count, 0, -1) for at in neurons(network, k)):
        output, target = s.output(at), s.target(at.neuron)
        if rule.gradient:
            numbers = formulas.delta(s.write, sample, at).numbers
            lines.append(_equation(s, s.delta(at), numbers, sample.delta(at)))
        elif rule.signal_formula:
            numbers = formulas.correction_signal(s.write, sample, at.neuron, target, output).numbers
            lines.append(_equation(s, s.delta(at), numbers, sample.delta(at)))
        elif rule.only_when_wrong and sample.delta(at):
            lines.append(f"${output} ≠ {target}$, so the neuron learns.")
        elif rule.only_when_wrong:
            lines.append(f"${output} = {target}$, which is right.")
    return list(map(line, lines))


def _contest(s: Symbols, sample: Sample) -> str:
    winner, right = (NeuronIndex(1, j) for j in sample.contest[:2])
    if winner == right:
        return f"${s.output(winner)}$ wins, which is right."
    gains, loses = (_equation(s, s.delta(at), "", sample.delta(at)) for at in (right, winner))
    return f"${s.output(winner)}$ wins, and ${s.output(right)}$ should, so {gains} and {loses}."


def update_lines(s: Symbols, step: Step) -> list[Block]:
    free, t = links(s.network, trainable=True), s.state.training
    if not s.state.optimiser.plain:
        return [line(_gradient(s, step, at)) for at in free]
    all_move = t.acting_momentum or t.penalised
    moving = [at for at in free if all_move or any(step.deltas[at.layer - 1][at.neuron].tolist())]
    lines = []
    for at in moving:
        name = s.weight(at)
        old, change = (s.shown(at, cell(matrices, at)) for matrices in (step.weights, step.changes))
        numbers = formulas.change(s.write, s.notation, step, at).numbers
        added = _equation(s, name, s.write(old) + s.write.plus(change), old + change)
        lines.append(f"{_equation(s, f'Δ{name}', numbers, change)}, so {added}")
    if len(moving) < len(free):
        lines.append("No other weight changes." if moving else "No weight changes.")
    return list(map(line, lines))


def _gradient(s: Symbols, step: Step, at: WeightIndex) -> str:
    numbers = "−" + formulas.downhill(s.write, s.notation, step, at).numbers
    return _equation(s, f"∂E/∂{s.weight(at)}", numbers, s.shown(at, cell(step.gradients, at)))
