"""libsvm and SVMlight: a label, and then index:value for each input that is not 0."""

import re
from array import array
from itertools import islice

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import quoted, refusal
from nnsim.language import tr
from nnsim.project.importing.progress import Progress, part
from nnsim.project.importing.spelling import as_name
from nnsim.project.importing.table import Table, check_size

from .arrays import array_table, cells_of_texts
from .patterns import filled_lines

_PAIR = re.compile(r"(0|[1-9][0-9]{0,8}):([-+]?(?:[0-9.]++(?:e[-+]?[0-9]++)?|nan|inf))", re.I)
_TIME = re.compile(r"[12]?[0-9]:[0-5][0-9]")
_FIRST_LINES = 50
_FIRST_VALUES = 20


def is_libsvm(lines: list[str]) -> bool:
    first = [values[:_FIRST_VALUES] for _, values in islice(filled_lines(lines), _FIRST_LINES)]
    # A line may be a label alone, if all its inputs are 0.
    with_inputs = [values for values in first if len(values) > 1 or ":" in values[0]]
    entries = [_label_and_pairs(values)[1] for values in with_inputs]
    sparse = [pairs for pairs in entries if pairs and all(map(_PAIR.fullmatch, pairs))]
    times = all(_TIME.fullmatch(pair) for pairs in sparse for pair in pairs)
    return len(sparse) > len(entries) / 2 and not times


def _label_and_pairs(values: list[str]) -> tuple[str, list[str]]:
    """The label, which a sample of no class lacks, and the pairs."""
    label, pairs = ("", values) if ":" in values[0] else (values[0], values[1:])
    return label, pairs[1:] if pairs and pairs[0].startswith("qid:") else pairs


def read_libsvm(name: str, lines: list[str], progress: Progress) -> Table:
    labels, numbers, counts = [], [], []
    indices, entries = array("i"), array("d")
    lowest, highest, queries = 1, 0, False
    for line, values in filled_lines(lines):
        progress(0.8 * line / len(lines))
        label, pairs = _label_and_pairs(values)
        queries = queries or any(value.startswith("qid:") for value in values[:2])
        inputs = _inputs(name, line, pairs)
        lowest = min(lowest, min(inputs, default=1))
        highest = max(highest, max(inputs, default=0))
        labels.append(label)
        numbers.append(line)
        counts.append(len(inputs))
        check_size(name, len(labels), highest + 1 - lowest)
        indices.extend(inputs)
        entries.extend(inputs.values())
    dense = np.zeros((len(labels), highest + 1 - lowest), order="F")
    dense[np.arange(len(labels)).repeat(counts), np.asarray(indices) - lowest] = entries
    table = _table(name, dense, labels, lowest, part(progress, 0.8, 1))
    table.lines, table.row_noun = np.array(numbers, dtype=np.intp), "line"
    if queries:
        table.remarks.append(tr("The query ids (qid) are not used."))
    return table


def _inputs(name: str, line: int, pairs: list[str]) -> dict[int, float]:
    inputs: dict[int, float] = {}
    for pair in pairs:
        match = _PAIR.fullmatch(pair)
        try:
            if match is None or int(match[1]) in inputs:
                raise ValueError
            inputs[int(match[1])] = float(match[2])
        except ValueError:
            raise refusal(
                "{name}, line {line}: {pair} is not a new index and its value, such as 3:0.5. "
                "Correct it.",
                name=name,
                line=line,
                pair=quoted(pair),
            ) from None
    return inputs


def _table(name: str, inputs: Array, labels: list[str], lowest: int, progress: Progress) -> Table:
    """Its columns are named by their indices, so that a test file may have fewer or more."""
    header = [f"x{lowest + column}" for column in range(inputs.shape[1])]
    if not any("," in label for label in labels):
        table = array_table(name, inputs, np.zeros(len(labels)), progress)
        table.columns[-1] = cells_of_texts(labels)
        table.header, table.sparse = [*header, "y"], ("x",)
        return table
    sets = [set(filter(None, label.split(","))) for label in labels]
    classes = sorted(set().union(*sets), key=lambda label: (len(label), label))
    check_size(name, len(labels), len(header) + len(classes))
    places = {label: place for place, label in enumerate(classes)}
    targets = np.zeros((len(labels), len(classes)), dtype=np.uint8)
    for row, labelled in enumerate(sets):
        targets[row, [places[label] for label in labelled]] = 1
    table = array_table(name, inputs, targets, progress)
    header += [as_name(f"y={label}") for label in classes]
    table.header, table.sparse = header, ("x", "y=")
    table.remarks.append(tr("A sample may have several labels, so each label has an output."))
    return table
