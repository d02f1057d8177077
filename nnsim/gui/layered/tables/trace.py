"""The trace: one row for each step, as a textbook lists them."""

from functools import partial

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from nnsim.core.replay.costs import AT_ONCE
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import text_width
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered.rows_view import RowsView
from nnsim.gui.widgets.controls import Caption, footnote, tip
from nnsim.gui.widgets.tables.model import NO_PARENT, Index, Role
from nnsim.gui.widgets.tables.sizing import style_table
from nnsim.language import tr
from nnsim.project.sessions.errands import share_done
from nnsim.project.viewmodels import trace
from nnsim.text.numbers import number
from nnsim.text.phrases import counted

MOST_ROWS = 2000
MOST_PARAMETERS = 24
PAGE = 16
ROW = 20  # pixels


@guarded
class TraceModel(QAbstractTableModel):
    """The steps of the timeline near the present one, replayed a page at a time as they show."""

    def __init__(self, hub: Hub, parent: QObject) -> None:
        super().__init__(parent)
        self._hub = hub
        self.first, self.rows = 1, 0
        self.columns: list[trace.TraceColumn] = []
        self._found = trace.TraceRows([])
        self._of_columns: object = None  # what they depend on
        self._document = hub.document
        self._sought: set[int] = set()  # steps, since it was last read

    def read(self) -> None:
        document, step = self._hub.document, self._hub.document.state.step
        timeline = document.timeline
        self.beginResetModel()
        self._document, self._sought = document, set()
        self.columns = trace.columns(document.state, document.notation, MOST_PARAMETERS)
        starts = (segment.start for segment in timeline.segments)
        if all(each.batches.size > 1 or each.split.longest > 1 for each in starts):
            self.columns = [column for column in self.columns if not column.of_sample]
        if (keys := [(column.key, column.weight) for column in self.columns]) != self._of_columns:
            self._found, self._of_columns = trace.TraceRows(self.columns), keys
        self._found.keep_only(timeline)
        # Steps of another shape have other columns, so the list stops at a change of shape.
        low, high = timeline.start, timeline.end
        for segment, end in timeline.spans():
            then = segment.start.network
            if then.wiring != document.network.wiring or then.why_not_known:
                low, high = (end, high) if end <= step else (low, min(high, segment.start.step))
        last = min(high, step + MOST_ROWS // 2)
        self.first = max(low, last - MOST_ROWS) + 1
        self.rows = last - self.first + 1
        self.endResetModel()

    def _row(self, row: int) -> trace.TraceRow | None:
        wanted, timeline = self.first + row, self._document.timeline
        if wanted not in self._sought:
            self._find(wanted)
        return self._found.of(timeline, wanted)

    def _find(self, wanted: int) -> None:
        """Its whole page at once, if that is quick. Or else an errand, from this step on."""
        session, timeline, found = self._hub.session, self._document.timeline, self._found
        start = wanted - wanted % PAGE
        page = range(max(self.first, start), min(start + PAGE, self.first + self.rows))
        self._sought.update(rest := range(wanted, page.stop))
        if not (needed := found.missing(timeline, rest)):
            return
        missing = found.missing(timeline, page)
        if found.cost(timeline, missing[0], missing[-1]) <= AT_ONCE or not session.hurried:
            found.find(timeline, missing[0], missing[-1])
        elif not timeline.unreplayed:
            work = partial(found.find, timeline, needed[0], needed[-1])
            share = share_done(len(needed), len(rest))
            session.errands.ask(tr("Writing out the trace"), work, share)

    def text(self, row: int, column: int) -> str:
        if (found := self._row(row)) is None:
            return "" if column else str(self.first + row)
        value = found.values[column]
        if isinstance(value, int):
            return str(value)
        return "–" if value is None else number(value, 3)

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else self.rows

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.columns)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        row, now = index.row(), self._document.state.step - self.first
        if role == Role.DisplayRole:
            return self.text(row, index.column())
        if role == Role.TextAlignmentRole:
            return Qt.AlignmentFlag.AlignCenter
        if role == Role.ForegroundRole:
            return theme.MUTED if row > now else theme.INK
        if role != Role.BackgroundRole:
            return None
        column, found = self.columns[index.column()], self._row(row)
        if row == now or (column.weight and column.weight == self._hub.session.selection.weight):
            return theme.SELECTED_WASH
        if found is None:
            return None
        if (
            column.heading.startswith("Δ")
            and row < now
            and (change := found.values[index.column()])
        ):
            return theme.mix(theme.sign_colour(change), 0.22)
        return theme.DESK if found.epochs_before % 2 else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        if orientation != Qt.Orientation.Horizontal or section >= len(self.columns):
            return None
        column = self.columns[section]
        if role == Role.ToolTipRole:
            return tip(column.about)
        return column.heading if role == Role.DisplayRole else None


@guarded
class TraceView(RowsView):
    title, key = tr("Trace"), "trace"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.model, self.table = TraceModel(hub, self), QTableView()
        self.caption = Caption(theme.SMALL)
        self.table.setObjectName("trace")
        self.table.setAccessibleName(self.title)
        self.table.setModel(self.model)
        style_table(self.table)
        self.table.setFont(theme.font(12))
        self.table.verticalHeader().hide()
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.table.clicked.connect(self._seek)
        self.table.activated.connect(self._seek)
        self.table.verticalScrollBar().valueChanged.connect(self._fit_columns)
        self.body.addWidget(self.table, 1)
        self.body.addLayout(footnote(self.caption))
        self._needed: dict[str, float] = {}  # the width of each column, by its heading
        self._measured_in: object = None
        self._is_refreshing = False

    def _seek(self, index: QModelIndex) -> None:
        self.hub.seek_wanted.emit(self.model.first + index.row())

    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.isVisible() and not self.lacks(self.hub.document):
            self.refresh()

    def _fit_columns(self) -> None:
        """For the rows on show. Columns only ever widen, so that they hold still in a run."""
        if self._is_refreshing:  # it scrolls through rows that would have to be replayed
            return
        model, table, top = self.model, self.table, max(0, self.table.rowAt(0))
        if self._measured_in != (self.session.opened, theme.look):
            self._needed, self._measured_in = {}, (self.session.opened, theme.look)
        rows, widths = range(top, min(model.rows, top + self.height() // px(ROW))), []
        for c, column in enumerate(model.columns):
            texts = [column.heading, *(model.text(r, c) for r in rows)]
            needed = max(self._needed.get(column.heading, 0), *(text_width(x, 12) for x in texts))
            self._needed[column.heading] = needed
            widths.append(px(needed + 9))
        spare = self.width() - table.verticalScrollBar().sizeHint().width() - sum(widths)
        for c, width in enumerate(widths):
            table.setColumnWidth(c, int(width + max(0, spare) / len(widths)))

    def _scroll_to_the_present(self) -> None:
        if self.model.rows:
            row = max(0, self.hub.document.state.step - self.model.first)
            self.table.scrollTo(self.model.index(row, max(0, self.table.columnAt(0))))

    def refresh(self) -> None:
        model, table, document = self.model, self.table, self.hub.document
        bar, scrolled = table.verticalScrollBar(), table.verticalScrollBar().value()
        self._is_refreshing = True
        model.read()
        table.verticalHeader().setDefaultSectionSize(px(ROW))
        table.updateGeometries()
        bar.setValue(scrolled)
        self._scroll_to_the_present()
        self._is_refreshing = False
        self._fit_columns()
        table.updateGeometries()
        self._scroll_to_the_present()  # again, since a scroll bar may now cover it
        text = tr("z and ŷ are from before each update, weights from after")
        shorter = tr("Weights are from after each update")
        if not model.rows:
            text = tr("Each step will add a row")
        elif document.network.parameters > MOST_PARAMETERS:
            first = counted(MOST_PARAMETERS, "parameter")
            text = tr("The first {parameters}, after each update", parameters=first)
        elif not any(column.of_sample for column in model.columns):
            text = shorter
        self.caption.present(text, shorter=shorter)
