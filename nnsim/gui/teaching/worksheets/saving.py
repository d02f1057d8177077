"""Asking where a sheet and its key go, and writing them there."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.widgets import dialogs
from nnsim.teaching.worksheets.compose import Worksheets
from nnsim.teaching.worksheets.saving import KINDS, key_path, save

from .pages import pdf, rasterise


def ask_save(
    parent: QWidget,
    title: str,
    start: Path,
    compose: Callable[[], Worksheets],
    saved: Callable[[Path, list[str]], object],
    refused: Callable[[str], object],
) -> None:
    """`saved` gets the sheet's path, and the notes for the teacher."""

    @contextmanager
    def busy() -> Iterator[None]:
        QGuiApplication.setOverrideCursor(Qt.CursorShape.WaitCursor)
        try:
            yield
        except NnsimError as error:
            refused(str(error))
        finally:
            QGuiApplication.restoreOverrideCursor()

    def write(made: Worksheets, path: Path) -> None:
        with busy():
            saved(path, save(made, path, pdf, rasterise))

    def chosen(made: Worksheets, path: Path) -> None:
        # The file dialog asks about the sheet alone.
        if os.path.lexists(key := key_path(path)) and not os.path.lexists(path):
            dialogs.ask_to_replace(parent, title, key, partial(write, made, path))
        else:
            write(made, path)

    with busy():
        dialogs.ask_save(parent, title, start, KINDS, partial(chosen, compose()))
