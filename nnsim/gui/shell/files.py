"""New, Open, Save and recovery. Unsaved work is never dropped unasked."""

from collections.abc import Callable
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from nnsim.core.errors import NnsimError
from nnsim.gui.base import recent_files
from nnsim.gui.base.hub import AnyHub
from nnsim.gui.layout.workspace import UNTITLED, Workspace
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.banner import Banner
from nnsim.gui.widgets.controls import add_item
from nnsim.language import tr
from nnsim.project.atomic import digest
from nnsim.project.documents.base import BaseDocument
from nnsim.project.file.reader import read_work
from nnsim.project.file.schema import SUFFIX
from nnsim.project.lessons.course import course
from nnsim.project.lessons.work import Work
from nnsim.project.new_run import as_an_example
from nnsim.project.starters import examples

from . import recovery
from .saving import NNSIM_FILES, Saver, Then

if TYPE_CHECKING:
    from nnsim.gui.importing.commands import Imports


class Files:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace, self._window = workspace, workspace.window()
        self._saver = Saver(workspace, self._reopen)
        self.offer = Banner(
            "recovery",
            (tr("Recover"), tr("Open that work"), self._recover),
            (tr("Discard"), tr("Delete that work for good"), self._discard_draft),
            (tr("Later"), tr("Ask again the next time nnsim starts"), self.postpone_recovery),
        )
        self._draft: recovery.Draft | None = None

    def watch(self, hub: AnyHub) -> None:
        self._session, self.autosave = hub.session, recovery.Autosave(hub, self._saver.digests)
        hub.changed.connect(self._note_file)

    def _note_file(self) -> None:
        """The file that the window was started on has not been through `open`."""
        if (path := self._session.path) and path not in self._saver.digests:
            self._saver.digests[path] = digest(path)

    @cached_property
    def imports(self) -> "Imports":
        from nnsim.gui.importing.commands import Imports  # late, so that the window opens sooner

        return Imports(self._workspace, self.confirm)

    # Opening

    def new(self, make: Callable[[], BaseDocument]) -> None:
        self.confirm(lambda: self._workspace.show_unfiled(Work(make()), UNTITLED))

    def ask_open(self) -> None:
        from nnsim.project.importing import TABLE_PATTERNS

        self._workspace.player.pause()
        kinds = {tr("nnsim files and tables"): [f"*{SUFFIX}", *TABLE_PATTERNS], **NNSIM_FILES}
        dialogs.ask_open(self._window, tr("Open"), recent_files.folder(), kinds, self.open)

    def open(self, path: Path) -> None:
        def show(work: Work) -> None:
            # While the question waited, saving the open work may have rewritten this very file.
            if digest(path) == seen:
                self._show_file(work, path, seen)
            else:
                self._reopen(path)

        if not self.imports.take([path]):
            seen = digest(path)
            if work := self._read(path):
                self.confirm(lambda: show(work))

    def _reopen(self, path: Path) -> None:
        """Open the file as it is now, without asking."""
        seen = digest(path)  # first, so that a change during the reading is noticed
        if work := self._read(path):
            self._show_file(work, path, seen)

    def _show_file(self, work: Work, path: Path, seen: str) -> None:
        self._saver.digests[path.absolute()] = seen
        self._workspace.title = UNTITLED
        self._workspace.show_work(work, path.absolute())
        recent_files.remember(path)

    def open_example(self, title: str, path: Path) -> None:
        def show(work: Work) -> None:
            self._workspace.show_unfiled(as_an_example(work), title)
            self._workspace.player.set_speed(None)

        if work := self._read(path):
            self.confirm(lambda: show(work))

    def example_items(self, menu: QMenu) -> None:
        for topic, files in examples().items():
            submenu = menu.addMenu(topic)
            for title, path in files.items():
                add_item(submenu, title, partial(self.open_example, title, path))

    def course_items(self, menu: QMenu) -> None:
        for title, path in course().items():
            add_item(menu, title, partial(self.open_example, title, path))

    def recent_items(self, menu: QMenu) -> None:
        for path in recent_files.paths():
            add_item(menu, f"{path.name}\t{path.parent.name}", partial(self.open, path))
        if menu.isEmpty():
            menu.addAction(tr("No files yet")).setEnabled(False)

    def _read(self, path: Path) -> Work | None:
        try:
            return read_work(path)
        except NnsimError as error:
            text = tr("{error}\n\nYour open work is unchanged.", error=error)
            dialogs.tell(self._window, tr("The file was not opened"), text)
            return None

    # Saving

    def confirm(self, then: Then) -> None:
        """Do `then`, once unsaved work has been saved or given up."""
        self._workspace.player.pause()
        self._workspace.finish_typing()
        if not self._session.modified:
            then()
            return
        answers = [(dialogs.Button.Save, lambda: self.save(then)), (dialogs.Button.Discard, then)]
        text = tr("Save the changes to {name}?", name=self._workspace.name)
        dialogs.ask(self._window, tr("Unsaved work"), text, answers)

    def save(self, then: Then = lambda: None) -> None:
        if self._session.path is None:
            self.save_as(then)
        else:
            self._saver.save(self._session.path, then)

    def save_as(self, then: Then = lambda: None) -> None:
        path = self._session.path or recent_files.folder() / f"{self._workspace.title}{SUFFIX}"
        self._saver.save_as(path, then)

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
                self._saver.digests[path] = seen
            self._workspace.title = tr("Recovered")
            self._workspace.show_work(work, path, saved=False)
            if self.autosave.write():
                self._discard_draft()
            else:
                self.postpone_recovery()

        if (draft := self._draft) and (work := self._read(draft.path)):
            self.confirm(lambda: show(draft, work))

    def _discard_draft(self) -> None:
        if self._draft is not None:
            self._draft.discard()
        self.offer_recovery()

    def postpone_recovery(self) -> None:
        if self._draft is not None:
            self._draft.release()
        self._draft = None
        self.offer.say("")
