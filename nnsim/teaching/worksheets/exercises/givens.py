"""The tables of what a student starts from."""

from collections.abc import Sequence

from nnsim.core.network.network import Network
from nnsim.core.network.wiring import NeuronIndex
from nnsim.core.training.state import State
from nnsim.explanation.exact import Number, exact
from nnsim.explanation.sample import links, neurons
from nnsim.explanation.typography import equation
from nnsim.teaching.worksheets.blocks import Cell, Figure, PrintedTable, Text
from nnsim.teaching.worksheets.writing import maths, tables, verbatim, words

from .diagram import network_figure
from .symbols import Symbols, Weights

_LONGEST_NAME = 24
_MOST_NAMED = 6  # weights in a row, each beside its symbol


def weights_of(network: Network) -> Weights:
    return {at: exact(network.weight(at)) for at in links(network)}


def given_row(state: State, row: int) -> list[Number]:
    """A sample's inputs and then its targets, before any scaling."""
    return list(map(exact, (*state.data.inputs[row], *state.data.targets[row])))


def network_givens(s: Symbols, weights: Weights, caption: str) -> list[PrintedTable | Figure]:
    parts: list[PrintedTable | Figure] = [network_figure(s, weights)]
    parts += weight_tables(s, weights, caption)
    for scaling, name, head, title in (
        (s.network.scaling, s.raw_input, "input", "Scaling"),
        (s.network.output_scaling, s.raw_target, "target", "Output scaling"),
    ):
        if scaling is not None:
            pairs = enumerate(zip(scaling.offsets, scaling.scales, strict=True))
            rows = [[maths(name(i)), *(s.given(exact(x)) for x in pair)] for i, pair in pairs]
            parts += tables([words(head), words("offset"), words("scale")], rows, title)
    return parts


def weight_tables(
    s: Symbols, weights: Weights, caption: str, prefix: str = ""
) -> list[PrintedTable]:
    """One for each layer: a row for each neuron, and each cell under the name of its source."""
    network, found = s.network, list[PrintedTable]()
    if network.sizes[1:] == (1,) and weights:
        head = [maths(prefix + s.weight(at)) for at in weights]
        return tables(head, [[s.given(s.shown(at, w)) for at, w in weights.items()]], caption, 0)
    for k in range(1, network.layer_count + 1):
        sources = sorted({at.source for at in weights if at.layer == k})
        if not sources:
            continue
        head, rows = [words("into")], list[list[Cell]]()
        for neuron in neurons(network, k):
            cells = [s.network.wiring.bias(neuron)._replace(source=i) for i in sources]
            rows.append([maths(s.output(neuron))])
            for at in cells:
                if at not in weights:
                    rows[-1].append(words("no link"))
                    continue
                value = s.write(s.shown(at, weights[at]))
                named = len(sources) <= _MOST_NAMED
                rows[-1].append(maths(equation(prefix + s.weight(at), value) if named else value))
        for at in cells:
            origin = network.wiring.origin(at)
            if network.wiring.is_bias(at):
                head.append(words("threshold" if s.notation.sign(at) < 0 else "bias"))
            elif origin.layer == k:
                head.append(words(f"from last ${s.output(origin)}$"))
            else:
                head.append(words(f"from ${s.output(origin)}$"))
        found += tables(head, rows, f"{caption}, layer {k}" if network.layer_count > 1 else caption)
    return found


def input_heads(s: Symbols) -> list[Text]:
    return [maths(s.raw_input(i)) for i in range(s.network.inputs)]


def data_tables(s: Symbols, used: Sequence[int], caption: str) -> list[PrintedTable]:
    """Those rows of the data, with the names that the user's table gave its columns."""
    network = s.network
    head = [words("sample")]
    head += [_named(s, s.raw_input(i), NeuronIndex(0, i)) for i in range(network.inputs)]
    head += [_named(s, s.raw_target(at.neuron), at) for at in neurons(network, network.layer_count)]
    rows = [[maths(str(row + 1)), *map(s.given, given_row(s.state, row))] for row in used]
    return tables(head, rows, caption)


def _named(s: Symbols, symbol: str, at: NeuronIndex) -> Text:
    name = s.notation.given_name(at)
    if at.layer and s.notation.has_numbered_outputs and name == s.notation.index(at):
        name = ""  # the symbol says it
    name = name if len(name) <= _LONGEST_NAME else name[: _LONGEST_NAME - 1] + "…"
    roomy = s.network.inputs + s.network.output.size <= 7
    return maths(symbol) + (words(" ") + verbatim(f"({name})") if name and roomy else ())
