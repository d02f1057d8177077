"""What each kind of exercise is made into."""

from dataclasses import dataclass

from nnsim.teaching.worksheets.blocks import Block, Figure, PrintedTable

MOST_IN_OUTCOME = 9


@dataclass(frozen=True)
class Assignment:
    """One thing to do. Only the key fills its tables and shows its working."""

    task: str
    tables: tuple[PrintedTable, ...] = ()
    working: tuple[Block, ...] = ()
    lines: int = 0
    beside: bool = False  # its tables stand side by side


@dataclass(frozen=True)
class Problem:
    """The exercise that is made from one document."""

    title: str
    givens: tuple[PrintedTable | Figure, ...]
    conventions: tuple[str, ...] = ()
    parts: tuple[Assignment, ...] = ()
    notes: tuple[str, ...] = ()  # for the teacher, and not printed
    worthwhile: bool = True
    outcome: tuple[tuple[str, str], ...] = ()  # of training: the last symbols, with their values
