"""Writing the open work to its file, with a choice whenever that cannot simply be done."""

import os
from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path

from nnsim.core.errors import NnsimError
from nnsim.gui.base import recent_files
from nnsim.gui.base.home import writable_folder
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.widgets import dialogs
from nnsim.language import tr
from nnsim.project.atomic import digest
from nnsim.project.file.schema import SUFFIX
from nnsim.project.file.writer import write_work

NNSIM_FILES = {tr("nnsim files"): [f"*{SUFFIX}"]}

Then = Callable[[], object]


class Saver:
    """Each method does `then` once the work is saved, and otherwise never."""

    def __init__(self, workspace: Workspace, reopen: Callable[[Path], None]) -> None:
        self._workspace, self._window, self._reopen = workspace, workspace.window(), reopen
        self.digests: dict[Path, str] = {}  # of each file, as this window read or wrote it

    def save(self, path: Path, then: Then) -> None:
        if path != self._workspace.session.path or (now := digest(path)) == self.digests.get(path):
            self._write(path, then)
        elif not now and os.path.lexists(path):
            self._write(path, then)  # it cannot be read, and the failure will say why
        elif not os.path.lexists(path):
            text = tr(
                "{name} has been moved or deleted since you opened or saved it.", name=path.name
            )
            again = (tr("Save it &again"), partial(self._write, path, then))
            self._ask(tr("The file has gone"), text, [again, self._elsewhere(path, then)])
        else:
            text = tr(
                "{name} has been changed by someone else, or in another window, since you opened "
                "or saved it.\n\nSave elsewhere keeps both versions. Overwrite loses their "
                "changes, and Open theirs loses yours.",
                name=path.name,
            )
            answers: list[dialogs.Answer] = [
                self._elsewhere(path, then),
                (tr("Over&write"), partial(self._write, path, then)),
                (tr("Open &theirs"), partial(self._reopen, path)),
            ]
            self._ask(tr("The file has changed"), text, answers)

    def save_as(self, start: Path, then: Then) -> None:
        def chosen(path: Path) -> None:
            if os.path.lexists(path):
                self.save(path, then)
            else:
                self._write(path, then)

        self._workspace.player.pause()
        dialogs.ask_save(self._window, tr("Save as"), start, NNSIM_FILES, chosen)

    def _write(self, path: Path, then: Then) -> None:
        try:
            write_work(self._workspace.work_with_views(), path)
        except NnsimError as error:
            answers: list[dialogs.Answer] = [
                self._elsewhere(path, then),
                (tr("&Try again"), partial(self.save, path, then)),
            ]
            self._ask(
                tr("The file was not saved"),
                tr("{error}\n\nYour work is still open.", error=error),
                answers,
            )
            return
        self.digests[path] = digest(path)
        self._workspace.session.mark_saved(path)
        recent_files.remember(path)
        then()

    def _elsewhere(self, path: Path, then: Then) -> dialogs.Answer:
        def ask() -> None:
            folder = writable_folder(path.parent)
            others = (folder / f"{path.stem} ({number}){SUFFIX}" for number in count(2))
            same = folder / path.name
            free = next(p for p in others if not os.path.lexists(p))
            self.save_as(free if os.path.lexists(same) else same, then)

        return tr("Save &elsewhere…"), ask

    def _ask(self, title: str, text: str, answers: list[dialogs.Answer]) -> None:
        self._workspace.player.pause()
        dialogs.ask(self._window, title, text, answers, bad=True)
