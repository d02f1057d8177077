"""FANN's training data: the numbers of patterns, inputs and outputs, and then each pattern."""

import re
from itertools import islice

from nnsim.language import tr
from nnsim.project.importing.progress import Progress
from nnsim.project.importing.spelling import is_number
from nnsim.project.importing.table import Table

from .patterns import filled_lines, pattern_table

_SIZES = re.compile(r"([1-9][0-9]{0,8}) ([1-9][0-9]{0,8}) ([1-9][0-9]{0,8})")
_FIRST_LINES = 20


def _header(lines: list[str]) -> tuple[int, tuple[int, int, int]] | None:
    """Its line and its sizes, if the first numbers in the file could be those."""
    for line, values in islice(filled_lines(lines), _FIRST_LINES):
        if is_number(values[0]):
            match = _SIZES.fullmatch(" ".join(values))
            return match and (line, (int(match[1]), int(match[2]), int(match[3])))
    return None


def is_fann(lines: list[str]) -> bool:
    """A plain table of three columns can start the same way, so the rest must fit the sizes."""
    if not (header := _header(lines)):
        return False
    start, (count, inputs, outputs) = header
    lengths = [len(values) for _, values in filled_lines(lines, start)]
    as_stated = sum(lengths) == count * (inputs + outputs)
    first = lengths[:_FIRST_LINES]
    if first.count(3) == len(first):
        titled = next(filled_lines(lines))[0] < start
        in_threes = inputs + outputs == 3 or inputs == outputs == 3
        return as_stated and in_threes and count > 1 and not titled
    return as_stated or first[:2] in ([inputs, outputs], [inputs + outputs] * 2)


def read_fann(name: str, lines: list[str], progress: Progress) -> Table:
    header = _header(lines)
    assert header is not None
    start, sizes = header
    table = pattern_table(name, filled_lines(lines, start), sizes, progress)
    table.remarks.append(
        tr("Line {line} is read as FANN's numbers of patterns, inputs and outputs.", line=start)
    )
    return table
