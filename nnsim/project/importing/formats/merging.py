"""Merged cells. A sheet stores their value once, but it holds for every cell that they cover."""

from collections.abc import Sequence

from .sheet_size import Merge, check_span


def fill_merged(
    name: str, rows: list[str], corner: tuple[int, int], merges: Sequence[Merge]
) -> None:
    """Fill in `rows`, whose cells are separated by tabs and start at `corner` of the sheet."""
    split_rows: dict[int, list[str]] = {}
    is_title: dict[int, bool] = {}  # the row has one value, such as a title or a note
    covered = 0
    for (top, left), (bottom, right) in merges:
        down = range(top - corner[0], min(bottom - corner[0] + 1, len(rows)))
        if not down or down.start < 0 or left < corner[1]:
            continue
        for row in down:
            if row not in split_rows:
                split_rows[row] = rows[row].split("\t")
                is_title[row] = sum(map(bool, split_rows[row])) == 1
        first = split_rows[down.start]
        across = range(left - corner[1], min(right - corner[1] + 1, len(first)))
        check_span(name, covered := covered + len(down) * max(1, len(across)))
        if across:
            across = across[:1] if is_title[down.start] else across
            for row in down:
                split_rows[row][across.start : across.stop] = [first[across.start]] * len(across)
    for row, cells in split_rows.items():
        rows[row] = "\t".join(cells)
