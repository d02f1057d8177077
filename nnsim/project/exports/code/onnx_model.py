"""The network as an ONNX model: float32 outside, and float64 within where runtimes allow it."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING

import numpy as np

from nnsim.core.network.network import Network
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.exports.output import Output
from nnsim.project.exports.parts import arrays, expressed, has_thresholds, recurrent_layers

from .onnx_layers import ForwardPass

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
        y = ForwardPass(graph, network, document.state.at_zero, a0).flat(network.layer_count)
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
    a = ForwardPass(body, network, at_zero, "a0_now")
    outputs = graph.scan(
        body,
        [(f"a{k}_before", a.flat(k), network.sizes[k]) for k in recurrent_layers(network)],
        graph("Unsqueeze", a0, axis),
        ("a0_now", network.sizes[0]),
        (a.flat(network.layer_count), network.output.size),
    )
    return graph("Squeeze", outputs, axis)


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
    if network.input_shape:
        text = tr("A row is a {shape} picture, flat: channel by channel, and in each, row by row.")
        notes.append(text.format(shape=network.input_shape))
    if network.sliding and not has_thresholds(network):
        notes.append(
            tr(
                "Convolution and pooling are in float32, as runtimes need, and so keep about 6 "
                "digits. The NumPy script keeps every digit."
            )
        )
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
