"""The exercise of taking some steps of a learning rule."""

from itertools import groupby

from nnsim.core.learning.state import State
from nnsim.core.network.wiring import NeuronIndex
from nnsim.explanation.by_hand import Sample, Update, neurons, updates
from nnsim.explanation.exact import Number, are_simple, exact
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.teaching.worksheets.blocks import (
    Assignment,
    Block,
    Cell,
    PrintedTable,
    Problem,
    Text,
    maths,
    minor,
    tables,
    words,
)
from nnsim.teaching.worksheets.options import PRESETS, Style
from nnsim.text.notation import counted

from . import conventions
from .givens import data_tables, input_heads, network_givens, weight_tables
from .symbols import Symbols
from .working import backward_lines, forward_lines, made_inputs, target_lines, update_lines

Column = tuple[str, Number]


def usual_steps(state: State) -> int:
    """About a quarter of an hour's work."""
    work = state.batch * sum(state.network.sizes[1:])
    if not state.rule.gradient:
        epochs = 1 if state.rule.name == "hebb" else 2
        return max(2 if work < 12 else 1, min(8 // work, epochs * state.steps_per_epoch))
    if state.network.depth == 1 and work == 1:
        return 4
    return 2 if work <= (8 if state.momentum else 4 if state.network.depth == 1 else 0) else 1


def symbols_for(
    document: Document, style: Style, given: list[Number], found: list[Number]
) -> Symbols:
    simple = are_simple(given, 20) and are_simple(found, 1000)
    fractions = simple if style.numbers == "auto" else style.numbers == "fractions"
    return Symbols(document, PRESETS[style.preset], fractions)


def training_problem(document: Document, style: Style, count: int) -> Problem:
    state = document.state
    steps = updates(state, 1 if state.uses_adam else count)
    samples = [sample for step in steps for sample in step.samples]
    given = [*steps[0].before.values(), exact(state.training.learning_rate)]
    given += [value for sample in samples for value in (*sample.x, *sample.raw_y)]
    found = [value for sample in samples for value in sample.a.values()]
    s = symbols_for(document, style, given, [*found, *steps[-1].after.values()])

    givens = network_givens(s, steps[0].before, "Starting weights")
    if state.momentum and state.velocity is not None:
        givens += weight_tables(s, steps[0].last, "The last step’s changes", "Δ")
    whole = len({sample.row for sample in samples}) == len(state.data)
    givens += data_tables(s, samples, "Data" if whole else "The samples used")
    rules = [*conventions.of_network(s, state.rule.gradient), *conventions.of_rule(s)]
    if state.uses_adam:
        task = "Work out the outputs, each $δ$, and the gradient of the loss for every weight."
    else:
        task = (
            f"Take {counted(len(steps), 'step')} of training, with the samples in the order "
            "shown. Complete the trace, giving each weight as it stands after the step."
        )
    part = Assignment(task, tuple(_traces(s, steps)), tuple(_working(s, steps)))

    notes = []
    changes = any(any(step.pulls.values()) for step in steps)
    if not changes:
        notes.append(tr("No weight changes in these steps. Ask for more, or use other weights."))
    if state.uses_adam:
        notes.append(tr("Adam is not worked by hand, so the exercise stops at the first gradient."))
    if not (agrees := all(step.agrees for step in steps)):
        notes.append(
            tr(
                "A number here is exactly 0 where a slope jumps. The key follows the sheet's "
                "rule; rounding may take the app's own steps the other way."
            )
        )
    title = "The gradient of the loss" if state.uses_adam else state.rule.title.replace("'", "’")
    return Problem(title, tuple(givens), tuple(rules), (part,), tuple(notes), changes and agrees)


def forward_columns(s: Symbols, sample: Sample) -> list[Column]:
    columns = [(s.output(at), sample.a[at]) for at in made_inputs(s)]
    for k, layer in enumerate(s.network.layers, start=1):
        nets = [(s.net(at), sample.z[at]) for at in neurons(s.network, k)]
        outputs = [(s.output(at), sample.a[at]) for at in neurons(s.network, k)]
        paired = [column for pair in zip(nets, outputs, strict=True) for column in pair]
        columns += paired if layer.f.elementwise else nets + outputs
    return columns + [(s.prediction(j), value) for j, value in enumerate(sample.predictions)]


def _backward_columns(s: Symbols, sample: Sample) -> list[Column]:
    if s.state.rule.signal == "y":
        return []
    order = sorted(sample.deltas, key=lambda at: NeuronIndex(-at.layer, at.neuron))
    loss: list[Column] = [("E", sample.loss)] if s.state.rule.gradient else []
    scaled = [(s.target(j), y) for j, y in enumerate(sample.y) if s.notation.scaled_output]
    return [*scaled, *loss, *((s.delta(at), sample.deltas[at]) for at in order)]


def _weight_columns(s: Symbols, step: Update) -> list[Column]:
    return [
        (prefix + s.weight(at), s.shown(at, values[at]))
        for prefix, values in (("Δ", step.changes), ("", step.after))
        for at in step.changes
    ]


def _traces(s: Symbols, steps: list[Update]) -> list[PrintedTable]:
    """A row for each step if that fits; otherwise the signals, and then the weights."""
    numbered = [(k, step, x) for k, step in enumerate(steps, start=1) for x in step.samples]
    ahead = [forward_columns(s, sample) for _, _, sample in numbered]
    back = [_backward_columns(s, sample) for _, _, sample in numbered]
    starts: list[list[Cell]] = [[maths(str(k)), maths(str(x.row + 1))] for k, _, x in numbered]
    head = [words("step"), words("sample")]

    def trace(columns: list[list[Column]], caption: str = "") -> list[PrintedTable]:
        names = [maths(name) for name, _ in columns[0]]
        rows = [
            [*start, *(s.asked(value) for _, value in row)]
            for start, row in zip(starts, columns, strict=True)
        ]
        return tables([*head, *names], rows, caption, keep=2)

    signals = [first + second for first, second in zip(ahead, back, strict=True)]
    if s.network.sizes[1:] == (1,) and s.state.batch == 1 and not s.state.uses_adam:
        moves = [_weight_columns(s, step) for step in steps]
        if len(signals[0]) + len(moves[0]) > 11:
            return trace(signals) + trace(moves, "The changes, and the weights after them")
        if len(signals[0]) + len(moves[0]) + s.network.inputs <= 12:
            head += [*input_heads(s), maths(s.raw_target(0))]
            for start, (_, _, sample) in zip(starts, numbered, strict=True):
                start += map(s.given, [*sample.x, *sample.raw_y])
        return trace([first + second for first, second in zip(signals, moves, strict=True)])
    if len(signals[0]) <= 10 or not back[0]:
        return trace(signals) + _weight_traces(s, steps)
    return trace(ahead, "Outputs") + trace(back, "Errors") + _weight_traces(s, steps)


def _weight_traces(s: Symbols, steps: list[Update]) -> list[PrintedTable]:
    """A column for each weight, in a table for each layer if there are many."""
    found, free = [], list(steps[0].changes)
    groups = {f"Layer {k}": list(own) for k, own in groupby(free, lambda at: at.layer)}
    for caption, own in (
        groups if len(free) > 9 and len(groups) > 1 else {"Weights": free}
    ).items():
        rows: list[list[Cell]] = []
        for number, step in enumerate(steps, start=1):
            lines = {"change": step.changes, "new value": step.after}
            if s.state.uses_adam:
                lines = {"$∂E/∂w$": {at: -pull for at, pull in step.pulls.items()}}
            for name, values in lines.items():
                cells = (s.asked(s.shown(at, values[at])) for at in own)
                rows.append([maths(str(number)), words(name), *cells])
        head: list[Text] = [words("step"), (), *(maths(s.weight(at)) for at in own)]
        found += tables(head, rows, caption, keep=2, most_blanks=9)
    return found


def _working(s: Symbols, steps: list[Update]) -> list[Block]:
    blocks: list[Block] = []
    for number, step in enumerate(steps, start=1):
        for sample in step.samples:
            blocks.append(minor(f"Step {number}, sample {sample.row + 1}"))
            blocks += forward_lines(s, step.before, sample)
            blocks += target_lines(s, sample) + backward_lines(s, step.before, sample)
        if len(step.samples) > 1:
            blocks.append(minor(f"Step {number}, the whole batch"))
        blocks += update_lines(s, step)
    return blocks
