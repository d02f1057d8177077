"""From tables and a plan for their columns to Data."""

from dataclasses import dataclass

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices
from nnsim.core.data import Data, Names
from nnsim.core.errors import NnsimError, quoted
from nnsim.core.limits import MAX_WIDTH
from nnsim.language import tr

from ..notation import counted, listed
from .labels import Labels, find_labels
from .progress import Progress, tracked
from .reading import Reading
from .roles import Plan
from .spelling import written
from .table import Numbers, Table, check_size

_CODES_FOR_MISSING = (-999, -9999, -99999)


@dataclass(frozen=True)
class Share:
    """The training table or the test table."""

    table: Table
    columns: dict[int, int]  # from the training table's used columns to this one's
    dropped: Flags

    @classmethod
    def of(cls, table: Table, columns: dict[int, int]) -> "Share":
        dropped = np.zeros(len(table), dtype=np.bool_)
        dropped[table.short] = True
        for column in columns.values():
            if table.columns[column].gap_count:
                dropped |= table.columns[column].gaps
        return cls(table, columns, dropped)

    @property
    def rows(self) -> Indices:
        return np.flatnonzero(~self.dropped)

    def numbers(self, column: int, advice: str) -> Numbers:
        column = self.columns[column]
        cells = self.table.columns[column]
        if cells.word_count:
            row = int(cells.word_rows[0])
            raise NnsimError(
                tr(
                    "{place}: {text} is not a number. {advice}",
                    place=self.table.place(row, column),
                    text=quoted(cells.text(row)),
                    advice=advice,
                )
            )
        return cells.numbers[~self.dropped] if self.dropped.any() else cells.numbers


def matched(train: Table, test: Table, used: list[int]) -> Share:
    """The test table's columns: by name if both have names, else by place."""
    if train.header and test.header:
        places = {name.casefold(): c for c, name in enumerate(test.names)}
        places |= {name: c for c, name in enumerate(test.names)}
        columns = {}
        for column in used:
            name = train.names[column]
            if (place := places.get(name, places.get(name.casefold()))) is None:
                raise NnsimError(
                    tr(
                        "{name} has no {called}, which {training} has. Give the test set the same "
                        "columns.",
                        name=test.name,
                        called=train.called(column),
                        training=train.name,
                    )
                )
            columns[column] = place
    elif len(test.columns) == len(train.columns):
        columns = {column: column for column in used}
    else:
        raise NnsimError(
            tr(
                "{name} has {columns}, but {training} has {count:,}. Give the test set the same "
                "columns.",
                name=test.name,
                columns=counted(len(test.columns), "column"),
                training=train.name,
                count=len(train.columns),
            )
        )
    for column, place in columns.items():
        if train.columns[column].unit != test.columns[place].unit:
            raise NnsimError(
                tr(
                    "{name} and {training} write {called} with different units. Write both the "
                    "same way.",
                    name=test.name,
                    training=train.name,
                    called=train.called(column),
                )
            )
    if train.image and test.image and train.image != test.image:
        raise NnsimError(
            tr("{name} has images of another shape. Use a matching test set.", name=test.name)
        )
    return Share.of(test, columns)


def assemble(shares: list[Share], plan: Plan, reading: Reading, progress: Progress) -> None:
    """Fill in the reading's data, and what is to be said about it."""
    table = shares[0].table
    _check(shares, plan)
    targets, target_names, classes = _targets(shares, plan, reading)
    inputs = _inputs(shares, plan, targets.shape[1], reading, progress)
    # Read-only arrays are shared with Data, not copied.
    inputs.flags.writeable = targets.flags.writeable = False
    named = table.header or plan.having("category")
    start = len(shares[0].rows)
    reading.data = Data(
        inputs,
        targets,
        names=Names(tuple(reading.inputs) if named else (), target_names, classes),
        image=plan.image,
        test_rows=(start, len(inputs)) if len(shares) > 1 else None,
    )
    if plan.image:
        reading.remarks.append(
            tr(
                "The inputs are pictures of {rows}×{columns} pixels.",
                rows=plan.image[0],
                columns=plan.image[1],
            )
        )
    if len(shares) > 1:
        reading.remarks.append(
            tr(
                "The test set is {rows} from {name}.",
                rows=counted(len(inputs) - start, "row"),
                name=shares[1].table.name,
            )
        )


def _check(shares: list[Share], plan: Plan) -> None:
    name = shares[0].table.name
    if len(plan.roles) < 2:
        raise NnsimError(
            tr(
                "{name} has only one column, but needs an input and a target. Check the separator.",
                name=name,
            )
        )
    if not plan.having("target"):
        raise NnsimError(tr("{name}: no column is the target. Choose one.", name=name))
    if not plan.having("input", "category"):
        raise NnsimError(tr("{name}: no column is an input. Choose at least one.", name=name))
    for share in shares:
        if share.dropped.all():
            table = share.table
            worst = max(share.columns.values(), key=lambda c: table.columns[c].gap_count)
            raise NnsimError(
                tr(
                    "{name}: every row has a missing cell, most often in {called}. Fill it in, "
                    "or leave that column out.",
                    name=table.name,
                    called=table.called(worst),
                )
            )


def _places(shares: list[Share], labels: Labels, column: int) -> Indices:
    return np.concatenate([labels.of(s.table, s.columns[column], s.rows) for s in shares])


def _numbers(shares: list[Share], column: int, advice: str, reading: Reading) -> Numbers:
    table = shares[0].table
    numbers: Numbers = np.concatenate([share.numbers(column, advice) for share in shares])
    cells = table.columns[column]
    if cells.unit:
        called, unit = table.called(column), quoted(cells.unit)
        reading.remarks.append(
            tr("In {called}, 12% is read as 0.12.", called=called)
            if cells.unit == "%"
            else tr("In {called}, {unit} is left off.", called=called, unit=unit)
        )
    if cells.span[0] in _CODES_FOR_MISSING:
        reading.remarks.append(
            tr(
                "In {called}, {written} is read as a number. If it means missing, write NA.",
                called=table.called(column),
                written=written(cells.span[0]),
            )
        )
    return numbers


def _targets(
    shares: list[Share], plan: Plan, reading: Reading
) -> tuple[Array, tuple[str, ...], tuple[str, ...]]:
    """The targets, their names and the classes' names."""
    table = shares[0].table
    columns = plan.having("target")
    names = tuple(table.names[column] for column in columns)
    given = names if table.header and all(table.header[column] for column in columns) else ()
    if not plan.classes:
        if len(columns) > MAX_WIDTH:
            raise NnsimError(
                tr(
                    "{name} has over {max_width:,} targets. Use fewer.",
                    name=table.name,
                    max_width=MAX_WIDTH,
                )
            )
        advice = (
            tr("Correct the cell, or take the target as classes.")
            if len(columns) == 1
            else tr("Correct the cell, or have only one target.")
        )
        targets = np.stack([_numbers(shares, c, advice, reading) for c in columns], 1, dtype=float)
        if len(columns) > 1 and np.isin(targets, (0, 1)).all() and (targets.sum(1) == 1).all():
            reading.classes = dict(zip(names, map(int, targets.sum(axis=0)), strict=True))
        return targets, given, ()
    column = columns[0]
    labels = find_labels(table, column, shares[0].rows, tr("Choose another target, or a quantity."))
    count = len(labels.names)
    if count < 2:
        raise NnsimError(
            tr(
                "{name}: every row has {names} in {called}, so there are no classes to tell "
                "apart. Choose another target.",
                name=table.name,
                names=quoted(labels.names[0]),
                called=table.called(column),
            )
        )
    places = _places(shares, labels, column)
    check_size(tr("With an output for each class, {name}", name=table.name), len(places), count)
    reading.classes = dict(zip(labels.names, np.bincount(places).tolist(), strict=True))
    reading.remarks += labels.remarks
    lone = [quoted(name) for name, rows in reading.classes.items() if rows == 1]
    if lone and len(places) >= 10 * count:
        reading.remarks.append(
            tr("Only one row has {lone}, which may be mistyped.", lone=listed(lone))
        )
    if not table.columns[column].word_count and count > 2:
        reading.remarks.append(
            tr("The numbers in {called} are taken as classes.", called=table.called(column))
        )
    if len(shares[0].rows) >= 20 and np.count_nonzero(np.diff(places)) == count - 1:
        reading.remarks.append(tr("The rows are sorted by class, so training should shuffle them."))
    targets = np.eye(count)[places] if count > 2 else places[:, None].astype(np.float64)
    return targets, given, tuple(labels.names)


def _inputs(
    shares: list[Share], plan: Plan, outputs: int, reading: Reading, progress: Progress
) -> Numbers:
    table = shares[0].table
    columns = plan.having("input", "category")
    labels: dict[int, Labels] = {}
    names: list[str] = []
    for number, column in enumerate(columns, 1):
        name = table.names[column] if table.header else f"x{number}"
        if plan.roles[column] == "category":
            progress(0)
            labels[column] = find_labels(table, column, shares[0].rows, tr("Leave the column out."))
            names += [f"{name}={label}" for label in labels[column].names]
            reading.remarks += labels[column].remarks
        else:
            names.append(name)
        if len(names) > MAX_WIDTH:
            raise NnsimError(
                tr(
                    "{name} makes over {max_width:,} inputs, which is the most that a network "
                    "takes. Leave columns out, or say if the samples are columns.",
                    name=table.name,
                    max_width=MAX_WIDTH,
                )
            )
    reading.inputs = names
    if labels:
        called = listed(table.called(column) for column in labels)
        reading.remarks.append(tr("One input for each value (one-hot): {called}.", called=called))
    count = sum(len(share.rows) for share in shares)
    check_size(
        tr("The data from {name}", name=table.name), count, min(len(names) + outputs, 2 * MAX_WIDTH)
    )
    plain = [s.table.columns[s.columns[c]] for s in shares for c in columns if c not in labels]
    as_bytes = all(cells.span[0] >= 0 and cells.span[1] <= 255 and cells.whole for cells in plain)
    inputs = np.zeros((count, len(names)), dtype=np.uint8 if as_bytes else np.float64)
    at = 0
    for column in tracked(columns, progress):
        if column in labels:
            inputs[np.arange(count), at + _places(shares, labels[column], column)] = 1
            at += len(labels[column].names)
        else:
            advice = tr("Correct the cell, or make the column one-hot or ignored.")
            inputs[:, at] = _numbers(shares, column, advice, reading)
            at += 1
    return inputs
