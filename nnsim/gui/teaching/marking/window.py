"""The marking window: the week's steps, the pages, and the menus of a document."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication, QSize, Qt
from PySide6.QtGui import QAction, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QDialog,
    QStackedWidget,
    QWidget,
)

from nnsim.gui.appearance import zoom
from nnsim.gui.base.drafts import Draft, Origin
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.key_names import sequences
from nnsim.gui.layout.workspace import Confirm, Workspace
from nnsim.gui.teaching.controls import no_default, push, stand_out
from nnsim.gui.widgets.controls import column, named, row
from nnsim.gui.widgets.tabs import Tabs
from nnsim.language import tr
from nnsim.project.lessons.course import first_edition
from nnsim.teaching.marking.editions import built_in
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.submissions import Submission

from .class_table.page import ClassPage
from .controls import Controls
from .desk import Desk
from .document.keeper import MarkingKeeper
from .pages.by_task import ByTaskPage
from .pages.compare import ComparePage
from .pages.disagreements import DisagreementsPage
from .pages.statistics import StatisticsPage
from .status import StatusLine
from .steps import MixUp, first_screen
from .visit import Visit

PAGES: list[Callable[[Desk], QWidget]] = [
    ByTaskPage,
    ComparePage,
    DisagreementsPage,
    StatisticsPage,
]
SIZE, LEAST_PAGE = QSize(1500, 900), QSize(480, 170)


@guarded
class MarkingWindow(QDialog):
    def __init__(
        self,
        workspace: Workspace,
        book: Markbook,
        confirm: Confirm,
        origin: Origin = Origin(),  # noqa: B008
        draft: Draft | None = None,
    ) -> None:
        super().__init__(workspace.window())
        self.setObjectName("marks")
        self.setWindowFlag(Qt.WindowType.WindowMaximizeButtonHint)
        self.setAcceptDrops(True)
        self.desk = desk = Desk(book, self)
        self.keeper = MarkingKeeper(self, desk, origin, draft)
        self._line, self._visit = StatusLine(self, desk), Visit(self, desk, workspace, confirm)
        self.controls = Controls(self, workspace, desk, self._line, self.keeper)
        self._pages = [first := ClassPage(desk), *(make(desk) for make in PAGES)]
        self.table = first.table
        self._lay_out()
        self.resize(zoom.scaled(SIZE).boundedTo(self.screen().availableSize() - QSize(24, 56)))
        self.finished.connect(self.keeper.shut_down)
        self.finished.connect(self.deleteLater)
        for signal in (desk.changed, desk.typed, self.keeper.changed, self._visit.aside_changed):
            signal.connect(self._refresh)
        self._visit.aside_changed.connect(lambda: self._line.be_brief(self._visit.is_aside))
        desk.page_asked.connect(self._show_page)
        self._line.count()
        first.setFocus()
        self._refresh()

    def _lay_out(self) -> None:
        self._tabs, self._stack = named(Tabs(tr("Pages")), "marks_tabs"), QStackedWidget()
        self._tabs.currentChanged.connect(self._turn_to)
        self._page = 0
        for k, page in enumerate(self._pages):
            self._stack.addWidget(page)
            page.windowTitleChanged.connect(self._refresh)
            self.addAction(turn := QAction(self))
            turn.setShortcuts(sequences(f"Ctrl+{k + 1}"))
            turn.triggered.connect(partial(self._show_page, page.objectName()))
        self._stack.addWidget(first_screen())
        self._stack.setMinimumSize(LEAST_PAGE)
        about = tr("Make this window large again (Esc)")
        self._back = push("back_to_marks", tr("Back to marking"), about, self._visit.come_back)
        stand_out(self._back, True)
        self._mix_up = MixUp()
        self._line.counted.connect(self._mix_up.present)
        controls = self.controls
        bar = row(self._tabs.row, None, controls.settings, self._back)
        self._top = QWidget()
        column(self._top, controls.steps, self._mix_up).setSpacing(6)
        layout = column(self, self._top, bar, self._stack, self._line, margins=(8, 6, 8, 6))
        layout.setStretchFactor(self._stack, 1)
        layout.setMenuBar(controls.menus)
        no_default(self)

    @property
    def submissions(self) -> list[Submission]:
        """Each with all its flags."""
        return [replace(x.submission, flags=dict(x.flags)) for x in self.desk.book.rows]

    def mark(self, place: Path) -> None:
        self.controls.intake.add(place)

    def _show_page(self, name: str) -> None:
        if self.desk.book.register.submissions:
            self._turn_to([page.objectName() for page in self._pages].index(name))
        else:
            self._line.announce(tr("The pages appear once you have added the handed-in files."))

    def _turn_to(self, page: int) -> None:
        self.desk.finish_typing()
        self._page = page
        self._refresh()

    def _refresh(self) -> None:
        book, path, aside = self.desk.book, self.keeper.origin.path, self._visit.is_aside
        title = tr("Marks: {title}", title=book.lab.title)
        if built_in(book.lab) in first_edition().values():
            title = tr("Marks: {title} (first edition)", title=book.lab.title)
        mark = " •" if self.keeper.unsaved else ""
        title = f"{path.name}{mark} – {title}" if path else title + mark
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        has_files = bool(book.register.submissions)
        self._tabs.present([page.windowTitle() for page in self._pages], self._page)
        self._tabs.row.setVisible(has_files)
        if (shown := self._page if has_files else len(self._pages)) != self._stack.currentIndex():
            self._stack.setCurrentIndex(shown)
            self._pages[self._page].setFocus()
        self._back.setVisible(aside)
        for part in (self._top, self.controls.settings):
            part.setHidden(aside)

    def reject(self) -> None:
        self.keeper.confirm(lambda: self.done(0))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape closes a dialog, but not a document. Points that a button ignored are kept."""
        if event.text().isdigit() and isinstance(self.focusWidget(), QAbstractButton):
            self._type_on_page(event)
        elif event.key() != Qt.Key.Key_Escape:
            self.controls.explain(event)
            super().keyPressEvent(event)
        elif self._line.job.busy:
            self._line.stop()
        else:
            self._visit.come_back()

    def _type_on_page(self, event: QKeyEvent) -> None:
        self._pages[self._page].setFocus(Qt.FocusReason.TabFocusReason)  # which selects old points
        if not isinstance(field := self.focusWidget(), QAbstractButton):
            QCoreApplication.sendEvent(field, event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.acceptProposedAction()

    def dropEvent(self, event: QDropEvent) -> None:
        event.acceptProposedAction()
        urls = event.mimeData().urls()
        self.controls.intake.take_dropped([Path(x.toLocalFile()) for x in urls if x.isLocalFile()])
