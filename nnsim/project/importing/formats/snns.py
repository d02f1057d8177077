"""The pattern files of SNNS and JavaNNS."""

import re
from collections.abc import Iterator
from itertools import islice
from math import prod

from nnsim.core.errors import refusal
from nnsim.language import tr
from nnsim.project.importing.progress import Progress
from nnsim.project.importing.reading import Doubt
from nnsim.project.importing.spelling import is_number
from nnsim.project.importing.table import Table

from .patterns import Line, filled_lines, pattern_table

_FIRST_LINES = 30
_START = re.compile(r"snns (pattern definition|result) file|no\. ?of patterns ?:", re.IGNORECASE)
_SHAPE = re.compile(r"\[([ 0-9]{1,50})\]")


def is_snns(lines: list[str]) -> bool:
    first = islice(filled_lines(lines), _FIRST_LINES)
    return any(_START.match(" ".join(values[:5])) for _, values in first)


def read_snns(name: str, lines: list[str], progress: Progress) -> Table:
    header, start = _header(lines)
    if "startpattern" in header:
        raise refusal("{name} holds a network's results. Open its pattern file instead.", name=name)
    count = _stated(name, header, "patterns")
    inputs = _stated(name, header, "inputunits")
    outputs = _stated(name, header, "outputunits")
    classes = _stated(name, header, "classes")
    input_sides = _stated(name, header, "variableinputdimensions")
    output_sides = _stated(name, header, "variableoutputdimensions")
    # A pattern of variable size starts its inputs, or its outputs, with their shape: [ 8 8 ].
    shapes = _shapes(name, lines, start, bool(input_sides) + bool(output_sides))
    image = shapes[0] if input_sides and inputs == 1 else ()
    inputs *= prod(shapes[0]) if input_sides else 1
    outputs *= prod(shapes[-1]) if output_sides else 1
    body = _without_shapes(lines, start) if shapes else filled_lines(lines, start)
    table = pattern_table(name, body, (count, inputs, outputs), progress, named=classes > 0)
    if len(image) == 2:
        table.image = image[0], image[1]
    if not outputs and not classes:
        text = tr("{name} has no outputs. Say which column is to be the target.", name=name)
        table.doubts.append(Doubt(text, "target"))
    if "remapfunction" in header:
        table.remarks.append(tr("The remap function is not used: the outputs are as written."))
    if "classredistribution" in header:
        table.remarks.append(tr("The class redistribution is not used: each pattern counts once."))
    return table


def _header(lines: list[str]) -> tuple[dict[str, str], int]:
    """Its facts, by keys such as inputunits, and how many lines it takes."""
    header: dict[str, str] = {}
    start = 0
    for line, values in islice(filled_lines(lines), _FIRST_LINES):
        if header and (is_number(values[0]) or values[0].startswith("[")):
            break
        key, colon, value = " ".join(values).partition(":")
        if colon and not key.lower().startswith("generated"):
            header[re.sub("[^a-z]", "", key.lower()).removeprefix("noof")] = value.strip()
            start = line
    return header, start


def _stated(name: str, header: dict[str, str], key: str) -> int:
    if not re.fullmatch("[0-9]{1,9}", text := header.get(key, "0")):
        raise refusal(
            '{name}: each "No. of" line needs a whole number. Correct its header.', name=name
        )
    return int(text)


def _shapes(name: str, lines: list[str], start: int, each: int) -> list[tuple[int, ...]]:
    """Those of the first pattern, which has `each` of them. The others must have the same."""
    first: list[tuple[int, ...]] = []
    seen = 0
    for line, values in filled_lines(lines, start) if each else ():
        for text in _SHAPE.findall(" ".join(values)):
            shape = tuple(map(int, text.split()))
            if seen < each:
                first.append(shape)
            elif shape != first[seen % each]:
                raise refusal(
                    "{name}, line {line}: this pattern's size is not the first one's. Give "
                    "them all one size.",
                    name=name,
                    line=line,
                )
            seen += 1
    if seen < each:
        raise refusal(
            "{name} states variable dimensions, but its patterns give none. Put them above "
            "each pattern, as in [ 8 8 ].",
            name=name,
        )
    return first


def _without_shapes(lines: list[str], start: int) -> Iterator[Line]:
    for line, values in filled_lines(lines, start):
        if rest := _SHAPE.sub(" ", " ".join(values)).split():
            yield line, rest
