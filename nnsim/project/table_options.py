"""Reading a table with no window, where nobody sees a preview: a doubt must be settled first."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from nnsim.core.data import Data
from nnsim.core.errors import NnsimError, quoted
from nnsim.language import tr

from .tables import Choices, Progress, Reading, read_source, understand
from .tables.table import place_among

# How the command line gives each of `Choices`.
FLAGS = {
    "sheet": "--sheet",
    "separator": "--separator",
    "decimal_comma": "--decimal point or comma",
    "skip": "--skip",
    "header": "--header or --no-header",
    "transposed": "--samples rows or columns",
    "target": "--target",
    "roles": "--input, --category or --ignore",
    "classes": "--classes or --no-classes",
}


def settled_reading(
    path: Path,
    choices: Choices,
    named_roles: dict[str, Sequence[str]],
    test: Path | None = None,
    progress: Progress | None = None,
) -> Reading:
    """`named_roles` lists columns by name, or by number from 1."""
    source, second = read_source(path, progress), read_source(test, progress) if test else None
    reading = understand(source, choices, second, progress)
    if any(named_roles.values()) and reading.columns:
        roles = {
            _column(reading, str(name)): role
            for role, names in named_roles.items()
            for name in names
        }
        reading = understand(source, replace(choices, roles=roles), second, progress)
    if reading.problem:
        raise NnsimError(
            reading.problem if path.name in reading.problem else f"{path.name}: {reading.problem}"
        )
    for doubt in reading.doubts:
        where = "" if path.name in doubt.text else f"{path.name}: "
        raise NnsimError(
            tr(
                "{where}{text} Settle it with {flags}.",
                where=where,
                text=doubt.text,
                flags=FLAGS[doubt.choice],
            )
        )
    return reading


def _column(reading: Reading, name: str) -> int:
    if (column := place_among([each.name for each in reading.columns], name)) is not None:
        return column
    raise NnsimError(
        tr("There is no column {name}. Give its name, or its number from 1.", name=quoted(name))
    )


def read_table(
    path: str | os.PathLike[str],
    test: str | os.PathLike[str] | None = None,
    *,
    inputs: Sequence[str] = (),
    categories: Sequence[str] = (),
    ignore: Sequence[str] = (),
    **choices: Any,
) -> Data:
    """The samples in a file, for `new`. The other arguments overrule what is worked out."""
    given = {"input": inputs, "category": categories, "ignored": ignore}
    # A lone name is one column, and not one for each of its letters.
    roles = {role: [x] if x and isinstance(x, str) else x for role, x in given.items()}
    data = settled_reading(Path(path), Choices(**choices), roles, Path(test) if test else None).data
    assert data is not None
    return data
