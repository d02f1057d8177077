"""The parts of the Python API that are for maps."""

from dataclasses import replace
from typing import Any

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.coercion import require_known, whole
from nnsim.core.data.samples import Data
from nnsim.core.errors import refusal
from nnsim.core.map.network import check_numbers
from nnsim.core.map.state import SETTINGS
from nnsim.language import tr
from nnsim.project.documents.map import MapDocument
from nnsim.project.edits import map_edits
from nnsim.project.edits.training import Result, trained_for


def build(
    rows: int,
    columns: int,
    data: str | Data,
    weights: Array | None,
    seed: int,
    scale: bool | None,
    start: str,
    settings: dict[str, Any],
) -> MapDocument:
    rows, columns = (
        whole(tr("The number of rows"), rows),
        whole(tr("The number of columns"), columns),
    )
    if weights is not None and scale is None:
        scale = False  # or the weights would mean something else than they say
    document = map_edits.new_map(rows, columns, data, seed, scale)
    document = set_training(map_edits.placed(document, method=start), **settings)
    if weights is None:
        return document
    if weights.shape != (shape := document.network.weights.shape):
        raise refusal(
            "The weights have shape {given}, but this map needs {shape}: a row for each unit.",
            given=weights.shape,
            shape=shape,
        )
    return document.restarted(replace(document.network, weights=weights))


def set_training(document: MapDocument, **settings: Any) -> MapDocument:
    """The radius and its kin are set here too, though a file holds them under `network`."""
    require_known(settings, (*SETTINGS, *map_edits.NEIGHBOURS))
    neighbours = {key: settings.pop(key) for key in map_edits.NEIGHBOURS if key in settings}
    return map_edits.set_training(map_edits.set_neighbours(document, **neighbours), **settings)


def one_hot_winners(document: MapDocument, rows: Array) -> Array:
    network = document.network
    check_numbers(tr("An input"), network.prepare(rows))
    return np.eye(network.size)[network.nearest(rows)[0]]


def train(document: MapDocument, steps: int | None, epochs: int | None) -> Result[MapDocument]:
    """Its `loss` is the quantisation error."""
    trained = trained_for(document, steps, epochs)
    before, after = document.progress, trained.progress
    counts = after.step - before.step, after.epoch - before.epoch, after.updates - before.updates
    return Result(trained, "limit", *counts, trained.state.fit.error, None)
