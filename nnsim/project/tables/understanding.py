"""Reading a source with the user's choices, and deciding the rest."""

from dataclasses import replace

import numpy as np

from nnsim.core.errors import NnsimError
from nnsim.language import tr

from ..notation import counted, listed, noun_for
from .assembly import Share, assemble, matched
from .progress import Progress, part, watched
from .reading import Choices, Column, Doubt, Reading, Row
from .roles import Plan, make_plan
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
    """What another choice might mend is the reading's `problem`, not an exception."""
    reading = Reading(choices)
    with watched(progress, source.name) as tell:
        try:
            _read(source, choices, test, reading, tell)
        except NnsimError as error:
            reading.problem = str(error)
    unsettled = [doubt for doubt in reading.doubts if getattr(choices, doubt.choice) is None]
    reading.doubts = list({doubt.choice: doubt for doubt in reversed(unsettled)}.values())[::-1]
    if (more := len(reading.remarks) - _MOST_REMARKS) > 1:
        reading.remarks[_MOST_REMARKS:] = [tr("There are {more:,} more remarks.", more=more)]
    return reading


def _read(
    source: Source, choices: Choices, test: Source | None, reading: Reading, progress: Progress
) -> None:
    table, *tests = source.tables(choices, part(progress, 0, 0.65 if test else 0.8))
    reading.choices = replace(choices, **{key: getattr(table.choices, key) for key in LAYOUT})
    reading.skipped = list(table.skipped)
    reading.remarks += table.remarks
    plan = make_plan(table, choices, part(progress, 0.65 if test else 0.8, 0.7 if test else 0.85))
    used = plan.having("input", "category", "target")
    shares = [Share.of(table, {column: column for column in used})]
    if not len(table):
        plan.remarks.clear()
    _describe(shares[0], plan, reading)
    _require_rows(table)
    if plan.problem:
        raise NnsimError(plan.problem)
    if test:
        reading.remarks += [tr("The test set inside {name} is left out.", name=source.name)] * len(
            tests
        )
        tests = [_test_table(test, table, choices, part(progress, 0.7, 0.85))]
    for other in tests:
        _require_rows(other)
        shares.append(matched(table, other, used))
        reading.doubts += [doubt for doubt in _doubts(shares[1]) if doubt.choice != "sheet"]
        reading.remarks += [f"{other.name}: {remark}" for remark in other.remarks]
    _count_dropped(shares, reading)
    assemble(shares, plan, reading, part(progress, 0.85, 1))


def _require_rows(table: Table) -> None:
    if table.problem:
        raise NnsimError(table.problem)
    if not len(table):
        raise NnsimError(
            tr("{name} has names but no samples. Add rows below the header.", name=table.name)
        )


def _test_table(test: Source, train: Table, choices: Choices, progress: Progress) -> Table:
    """Its separator, title and header are its own, unless the user has settled a doubt."""
    shared = Choices(decimal_comma=choices.decimal_comma, transposed=train.choices.transposed)
    table = test.tables(shared, progress)[-1]
    doubted = {doubt.choice for doubt in (*table.doubts, *table.column_doubts.values())}
    if "header" in doubted and choices.header is not None:
        table = test.tables(replace(shared, header=choices.header), progress)[-1]
    return table


def _doubts(share: Share) -> list[Doubt]:
    table = share.table
    found = [table.column_doubts.get(column) for column in share.columns.values()]
    return [*table.doubts, *filter(None, found)]


def _describe(share: Share, plan: Plan, reading: Reading) -> None:
    table = share.table
    targets = [table.names[column] for column in plan.having("target")]
    reading.target = listed(targets) if targets else ""
    reading.choices = replace(
        reading.choices,
        target=targets[0] if targets else None,
        roles=dict(enumerate(plan.roles)),
        classes=plan.classes,
    )
    reading.columns = list(map(Column, table.names, plan.roles, plan.notes))
    reading.remarks += plan.remarks
    reading.doubts += [*_doubts(share), *plan.doubts]
    later = np.flatnonzero(share.dropped[_PREVIEW_ROWS:])[:_PREVIEW_DROPPED] + _PREVIEW_ROWS
    shown = table.columns[:_PREVIEW_COLUMNS]
    for row in (*range(min(len(table), _PREVIEW_ROWS)), *later.tolist()):
        cells = [shortened(column.text(row), 80) for column in shown]
        reading.preview.append(Row(int(table.lines[row]), cells, bool(share.dropped[row])))


def _count_dropped(shares: list[Share], reading: Reading) -> None:
    for share in shares:
        table = share.table
        if count := int(share.dropped.sum()):
            reading.dropped += count
            lines = listed(map(str, table.lines[share.dropped].tolist()))
            where = f"{table.name}, " * (len(shares) > 1) + noun_for(count, table.row_noun)
            remark = (
                tr("{rows} with a missing cell were dropped ({where}).")
                if count > 1
                else tr("{rows} with a missing cell was dropped ({where}).")
            )
            reading.remarks.insert(
                0, remark.format(rows=counted(count, "row"), where=f"{where} {lines}")
            )
