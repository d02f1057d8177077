"""MNIST's IDX files: one of images, and one of labels beside it."""

import re
from math import prod
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnsim.core.errors import NnsimError, refusal
from nnsim.language import tr
from nnsim.project.importing.progress import Progress, part
from nnsim.project.importing.table import Table, check_size
from nnsim.project.importing.unpacking import read_bytes

from .arrays import array_table

_TYPES = {0x08: "u1", 0x09: "i1", 0x0B: ">i2", 0x0C: ">i4", 0x0D: ">f4", 0x0E: ">f8"}


def is_idx(content: bytes) -> bool:
    return len(content) > 3 and content[:2] == b"\0\0" and content[2] in _TYPES and content[3] > 0


def read_idx(path: Path, content: bytes, progress: Progress) -> Table:
    given = _array(path.name, content)
    other = _partner(path, "images" if given.ndim == 1 else "labels")
    found = _array(other.name, read_bytes(other, part(progress, 0, 0.3)))
    images, labels = (found, given) if given.ndim == 1 else (given, found)
    if images.ndim == 1 or labels.ndim != 1:
        raise refusal(
            "{name} and {other} are not one file of images and one of labels. Check their names.",
            name=path.name,
            other=other.name,
        )
    table = array_table(path.name, images, labels, part(progress, 0.3, 1))
    table.remarks.append(tr("{name} is read with it.", name=other.name))
    return table


def _array(name: str, content: bytes) -> NDArray[Any]:
    if not is_idx(content) or content[3] > 4 or len(content) < 4 + 4 * content[3]:
        raise refusal("{name} does not start as an IDX file does. Download it again.", name=name)
    shape = np.frombuffer(content, ">u4", content[3], 4).tolist()
    if 0 in shape:
        raise refusal("{name} holds no samples. Download it again.", name=name)
    check_size(name, shape[0], prod(shape[1:]))
    kind, start = np.dtype(_TYPES[content[2]]), 4 + 4 * len(shape)
    size = start + prod(shape) * kind.itemsize
    if len(content) != size:
        raise refusal(
            "{name} should hold {size:,} bytes, but holds {count:,}. Download it again.",
            name=name,
            size=size,
            count=len(content),
        )
    return np.frombuffer(content, kind, offset=start).reshape(shape)


def _partner(path: Path, wanted: str) -> Path:
    def stem(name: str) -> str:
        return re.sub(r"\.gz$|idx\d?|ubyte|[-._]", "", name.lower())

    own = "labels" if wanted == "images" else "images"
    expected = stem(path.name).replace(own[:-1], wanted[:-1])
    try:
        beside = sorted(path.parent.iterdir())
    except OSError:
        beside = []
    for other in beside:
        if own[:-1] in stem(path.name) and stem(other.name) == expected and other.is_file():
            return other
    if wanted == "images":
        lacking = tr("{name} holds labels, but their images are not beside it.", name=path.name)
    else:
        lacking = tr("{name} holds images, but their labels are not beside it.", name=path.name)
    advice = tr(
        "Put both files in one folder, named like train-images-idx3-ubyte and "
        "train-labels-idx1-ubyte."
    )
    raise NnsimError(f"{lacking} {advice}")
