"""What a document of any kind offers: enough to open, undo, seek and save it."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

from nnsim.core.errors import require_choice
from nnsim.language import tr


@dataclass(frozen=True, eq=False, kw_only=True)
class BaseDocument(ABC):
    """An immutable value that knows which step it shows."""

    kind: ClassVar[str]  # as `info` reports it; the key of the tables of kinds
    label: ClassVar[str]  # as a sentence names it
    saved_views: ClassVar[tuple[str, ...]]  # those that `views` may name

    notes: str = ""
    views: tuple[str, ...] = ()  # those that the window brings forward on opening

    def __post_init__(self) -> None:
        for view in self.views:
            require_choice(tr("The view"), view, self.saved_views)

    @property
    @abstractmethod
    def outcome(self) -> str | None:
        """How it has ended, if it has at this step."""

    @abstractmethod
    def at(self, step: int) -> Self:
        """The same document, showing another of the steps that it has taken."""

    @abstractmethod
    def same_work(self, other: Self) -> bool:
        """Equal but for the step on show, so that no work lies between the two."""

    @abstractmethod
    def numbers_besides(self, other: Self) -> int:
        """About how many numbers it keeps in memory that `other` does not."""
