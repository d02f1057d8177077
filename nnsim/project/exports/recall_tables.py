"""A Hopfield network's recall as tables, from the probe to its end."""

from collections.abc import Iterator

from nnsim.core.hopfield.recall import Recall
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument

from .output import Output


def write_trace(document: HopfieldDocument, out: Output) -> list[str]:
    out.table(_updates(document.recall, out))
    return [tr("There is a row for each update of a unit, from the probe to the end of recall.")]


def _updates(recall: Recall, out: Output) -> Iterator[list[object]]:
    network = recall.network
    yield ["step", "unit", "net_input", "before", "after", "energy"]
    changes, net = set(recall.changes), network.net(recall.state(0))
    for step in range(1, recall.length + 1):
        before, after = (network.values(recall.state(at)) for at in (step - 1, step))
        unit = recall.unit(step)
        for i in range(network.size) if unit is None else [unit]:
            yield [step, i + 1, net.item(i), int(before[i]), int(after[i]), recall.energy(step)]
        if step in changes:
            net = network.net(recall.state(step))
        out.progress(step / recall.length)


def write_curve(document: HopfieldDocument, out: Output) -> list[str]:
    recall = document.recall
    overlaps = [f"overlap{k + 1}" for k in range(len(recall.network.memories))]
    states = zip(recall.changes, recall.energies, recall.overlaps.tolist(), strict=True)
    out.table([["step", "energy", *overlaps], *([step, e, *rest] for step, e, rest in states)])
    return [tr("There is a row for the probe, and one for each step that changed the state.")]
