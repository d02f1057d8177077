"""The chain rule with its numbers: for the selected weight's gradient."""

from nnsim.core.analysis.error_surface import finite_difference
from nnsim.core.learning.penalties import penalty_slope
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.record import Step
from nnsim.explanation.exact import Number
from nnsim.explanation.sample import Sample
from nnsim.explanation.typography import SCREEN
from nnsim.language import tr
from nnsim.project.sessions.layered import Session
from nnsim.text.notation import Notation, factor, number
from nnsim.text.precision import MOST, digits_for_sum

from .lines import WorkingLine, labelled

CHECKABLE = 200_000_000  # multiplications; the check runs the batch twice more


def _factors(notation: Notation, sample: Sample, at: NeuronIndex) -> tuple[list[str], list[Number]]:
    """∂E/∂z as ∂E/∂a · ∂a/∂z, where it parts like that."""
    a, z, slope = notation.activation(at), notation.of_neuron("z", at), sample.slope(at)
    has_blame = at.layer < sample.network.layer_count or sample.state.loss.factor is not None
    if slope is None or not (has_blame and sample.network.layer(at.layer).f.elementwise):
        return [f"∂E/∂{z}"], [-sample.delta(at)]
    return [f"∂E/∂{a}", f"∂{a}/∂{z}"], [-sample.blame(at), slope]


def chain_rule(session: Session, step: Step, column: int) -> list[WorkingLine]:
    """For the selected weight, beside a finite-difference check."""
    at, state, notation = session.selection.weight, step.before, session.document.notation
    if at is None or not state.rule.gradient or not state.network.layer(at.layer).trainable[at[1:]]:
        return []
    neuron = NeuronIndex(at.layer, at.neuron)
    name, sign = notation.weight(at), notation.sign(at)
    inputs = sign * step.signals.sources[at.layer - 1][at.source]
    own = -step.deltas[at.layer - 1][at.neuron, :5] * inputs[:5]
    mine = -step.deltas[at.layer - 1].item(at.neuron, column) * inputs.item(column)
    symbols, values = _factors(notation, Sample.of(step, column), neuron)
    symbols.append(f"∂{notation.of_neuron('z', neuron)}/∂{name}")
    numbers = SCREEN.product(*values, inputs[column])
    which = ""
    if len(inputs) > 1:
        which = tr("at this time step") if state.split.sequential else tr("for this sample")
    lines = [
        WorkingLine(f"∂E/∂{name} = {' · '.join(symbols)}", style="selected"),
        WorkingLine(f"= {numbers} = {number(mine)}", remark=which, style="selected"),
    ]
    gradient = sign * step.gradients[at.layer - 1].item(at[1:])
    words, terms = [], factor(mine)
    if len(step.samples) > 1:
        in_time = tr("Over all {count} time steps", count=len(inputs))
        words.append(tr("Over the batch") if step.size > 1 else in_time)
        write = SCREEN.for_sum(own, own.sum()) if len(inputs) == len(own) < 5 else SCREEN
        terms = write.mean(write.total([write.factor(each) for each in own]), step.divisor)
    if state.training.penalised and not notation.is_bias(at):
        weight = state.network.layer(at.layer).matrix[at.neuron, at.source : at.source + 1]
        words.append(tr("with the penalty"))
        terms += f" + {factor(penalty_slope(state.training, weight).item())}"
    if words:
        lead = ", ".join(words).capitalize()
        total = number(gradient)
        lines.append(WorkingLine(f"{lead}: {terms} = {total}", f"{lead}: {total}"))
    return [*labelled(tr("Chain"), lines), *labelled(tr("Check"), _check(step, at, sign, gradient))]


def _check(step: Step, at: WeightIndex, sign: float, gradient: float) -> list[WorkingLine]:
    if len(step.samples) * step.before.network.work > CHECKABLE:
        return [WorkingLine(tr("This batch is too large to check as you go."), style="quiet")]
    found = finite_difference(step, at)
    above, below = (found.above, found.below) if sign > 0 else (found.below, found.above)
    formula, slope = "(E(w+h) − E(w−h))/2h", number(sign * found.slope)
    rise = f"({SCREEN.difference(above, below)})"
    if above != below and digits_for_sum([above], above - below) == MOST:
        rise = factor(above - below)  # the two differ only in digits that nobody would read
    numbers = f"{rise}/{number(2 * found.h)}"
    agrees = found.agrees_with(sign * gradient)
    remark = tr("agrees") if agrees else tr("differs: E bends within h")
    result = f"{numbers} = {slope}"
    return [WorkingLine(f"{formula} = {result}", f"ΔE/Δw = {result}", remark=remark)]
