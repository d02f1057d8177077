"""The exercise for a network of any size: its matrices' shapes and its parameter count."""

from nnsim.core.network.network import Network
from nnsim.project.documents.layered import Document
from nnsim.teaching.worksheets.blocks import AnswerCell, Block, Cell, Figure, PrintedTable
from nnsim.teaching.worksheets.writing import line, maths, tables, words
from nnsim.text.notation import Notation

from .diagram import layers_figure
from .problems import Assignment, Problem

MOST_BOXES = 7
BATCH = 32


def whole_network(network: Network) -> Assignment:
    counts = " + ".join(str(layer.parameters) for layer in network.layers if layer.matrix.size)
    whole = f"{counts} = {network.parameters}" if network.depth > 1 else counts
    question = "What is the network’s depth, and how many parameters has it in all?"
    answer = line(f"The depth is {network.depth}, and it has ${whole}$ parameters.")
    return Assignment(question, working=(answer,), lines=2)


def shapes_problem(document: Document) -> Problem:
    network, wiring = document.network, document.network.wiring
    names, sizes = Notation(wiring), network.sizes

    def kind(k: int) -> str:
        return network.layer(k).f.label if k else "inputs"

    givens: list[PrintedTable | Figure] = []
    if len(sizes) <= MOST_BOXES:
        givens.append(layers_figure(sizes, kind))
    facts: list[list[Cell]] = [[maths("0"), maths(str(sizes[0])), words("the inputs"), (), ()]]
    rows: list[list[Cell]] = []
    working: list[Block] = []
    for k, layer in enumerate(network.dense_layers, start=1):
        m, sources = layer.size, list(wiring.blocks(k))
        cut = int((~layer.links[:, :-1]).sum())
        reads = ", ".join("itself" if source == k else f"layer {source}" for source in sources)
        biases = words("yes" if layer.has_bias else "no")
        facts.append([maths(str(k)), maths(str(m)), words(reads), biases, maths(str(cut))])
        shapes = {source: f"{m} × {sizes[source]}" for source in sources}
        shape = ", ".join(shapes.values())
        answers = (shape, str(m if layer.has_bias else 0), str(layer.parameters), f"{m} × {BATCH}")
        rows.append([maths(str(k)), *(AnswerCell(maths(answer)) for answer in answers)])
        count = " + ".join(shapes.values())
        if layer.has_bias:
            count += f" + {m}"
        if cut:
            count += f" − {cut}"
        matrices = ", ".join(f"${names.matrix(k, at)}$ is ${shapes[at]}$" for at in sources)
        working.append(line(f"Layer {k}: {matrices}, and ${count} = {layer.parameters}$"))
    head = [words(name) for name in ("layer", "units", "reads", "biases", "cut links")]
    shown = 5 if any(not layer.links[:, :-1].all() for layer in network.layers) else 4
    givens += tables(head[:shown], [row[:shown] for row in facts], "Layers")
    head = [words(x) for x in ("layer", "weight shapes", "biases", "parameters", "output shape")]
    task = f"Complete the table, for a batch of {BATCH} samples."
    table = Assignment(task, tuple(tables(head, rows)), tuple(working))
    parts = table, whole_network(network)
    conventions = (
        "A layer has a weight matrix for each layer that it reads, with a row for each of its "
        "own neurons and a column for each unit read. Write a shape as rows × columns.",
        "Every weight and every bias is a parameter, fixed or not. A cut link is none.",
        "A batch is a matrix with one column for each sample.",
        "Depth counts the layers that have weights, and not the inputs.",
    )
    return Problem("Shapes and parameters", tuple(givens), conventions, parts)
