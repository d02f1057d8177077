"""The network's equations and matrices as a LaTeX document."""

from collections.abc import Iterator

import numpy as np

from nnsim.core.hopfield.network import STATES
from nnsim.core.network.features import Feature
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.text.notation import shape

from .latex_page import LatexPage
from .output import Output
from .parts import LinkBlock, blocks, expressed

_BIAS_SYMBOLS = {"bias": "b", "weight": "w_0", "threshold": r"\theta"}


def write(document: Document, out: Output) -> list[str]:
    network, names, page = document.network, document.data.names, LatexPage()
    page.heading(f"A {shape(network)} network")
    page.names("Inputs", names.inputs)
    page.names("Targets", names.targets)
    page.names("Classes", names.classes)
    x = "x"
    if network.scaling is not None:
        x = r"\tilde{x}"
        page.equation(r"\tilde{x}_i = (x_i - \mu_i) / s_i")
        page.matrix(r"\mu^\top", network.scaling.offsets[None])
        page.matrix(r"s^\top", network.scaling.scales[None])
    if network.features:
        made = page.some([_feature(feature, x) for feature in network.features])
        page.equation(rf"a^{{(0)}} = ({x}^\top, {made})^\top")
        x = "a^{(0)}"
    for number in range(1, network.layer_count + 1):
        _layer(document, number, x, page)
    if (scaling := network.output_scaling) is not None:
        page.heading("Output scaling", level="subsection")
        page.equation(rf"\hat{{y}}_j = m_j + r_j \, a^{{({network.layer_count})}}_j")
        page.matrix("m", scaling.offsets[:, None])
        page.matrix("r", scaling.scales[:, None])
    out.lines(page.lines())
    return page.notes()


def _feature(feature: Feature, x: str) -> str:
    return expressed(feature, feature.entry.latex).format(*(f"{x}_{{{i + 1}}}" for i in feature.of))


def _layer(document: Document, number: int, x: str, page: LatexPage) -> None:
    network, layer = document.network, document.network.layer(number)
    index = f"^{{({number})}}" if network.layer_count > 1 else ""
    now = "(t)" if network.wiring.recurrent else ""

    def vector(k: int) -> str:
        if k == network.layer_count and network.output_scaling is None:
            return r"\hat{y}"
        return f"a^{{({k})}}" if k else x

    links = [(_symbol(document, block), block) for block in blocks(network, number)]
    z = " + ".join(
        f"{symbol} {vector(block.source)}{'(t-1)' if block.source == number else now}"
        for symbol, block in links
    )
    bias, sign = _BIAS_SYMBOLS[document.bias_form] + index, document.notation.bias.input
    if layer.has_bias:
        z += f" {'+' if sign > 0 else '-'} {bias}"
    page.heading(f"Layer {number}", level="subsection")
    function = layer.f.label.replace(" ", r"\,")
    page.equation(rf"{vector(number)}{now} = \operatorname{{{function}}}\left({z}\right)")
    page.text(" ".join(_remarks(document, number, vector(number))))
    for symbol, block in links:
        page.matrix(symbol, np.where(block.links, block.weights, np.nan))
    if layer.biases is not None:
        page.matrix(bias, sign * layer.biases[:, None])


def _symbol(document: Document, block: LinkBlock) -> str:
    """The window's name for the matrix, with its raised indices as LaTeX."""
    name = document.notation.matrix(block.layer, block.source)
    indices = f"{block.layer},{block.source}" if "˒" in name else block.layer
    return name if len(name) == 1 else f"{name[0]}^{{({indices})}}"


def _remarks(document: Document, number: int, a: str) -> Iterator[str]:
    layer = document.network.layer(number)
    if layer.f.is_threshold:
        tie = layer.f(np.zeros(1), document.state.at_zero)[0]
        yield f"A net input of 0 gives ${tie:g}$."
    if layer.veto:
        yield "Any active negative link silences a neuron."
    if layer.feeds_back:
        yield f"A sequence starts from ${a}(0) = 0$."
    if not layer.links[:, :-1].all():
        yield "A dot is a cut link."


def write_hopfield(document: HopfieldDocument, out: Output) -> list[str]:
    network, page = document.network, LatexPage()
    tie = "1" if network.at_zero == "high" else "s_i"
    page.heading(f"A Hopfield network of {network.size} units")
    page.equation(
        rf"h = W s, \qquad s_i \leftarrow \begin{{cases}} 1 & h_i > 0 \\ {tie} & h_i = 0 \\ "
        rf"{STATES[network.states][0]:g} & h_i < 0 \end{{cases}} \qquad E = -\tfrac12 s^\top W s"
    )
    page.matrix("W", network.weights)
    patterns = network.patterns
    if len(patterns):
        page.text("Each row of $P$ is a stored pattern.")
        page.matrix("P", patterns)
    out.lines(page.lines())
    return page.notes()
