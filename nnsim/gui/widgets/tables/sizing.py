"""How the tables look, and how large their cells are."""

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QPalette
from PySide6.QtWidgets import QAbstractItemView, QFrame, QHeaderView, QTableView

from nnsim.gui.appearance import looks, theme
from nnsim.gui.appearance.painting import text_width
from nnsim.gui.appearance.zoom import px
from nnsim.gui.widgets.controls import fill

from .model import NumberModel

NARROWEST, WIDEST = 30, 180  # of a column, unless its heading needs more


def colour_grid(table: QTableView) -> None:
    looks.set_colour(table, QPalette.ColorRole.Window, theme.GRID)


def style_table(table: QTableView) -> None:
    """For a table that has its model."""
    table.setFrameShape(QFrame.Shape.NoFrame)
    colour_grid(table)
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
    """Fill the width, and need no scroll bar while the numbers and the headings can be read.

    Columns that no longer all fit are at least `narrow_column` wide.
    """
    rows, names, columns = max(1, model.rows), table.verticalHeader(), table.horizontalHeader()
    advance = table.fontMetrics().horizontalAdvance
    names.setFixedWidth(max(px(34), advance(model.longest_heading()) + px(12)))
    number = px(max(NARROWEST, text_width(model.widest_number(), theme.SMALL) + 7))
    needs = [max(number, _heading_width(heading)) for heading in model.headings]
    width = table.width() - (0 if names.isHidden() else names.width())
    height = table.height() - columns.sizeHint().height()
    least_row = px(19 if rows > 8 else 16)
    bar = table.verticalScrollBar().sizeHint().width()
    if sum(needs) > width - (bar if least_row * rows > height else 0):
        height -= table.horizontalScrollBar().sizeHint().height()
    if least_row * rows > height:
        names.setDefaultSectionSize(px(21))
        width -= bar
    else:
        names.setDefaultSectionSize(min(height // rows, px(tallest_row)))
    usual = px(narrow_column) if sum(needs) > width else min(_level(needs, width), px(WIDEST))
    columns.setDefaultSectionSize(max(usual, number))
    for column, needed in enumerate(needs):
        if columns.sectionSize(column) != max(usual, needed):
            columns.resizeSection(column, max(usual, needed))
    table.updateGeometries()  # or a scroll bar from a wider layout would stay


def _heading_width(heading: str) -> int:
    return px(max(map(text_width, heading.split("\n"))) + 10)


def _level(needs: list[int], width: int) -> int:
    """The even share of `width` that is left once those that need more have it."""
    left = sorted(needs)
    while len(left) > 1 and left[-1] * len(left) > width:
        width -= left.pop()
    return width // max(1, len(left))
