"""Painting a formula's outlines, at any size and in any colour."""

from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QFont, QFontMetricsF, QPainter
from PySide6.QtSvg import QSvgRenderer

from nnsim.text.embedded.formulas import X_HEIGHT, Piece, width_of, wrapped

_SQUEEZE = 0.88  # of the type, where that saves wrapping
_LINE_GAP = 0.35  # ems


def em_beside(font: QFont) -> float:
    """The size at which a formula's small letters are as tall as the font's."""
    return QFontMetricsF(font).xHeight() / X_HEIGHT


@lru_cache(maxsize=2048)
def _renderer(svg: str, colour: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace("currentColor", colour).encode())


class Line(NamedTuple):
    """Pieces side by side, in type of the size `em`."""

    pieces: tuple[Piece, ...]
    em: float

    @property
    def width(self) -> float:
        return width_of(self.pieces) * self.em

    @property
    def ascent(self) -> float:
        return max(piece.ascent for piece in self.pieces) * self.em

    @property
    def descent(self) -> float:
        return max(piece.descent for piece in self.pieces) * self.em

    def within(self, room: float) -> "Line":
        return self._replace(em=self.em * room / self.width) if self.width > room else self

    def draw(self, painter: QPainter, x: float, baseline: float, colour: QColor) -> None:
        x -= self.pieces[0].gap * self.em
        for piece in self.pieces:
            x += piece.gap * self.em
            box = QRectF(*(length * self.em for length in piece.box))
            if not box.isEmpty():
                _renderer(piece.svg, colour.name()).render(painter, box.translated(x, baseline))
            x += piece.width * self.em


class Display:
    """A formula on lines of its own, wrapped or shrunk to fit, and centred."""

    def __init__(self, pieces: tuple[Piece, ...], em: float, room: float) -> None:
        squeezed, whole = (wrapped(pieces, room / (em * share)) for share in (_SQUEEZE, 1))
        rows = min(whole, squeezed, key=len)
        em = min(Line(row, em).within(room).em for row in rows)
        self._lines, self._room = [Line(row, em) for row in rows], room
        self.width = max(line.width for line in self._lines)
        self.height = sum(x.ascent + x.descent for x in self._lines)
        self.height += _LINE_GAP * em * (len(rows) - 1)

    def draw(self, painter: QPainter, corner: QPointF, colour: QColor) -> None:
        y = corner.y()
        for line in self._lines:
            x = corner.x() + (self._room - line.width) / 2
            line.draw(painter, x, y + line.ascent, colour)
            y += line.ascent + line.descent + _LINE_GAP * line.em
