"""An autoencoder's code of two numbers: the samples in it, and what any point decodes to."""

from itertools import product
from math import hypot

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Box, Point
from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, RIGHT, elided, ring, text_width, write
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.widgets.controls import Caption, sentences
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.gui.widgets.plots.base import Frame
from nnsim.gui.widgets.plots.images import paint_picture
from nnsim.gui.widgets.plots.points import marker_size, paint_points
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.viewmodels.pictures.code import Code, code_layer
from nnsim.text.numbers import brief, vector
from nnsim.text.phrases import counted, one_line

MOST_NAMED = 12  # classes
LEFT_MARGIN, LINE, GAP, NAME_SIZE = 44, 18, 14, 16  # pixels
USUAL_SIDE = 300  # a larger square is less crowded, and has room for larger marks
NEARBY = sorted(product(range(-2, 3), repeat=2), key=lambda way: hypot(*way))


class CodeView(View):
    title, key = tr("Code"), "code"
    fitted = "code", "_box", "_chosen", "_picked"
    keymap = Keys(
        tr("Code"),
        Key("Arrows", tr("Move through the code"), lambda view, *way: view._move(*way)),
        Key("Del", tr("Go back to the sample's own code"), lambda view: view._go_to(None)),
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.sheet, self.caption = PaintedWidget("code", self._paint), Caption(12)
        self.sheet.pointed.connect(self._drag)
        self.body.addWidget(self.sheet, 1)
        self.body.addWidget(self.caption)
        self.body.setContentsMargins(10, 2, 4, 3)
        self.code: Code | None = None
        self._box: Box | None = None
        self._chosen: Point | None = None  # None follows the input on show
        self._picked: object = None

    @classmethod
    def lacks(cls, document: Document) -> str:
        data = document.data
        if not (data.targets_are_inputs and data.image and len(data)):
            return tr(
                "This is for an autoencoder of pictures. Choose Digits, and then "
                "Data ▸ Targets are ▸ The inputs."
            )
        if code_layer(document.network) is None:
            return tr("Give a hidden layer two neurons, with no shortcut past it and no feedback.")
        return ""

    @property
    def point(self) -> Point:
        assert self.code is not None
        u, v = self._chosen or np.nan_to_num(self.session.signals.a[self.code.layer]).tolist()
        return u, v

    def frame(self) -> Frame:
        assert self._box is not None
        free = self.sheet.area
        side = max(10, min(free.height() - LINE - 6, 0.62 * (free.width() - LEFT_MARGIN)))
        return Frame(self._box, QRectF(LEFT_MARGIN, 4, side, side))

    def beside(self) -> QRectF:
        """The place of the decoded picture."""
        square = self.frame().rect
        side = max(10, min(self.sheet.area.right() - square.right() - GAP - 4, square.height()))
        return QRectF(square.right() + GAP, square.center().y() - side / 2, side, side)

    def mark_size(self) -> int:
        assert self.code is not None
        crowding = min(1, (USUAL_SIDE / self.frame().rect.width()) ** 2)
        return marker_size(round(len(self.code.rows) * crowding))

    def _drag(self, pixel: QPointF, pressed: bool) -> None:
        if not pressed or self.frame().rect.contains(pixel):
            self._go_to(self.frame().point(pixel))

    def _move(self, across: int, down: int) -> None:
        self._go_to(self.frame().moved_by_key(self.point, across, down))

    def _go_to(self, point: Point | None) -> None:
        left, right, bottom, top = self.frame().box
        self._chosen = point and (min(max(point[0], left), right), min(max(point[1], bottom), top))
        self.refresh()

    def refresh(self) -> None:
        state, selection = self.hub.document.state, self.session.selection
        layer = code_layer(state.network)
        assert layer is not None
        picked = selection.sample, selection.probes, state.network.wiring, self.session.opened
        if picked != self._picked:
            self._picked, self._chosen = picked, None
        if self.code is None or self.code.state is not state:
            self.code = Code(state, layer)
            self._box = self.code.box(self._box, self.session.is_touring)
        text = tr("The code {code} is decoded.", code=vector(list(self.point)))
        if self._chosen is None:
            text = tr("The picture on show has the code {code}.", code=vector(list(self.point)))
        self.caption.present(text, how_to=tr("Drag through the square."))
        self.sheet.update()

    def _names(self) -> dict[int, str]:
        """Of the classes on show."""
        labels = self.hub.document.data.labels
        assert self.code is not None and labels is not None
        names = labels.names.classes
        if not 0 < len(names) <= MOST_NAMED:
            return {}
        return {k: one_line(names[k]) for k in self.code.centres}

    def describe(self) -> str:
        assert self.code is not None
        lead = tr("The codes of {samples}", samples=counted(len(self.code.rows), "sample"))
        text = tr("Class {name} gathers at {place}")
        places = [
            text.format(name=name, place=vector(list(self.code.centres[k])))
            for k, name in self._names().items()
        ]
        return sentences(lead, *places, self.caption.text())

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        if (code := self.code) is None:
            return
        frame = self.frame()
        self._axes(painter, frame, code.layer)
        size = self.mark_size()
        paint_points(painter, frame.pixels(code.points), code.state, code.rows, size)
        self._write_names(painter, frame, code)
        for colour, width in ((theme.PAPER, 6), (theme.INK, 2.5)):
            ring(painter, frame.pixel(self.point), 9, colour, width)
        shown = paint_picture(painter, self.beside(), code.state.data, code.decoded(self.point))
        x, y = shown.center().x(), shown.bottom() + LINE / 2 + 1
        write(painter, x, y, tr("decoded"), size=12, colour=theme.MUTED)

    def _write_names(self, painter: QPainter, frame: Frame, code: Code) -> None:
        """Each where its class gathers, or beside that if another is there already."""
        taken: list[QRectF] = []
        for k, name in self._names().items():
            text, colour = elided(name, 70), theme.class_colour(k)
            box = QRectF(0, 0, text_width(text, NAME_SIZE, True) + 8, NAME_SIZE + 8)
            box.moveCenter(frame.pixel(code.centres[k]))
            for across, down in NEARBY:
                place = box.translated(across * box.width(), down * box.height())
                if frame.rect.contains(place) and not any(map(place.intersects, taken)):
                    taken.append(place)
                    x, y, paper = place.center().x(), place.center().y(), theme.PAPER
                    write(
                        painter, x, y, text, size=NAME_SIZE, colour=colour, bold=True, plate=paper
                    )
                    break

    def _axes(self, painter: QPainter, frame: Frame, layer: int) -> None:
        square, notation = frame.rect, self.hub.document.notation
        painter.setPen(theme.pen(theme.FAINT, 1))
        painter.drawRect(square)
        left, right, bottom, top = map(brief, frame.box)
        across, up = (notation.activation(NeuronIndex(layer, j)) for j in (0, 1))
        under, before = square.bottom() + LINE / 2 + 1, square.left() - 5
        for x, y, text, align in (
            (square.left(), under, left, LEFT),
            (square.right(), under, right, RIGHT),
            (before, square.bottom() - 6, bottom, RIGHT),
            (before, square.top() + 6, top, RIGHT),
        ):
            write(painter, x, y, text, align=align, size=theme.SMALL, colour=theme.MUTED)
        write(painter, square.center().x(), under, across)
        write(painter, before, square.center().y(), up, align=RIGHT)
