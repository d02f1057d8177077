"""The network as a PyTorch module with its weights loaded."""

from collections.abc import Iterator

from nnsim.core.network.network import Network
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.exports.output import Output
from nnsim.project.exports.parts import arrays, has_thresholds, recurrent_layers

from . import python_source as source
from .torch_layers import LayerCode, code_of, flat


def write(document: Document, out: Output) -> list[str]:
    out.lines(_lines(document))
    network = document.network
    notes = [
        tr("Network() has the weights loaded, in float64. It takes rows of one sequence, unscaled.")
        if network.wiring.recurrent
        else tr("Network() has the weights loaded, in float64. It takes rows of samples, unscaled.")
    ]
    if any(layer.dropout for layer in network.layers):
        notes.append(
            tr("It starts in eval mode, in which nothing is dropped. Call train() to train.")
        )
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
    for name, layer in {x.activation: x for x in network.layers if x.f.is_threshold}.items():
        body = source.threshold_formula(layer, document.state.at_zero, "torch", "({}).to(z.dtype)")
        yield from source.definition(f"def {name}(z):\n    return {body}")
    layers = [code_of(network, number) for number in range(1, network.layer_count + 1)]
    for needed in dict.fromkeys(needed for layer in layers for needed in layer.needs):
        yield from source.definition(needed)
    yield from ("", "", "class Network(nn.Module):", "    def __init__(self):")
    yield from (f"        {line}" for line in _construction(network, layers))
    yield from ("", "    def forward(self, x):")
    yield from (f"        {line}" for line in _forward(network, layers))
    yield from ("", "", *source.names(document), "WEIGHTS = {")
    keys = {name: key for layer in layers for name, key in layer.keys.items()}
    for name, values in named.items():
        yield f'    "{keys.get(name, name)}": {source.literal(values, "    ")},'
    yield from ("}", "", 'if __name__ == "__main__":', f"    x = {source.literal(demo, '    ')}")
    yield from ("    with torch.no_grad():", "        print(Network()(x))")


def _construction(network: Network, layers: list[LayerCode]) -> Iterator[str]:
    yield "super().__init__()"
    if network.scaling is not None:
        yield f'self.register_buffer("offsets", torch.zeros({network.inputs}))'
        yield f'self.register_buffer("scales", torch.ones({network.inputs}))'
    if network.output_scaling is not None:
        yield f'self.register_buffer("output_offsets", torch.zeros({network.output.size}))'
        yield f'self.register_buffer("output_scales", torch.ones({network.output.size}))'
    for layer in layers:
        yield from layer.construction
    yield "self.double()"
    yield "state = {name: torch.tensor(w, dtype=torch.float64) for name, w in WEIGHTS.items()}"
    yield "self.load_state_dict(state)"
    if any(layer.dropout for layer in network.layers):
        yield "self.eval()  # train() turns dropout on"


def _forward(network: Network, layers: list[LayerCode]) -> Iterator[str]:
    looped, pictures = recurrent_layers(network), network.input_shape
    if looped:
        yield '"""x is (time, inputs) or (batch, time, inputs), unscaled."""'
    elif pictures:
        yield f'"""x is one {pictures} picture or a batch of them, flat or not, unscaled."""'
    else:
        yield '"""x is one sample or a row for each, unscaled."""'
    yield f"x = torch.as_tensor(x, dtype=self.layer{network.weighted[0]}.weight.dtype)"
    if pictures and not looped:
        yield f"if x.shape[-3:] == {tuple(pictures)}:"
        yield "    x = x.flatten(-3)"
    if network.scaling is not None:
        yield "x = (x - self.offsets) / self.scales"
    if network.features:
        made = ", ".join(source.feature(each, "torch", "x[..., {}]") for each in network.features)
        yield f"features = [{made}]"
        yield "x = torch.cat([x, torch.stack(features, dim=-1)], dim=-1)"
    lines = [line for layer in layers for line in layer.forward.splitlines()]
    if pictures:
        lines.insert(0, f"a0 = {flat(network, 0)}.unflatten(-1, {tuple(pictures)})")
    y = flat(network, network.layer_count)
    if network.output_scaling is not None:
        y = f"self.output_offsets + self.output_scales * {y}"
    if not looped:
        yield from lines
        yield f"return {y}"
        return
    for k in looped:
        yield f"a{k} = x.new_zeros({network.sizes[k]})"
    yield "outputs = []"
    yield f"for {flat(network, 0)} in x.unbind(dim=-2):"
    yield from (f"    {line}" for line in lines)
    yield f"    outputs.append({y})"
    yield "return torch.stack(outputs, dim=-2)"
