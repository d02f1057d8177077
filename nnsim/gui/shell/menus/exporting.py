"""The menus that take the model, its figures or a picture away."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QMenu, QProgressDialog, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import looks
from nnsim.gui.widgets import dialogs, snapshot
from nnsim.gui.widgets.controls import add_item, tip
from nnsim.language import tr
from nnsim.project.documents.layered import Document

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


class _CancelledError(Exception):
    pass


def format_items(window: MainWindow, menu: QMenu) -> None:
    from nnsim.project.exports import FORMATS

    layered = isinstance(window.hub.document, Document)
    for kind, each in FORMATS.items():
        add_item(
            menu,
            f"{each.label}…\t{each.suffix}",
            partial(_ask, window, kind, each.label, each.suffix),
            enabled=layered or each.write_hopfield is not None,
        )
        menu.actions()[-1].setToolTip(tip(each.about))
    menu.setToolTipsVisible(True)


def _ask(window: MainWindow, kind: str, label: str, suffix: str) -> None:
    # So that a script can be imported, and weights do not replace the table that they came from.
    stem = window.files.stem + (
        "" if kind in ("onnx", "latex") else f"_{kind.replace('npz', 'weights')}"
    )
    kinds = {label: [f"*{suffix}"]}
    _ask_where(window, stem + suffix, kinds, partial(_export, window, kind))


def _ask_where(
    window: MainWindow, name: str, kinds: dialogs.Kinds, write: Callable[[Path], list[str]]
) -> None:
    def ask(start: Path) -> None:
        dialogs.ask_save(window, tr("Export"), start, kinds, use)

    def use(path: Path) -> None:
        try:
            notes = write(path)
        except NnsimError as error:
            title = tr("Nothing was exported")
            if isinstance(error.__cause__, OSError):  # the place is at fault, and not the model
                answers: list[dialogs.Answer] = [
                    (tr("Save &elsewhere…"), partial(ask, path)),
                    (tr("&Try again"), partial(use, path)),
                ]
                dialogs.ask(window, title, str(error), answers, bad=True)
            else:
                dialogs.tell(window, title, str(error))
        except _CancelledError:
            window.hub.told.emit(tr("The export was cancelled."))
        else:
            window.hub.told.emit(" ".join([tr("Saved {name}.", name=path.name), *notes]))

    window.player.pause()
    ask(window.files.folder() / name)


def _export(window: MainWindow, kind: str, path: Path) -> list[str]:
    from nnsim.project.exports import export

    bar = QProgressDialog(tr("Exporting…"), tr("Cancel"), 0, 1001, window, minimumDuration=400)
    bar.setWindowModality(Qt.WindowModality.WindowModal)  # so that `setValue` hears Cancel

    def progress(share: float) -> None:
        bar.setValue(round(1000 * share))
        if bar.wasCanceled():
            raise _CancelledError

    try:
        return export(window.hub.document, path, kind, progress)
    finally:
        bar.reset()
        bar.deleteLater()


def picture_items(window: MainWindow, menu: QMenu, copy: bool) -> None:
    """Of the views in front."""
    views: dict[str, QWidget] = {view.title: view for view in window.bench.pictured()}
    for title, view in (views | {tr("All the views"): window.bench}).items():
        add_item(
            menu, title + "…" * (not copy), partial(_copy if copy else _save, window, title, view)
        )


def _look(window: MainWindow) -> AbstractContextManager[None]:
    return nullcontext() if window.room.dark_pictures else looks.on_paper()


def _copy(window: MainWindow, title: str, view: QWidget) -> None:
    with _look(window):
        QGuiApplication.clipboard().setImage(snapshot.image_of(view))
    window.hub.told.emit(tr("{title}: a picture is on the clipboard.", title=title))


def _save(window: MainWindow, title: str, view: QWidget) -> None:
    def write(path: Path) -> list[str]:
        with _look(window):
            snapshot.save_picture(view, path)
        return []

    _ask_where(
        window,
        f"{window.files.stem} {title.lower()}.png",
        snapshot.KINDS,
        write,
    )
