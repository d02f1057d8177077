"""The main window: it puts the menus, toolbar, status line and lesson around the workspace."""

from pathlib import Path

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QMainWindow, QWidget

from nnsim.gui.appearance import icons
from nnsim.gui.base.guard import guarded
from nnsim.gui.layout.bench import Bench
from nnsim.gui.layout.plans import GUTTER
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.shell.menus.bar import Menus
from nnsim.gui.shell.menus.table import OVER_THE_COURSE_PAGE, menu_table
from nnsim.gui.teaching.coach import Coach
from nnsim.gui.widgets import focus
from nnsim.gui.widgets.banner import Notes
from nnsim.gui.widgets.controls import column
from nnsim.language import tr
from nnsim.project.lessons.work import Work

from .benches import BENCHES
from .course import Course
from .display import SIZE, Display
from .files.commands import BESIDE_THE_BENCH, Files
from .spotlight import Spotlight
from .status import Status
from .toolbar import Toolbar


@guarded
class MainWindow(QMainWindow):
    closed = Signal()

    def __init__(self, work: Work, path: Path | None = None, edit: bool = False) -> None:
        super().__init__()
        self.setCentralWidget(centre := QWidget())
        self.workspace = workspace = Workspace(BENCHES)
        workspace.setParent(centre)
        self.files, self.display = Files(workspace), Display(workspace)
        self.coach = Coach(workspace, self.files.open_lesson, self.files.save)
        self.course = Course(self, workspace, self.files)
        workspace.addWidget(self.coach)
        self.notes = Notes(
            "notes",
            (tr("Notes…"), tr("Read all the notes, or edit them"), lambda: self.bench.edit_notes()),
            (tr("Hide"), tr("Edit ▸ Notes still has them"), lambda: self.notes.hide()),
        )
        layout = column(centre, self.files.offer, self.notes, margins=(GUTTER, GUTTER, GUTTER, 0))
        layout.setSpacing(GUTTER)
        layout.addWidget(workspace, 1)
        self.course.greeted.connect(lambda strip: layout.insertWidget(0, strip))
        table = menu_table(workspace, self.files, self.display, self.coach, self.course)
        self.menus = Menus(self.menuBar(), table, workspace)
        self.commands = self.menus.commands
        self.spotlight = Spotlight(self, workspace, self.menus)
        for name, command in self.commands.items():
            if name not in OVER_THE_COURSE_PAGE:  # so that none acts on a bench that is covered
                command.triggered.connect(self.course.hide_page)
        self.setWindowIcon(icons.application())
        self.setAcceptDrops(True)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.NoContextMenu)  # Qt's hides the toolbar
        self.resize(*SIZE)
        self._notes_shown: object = None
        self._may_close = False
        self.display.presenting_changed.connect(self.commands["present"].setChecked)
        self.display.presenting_changed.connect(self.notes.set_aside)
        self.display.presenting_changed.connect(lambda _: self.course.hide_greeting())
        workspace.bench_placed.connect(self._surround_bench)
        workspace.bench_stopped.connect(self._release_bench)
        workspace.covered.connect(self._follow_cover)
        workspace.make_bench(work.document)
        (workspace.show_file if edit else workspace.show_work)(work, path)

    def _surround_bench(self, bench: Bench) -> None:
        for old in (*self.findChildren(Toolbar), *self.findChildren(Status)):
            old.setParent(None)
            old.deleteLater()
        self.bench = bench
        self.hub, self.session, self.player = bench.hub, bench.hub.session, bench.player
        self.toolbar, self.status = Toolbar(bench, self.commands), Status(bench, *self.files.jobs)
        self.addToolBar(self.toolbar)
        self.setStatusBar(self.status)
        self.files.watch(bench.hub)
        self.course.watch(bench.hub)
        self.coach.watch(bench.hub)
        self.menus.watch(bench, self.toolbar)
        bench.hub.changed.connect(self._refresh)

    def _follow_cover(self, covered: bool) -> None:
        """These speak of the open work, and would be taken to speak of what covers it."""
        self.toolbar.set_aside(covered)
        self.status.setHidden(covered)
        if not self.display.presenting:
            self.notes.set_aside(covered)

    def _release_bench(self) -> None:
        self.files.autosave.discard()
        self.status.timer.stop()

    def _refresh(self) -> None:
        session = self.session
        unsaved = session.modified and (session.path or not self.files.keeper.in_charge)
        title = f"{self.workspace.name}{' •' if unsaved else ''} – nnsim"
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        if (session.opened, session.document.notes) != self._notes_shown:
            self._notes_shown = (session.opened, session.document.notes)
            self.notes.say(session.document.notes)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.display.resized()
        self.course.fit_page()

    def focusNextPrevChild(self, forward: bool) -> bool:
        cards = (part for card in (self.workspace.cover or self.bench).cards for part in card.parts)
        offers = filter(None, (self.course.greeting, self.files.offer))
        parts = [self.toolbar, *offers, self.notes, self.coach, *cards]
        moved = focus.tab(self, [*parts, self.bench.timeline, self.status], 1 if forward else -1)
        return moved or super().focusNextPrevChild(forward)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape, where no view has a use for it, stops long work, or else brings back the rest."""
        if event.key() != Qt.Key.Key_Escape:
            self.menus.explain(event)
            super().keyPressEvent(event)
        elif self.status.jobs.stop():
            return
        elif self.bench.enlarged is not None:
            self.bench.enlarge(None)
        elif self.display.presenting:
            self.display.toggle_presenting()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.workspace.finish_typing()
        if not self._may_close and self.files.markings.hold_up_closing():
            event.ignore()
            return
        if not self._may_close and (self.files.saving or not self.files.make_safe()):
            event.ignore()
            self.files.confirm(self.close_unasked)
            return
        self.files.markings.close_unasked()
        self.course.hide_page()
        self.workspace.stop_bench()
        self.files.offer.postpone()
        self.display.save_layout()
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
        self.workspace.finish_typing()
        if not (paths := self._dropped(event.mimeData())):
            self.files.imports.text(event.mimeData().text())
        elif paths[0].suffix.lower() in BESIDE_THE_BENCH or not self.files.imports.take(paths):
            self.files.open(paths[0])
