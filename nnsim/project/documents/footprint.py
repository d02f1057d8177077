"""How much a file's numbers come to. Opening, editing and saving are held to the same limit."""

from collections.abc import Iterable
from math import ceil

from nnsim.core.data.samples import MANY_CELLS, Data
from nnsim.core.errors import refusal
from nnsim.core.limits import MAX_WORK_BYTES

from .base import BaseDocument

AS_TEXT = 32  # bytes: the most that a number takes in a file when it is not packed
QUICK_TO_WRITE = 2**21  # bytes


def is_packed(data: Data) -> bool:
    """Such data is also written just once for all the documents that have it open."""
    return data.inputs.size > MANY_CELLS


def footprint(documents: Iterable[BaseDocument]) -> int:
    """In bytes: the numbers that a file of these documents holds, before any are compressed."""
    total, written = 0, set[Data]()
    for document in documents:
        total += document.footprint
        if (data := document.samples) is not None and data not in written:
            total += data_bytes(data)
            if is_packed(data):
                written.add(data)
    return total


def fit_in_a_file(documents: Iterable[BaseDocument]) -> bool:
    return footprint(documents) <= MAX_WORK_BYTES


def are_quick_to_write(documents: Iterable[BaseDocument]) -> bool:
    return footprint(documents) <= QUICK_TO_WRITE


def require_saveable(documents: Iterable[BaseDocument]) -> None:
    if (size := footprint(documents)) > MAX_WORK_BYTES:
        raise refusal(
            "The samples and networks would come to {size:,} MB, and one file holds "
            "{most:,} MB. Each part of a lab whose samples were changed counts them again. "
            "Use fewer samples or fewer parts.",
            size=ceil(size / 2**20),
            most=MAX_WORK_BYTES >> 20,
        )


def matrix_bytes(cells: int, bytes_each: int = 8) -> int:
    return cells * (bytes_each if cells > MANY_CELLS else AS_TEXT)


def data_bytes(data: Data) -> int:
    parts = (data.inputs, (data.labels or data).targets, data.gaps)
    return sum(matrix_bytes(part.size, part.itemsize) for part in parts if part is not None)
