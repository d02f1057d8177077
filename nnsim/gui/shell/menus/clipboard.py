"""What Copy and Paste mean, wherever the keyboard is."""

from __future__ import annotations

from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


def copy(window: MainWindow) -> None:
    bench = window.bench
    (bench.sheet if QApplication.focusWidget() is bench.sheet else bench.table).copy()


def paste(window: MainWindow) -> None:
    """Lines that are no block for the table in front are a table of data, unless it is weights."""
    table, lines = window.bench.table, QApplication.clipboard().text().strip().count("\n") + 1
    meant = table.hasFocus() and not table.numbers.grows
    if not table.paste() and lines > 2 and not meant:
        table.unsay()
        window.imports.paste()
