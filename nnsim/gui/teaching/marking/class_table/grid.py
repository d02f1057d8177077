"""The table of marks, with cells to type points into. Enter goes on to the next student."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QAbstractItemModel, QEvent, QModelIndex, QObject, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QLineEdit,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.marking.desk import Desk, Edit
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import named
from nnsim.language import tr
from nnsim.teaching.marking.markbook import Given, Markbook
from nnsim.teaching.marking.register import Row
from nnsim.text.notation import exact
from nnsim.text.typed_numbers import parse_number

from .model import FILE, FIRST_TASK, GROUP, NAME, STUDENT, Index, MarksModel

ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
WIDEST, NARROW = 210, 90  # of a column, until it is dragged


def _typed(row: Row, task: int, text: str, reason: str | None, book: Markbook) -> Markbook:
    """An empty cell is unmarked again. With no `reason`, any comment stays."""
    if not text.strip():
        return book.clearing(row, task)
    comment = book.marks(row)[task].comment if reason is None else reason
    return book.giving(row, task, Given(parse_number(text), comment, book.marker))


@guarded
class _PointsEditor(QStyledItemDelegate):
    def __init__(self, grid: "MarksGrid") -> None:
        super().__init__(grid)
        self._grid = grid

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        """In the selected row, the cell that typing would go into stands out."""
        grid = self._grid
        is_target = index == grid.currentIndex() and grid.marks.mark_at(index) is not None
        if is_target:
            option.state &= ~(QStyle.StateFlag.State_Selected | QStyle.StateFlag.State_HasFocus)
            painter.fillRect(option.rect, theme.POSITIVE)
            option.rect = option.rect.adjusted(2, 2, -2, -2)
            painter.fillRect(option.rect, theme.PAPER)
        super().paint(painter, option, index)

    def createEditor(self, parent: QWidget, option: QStyleOptionViewItem, index: Index) -> QWidget:
        mark = self._grid.marks.mark_at(index)
        editor = QLineEdit(
            "" if mark is None or mark.points is None else exact(mark.points), parent
        )
        editor.setAlignment(Qt.AlignmentFlag.AlignCenter)
        editor.setAccessibleName(tr("Points"))
        editor.textEdited.connect(self._grid.note_typing)
        return editor

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        """It has its text, and no change elsewhere may wipe what is typed."""

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        if isinstance(editor, QLineEdit) and editor.isModified():
            editor.setModified(False)
            self._grid.leave(index, editor.text())

    def eventFilter(self, editor: QObject, event: QEvent) -> bool:
        is_key = event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(editor, QLineEdit) and isinstance(event, QKeyEvent):
            if event.key() in ENTER:
                self._grid.enter(editor)
                return True
            if event.key() == Qt.Key.Key_Escape:
                self._grid.desk.typing(None)
        return super().eventFilter(editor, event)


@guarded
class MarksGrid(QTableView):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.desk, self.marks = desk, MarksModel(desk, self)
        self._following = False
        named(self, "marks_table", tr("Marks"))
        self.setModel(self.marks)
        self.setItemDelegate(_PointsEditor(self))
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

    def _edit_for(self, index: Index, text: str, reason: str | None = None) -> Edit:
        row, task = self.marks.rows[index.row()], index.column() - FIRST_TASK
        return partial(_typed, row, task, text, reason)

    def _overrules(self, index: Index, text: str) -> bool:
        """It refuses what could not be given whatever the reason."""
        self._edit_for(index, text, "…")(self.desk.book)
        mark = self.marks.mark_at(index)
        if mark is None or mark.automatic is None or not text.strip():
            return False
        return parse_number(text) not in (mark.automatic, mark.points)

    def note_typing(self, text: str) -> None:
        self.desk.typing(self._edit_for(self.currentIndex(), text))

    def leave(self, index: Index, text: str) -> None:
        """The keyboard has left a cell without Enter."""
        if self.desk.is_typing:
            self._take(index, text, lambda: None)

    def enter(self, editor: QLineEdit) -> None:
        """A cell that is refused stays open, to be corrected."""
        index, text, is_typed = self.currentIndex(), editor.text(), editor.isModified()
        editor.setModified(False)
        if not is_typed:
            self._next_student()
        elif not self._take(index, text, self._next_student):
            editor.setModified(True)
            editor.selectAll()
            return
        self.closeEditor(editor, QStyledItemDelegate.EndEditHint.NoHint)

    def _take(self, index: Index, text: str, then: Callable[[], None]) -> bool:
        self.desk.typing(None)
        try:
            overrules = self._overrules(index, text)
        except NnsimError as error:
            self.desk.refused.emit(str(error))
            return False
        if overrules:
            self._ask_reason(index, text, then)
        elif self.desk.edit(self._edit_for(index, text)):
            then()
        else:
            return False
        return True

    def _ask_reason(self, index: Index, text: str, then: Callable[[], None]) -> None:
        row, task = self.marks.rows[index.row()], index.column() - FIRST_TASK
        mark = self.desk.book.marks(row)[task]

        def use(reason: str) -> None:
            book = _typed(row, task, text, reason, self.desk.book)
            self.desk.edit(lambda _: book)
            then()

        prompt = tr(
            "Why does {who} get {points:g} for task {k}, in place of the automatic {automatic:g}? "
            "The student will read this.",
            who=self.desk.name_of(row),
            points=parse_number(text),
            k=task + 1,
            automatic=mark.automatic,
        )
        dialogs.ask_text(self.window(), tr("Overrule a mark"), prompt, mark.comment, use)

    def _next_student(self) -> None:
        """Past those who have nothing there to mark."""
        here, rows = self.currentIndex(), self.marks.rows
        for place in range(here.row() + 1, len(rows)):
            if rows[place].submission.grades and not rows[place].superseded:
                self.setCurrentIndex(here.siblingAtRow(place))
                return
        self.desk.told.emit(tr("That was the last student in the table."))

    def clear_points(self) -> None:
        if self.marks.mark_at(index := self.currentIndex()) is not None:
            self.desk.edit(self._edit_for(index, ""))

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
            self.clear_points()
        else:
            super().keyPressEvent(event)
