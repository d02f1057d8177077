"""The table of marks, with cells to type points into. Enter goes on to the next student."""

from PySide6.QtCore import QModelIndex, Qt
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import (
    QTableView,
)

from nnsim.gui.appearance import zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.gui.widgets.controls import named
from nnsim.gui.widgets.tables.sizing import colour_grid
from nnsim.language import tr

from .editor import ENTER, PointsEditor
from .model import FILE, FIRST_TASK, FLAGS, GROUP, NAME, STUDENT, Index, MarksModel

WIDEST = 210  # of a column, until it is dragged
NARROWEST_FILE = 150  # in less, a path says no more than the name beside it
MEASURED = 300  # rows


@guarded
class MarksGrid(QTableView):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        colour_grid(self)
        self.desk, self.marks = desk, MarksModel(desk, self)
        self._following = self._placing = False
        named(self, "marks_table", tr("Marks"))
        self.setModel(self.marks)
        self.editor = PointsEditor(self, self.marks, desk, self._next_student)
        self.setItemDelegate(self.editor)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        triggers = QTableView.EditTrigger
        self.setEditTriggers(triggers.EditKeyPressed | triggers.AnyKeyPressed)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setHighlightSections(False)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        self.doubleClicked.connect(self._activate)
        self.marks.modelReset.connect(self.show_selection)
        self.restyle()

    def rowCount(self) -> int:
        return self.marks.rowCount()

    def follow(self) -> None:
        if self.marks.follow():
            self.restyle()

    def restyle(self) -> None:
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + zoom.px(8))
        header, count = self.horizontalHeader(), self.marks.columnCount()
        header.setMinimumSectionSize(zoom.px(52))
        rows, hidden = self.desk.book.rows, self.desk.names_hidden
        empty = {
            count + NAME: hidden or not any(row.name for row in rows),
            count + GROUP: hidden or not any(row.owner and row.owner.group for row in rows),
        }
        for place, column in enumerate(
            [STUDENT, count + NAME, count + GROUP, *range(1, count - 2)]
        ):
            header.moveSection(header.visualIndex(column), place)
            self.setColumnHidden(column, empty.get(column, False))
            header.resizeSection(column, min(self._needed(column), zoom.px(WIDEST)))
        self._flags_need = self._needed(count + FLAGS)
        self._share_the_rest()

    def _needed(self, column: int) -> int:
        """Of the whole class. Qt would measure only what is on show, which may be nothing yet."""
        texts = set(self.marks.headerData(column, Qt.Orientation.Horizontal).splitlines())
        texts |= {self.marks.line(row).texts[column][:100] for row in self.desk.rows[:MEASURED]}
        return max(map(self.fontMetrics().horizontalAdvance, texts)) + zoom.px(16)

    def _share_the_rest(self) -> None:
        """Flags come first. File gets what they leave, and gives way if that is too little."""
        flags, file, name = (self.marks.columnCount() + x for x in (FLAGS, FILE, NAME))
        others = (x for x in range(self.marks.columnCount()) if x not in (flags, file))
        room = self.viewport().width() - sum(map(self.columnWidth, others))
        width = min(self._flags_need, max(room, zoom.px(WIDEST)))
        is_spare = room - width < zoom.px(NARROWEST_FILE) and not self.isColumnHidden(name)
        self.setColumnHidden(file, self.desk.names_hidden or is_spare)
        self.setColumnWidth(flags, width)
        self.setColumnWidth(file, zoom.px(NARROWEST_FILE))

    # The selection, which is the desk's

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._following:
            self._following = True
            task = None if self._placing else self.marks.task_in(current.column())
            self.desk.select(self.marks.rows[current.row()].key, task)
            self._following = False

    def show_selection(self) -> None:
        """If the selected row is not on show, the first takes its place."""
        if self._following or not self.marks.rows:
            return
        place = self.marks.places.get(self.desk.selected, 0)
        self._placing = True
        self.setCurrentIndex(self.marks.index(place, FIRST_TASK + self.desk.task))
        self._placing = False

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._share_the_rest()
        if event.size().height() < event.oldSize().height():
            self.scrollTo(self.currentIndex())

    # Typing

    def _next_student(self) -> None:
        """Past those who have nothing there to mark."""
        here, rows = self.currentIndex(), self.marks.rows
        for place in range(here.row() + 1, len(rows)):
            if rows[place].submission.grades and not rows[place].superseded:
                self.setCurrentIndex(here.siblingAtRow(place))
                return
        self.desk.told.emit(tr("That was the last student in the table."))

    def _activate(self, index: QModelIndex) -> None:
        mark = self.marks.mark_at(index)
        if mark is not None and (mark.automatic is None or mark.values):
            self.edit(index)
        elif index.isValid():
            self.desk.open_on_bench(
                self.marks.rows[index.row()], self.marks.task_in(index.column())
            )

    def keyPressEvent(self, event: QKeyEvent) -> None:
        index = self.currentIndex()
        if self.state() == QTableView.State.EditingState:
            super().keyPressEvent(event)
        elif event.key() in ENTER:
            self._activate(index)
        elif event.key() in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace):
            self.editor.clear_points()
        else:
            super().keyPressEvent(event)
