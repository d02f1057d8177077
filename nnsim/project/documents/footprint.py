"""How much a file's numbers come to. Opening, editing and saving are held to the same limit."""

from collections.abc import Iterable

from nnsim.core.data.samples import MANY_CELLS, Data
from nnsim.core.errors import refusal
from nnsim.core.learning.state import State
from nnsim.core.limits import MAX_WORK_BYTES
from nnsim.project.lessons.work import AnyDocument

from .layered import Document

AS_TEXT = 32  # bytes: the most that a number takes in a file when it is not packed


def is_packed(data: Data) -> bool:
    """Such data is also written just once for all the documents that have it open."""
    return data.inputs.size > MANY_CELLS


def history_data(document: Document) -> list[Data | None]:
    """What a file holds for each segment: its data, or None if that is the one before's."""
    each = [segment.start.data for segment in document.timeline.segments]
    # Small data is written again, since someone may change the present copy by hand.
    before = [document.data if is_packed(document.data) else None, *each]
    return [None if data is other else data for data, other in zip(each, before, strict=False)]


def footprint(documents: Iterable[AnyDocument]) -> int:
    """In bytes: the numbers that a file of these documents holds, before any are compressed."""
    total, shared = 0, set[Data]()
    for document in documents:
        if not isinstance(document, Document):
            size = document.network.size
            total += AS_TEXT * size * (size + len(document.network.memories))
            continue
        if document.data not in shared:
            total += _of_data(document.data)
        if is_packed(document.data):
            shared.add(document.data)
        total += _of_state(document.state)
        if (timeline := document.timeline).end > timeline.start:
            total += sum(_of_data(data) for data in history_data(document) if data is not None)
            total += sum(_of_state(segment.start) for segment in timeline.segments)
    return total


def has_room(documents: Iterable[AnyDocument]) -> bool:
    return footprint(documents) <= MAX_WORK_BYTES


def require_room(size: int) -> None:
    if size > MAX_WORK_BYTES:
        raise refusal(
            "The samples and networks would come to {size:,} MB, and one file holds "
            "{most:,} MB. Each part of a lab whose samples were changed counts them again. "
            "Use fewer samples or fewer parts.",
            size=-(-size // 2**20),
            most=MAX_WORK_BYTES >> 20,
        )


def _of_matrix(cells: int, bytes_each: int = 8) -> int:
    return cells * (bytes_each if cells > MANY_CELLS else AS_TEXT)


def _of_data(data: Data) -> int:
    parts = (data.inputs, data.targets, data.gaps)
    return sum(_of_matrix(part.size, part.itemsize) for part in parts if part is not None)


def _of_state(state: State) -> int:
    copies = 1 + len(state.memory.values) + (state.best is not None)
    return copies * sum(_of_matrix(layer.matrix.size) for layer in state.network.layers)
