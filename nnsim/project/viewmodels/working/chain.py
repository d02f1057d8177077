"""The chain rule with its numbers: for a neuron's δ, and for the selected weight's gradient."""

from nnsim.core.analysis.error_surface import finite_difference
from nnsim.core.learning.optimisers import penalty_slope
from nnsim.core.learning.trainer import Step
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.language import tr
from nnsim.project.sessions.layered import Session
from nnsim.text.notation import factor, number

from .lines import WorkingLine, labelled, total

CHECKABLE = 200_000_000  # the work of a batch that is still run twice more for the check


def _blames(step: Step, at: NeuronIndex, column: int) -> list[tuple[float, float]]:
    """Each weight out of a neuron, with the δ of the neuron that it leads to."""
    network, wiring = step.before.network, step.before.network.wiring
    readers = [(k, block, column) for k, block in wiring.readers[at.layer]]
    ends = () if step.lengths is None else step.lengths.cumsum()
    if wiring.feeds_back(at.layer) and column + 1 not in ends:
        readers.append((at.layer, wiring.blocks(at.layer)[at.layer], column + 1))
    pairs: list[tuple[float, float]] = []
    for k, block, when in readers:
        layer, source = network.layer(k), block.start + at.neuron
        present = layer.links[:, source]
        weights, deltas = layer.matrix[present, source], step.deltas[k - 1][present, when]
        pairs += zip(weights.tolist(), deltas.tolist(), strict=True)
    return pairs


def _slope(step: Step, at: NeuronIndex, column: int) -> float | None:
    f = step.before.network.layer(at.layer).f
    if f.slope is None:
        return None
    return float(f.slope(step.z[at.layer - 1][:, column], step.a[at.layer][:, column])[at.neuron])


def measured(step: Step, column: int, neuron: int) -> tuple[str, float]:
    """The name and the value of what the loss compares with y."""
    f = step.before.network.output.f
    seen, _, out = step.before.rule.measured(f, step.z[-1], step.a[-1])
    return ("ŷ" if seen is f else "z"), out.item(neuron, column)


def delta_working(step: Step, at: NeuronIndex, column: int) -> str:
    """What stands between `δ =` and its value."""
    state, network = step.before, step.before.network
    f, slope = network.layer(at.layer).f, _slope(step, at, column)
    times_slope = "" if slope is None else factor(slope)
    blames = _blames(step, at, column)
    passed_back = (
        f"{times_slope}·({total([f'{factor(w)}·{factor(d)}' for w, d in blames[:5]]) or 0})"
    )
    if at.layer < network.depth:
        return f"f′(z)·Σ wδ = {passed_back}" if f.elementwise else "Σₖ (∂aₖ/∂z)·Σ wδ"
    name, out = measured(step, column, at.neuron)
    y, scale = step.y[:, column], state.loss.factor
    symbols, numbers = f"y − {name}", f"{number(y[at.neuron])} − {factor(out)}"
    if not f.elementwise and (scale is not None or y.sum() != 1 or blames):
        return "−Σₖ (∂E/∂ŷₖ)(∂ŷₖ/∂z)"
    if scale is not None:
        times = "" if scale == 1 else number(scale)
        symbols, numbers = f"{times}({symbols})", f"{times}({numbers})"
        if slope is not None:
            symbols, numbers = f"{symbols}·f′(z)", f"{numbers}·{times_slope}"
    if blames:
        symbols, numbers = f"{symbols} + f′(z)·Σ uδ(t+1)", f"{numbers} + {passed_back}"
    return f"{symbols} = {numbers}"


def _factors(
    session: Session, step: Step, at: NeuronIndex, column: int
) -> tuple[list[str], list[float]]:
    """∂E/∂z as ∂E/∂a · ∂a/∂z, where it parts like that."""
    state, notation = step.before, session.document.notation
    a, z = notation.activation(at), notation.of_neuron("z", at)
    slope, scale = _slope(step, at, column), state.loss.factor
    last = at.layer == state.network.depth
    if slope is None or not state.network.layer(at.layer).f.elementwise or (last and scale is None):
        return [f"∂E/∂{z}"], [-step.deltas[at.layer - 1].item(at.neuron, column)]
    blame = sum(w * delta for w, delta in _blames(step, at, column))
    if last and scale is not None:
        blame += scale * (step.y.item(at.neuron, column) - step.a[-1].item(at.neuron, column))
    return [f"∂E/∂{a}", f"∂{a}/∂{z}"], [-blame, slope]


def chain_rule(session: Session, step: Step, column: int) -> list[WorkingLine]:
    """For the selected weight, beside a finite-difference check."""
    at, state, notation = session.selection.weight, step.before, session.document.notation
    if at is None or not state.rule.gradient or not state.network.layer(at.layer).trainable[at[1:]]:
        return []
    neuron = NeuronIndex(at.layer, at.neuron)
    name, sign = notation.weight(at), notation.sign(at)
    inputs = sign * step.sources[at.layer - 1][at.source]
    own = -step.deltas[at.layer - 1][at.neuron, :5] * inputs[:5]
    mine = -step.deltas[at.layer - 1].item(at.neuron, column) * inputs.item(column)
    symbols, values = _factors(session, step, neuron, column)
    symbols.append(f"∂{notation.of_neuron('z', neuron)}/∂{name}")
    numbers = "·".join(map(factor, [*values, inputs[column]]))
    which = (
        ""
        if len(inputs) == 1
        else tr("at this time step")
        if state.sequential
        else tr("for this sample")
    )
    lines = [
        WorkingLine(f"∂E/∂{name} = {' · '.join(symbols)}", style="selected"),
        WorkingLine(f"= {numbers} = {number(mine)}", remark=which, style="selected"),
    ]
    gradient = sign * step.gradients[at.layer - 1].item(at[1:])
    words, terms = [], factor(mine)
    if len(step.samples) > 1:
        mean = f"/{step.divisor}" if step.divisor > 1 else ""
        words.append(
            tr("Over the batch")
            if step.size > 1
            else tr("Over all {count} time steps", count=len(inputs))
        )
        terms = f"({total([factor(each) for each in own], len(inputs))}){mean}"
    if state.penalised and not notation.is_bias(at):
        weight = state.network.layer(at.layer).matrix[at.neuron, at.source : at.source + 1]
        words.append(tr("with the penalty"))
        terms += f" + {factor(penalty_slope(state.training.l1, state.training.l2, weight).item())}"
    if words:
        lead = ", ".join(words).capitalize()
        lines.append(
            WorkingLine(f"{lead}: {terms} = {number(gradient)}", f"{lead}: {number(gradient)}")
        )
    return [*labelled(tr("Chain"), lines), *labelled(tr("Check"), _check(step, at, sign, gradient))]


def _check(step: Step, at: WeightIndex, sign: float, gradient: float) -> list[WorkingLine]:
    if len(step.samples) * step.before.network.work > CHECKABLE:
        return [WorkingLine(tr("This batch is too large to check as you go."), style="quiet")]
    found = finite_difference(step, at)
    above, below = (found.above, found.below)[:: int(sign)]
    formula, slope = "(E(w+h) − E(w−h))/2h", number(sign * found.slope)
    # The digits that the two errors share cancel, and the rest must still give the slope.
    shared = sum(abs(above - below) * 10**k < abs(above) for k in range(10))
    numbers = f"({number(above, shared + 5)} − {number(below, shared + 5)})/{number(2 * found.h)}"
    agrees = found.agrees_with(sign * gradient)
    remark = tr("agrees") if agrees else tr("differs: E bends within h")
    return [
        WorkingLine(
            f"{formula} = {numbers} = {slope}", f"ΔE/Δw = {numbers} = {slope}", remark=remark
        )
    ]
