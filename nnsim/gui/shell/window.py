"""The main window: the menus, the file, and a bench that fits the open document."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QMimeData, QObject, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QApplication,
    QDialog,
    QLineEdit,
    QMainWindow,
    QSplitter,
    QVBoxLayout,
    QWidget,
)

from nnsim.gui.appearance import icons
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import BaseHub, BaseView
from nnsim.gui.base.player import Player
from nnsim.gui.hopfield.bench import HopfieldBench
from nnsim.gui.layered.bench import LayeredBench
from nnsim.gui.layout.bench import Bench
from nnsim.gui.layout.card_grid import GUTTER
from nnsim.gui.layout.describer import Describer
from nnsim.gui.shell.menus.bar import Menus
from nnsim.gui.teaching.coach import Coach
from nnsim.gui.widgets import dialogs, focus
from nnsim.gui.widgets.banner import Notes
from nnsim.gui.widgets.tables.model import NumberModel
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits import weight_edits
from nnsim.project.lessons.work import AnyDocument, Work
from nnsim.project.sessions.base import BaseSession

from .display import SIZE, Display
from .files import Files
from .status import Status
from .toolbar import Toolbar

if TYPE_CHECKING:
    from nnsim.gui.importing.commands import Imports


@guarded
class MainWindow(QMainWindow):
    closed = Signal()

    bench: Bench
    hub: BaseHub
    session: BaseSession[Any]
    player: Player
    coach: Coach
    files: Files
    room: Display
    toolbar: Toolbar
    status: Status

    def __init__(self, work: Work, path: Path | None = None) -> None:
        super().__init__()
        self.files = Files(self)
        self.room = Display(self)
        self.notes = Notes(
            "notes",
            (tr("Notes…"), tr("Read all the notes, or edit them"), self.edit_notes),
            (tr("Hide"), tr("Edit ▸ Notes still has them"), lambda: self.notes.hide()),
        )
        self.setCentralWidget(centre := QWidget())
        self._column = QVBoxLayout(centre)
        self._column.setContentsMargins(GUTTER, GUTTER, GUTTER, 0)
        self._column.setSpacing(GUTTER)
        self._column.addWidget(self.files.offer)
        self._column.addWidget(self.notes)
        self.coach = Coach(self)
        self._row = QSplitter(childrenCollapsible=False, handleWidth=GUTTER)
        self._row.addWidget(self.coach)
        self._column.addWidget(self._row, 1)
        self.menus = Menus(self)
        self.commands = self.menus.commands
        self.setWindowIcon(icons.application())
        self.setAcceptDrops(True)
        self.resize(*SIZE)
        self._noted: object = None
        self._may_close = False
        self._set_up(work.document)
        self.show_work(work, path)

    @cached_property
    def imports(self) -> "Imports":
        from nnsim.gui.importing.commands import Imports

        return Imports(self)

    def __getattr__(self, name: str) -> Any:
        """Scripts reach the bench's views as `window.weights`, and so on."""
        view = vars(vars(self).get("bench", self)).get(name)
        if not isinstance(view, BaseView):
            raise AttributeError(name)
        return view

    def show_work(self, work: Work, path: Path | None, saved: bool = True) -> None:
        self.player.pause()
        work = self.coach.opening(work)
        if not isinstance(work.document, self.bench.opens):
            speed = self.player.speed
            self._take_down()
            for part in (self.bench, self.toolbar, self.status):
                part.setParent(None)
                part.deleteLater()
            self._set_up(work.document)
            self.player.set_speed(speed)
        self.session.open(work, path, saved)
        self.bench.show_saved_views()

    def work_with_views(self) -> Work:
        """The open work, with the tabs that are in front now."""
        work = self.session.work
        return replace(work, document=replace(work.document, views=self.bench.front_views))

    def _set_up(self, document: AnyDocument) -> None:
        bench = (
            LayeredBench(document) if isinstance(document, Document) else HopfieldBench(document)
        )
        self.bench, self.hub, self.session, self.player = (
            bench,
            bench.hub,
            bench.hub.session,
            bench.player,
        )
        self.toolbar, self.status = Toolbar(bench, self.commands), Status(bench)
        self.room.welcome(bench)
        self._describer = Describer(bench)
        self._row.addWidget(bench)
        self._row.setStretchFactor(1, 1)
        self._restraint = self.session.restraint
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.menus.adapt()
        self.files.watch(bench.hub)
        self.coach.watch(bench)
        bench.hub.changed.connect(self._refresh)
        bench.player.changed.connect(self._refresh_transport)
        bench.setFocus()

    def _take_down(self) -> None:
        self.player.shut_down()
        self.files.autosave.discard()
        for dialog in self.bench.findChildren(QDialog):
            dialog.reject()
        self.status.timer.stop()
        self._describer.stop()
        self.room.see_off(self.bench)

    def bring_forward(self, view: BaseView) -> None:
        self.bench.bring_forward(view.key)

    def travel(self, move: Callable[[], None]) -> None:
        """Undo or redo, which a run would at once overtake."""
        self.player.pause()
        move()

    def finish_typing(self) -> bool:
        """Commit a half-typed number, since a command acts on what is on screen.

        False if it was refused.
        """
        editor, refusals = QApplication.focusWidget(), list[str]()
        if isinstance(editor, QLineEdit) and editor.isModified() and editor.window() is self:
            signals = [self.hub.refused, *(m.refused for m in self.bench.findChildren(NumberModel))]
            links = [signal.connect(lambda why: refusals.append(why)) for signal in signals]
            editor.clearFocus()
            for link in links:
                QObject.disconnect(link)
        return not refusals

    def edit_notes(self) -> None:
        prompt = tr("Notes are saved with the file and shown over the views.")
        notes = self.hub.document.notes
        dialogs.ask_text(
            self,
            tr("Notes"),
            prompt,
            notes,
            lambda text: self.hub.apply(tr("Edit notes"), weight_edits.set_notes, text),
            long=True,
        )

    def _refresh(self) -> None:
        session = self.session
        title = f"{self.files.name}{' •' if session.modified else ''} – nnsim"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        for name, verb, label in (
            ("undo", tr("&Undo"), session.undo_label),
            ("redo", tr("&Redo"), session.redo_label),
        ):
            words = f" {label[0].lower()}{label[1:]}" if label else ""
            self.commands[name].setText(verb + words)
            self.commands[name].setEnabled(label is not None)
        if (session.opened, session.document.notes) != self._noted:
            self._noted = (session.opened, session.document.notes)
            self.notes.say(session.document.notes)
        if session.restraint != self._restraint:
            self._restraint = session.restraint
            self.menus.adapt()
        self._refresh_transport()

    def _refresh_transport(self) -> None:
        run, available = self.commands["run"], self.player.available()
        self.commands["back"].setEnabled(available["back"])
        self.commands["reset"].setEnabled(available["reset"])
        self.commands["phase"].setVisible(
            available["phase"] and "phase" not in self._restraint.hidden
        )
        text, icon = (tr("&Pause"), "pause") if self.player.running else (tr("&Run"), "run")
        if run.text() != text:
            run.setText(text)
            run.setIcon(icons.transport(icon))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.room.resized()

    def focusNextPrevChild(self, forward: bool) -> bool:
        cards = (part for card in self.bench.cards for part in card.parts)
        parts = [self.toolbar, self.files.offer, self.notes, self.coach, *cards]
        moved = focus.tab(self, [*parts, self.bench.timeline, self.status], 1 if forward else -1)
        return moved or super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape, where no view has a use for it, brings back the other cards or the window."""
        if event.key() != Qt.Key.Key_Escape:
            super().keyPressEvent(event)
        elif self.bench.enlarged is not None:
            self.bench.enlarge(None)
        elif self.room.presenting:
            self.room.toggle_presenting()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.finish_typing()
        if self.session.modified and not self._may_close:
            event.ignore()
            self.files.confirm(self.close_unasked)
            return
        self._take_down()
        self.files.shut_down()
        self.room.leave()
        self.closed.emit()

    def close_unasked(self) -> None:
        self._may_close = True
        self.close()

    @staticmethod
    def _dropped(mime: QMimeData) -> list[Path]:
        return [Path(url.toLocalFile()) for url in mime.urls() if url.isLocalFile()]

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        mime = event.mimeData()
        if self._dropped(mime) or (not mime.hasUrls() and "\n" in mime.text().strip()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        self.finish_typing()
        if not (paths := self._dropped(event.mimeData())):
            self.imports.text(event.mimeData().text())
        elif not self.imports.take(paths):
            self.files.open(paths[0])
