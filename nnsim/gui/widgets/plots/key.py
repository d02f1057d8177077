"""A plot's key. It takes as many lines as it needs, so that no name is cut."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from nnsim.gui.appearance import icons, theme, zoom
from nnsim.gui.appearance.painting import LEFT, ring, text_width, write
from nnsim.gui.base.guard import guarded
from nnsim.gui.widgets.controls import tip
from nnsim.language import tr

LINE, MARGIN, GAP, SYMBOL = 16, 10, 9, 18  # pixels
MOST_LINES = 6


class Entry(NamedTuple):
    text: str
    symbol: str = ""  # marker, cross, ring, swatch or line
    colour: QColor = theme.INK
    number: int = 0  # of a marker's class
    style: Qt.PenStyle = Qt.PenStyle.SolidLine
    widest: str = ""  # room is kept for this, so that a number that changes moves nothing


def markers(class_names: dict[int, str]) -> list[Entry]:
    return [Entry(name, "marker", number=k) for k, name in class_names.items()]


class Placed(NamedTuple):
    entry: Entry
    x: float
    line: int


@guarded
class PlotKey(QWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.entries: Sequence[Entry] = ()
        self.placed: list[Placed] = []
        self._lines = 1
        self._subject: object = None

    def present(self, entries: Sequence[Entry], subject: object) -> None:
        """While the subject is the same it gives no line back, so that the plot holds still."""
        if (entries, subject) != (self.entries, self._subject):
            least = self._lines if subject == self._subject else 1
            self.entries, self._subject = entries, subject
            self._arrange(least)

    def restyle(self) -> None:
        self._arrange(1)
        self.updateGeometry()

    def sizeHint(self) -> QSize:
        return QSize(0, zoom.px(self._lines * LINE + 3))

    def resizeEvent(self, event: QResizeEvent) -> None:
        if event.size().width() != event.oldSize().width():
            self._arrange(1)

    def _arrange(self, least: int) -> None:
        right, entries = zoom.area_of(self).width() - 3, list(self.entries)
        self.placed = _flowed(entries, right)
        # Dozens of long names would leave no room for the plot. The last classes give way.
        classes, left_out = [x for x in entries if x.symbol == "marker"], list[str]()
        while classes and self.placed[-1].line >= MOST_LINES:
            entries.remove(last := classes.pop())
            left_out.insert(0, last.text)
            more = Entry(tr("and {count:,} more classes", count=len(left_out)))
            self.placed = _flowed([*entries, more], right)
        self.setToolTip(tip("\n".join(left_out)) if left_out else "")
        lines = max([least, *(each.line + 1 for each in self.placed)])
        if lines != self._lines:
            self._lines = lines
            self.updateGeometry()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.PAPER)
            zoom.enlarge(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for entry, x, line in self.placed:
                y = (line + 0.5) * LINE
                if entry.symbol:
                    _paint_symbol(painter, entry, QPointF(round(x) + 7, y))
                    x += SYMBOL
                write(painter, x, y, entry.text, align=LEFT, size=theme.SMALL, colour=theme.MUTED)


def _flowed(entries: list[Entry], right: float) -> list[Placed]:
    """Like words in a paragraph. An entry that is wider than a line goes on in the next."""
    placed, x, line = [], float(MARGIN), 0
    for entry in entries:
        indent = SYMBOL if entry.symbol else 0
        width = indent + max(text_width(text, theme.SMALL) for text in (entry.text, entry.widest))
        if x > MARGIN and x + width > right:
            x, line = MARGIN, line + 1
        first, *rest = broken(entry.text, right - MARGIN - indent)
        placed.append(Placed(entry._replace(text=first), x, line))
        for text in rest:
            line += 1
            placed.append(Placed(Entry(text), MARGIN + indent, line))
        x += width + GAP
    return placed


def broken(text: str, width: float, size: int = theme.SMALL) -> list[str]:
    """Into lines, at spaces where there are any."""
    if len(text) < 2 or text_width(text, size) <= width:
        return [text]
    end = 1
    while text_width(text[: end + 1], size) <= width:
        end += 1
    if " " in text[1 : end + 1]:
        end = text.rindex(" ", 1, end + 1)
    return [text[:end], *broken(text[end:].lstrip(), width, size)]


def _paint_symbol(painter: QPainter, entry: Entry, at: QPointF) -> None:
    x, y = at.x(), at.y()
    if entry.symbol == "marker":
        icons.marker(painter, at, 10, entry.number)
    elif entry.symbol == "cross":
        painter.setPen(theme.pen(entry.colour, 1.5))
        painter.drawLines([QLineF(x - 4, y - d, x + 4, y + d) for d in (4, -4)])
    elif entry.symbol == "ring":
        ring(painter, at, 4.5, entry.colour, 1.8)
    elif entry.symbol == "swatch":
        painter.setPen(theme.pen(theme.FAINT, 0))
        painter.setBrush(entry.colour)
        painter.drawRect(QRectF(x - 5.5, y - 5.5, 11, 11))
    else:
        painter.setPen(theme.pen(entry.colour, 2, entry.style))
        painter.drawLine(QLineF(x - 8, y, x + 8, y))
