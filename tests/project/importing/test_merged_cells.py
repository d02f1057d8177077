"""A merged cell's value holds for every cell that it covers."""

import openpyxl
import pytest
import xlwt

from .helpers import sure
from .test_formats import ods

# From row 2 and column B: a title, two rows of headings, and sites that span two rows each.
ROWS = [
    ["Survey", None, None, None],
    ["site", "sizes", None, "class"],
    [None, "a", "b", None],
    ["hill", 1, 2, "p"],
    [None, 3, None, "q"],
    ["vale", 5, 6, "p"],
    [None, 7, 8, None],
]
# The first and the last row, and the first and the last column, of ROWS.
MERGES = [
    *[(0, 0, 0, 3), (1, 2, 0, 0), (1, 1, 1, 2), (1, 2, 3, 3)],
    *[(3, 4, 0, 0), (4, 4, 1, 2), (5, 6, 0, 0), (5, 6, 3, 3)],
]
CELLS = [(r, c, x) for r, row in enumerate(ROWS) for c, x in enumerate(row) if x is not None]


def as_xlsx(path):
    book = openpyxl.Workbook()
    for row, column, value in CELLS:
        book.active.cell(row + 2, column + 2, value)
    for top, bottom, left, right in MERGES:
        book.active.merge_cells(None, top + 2, left + 2, bottom + 2, right + 2)
    book.save(path)


def as_xls(path):
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    for row, column, value in CELLS:
        sheet.write(row + 1, column + 1, value)
    for merge in MERGES:
        sheet.merge(*(place + 1 for place in merge))
    book.save(path)


def as_ods(path):
    spans = {(top, left): (end - top + 1, right - left + 1) for top, end, left, right in MERGES}

    def cell(row, column, value):
        if value is None:
            return "<table:covered-table-cell></table:covered-table-cell>"
        down, across = spans.get((row, column), (1, 1))
        kind = f'"string" office:string-value="{value}"'
        if isinstance(value, int):
            kind = f'"float" office:value="{value}"'
        return (
            f'<table:table-cell office:value-type={kind} table:number-rows-spanned="{down}" '
            f'table:number-columns-spanned="{across}"></table:table-cell>'
        )

    rows = ["", *("".join(cell(r, c, x) for c, x in enumerate(row)) for r, row in enumerate(ROWS))]
    empty = "<table:table-cell></table:table-cell>"
    ods(path, "".join(f"<table:table-row>{empty}{row}</table:table-row>" for row in rows))


@pytest.mark.parametrize("write", [as_xlsx, as_xls, as_ods])
def test_merged_cells_are_filled_but_a_title_stays_a_title(tmp_path, write):
    write(path := tmp_path / "sheet")
    reading = sure(path)
    assert (reading.inputs, reading.target) == (["site=hill", "site=vale", "a", "b"], "class")
    assert reading.data.inputs.tolist() == [[1, 0, 1, 2], [1, 0, 3, 3], [0, 1, 5, 6], [0, 1, 7, 8]]
    assert reading.classes == {"p": 3, "q": 1}
