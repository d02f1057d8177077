"""New, Open and Save, recent files and recovery. Unsaved work is never dropped unasked."""

from __future__ import annotations

import os
from collections.abc import Callable
from functools import partial
from math import inf
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QDir
from PySide6.QtWidgets import QMenu

from nnsim.core.errors import NnsimError
from nnsim.gui.base.hub import BaseHub
from nnsim.gui.base.player import USUAL_SPEED
from nnsim.gui.base.preferences import keep, kept_list
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.banner import Banner
from nnsim.gui.widgets.controls import add_item
from nnsim.language import tr
from nnsim.project.atomic import digest
from nnsim.project.documents.layered import Document
from nnsim.project.file.reader import read_work
from nnsim.project.file.schema import SUFFIX
from nnsim.project.lessons.work import AnyDocument, Work
from nnsim.project.starters import examples, first_document

from . import recovery
from .saving import NNSIM_FILES, Saver, Then

if TYPE_CHECKING:
    from .window import MainWindow

MOST_RECENT = 8


def _nothing() -> None:
    return None


class Files:
    def __init__(self, window: MainWindow) -> None:
        self._window, self._saver = window, Saver(window)
        self.untitled = tr("Untitled")
        self.offer = Banner(
            "recovery",
            (tr("Recover"), tr("Open that work"), self._recover),
            (tr("Discard"), tr("Delete that work for good"), self._discard_draft),
            (tr("Later"), tr("Ask again the next time nnsim starts"), self._postpone),
        )
        self._draft: recovery.Draft | None = None

    def watch(self, hub: BaseHub) -> None:
        self._session, self.autosave = hub.session, recovery.Autosave(hub, self._saver.seen)
        hub.changed.connect(self._note_file)

    def _note_file(self) -> None:
        """The one that the window was started on."""
        if (path := self._session.path) and path not in self._saver.seen:
            self._saver.seen[path] = digest(path)

    @property
    def name(self) -> str:
        return self.untitled if self._session.path is None else self._session.path.name

    @property
    def stem(self) -> str:
        return self.untitled if self._session.path is None else self._session.path.stem

    # Opening

    def new(self, make: Callable[[], AnyDocument] = first_document) -> None:
        self.confirm(lambda: self._show(Work(make()), None))

    def ask_open(self) -> None:
        from nnsim.project.importing import TABLE_PATTERNS

        self._window.player.pause()
        kinds = {tr("nnsim files and tables"): [f"*{SUFFIX}", *TABLE_PATTERNS], **NNSIM_FILES}
        dialogs.ask_open(self._window, tr("Open"), self.folder(), kinds, self.open)

    def open(self, path: Path) -> None:
        def show(work: Work) -> None:
            # While the question waited, saving the open work may have rewritten this very file.
            if digest(path) == seen:
                self._show_file(work, path, seen)
            else:
                self.revert(path)

        if not self._window.imports.take([path]):
            seen = digest(path)
            if work := self._read(path):
                self.confirm(lambda: show(work))

    def revert(self, path: Path) -> None:
        """Open the file as it is now, without asking."""
        seen = digest(path)  # first, so that a change during the reading is noticed
        if work := self._read(path):
            self._show_file(work, path, seen)

    def _show_file(self, work: Work, path: Path, seen: str) -> None:
        self._saver.seen[path.absolute()] = seen
        self._show(work, path.absolute())
        self.remember(path)

    def start(self, document: AnyDocument, title: str) -> None:
        """New work, which is in no file yet."""
        self._show(Work(document), None, title, saved=False)

    def open_example(self, title: str, path: Path) -> None:
        def show(work: Work) -> None:
            self._show(work, None, title)
            if work.lesson is None:  # a lesson has a speed of its own
                long = isinstance(work.document, Document) and work.document.data.image
                self._window.player.set_speed(inf if long else USUAL_SPEED)  # as its note expects

        if work := self._read(path):
            self.confirm(lambda: show(work))

    def example_items(self, menu: QMenu) -> None:
        for topic, files in examples().items():
            submenu = menu.addMenu(topic)
            for title, path in files.items():
                add_item(submenu, title, partial(self.open_example, title, path))

    def _read(self, path: Path) -> Work | None:
        try:
            return read_work(path)
        except NnsimError as error:
            dialogs.tell(
                self._window,
                tr("The file was not opened"),
                tr("{error}\n\nYour open work is unchanged.", error=error),
            )
            return None

    def _show(
        self,
        work: Work,
        path: Path | None,
        title: str = tr("Untitled"),
        saved: bool = True,
    ) -> None:
        self.untitled = title
        self._window.show_work(work, path, saved)

    # Saving

    def confirm(self, then: Then) -> None:
        """Do `then`, once unsaved work has been saved or given up."""
        self._window.player.pause()
        self._window.finish_typing()
        if not self._session.modified:
            then()
            return
        answers = [(dialogs.Button.Save, lambda: self.save(then)), (dialogs.Button.Discard, then)]
        dialogs.ask(
            self._window,
            tr("Unsaved work"),
            tr("Save the changes to {name}?", name=self.name),
            answers,
        )

    def save(self, then: Then = _nothing) -> None:
        if self._session.path is None:
            self.save_as(then)
        else:
            self._saver.save(self._session.path, then)

    def save_as(self, then: Then = _nothing) -> None:
        self._saver.save_as(self._session.path or self.folder() / f"{self.untitled}{SUFFIX}", then)

    # Recent files

    def recent(self) -> list[Path]:
        return [Path(name) for name in kept_list("recent")]

    def remember(self, path: Path) -> None:
        paths = dict.fromkeys([path.absolute(), *self.recent()])
        keep("recent", list(map(str, paths))[:MOST_RECENT])

    def recent_items(self, menu: QMenu) -> None:
        for path in self.recent():
            add_item(menu, f"{path.name}\t{path.parent.name}", partial(self.open, path))
        if menu.isEmpty():
            menu.addAction(tr("No files yet")).setEnabled(False)

    def folder(self) -> Path:
        folders = (path.parent for path in self.recent())
        return next((f for f in folders if os.access(f, os.R_OK)), Path(QDir.currentPath()))

    # Recovery

    def offer_recovery(self) -> None:
        self._draft = draft = recovery.abandoned()
        if draft is None:
            self.offer.say("")
            return
        path = draft.origin.path
        name = tr("an untitled network") if path is None else path.name
        self.offer.say(
            tr(
                "nnsim did not close properly. Unsaved work on {name} was kept, from {day} at "
                "{time}.",
                name=name,
                day=f"{draft.written:%Y-%m-%d}",
                time=f"{draft.written:%H:%M}",
            )
        )

    def _recover(self) -> None:
        def show(draft: recovery.Draft, work: Work) -> None:
            path, seen = draft.origin
            if path is not None:
                self._saver.seen[path] = seen
            self._show(work, path, tr("Recovered"), saved=False)
            if self.autosave.write():
                self._discard_draft()
            else:
                self._postpone()

        if (draft := self._draft) and (work := self._read(draft.path)):
            self.confirm(lambda: show(draft, work))

    def _discard_draft(self) -> None:
        if self._draft is not None:
            self._draft.discard()
        self.offer_recovery()

    def _postpone(self) -> None:
        if self._draft is not None:
            self._draft.release()
        self._draft = None
        self.offer.say("")

    def shut_down(self) -> None:
        self._postpone()
