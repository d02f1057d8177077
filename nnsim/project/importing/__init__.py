"""From a file or pasted text to Data.

A Source is an opened file. It yields a Table of cells, a ColumnPlan gives each column a role, and
the two are assembled into a Reading.
"""

from .files import TABLE_PATTERNS, is_table, read_source, source_of_text
from .progress import Progress, part
from .reading import MISSING, ROLES, SEPARATORS, Choices, Column, Doubt, Reading, Row
from .source import LAYOUT, Source
from .summary import report, target_line
from .understanding import understand

__all__ = [
    "LAYOUT",
    "MISSING",
    "ROLES",
    "SEPARATORS",
    "TABLE_PATTERNS",
    "Choices",
    "Column",
    "Doubt",
    "Progress",
    "Reading",
    "Row",
    "Source",
    "is_table",
    "part",
    "read_source",
    "report",
    "source_of_text",
    "target_line",
    "understand",
]
