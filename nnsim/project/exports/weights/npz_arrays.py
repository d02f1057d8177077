"""The arrays of an .npz of weights: unpacked within limits, and checked as each is taken."""

import warnings
import zipfile
import zlib
from pathlib import Path
from tokenize import TokenError
from typing import Any

import numpy as np
from numpy.typing import NDArray

from nnsim.core.arrays import Array
from nnsim.core.errors import NnsimError, refusal
from nnsim.core.limits import MAX_PARAMETERS, MAX_WIDTH
from nnsim.core.network.scaling import Scaling
from nnsim.language import tr
from nnsim.project.importing.formats.npz import checked_letters
from nnsim.project.importing.unpacking import unpacks_gradually

# Every weight with its mask, and room to spare.
MOST_NUMBERS = 3 * MAX_PARAMETERS
MOST_BYTES = 8 * MOST_NUMBERS
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, MemoryError),
    *(ValueError, TypeError, OverflowError, SyntaxError, TokenError),
)


class NamedArrays(dict[str, NDArray[Any]]):
    """Reading an array removes it, so that what is left over was not understood."""

    def numbers(self, name: str, *shape: int) -> Array:
        if name not in self:
            raise refusal("The array {name} is missing.", name=name)
        values = self.pop(name)
        if values.dtype.kind not in "biuf":
            raise refusal("{name} must hold real numbers.", name=name)
        if values.shape != shape:
            text = tr("{name} has shape {given}, but should have {shape}.")
            text = text.format(name=name, given=values.shape, shape=shape)
            hint = tr("It needs a row for each neuron.")
            raise NnsimError(f"{text} {hint}" if len(shape) == 2 else text)
        with np.errstate(over="ignore"):
            return values.astype(np.float64)

    def number(self, name: str, usual: float | None = None) -> float:
        """Without `usual`, it must be there."""
        return float(self.numbers(name)) if name in self or usual is None else usual

    def whole(self, name: str, *shape: int, usual: int | None = None) -> list[int]:
        values = (
            self.numbers(name, *shape) if shape else np.array([self.number(name, usual)], float)
        )
        if not all(value.is_integer() for value in values.tolist()):
            raise refusal("{name} must hold whole numbers.", name=name)
        return list(map(int, values))

    def scaling(self, prefix: str, count: int) -> Scaling | None:
        names = [f"{prefix}offsets", f"{prefix}scales"]
        if not any(name in self for name in names):
            return None
        return Scaling(*(self.numbers(name, count) for name in names))

    def words(self, name: str) -> list[str]:
        values = self.pop(name, np.array([], dtype=str))
        if values.size > MAX_WIDTH or (values.size and values.dtype.kind != "U"):
            raise refusal("{name} must be a short list of words.", name=name)
        return [word.strip().lower() for word in values.ravel().tolist()]

    def layers(self, name: str, depth: int) -> set[float]:
        numbers = set(self.numbers(name, self[name].size).tolist() if name in self else ())
        if not numbers <= set(range(1, depth + 1)):
            raise refusal(
                "{name} must list layers by their numbers, from 1 to {depth}.",
                name=name,
                depth=depth,
            )
        return numbers


def unpacked(path: Path) -> dict[str, NDArray[Any]]:
    too_large = refusal(
        "It would unpack to more than {most:,} weights, the limit.", most=MAX_PARAMETERS
    )
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
            if sum(member.file_size for member in members) > MOST_BYTES:
                raise too_large
            named = {}
            for member in members:
                if not unpacks_gradually(member):
                    raise zipfile.BadZipFile
                # NumPy warns of a header from Python 2, which it reads all the same.
                with archive.open(member) as stream, warnings.catch_warnings(action="ignore"):
                    values = np.lib.format.read_array(stream, allow_pickle=False)
                named[member.filename.removesuffix(".npy")] = checked_letters(values)
    except NnsimError:
        raise
    except DAMAGE:
        raise refusal(
            "The archive is damaged, or holds something other than arrays of numbers and "
            "words. Export it again, or save plain arrays with numpy.savez."
        ) from None
    if sum(values.size for values in named.values()) > MOST_NUMBERS:
        raise too_large
    return named
