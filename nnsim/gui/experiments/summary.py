"""The table of an experiment's results, with a row for each setting."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QAbstractItemView, QHeaderView, QTableWidget, QTableWidgetItem

from nnsim.core.training.state import State
from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.widgets.controls import tip
from nnsim.language import tr
from nnsim.project.experiments import Experiment, Summary, summaries
from nnsim.text.notation import number, percent
from nnsim.text.words import word

from .curves import pen_of

ROW, MOST_ROWS = 22, 8  # pixels; and the rows that show without scrolling, if there is room


class SummaryTable(QTableWidget):
    def __init__(self) -> None:
        super().__init__(0, 6)
        self.setObjectName("experiment_table")
        self.setAccessibleName(tr("The results of each setting"))
        self.setFont(theme.font(12))
        self.setWordWrap(False)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.verticalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)

    def present(
        self, experiment: Experiment | None, names: Sequence[str], state: State, measure: str
    ) -> None:
        """`names` are those of the settings, and `state` is like any run's start."""
        part, score = list(state.scores)[-1], "loss" if state.classes is None else "accuracy"
        self.setHorizontalHeaderLabels(
            [
                tr("Setting (medians)"),
                tr("Succeeded"),
                tr("Epochs\nneeded"),
                tr("Last\n{measure}", measure=measure),
                f"{word(part).title()}\n{word(score)}",
                tr("Diverged"),
            ]
        )
        rows = [_cells(experiment, row) for row in summaries(experiment)] if experiment else []
        self.setRowCount(len(rows))
        for k, (name, cells) in enumerate(zip(names, rows, strict=True)):
            self.setItem(k, 0, item := QTableWidgetItem(_key(k), name))
            item.setToolTip(tip(name))
            for column, text in enumerate(cells, start=1):
                self.setItem(k, column, item := QTableWidgetItem(text))
                item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        self.verticalHeader().setDefaultSectionSize(px(ROW))
        heading = self.horizontalHeader().sizeHint().height() + 4
        self.setMinimumSize(px(500), heading + px(ROW))
        self.setMaximumHeight(heading + px(ROW) * min(MOST_ROWS, len(rows) or 1))


def _cells(experiment: Experiment, row: Summary) -> list[str]:
    def spelt(value: float | None, share: bool = False) -> str:
        if value is None:
            return "–"
        return percent(value) if share else number(value, 3)

    succeeded = tr("{succeeded} of {runs}", succeeded=row.succeeded, runs=row.runs)
    return [
        succeeded if row.runs and experiment.goal else "–",
        spelt(row.epochs),
        spelt(row.last),
        spelt(row.score, experiment.classifies),
        str(row.diverged),
    ]


def _key(setting: int) -> QIcon:
    with icons.drawing(16, 16) as (pixmap, painter):
        painter.setPen(pen_of(setting, width=2))
        painter.drawLine(0, 8, 16, 8)
    return QIcon(pixmap)
