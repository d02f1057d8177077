"""Large matrices in a .nnsim file: their bytes, compressed, as text."""

import base64
import binascii
import zlib
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from nnsim.core.arrays import Array
from nnsim.core.data.samples import MANY_CELLS
from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.limits import MAX_DATA_CELLS
from nnsim.language import tr

from .schema import Packed

TYPES = {"uint8": "u1", "float64": "<f8"}
# The present data and its gaps, those of a history, and the weights of both.
MOST_CELLS_IN_A_DOCUMENT = 5 * MAX_DATA_CELLS


class PackedJson(NamedTuple):
    pieces: list[bytes]  # so that the long one is never copied


def compact(matrix: NDArray[Any]) -> NDArray[Any] | PackedJson:
    """Packed, if it is large."""
    if matrix.size <= MANY_CELLS:
        return matrix
    raw = np.ascontiguousarray(matrix, TYPES[matrix.dtype.name])
    start = f'{{"shape": {list(matrix.shape)}, "type": "{matrix.dtype.name}", "packed": "'
    return PackedJson([start.encode(), base64.b64encode(zlib.compress(raw.data, 1)), b'"}'])


def shape_of(entry: Packed) -> tuple[int, int]:
    require_choice("type", entry.type, TYPES)
    for side in (*entry.shape, entry.shape[0] * entry.shape[1]):
        require_range(tr("The shape"), side, 1, MAX_DATA_CELLS)
    return entry.shape


def unpack(entry: Packed) -> Array:
    """Never more than its shape says, however much the text would unpack to."""
    rows, columns = shape_of(entry)
    kind, stream = np.dtype(TYPES[entry.type]), zlib.decompressobj()
    size = rows * columns * kind.itemsize
    try:
        raw = stream.decompress(base64.b64decode(entry.packed, validate=True), size + 1)
    except (binascii.Error, zlib.error, ValueError):
        raise refusal("The packed numbers are damaged.") from None
    if len(raw) != size or not stream.eof:
        raise refusal(
            "The packed numbers do not fill {rows:,} rows of {columns:,}.",
            rows=rows,
            columns=columns,
        )
    return np.frombuffer(raw, kind).reshape(rows, columns)


def packed_cells(entry: Any) -> int:
    """In all of a file's entry, before any is unpacked."""
    if isinstance(entry, Packed):
        return abs(entry.shape[0] * entry.shape[1])
    if isinstance(entry, list):
        return 0 if entry and isinstance(entry[0], float | int) else sum(map(packed_cells, entry))
    if isinstance(entry, dict):
        return sum(map(packed_cells, entry.values()))
    return sum(packed_cells(getattr(entry, key)) for key in getattr(entry, "__struct_fields__", ()))
