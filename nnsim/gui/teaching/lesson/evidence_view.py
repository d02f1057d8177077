"""What a student attached to a task, as they and the marker see it."""

from PySide6.QtCore import QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QDialog,
    QDialogButtonBox,
    QSizePolicy,
    QTableWidget,
    QTableWidgetItem,
    QWidget,
)

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.teaching.typeset.pictures import fitted, rastered
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import column, label, named, say, tip
from nnsim.gui.widgets.tables.sizing import colour_grid
from nnsim.language import tr
from nnsim.project.lessons.evidence import MOST_ROWS, Evidence
from nnsim.text.embedded.pictures import Picture
from nnsim.text.phrases import one_line

ROW, SLACK = 22, 30  # pixels
FEW_ROWS = 4


@guarded
class _Picture(QAbstractButton):
    """As wide as there is room for, and never enlarged."""

    def __init__(self, tallest: int) -> None:
        super().__init__()
        self._picture: Picture | None = None
        self._tallest, self._room = tallest, 1
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def present(self, picture: Picture | None) -> None:
        self._picture = picture
        self.setVisible(picture is not None)
        self.updateGeometry()
        self.update()

    def _size(self, room: int) -> QSize:
        if self._picture is None:
            return QSize(1, 1)
        size = fitted(self._picture, theme.look.zoom, room, px(self._tallest))
        return size.toSize().expandedTo(QSize(1, 1))

    def sizeHint(self) -> QSize:
        return self._size(self._room)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Its height ignores a scroll bar, which would otherwise come and go for ever."""
        if abs(self.width() - self._room) > px(SLACK):
            self._room = self.width()
            self.updateGeometry()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._picture is None:
            return
        size = self._size(min(self._room, self.width()))
        sharp, box = size * self.devicePixelRatioF(), QRectF(0, 0, *QSizeF(size).toTuple())
        with QPainter(self) as painter:
            painter.drawImage(box, rastered(self._picture, sharp.width(), sharp.height()))
            painter.setPen(theme.SELECTED if self.hasFocus() else theme.FAINT)
            painter.drawRect(box.adjusted(0, 0, -1, -1))


class _Table(QTableWidget):
    """As tall as its rows, up to `most_rows`. It scrolls sideways if it must."""

    def __init__(self, most_rows: int) -> None:
        super().__init__()
        colour_grid(self)
        self._most_rows = most_rows
        self.setFont(theme.font(12))
        self.setWordWrap(False)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setTabKeyNavigation(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().hide()
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        self.horizontalHeader().setSectionsClickable(False)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalScrollBar().rangeChanged.connect(self._fit_height)

    def present(self, table: tuple[tuple[str, ...], ...]) -> None:
        headings, *rows = table or [()]
        self.setColumnCount(len(headings))
        self.setRowCount(len(rows))
        self.setHorizontalHeaderLabels([one_line(x).replace(", ", "\n", 1) for x in headings])
        for k, cells in enumerate(rows):
            for place, text in enumerate(cells):
                self.setItem(k, place, QTableWidgetItem(one_line(text)))
        self.setVisible(bool(table))
        self.restyle()

    def restyle(self) -> None:
        for k in range(self.columnCount()):
            width = max(self.sizeHintForColumn(k), self.horizontalHeader().sectionSizeHint(k))
            self.setColumnWidth(k, width + px(10))
        self._fit_height()

    def _fit_height(self) -> None:
        self.verticalHeader().setMinimumSectionSize(px(ROW))
        self.verticalHeader().setDefaultSectionSize(px(ROW))
        bar, rows = self.horizontalScrollBar(), min(self.rowCount(), self._most_rows)
        height = self.horizontalHeader().sizeHint().height() + px(ROW) * rows + 4
        self.setFixedHeight(height + (bar.sizeHint().height() if bar.maximum() else 0))


class EvidenceView(QWidget):
    """As tall as what it shows, so it belongs on a page that scrolls. A click enlarges it.

    `tallest` is of the picture. If `brief`, the settings and most rows are left to the enlargement.
    """

    def __init__(self, tallest: int = 320, brief: bool = False, enlarges: bool = True) -> None:
        super().__init__()
        self.evidence: Evidence | None = None
        self._brief = brief
        self._caption = named(label(wrap=True), "evidence_caption")
        self._settings = named(label(wrap=True, colour=theme.MUTED), "evidence_settings")
        self._fault = named(label(wrap=True, colour=theme.BAD), "evidence_fault")
        self._table = _Table(FEW_ROWS if brief else MOST_ROWS)
        named(self._table, "evidence_table", tr("The experiment's results"))
        self._picture = named(_Picture(tallest), "evidence_picture", tr("The picture"))
        if not enlarges:
            self._picture.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        else:
            self._picture.setToolTip(tip(tr("Click to see it larger")))
            self._picture.setCursor(Qt.CursorShape.PointingHandCursor)
            self._picture.clicked.connect(self._enlarge)
        parts = self._caption, self._settings, self._table, self._picture, self._fault
        column(self, *parts).setSpacing(4)
        self.hide()

    def present(self, evidence: Evidence | None) -> None:
        """With none it is hidden."""
        if evidence is not None and evidence is not self.evidence:
            say(self._caption, one_line(evidence.caption))
            say(self._settings, "" if self._brief else "\n".join(map(one_line, evidence.settings)))
            self._table.present(evidence.table)
            try:
                picture, fault = evidence.image(), ""
            except NnsimError as error:
                picture, fault = None, tr("It cannot be shown. {error}", error=error)
            self._picture.present(picture)
            self._picture.setAccessibleDescription(self._caption.text())
            say(self._fault, fault)
        self.evidence = evidence
        self.setVisible(evidence is not None)

    def _enlarge(self) -> None:
        size = self.screen().availableSize().boundedTo(QSize(px(1200), px(1000))) * 0.9
        room = round(size.height() / theme.look.zoom) - (280 if self._table.rowCount() else 100)
        view = EvidenceView(max(room, 300), enlarges=False)
        dialog, page = QDialog(self.window()), ScrollingColumn()
        named(dialog, "evidence_dialog").setWindowTitle(tr("Evidence"))
        page.add(view)
        page.column.addStretch()
        view.present(self.evidence)
        close = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        close.rejected.connect(dialog.reject)
        column(dialog, page, close, margins=(8, 8, 8, 8)).setSpacing(8)
        dialog.resize(size)
        dialogs.show(dialog)
