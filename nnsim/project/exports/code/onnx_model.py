"""The network as an ONNX model: float32 outside, and float64 within, as in the app."""

import json
from dataclasses import asdict
from functools import partial, reduce
from typing import TYPE_CHECKING

import numpy as np

from nnsim.core.network.activations import LEAK
from nnsim.core.network.dense import ACTIVE
from nnsim.core.network.layer import ZERO_ON_PAPER
from nnsim.core.network.network import Network
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.exports.output import Output
from nnsim.project.exports.parts import (
    arrays,
    blocks,
    expressed,
    has_thresholds,
    recurrent_layers,
    spelling,
)

if TYPE_CHECKING:
    from .onnx_graph import Graph


def write(document: Document, out: Output) -> list[str]:
    from .onnx_graph import Graph  # only now, since onnx is slow to load

    network, names = document.network, document.data.names
    graph = Graph(arrays(network))
    x = graph.as_double("input")
    a0 = _first_activations(graph, network, _as_typed(graph, x) if has_thresholds(network) else x)
    if network.wiring.recurrent:
        y = _over_time(graph, network, document.state.at_zero, a0)
    else:
        y = _layers(graph, network, document.state.at_zero, a0, {})[-1]
    if network.output_scaling is not None:
        y = graph("Add", "output_offsets", graph("Mul", "output_scales", y))
    graph.as_float(y, "output")

    rows = "time" if network.wiring.recurrent else "batch"
    shapes = (rows, network.inputs), (rows, network.output.size)
    metadata = {key: json.dumps(values) for key, values in asdict(names).items() if values}
    out.stream.write(graph.model(*shapes, metadata))
    return _notes(document)


def _first_activations(graph: "Graph", network: Network, x: str) -> str:
    if network.scaling is not None:
        x = graph("Div", graph("Sub", x, "offsets"), "scales")
    made = []
    for feature in network.features:
        columns = [graph("Gather", x, graph.constant([i]), axis=1) for i in feature.of]
        operator, given = expressed(feature, feature.entry.onnx)
        made.append(graph(operator, *(columns[i] for i in given)))
    return graph("Concat", x, *made, axis=1) if made else x


def _as_typed(graph: "Graph", x: str) -> str:
    """0.1 again, where float32 made it 0.10000000149, so that zero on paper stays zero."""
    size = graph("Max", graph("Abs", "input"), graph.constant(np.float32(1e-15)))
    decades = graph("Div", graph("Log", size), graph.constant(np.float32(np.log(10))))
    exponent = graph.as_double(graph("Floor", decades))
    typed = x
    # The shortest decimal that is the same float32. Any of 6 digits comes back, and most of 7.
    for digits in (7, 6):
        shift = graph(
            "Pow", graph.constant(10.0), graph("Sub", graph.constant(digits - 1.0), exponent)
        )
        rounded = graph("Div", graph("Round", graph("Mul", x, shift)), shift)
        typed = graph("Where", graph("Equal", graph.as_float(rounded), "input"), rounded, typed)
    return typed


def _over_time(graph: "Graph", network: Network, at_zero: str, a0: str) -> str:
    """Each time step is a batch of one."""
    body, axis = graph.within(), graph.constant([1])
    before = {k: f"a{k}_before" for k in recurrent_layers(network)}
    a = _layers(body, network, at_zero, "a0_now", before)
    outputs = graph.scan(
        body,
        [(name, a[k], network.sizes[k]) for k, name in before.items()],
        graph("Unsqueeze", a0, axis),
        ("a0_now", network.sizes[0]),
        (a[-1], network.output.size),
    )
    return graph("Squeeze", outputs, axis)


def _layers(
    graph: "Graph", network: Network, at_zero: str, a0: str, before: dict[int, str]
) -> list[str]:
    a = [a0]
    for number, layer in enumerate(network.layers, start=1):
        links = [
            (block.name, before[number] if block.source == number else a[block.source])
            for block in blocks(network, number)
        ]
        bias = [f"b{number}"] if layer.has_bias else []
        operator = spelling(layer, layer.f.onnx)  # which refuses any threshold but step and sign
        z = _weighted_sum(graph, links, bias)
        if layer.f.is_threshold:
            fired = _threshold(graph, z, links, bias, layer.f.levels[0], at_zero)
            a.append(_vetoed(graph, fired, links, layer.f.levels[0]) if layer.veto else fired)
        elif layer.f.onnx == "LeakyRelu":
            # LeakyRelu's slope is only a float32.
            a.append(graph("Max", z, graph("Mul", z, graph.constant(LEAK))))
        else:
            a.append(graph(operator, z))
    return a


def _weighted_sum(graph: "Graph", links: list[tuple[str, str]], bias: list[str]) -> str:
    # Older onnxruntimes fuse a Gemm with its activation, and then cannot run that in float64.
    products = [graph("MatMul", a, graph("Transpose", weights)) for weights, a in links]
    return reduce(partial(graph, "Add"), [*products, *bias])


def _threshold(
    graph: "Graph", z: str, links: list[tuple[str, str]], bias: list[str], low: float, at_zero: str
) -> str:
    one = graph.constant(1.0)
    sizes = [(graph("Abs", weights), graph("Abs", a)) for weights, a in links]
    size = _weighted_sum(graph, sizes, [graph("Abs", b) for b in bias])
    noise = graph("Mul", graph("Max", size, one), graph.constant(ZERO_ON_PAPER))
    tie = graph.constant({"low": low, "high": 1.0, "zero": 0.0}[at_zero])
    rest = graph("Where", graph("Less", z, graph("Neg", noise)), graph.constant(low), tie)
    return graph("Where", graph("Greater", z, noise), one, rest)


def _vetoed(graph: "Graph", fired: str, links: list[tuple[str, str]], low: float) -> str:
    zero, active = graph.constant(0.0), graph.constant(ACTIVE)
    flags = []
    for weights, a in links:
        inhibits = graph.as_double(graph("Less", weights, zero))
        flags.append((inhibits, graph.as_double(graph("Greater", a, active))))
    silenced = graph("Greater", _weighted_sum(graph, flags, []), zero)
    return graph("Where", silenced, graph.constant(low), fired)


def _notes(document: Document) -> list[str]:
    network = document.network
    notes = [
        tr(
            'Give "input" raw float32 values, a row for each time step of one sequence, and read '
            '"output".'
        )
        if network.wiring.recurrent
        else tr('Give "input" raw float32 values, a row for each sample, and read "output".')
    ]
    if has_thresholds(network):
        notes.append(
            tr(
                "Exactly on a threshold, the model agrees with nnsim for inputs of up to 6 "
                "digits. For others, such as 1/3, float32's rounding decides."
            )
        )
    blurred_input = tr(
        "Input {number} varies so little for its size that float32 blurs it. The NumPy script "
        "keeps every digit."
    )
    blurred_output = tr(
        "Output {number} varies so little for its size that float32 blurs it. The NumPy script "
        "keeps every digit."
    )
    for scaling, text in (network.scaling, blurred_input), (network.output_scaling, blurred_output):
        if scaling is not None:
            coarse = np.abs(scaling.offsets) * 2.0**-24 / 1e-4 > scaling.scales
            if coarse.any():
                notes.append(text.format(number=coarse.argmax() + 1))
    return notes
