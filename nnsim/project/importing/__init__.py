"""From a file or pasted text to Data.

A Source is an opened file. It yields a Table of cells, a ColumnPlan gives each column a role, and
the two are assembled into a Reading.
"""

from .files import TABLE_PATTERNS, is_folder, is_table, read_source, source_of_text
from .reading import MISSING, ROLES, SEPARATORS, Choices, Reading
from .source import Source
from .summary import report
from .understanding import understand

__all__ = [
    "MISSING",
    "ROLES",
    "SEPARATORS",
    "TABLE_PATTERNS",
    "Choices",
    "Reading",
    "Source",
    "is_folder",
    "is_table",
    "read_source",
    "report",
    "source_of_text",
    "understand",
]
