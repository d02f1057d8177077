"""The Help menu's pages."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QTableView, QWidget

from nnsim.gui.base.keys import keymap_of
from nnsim.gui.layout.describer import plots_in
from nnsim.gui.widgets import dialogs
from nnsim.language import tr

from . import manual

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


def show_manual(window: MainWindow, page: str = "manual.md", heading: str = "") -> None:
    from .window import HelpWindow

    if (reader := window.findChild(HelpWindow)) is None:
        reader = HelpWindow(window, manual.topics(manual.shortcuts(window.menus.shortcuts())))
    reader.show()
    reader.open_at(page, heading)
    reader.activateWindow()


def describe_view(window: MainWindow) -> None:
    """The one that has the keyboard, in words, with the keys that it answers."""
    bench = window.bench
    part = bench.focused or bench.card_in_use or bench
    for view in [x for x in bench.views_on_show() if x is part or part.isAncestorOf(x)][:1]:
        found = next(
            filter(None, map(keymap_of, [*plots_in(view), *view.findChildren(QTableView)])), None
        )
        keys = [f"{keys}: {does}" for keys, does in manual.keys_of(found[1])] if found else []
        text = "\n\n".join(filter(None, [view.describe(), "\n".join(keys)]))
        dialogs.tell(
            window,
            view.title,
            text or tr("It has only text and controls, which Tab reaches."),
            bad=False,
        )


def show_about(parent: QWidget) -> None:
    from importlib.metadata import version

    text = tr(
        "nnsim {version}\n\nA neural-network simulator for teaching labs: every number on screen "
        "can be explained, checked by hand, edited and rewound.",
        version=version("nnsim"),
    )
    dialogs.tell(parent, tr("About nnsim"), text, bad=False)
