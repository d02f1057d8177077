"""Whether a target of numbers is classes or a quantity, where the format does not say."""

import numpy as np

from nnsim.language import tr
from nnsim.project.importing import vocabulary as words
from nnsim.project.importing.reading import Doubt
from nnsim.project.importing.table import Table

FEW_CLASSES = 20


def numbers_are_classes(
    table: Table, column: int, key: str, pictures: bool
) -> tuple[bool, Doubt | None]:
    cells = table.columns[column]
    values, counts = np.unique(cells.present, return_counts=True)
    if len(values) == 2 and not words.is_quantity(key):
        return cells.whole or bool(counts.min() > 1), None
    if not cells.whole or len(values) < 2 or cells.unit:
        return False, None
    few = len(values) <= FEW_CLASSES
    numbered = values[0] in (-1, 0, 1) and float(values[-1]) - values[0] <= 1.25 * len(values)
    if pictures and len(values) <= 100:
        return True, None
    if key in words.CLASS_NAMES | words.KIND_NAMES | words.FIRST_NAMES:
        # Despite such a name, values that hardly repeat are no classes, unless they run 0, 1, 2…
        scattered = len(values) > counts.sum() / 2 or (not few and (counts == 1).mean() > 1 / 3)
        if not scattered or (few and numbered):
            return True, None
    if words.is_quantity(key) or len(values) > 0.75 * counts.sum():
        return False, None
    # Counts thin out towards their largest values; classes are of like sizes.
    guess = bool(numbered and counts[-1] >= counts.max() / 5)
    if not few and not (guess and counts.min() >= 5 and table.roles.get(column) == "target"):
        return False, None
    if guess and len(values) <= 10:
        return True, None
    text = tr(
        "{name}: {called} has {count} whole numbers from {values:g} to {highest:g}, which could "
        "be classes or a quantity. Say which.",
        name=table.name,
        called=table.called(column),
        count=len(values),
        values=values[0],
        highest=values[-1],
    )
    return guess, Doubt(text, "classes")
