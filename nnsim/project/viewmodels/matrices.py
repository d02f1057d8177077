"""A layer's arithmetic as equations between matrices."""

from typing import NamedTuple

import numpy as np

from nnsim.core.analysis.linear import product
from nnsim.core.arrays import Array
from nnsim.core.network.propagation import Masks
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.sessions.layered import Session
from nnsim.text.notation import sup

MOST_SHOWN = 12  # samples of a batch that are worked out
SHORT_BATCH = 4


class Term(NamedTuple):
    name: str
    values: Array
    shape: tuple[int, ...]  # a long batch has more columns than `values`
    by_neuron: bool = True  # its rows are the layer's neurons


Equation = list[Term | str]


def _term(name: str, values: Array, by_neuron: bool = True) -> Term:
    return Term(name, values, values.shape, by_neuron)


def one_sample(session: Session, number: int) -> Equation:
    """W·a + b = z → a, for the current sample."""
    signals, notation = session.signals, session.document.notation
    sources, z, a = signals.sources[number - 1], signals.z[number - 1], signals.a[number]
    left = _weighted_sum(session.document, number, sources[:, None], 1, False, signals.masks)
    layer = session.document.network.layer(number)
    z, a = (x.reshape(len(layer.matrix), -1) for x in (z, a))  # a filter's row is its whole map
    net = _term("z" + notation.layer_superscript(number), z)
    return [*left, "=", net, f"→{layer.f.label}", _term(notation.layer_vector(number), a)]


def batch(session: Session, number: int) -> tuple[Equation, str]:
    """W·X + b = NET with a column for each sample, and which samples those are."""
    state, rows = session.document.state, session.document.state.next_samples
    if state.split.sequential:
        signals, what = session.run.signals, tr("the time steps of the sequence on show")
        count = signals.a[0].shape[1]
    else:
        what = tr("the next step's batch")
        if len(rows) < 2:
            first = max(0, min(session.sample or 0, len(state.data) - SHORT_BATCH))
            rows = np.arange(first, min(first + SHORT_BATCH, len(state.data)))
            what = tr("samples {first} to {last}", first=rows[0] + 1, last=rows[-1] + 1)
        signals = state.network.forward(state.data.inputs[rows[:MOST_SHOWN]].T, state.at_zero)
        count = len(rows)
    z = signals.z[number - 1]
    sources = signals.sources[number - 1]
    left = _weighted_sum(session.document, number, sources, count, True, signals.masks)
    rows_of_w = len(state.network.layer(number).matrix)
    return [*left, "=", _by_place("NET", z, rows_of_w, count)], what


def _by_place(name: str, cells: Array, rows: int, count: int, by_neuron: bool = True) -> Term:
    """A column for each of `count` samples; under convolution, for each place of each."""
    places = len(cells) // rows
    values = cells.reshape(rows, places, -1).mT.reshape(rows, -1)
    return Term(name, values, (rows, places * count), by_neuron)


def _weighted_sum(
    document: Document, number: int, sources: Array, count: int, batch: bool, masks: Masks
) -> Equation:
    layer, notation, terms = document.network.layer(number), document.notation, Equation()
    notation = notation.in_training(document.network) if masks else notation
    blocks = notation.wiring.blocks(number)
    if notation.wiring.window(number):
        name = tr("windows of {maps}", maps=notation.sent_vector(number - 1))
        windows = layer.columns(sources)[:-1].reshape(-1, sources.shape[1])  # without the 1s
        weights = _term(notation.matrix(number, number - 1), layer.effective[:, :-1])
        terms, blocks = (
            ["+", weights, "·", _by_place(name, windows, layer.fan_in, count, False)],
            {},
        )
    for source, columns in blocks.items():
        name = notation.layer_vector(source) if source == number else notation.sent_vector(source)
        name = name.upper() if batch else name
        if source == number:
            name += "(t−1)"
        read = Term(name, sources[columns], (notation.sizes[source], count), False)
        terms += [
            "+",
            _term(notation.matrix(number, source), layer.effective[:, columns]),
            "·",
            read,
        ]
    if layer.has_bias:
        x0 = notation.bias.input
        name = notation.bias_heading + notation.layer_superscript(number)
        terms += ["+" if x0 > 0 else "−", _term(name, x0 * layer.effective[:, -1:])]
    return terms[1:]


def collapsed(document: Document, number: int) -> list[Equation]:
    """W′ = W²W¹ and b′ = W²b¹ + b², for layer `number` and the one after it."""
    first, second = (document.network.layer(k) for k in (number, number + 1))
    joined, one, two = product(document.network, number), sup(number), sup(number + 1)
    w2 = _term(f"W{two}", second.weights)
    b1, b2 = _term(f"b{one}", first.effective[:, -1:]), _term(f"b{two}", second.effective[:, -1:])
    return [
        [_term("W′", joined[:, :-1]), "=", w2, "·", _term(f"W{one}", first.weights)],
        [_term("b′", joined[:, -1:]), "=", w2, "·", b1, "+", b2],
    ]
