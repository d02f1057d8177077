"""Formulas and pictures within a QTextDocument, drawn afresh at whatever size they are shown."""

import base64
from dataclasses import dataclass

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import (
    QFont,
    QFontMetrics,
    QFontMetricsF,
    QImage,
    QPainter,
    QPyTextObject,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextFormat,
)
from PySide6.QtSvg import QSvgRenderer

from nnsim.gui.appearance import theme
from nnsim.gui.base.guard import guarded
from nnsim.text.embedded.formulas import X_HEIGHT, outlines


@dataclass
class Drawing:
    art: QSvgRenderer | QImage
    width: float
    height: float
    descent: float = 0
    alone: bool = False


@theme.cached
def _renderer(svg: str) -> QSvgRenderer:
    return QSvgRenderer(svg.replace("currentColor", theme.INK.name()).encode())


def formula(source: str, display: bool, font: QFont) -> Drawing:
    shape, em = outlines(source, display), QFontMetricsF(font).xHeight() / X_HEIGHT
    height = (shape.ascent + shape.descent) * em
    return Drawing(_renderer(shape.svg), shape.width * em, height, shape.descent * em, display)


def picture(data: str) -> Drawing:
    if "<" in data:
        size = (art := _renderer(data)).defaultSize()
        return Drawing(art, size.width(), size.height(), alone=True)
    image = QImage.fromData(base64.b64decode(data.rpartition(",")[2]))
    return Drawing(image, image.width() or 1, image.height(), alone=True)


@guarded
class Drawings(QPyTextObject):
    def __init__(self, document: QTextDocument, drawings: list[Drawing]) -> None:
        super().__init__(document)
        self._drawings = drawings
        document.documentLayout().registerHandler(QTextFormat.ObjectTypes.ImageObject, self)
        cursor = QTextCursor(document)
        while not (cursor := document.find("\ufffc", cursor)).isNull():
            if (look := cursor.charFormat()).isImageFormat():
                font, descent = look.font(), self._of(look).descent
                font.setPixelSize(max(1, round(descent * 4.3)))
                look.setFont(font)
                look.setVerticalAlignment(QTextCharFormat.VerticalAlignment.AlignBaseline)
                cursor.setCharFormat(look)

    def _of(self, look: QTextFormat) -> Drawing:
        return self._drawings[int(look.toImageFormat().name())]

    def intrinsicSize(self, document: QTextDocument, position: int, look: QTextFormat) -> QSizeF:
        drawing = self._of(look)
        indent = 20 if document.findBlock(position).textList() else 0
        room = max(document.textWidth() - indent - 1, 20)
        scale = min(1, room / drawing.width)
        return QSizeF(room if drawing.alone else drawing.width * scale, drawing.height * scale)

    def drawObject(
        self, painter: QPainter, area: QRectF, document: QTextDocument, at: int, look: QTextFormat
    ) -> None:
        drawing = self._of(look)
        width = min(drawing.width, area.width())
        box = QRectF(area.center().x() - width / 2, area.top(), width, area.height())
        if not drawing.alone:
            box.translate(0, drawing.descent - QFontMetrics(look.toCharFormat().font()).descent())
        if isinstance(drawing.art, QImage):
            painter.drawImage(box, drawing.art)
        else:
            drawing.art.render(painter, box)
