"""Large matrices in a .nnsim file: their bytes, compressed, as text."""

import base64
import binascii
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import Any

import msgspec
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
PIECE = 2**20  # bytes at a time, since Python runs no other thread while it codes Base64


class PackedJson:
    """A matrix that is packed when it is first written. That is the slow part of saving."""

    def __init__(self, matrix: NDArray[Any]) -> None:
        self.matrix = matrix
        self._pieces: list[bytes] | None = None

    def pieces(self, progress: Callable[[float], object]) -> list[bytes]:
        if self._pieces is None:
            shape, kind = list(self.matrix.shape), self.matrix.dtype.name
            start = f'{{"shape": {shape}, "type": "{kind}", "packed": "'
            self._pieces = [start.encode(), *self._text(progress), b'"}']
        return self._pieces

    def _text(self, progress: Callable[[float], object]) -> Iterator[bytes]:
        raw = np.ascontiguousarray(self.matrix, TYPES[self.matrix.dtype.name]).data.cast("B")
        stream, packed = zlib.compressobj(1), b""
        for start in range(0, len(raw), PIECE):
            progress(start / len(raw))
            packed += stream.compress(raw[start : start + PIECE])
            whole = len(packed) // 3 * 3  # Base64 writes three bytes at a time
            yield base64.b64encode(packed[:whole])
            packed = packed[whole:]
        yield base64.b64encode(packed + stream.flush())


def compact(matrix: NDArray[Any]) -> NDArray[Any] | PackedJson:
    """Packed, if it is large."""
    return matrix if matrix.size <= MANY_CELLS else PackedJson(matrix)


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
        raw = stream.decompress(_decoded(entry.packed), size + 1)
    except (binascii.Error, zlib.error, ValueError):
        raise refusal("The packed numbers are damaged.") from None
    if len(raw) != size or not stream.eof:
        raise refusal(
            "The packed numbers do not fill {rows:,} rows of {columns:,}.",
            rows=rows,
            columns=columns,
        )
    return np.frombuffer(raw, kind).reshape(rows, columns)


def _decoded(text: str) -> bytearray:
    if text.find("=", 0, -2) >= 0:
        raise ValueError("Padding belongs at the end.")
    decoded = bytearray()
    for start in range(0, len(text), PIECE):
        decoded += base64.b64decode(text[start : start + PIECE], validate=True)
    return decoded


def packed_cells(entry: Any) -> int:
    """In all of a file's entry, before any is unpacked."""
    if isinstance(entry, Packed):
        return abs(entry.shape[0] * entry.shape[1])
    if isinstance(entry, list):
        return 0 if entry and isinstance(entry[0], float | int) else sum(map(packed_cells, entry))
    if isinstance(entry, dict):
        with suppress(msgspec.ValidationError):  # a layer's keys are not yet typed
            return packed_cells(msgspec.convert(entry, Packed))
        return sum(map(packed_cells, entry.values()))
    return sum(packed_cells(getattr(entry, key)) for key in getattr(entry, "__struct_fields__", ()))
