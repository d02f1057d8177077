"""What the import dialog says of a table that it has read."""

from nnsim.core.data.samples import Data
from nnsim.core.network.network import Network
from nnsim.gui.appearance.painting import elided
from nnsim.language import tr
from nnsim.project.edits.choosing import suited_network
from nnsim.project.importing import ROLES, Reading
from nnsim.text.phrases import counted, listed, one_line
from nnsim.text.reading.typed_layers import TypedLayers

MOST_REMARKS = 4
MOST_DOUBTS = 3
WHERE = {
    "decimal_comma": tr("Check Decimals, above."),
    "separator": tr("Check Separator, above."),
    "header": tr("Check First row, above."),
    "transposed": tr("Check Samples are, above."),
    "sheet": tr("Check Sheet, above."),
    "target": tr("Check Target, below."),
    "classes": tr("Check the box beside Target, below."),
    "roles": tr("Click a column's heading, above."),
    "missing": tr("See Gaps, below."),
    "gaps": tr("See Gaps, below."),
    "window": tr("See Series, below."),
}
# A map learns from no target: the same column only labels its samples.
WHERE_FOR_LABELS = WHERE | {
    "target": tr("Check Labels, below."),
    "classes": tr("Check the box beside Labels, below."),
}


def roles(reading: Reading) -> dict[str, str]:
    return ROLES | {"target": tr("Label")} if reading.choices.labels_only else ROLES


def _where(reading: Reading, choice: str) -> str:
    return (WHERE_FOR_LABELS if reading.choices.labels_only else WHERE).get(choice, "")


def summary(reading: Reading) -> str:
    if (data := reading.data) is None:
        return ""
    parts = [counted(len(data), "sample")]
    if data.test_rows:
        start, stop = data.test_rows
        parts.append(tr("{count:,} of them for testing", count=stop - start))
    if reading.dropped:
        parts.append(tr("{count:,} dropped", count=reading.dropped))
    if reading.filled:
        parts.append(tr("{cells} filled", cells=counted(reading.filled, "cell")))
    if data.image:
        parts.append(tr("pictures of {rows}×{columns}", rows=data.image[0], columns=data.image[1]))
    else:
        parts.append(counted(data.inputs.shape[1], "input"))
    if (classes := reading.classes) is None and reading.choices.labels_only:
        target = one_line(reading.target[:60])
        parts.append(tr("labelled by {target}", target=target) if target else tr("no labels"))
    elif classes is None:
        parts.append(tr("predict {target}", target=one_line(reading.target[:60])))
    else:
        counts = (f"{elided(one_line(name), 170)} ({count:,})" for name, count in classes.items())
        parts.append(tr("{count} classes: {counts}", count=len(classes), counts=listed(counts, 5)))
    return " · ".join(parts)


def remarks(reading: Reading) -> str:
    shown = reading.remarks[:MOST_REMARKS]
    return " ".join(shown if shown == reading.remarks else [*shown, tr("Point here for more.")])


def problem(reading: Reading) -> str:
    return f"{reading.problem} {_where(reading, reading.remedy)}".strip()


def doubts(reading: Reading) -> str:
    shown = reading.doubts[:MOST_DOUBTS]
    return "\n".join(f"{x.text} {_where(reading, x.choice)}" for x in shown)


def plans(data: Data, network: Network | None) -> dict[str, str]:
    """The choices of what to do with the open network, each with its label."""

    def shape(hidden: list[int]) -> str:
        return "-".join(map(str, [data.inputs.shape[1], *hidden, data.targets.shape[1]]))

    new = shape(suited_network.suggested_hidden(data)[0])
    offered = {"new": tr("A new {shape} network, with settings to suit the data", shape=new)}
    if data.shape is not None:
        offered["convolutional"] = tr("A new convolutional network, with settings to suit the data")
    if network is not None:
        hidden, sliding = (
            suited_network.own_hidden(network)[0],
            suited_network.own_sliding(network, data),
        )
        own = shape(hidden)
        if sliding:
            own = str(TypedLayers(data.shape, sliding, [*hidden, data.targets.shape[1]]))
        refit = tr("My hidden layers ({shape}), with new weights and settings", shape=own)
        offered["refit"] = refit
        if suited_network.has_shape_of(network, data):
            offered["keep"] = tr("Keep my weights and settings; replace only the samples")
    return offered
