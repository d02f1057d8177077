"""Sets lines of working as text that can be selected and copied."""

import re
from itertools import accumulate, groupby, zip_longest
from math import ceil
from typing import NamedTuple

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
from nnsim.text.how_to import HowTo
from nnsim.text.phrases import with_whole_formulas

from .controls import named

SMALLEST, LARGEST = 11, 20  # of the type
MARGIN = 4.4  # in ems
USUAL_LINES = 9  # a perceptron's step with its verdict; the type holds still up to this many
LINE = 1.2  # ems: the height of a line with no gap above it
_BANNERS = ("heading", "good", "bad")


@theme.cached
def _type(style: str, size: int) -> QTextCharFormat:
    colours = {"quiet": theme.MUTED, "label": theme.MUTED, "good": theme.GOOD, "bad": theme.BAD}
    result = QTextCharFormat()
    result.setFont(
        theme.font(
            px(size - 2 if style == "label" else size), style in ("heading", "label", "strong")
        )
    )
    result.setForeground(colours.get(style, theme.INK))
    return result


def _tab(at: float) -> QTextOption.Tab:
    return QTextOption.Tab(at, QTextOption.TabType.LeftTab)


@theme.cached
def _paragraph(style: str, spaced: bool, size: int, column: int, air: float) -> QTextBlockFormat:
    result, size, column = QTextBlockFormat(), px(size), px(column)
    result.setTopMargin(air * size * (0.4 if spaced or style in _BANNERS else 0.15))
    if style not in _BANNERS:
        result.setLeftMargin((MARGIN + 1) * size)
        result.setTextIndent(-(MARGIN + 1) * size)
        stops = (MARGIN * size, MARGIN * size + column)
        result.setTabPositions(list(map(_tab, stops)))
    if style == "selected":
        result.setBackground(theme.SELECTED_WASH)
    return result


class Columns(NamedTuple):
    """How a row of a grid is set."""

    stops: tuple[float, ...] = ()  # where its terms start; none if they do not line up
    remarks: bool = True


class Fit(NamedTuple):
    size: int
    texts: list[str]
    column: int  # where the results start
    fits: bool  # across
    rows: int  # once the long lines have wrapped
    grids: list[Columns]  # for each line


def _fitted(lines: list[WorkingLine], size: int, space: float) -> Fit:
    paired = [line for line in lines if line.result]
    inner = space - MARGIN * size
    last_column = inner - max((text_width(line.result, size) for line in paired), default=0)
    # Lines with results shorten together, so that they stay alike.
    tight = any(text_width(line.text, size) > last_column - 2 * size for line in paired)
    texts, widest, fits, rows = [], 0.0, True, 0
    groups = [list(group) for _, group in groupby(lines, lambda line: len(line.cells))]
    grids = [each for x in groups for each in [_in_columns(x, size, space)] * len(x)]
    for line, grid in zip(lines, grids, strict=True):
        if grid.stops:
            texts.append(line.text)
            rows += 1
            continue
        fits &= not line.cells
        bold = line.style in ("heading", "strong")
        limit = last_column - size if line.result else inner
        if line.style in _BANNERS:
            limit = space
        remark = text_width(line.remark, size) + size if line.remark and grid.remarks else 0
        width = text_width(line.text, size, bold)
        is_short = line.short and (tight if line.result else width + remark > limit)
        texts.append(line.short if is_short else line.text)
        if is_short:
            width = text_width(line.short, size, bold)
        fits &= width <= limit or line.style in _BANNERS
        rows += ceil((width + remark) / max(limit, size))
        if line.result and width <= limit:
            widest = max(widest, width)
    column = min(10 * ceil((widest + size) / 10), ceil(last_column))
    return Fit(size, texts, column, fits, rows, grids)


def _terms(line: WorkingLine) -> list[str]:
    """Of a row of a grid, each with the sign before it. Its sum is the last."""
    return re.split(" (?=[+=] )", line.text)


def _in_columns(rows: list[WorkingLine], size: int, space: float) -> Columns:
    """A wide grid loses its remarks, then takes the margin, and at last is set as plain lines."""
    if not rows[0].cells:
        return Columns()
    widths = [
        [
            text_width(term, size, style == "strong")
            for term, style in zip_longest(_terms(x), x.cells)
        ]
        for x in rows
    ]
    needed = [max(column) + size / 3 for column in zip(*widths, strict=True)]
    spare = space - sum(needed)
    if spare < 1:
        return Columns(remarks=False)
    remarks = max(text_width(row.remark, size) for row in rows) + size
    stops = accumulate(needed, initial=min(MARGIN * size, spare))
    return Columns(tuple(stops), MARGIN * size + remarks <= spare)


def _air(fit: Fit, height: float) -> float:
    """How much of the usual gaps between lines to keep. They go last, if that saves scrolling."""
    spare = height - 8 - LINE * fit.size * fit.rows
    if fit.size > SMALLEST or spare < -SMALLEST:
        return 1
    gaps = fit.size * (0.2 * fit.rows + 1)
    return 1 if spare >= gaps else 0.5 if spare >= gaps / 2 else 0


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
        self._posing = False
        self._held_size: int | None = None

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

    def pose(self, posing: bool) -> None:
        self._posing = posing
        self.present(self._lines)

    def hold_size(self, holding: bool) -> None:
        """Meanwhile the type only shrinks, so that every step of a film can be set in one size."""
        self._held_size, self._shown = LARGEST if holding else None, None
        self.present(self._lines)

    def present(self, lines: list[WorkingLine]) -> None:
        self._lines = lines
        if self._posing:
            lines = [line for line in lines if not isinstance(line.text, HowTo)]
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
        space = width - (18 if height - 8 >= LINE * SMALLEST * len(lines) else 34)
        fit = _fitted(lines, min(size, self._held_size or size), space)
        if len(lines) < USUAL_LINES:
            least = max(least, SMALLEST + 1)
        while not fit.fits and fit.size > least:
            fit = _fitted(lines, fit.size - 1, space)
        self._set(lines, fit, _air(fit, height))
        while fit.size > SMALLEST and self.document().size().height() > self.height():
            fit = _fitted(lines, fit.size - 1, space)
            self._set(lines, fit, _air(fit, height))
        if self._held_size:
            self._held_size = fit.size

    def _set(self, lines: list[WorkingLine], fit: Fit, air: float) -> None:
        size, texts, column = fit[:3]
        scrolled, cursor = self.verticalScrollBar().value(), QTextCursor(self.document())
        cursor.beginEditBlock()
        cursor.select(QTextCursor.SelectionType.Document)
        cursor.removeSelectedText()
        for number, (line, text, (stops, remarks)) in enumerate(
            zip(lines, texts, fit.grids, strict=True)
        ):
            paragraph = _paragraph(line.style, bool(line.label), size, column, air)
            if stops:
                paragraph = QTextBlockFormat(paragraph)
                paragraph.setTabPositions([_tab(at * theme.look.zoom) for at in stops])
            if number:
                cursor.insertBlock(paragraph)
            else:
                cursor.setBlockFormat(paragraph)
            if line.style not in _BANNERS:
                cursor.insertText(f"{line.label}\t", _type("label", size))
            if line.result:
                clear = text_width(text, size) + size <= column
                text += ("\t" if clear else "\N{LINE SEPARATOR}") + line.result
            if line.cells and text == line.text:
                *terms, total = _terms(line)
                gap = "\t" if stops else " "
                for term, style in zip(terms, line.cells, strict=True):
                    cursor.insertText(term + gap, _type(style, size))
                cursor.insertText(total + (gap if remarks else ""), _type("", size))
            else:
                cursor.insertText(text, _type(line.style, size))
            if line.remark and remarks:
                remark = with_whole_formulas(line.remark)
                cursor.insertText(f"   {remark}", _type("quiet", size))
        cursor.endEditBlock()
        self.verticalScrollBar().setValue(scrolled)
