"""An opened file, which can be made into a table in more than one way."""

from abc import ABC, abstractmethod

from .progress import Progress
from .reading import Choices
from .table import Table

LAYOUT = ("sheet", "separator", "decimal_comma", "skip", "header", "transposed")


class Source(ABC):
    sheets: tuple[str, ...] = ()
    options: tuple[str, ...] = ()  # those of LAYOUT that can be chosen
    encoding = ""  # if the file is text

    def __init__(self, name: str) -> None:
        self.name = name
        self._latest: tuple[Choices, list[Table]] | None = None

    def tables(self, choices: Choices, progress: Progress) -> list[Table]:
        """The samples, and then the test set if the file brings one."""
        if latest := self._latest:  # reuse them, if the layout asked for is the same
            asked, tables = latest
            if all(
                getattr(choices, key) in (getattr(asked, key), getattr(tables[0].choices, key))
                for key in LAYOUT
            ):
                return tables
            del latest, tables
        self._latest = None  # frees the old cells before the new ones are made
        tables = self._read(choices, progress)
        self._latest = choices, tables
        return tables

    @abstractmethod
    def _read(self, choices: Choices, progress: Progress) -> list[Table]: ...


class FixedSource(Source):
    """A format that leaves nothing to choose about its layout."""

    def __init__(self, table: Table) -> None:
        super().__init__(table.name)
        self._table = table

    def _read(self, choices: Choices, progress: Progress) -> list[Table]:
        return [self._table]
