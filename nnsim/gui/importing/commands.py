"""The ways in for tables and weights: a menu, a drop or a paste."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtGui import QGuiApplication

from nnsim.core.data.samples import Data
from nnsim.core.errors import NnsimError, refusal
from nnsim.gui.widgets import dialogs
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits import suited_network
from nnsim.project.exports import holds_weights, import_weights
from nnsim.project.importing import TABLE_PATTERNS, is_table, read_source, source_of_text

from .dialog import ImportDialog, Opener

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow

_TEST = re.compile(r"test|t10k|\.t$", re.IGNORECASE)


class Imports:
    def __init__(self, window: MainWindow) -> None:
        self._window = window

    def take(self, paths: Sequence[Path]) -> bool:
        """False if the first is neither weights nor a table. A second table is the test set."""
        if holds_weights(paths[0]):
            self.weights(paths[0])
        elif is_table(paths[0]):
            # The labels of MNIST's images are found beside them.
            tables = [
                path
                for path in paths
                if is_table(path) and "labels-idx" not in path.name.replace(".", "-")
            ]
            first, *others = sorted(
                tables or paths[:1], key=lambda path: bool(_TEST.search(path.name))
            )
            self.table(first, next(iter(others), None))
        else:
            return False
        return True

    def ask_table(self) -> None:
        self._window.player.pause()
        dialogs.ask_open(
            self._window,
            tr("Import a table"),
            self._window.files.folder(),
            {tr("Tables"): TABLE_PATTERNS},
            self.table,
        )

    def table(self, path: Path, test: Path | None = None) -> None:
        self.preview(path.name, partial(read_source, path), path, test)

    def paste(self) -> None:
        self.text(QGuiApplication.clipboard().text())

    def text(self, text: str) -> None:
        if text.strip():
            self.preview(tr("Pasted table"), partial(source_of_text, text), None, None)
        else:
            self._window.hub.refused.emit(tr("The clipboard holds no table. Copy one first."))

    def preview(self, name: str, opener: Opener, path: Path | None, test: Path | None) -> None:
        window, document = self._window, self._window.hub.document
        window.player.pause()
        network = document.network if isinstance(document, Document) else None
        use = partial(self._use, name.split(".")[0] or name, path)
        dialog = ImportDialog(
            window, name, opener, test, network, use, path.parent if path else window.files.folder()
        )
        if path is None:
            dialog.setWindowTitle(tr("Paste a table"))
        dialogs.show(dialog)
        dialog.read()

    def _use(self, title: str, path: Path | None, data: Data, plan: str, scale: bool) -> None:
        window = self._window

        def ready() -> None:
            if path is not None:
                window.files.remember(path)
            if len(data) >= suited_network.FEWEST_TO_TEST:
                window.player.set_speed(inf)  # a step at a time would take hours
            window.hub.view_wanted.emit("pictures" if data.image else "results")

        def start(document: Document) -> None:
            window.files.start(document, title)
            ready()

        if plan == "new":
            window.files.confirm(partial(start, suited_network.fitted(data, scale=scale)))
            return
        edit = (
            suited_network.use_table
            if plan == "keep"
            else partial(suited_network.refit, scale=scale)
        )
        window.files.untitled = title
        window.session.apply(tr("Import the table"), edit, data)
        ready()

    def ask_weights(self) -> None:
        self._window.player.pause()
        dialogs.ask_open(
            self._window,
            tr("Import weights"),
            self._window.files.folder(),
            {tr("Weights"): ["*.csv", "*.npz"]},
            self.weights,
        )

    def weights(self, path: Path) -> None:
        window = self._window
        window.player.pause()
        try:
            if not isinstance(window.hub.document, Document):
                raise refusal("Weights go into a layered network. Choose File ▸ New first.")
            window.session.apply(tr("Import weights"), import_weights, path)
        except NnsimError as error:
            dialogs.tell(
                window,
                tr("The weights were not imported"),
                tr("{error}\n\nYour open work is unchanged.", error=error),
            )
        else:
            window.hub.told.emit(tr("The weights are now those of {name}.", name=path.name))
