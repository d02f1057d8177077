"""A table of editable numbers: copy and paste, fill and nudge."""

from PySide6.QtCore import (
    QEvent,
    QItemSelectionRange,
    QModelIndex,
    QPoint,
    QRect,
    QSignalBlocker,
    Qt,
    Signal,
)
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QGuiApplication,
    QHideEvent,
    QKeyEvent,
    QMouseEvent,
    QResizeEvent,
)
from PySide6.QtWidgets import QAbstractItemView, QMenu, QStyledItemDelegate, QTableView, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base import keys, spots
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.base.spots import Spot
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import add_item, announce, label, pop_up, recolour
from nnsim.language import tr
from nnsim.text.numbers import exact
from nnsim.text.phrases import counted
from nnsim.text.reading.decimals import with_comma
from nnsim.text.reading.typed_numbers import nudged, parse_block

from .delegate import GRIP, NumberDelegate
from .model import Cell, NumberModel, has_comma, parse_cell
from .sizing import fit_cells, style_table

PIXELS_PER_NUDGE = 5
COARSE, FINE = 0.1, 0.01
MOST_CELLS = 500_000  # that are copied or changed at once


@guarded
class NumberTable(QTableView):
    picked = Signal(int, int)  # a row and a column; block it while showing the session's selection
    keymap = Keys(
        tr("Weights and Samples"),
        Key("Return", tr("Edit the cell, as typing does"), lambda table: table._edit_current()),
        Key("Ctrl+Up", tr("Add 0.1"), lambda table: table._nudge_by_key(1, False)),
        Key("Ctrl+Down", tr("Take 0.1 away"), lambda table: table._nudge_by_key(-1, False)),
        Key("Ctrl+Shift+Up", tr("Add 0.01"), lambda table: table._nudge_by_key(1, True)),
        Key("Ctrl+Shift+Down", tr("Take 0.01 away"), lambda table: table._nudge_by_key(-1, True)),
        Key("Ctrl+C", tr("Copy the selection"), lambda table: table.copy()),
        Key("Ctrl+V", tr("Paste a block"), lambda table: table.paste()),
        Key(
            "Del",
            tr("Set the weights to 0, or delete the samples"),
            lambda table: table.delete_selection(),
        ),
        Key("Shift+F10", tr("Open the selection's menu"), lambda table: table._offer_menu()),
    )

    def __init__(
        self, model: NumberModel, hint: str, tallest_row: int, narrow_column: int = 72
    ) -> None:
        super().__init__()
        self.numbers, self._hint, self._sizes = model, hint, (tallest_row, narrow_column)
        self._how_to = hint
        self.note = label(hint, wrap=True, colour=theme.MUTED)
        self.note.setFont(theme.font(theme.SMALL))
        self.note.setContentsMargins(10, 2, 6, 4)
        self.note.setProperty("edits", True)  # how to use it is left out of pictures
        self.setModel(model)
        self._delegate = delegate = NumberDelegate(self, model)
        delegate.fill_wanted.connect(self.fill)
        self.setItemDelegate(delegate)
        style_table(self)
        self.setMouseTracking(True)
        triggers = QAbstractItemView.EditTrigger
        self.setEditTriggers(
            triggers.DoubleClicked | triggers.EditKeyPressed | triggers.AnyKeyPressed
        )
        self._drag: tuple[QPoint, dict[Cell, float]] | None = None
        self._problem_in: object = None  # the document that the note complains about
        model.refused.connect(self.say)
        model.modelReset.connect(self.fit_cells)
        model.hub.changed.connect(self._follow)
        self.selectionModel().currentChanged.connect(self._pick)
        self.clicked.connect(self._pick)

    def _pick(self, index: QModelIndex) -> None:
        if index.isValid():
            self.picked.emit(index.row(), index.column())

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt makes the first cell current. That is no pick: the focus may only have fallen here."""
        with QSignalBlocker(self):
            super().focusInEvent(event)

    def set_hint(self, hint: str) -> None:
        if hint != self._hint and self._problem_in is None:
            self.note.setText(hint)
            self.note.setProperty("edits", hint == self._how_to)
        self._hint = hint

    def say(self, problem: str) -> None:
        self._problem_in = self.numbers.hub.document
        self.note.setText(problem)
        recolour(self.note, theme.BAD)
        announce(self, problem)

    def _follow(self) -> None:
        if self._problem_in not in (None, self.numbers.hub.document) and not self.editing:
            self.show_hint()

    def show_hint(self) -> None:
        self._problem_in = None
        self.note.setText(self._hint)
        recolour(self.note, theme.MUTED)

    @property
    def editing(self) -> bool:
        return self.state() == QAbstractItemView.State.EditingState

    def closeEditor(self, editor: QWidget, hint: QStyledItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        self._follow()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.fit_cells()

    def restyle(self) -> None:
        self.fit_cells()

    def pose(self, posing: bool) -> None:
        """Before and after it is painted into a picture."""
        self._delegate.marks_selection = not posing

    def spots(self, row: int, column: int | None = None) -> list[Spot]:
        """A cell or a row, unless it is scrolled out of sight."""
        ends = (0, self.numbers.columnCount() - 1) if column is None else (column, column)
        first, last = (self.visualRect(self.numbers.index(row, end)) for end in ends)
        rect = first.united(last).intersected(self.viewport().rect())
        return [] if rect.isEmpty() else [spots.part(self.viewport(), rect)]

    def reveal(self, row: int, column: int = 0) -> None:
        self.scrollTo(self.numbers.index(row, column))

    def fit_cells(self) -> None:
        fit_cells(self, self.numbers, *self._sizes)

    # Whole selections

    def selected_blocks(self) -> list[QItemSelectionRange]:
        blocks = self.selectionModel().selection()
        return [blocks.at(k) for k in range(blocks.count())]

    def selected_cells(self) -> list[Cell]:
        return sorted(
            {
                (row, column)
                for block in self.selected_blocks()
                for row in range(block.top(), block.bottom() + 1)
                for column in range(block.left(), block.right() + 1)
            }
        )

    def _too_many(self, cells: int | None = None) -> bool:
        """Whether that many cells, or else those selected, are too many. If so, it says so."""
        cells = cells or sum(block.width() * block.height() for block in self.selected_blocks())
        if cells > MOST_CELLS:
            words = tr(
                "That is {cells:,} cells. Select at most {most:,} at a time.",
                cells=cells,
                most=MOST_CELLS,
            )
            self.say(words)
        return cells > MOST_CELLS

    def _selected_values(self) -> dict[Cell, float]:
        cells = [] if self._too_many() else self.selected_cells()
        values = ((cell, self.numbers.value(*cell)) for cell in cells)
        return {cell: value for cell, value in values if value is not None}

    def _write(self, verb: str, values: dict[Cell, float], gesture: object = None) -> None:
        try:
            if values:
                self.numbers.write(verb, values, gesture)
        except NnsimError as error:
            self.say(str(error))

    def copy(self) -> None:
        if not self.selectionModel().hasSelection():
            self.say(tr("Select the cells to copy first."))
            return
        cells = [] if self._too_many() else self.selected_cells()
        rows, columns = sorted({r for r, _ in cells}), sorted({c for _, c in cells})
        if not cells or self._too_many(len(rows) * len(columns)):
            return
        lines = ("\t".join(exact(self.numbers.number_to_copy(r, c)) for c in columns) for r in rows)
        text = "\n".join(lines)
        QGuiApplication.clipboard().setText(with_comma(text) if has_comma() else text)

    def paste(self) -> bool:
        """False if the clipboard holds no block of numbers that fits."""
        try:
            block = parse_block(QGuiApplication.clipboard().text(), has_comma())
        except NnsimError as error:
            self.say(tr("Nothing was pasted. {error}", error=error))
            return False
        if not (self.numbers.rows or self.numbers.grows):
            self.say(tr("Nothing was pasted, since this table has no cells."))
            return False
        if len(block) == len(block[0]) == 1:
            cells = [] if self._too_many() else self.selected_cells() or [(0, 0)]
            self._write(tr("Paste"), dict.fromkeys(cells, block[0][0]))
            return True
        chosen, model = self.selected_blocks(), self.numbers
        top = min((each.top() for each in chosen), default=0)
        left = min((each.left() for each in chosen), default=0)
        rows, columns = model.rows - top, len(model.headings) - left
        if len(block[0]) > columns or (len(block) > rows and not model.grows):
            self.say(
                tr(
                    "Nothing was pasted. The block is {height}×{width}, but from this cell there "
                    "is room for only {rows}×{columns}.",
                    height=len(block),
                    width=len(block[0]),
                    rows=rows,
                    columns=columns,
                )
            )
            return False
        values = {(top + r, left + c): v for r, row in enumerate(block) for c, v in enumerate(row)}
        self._write(tr("Paste"), values)
        return True

    def fill(self, text: str) -> None:
        self._write(tr("Fill"), dict.fromkeys(self._selected_values(), parse_cell(text)))

    def ask_fill(self) -> None:
        if self._too_many():
            return
        if not (count := len(self._selected_values())):
            self.say(tr("Select the cells to fill first."))
            return
        prompt = tr("Value for the {cells}:", cells=counted(count, "selected cell"))
        if count == 1:
            prompt = tr("Value for the selected cell:")
        dialogs.ask_text(self, tr("Fill"), prompt, "0", self.fill)

    def _nudge(self, start: dict[Cell, float], times: int, fine: bool, gesture: object) -> None:
        step = FINE if fine else COARSE
        self._write(
            tr("Nudge"), {cell: nudged(v, step, times) for cell, v in start.items()}, gesture
        )

    def delete_selection(self) -> None:
        self.fill("0")

    def menu_items(self, menu: QMenu) -> None:
        add_item(menu, tr("Copy"), self.copy)
        add_item(menu, tr("Paste"), self.paste)
        add_item(menu, tr("Fill selection…"), self.ask_fill)

    # Input

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keys.answer(self, event):
            super().keyPressEvent(event)

    def _nudge_by_key(self, times: int, fine: bool) -> None:
        self._nudge(self._selected_values(), times, fine, keys.held())

    def _edit_current(self) -> object:
        if self.editing:
            return keys.PASS
        trigger = QAbstractItemView.EditTrigger.EditKeyPressed
        return self.edit(self.currentIndex(), trigger, QEvent(QEvent.Type.None_))

    def _offer_menu(self) -> None:
        pop_up(self.viewport(), self.visualRect(self.currentIndex()).center(), self.menu_items)

    def _on_grip(self, point: QPoint) -> bool:
        index = self.indexAt(point)
        if not index.isValid() or self.numbers.value(index.row(), index.column()) is None:
            return False
        rect = self.visualRect(index)
        grip = QRect(rect.right() - px(GRIP), rect.top(), px(GRIP) + 1, rect.height())
        return grip.contains(point)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        gripped = event.button() == Qt.MouseButton.LeftButton and self._on_grip(point)
        if not (gripped and self.selectionModel().isSelected(self.indexAt(point))):
            super().mousePressEvent(event)
        if gripped:
            self.numbers.hub.held.emit(True)
            self._drag = (point, self._selected_values())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        if self._drag is None:
            shapes = Qt.CursorShape
            self.viewport().setCursor(
                shapes.SizeVerCursor if self._on_grip(point) else shapes.ArrowCursor
            )
            super().mouseMoveEvent(event)
            return
        origin, start = self._drag
        fine = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        self._nudge(start, int((origin.y() - point.y()) / PIXELS_PER_NUDGE), fine, self._drag)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None or self._drag[0] == event.position().toPoint():
            super().mouseReleaseEvent(event)
        self._let_go()

    def hideEvent(self, event: QHideEvent) -> None:
        self._let_go()  # since no release will come
        super().hideEvent(event)

    def _let_go(self) -> None:
        if self._drag is not None:
            self._drag = None
            self.numbers.hub.held.emit(False)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        pop_up(self.viewport(), event.pos(), self.menu_items)
