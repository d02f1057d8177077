"""What a task can measure of a Hopfield network."""

from nnsim.core.errors import refusal
from nnsim.language import tr
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.lessons.lesson import Check
from nnsim.text.notation import sub

from .shared import PARAMETERS, Quantity, unit_of


def _flipped(document: HopfieldDocument, check: Check) -> float:
    if not len(document.network.memories):
        raise refusal("There are no memories.")
    return int((document.network.memories != document.probe).sum(axis=1).min())


QUANTITIES = {
    "weight": Quantity(
        tr("a weight"),
        lambda d, c: d.network.weights[unit_of(d, c.neuron), unit_of(d, c.source)],
        ("neuron", "source"),
        lambda d, c: f"w{sub(c.neuron, c.source)}",
    ),
    "z": Quantity(
        tr("a unit's net input"),
        lambda d, c: d.network.net(d.state)[unit_of(d, c.neuron)],
        ("neuron",),
        lambda d, c: tr("net input of unit {neuron}", neuron=c.neuron),
    ),
    "energy": Quantity(tr("energy"), lambda d, c: d.network.energy(d.state)),
    "parameters": PARAMETERS,
    "memories": Quantity(tr("memories"), lambda d, c: len(d.network.memories)),
    "unstable": Quantity(tr("unstable memories"), lambda d, c: (~d.network.stable).sum()),
    "flipped": Quantity(tr("units off the nearest memory"), _flipped),
    "steps": Quantity(tr("steps taken"), lambda d, c: d.step),
}
