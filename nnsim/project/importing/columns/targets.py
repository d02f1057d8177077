"""Which columns are the target, where neither the user nor the format says."""

from math import isqrt

import numpy as np

from nnsim.language import tr
from nnsim.project.importing import vocabulary as words
from nnsim.project.importing.reading import Doubt
from nnsim.project.importing.table import Cells, Table

from .classes import FEW_CLASSES


def square_side(count: int) -> int:
    return side if count > 0 and (side := isqrt(count)) ** 2 == count else 0


def guess_targets(
    table: Table, keys: list[str], kinds: list[str], free: list[int], usable: list[int]
) -> tuple[list[int], list[Doubt]]:
    """The user has given the `free` columns no role, and the `usable` ones could be inputs."""
    named = _named_targets(keys, free, usable)
    rival: int | None
    if len(named) == 1 and (others := _likelier_targets(table, named[0], keys, usable)):
        guess, rival = others[-1], named[0]
    elif named or not usable:
        return named, []
    elif group := _one_hot_ending(table, usable):
        return group, []
    else:
        guess, rival = _target_by_position(table, keys, kinds, free, usable)
    if rival is None:
        return [guess], []
    text = tr(
        "{name}: the target could be {guess} or {rival}. Say which column it is.",
        name=table.name,
        guess=table.called(guess),
        rival=table.called(rival),
    )
    return [guess], [Doubt(text, "target")]


def guess_labels(
    table: Table, keys: list[str], kinds: list[str], free: list[int], usable: list[int]
) -> tuple[list[int], list[Doubt]]:
    """Where a target is optional, a column is taken from the inputs only if it is plainly one."""
    found, doubts = guess_targets(table, keys, kinds, free, usable)
    texts = [column for column in usable if kinds[column] == "category"]
    if len(found) == 1 and len(usable) > 1:
        is_named = keys[found[0]] in words.TARGET_NAMES - {"y"}
        beside_pixels = square_side(len(usable) - 1) >= 8
        if is_named or beside_pixels or found[0] in texts:
            return found, doubts
    return texts if len(texts) == 1 < len(usable) else [], []


def _likelier_targets(table: Table, named: int, keys: list[str], usable: list[int]) -> list[int]:
    """The other columns, if the one called "label" seems to hold a name for each row."""
    cells = table.columns[named]
    others = [column for column in usable if column != named]
    if keys[named] not in words.CLASS_NAMES or named in table.types or usable[-1:] == [named]:
        return []
    counting = cells.whole and cells.span[1] - cells.span[0] == len(cells) - 1
    unique = (cells.word_count or counting) and cells.variety >= 0.9 * len(cells) > 9
    # One pattern of bits for each letter is a table of classes, though none repeats.
    patterns = all(table.columns[column].variety <= 2 for column in others)
    return others if unique and not patterns else []


def _one_hot_ending(table: Table, usable: list[int]) -> list[int]:
    """The last columns, if they are one-hot. As inputs they would give the class away."""
    ones = np.zeros(len(table.columns[usable[-1]]))
    for count, column in enumerate(usable[:0:-1], start=1):
        cells = table.columns[column]
        if cells.word_count or not cells.whole or cells.span != (0, 1):
            break
        ones += cells.numbers
        if (ones > 1).any():
            break
        # In a table as short as a gate's, two columns are often one-hot by chance.
        if not (ones == 0).any() and count > 1 and (count > 2 or len(ones) > 16):
            return usable[-count:]
    return []


def _named_targets(keys: list[str], free: list[int], usable: list[int]) -> list[int]:
    last = usable[-1] if usable else None
    # In "label, x, y", y is a coordinate.
    coordinates = {"y"} if words.CLASS_NAMES & {keys[column] for column in free} else set()
    if last is not None and keys[last] in words.TARGET_NAMES - coordinates:
        return [last]
    outputs = words.OUTPUT_NAMES - ({"y"} if "x" in keys else set())
    for names in (words.CLASS_NAMES, outputs):
        if found := [column for column in free if keys[column] in names]:
            return found[-1:]
    if last is not None and (match := words.NUMBERED_TARGET.fullmatch(keys[last])):
        stems = [(c, words.NUMBERED_TARGET.fullmatch(keys[c])) for c in usable]
        found = [column for column, stem in stems if stem and stem[1] == match[1]]
        if len(found) < len(usable) and found == usable[-len(found) :]:
            return found
    others = [column for column in usable if not words.NUMBERED_INPUT.fullmatch(keys[column])]
    if len(others) == 1 and len(usable) > 2 and keys[others[0]]:
        return others
    if last is not None and words.is_quantity(keys[last]):
        return []
    return [column for column in usable if keys[column] in words.KIND_NAMES][-1:]


def _like_labels(cells: Cells, most: int = 10) -> bool:
    if cells.word_count > cells.number_count:
        return True
    return cells.whole and 2 <= cells.variety <= min(most, len(cells) / 2)


def _like_answers(cells: Cells) -> bool:
    """Yes and no, or a few whole numbers."""
    if cells.word_count:
        return {word.casefold() for word in cells.word_tally} <= words.POSITIVE | words.NEGATIVE
    return _like_labels(cells, FEW_CLASSES)


def _target_by_position(
    table: Table, keys: list[str], kinds: list[str], free: list[int], usable: list[int]
) -> tuple[int, int | None]:
    """The last column unless another stands out, and the column that could be it instead."""
    first, last = usable[0], usable[-1]
    columns = table.columns
    if square_side(len(usable) - 1) >= 8 and not any(keys[c].isalpha() for c in usable[1:-1]):
        # A picture's corner is nearly always background; its label is not.
        def evenness(column: int) -> float:
            counts = np.unique(columns[column].numbers, return_counts=True, equal_nan=False)[1]
            return 1 - counts.max() / len(table) if _like_labels(columns[column], 100) else 0

        if evenness(first) > 2 * evenness(last) and evenness(first) >= 0.4:
            return first, None
        if evenness(last) > 2 * evenness(first):
            return last, None
    for column in free[free.index(last) + 1 :]:
        lost = kinds[column] in ("free text", "mostly missing", "empty")
        padding = kinds[column] == "empty" and not keys[column]
        if lost and not padding and not words.NOTE.fullmatch(keys[column]):
            return last, column
    if last in table.types:
        return last, None
    named_first = keys[first] in words.FIRST_NAMES and _like_labels(columns[first], FEW_CLASSES)
    if named_first and first != last and not words.is_quantity(keys[last]):
        return (last, first) if _like_answers(columns[last]) else (first, None)
    texts = [column for column in usable if kinds[column] == "category"]
    if _like_labels(columns[last], FEW_CLASSES):
        # Letter recognition: a letter, and then nothing but small whole numbers.
        if texts == [first] != [last] and not table.header and columns[last].variety > 2:
            return first, last
        return last, None
    if words.is_quantity(keys[last]) or len(usable) < 3:
        return last, None
    if len(texts) == 1:
        return (last, texts[0]) if table.header else (texts[0], last)
    if not table.header and [c for c in usable[:50] if _like_labels(columns[c])] == [first]:
        return first, last
    return last, None
