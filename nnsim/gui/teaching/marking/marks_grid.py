"""The table of marks: a row for each file, with cells to type the points for free text into."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTableWidget, QTableWidgetItem

from nnsim.core.errors import NnsimError, require_range
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.widgets.controls import named
from nnsim.language import tr
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.lesson import Lesson
from nnsim.teaching.marking.handins import in_order
from nnsim.teaching.marking.submissions import Submission
from nnsim.text.notation import exact, one_line
from nnsim.text.typed_numbers import parse_number

TOTAL, FIRST_TASK = 1, 2  # their columns
_PLACE = Qt.ItemDataRole.UserRole  # of a row's submission, since rows are sorted


class _Cell(QTableWidgetItem):
    """Numbers sort as numbers."""

    order: float | None = None

    def present(self, points: float | None, otherwise: str = "?") -> None:
        self.order = -1 if points is None else points
        self.setText(otherwise if points is None else exact(points))

    def __lt__(self, other: QTableWidgetItem) -> bool:
        theirs = getattr(other, "order", None)
        if self.order is None or theirs is None:
            return in_order(self.text()) < in_order(other.text())
        return bool(self.order < theirs)


class MarksGrid(QTableWidget):
    typed, refused = Signal(), Signal(str)  # points for a text
    chosen = Signal()  # the selected work is to be opened

    def __init__(self, lab: Lesson) -> None:
        tasks = [f"{k + 1}\n/{task.points:g}" for k, task in enumerate(lab.tasks)]
        total = tr("Total") + f"\n/{lab.points:g}"
        headings = [tr("Student"), total, *tasks, tr("Flags"), tr("File")]
        super().__init__(0, len(headings))
        self._lab, self.submissions = lab, list[Submission]()
        self._by_hand: dict[tuple[bytes, int], float] = {}  # shares, by a file's digest and a task
        self._texts = {
            FIRST_TASK + k
            for k, asked in enumerate(map(question, lab.tasks))
            if asked is not None and asked.by_hand
        }
        named(self, "marks_table", tr("Marks"))
        self.setHorizontalHeaderLabels(headings)
        self.setTabKeyNavigation(False)
        self.setWordWrap(False)
        self.setSelectionBehavior(QTableWidget.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 8)
        header = self.horizontalHeader()
        header.setStretchLastSection(True)
        header.setMinimumSectionSize(zoom.px(48))
        header.setMaximumSectionSize(600)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Interactive)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.itemChanged.connect(self._take_points)
        self.itemActivated.connect(self._activate)

    @property
    def selected(self) -> Submission | None:
        items = self.selectedItems()
        return self.submissions[items[0].data(_PLACE)] if items else None

    def finish_typing(self) -> None:
        """Take the points in a cell that is still being typed in."""
        editor = self.focusWidget()
        if isinstance(editor, QLineEdit) and editor.isModified():
            self.commitData(editor)

    def keeps_typed_points(self, submissions: list[Submission]) -> bool:
        """Whether they include every file on show that points were typed for."""
        typed = {digest for digest, _ in self._by_hand} & {x.digest for x in self.submissions}
        return typed <= {x.digest for x in submissions}

    def present(self, submissions: list[Submission]) -> None:
        """Points that were typed for the same files are kept."""
        self.setSortingEnabled(False)
        self.setRowCount(0)
        self.submissions = submissions
        self.setRowCount(len(submissions))
        for place, each in enumerate(submissions):
            self._add_typed_points(each)
            self._fill(place, each)
        self.resizeColumnsToContents()
        self.setSortingEnabled(True)
        self.selectRow(0)

    def _add_typed_points(self, each: Submission) -> None:
        each.grades = [
            grade._replace(share=self._by_hand.get((each.digest, task), grade.share))
            for task, grade in enumerate(each.grades)
        ]

    def _fill(self, place: int, each: Submission) -> None:
        points = each.points(self._lab)
        cells = [_Cell(one_line(each.student))]
        for value in (each.total(self._lab), *(points or [None] * len(self._lab.tasks))):
            cells.append(cell := _Cell())
            cell.present(value, "?" if points else "")
            cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        flags = _Cell(", ".join(each.flags).replace("_", " "))
        flags.setForeground(theme.BAD)
        with QSignalBlocker(self):
            for column, cell in enumerate([*cells, flags, _Cell(one_line(each.name))]):
                cell.setData(_PLACE, place)
                if points and column in self._texts:
                    cell.setBackground(theme.NOTE)
                else:
                    cell.setFlags(cell.flags() & ~Qt.ItemFlag.ItemIsEditable)
                self.setItem(place, column, cell)

    def _take_points(self, cell: _Cell) -> None:
        each, task = self.submissions[cell.data(_PLACE)], cell.column() - FIRST_TASK
        worth = self._lab.tasks[task].points
        try:
            require_range(tr("The points"), points := parse_number(cell.text()), 0, worth)
        except NnsimError as error:
            self.refused.emit(str(error))
        else:
            self._by_hand[each.digest, task] = points / (worth or 1)
            self._add_typed_points(each)
            self.typed.emit()
        total = self.item(cell.row(), TOTAL)
        assert isinstance(total, _Cell)
        with QSignalBlocker(self):
            cell.present(each.points(self._lab)[task])
            total.present(each.total(self._lab))

    def _activate(self, cell: _Cell) -> None:
        if cell.flags() & Qt.ItemFlag.ItemIsEditable:
            self.editItem(cell)
        else:
            self.chosen.emit()
