"""A report: facts for --json, and lines for a person."""

from collections.abc import Sequence
from typing import Any

Report = tuple[dict[str, Any], list[str]]


def aligned(rows: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.rjust, row, widths)).rstrip() for row in rows)
    return [line.replace("−", "-") for line in lines]


def in_a_row(values: Sequence[float]) -> str:
    return ", ".join(f"{value:g}" for value in values)
