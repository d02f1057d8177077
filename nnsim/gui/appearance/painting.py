"""Text and arrows for the views that paint themselves."""

from functools import cache
from math import cos, hypot, sin, tau
from unicodedata import combining

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QFont,
    QFontMetricsF,
    QPainter,
    QPainterPath,
    QPen,
    QStaticText,
    QTransform,
)

from . import theme

LEFT, CENTRE, RIGHT = 0.0, 0.5, 1.0
_PLAIN, _UPRIGHT = Qt.TextFormat.PlainText, QTransform()


@theme.cached
def _laid_out(text: str, size: int, bold: bool) -> tuple[QStaticText, QFont, float, float]:
    """Laying text out costs several times what drawing it does, and most labels recur."""
    static = QStaticText(text)
    static.setTextFormat(_PLAIN)
    static.prepare(_UPRIGHT, font := theme.font(size, bold))
    extent = static.size()
    return static, font, extent.width(), extent.height()


class _Advances(dict[str, float]):
    def __init__(self, size: int, bold: bool) -> None:
        self._metrics = QFontMetricsF(theme.font(size, bold))

    def __missing__(self, letter: str) -> float:
        self[letter] = 0.0 if combining(letter) else self._metrics.horizontalAdvance(letter)
        return self[letter]


_advances = cache(_Advances)


def text_width(text: str, size: int = theme.TEXT_SIZE, bold: bool = False) -> float:
    """Letter by letter: most texts that are measured are never drawn, so not worth laying out."""
    return sum(map(_advances(size, bold).__getitem__, text))


def write(
    painter: QPainter,
    x: float,
    y: float,
    text: str,
    *,
    align: float = CENTRE,
    size: int = theme.TEXT_SIZE,
    colour: QColor = theme.INK,
    bold: bool = False,
    plate: QColor | None = None,
) -> None:
    """One line of plain text whose middle is at height `y`, on a `plate` if one is given."""
    if not text:
        return
    static, font, width, height = _laid_out(text, size, bold)
    left, top = round(x - align * width), round(y - height / 2)
    if plate is not None:
        painter.fillRect(QRectF(left - 3, top, round(width) + 6, round(height)), plate)
    painter.setFont(font)
    painter.setPen(colour)
    painter.drawStaticText(left, top, static)


def first_that_fits(width: float, size: int, *texts: str) -> str:
    return next((text for text in texts if text_width(text, size) <= width), "")


def elided(text: str, width: float, size: int = theme.TEXT_SIZE) -> str:
    """A user's name, shortened in the middle, since such names often differ at the end."""
    if text_width(text, size) <= width:
        return text
    return QFontMetricsF(theme.font(size)).elidedText(text, Qt.TextElideMode.ElideMiddle, width)


def arrow(
    painter: QPainter, start: QPointF, end: QPointF, colour: QColor, width: float = 2
) -> None:
    along = end - start
    painter.setPen(theme.pen(colour, width))
    painter.drawLine(start, end - along * (8 / (hypot(along.x(), along.y()) or 1)))
    arrowhead(painter, start, end, colour, 10)


def arrowhead(painter: QPainter, start: QPointF, end: QPointF, colour: QColor, size: float) -> None:
    along = end - start
    along *= size / (hypot(along.x(), along.y()) or 1)
    across, neck = QPointF(-along.y(), along.x()) * 0.45, end - along
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colour)
    painter.drawPolygon([end, neck + across, neck - across])


def stroke(
    painter: QPainter,
    path: QPainterPath,
    colour: QColor,
    width: float = 1,
    style: Qt.PenStyle = Qt.PenStyle.SolidLine,
) -> None:
    """A long path, as hairlines side by side: one wide pen is ten times slower."""
    pen, shifts = _hairlines(colour.rgba(), width, style)
    painter.setPen(pen)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for shift in shifts:
        painter.drawPath(path if shift.isNull() else path.translated(shift))


@theme.cached
def _hairlines(rgba: int, width: float, style: Qt.PenStyle) -> tuple[QPen, list[QPointF]]:
    pen, density = QPen(QColor.fromRgba(rgba), 0, style, Qt.PenCapStyle.FlatCap), theme.density()
    wide = width * density * (1.3 if theme.look.heavy else 1)
    if wide <= 1.25:
        return pen, [QPointF()]
    if style != Qt.PenStyle.SolidLine:
        dashes = enumerate(pen.dashPattern())
        pen.setDashPattern([n * wide + (wide - 1) * (k % 2) for k, n in dashes])
    shifts = [QPointF()] if wide > 2.5 else []  # the middle line, then rings of lines around it
    for radius in ((wide - 1) / 2 + 0.08 - k for k in range(int(wide / 2 + 0.49) or 1)):
        count = max(3, round(5 * radius))
        turns = (tau * (k / count + 0.25) for k in range(count))
        shifts += [QPointF(cos(turn), sin(turn)) * (radius / density) for turn in turns]
    return pen, shifts


def ring(painter: QPainter, centre: QPointF, radius: float, colour: QColor, width: float) -> None:
    painter.setPen(theme.pen(colour, width))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawEllipse(centre, radius, radius)
