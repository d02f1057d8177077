"""Saving a .nnsim file: readable, and exact to the last bit."""

import json
import os
from dataclasses import asdict
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data import MANY_CELLS, Data, Names
from nnsim.core.errors import NnsimError
from nnsim.core.limits import MAX_FILE_BYTES
from nnsim.core.network import Network
from nnsim.core.state import Progress, State
from nnsim.language import tr

from . import schema
from .atomic import replacing
from .document import Document
from .hopfield import file as hopfield_file
from .hopfield.document import HopfieldDocument
from .lessons import file as lesson_file
from .packing import pack

# Autosave writes the same data again and again.
_packed: WeakKeyDictionary[Data, dict[str, object]] = WeakKeyDictionary()


def save(document: Document | HopfieldDocument, path: str | os.PathLike[str]) -> None:
    """Write a .nnsim file. If that fails, the old file is as it was."""
    # Half of a surrogate pair in the notes becomes the JSON escape for it.
    content = dumps(document).encode("utf-8", "backslashreplace")
    if len(content) > MAX_FILE_BYTES:
        raise NnsimError(
            tr(
                "The file would pass the limit of {most} MB and could not be opened again. Use "
                "fewer samples or a smaller network.",
                most=MAX_FILE_BYTES >> 20,
            )
        )
    with replacing(Path(path)) as stream:
        stream.write(content)


def dumps(document: Document | HopfieldDocument) -> str:
    either: Any = document
    entry = {"format": schema.FORMAT, "version": schema.VERSION, **keys(document)}
    return _layout(entry | lesson_file.entries(either, keys), "") + "\n"


def keys(document: Document | HopfieldDocument, with_data: bool = True) -> dict[str, Any]:
    entry: dict[str, Any] = {}
    if document.notes:
        entry["notes"] = document.notes
    if document.views:
        entry["views"] = document.views
    if isinstance(document, Document):
        return entry | _document(document, with_data)
    return entry | hopfield_file.entry(document)


def _document(document: Document, with_data: bool) -> dict[str, Any]:
    state, timeline = document.state, document.timeline
    has_data = len(state.data) > 0 or state.data.names != Names() or bool(state.data.image)
    entry = _state(state, with_data and has_data)
    entry["conventions"]["bias"] = document.bias_form
    entry["initialisation"] = asdict(document.initialisation)
    if timeline.end > timeline.start:
        starts = [segment.start for segment in timeline.segments]
        # Small data is written again, since someone may change the present copy by hand.
        shared = state.data if state.data.inputs.size > MANY_CELLS else None
        before = [shared, *(start.data for start in starts)]
        entry["history"] = {
            "end": timeline.end,
            "fingerprint": schema.fingerprint(state),
            "segments": [
                _state(start, with_data=start.data is not before[k])
                for k, start in enumerate(starts)
            ],
        }
    return entry


def _state(state: State, with_data: bool) -> dict[str, Any]:
    def matrices(flat: Array) -> list[object]:
        return list(map(_compact, network.as_matrices(flat)))

    network = state.network
    entry: dict[str, Any] = {"network": {}}
    if network.features:
        entry["network"]["features"] = tuple(map(str, network.features))
    if network.scaling is not None:
        entry["network"]["scaling"] = asdict(network.scaling)
    entry["network"]["layers"] = [_layer(network, k) for k in range(1, network.depth + 1)]
    if with_data:
        entry["data"] = _data(state.data)
    entry["training"] = schema.training_keys(state.training)
    entry["conventions"] = {"at_zero": state.at_zero}
    if state.progress != Progress():
        entry["progress"] = asdict(state.progress)
    if state.velocity is not None:
        entry["velocity"] = matrices(state.velocity)
    if (adam := state.moments) is not None:
        entry["adam"] = {"steps": adam.steps, "m": matrices(adam.m), "v": matrices(adam.v)}
    if (best := state.best) is not None:
        entry["best"] = {"step": best.step, "epoch": best.epoch, "error": best.error}
        entry["best"]["layers"] = matrices(best.parameters)
    return entry


def _layer(network: Network, number: int) -> dict[str, Any]:
    layer = network.layer(number)
    entry: dict[str, Any] = {
        "weights": _compact(layer.matrix[:, : layer.inputs]),
        "biases": layer.matrix[:, -1] if layer.has_bias else None,
        "activation": layer.activation,
    }
    if not layer.train_biases:
        entry["train_biases"] = False
    if layer.veto:
        entry["inhibition"] = "veto"
    for source, columns in network.wiring.blocks(number).items():
        whole = layer.links[:, columns].all()
        values = None if source == number - 1 else _compact(layer.matrix[:, columns])
        mask = None if whole else _compact(layer.links[:, columns].astype(np.uint8))
        if source < number - 1:
            entry.setdefault("shortcuts", {})[source] = values
            if not whole:
                entry.setdefault("shortcut_masks", {})[source] = mask
            continue
        if source == number:
            entry["recurrent"] = values
        if not whole:
            entry["recurrent_mask" if source == number else "mask"] = mask
    return entry


def _data(data: Data) -> dict[str, Any]:
    entry: dict[str, Any] = {} if data.recipe is None else {"recipe": asdict(data.recipe)}
    entry |= {} if data.lengths is None else {"lengths": data.lengths}
    if names := {key: each for key, each in asdict(data.names).items() if each}:
        entry["names"] = names
    entry |= {} if data.image is None else {"image": data.image}
    if data.test_rows is not None:
        entry["test_rows"] = data.test_rows[0] + 1, data.test_rows[1]
    if data not in _packed:
        _packed[data] = {"inputs": _compact(data.inputs), "targets": _compact(data.targets)}
    return entry | _packed[data]


def _compact(matrix: Array) -> object:
    return pack(matrix) if matrix.size > MANY_CELLS else matrix


def _layout(value: object, indent: str) -> str:
    """JSON with a matrix row, or a group of plain settings, on each line."""
    inner = indent + "  "
    if isinstance(value, dict) and any(
        isinstance(item, dict | list | np.ndarray) for item in value.values()
    ):
        lines = [f'{inner}"{key}": {_layout(item, inner)}' for key, item in value.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}"
    if isinstance(value, np.ndarray):
        # msgspec writes the same shortest digits as json does, ten times as fast.
        text = msgspec.json.encode(value.tolist()).decode().replace(",", ", ")
        if value.ndim == 1 or not len(value):
            return text
        rows = text[1:-1].replace("], [", f"],\n{inner}[")
        return f"[\n{inner}{rows}\n{indent}]"
    if isinstance(value, list):
        return "[\n" + ",\n".join(inner + _layout(item, inner) for item in value) + f"\n{indent}]"
    return json.dumps(value, ensure_ascii=False, allow_nan=False)
