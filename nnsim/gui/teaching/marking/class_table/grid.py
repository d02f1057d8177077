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
from nnsim.language import tr

from .editor import ENTER, PointsEditor
from .model import FILE, FIRST_TASK, GROUP, NAME, STUDENT, Index, MarksModel

WIDEST, NARROW = 210, 90  # of a column, until it is dragged


@guarded
class MarksGrid(QTableView):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.marks = desk, MarksModel(desk, self)
        self._following = False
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
        header.setResizeContentsPrecision(150)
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
            count + FILE: hidden,
            count + NAME: hidden or not any(row.name for row in rows),
            count + GROUP: hidden or not any(row.owner and row.owner.group for row in rows),
        }
        for place, column in enumerate(
            [STUDENT, count + NAME, count + GROUP, *range(1, count - 2)]
        ):
            header.moveSection(header.visualIndex(column), place)
            self.setColumnHidden(column, empty.get(column, False))
            lines = self.marks.headerData(column, Qt.Orientation.Horizontal).splitlines()
            width = max(map(self.fontMetrics().horizontalAdvance, lines)) + zoom.px(18)
            width = max(width, self.sizeHintForColumn(column) + zoom.px(6))
            widest = NARROW if column == count + FILE else WIDEST  # it gets what is left over
            header.resizeSection(column, min(width, zoom.px(widest)))

    # The selection, which is the desk's

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        if current.isValid() and not self._following:
            self._following = True
            self.desk.select(
                self.marks.rows[current.row()].key, self.marks.task_in(current.column())
            )
            self._following = False

    def show_selection(self) -> None:
        """If the selected row is not on show, the first takes its place."""
        if self._following or not self.marks.rows:
            return
        place = self.marks.places.get(self.desk.selected, 0)
        self.setCurrentIndex(self.marks.index(place, FIRST_TASK + self.desk.task))

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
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
