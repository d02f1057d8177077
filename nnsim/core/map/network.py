"""A map: units on a grid, each with a prototype w among the inputs."""

from dataclasses import dataclass
from functools import cached_property, lru_cache

import numpy as np

from nnsim.core.arrays import Array, Indices, floats, frozen
from nnsim.core.coercion import coerce_fields
from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.limits import MAX_MAP_NUMBER, MAX_MAP_UNITS, MAX_MAP_WEIGHTS, MAX_WIDTH
from nnsim.core.network.scaling import Scaling
from nnsim.language import tr

from .competition import NEIGHBOURHOODS, squared_distances, winner

NUMBERS_AT_ONCE = 2**18
DOUBT = 1e-10  # far more than the share by which a matrix product is rounded


def check_size(rows: int, columns: int, inputs: int) -> None:
    if min(rows, columns) < 1:
        raise refusal("A map needs at least one row and one column.")
    require_range(tr("The number of units"), rows * columns, 1, MAX_MAP_UNITS)
    require_range(tr("The number of inputs"), inputs, 1, MAX_WIDTH)
    require_range(tr("The number of weights"), rows * columns * inputs, 1, MAX_MAP_WEIGHTS)


def check_numbers(what: str, values: Array) -> None:
    if not np.abs(values).max(initial=0) <= MAX_MAP_NUMBER:
        raise refusal(
            "{what} is too large for a map, which takes numbers of up to {most:g} either way.",
            what=what,
            most=MAX_MAP_NUMBER,
        )


@dataclass(frozen=True, eq=False)
class Map:
    weights: Array  # a prototype in each row; the units fill the grid row by row
    columns: int  # of the grid
    radius: float = 0.0  # on the grid; with 0 only the winner learns
    neighbourhood: str = "box"
    shrinks: bool = False  # the radius follows the schedule of η
    scaling: Scaling | None = None  # then the prototypes lie among the scaled inputs

    def __post_init__(self) -> None:
        coerce_fields(self)
        object.__setattr__(self, "radius", float(self.radius))
        object.__setattr__(self, "weights", frozen(self.weights))
        check_size(self.size, 1, self.inputs)
        require_range(tr("The number of columns"), self.columns, 1, self.size)
        if self.size % self.columns:
            raise refusal(
                "{size:,} units do not fill rows of {columns:,}. Change the number of columns.",
                size=self.size,
                columns=self.columns,
            )
        require_range(tr("The radius"), self.radius, 0, MAX_MAP_UNITS)
        require_choice(tr("The neighbourhood"), self.neighbourhood, NEIGHBOURHOODS)
        check_numbers(tr("A weight"), self.weights)
        if self.scaling is not None and self.scaling.offsets.shape != (self.inputs,):
            raise refusal("The scaling needs one offset and one scale for each input.")

    @property
    def size(self) -> int:
        return len(self.weights)

    @property
    def inputs(self) -> int:
        return int(self.weights.shape[1])

    @property
    def rows(self) -> int:
        return self.size // self.columns

    @property
    def parameters(self) -> int:
        return self.weights.size

    # The grid

    @property
    def places(self) -> Array:
        """The row and the column of each unit."""
        return _places(self.rows, self.columns)

    def apart(self, unit: int) -> Array:
        """How many rows and how many columns each unit is from this one."""
        places = self.places
        return np.asarray(np.abs(places - places[unit]))

    def h(self, unit: int, radius: float) -> Array:
        """Each unit's share in the move, when this one wins."""
        return NEIGHBOURHOODS[self.neighbourhood].h(self.apart(unit), radius)

    @cached_property
    def links(self) -> Indices:
        """A row for each pair of units that are side by side, or one above the other."""
        grid = np.arange(self.size).reshape(self.rows, self.columns)
        pairs = (grid[:, :-1], grid[:, 1:]), (grid[:-1], grid[1:])
        return np.vstack([np.column_stack([a.ravel(), b.ravel()]) for a, b in pairs])

    @cached_property
    def link_lengths(self) -> Array:
        """The distance between the prototypes of each of `links`: the U-matrix."""
        first, second = self.weights[self.links.T]
        return np.sqrt(squared_distances(first, second))

    # Inputs. Samples are rows here, as prototypes are.

    def prepare(self, raw: Array) -> Array:
        """Samples as the prototypes see them."""
        return floats(raw) if self.scaling is None else self.scaling(floats(raw).T).T

    def raw(self, prepared: Array) -> Array:
        """The inverse of `prepare`."""
        return prepared if self.scaling is None else self.scaling.undone(prepared.T).T

    @cached_property
    def prototypes(self) -> Array:
        """The weights in the inputs' own units."""
        return self.raw(self.weights)

    def nearest(self, raw: Array) -> tuple[Indices, Array]:
        """Each sample's winner, and its distance from that prototype."""
        winners, distances = np.empty(len(raw), np.intp), np.empty(len(raw))
        at_once = max(64, NUMBERS_AT_ONCE // (self.size + self.inputs))
        for start in range(0, len(raw), at_once):
            some = slice(start, start + at_once)
            x = self.prepare(raw[some])
            winners[some] = self._winners(x)
            distances[some] = np.sqrt(squared_distances(self.weights[winners[some]], x))
        return winners, distances

    @cached_property
    def _distinct(self) -> tuple[Indices, Array, Array]:
        """The first unit with each prototype, their centre, and the prototypes measured from it."""
        firsts = {row.tobytes(): unit for unit, row in reversed(list(enumerate(self.weights)))}
        units, centre = np.sort(list(firsts.values())), self.weights.mean(axis=0)
        return units, centre, self.weights[units] - centre

    def _winners(self, x: Array) -> Indices:
        """‖x − w‖² = ‖x‖² − 2x·w + ‖w‖² is far quicker, and settles all but the close calls."""
        units, centre, w = self._distinct
        centred, lengths = x - centre, np.einsum("ij,ij->i", w, w)
        scores = centred @ (-2 * w.T)
        scores += lengths
        found = scores.argmin(axis=1)
        noise = DOUBT * (np.einsum("ij,ij->i", centred, centred) + lengths.max())
        rivals = scores <= (scores[np.arange(len(x)), found] + noise)[:, None]
        for row in np.flatnonzero(np.count_nonzero(rivals, axis=1) > 1).tolist():
            close = np.flatnonzero(rivals[row])
            found[row] = close[winner(squared_distances(self.weights[units[close]], x[row]))]
        return np.asarray(units[found])


@lru_cache(maxsize=8)
def _places(rows: int, columns: int) -> Array:
    return frozen(np.column_stack(np.divmod(np.arange(rows * columns), columns)), np.intp)
