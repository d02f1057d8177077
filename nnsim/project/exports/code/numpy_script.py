"""The network as a NumPy script that reads like the textbook."""

from collections.abc import Iterator

from nnsim.core.network.dense import ACTIVE
from nnsim.core.network.layer import ZERO_ON_PAPER
from nnsim.core.network.network import Network
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.exports.output import Output
from nnsim.project.exports.parts import arrays, blocks, has_thresholds, recurrent_layers, spelling

from . import python_source as source

_NET_INPUT = f'''
def net_input(*links, bias=0):
    """W @ a + bias. What is zero on paper, like 0.3 - 0.1 - 0.2, is exactly zero."""
    z = sum(W @ a for W, a in links) + bias
    size = sum(abs(W) @ abs(a) for W, a in links) + abs(bias)
    return np.where(abs(z) <= {ZERO_ON_PAPER} * np.maximum(1, size), 0, z)
'''
_VETOED = f'''
def vetoed(*links):
    """Any active negative link silences a neuron."""
    return sum((W < 0) @ (a > {ACTIVE}) for W, a in links) > 0
'''
_PREDICT = '''
def predict(x):
    """The outputs for one sample, or a row of outputs for each row of x."""
    x = np.asarray(x, dtype=float)
    if x.shape[-1:] != ({inputs},):
        raise ValueError("Each sample needs {inputs} numbers.")
    return forward(x) if x.ndim == 1 else np.array([forward(row) for row in x])
'''
_PREDICT_SEQUENCE = '''
def predict(x):
    """The rows of x are one sequence. Gives a row of outputs for each time step."""
    x = np.asarray(x, dtype=float)
    if x.shape[-1:] != ({inputs},):
        raise ValueError("Each time step needs {inputs} numbers.")
    {states} = {zeros}
    outputs = []
    for row in np.atleast_2d(x):
        y, {states} = forward(row, {states})
        outputs.append(y)
    return outputs[0] if x.ndim == 1 else np.array(outputs)
'''


def write(document: Document, out: Output) -> list[str]:
    out.lines(_lines(document))
    if document.network.wiring.recurrent:
        note = tr(
            "Run it, or import it and call predict(x). The rows of x are one sequence, unscaled."
        )
        return [note]
    return [tr("Run it, or import it and call predict(x). The rows of x are samples, unscaled.")]


def _lines(document: Document) -> Iterator[str]:
    network = document.network
    named, demo = arrays(network), source.demo_inputs(document)
    yield source.docstring(document)
    yield from source.imports({**named, "x": demo}, "import numpy as np")
    for name, layer in {layer.activation: layer for layer in network.layers}.items():
        body = spelling(layer, layer.f.numpy)
        if layer.f.is_threshold:
            on = "np.where({}, 1.0, 0.0)"
            body = "return " + source.threshold_formula(layer, document.state.at_zero, "np", on)
        if "return" in body:
            yield from source.definition(f"def {name}(z):\n    {body}")
    if has_thresholds(network):
        yield from source.definition(_NET_INPUT)
    if any(layer.veto for layer in network.layers):
        yield from source.definition(_VETOED)
    yield from source.definition("\n    ".join(_forward(network)))
    looped = recurrent_layers(network)
    yield from source.definition(
        (_PREDICT_SEQUENCE if looped else _PREDICT).format(
            inputs=network.inputs,
            states=", ".join(f"a{k}" for k in looped),
            zeros=", ".join(f"np.zeros({network.sizes[k]})" for k in looped),
        )
    )
    yield from ("", "", *source.names(document))
    yield "# A matrix has a row for each neuron."
    for name, values in named.items():
        yield f"{name} = np.array({source.literal(values)})"
    yield from ("", 'if __name__ == "__main__":', f"    x = {source.literal(demo, '    ')}")
    yield "    print(predict(x))"


def _forward(network: Network) -> Iterator[str]:
    looped = recurrent_layers(network)
    yield f"def forward({', '.join(['x', *(f'a{k}_before' for k in looped)])}):"
    if network.scaling is not None:
        yield "x = (x - offsets) / scales"
    if network.features:
        made = ", ".join(source.feature(each, "np", "x[{}]") for each in network.features)
        yield f"x = np.append(x, [{made}])"
    for number, layer in enumerate(network.layers, start=1):
        read = {0: "x", number: f"a{number}_before"}
        links = [(x.name, read.get(x.source, f"a{x.source}")) for x in blocks(network, number)]
        pairs = ", ".join(f"({w}, {a})" for w, a in links)
        bias = [f"b{number}"] if layer.has_bias else []
        if layer.f.is_threshold:
            z = f"net_input({', bias='.join([pairs, *bias])})"
        else:
            z = " + ".join([*(f"{w} @ {a}" for w, a in links), *bias])
        code = spelling(layer, layer.f.numpy)
        yield f"a{number} = " + (f"{layer.activation}({z})" if "return" in code else code.format(z))
        if layer.veto:
            yield f"a{number}[vetoed({pairs})] = {layer.f.levels[0]:g}"
    y = f"a{network.layer_count}"
    if network.output_scaling is not None:
        y = f"output_offsets + output_scales * {y}"
    yield "return " + ", ".join([y, *(f"a{k}" for k in looped)])
