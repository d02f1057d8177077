"""The variables of a .mat file, found and measured before any is read.

The library that reads them trusts every size that a file states, and gives up on a whole file
for one variable of a kind that it does not know.
"""

import struct
import zlib
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from math import prod

from nnsim.core.errors import refusal
from nnsim.core.limits import MAX_FILE_BYTES, MAX_MEMBERS, MAX_SAMPLES
from nnsim.project.importing.progress import Progress
from nnsim.project.importing.unpacking import too_large

HEADER = 128  # bytes
_MATRIX, _COMPRESSED = 14, 15  # kinds of element
_CELL, _STRUCT, _CHAR, _NUMERIC = 1, 2, 4, range(6, 16)  # classes of matrix
_OBJECT = 17  # such as a table or a string, which states no shape
_COMPLEX = 0x800
_LONGEST_NAME = 256
_DEEPEST = 3  # structs in structs


@dataclass(frozen=True)
class Variable:
    shape: tuple[int, ...]  # of its cells, where a row of letters is one
    element: memoryview | None  # as the file has it, or None if it cannot be read
    numbers: int = 0  # how many the library will make in reading it


@dataclass(frozen=True)
class _Matrix:
    kind: int
    name: str
    shape: tuple[int, ...]
    content: memoryview

    @property
    def plain(self) -> bool:
        """Real numbers or letters in rows and columns, and as many as it states."""
        count = prod(self.shape)
        fits = count <= len(self.content) <= 8 * count + 16
        flat = len(self.shape) == 2 and (min(self.shape) > 0 or self.shape == (0, 0))
        return (self.kind == _CHAR or self.kind in _NUMERIC) and flat and fits


class Survey:
    """A damaged file may raise any exception, so make one inside `undamaged`."""

    def __init__(self, name: str, content: bytes, progress: Progress) -> None:
        self.variables: dict[str, Variable] = {}
        self._name, self._count = name, 0
        self._order = "<" if content[HEADER - 2 : HEADER] == b"IM" else ">"
        room, done = MAX_FILE_BYTES, 0
        for kind, body, element in self._elements(memoryview(content)[HEADER:]):
            progress((done := done + len(element)) / len(content))
            if kind == _COMPRESSED:
                stream = zlib.decompressobj()
                element = memoryview(stream.decompress(body, room + 1))
                if (room := room - len(element)) < 0:
                    raise too_large(name)
                if not stream.eof:
                    raise EOFError
            self._record(element, None, 0)

    def _elements(self, view: memoryview) -> Iterator[tuple[int, memoryview, memoryview]]:
        """Each one's kind, its body, and the whole of it."""
        at = 0
        while at < len(view):
            kind, size = struct.unpack_from(f"{self._order}II", view, at)
            start, stop = at + 8, at + 8 + size + (0 if kind == _COMPRESSED else -size % 8)
            if kind >> 16:  # a short element shares one word with its size
                kind, size, start, stop = kind & 0xFFFF, kind >> 16, at + 4, at + 8
            if start + size > min(stop, len(view)):
                raise EOFError
            yield kind, view[start : start + size], view[at:stop]
            at = stop

    def _matrix(self, element: memoryview) -> _Matrix:
        kind, body, _ = next(self._elements(element))
        if kind != _MATRIX:
            raise ValueError
        if not body:
            return _Matrix(0, "", (0, 0), body)
        parts = list(islice(self._elements(body), 3))
        flags, sides, name = (bytes(each[: _LONGEST_NAME + 1]) for _, each, _ in parts)
        if max(len(sides), len(name)) > _LONGEST_NAME:
            raise ValueError
        bits, _ = struct.unpack(f"{self._order}II", flags)
        content = body[sum(len(whole) for _, _, whole in parts) :]
        if bits & 0xFF == _OBJECT:
            return _Matrix(_OBJECT, sides.decode("ascii"), (), content)
        shape = struct.unpack(f"{self._order}{len(sides) // 4}i", sides)
        return _Matrix(bits & (_COMPLEX | 0xFF), name.decode("ascii"), shape, content)

    def _record(self, element: memoryview, called: str | None, depth: int) -> None:
        self._count += 1
        if self._count > MAX_MEMBERS:
            raise refusal(
                "{name} has over {most:,} variables. Save the table by itself.",
                name=self._name,
                most=MAX_MEMBERS,
            )
        matrix = self._matrix(element)
        name, shape = called or matrix.name, matrix.shape
        if not name or 0 in shape:  # MATLAB's own notes have no name
            return
        if matrix.kind == _STRUCT and shape == (1, 1) and depth < _DEEPEST:
            for field, value in self._fields(matrix):
                self._record(value, f"{name}.{field}", depth + 1)
        elif matrix.plain:
            cells = (shape[0], 1) if matrix.kind == _CHAR else shape
            self.variables[name] = Variable(cells, element, prod(shape))
        elif matrix.kind == _CELL and (numbers := self._cell_array_size(matrix)):
            self.variables[name] = Variable(shape, element, numbers)
        else:
            self.variables[name] = Variable(shape, None)

    def _fields(self, matrix: _Matrix) -> Iterator[tuple[str, memoryview]]:
        elements = self._elements(matrix.content)
        (_, stated, _), (_, names, _) = islice(elements, 2)
        (length,) = struct.unpack(f"{self._order}i", stated)
        for place, (_, _, value) in enumerate(elements):
            name = bytes(names[place * length : (place + 1) * length][:_LONGEST_NAME])
            yield name.partition(b"\0")[0].decode("ascii"), value

    def _cell_array_size(self, matrix: _Matrix) -> int:
        """How many letters and numbers, if it is one row or column of labels; or else 0."""
        if len(matrix.shape) != 2 or min(matrix.shape) != 1 or max(matrix.shape) > MAX_SAMPLES:
            return 0
        elements = islice(self._elements(matrix.content), max(matrix.shape))
        cells = [self._matrix(element) for _, _, element in elements]
        words = all(cell.kind == _CHAR for cell in cells)
        for cell in cells:
            fits = cell.plain and (cell.shape[0] <= 1 if words else cell.shape == (1, 1))
            if not fits or cell.shape[1] > _LONGEST_NAME:
                return 0
        return sum(prod(cell.shape) for cell in cells) if len(cells) == max(matrix.shape) else 0
