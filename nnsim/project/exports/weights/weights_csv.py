"""Weights as a sheet to read and edit: a table for each layer, a row for each neuron."""

from collections.abc import Iterator

from nnsim.core.network.features import Feature
from nnsim.core.network.scaling import Scaling
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.exports.output import Output, text_cell
from nnsim.project.exports.parts import given_names
from nnsim.text.notation import exact

TITLE, HOPFIELD = "nnsim weights", "hopfield"
CUT, VETO, FIXED = "cut", "veto", "fixed biases"
BIAS_HEADINGS = {"bias": "b", "weight": "w0", "threshold": "theta"}
# Excel needs the byte order mark to show names in UTF-8.
ENCODING = "utf-8-sig"


def headings(layer: int, source: int, size: int, features: tuple[Feature, ...]) -> list[str]:
    """Of the columns with which `layer` reads the `size` numbers of `source`."""
    if source == 0:
        return [*(f"x{i + 1}" for i in range(size - len(features))), *map(str, features)]
    when = "(t-1)" if source == layer else ""
    return [f"a{source}_{i + 1}{when}" for i in range(size)]


def write(document: Document, out: Output) -> list[str]:
    out.table(_rows(document), ENCODING)
    return [
        tr("Edit the numbers and import the file again. A spreadsheet may round them on saving.")
    ]


def _rows(document: Document) -> Iterator[list[str]]:
    network = document.network
    yield [TITLE]
    yield ["at zero", document.state.at_zero]
    for key, given in given_names(document).items():
        yield [key, *map(text_cell, given)]
    if network.scaling is not None:
        yield from _scaling_rows("scaling", network.scaling)
    for number, layer in enumerate(network.dense_layers, start=1):
        options = [x for x, on in ((VETO, layer.veto), (FIXED, not layer.train_biases)) if on]
        columns = [
            heading
            for source in network.wiring.blocks(number)
            for heading in headings(number, source, network.sizes[source], network.features)
        ]
        yield []
        yield [f"layer {number}", layer.activation, *options]
        matrix = layer.matrix.copy()
        matrix[:, -1] *= document.notation.bias.input  # a threshold is written as θ = −b
        if layer.has_bias:
            columns.append(BIAS_HEADINGS[document.bias_form])
        yield ["from", *columns]
        for j, (row, links) in enumerate(zip(matrix, layer.links, strict=True), start=1):
            pairs = zip(row[: len(columns)].tolist(), links.tolist(), strict=False)
            yield [f"neuron {j}", *(exact(w) if link else CUT for w, link in pairs)]
    if network.output_scaling is not None:
        yield from _scaling_rows("output scaling", network.output_scaling)


def scaling_headings(title: str, count: int) -> list[str]:
    return [f"{'x' if title == 'scaling' else 'y'}{i + 1}" for i in range(count)]


def _scaling_rows(title: str, scaling: Scaling) -> Iterator[list[str]]:
    yield []
    yield [title, *scaling_headings(title, len(scaling.scales))]
    yield ["offset", *map(exact, scaling.offsets)]
    yield ["scale", *map(exact, scaling.scales)]


def write_hopfield(document: HopfieldDocument, out: Output) -> list[str]:
    network = document.network
    units = [f"s{i + 1}" for i in range(network.size)]
    rows = [[TITLE], [HOPFIELD]]
    for title, label, matrix in (
        ("weights", "unit", network.weights),
        ("patterns", "pattern", network.patterns),
    ):
        rows += [[], [title, *units]]
        rows += ([f"{label} {k}", *map(exact, row)] for k, row in enumerate(matrix, start=1))
    out.table(rows, ENCODING)
    return [tr("A Hopfield network's weights are for reading; they do not import again.")]
