"""The spacing of a lesson's paragraphs, and the look of its tables and glossary words."""

from collections.abc import Iterator

from PySide6.QtGui import (
    QTextBlock,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFrameFormat,
    QTextTable,
)

from nnsim.gui.appearance import theme, zoom

from .objects import LEADING

_MANY_COLUMNS = 6


def lay_out(document: QTextDocument) -> None:
    document.setDocumentMargin(0)
    document.setIndentWidth(zoom.px(20))
    for block in _blocks(document):
        _space(block)
        _mark_words(block)
    for frame in document.rootFrame().childFrames():
        if isinstance(frame, QTextTable):
            _rule(frame)


def _blocks(document: QTextDocument) -> Iterator[QTextBlock]:
    block = document.begin()
    while block.isValid():
        yield block
        block = block.next()


def _space(block: QTextBlock) -> None:
    look, cursor = block.blockFormat(), QTextCursor(block)
    follows_item = block.textList() and not QTextCursor(block.previous()).currentTable()
    starts = not block.position() or cursor.currentTable() or not block.text()
    look.setTopMargin(0 if starts else zoom.px(2 if follows_item else 7))
    look.setBottomMargin(0)
    if look.leftMargin():  # a quotation
        look.setLeftMargin(look.leftMargin() * 0.4)
        look.setRightMargin(0)
    look.setNonBreakableLines(False)
    if block.text():
        added = QTextBlockFormat.LineHeightTypes.LineDistanceHeight
        look.setLineHeight(zoom.px(LEADING), added.value)
    cursor.setBlockFormat(look)


def _mark_words(block: QTextBlock) -> None:
    dotted = QTextCharFormat()
    dotted.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
    dotted.setUnderlineColor(theme.MUTED)
    for span in block.textFormats():
        if span.format.toolTip():
            cursor = QTextCursor(block)
            cursor.setPosition(block.position() + span.start)
            cursor.setPosition(cursor.position() + span.length, QTextCursor.MoveMode.KeepAnchor)
            cursor.mergeCharFormat(dotted)


def _rule(table: QTextTable) -> None:
    """A shaded head, and a thin line under each row."""
    look = table.format()
    look.setBorder(0)
    look.setBorderCollapse(True)
    look.setTopMargin(zoom.px(8) if table.firstPosition() > 1 else 0)
    look.setBottomMargin(0)
    table.setFormat(look)
    side = zoom.px(7 if table.columns() < _MANY_COLUMNS else 3)
    for row in range(table.rows()):
        for column in range(table.columns()):
            cell = table.cellAt(row, column)
            edges = cell.format().toTableCellFormat()
            edges.setBorder(0)
            edges.setBottomBorder(1)
            edges.setBottomBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
            edges.setBottomBorderBrush(theme.RULE if row else theme.FAINT)
            edges.setLeftPadding(side)
            edges.setRightPadding(side)
            edges.setTopPadding(zoom.px(3))
            edges.setBottomPadding(zoom.px(2))
            if not row:
                edges.setBackground(theme.DESK)
            cell.setFormat(edges)
