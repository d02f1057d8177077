"""A step's dropout, written out: the mask m, and the ã = m·a that later layers read."""

from nnsim.core.network.wiring import NeuronIndex
from nnsim.explanation.sample import Sample
from nnsim.explanation.typography import SCREEN
from nnsim.language import tr
from nnsim.text.notation import Notation, number, vector

from .lines import WorkingLine

MOST_LISTED = 12  # of a mask's numbers


def mask_lines(notation: Notation, sample: Sample, layer: int) -> list[WorkingLine]:
    """None for a layer without dropout."""
    if layer not in sample.signals.masks:
        return []
    mask, p = sample.signals.masks[layer][:, sample.column], sample.network.dropouts[layer]
    scale = f"1/(1 − {number(p)}) = {number(1 / (1 - p))}"
    counts = {"dropped": int((mask == 0).sum()), "size": len(mask), "scale": scale}
    text = tr("{dropped:,} of {size:,} dropped; the others count {scale} times", **counts)
    values = f"m{notation.layer_superscript(layer)} = {vector(mask, MOST_LISTED)}"
    return [WorkingLine(values), WorkingLine(text, style="quiet")]


def sent_lines(notation: Notation, sample: Sample, at: NeuronIndex) -> list[WorkingLine]:
    if (m := sample.mask(at)) is None:
        return []
    name, a = notation.sent(at), sample.a(at)
    result = f"{SCREEN.product(m, a)} = {SCREEN(m * a + 0.0)}"
    symbols = f"{notation.of_neuron('m', at)}·{notation.activation(at)}"
    remark = tr("kept") if m else tr("dropped")
    return [WorkingLine(f"{name} = {symbols} = {result}", f"{name} = {result}", remark=remark)]
