"""Orange's headers, which state each column's type and role: in three rows, or as in cD#iris."""

import re

from nnsim.project.importing.reading import Choices
from nnsim.project.importing.spelling import is_number, tidy

from .grid import Grid
from .layout import COMMENT, GridLayout, drop_footer
from .parsing import must_stay_text

MISSING = frozenset({"", "?", ".", "~", "NA", "nan"})
_TYPES = {
    **dict.fromkeys(("c", "continuous", "n", "numeric"), "number"),
    **dict.fromkeys(("d", "discrete", "categorical"), "label"),
    **dict.fromkeys(("s", "string", "text"), "text"),
    **dict.fromkeys(("t", "time"), "date"),
}
_ROLES = {
    **dict.fromkeys(("i", "ignore", "m", "meta"), "set aside"),
    **dict.fromkeys(("w", "weight"), "weights"),
    **dict.fromkeys(("c", "class", "multiclass"), "target"),
}
_PREFIXED = re.compile(r"([cimw][CNDST]?|[CNDST][cimw]?)#(\S.*)")
_TITLE_ROWS = 5


def orange_layout(grid: Grid, choices: Choices) -> GridLayout | None:
    """None if the grid has no such header."""
    if choices.header is False or choices.transposed:
        return None
    rows = [index for index, line in enumerate(grid.lines) if line > (choices.skip or 0)]
    for top in range(min(len(rows) - 1, _TITLE_ROWS if choices.skip is None else 1)):
        names = grid.cells(rows[top])
        if any(map(is_number, names)) and top:
            break
        if layout := _three_rows(grid, rows[top:]) or _prefixed(grid, rows[top:]):
            layout.left_out = list(range(rows[top]))
            _finish(grid, layout)
            return layout
    return None


def _prefixed(grid: Grid, rows: list[int]) -> GridLayout | None:
    names = grid.cells(rows[0])
    matches = [_PREFIXED.fullmatch(name) for name in names]
    if not any(matches):
        return None
    prefixes = [match[1] if match else "" for match in matches]
    names = [match[2] if match else name for match, name in zip(matches, names, strict=True)]
    types = [prefix.strip("cimw").lower() for prefix in prefixes]
    flags = [prefix.strip("CNDST") for prefix in prefixes]
    return _layout(grid, rows[0], rows[1:], names, types, flags)


def _three_rows(grid: Grid, rows: list[int]) -> GridLayout | None:
    """The row of types or the row of flags may be blank, and then the grid lacks it."""
    names, second, third = ([*map(grid.cells, rows[:3]), []])[:3]
    if any(second[len(names) :]) or sum(map(bool, names)) < sum(map(bool, second)):
        return None
    if "class" in second and _are_flags(second) and second.count("") >= len(names) / 2:
        return _layout(grid, rows[0], rows[2:], names, [], second)
    typed = [cell for cell in second if cell in _TYPES]
    if "class" in third and len(typed) > len(second) / 2:
        return _layout(grid, rows[0], rows[3:], names, second, third)
    if not all(not cell or _type(cell) for cell in second):
        return None
    # A sample can be all letters too, but it has no empty cell.
    unlike_samples = "" in third or len(third) < len(names) or any(x[1:] for x in typed + third)
    if third and _are_flags(third) and (typed or "class" in third) and unlike_samples:
        return _layout(grid, rows[0], rows[3:], names, second, third)
    below = [cell for kind, cell in zip(second, third, strict=False) if kind in ("c", "continuous")]
    confirmed = any(map(is_number, below)) and all(is_number(x) or x in MISSING for x in below)
    blank = len(rows) > 2 and grid.lines[rows[2]] - grid.lines[rows[1]] == 2
    blank = blank and grid.lines[rows[1]] - grid.lines[rows[0]] == 1
    if len(typed) > len(second) / 2 and (confirmed or blank or "discrete" in typed):
        return _layout(grid, rows[0], rows[2:], names, second, [])
    return None


def _type(cell: str) -> str | None:
    """It may also be given as a list of labels."""
    return _TYPES.get(cell, "label" if " " in cell else None)


def _flags(cell: str) -> list[str]:
    """Without notes such as unit=cm."""
    return [flag for flag in re.split(r"(?<!\\) +", cell) if flag and "=" not in flag[1:]]


def _are_flags(cells: list[str]) -> bool:
    return all(flag in _ROLES for cell in cells for flag in _flags(cell))


def _layout(
    grid: Grid, top: int, body: list[int], names: list[str], types: list[str], flags: list[str]
) -> GridLayout:
    header = [tidy(name) for name in names]
    # Orange takes the cells that a row leaves off its end as missing.
    layout = GridLayout(grid.lines[top] - 1, len(names), 1, header, body, [top], [])
    for column, cell in enumerate(types[: len(names)]):
        if kind := _type(cell):
            layout.types[column] = kind
            layout.roles[column] = "set aside" if kind == "text" else "input"
    for column, cell in enumerate(flags[: len(names)]):
        if given := [role for flag, role in _ROLES.items() if flag in _flags(cell)]:
            layout.roles[column] = given[0]
    return layout


def _finish(grid: Grid, layout: GridLayout) -> None:
    """Leave out comments and totals, and find the labels that must be kept as text."""
    labels: dict[int, set[str]] = {c: set() for c, kind in layout.types.items() if kind == "label"}
    samples = []
    for index in layout.body:
        cells = grid.cells(index)
        if COMMENT.match(cells[0]) and not any(cells[1:]):
            layout.left_out.append(index)
            continue
        samples.append(index)
        for column, seen in labels.items():
            seen.update(cells[column : column + 1])
    layout.body = samples
    if samples:
        drop_footer(grid, layout)
        layout.left_out += layout.explained
    layout.text_columns = [c for c, seen in labels.items() if must_stay_text(seen - MISSING)]
