"""A class list's rows, under the part that each column plays."""

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QTableView

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import elided, text_width
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.widgets.controls import named, tip
from nnsim.gui.widgets.tables.model import NO_PARENT, Index, Role
from nnsim.gui.widgets.tables.sizing import style_table
from nnsim.language import tr
from nnsim.teaching.class_lists.reading import Listing
from nnsim.teaching.class_lists.table import Line

_WIDEST = 230  # of a column


@guarded
class ClassListModel(QAbstractTableModel):
    lines: tuple[Line, ...] = ()
    headings: tuple[str, ...] = ()

    def present(self, listing: Listing) -> None:
        self.beginResetModel()
        table, roles = listing.table, listing.roles
        self.lines, self.headings = (*table.titles, *table.body), table.headings
        self._left_out, self._id = listing.left_out, roles.id
        self._parts: dict[int | None, list[str]] = {}
        names = [(column, tr("as name")) for column in roles.name]
        for column, part in [(roles.id, tr("as id")), *names, (roles.email, tr("as e-mail"))]:
            self._parts.setdefault(column, []).append(part)
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.lines)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.headings)

    def title(self, column: int) -> str:
        return elided(self.headings[column], 130, 12) or tr("Column {number}", number=column + 1)

    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        line, column = self.lines[index.row()], index.column()
        what = self._left_out.get(line)
        if role == Role.DisplayRole:
            return line.cells[column]
        if role == Role.ToolTipRole and what:
            return tip(tr("Left out: {rows}.", rows=what))
        if role == Role.ForegroundRole:
            return theme.INK if column in self._parts and not what else theme.MUTED
        if role == Role.BackgroundRole and what:
            return theme.DESK
        return theme.SELECTED_WASH if role == Role.BackgroundRole and column == self._id else None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> object:
        across = orientation == Qt.Orientation.Horizontal
        if section >= (self.columnCount() if across else self.rowCount()):
            return None
        if role == Role.ToolTipRole and across:
            return tip(self.headings[section] or self.title(section))
        if role != Role.DisplayRole:
            return None
        if across:
            return f"{self.title(section)}\n{', '.join(self._parts.get(section, []))}"
        line = self.lines[section]
        return (
            tr("{line} left out", line=line.number) if line in self._left_out else str(line.number)
        )


class ClassListTable(QTableView):
    def __init__(self) -> None:
        super().__init__()
        named(self, "class_list_table", tr("The class list"))
        self.rows = ClassListModel(self)
        self.setModel(self.rows)
        style_table(self)
        self.setFrameShape(QTableView.Shape.StyledPanel)
        self.setFont(theme.font(12))
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.verticalHeader().setDefaultSectionSize(px(21))

    def present(self, listing: Listing) -> None:
        self.rows.present(listing)
        body = listing.table.body
        sample = (*body[:3], *body[:: len(body) // 50 + 1])
        for column in range(min(listing.table.width, 200)):
            heading = str(self.rows.headerData(column, Qt.Orientation.Horizontal)).splitlines()
            texts = {*heading, *(line.cells[column][:60] for line in sample)}
            widest = max(text_width(text, 12) for text in texts)
            self.setColumnWidth(column, px(min(_WIDEST, widest + 20)))
        self.updateGeometries()
