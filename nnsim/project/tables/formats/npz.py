"""NumPy's .npz and .npy. Nothing is unpickled, so opening a file never runs code."""

import re
import warnings
import zipfile
from collections.abc import Callable
from functools import partial
from io import BytesIO
from math import prod
from typing import IO, Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from nnsim.core.errors import NnsimError, quoted, require_choice
from nnsim.core.limits import MAX_FILE_BYTES
from nnsim.language import tr

from ...notation import listed
from ..progress import Progress, part
from ..reading import Choices, Doubt
from ..source import Source
from ..spelling import LONGEST_NAME, shortened, tidy
from ..table import Table, check_size
from ..unpacking import CHUNK, too_large, undamaged
from .arrays import array_table

_INPUTS = re.compile(r"xs?|inputs?|data|images?|features?|arr0")
_TARGETS = re.compile(r"ys?|t|targets?|labels?|outputs?|classes|arr1")
_HEADER = 10_000  # bytes

Opener = Callable[[], IO[bytes]]


class NumpySource(Source):
    def __init__(self, name: str, content: zipfile.ZipFile | bytes, progress: Progress) -> None:
        super().__init__(name)
        self._arrays: dict[str, Opener]
        if isinstance(content, bytes):
            self._arrays = {"array": partial(BytesIO, content)}
        else:
            members = [member for member in content.namelist() if member.endswith(".npy")]
            self._arrays = {member[:-4]: partial(content.open, member) for member in members}
        self._train = self._pair("train") or self._pair("")
        self._test = self._pair("test")
        if not self._train:
            self._train, self._test = self._test, None
        if not self._train and len(self._arrays) > 1:
            self.sheets = tuple(self._arrays)
        else:
            self.tables(Choices(), progress)

    def _pair(self, share: str) -> tuple[str, str] | None:
        """The names of the inputs and the targets, such as x_train and y_train."""
        bare = {
            re.sub(f"{share}(ing)?|set|orig" if share else "^$", "", plain): name
            for name in self._arrays
            if share in (plain := re.sub(r"[\W_]", "", name.lower()))
        }
        inputs, targets = (
            [name for plain, name in bare.items() if pattern.fullmatch(plain)]
            for pattern in (_INPUTS, _TARGETS)
        )
        # scikit-learn's digits have both "data" and "images"; "classes" may be a list of names.
        targets.sort(key=lambda name: "classes" in name)
        return (inputs[0], targets[0]) if inputs and targets else None

    def _read(self, choices: Choices, progress: Progress) -> list[Table]:
        if not self._train:
            return [self._single(choices.sheet, progress)]
        tables = [self._paired(*self._train, part(progress, 0, 0.85))]
        if self._test:
            tables.append(self._paired(*self._test, part(progress, 0.85, 1)))
        used = {*self._train, *(self._test or ())}
        if "feature_names" in self._arrays:
            used.add("feature_names")
            names = self._load("feature_names", lambda _: progress(1), optional=True)
            for table in tables:
                _name_columns(table, names)
        if rest := [quoted(name) for name in self._arrays if name not in used]:
            tables[0].remarks.append(tr("Arrays left out: {rest}.", rest=listed(rest)))
        return tables

    def _single(self, chosen: str | None, progress: Progress) -> Table:
        key = next(iter(self._arrays)) if chosen is None or not self.sheets else chosen
        require_choice(tr("The array of {name}", name=self.name), key, self._arrays)
        array = self._load(key, part(progress, 0, 0.5))
        if array.ndim != 2:
            raise NnsimError(
                tr(
                    "{name}: {key} is not a table of rows and columns. Choose an array that is, "
                    "or save the inputs and the targets as x and y in one .npz.",
                    name=self.name,
                    key=quoted(key),
                )
            )
        table = array_table(self.name, array, None, part(progress, 0.5, 1))
        if self.sheets:
            table.choices = Choices(sheet=key)
            table.doubts.append(
                Doubt(
                    tr(
                        "{name} has several arrays, and none named x and y. Say which one is the "
                        "table.",
                        name=self.name,
                    ),
                    "sheet",
                )
            )
        return table

    def _paired(self, x: str, y: str, progress: Progress) -> Table:
        inputs = self._load(x, part(progress, 0, 0.5))
        targets = self._load(y, lambda _: progress(0.5))
        if targets.ndim == 2 and len(targets) != len(inputs) == targets.shape[1]:
            targets = targets.T
        turned = len(inputs) != len(targets) or (targets.ndim == 2 and len(targets) == 1)
        turned = turned and inputs.ndim == 2 and inputs.shape[1] == targets.shape[-1]
        if turned:
            inputs, targets = inputs.T, targets.T
        name = f"{self.name}, {quoted(x)}"
        table = array_table(name, inputs, targets, part(progress, 0.5, 1))
        table.remarks += [tr("Each column of the arrays is a sample.")] * turned
        return table

    def _load(self, key: str, progress: Progress, optional: bool = False) -> NDArray[Any]:
        name = f"{self.name}, {quoted(key)}"
        with undamaged(self.name), self._arrays[key]() as stream:
            # The header states its own length, which is not to be trusted.
            head = BytesIO(stream.read(_HEADER))
            old = npy.read_magic(head) == (1, 0)
            with warnings.catch_warnings(action="ignore"):
                shape, fortran, kind = (
                    npy.read_array_header_1_0 if old else npy.read_array_header_2_0
                )(head)
            if kind.kind not in "biufUS" or not shape or min(*shape, kind.itemsize) < 1:
                if optional:
                    return np.empty(0)
                raise NnsimError(
                    tr(
                        "{name} is empty, or holds something other than numbers or text. Python "
                        "objects are not opened, as they can run code: save it with "
                        ".astype(float).",
                        name=name,
                    )
                )
            count = prod(shape)
            # The samples may be along either side.
            check_size(name, max(shape), count // max(shape))
            if count * kind.itemsize > MAX_FILE_BYTES and not (
                kind.kind in "iuf" and kind.itemsize <= 8
            ):
                raise too_large(name)
            raw = np.empty(count * kind.itemsize, dtype=np.uint8)
            done = 0
            while done < len(raw):
                progress(done / len(raw))
                wanted = min(CHUNK, len(raw) - done)
                if not (chunk := head.read(wanted) or stream.read(wanted)):
                    raise EOFError
                raw[done : done + len(chunk)] = np.frombuffer(chunk, np.uint8)
                done += len(chunk)
            if kind.kind == "U":
                letters = raw.view(f"{kind.str[0]}u4")
                if letters.max() > 0x10FFFF:
                    raise UnicodeError
            return raw.view(kind).reshape(shape, order="F" if fortran else "C")


def _name_columns(table: Table, names: NDArray[Any]) -> None:
    inputs = list(table.roles.values()).count("input")
    if names.dtype.kind == "U" and names.shape == (inputs,):
        header = [shortened(tidy(name), LONGEST_NAME) for name in names.tolist()]
        table.header = header + [""] * (len(table.columns) - inputs)
