"""The kinds of entry in the menu table."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, NamedTuple, TypeVar, cast

from PySide6.QtWidgets import QMenu

from nnsim.gui.layout.bench import Bench

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow

B = TypeVar("B", bound=Bench)


class Command(NamedTuple):
    name: str
    text: str
    run: Callable[[MainWindow], object]
    keys: tuple[str, ...] = ()
    about: str = ""
    bench: type[Bench] = Bench  # the kind that it is shown for


class Submenu(NamedTuple):
    """Filled each time it opens."""

    text: str
    fill: Callable[[MainWindow, QMenu], None]
    bench: type[Bench] = Bench


class Group(NamedTuple):
    """A submenu of commands, whose keys work while it is closed."""

    text: str
    commands: list[Command]


def on(
    bench: type[B], name: str, text: str, run: Callable[[B], object], *keys: str, about: str = ""
) -> Command:
    """A command for one kind of bench."""
    return Command(name, text, lambda w: run(cast(B, w.bench)), keys, about, bench)


def under(bench: type[B], text: str, fill: Callable[[B, QMenu], None]) -> Submenu:
    return Submenu(text, lambda w, menu: fill(cast(B, w.bench), menu), bench)
