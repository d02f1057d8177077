"""Sets lines of working as text that can be selected and copied."""

import re

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import (
    QFocusEvent,
    QResizeEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextOption,
)
from PySide6.QtWidgets import QFrame, QTextEdit

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import text_width
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.language import tr
from nnsim.project.viewmodels.working import WorkingLine

from .controls import named

SMALLEST, LARGEST = 11, 20  # of the type
MARGIN = 4.4  # in ems
USUAL_LINES = 9  # a perceptron's step with its verdict; the type holds still up to this many
_BANNERS = ("heading", "good", "bad")


@theme.cached
def _type(style: str, size: int) -> QTextCharFormat:
    colours = {"quiet": theme.MUTED, "label": theme.MUTED, "good": theme.GOOD, "bad": theme.BAD}
    result = QTextCharFormat()
    result.setFont(
        theme.font(px(size - 2 if style == "label" else size), style in ("heading", "label"))
    )
    result.setForeground(colours.get(style, theme.INK))
    return result


@theme.cached
def _paragraph(style: str, spaced: bool, size: int, column: int) -> QTextBlockFormat:
    result, size, column = QTextBlockFormat(), px(size), px(column)
    result.setTopMargin(size * (0.4 if spaced or style in _BANNERS else 0.15))
    if style not in _BANNERS:
        result.setLeftMargin((MARGIN + 1) * size)
        result.setTextIndent(-(MARGIN + 1) * size)
        stops = (MARGIN * size, MARGIN * size + column)
        result.setTabPositions([QTextOption.Tab(at, QTextOption.TabType.LeftTab) for at in stops])
    if style == "selected":
        result.setBackground(theme.SELECTED_WASH)
    return result


def _fitted(lines: list[WorkingLine], size: int, space: float) -> tuple[list[str], int, bool]:
    """Each line's text, where the column of results starts, and whether all of it fits."""
    paired = [line for line in lines if line.result]
    results = max((text_width(line.result, size) for line in paired), default=0) + 2 * size
    inner = space - MARGIN * size
    # Lines with results shorten together, so that they stay alike.
    tight = any(text_width(line.text, size) > inner - results for line in paired)
    texts, column, fits = [], 0.0, True
    for line in lines:
        bold = line.style == "heading"
        limit = inner - results if line.result else inner
        if line.style in _BANNERS:
            limit = space
        gap = size if line.remark else 0
        too_long = (
            tight if line.result else text_width(line.text + line.remark, size, bold) + gap > limit
        )
        texts.append(line.short if too_long and line.short else line.text)
        width = text_width(texts[-1], size, bold)
        fits &= width <= limit or line.style in _BANNERS
        if line.result and width <= limit:
            column = max(column, width)
    return texts, 10 * round((column + 1.5 * size) / 10), fits


def _without_old_values(lines: list[WorkingLine], space: float) -> list[WorkingLine]:
    """w → new in place of w: old → new, where that saves each update a second line."""
    size, paired = SMALLEST + 1, [line for line in lines if " → " in line.result]
    widest = max((text_width((x.short or x.text) + x.result, size) for x in paired), default=0)
    if widest + (MARGIN + 2) * size + 24 <= space:
        return lines
    return [line._replace(result=re.sub(r": \S+ →", " →", line.result)) for line in lines]


@guarded
class WorkingText(QTextEdit):
    """Built block by block: parsing HTML would cost more than all the other views together."""

    read = Signal()  # by a script, which must find it up to date even behind another tab

    def __init__(self) -> None:
        super().__init__()
        named(self, "working", tr("Working"))
        self.setReadOnly(True)
        self.setUndoRedoEnabled(False)
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setMinimumSize(260, 60)
        self.setViewportMargins(6, 0, 0, 0)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._lines: list[WorkingLine] = []
        self._shown: object = None

    def toPlainText(self) -> str:
        self.read.emit()
        return super().toPlainText()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self.present(self._lines)

    def focusInEvent(self, event: QFocusEvent) -> None:
        if event.reason() == Qt.FocusReason.TabFocusReason:
            self.moveCursor(QTextCursor.MoveOperation.Start)  # where a screen reader begins
        super().focusInEvent(event)

    def restyle(self) -> None:
        self.present(self._lines)

    def present(self, lines: list[WorkingLine]) -> None:
        self._lines = lines
        if (lines, self.size(), theme.look) == self._shown:
            return
        self._shown = (lines, self.size(), theme.look)
        width, height = zoom.area_of(self).size().toTuple()
        lines = _without_old_values(lines, width)
        if height - 8 < SMALLEST * (1.42 * len(lines) + 1.8):
            lines = [line for line in lines if line.style != "quiet" or line.label]  # mere hints
        tall, steady = ((height - 8) / (1.42 * n + 0.8) for n in (len(lines), USUAL_LINES))
        tall = min(tall, max(steady, theme.TEXT_SIZE))
        # For a projector, lines wrap before the type shrinks, so long as there is the height.
        least = SMALLEST + 2 if theme.look.heavy and height > 28 * len(lines) else SMALLEST
        size = int(min(max(least, min(width / (34 if theme.look.heavy else 41), tall)), LARGEST))
        space = width - (18 if tall >= SMALLEST else 34)
        texts, column, fits = _fitted(lines, size, space)
        if len(lines) < USUAL_LINES:
            least = max(least, SMALLEST + 1)
        while not fits and size > least:
            size -= 1
            texts, column, fits = _fitted(lines, size, space)
        self._set(lines, texts, column, size)
        while size > SMALLEST and self.document().size().height() > self.height():
            size -= 1
            self._set(lines, *_fitted(lines, size, space)[:2], size)

    def _set(self, lines: list[WorkingLine], texts: list[str], column: int, size: int) -> None:
        scrolled, cursor = self.verticalScrollBar().value(), QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        for number, (line, text) in enumerate(zip(lines, texts, strict=True)):
            paragraph = _paragraph(line.style, bool(line.label), size, column)
            if number:
                cursor.insertBlock(paragraph)
            else:
                cursor.setBlockFormat(paragraph)
            if line.style not in _BANNERS:
                cursor.insertText(f"{line.label}\t", _type("label", size))
            if line.result:
                clear = text_width(text, size) < column
                text += ("\t" if clear else "\N{LINE SEPARATOR}") + line.result
            cursor.insertText(text, _type(line.style, size))
            if line.remark:
                remark = line.remark.replace(" = ", "\N{NO-BREAK SPACE}=\N{NO-BREAK SPACE}")
                cursor.insertText(f"   {remark}", _type("quiet", size))
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(scrolled)
