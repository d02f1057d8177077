"""Reading a source with the user's choices, and deciding the rest."""

from dataclasses import replace

import numpy as np

from nnsim.core.arrays import Flags
from nnsim.core.errors import NnsimError, refusal
from nnsim.language import tr
from nnsim.project.importing.columns.roles import ColumnPlan, make_plan
from nnsim.project.importing.samples.assembly import assemble, require_columns
from nnsim.project.importing.samples.gaps import settle_gaps
from nnsim.project.importing.samples.series import assemble_series
from nnsim.project.importing.samples.subsets import Subset, matched
from nnsim.text.precision import editable

from .progress import Progress, part, watched
from .reading import ChoiceError, Choices, Column, Doubt, Reading, Row
from .source import LAYOUT, Source
from .spelling import shortened
from .table import Table

_PREVIEW_ROWS = 50
_PREVIEW_DROPPED = 5
_PREVIEW_COLUMNS = 200
_MOST_REMARKS = 30
_UNDECIDED = Choices()


def understand(
    source: Source,
    choices: Choices = _UNDECIDED,
    test: Source | None = None,
    progress: Progress | None = None,
) -> Reading:
    """A fault that other choices might mend is not raised, but put in the reading's `problem`."""
    reading = Reading(choices)
    with watched(progress, source.name) as tell:
        try:
            _read(source, choices, test, reading, tell)
        except ChoiceError as error:
            reading.problem, reading.remedy, reading.stray = str(error), error.choice, error.stray
        except NnsimError as error:
            reading.problem = str(error)
    unsettled = [doubt for doubt in reading.doubts if getattr(choices, doubt.choice) is None]
    # Keep the first doubt about each choice.
    reading.doubts = list({doubt.choice: doubt for doubt in reversed(unsettled)}.values())[::-1]
    if (more := len(reading.remarks) - _MOST_REMARKS) > 1:
        reading.remarks[_MOST_REMARKS:] = [tr("There are {more:,} more remarks.", more=more)]
    return reading


def _read(
    source: Source, choices: Choices, test: Source | None, reading: Reading, progress: Progress
) -> None:
    table, *tests = source.tables(choices, part(progress, 0, 0.65 if test else 0.8))
    table = table.with_gaps(choices.gaps)
    reading.choices = replace(choices, **{key: getattr(table.choices, key) for key in LAYOUT})
    reading.remarks += table.remarks
    plan = make_plan(table, choices, part(progress, 0.65 if test else 0.8, 0.7 if test else 0.85))
    used = plan.having("input", "category", "target")
    if choices.window is not None:
        used += [column for column in plan.times if column not in used]
    subsets = [Subset.of(table, {column: column for column in used})]
    if not len(table):
        plan.remarks.clear()
    _describe(subsets[0], plan, reading)
    _require_rows(table)
    if plan.problem:
        raise NnsimError(plan.problem)
    if test:
        if tests:
            reading.remarks.append(tr("The test set inside {name} is left out.", name=source.name))
        tests = [_test_table(test, table, choices, part(progress, 0.7, 0.85))]
    for other in tests:
        _require_rows(other)
        subsets.append(subset := matched(table, other.with_gaps(choices.gaps), used))
        reading.doubts += [doubt for doubt in _doubts(subset) if doubt.choice != "sheet"]
        reading.remarks += [f"{other.name}: {remark}" for remark in subset.table.remarks]
    if choices.window is not None:
        assemble_series(subsets, plan, choices.window, reading)
        return
    require_columns(table, plan, "separator" in source.options, choices.labels_only)
    subsets = settle_gaps(subsets, plan, reading)
    if reading.dropped:  # the preview shows which
        reading.preview = _preview(table, subsets[0].dropped)
    assemble(subsets, plan, reading, part(progress, 0.85, 1))


def _require_rows(table: Table) -> None:
    if table.problem:
        raise NnsimError(table.problem)
    if not len(table):
        raise refusal(
            "{name} has names but no samples. Add rows below the header.", name=table.name
        )


def _test_table(test: Source, train: Table, choices: Choices, progress: Progress) -> Table:
    """Its layout is guessed afresh. If it does not match `train`, the user's choices are tried."""
    sheet = choices.sheet if choices.sheet in test.sheets else None
    transposed = train.choices.transposed
    shared = Choices(sheet=sheet, decimal_comma=choices.decimal_comma, transposed=transposed)
    table = test.tables(shared, progress)[-1]
    doubted = {doubt.choice for doubt in (*table.doubts, *table.column_doubts.values())}
    if "header" in doubted and choices.header is not None:
        table = test.tables(replace(shared, header=choices.header), progress)[-1]
    if not _alike(table, train):
        chosen = {key: getattr(choices, key) for key in ("separator", "skip", "header")}
        try:
            other = test.tables(replace(shared, **chosen), progress)[-1]
        except NnsimError:
            return table
        if _alike(other, train):
            return other
    return table


def _alike(test: Table, train: Table) -> bool:
    if test.header and train.header:
        return not test.problem and set(test.names) == set(train.names)
    return not test.problem and len(test.columns) == len(train.columns)


def _doubts(subset: Subset) -> list[Doubt]:
    table = subset.table
    found = [table.column_doubts.get(column) for column in subset.columns.values()]
    return [*table.doubts, *filter(None, found)]


def _describe(subset: Subset, plan: ColumnPlan, reading: Reading) -> None:
    table, targets = subset.table, plan.having("target")
    reading.targets = [table.names[column] for column in targets]
    mixed = 0 < len(plan.classes) < len(targets)
    classes = None if mixed else bool(plan.classes)
    roles, target = dict(enumerate(plan.roles)), reading.targets or None
    reading.choices = replace(reading.choices, target=target, roles=roles, classes=classes)
    reading.columns = list(map(Column, table.names, plan.roles, plan.notes))
    reading.could_be_series = plan.could_be_series
    reading.length = len(table)
    reading.remarks += plan.remarks
    reading.doubts += [*_doubts(subset), *plan.doubts]
    reading.preview = _preview(table, subset.dropped)


def _preview(table: Table, dropped: Flags) -> list[Row]:
    later = np.flatnonzero(dropped[_PREVIEW_ROWS:])[:_PREVIEW_DROPPED] + _PREVIEW_ROWS
    shown = table.columns[:_PREVIEW_COLUMNS]
    preview = []
    for row in (*range(min(len(table), _PREVIEW_ROWS)), *later.tolist()):
        texts = [shortened(cells.text(row, editable), 80) for cells in shown]
        gaps = frozenset(c for c, cells in enumerate(shown) if cells.gap_count and cells.gaps[row])
        preview.append(Row(int(table.lines[row]), texts, bool(dropped[row]), gaps))
    return preview
