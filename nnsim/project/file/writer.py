"""Saving a .nnsim file: readable, and exact to the last bit."""

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import msgspec
import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.samples import MANY_CELLS, Data, Names
from nnsim.core.learning.state import Progress, State
from nnsim.core.network.network import Network
from nnsim.project.atomic import replacing
from nnsim.project.documents.footprint import footprint, history_data, is_packed, require_room
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.authoring import lesson_of
from nnsim.project.lessons.work import AnyDocument, Work, from_a_script

from . import hopfield as hopfield_file
from . import lesson as lesson_file
from . import schema
from .packing import pack

# Autosave writes the same data again and again.
_packed: WeakKeyDictionary[Data, dict[str, object]] = WeakKeyDictionary()


def save(document: AnyDocument, path: str | os.PathLike[str]) -> None:
    """Write a .nnsim file. If that fails, the old file is as it was."""
    write_work(from_a_script(document), Path(path))


def dumps(work: Work | AnyDocument) -> str:
    return b"".join(_pieces(work if isinstance(work, Work) else from_a_script(work))).decode()


def write_work(work: Work, path: Path) -> None:
    pieces = _pieces(work)
    with replacing(path) as stream:
        stream.writelines(pieces)


def _pieces(work: Work) -> list[bytes]:
    require_room(footprint(work.documents))
    entry = {"format": schema.FORMAT, "version": _version(work), **keys(work.document)}
    return [*_layout(entry | lesson_file.entries(work, keys), ""), b"\n"]


def _version(work: Work) -> int:
    if work.lesson is not None:
        work = replace(work, lesson=lesson_of(work))
    layered = [document for document in work.documents if isinstance(document, Document)]
    segments = [segment for document in layered for segment in document.timeline.segments]
    return max((schema.version_for(segment.start) for segment in segments), default=1)


def keys(document: AnyDocument, with_data: bool = True) -> dict[str, Any]:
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
        pairs = zip(timeline.segments, history_data(document), strict=True)
        entry["history"] = {
            "end": timeline.end,
            "fingerprint": schema.fingerprint(state),
            "segments": [_state(segment.start, data is not None) for segment, data in pairs],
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
    if network.output_scaling is not None:
        entry["network"]["output_scaling"] = asdict(network.output_scaling)
    entry["network"]["layers"] = [_layer(network, k) for k in range(1, network.depth + 1)]
    if with_data:
        entry["data"] = _data(state.data)
    entry["training"] = schema.training_keys(state.training)
    entry["conventions"] = {"at_zero": state.at_zero}
    if state.progress != Progress():
        entry["progress"] = asdict(state.progress)
    if remembered := {name: matrices(flat) for name, flat in state.memory.values.items()}:
        if state.training.optimiser == "sgd":
            entry |= remembered
        elif state.training.optimiser == "adam":
            entry["adam"] = {"steps": state.memory.steps, **remembered}
        else:
            entry["memory"] = {"steps": state.memory.steps, "values": remembered}
    if (best := state.best) is not None:
        entry["best"] = {"step": best.step, "epoch": best.epoch, "error": best.error}
        entry["best"]["layers"] = matrices(best.parameters)
    return entry


def _layer(network: Network, number: int) -> dict[str, Any]:
    layer = network.dense(number)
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
    return entry | packed(data)


def packed(data: Data) -> dict[str, object]:
    """Its matrices as the file holds them. This is the slow part, and any thread may do it."""
    if data not in _packed:
        matrices = {"inputs": data.inputs, "targets": data.targets}
        if data.gaps is not None:
            matrices["gaps"] = data.gaps.view(np.uint8)
        _packed[data] = {key: _compact(matrix) for key, matrix in matrices.items()}
    return _packed[data]


def still_to_pack(work: Work) -> list[Data]:
    every = {document.data for document in work.documents if isinstance(document, Document)}
    return [data for data in every if is_packed(data) and data not in _packed]


class _Json(NamedTuple):
    """A value that is written already."""

    pieces: list[bytes]


def _compact(matrix: Array) -> object:
    return _Json(pack(matrix)) if matrix.size > MANY_CELLS else matrix


def _layout(value: object, indent: str) -> Iterator[bytes]:
    """JSON with a matrix row, or a group of plain settings, on each line."""
    inner = indent + "  "
    if isinstance(value, _Json):
        yield from value.pieces
    elif isinstance(value, dict) and any(
        isinstance(item, dict | list | np.ndarray | _Json) for item in value.values()
    ):
        for k, (key, item) in enumerate(value.items()):
            yield f'{"," if k else "{"}\n{inner}"{key}": '.encode()
            yield from _layout(item, inner)
        yield f"\n{indent}}}".encode()
    elif isinstance(value, np.ndarray):
        # msgspec writes the same shortest digits as json does, ten times as fast.
        text = msgspec.json.encode(value.tolist()).decode().replace(",", ", ")
        if value.ndim > 1 and len(value):
            rows = text[1:-1].replace("], [", f"],\n{inner}[")
            text = f"[\n{inner}{rows}\n{indent}]"
        yield text.encode()
    elif isinstance(value, list) and value:
        for k, item in enumerate(value):
            yield f"{',' if k else '['}\n{inner}".encode()
            yield from _layout(item, inner)
        yield f"\n{indent}]".encode()
    else:
        # Half of a surrogate pair in the notes becomes the JSON escape for it.
        yield json.dumps(value, ensure_ascii=False, allow_nan=False).encode(
            errors="backslashreplace"
        )
