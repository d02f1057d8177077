"""Raw numbers brought to a common scale: a network's inputs, and the targets of its outputs."""

from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array, Indices, frozen
from nnsim.core.errors import refusal

NUMBERS_AT_ONCE = 2**20


@dataclass(frozen=True, eq=False)
class Scaling:
    """x̃ = (x − offset) / scale, for each input; or the same for each target."""

    offsets: Array
    scales: Array

    def __post_init__(self) -> None:
        object.__setattr__(self, "offsets", frozen(self.offsets))
        object.__setattr__(self, "scales", frozen(self.scales))
        if self.offsets.shape != self.scales.shape:
            raise refusal("The scaling needs one offset and one scale for each of its numbers.")
        if not (np.isfinite([self.offsets, self.scales]).all() and (self.scales > 0).all()):
            raise refusal("Offsets must be finite numbers, and scales greater than 0.")

    @classmethod
    def dividing(cls, inputs: int, by: float) -> "Scaling":
        return cls(np.zeros(inputs), np.full(inputs, by))

    @classmethod
    def standard(cls, inputs: Array, rows: Indices) -> "Scaling":
        """To mean 0 and standard deviation 1 over those rows. A constant input is only shifted."""
        pieces = np.array_split(rows, 1 + len(rows) * inputs.shape[1] // NUMBERS_AT_ONCE)
        with np.errstate(all="ignore"):
            mean = np.sum([inputs[piece].sum(axis=0) for piece in pieces], axis=0) / len(rows)
            squares = np.sum(
                [((inputs[piece] - mean) ** 2).sum(axis=0) for piece in pieces], axis=0
            )
            spread = np.sqrt(squares / len(rows))
        if not np.isfinite(spread).all():
            raise refusal("The numbers are too large to standardise.")
        return cls(mean, np.where(spread > 1e-12 * np.abs(mean), spread, 1.0))

    @property
    def is_standard(self) -> bool:
        """Fitted to samples, and not one divisor for all."""
        return bool(self.offsets.any() or np.ptp(self.scales))

    def __call__(self, x: Array) -> Array:
        """Samples are columns."""
        with np.errstate(all="ignore"):
            if not self.offsets.any():  # as for pixels, where it spares a pass over them all
                return x / self.scales[:, None]
            scaled = x - self.offsets[:, None]
            scaled /= self.scales[:, None]
        return scaled

    def undone(self, scaled: Array) -> Array:
        """x = offset + scale·x̃. Samples are columns."""
        with np.errstate(all="ignore"):
            return self.offsets[:, None] + self.scales[:, None] * scaled

    def kept(self, old: list[int | None]) -> "Scaling":
        """For these old inputs or outputs; None is a new one, which is left as it is."""
        places = [-1 if i is None else i for i in old]
        return Scaling(np.append(self.offsets, 0)[places], np.append(self.scales, 1)[places])
