"""Capital letters as patterns."""

import numpy as np

from nnsim.core.arrays import Flags
from nnsim.core.errors import quoted, refusal

ROWS, COLUMNS = 7, 5

_LETTERS = {
    "A": ".###. #...# #...# ##### #...# #...# #...#",
    "B": "####. #...# #...# ####. #...# #...# ####.",
    "C": ".#### #.... #.... #.... #.... #.... .####",
    "D": "###.. #..#. #...# #...# #...# #..#. ###..",
    "E": "##### #.... #.... ###.. #.... #.... #####",
    "F": "##### #.... #.... ###.. #.... #.... #....",
    "G": ".#### #.... #.... #..## #...# #...# .###.",
    "H": "#...# #...# #...# ##### #...# #...# #...#",
    "I": ".###. ..#.. ..#.. ..#.. ..#.. ..#.. .###.",
    "J": "....# ....# ....# ....# ....# #...# .###.",
    "K": "#...# #..#. #.#.. ##... #.#.. #..#. #...#",
    "L": "#.... #.... #.... #.... #.... #.... #####",
    "M": "#...# ##.## #.#.# #...# #...# #...# #...#",
    "N": "#...# ##..# ##..# #.#.# #..## #..## #...#",
    "O": ".###. #...# #...# #...# #...# #...# .###.",
    "P": "####. #...# #...# ####. #.... #.... #....",
    "Q": ".###. #...# #...# #...# #.#.# #..#. .##.#",
    "R": "####. #...# #...# ####. #..#. #...# #...#",
    "S": ".#### #.... #.... .###. ....# ....# ####.",
    "T": "##### ..#.. ..#.. ..#.. ..#.. ..#.. ..#..",
    "U": "#...# #...# #...# #...# #...# #...# .###.",
    "V": "#...# #...# #...# .#.#. .#.#. ..#.. ..#..",
    "W": "#...# #...# #...# #.#.# #.#.# ##.## #...#",
    "X": "#...# .#.#. .#.#. ..#.. .#.#. .#.#. #...#",
    "Y": "#...# #...# .#.#. ..#.. ..#.. ..#.. ..#..",
    "Z": "##### ....# ...#. ..#.. .#... #.... #####",
}


def resampled(grid: Flags, rows: int, columns: int) -> Flags:
    """Each cell takes the value under its middle; the last two axes are the grid's."""
    down, across = (
        ((np.arange(new) + 0.5) * old / new).astype(np.intp)
        for new, old in zip((rows, columns), grid.shape[-2:], strict=True)
    )
    return grid[..., down, :][..., across]


def letter(name: str, rows: int, columns: int) -> Flags:
    if name.upper() not in _LETTERS:
        raise refusal("{name} is not a letter from A to Z.", name=quoted(name))
    if rows < ROWS or columns < COLUMNS:
        raise refusal(
            "Letters need a grid of at least {rows} rows and {columns} columns.",
            rows=ROWS,
            columns=COLUMNS,
        )
    grid = np.array([list(row) for row in _LETTERS[name.upper()].split()]) == "#"
    return resampled(grid, rows, columns).ravel()
