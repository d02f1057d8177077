"""What a menu can hold. Each entry is given the open bench, whose class is `B`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar

from PySide6.QtWidgets import QMenu

B = TypeVar("B")

# The places in the menu bar that a bench can fill with entries of its own.
Slot = Literal[
    "network", "data", "after_step", "train", "zoom", "after_weights", "after_working", "lessons"
]


@dataclass(frozen=True)
class Command(Generic[B]):
    name: str  # of its QAction; benches whose commands share one share the action
    text: str
    run: Callable[[B], object]
    keys: str = ""  # its shortcuts, with spaces between them
    about: str = ""  # its tooltip, if it is in the toolbar
    view: str = ""  # the one that it shows; a lesson that hides the view hides the command
    offered: Callable[[B], bool] = lambda _: True
    lock: str = ""  # the one that leaves it nothing to do
    enabled: Callable[[B], bool] | None = None  # it is grey while this is false
    when_grey: str = ""  # what its key then says


@dataclass(frozen=True)
class Submenu(Generic[B]):
    """Filled each time it opens."""

    text: str
    fill: Callable[[B, QMenu], object]
    offered: Callable[[B], bool] = lambda _: True
    enabled: Callable[[B], bool] | None = None


@dataclass(frozen=True)
class CommandGroup(Generic[B]):
    """A submenu of commands, whose keys work while it is closed."""

    text: str
    commands: Sequence[Command[B]]


Entry = Command[B] | Submenu[B] | None  # None is a separator
MenuTable = Mapping[str, Sequence[Entry[B] | CommandGroup[B]]]  # by each menu's title
