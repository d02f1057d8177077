"""Exercises with no learning in them: a forward pass, a truth table, states through time."""

from itertools import product

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.network.wiring import NeuronIndex
from nnsim.explanation import by_hand
from nnsim.explanation.exact import exact
from nnsim.explanation.sample import neurons
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.viewmodels.truth_table import TruthTable
from nnsim.teaching.worksheets.blocks import Block, Cell
from nnsim.teaching.worksheets.options import MOST_STEPS, Style
from nnsim.teaching.worksheets.writing import maths, minor, say, tables, words

from . import conventions
from .givens import data_tables, given_row, input_heads, network_givens, weights_of
from .problems import Assignment, Problem
from .training import forward_columns, outputs_of, symbols_for
from .working import forward_lines

MOST_LISTED = 20  # samples, where the data is only shown


def _inputs(document: Document, count: int | None) -> Array:
    """The first samples, of one sequence if the order counts. Without data, patterns of bits."""
    network, state = document.network, document.state
    size = sum(network.sizes[1:])
    if network.wiring.recurrent:
        usual = max(3, min(8, 16 // size))
        bits = np.resize([1.0, 0, 0, 1, 1, 0, 1], (MOST_STEPS, network.inputs))
        rows = document.data.inputs[state.split.around(0)] if len(document.data) else bits
    else:
        usual = 16 if size == 1 else 8
        rows = document.data.inputs
        if not len(rows):
            rows = np.array(list(product([0.0, 1.0], repeat=network.inputs)))
        is_logic = all(layer.f.is_threshold for layer in network.layers)
        if not is_logic or len(rows) > usual:
            usual = max(1, min(4, 12 // size))
            # From 0, 0, … the first few patterns would leave most weights unused.
            rows = rows if len(document.data) else rows[::-1]
    return np.array(rows[: count or usual], dtype=np.float64)


def forward_problem(document: Document, style: Style, count: int | None) -> Problem:
    network, weights = document.network, weights_of(document.network)
    in_time, inputs = network.wiring.recurrent, _inputs(document, count)
    samples = by_hand.passes(document.state, inputs)
    given = [*weights.values(), *map(exact, inputs.flat)]
    s = symbols_for(document, style, given, outputs_of(samples))

    head = [words("time" if in_time else "sample"), *input_heads(s)]
    head += [maths(name) for name, _ in forward_columns(s, samples[0])]
    rows, working = list[list[Cell]](), list[Block]()
    for number, (x, sample) in enumerate(zip(inputs.tolist(), samples, strict=True), start=1):
        asked = (s.asked(value) for _, value in forward_columns(s, sample))
        rows.append([maths(str(number)), *map(s.given, map(exact, x)), *asked])
        name = f"Time step {number}" if in_time else f"Sample {number}"
        working += [minor(name), *forward_lines(s, sample, x)]
    title = "The forward pass"
    task = "Work out each neuron’s net input and output for every sample."
    if in_time:
        title = "States through time"
        task = "The inputs arrive one time step after another. Follow the network through them."
    parts = [Assignment(task, tuple(tables(head, rows)), tuple(working))]
    if gate := _gate(document, inputs, s.preset.input):
        answer = say(f"The output is: {gate}.")
        question = "Which logical function is the output?"
        parts.append(Assignment(question, working=(answer,), lines=1))

    outputs = {tuple(x.a(at) for at in neurons(network, network.layer_count)) for x in samples}
    notes = []
    if count is not None and len(samples) < count:
        notes.append(tr("There are only {count} samples to ask about.", count=len(samples)))
    givens, rules = network_givens(s, weights, "Weights"), conventions.of_network(s)
    worthwhile = len(outputs) > 1 or len(samples) == 1
    return Problem(title, tuple(givens), tuple(rules), tuple(parts), tuple(notes), worthwhile)


def _gate(document: Document, inputs: Array, x: str) -> str:
    """The output's name, if the samples are a whole truth table and it has one."""
    network = document.network
    if network.wiring.recurrent or network.output.size > 1 or not 2 <= network.inputs <= 4:
        return ""
    truth = TruthTable(document)
    if set(map(tuple, truth.x.tolist())) != set(map(tuple, inputs.tolist())):
        return ""
    name = truth.gates.get(NeuronIndex(network.layer_count, 0), "")
    return " ".join(f"${x}{word[1:]}$" if word[0] == "x" else word for word in name.split())


def description(document: Document, style: Style) -> Problem:
    """For questions of the teacher's own."""
    data, weights = document.data, weights_of(document.network)
    in_time = document.state.split.sequential and len(data) > 0
    count = len(document.state.split.around(0)) if in_time else len(data)
    samples = range(min(count, MOST_LISTED))
    given = [*weights.values(), *(x for row in samples for x in given_row(document.state, row))]
    s = symbols_for(document, style, given, [])
    givens = network_givens(s, weights, "Weights")
    if samples:
        some = f"The first {len(samples)} of {len(data):,} samples"
        some = f"The first {len(samples)} time steps of sequence 1" if in_time else some
        givens += data_tables(s, samples, "Data" if len(samples) == len(data) else some)
    return Problem("The network", tuple(givens), tuple(conventions.of_network(s)))
