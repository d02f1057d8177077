"""Each block as boxes that are never split, in black and grey whatever the theme."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from nnsim.gui.teaching.typeset.formulas import Display
from nnsim.gui.teaching.typeset.pictures import draw_picture
from nnsim.teaching.worksheets import blocks
from nnsim.text.embedded.formulas import typeset

from .lettering import DOTS, Lettering

BLACK, GREY, SHADE, WHITE = (QColor(name) for name in ("#000", "#8c8c8c", "#ececec", "#fff"))
BODY, SMALL = 11.0, 10.0
INDENT, GAP = 20.0, 16.0
ROW, WRITING_ROW, CAPTION, RULING = 17.0, 23.0, 16.0, 21.0
TALLEST = 600.0  # of a formula


class PrintBox(NamedTuple):
    width: float
    height: float
    draw: Callable[[QPainter], None]  # with the origin at its top left
    above: float = 0  # the space before it, unless it starts a page
    leads: bool = False  # stays with the next


def pen(colour: QColor = BLACK, width: float = 0.6) -> QPen:
    return QPen(colour, width * DOTS, j=Qt.PenJoinStyle.RoundJoin)


def rule(painter: QPainter, x0: float, y0: float, x1: float, y1: float, ink: QPen) -> None:
    painter.setPen(ink)
    painter.drawLine(QLineF(x0 * DOTS, y0 * DOTS, x1 * DOTS, y1 * DOTS))
    painter.setPen(BLACK)


def _area(x: float, y: float, width: float, height: float) -> QRectF:
    return QRectF(x * DOTS, y * DOTS, width * DOTS, height * DOTS)


def draw_at(painter: QPainter, box: PrintBox, x: float, y: float) -> None:
    painter.save()
    painter.translate(x * DOTS, y * DOTS)
    box.draw(painter)
    painter.restore()


def shrunk(box: PrintBox, scale: float) -> PrintBox:
    def draw(painter: QPainter) -> None:
        painter.scale(scale, scale)
        box.draw(painter)

    smaller = PrintBox(box.width * scale, box.height * scale, draw, box.above * scale, box.leads)
    return box if scale >= 1 else smaller


class Boxer:
    """Makes boxes for pages of one width. Text is cached, since variants share most of it."""

    def __init__(self, width: float) -> None:
        self.width, self.letter = width, cache(Lettering)

    def boxes(self, block: blocks.Block) -> Iterator[PrintBox]:
        if isinstance(block, blocks.Heading):
            size, above = (BODY, 7) if block.minor else (13, 16)
            text = self.letter(block.text, size, self.width, True)
            yield from self.lines(text, 0, above, leads=True)
        elif isinstance(block, blocks.Paragraph):
            left = INDENT * block.indent
            text = self.letter(block.text, BODY, self.width - left)
            marker = self.letter((blocks.Span(block.marker),), BODY) if block.marker else None
            yield from self.lines(text, left, 1.5 if block.tight else 9, block.leads, marker)
        elif isinstance(block, blocks.Equation):
            yield self._equation(block)
        elif isinstance(block, blocks.Illustration):
            width, height = block.size
            area = _area((self.width - width) / 2, 0, width, height)
            draw = partial(draw_picture, picture=block.picture, area=area)
            yield PrintBox(self.width, height + 3, draw, above=7)
        elif isinstance(block, blocks.RuledLines):
            ruled = partial(rule, x0=0, y0=RULING, x1=self.width, y1=RULING, ink=pen(GREY, 0.4))
            for k in range(block.lines):
                yield PrintBox(self.width, RULING, ruled, leads=k < min(2, block.lines - 1))
        else:
            groups = block.groups if isinstance(block, blocks.Beside) else [[block]]
            yield from self._rows([self._fitted(group) for group in groups])

    def lines(
        self, text: Lettering, x: float, above: float, leads: bool, marker: Lettering | None = None
    ) -> Iterator[PrintBox]:
        def draw(number: int, painter: QPainter) -> None:
            if marker is not None and number == 0:
                marker.draw(painter, x - 5 - marker.width, text.step / 2)
            text.draw(painter, x, text.step / 2, number)

        for k in range(text.lines):
            # No line is left alone at the foot or the head of a page.
            keep_with_next = leads if k == text.lines - 1 else k in (0, text.lines - 2)
            space = above if k == 0 else 0
            yield PrintBox(self.width, text.step, partial(draw, k), space, keep_with_next)

    def _equation(self, equation: blocks.Equation) -> PrintBox:
        """Its name is at the right, and as much is left free at the left."""
        name = self.letter((blocks.Span(equation.name),), SMALL - 1, self.width / 4)
        side = name.width + GAP
        room = (self.width - 2 * side) * DOTS
        display = Display(typeset(equation.source, True), BODY * DOTS, room)
        height = max(display.height / DOTS, name.lines * name.step)

        def draw(painter: QPainter) -> None:
            corner = QPointF(side * DOTS, (height * DOTS - display.height) / 2)
            display.draw(painter, corner, BLACK)
            for k in range(name.lines):
                middle = height / 2 + (k - (name.lines - 1) / 2) * name.step
                name.draw(painter, self.width - name.width, middle, k)

        box = PrintBox(self.width, height + 3, draw, above=6)
        return shrunk(box, TALLEST / box.height)

    def _fitted(self, group: Sequence[blocks.PrintedTable | blocks.Figure]) -> PrintBox:
        placed, width = [], -GAP / 2
        for part in group:
            box = self._table(part) if isinstance(part, blocks.PrintedTable) else self._figure(part)
            placed.append((box, width + GAP / 2, 0.0))
            width += GAP / 2 + box.width
        height = max(box.height for box, _, _ in placed)
        return shrunk(PrintBox(width, height, partial(_draw_all, placed)), self.width / width)

    def _rows(self, parts: list[PrintBox]) -> Iterator[PrintBox]:
        """Left to right; a part goes under the last where that saves space."""
        while parts:
            placed, height = [(parts.pop(0), 0.0, 0.0)], 0.0
            while parts:
                (last, x, y), part = placed[-1], parts[0]
                height = max((top + box.height for box, left, top in placed if left < x), default=0)
                right = max(x + box.width for box, x, _ in placed) + GAP
                under = y + last.height + 8
                beside = right + part.width <= self.width
                saves = under + (part.height if beside else 0) <= height + 14
                if saves and x and x + part.width <= self.width:
                    placed.append((parts.pop(0), x, under))
                elif beside:
                    placed.append((parts.pop(0), right, 0.0))
                else:
                    break
            height = max(y + box.height for box, _, y in placed)
            yield PrintBox(self.width, height + 6, partial(_draw_all, placed), above=6)

    def _table(self, table: blocks.PrintedTable) -> PrintBox:
        texts = (map(blocks.text_of, row) for row in (table.head, *table.rows) if row)
        rows = [[self.letter(text, SMALL) for text in row] for row in texts]
        widths = [max(22, 9 + max(c.width for c in cells)) for cells in zip(*rows, strict=True)]
        if not table.head:
            widths = [max(widths)] * len(widths)
        asked, step = table.asked, WRITING_ROW if table.is_blank else ROW
        step = max(step, *(cell.step + 3 for row in rows for cell in row))
        if any(asked):
            taken = sum(
                width for width, is_asked in zip(widths, asked, strict=True) if not is_asked
            )
            blank = 72 if table.head else 40
            share = min(blank if table.is_blank else 34, (self.width - taken) / sum(asked))
            widths = [
                max(w, share) if is_asked else w for w, is_asked in zip(widths, asked, strict=True)
            ]
        caption = self.letter(table.caption, SMALL, bold=True)
        top, width = CAPTION if table.caption else 0, sum(widths)
        first = max(ROW + 2, *(cell.step + 3 for cell in rows[0])) if table.head else step
        edges = [top, *(top + first + k * step for k in range(len(rows)))]

        def draw(painter: QPainter) -> None:
            caption.draw(painter, 0, CAPTION / 2 - 1)
            if table.head:
                painter.fillRect(_area(0, top, width, first), SHADE)
            x = 0.0
            for k, size in enumerate(widths):
                for row, upper, lower in zip(rows, edges, edges[1:], strict=False):
                    row[k].draw_centred(painter, x + size / 2, (upper + lower) / 2)
                starts_answers = k and asked[k] and not asked[k - 1]
                rule(painter, x, top, x, edges[-1], pen(width=0.9 if starts_answers else 0.4))
                x += size
            rule(painter, x, top, x, edges[-1], pen(width=0.4))
            for y in edges:
                rule(painter, 0, y, width, y, pen(width=0.4))

        return PrintBox(max(width, caption.width), edges[-1], draw)

    def _figure(self, figure: blocks.Figure) -> PrintBox:
        def draw(painter: QPainter) -> None:
            for shape in figure.shapes:
                painter.setPen(pen())
                if isinstance(shape, blocks.Label):
                    text = self.letter(shape.text, SMALL - 1 if shape.backed else SMALL)
                    x, y = shape.centre
                    if shape.backed:
                        area = _area(x - text.width / 2 - 2, y - 5.5, text.width + 4, 11)
                        painter.setPen(pen(GREY, 0.4))
                        painter.setBrush(WHITE)
                        painter.drawRoundedRect(area, 2.5 * DOTS, 2.5 * DOTS)
                        painter.setPen(BLACK)
                    text.draw_centred(painter, x, y)
                elif isinstance(shape, blocks.Circle):
                    painter.setBrush(WHITE)
                    radius = shape.radius * DOTS
                    painter.drawEllipse(QPointF(*shape.centre) * DOTS, radius, radius)
                else:
                    points = QPolygonF([QPointF(*point) * DOTS for point in shape.points])
                    if shape.dashed:
                        painter.setPen(QPen(BLACK, 0.5 * DOTS, Qt.PenStyle.DashLine))
                    painter.setBrush(BLACK)
                    (painter.drawPolygon if shape.filled else painter.drawPolyline)(points)

        return PrintBox(figure.width, figure.height, draw)


def _draw_all(placed: list[tuple[PrintBox, float, float]], painter: QPainter) -> None:
    for box, x, y in placed:
        draw_at(painter, box, x, y)
