"""MATLAB's .mat files, as versions 5 to 7 write them."""

from io import BytesIO
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnsim.core.errors import quoted, refusal
from nnsim.project.importing.progress import Progress, part
from nnsim.project.importing.unpacking import undamaged

from .mat_survey import HEADER, Survey
from .named_arrays import NamedArrays

# The library makes a Python object of each, which takes about 60 bytes in all.
MOST_NUMBERS = 12_000_000
_VERSION_5 = (b"\x00\x01IM", b"\x01\x00MI")
_VERSION_7_3 = (b"\x00\x02IM", b"\x02\x00MI")


def is_matlab(name: str, content: bytes) -> bool:
    """Of any version. The oldest has no signature, and Octave's own text holds several matrices."""
    start = content[:HEADER]
    if start[-4:] in _VERSION_5 + _VERSION_7_3 or start.startswith(b"Octave-1-"):
        return True
    if start.startswith(b"# Created by Octave"):
        return content.count(b"# name: ") > 1
    return name.lower().endswith(".mat") and b"\0\0" in start


class MatlabSource(NamedArrays):
    prefers_columns = True  # as its neural-network toolbox has them

    def __init__(self, name: str, content: bytes, progress: Progress) -> None:
        self._header = content[:HEADER]
        if self._header[-4:] not in _VERSION_5:
            raise refusal(
                "{name} is in a format that nnsim does not read, such as MATLAB's 7.3. Load "
                "it in MATLAB or Octave, and then run save('data.mat', '-v7').",
                name=name,
            )
        with undamaged(name):
            self._variables = Survey(name, content, part(progress, 0, 0.2)).variables
        if not self._variables:
            raise refusal(
                "{name} holds no numbers. Save the inputs and the targets in it.", name=name
            )
        shapes = {key: variable.shape for key, variable in self._variables.items()}
        super().__init__(name, shapes, part(progress, 0.2, 1))

    def _load(self, key: str, progress: Progress) -> NDArray[Any]:
        import mat4py
        from mat4py.loadmat import ParseError

        variable = self._variables[key]
        if variable.numbers > MOST_NUMBERS:
            raise refusal(
                "{name}: {key} has {count:,} numbers, and nnsim takes {most:,} from a .mat. "
                "Use fewer, or save the table as CSV with writematrix.",
                name=self.name,
                key=quoted(key),
                count=variable.numbers,
                most=MOST_NUMBERS,
            )
        unread = refusal(
            "{name}: {key} is not a plain matrix or a list of labels. Make it one, with "
            "full, double, reshape, table2array or cellstr, and save it with '-v7'.",
            name=self.name,
            key=quoted(key),
        )
        if variable.element is None:
            raise unread
        progress(0)
        with undamaged(self.name):
            try:
                (value,) = mat4py.loadmat(BytesIO(self._header + variable.element)).values()
            except ParseError:
                raise unread from None
            return np.array(value).reshape(variable.shape)
