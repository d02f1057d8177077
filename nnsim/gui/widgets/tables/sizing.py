"""How the tables look, and how large their cells are."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.widgets.controls import fill

from .model import NumberModel

NARROWEST, WIDEST = 42, 180  # of a column


def style_table(table: QTableView) -> None:
    """For a table that has its model."""
    table.setFrameShape(QFrame.Shape.NoFrame)
    table.setWordWrap(False)
    table.setCornerButtonEnabled(False)
    table.setTabKeyNavigation(False)
    table.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
    for header in (table.horizontalHeader(), table.verticalHeader()):
        fill(header, theme.PAPER)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        header.setHighlightSections(False)
        # With the table's own, each repaint would ask about every cell of a selected column.
        header.setSelectionModel(QItemSelectionModel(table.model(), header))
        header.setMinimumSectionSize(16)
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignCenter)


def fit_cells(table: QTableView, model: NumberModel, tallest_row: int, narrow_column: int) -> None:
    """Fill the width, and need no scroll bar while the cells can stay readable.

    Columns that no longer all fit are `narrow_column` wide.
    """
    rows, columns = max(1, model.rows), max(1, len(model.headings))
    names, advance = table.verticalHeader(), table.fontMetrics().horizontalAdvance
    names.setFixedWidth(max(px(34), advance(model.longest_heading()) + px(16)))
    height = table.height() - table.horizontalHeader().sizeHint().height()
    if (table.width() - names.width()) // columns < px(NARROWEST):
        height -= table.horizontalScrollBar().sizeHint().height()
    row = min(max(height // rows, px(19 if rows > 8 else 16)), px(tallest_row))
    bar = table.verticalScrollBar().sizeHint().width() if row * rows > height else 0
    names.setDefaultSectionSize(px(22) if bar else row)
    width = (table.width() - (0 if names.isHidden() else names.width()) - bar) // columns
    lines = (line for name in model.headings[-200:] for line in name.splitlines())
    needed = min(px(130), max(map(advance, lines), default=0) + 8)
    fills = width >= max(px(NARROWEST), needed)
    table.horizontalHeader().setDefaultSectionSize(
        min(width, px(WIDEST)) if fills else max(px(narrow_column), needed)
    )
    table.updateGeometries()  # or a scroll bar from a wider layout would stay
