"""A map as tables: its prototypes, each sample's winner, and its steps."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np

from nnsim.core.data.samples import Data
from nnsim.core.data.split import PARTS
from nnsim.core.errors import refusal
from nnsim.core.map.state import MapState
from nnsim.core.map.trainer import MapStep, MapTrainer
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument
from nnsim.text.data_names import class_label

from .output import Output, text_cell
from .step_tables import (
    EVERY_STEP,
    MOST_ROWS,
    MOST_TRACED,
    MOST_WEIGHT_CELLS,
    forgotten,
    report,
    trained,
)
from .weights.weights_csv import ENCODING

CURVE_WORK = 2_000_000_000  # as `Costs` counts, of scoring the curve's rows


def _input_names(data: Data) -> list[str]:
    names = [*data.names.inputs, *[""] * data.inputs.shape[1]]
    return [text_cell(names[i]) or f"x{i + 1}" for i in range(data.inputs.shape[1])]


def write_prototypes(document: MapDocument, out: Output) -> list[str]:
    network = document.network
    units = enumerate(zip((network.places + 1).tolist(), network.prototypes + 0.0, strict=True), 1)
    rows = ([unit, *place, *w.tolist()] for unit, (place, w) in units)
    out.table(chain([["unit", "row", "column", *_input_names(document.data)]], rows), ENCODING)
    notes = [
        tr("There is a row for each prototype. To bring numbers back, paste them into Weights.")
    ]
    if network.scaling is not None:
        notes = [tr("The prototypes are in the inputs' own units, and not scaled as in Weights.")]
    return notes


def write_winners(document: MapDocument, out: Output) -> list[str]:
    state, data, network = document.state, document.data, document.network
    if not len(data):
        raise refusal("There are no samples to find winners for. Choose some data first.")
    fit, places = state.fit, network.places[state.fit.winners] + 1
    columns: dict[str, Iterable[object]] = {
        "sample": range(1, len(data) + 1),
        "winner": (fit.winners + 1).tolist(),
        "row": places[:, 0].tolist(),
        "column": places[:, 1].tolist(),
        "distance": fit.distances.tolist(),
    }
    if (classes := state.classes) is not None:
        kinds = classes.of(data.targets.T).tolist()
        names = {k: class_label(data.names, classes, k) for k in set(kinds)}
        columns["label"] = (_label_cell(names[k]) for k in kinds)
    elif data.targets.shape[1]:
        columns["target"] = data.targets[:, 0].tolist()
    out.table(chain([list(columns)], zip(*columns.values(), strict=True)), ENCODING)
    notes = [tr("There is a row for each sample, in the order of the Samples table.")]
    if network.scaling is not None:
        notes.append(tr("The distances are among the scaled inputs."))
    return notes


def _label_cell(name: str) -> str:
    return "-1" if name == "−1" else text_cell(name)


def step_cells(step: MapStep, most: int = MOST_TRACED) -> dict[str, float]:
    """By heading. With over `most` weights, it has those of the winner and not of every unit."""
    contest, weights = step.contest, step.after.network.weights + 0.0
    found: dict[str, float] = {
        "step": step.number,
        "epoch": step.before.progress.epoch + 1,
        "sample": step.sample + 1,
    }
    found |= {f"x{i}": x for i, x in enumerate(contest.x[:most].tolist(), start=1)}
    found |= {"winner": contest.winner + 1, "distance": contest.squares.item(contest.winner) ** 0.5}
    found |= {"learning_rate": float(contest.eta), "radius": float(contest.radius)}
    if weights.size > most:
        own = enumerate(weights[contest.winner, :most].tolist(), start=1)
        return found | {f"winner_w{i}": w for i, w in own}
    for name, values in (("squared_distance", contest.squares), ("h", contest.h)):
        found |= {f"{name}{j}": value for j, value in enumerate(values.tolist(), start=1)}
    names = (f"w{j + 1}_{i + 1}" for j, i in np.ndindex(weights.shape))
    return found | dict(zip(names, weights.ravel().tolist(), strict=True))


def step_rows(document: MapDocument, first: int, last: int, most: int) -> Iterator[list[object]]:
    """The headings, and then those steps. They share their columns: another grid starts again."""
    keys = list(step_cells(step, most)) if (step := _a_step(document)) else ["step"]
    yield [*keys]
    for each in document.timeline.steps(first, last):
        cells = step_cells(each, most)
        yield [cells.get(key) for key in keys]


def _a_step(document: MapDocument) -> MapStep | None:
    starts = (segment.next_step(segment.start) for segment in document.timeline.segments)
    return next(filter(None, starts), None)


def write_trace(document: MapDocument, out: Output) -> list[str]:
    trained(document)
    timeline, network = document.timeline, document.network
    count = min(timeline.end - timeline.start, MOST_ROWS)
    most = max(1, min(MOST_TRACED, MOST_WEIGHT_CELLS // (3 * count)))

    def rows() -> Iterator[list[object]]:
        found = step_rows(document, timeline.start + 1, timeline.start + count, most)
        for done, row in enumerate(found):
            yield row
            report(out, done, count)

    out.table(rows())
    notes = [*forgotten(document), tr("The weights are as each step left them.")]
    if count < timeline.end - timeline.start:
        text = tr("The trace stops after {most_rows:,} steps, to fit a spreadsheet.")
        notes.append(text.format(most_rows=MOST_ROWS))
    if network.parameters > most:
        notes.append(tr("The map is large, so each row has only the winner's."))
    if network.inputs > most:
        notes.append(tr("It has only the first {most:,} of the inputs.", most=most))
    if any(segment.start.network.scaling is not None for segment in timeline.segments):
        notes.append(tr("x1, x2, … are the scaled inputs, among which the weights lie."))
    return notes


def write_curve(document: MapDocument, out: Output) -> list[str]:
    spans, timeline = trained(document), document.timeline
    steps = timeline.end - timeline.start
    cost = max(segment.start.sample_cost * len(segment.start.data) for segment, _ in spans)
    stride = -(-steps // max(1, min(EVERY_STEP, CURVE_WORK // max(1, cost))))
    parts = [x for x in PARTS if any(x in segment.start.fit.errors for segment, _ in spans)]

    def row(state: MapState, edited: bool) -> list[object]:
        errors = map(state.fit.errors.get, parts)
        return [state.step, state.progress.epoch, int(edited), *errors, state.rate, state.radius]

    def rows() -> Iterator[list[object]]:
        yield ["step", "epoch", "edited", *(f"{x}_error" for x in parts), "learning_rate", "radius"]
        for k, (segment, end) in enumerate(spans):
            yield row(segment.start, k > 0)
            trainer = MapTrainer(segment.start)
            while trainer.step < end and trainer.advance():
                if trainer.step % stride == 0 or trainer.step == end:
                    yield row(trainer.state(), False)
                report(out, trainer.step - timeline.start, steps)

    out.table(rows())
    each = tr("There is a row for every {count:,} steps.", count=stride)
    each = each if stride > 1 else tr("There is a row for every step.")
    return [*forgotten(document), f"{each} " + tr("The error is the quantisation error.")]
