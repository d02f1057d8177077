"""The table of an experiment's results, with a row for each setting."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QModelIndex, QPersistentModelIndex, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent, QPainter, QPalette
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableWidget,
    QTableWidgetItem,
)

from nnsim.gui.appearance import icons, looks, theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base import keys
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.widgets.controls import named, tip
from nnsim.gui.widgets.tables.sizing import colour_grid
from nnsim.language import tr
from nnsim.project.experiments import Experiment, Summary, columns, summaries
from nnsim.project.experiments.plan import Setting
from nnsim.project.experiments.study import Measure
from nnsim.text.phrases import listed

from .curves import pen_of

ROW, MOST_ROWS = 22, 12  # pixels; and the rows that show without scrolling, if there is room
DOTS = Qt.ItemDataRole.UserRole


@guarded
class _Cells(QStyledItemDelegate):
    """A cell with `DOTS` shows each run's score on a line, and their mean as a bar."""

    def paint(
        self,
        painter: QPainter,
        option: QStyleOptionViewItem,
        index: QModelIndex | QPersistentModelIndex,
    ) -> None:
        super().paint(painter, option, index)
        if not (places := index.data(DOTS)):
            return
        line = QRectF(option.rect).adjusted(px(8), 0, -px(8), 0)
        *dots, mean = (QPointF(line.left() + x * line.width(), line.center().y()) for x in places)
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(pen_of(index.row(), alpha=110).color())
        for k, dot in enumerate(dots):  # at three heights, so that equal scores can be seen
            painter.drawEllipse(dot + QPointF(0, px(4) * (0, -1, 1)[k % 3]), px(3), px(3))
        painter.setPen(theme.pen(theme.INK, px(2)))
        painter.drawLine(mean - QPointF(0, px(8)), mean + QPointF(0, px(8)))
        painter.restore()


@guarded
class SummaryTable(QTableWidget):
    copy_wanted = Signal()
    keymap = Keys(
        tr("Experiments' table"),
        Key("Ctrl+C", tr("Copy the whole table"), lambda table: table.copy_wanted.emit()),
    )

    def __init__(self) -> None:
        super().__init__(0, 1)
        colour_grid(self)
        named(self, "experiment_table", tr("The results of each setting"))
        self.setFont(theme.font(12))
        self.setWordWrap(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.MultiSelection)
        self.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectRows)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setItemDelegate(_Cells(self))
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setSectionsClickable(False)
        header.setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        header.setStretchLastSection(True)

    @property
    def chosen(self) -> set[int]:
        """The rows whose runs alone are to be shown."""
        return {index.row() for index in self.selectionModel().selectedRows()}

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keys.answer(self, event):
            super().keyPressEvent(event)

    def present(self, experiment: Experiment | None) -> None:
        looks.set_colour(self, QPalette.ColorRole.Highlight, theme.mix(theme.POSITIVE, 0.2))
        looks.set_colour(self, QPalette.ColorRole.HighlightedText, theme.INK)
        self.clearSpans()
        if experiment is None:
            self.setRowCount(0)
            self._head([tr("Each setting's results appear here.") + "\n"])
        else:
            self._fill(experiment, summaries(experiment))
        self.verticalHeader().setMinimumSectionSize(px(ROW))
        self.verticalHeader().setDefaultSectionSize(px(ROW))
        heading = self.horizontalHeader().sizeHint().height() + 4
        self.setMinimumSize(px(440), heading + px(ROW))
        hints = self.sizeHintForColumn, self.horizontalHeader().sectionSizeHint
        width = sum(max(hint(k) for hint in hints) for k in range(self.columnCount()))
        if width > self.viewport().width():
            heading += self.horizontalScrollBar().sizeHint().height()
        shown = self.rowCount() - self.verticalHeader().hiddenSectionCount()
        self.setMaximumHeight(heading + px(ROW) * min(MOST_ROWS, shown or 1))

    def _head(self, titles: list[str]) -> None:
        self.setColumnCount(len(titles))
        self.setHorizontalHeaderLabels(titles)

    def _fill(self, experiment: Experiment, rows: list[Summary]) -> None:
        shown, is_scored = columns.columns(experiment, rows), experiment.study.leads_with_score
        key, measure = columns.lead(experiment), experiment.study.measures[0]
        spreads = [row.scores[key] if is_scored else row.epochs for row in rows]
        values = [value for spread in spreads for value in spread.values] or [0]
        low, high, scale = _scale(values, measure if is_scored else None)
        titles = [f"{column.title}\n{column.statistic}" for column in shown]
        dots = tr("Each run") if is_scored else tr("Epochs, run by run")
        self._head([tr("Setting") + "\n", *titles, f"{dots}\n{scale}"])
        self.setRowCount(len(rows))
        best = columns.best(experiment, rows) if is_scored else []
        refused = defaultdict(list)  # one row stands for all those that have its reason
        for setting, reason in ((row.setting, row.reason) for row in rows if row.reason):
            refused[reason].append(setting)
        for k, (row, spread) in enumerate(zip(rows, spreads, strict=True)):
            name, alike = columns.row_name(experiment, row.setting), refused[row.reason or ""]
            self.setRowHidden(k, row.setting in alike[1:])
            if len(alike) > 1:
                name = tr("{count:,} settings not run", count=len(alike))
            cells = [QTableWidgetItem(_key(None if row.reason else k), name)]
            cells += [QTableWidgetItem("" if row.reason else x.cell(row)) for x in shown]
            cells.append(QTableWidgetItem())
            if row.reason:
                self.setSpan(k, 1, 1, len(cells) - 1)
                cells[1].setText(row.reason)
            elif spread.mean is not None:
                places = (np.array([*spread.values, spread.mean]) - low) / (high - low or 1)
                cells[-1].setData(DOTS, places.clip(0, 1).tolist())
                cells[-1].setToolTip(tip(tr("A dot for each run, and a bar at their mean")))
            for column, cell in enumerate(cells):
                if row.reason:
                    cell.setForeground(theme.MUTED)
                    cell.setToolTip(tip(_not_run(experiment, alike, row.reason)))
                elif column:
                    cell.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
                if column == 1 and row.setting in best:
                    cell.setFont(theme.font(12, bold=True))
                    cell.setToolTip(tip(tr("The best mean. Is its lead larger than the spread?")))
                self.setItem(k, column, cell)


def _not_run(experiment: Experiment, settings: list[Setting], reason: str) -> str:
    names = listed((f"({experiment.name(setting)})" for setting in settings), 6)
    return tr("Not run: {settings}. {reason}", settings=names, reason=reason)


def _scale(values: Sequence[float], measure: Measure | None) -> tuple[float, float, str]:
    """The ends of the line of dots, and their names."""
    low, high = min(values), max(values)
    text = tr("{low} to {high}") if high > low else ""
    if 0 < (far := 10 * float(np.median(values))) < high:  # or it would crowd the rest into one end
        high, text = far, tr("{low} to {high} or more")
    return (
        low,
        high,
        text.format(low=columns.spelt(low, measure), high=columns.spelt(high, measure)),
    )


def _key(setting: int | None) -> QIcon:
    with icons.drawing(16, 16) as (pixmap, painter):
        if setting is not None:
            painter.setPen(pen_of(setting, width=2))
            painter.drawLine(0, 8, 16, 8)
    return QIcon(pixmap)
