"""The network as a PyTorch module with its weights loaded."""

from collections.abc import Iterator

from nnsim.core.network.dense import ACTIVE
from nnsim.core.network.layer import ZERO_ON_PAPER
from nnsim.core.network.network import Network
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.exports.output import Output
from nnsim.project.exports.parts import (
    LinkBlock,
    arrays,
    blocks,
    has_thresholds,
    recurrent_layers,
    spelling,
)

from . import python_source as source

_MASKED_LINEAR = '''
class MaskedLinear(nn.Linear):
    """Where the mask is 0 a link is cut, and it stays cut in training."""

    def __init__(self, inputs, outputs, bias=True):
        super().__init__(inputs, outputs, bias)
        self.register_buffer("mask", torch.ones(outputs, inputs))

    def forward(self, a):
        return nn.functional.linear(a, self.weight * self.mask, self.bias)
'''
_NET_INPUT = f'''
def net_input(*links):
    """W a + b. What is zero on paper, like 0.3 - 0.1 - 0.2, is exactly zero."""
    z = sum(layer(a) for layer, a in links)
    size = sum(a.abs() @ layer.weight.abs().T for layer, a in links)
    size = size + sum(layer.bias.abs() for layer, _ in links if layer.bias is not None)
    return z.masked_fill(z.abs() <= {ZERO_ON_PAPER} * size.clamp(min=1), 0)
'''
_VETOED = f'''
def vetoed(*links):
    """Any active negative link silences a neuron."""
    return sum((a > {ACTIVE}).float() @ (layer.weight < 0).float().T for layer, a in links) > 0
'''


def write(document: Document, out: Output) -> list[str]:
    out.lines(_lines(document))
    network = document.network
    notes = [
        tr("Network() has the weights loaded, in float64. It takes rows of one sequence, unscaled.")
        if network.wiring.recurrent
        else tr("Network() has the weights loaded, in float64. It takes rows of samples, unscaled.")
    ]
    if has_thresholds(network):
        notes.append(
            tr(
                "Step and sign have no slope, so PyTorch cannot train through them. Give lists "
                "or float64 tensors: float32's rounding would decide inputs exactly on a "
                "threshold."
            )
        )
    return notes


def _lines(document: Document) -> Iterator[str]:
    network = document.network
    named, demo = arrays(network, masks=True), source.demo_inputs(document)
    yield source.docstring(document)
    yield from source.imports({**named, "x": demo}, "import torch", "from torch import nn")
    if any(name.endswith("_mask") for name in named):
        yield from source.definition(_MASKED_LINEAR)
    for name, layer in {x.activation: x for x in network.layers if x.f.is_threshold}.items():
        body = source.threshold_formula(layer, document.state.at_zero, "torch", "({}).to(z.dtype)")
        yield from source.definition(f"def {name}(z):\n    return {body}")
    if has_thresholds(network):
        yield from source.definition(_NET_INPUT)
    if any(layer.veto for layer in network.layers):
        yield from source.definition(_VETOED)
    yield from ("", "", "class Network(nn.Module):", "    def __init__(self):")
    yield from (f"        {line}" for line in _construction(network))
    yield from ("", "    def forward(self, x):")
    yield from (f"        {line}" for line in _forward(network))
    yield from ("", "", *source.names(document), "WEIGHTS = {")
    keys = _state_keys(network)
    for name, values in named.items():
        yield f'    "{keys.get(name, name)}": {source.literal(values, "    ")},'
    yield from ("}", "", 'if __name__ == "__main__":', f"    x = {source.literal(demo, '    ')}")
    yield from ("    with torch.no_grad():", "        print(Network()(x))")


def _module(block: LinkBlock) -> str:
    kind = {"W": "layer", "U": "recurrent", "V": "shortcut"}[block.name[0]]
    return kind + block.name[1:]


def _state_keys(network: Network) -> dict[str, str]:
    """Each array's name in the module's state_dict."""
    keys = {}
    for number in range(1, network.layer_count + 1):
        keys[f"b{number}"] = f"layer{number}.bias"
        for block in blocks(network, number):
            keys[block.name] = f"{_module(block)}.weight"
            keys[f"{block.name}_mask"] = f"{_module(block)}.mask"
    return keys


def _construction(network: Network) -> Iterator[str]:
    yield "super().__init__()"
    if network.scaling is not None:
        yield f'self.register_buffer("offsets", torch.zeros({network.inputs}))'
        yield f'self.register_buffer("scales", torch.ones({network.inputs}))'
    if network.output_scaling is not None:
        yield f'self.register_buffer("output_offsets", torch.zeros({network.output.size}))'
        yield f'self.register_buffer("output_scales", torch.ones({network.output.size}))'
    for number, layer in enumerate(network.layers, start=1):
        for block in blocks(network, number):
            kind = "nn.Linear" if block.links.all() else "MaskedLinear"
            bias = "" if layer.has_bias and block.source == number - 1 else ", bias=False"
            sizes = f"{network.sizes[block.source]}, {layer.size}"
            yield f"self.{_module(block)} = {kind}({sizes}{bias})"
        if layer.has_bias and not layer.train_biases:
            yield f"self.layer{number}.bias.requires_grad_(False)"
    yield "self.double()"
    yield "state = {name: torch.tensor(w, dtype=torch.float64) for name, w in WEIGHTS.items()}"
    yield "self.load_state_dict(state)"


def _forward(network: Network) -> Iterator[str]:
    looped = recurrent_layers(network)
    if looped:
        yield '"""x is (time, inputs) or (batch, time, inputs), unscaled."""'
    else:
        yield '"""x is one sample or a row for each, unscaled."""'
    yield "x = torch.as_tensor(x, dtype=self.layer1.weight.dtype)"
    if network.scaling is not None:
        yield "x = (x - self.offsets) / self.scales"
    if network.features:
        made = ", ".join(source.feature(each, "torch", "x[..., {}]") for each in network.features)
        yield f"features = [{made}]"
        yield "x = torch.cat([x, torch.stack(features, dim=-1)], dim=-1)"
    y = f"a{network.layer_count}"
    if network.output_scaling is not None:
        y = f"self.output_offsets + self.output_scales * {y}"
    if not looped:
        yield from _layers(network, "x")
        yield f"return {y}"
        return
    for k in looped:
        yield f"a{k} = x.new_zeros({network.sizes[k]})"
    yield "outputs = []"
    yield "for a0 in x.unbind(dim=-2):"
    yield from (f"    {line}" for line in _layers(network, "a0"))
    yield f"    outputs.append({y})"
    yield "return torch.stack(outputs, dim=-2)"


def _layers(network: Network, first: str) -> Iterator[str]:
    """A recurrent layer reads its own a from the step before, and then replaces it."""
    for number, layer in enumerate(network.layers, start=1):
        links = [
            (f"self.{_module(block)}", f"a{block.source}" if block.source else first)
            for block in blocks(network, number)
        ]
        pairs = ", ".join(f"({module}, {a})" for module, a in links)
        z = " + ".join(f"{module}({a})" for module, a in links)
        a = spelling(layer, layer.f.torch).format(
            f"net_input({pairs})" if layer.f.is_threshold else z
        )
        if layer.veto:
            a += f".masked_fill(vetoed({pairs}), {layer.f.levels[0]:g})"
        yield f"a{number} = {a}"
