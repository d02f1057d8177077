"""Each part's loss and accuracy, and one part's confusion matrix or its fit."""

import numpy as np
from pyqtgraph.functions import arrayToQPolygonF
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPen

from nnsim.core.analysis.geometry import Box
from nnsim.core.data.split import PARTS
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, RIGHT, elided, first_that_fits, write
from nnsim.gui.base.hub import Hub, View
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.widgets.controls import sentences
from nnsim.gui.widgets.painted import PaintedWidget
from nnsim.gui.widgets.plots.base import Frame
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.viewmodels.results import confusion
from nnsim.project.viewmodels.working.summary import fit_in_words
from nnsim.text.notation import counted, number, percent
from nnsim.text.words import word

LIST_WIDTH = 196
MOST_POINTS, MOST_SPOKEN = 2000, 12


class ResultsView(View):
    title, key = tr("Results"), "results"
    keymap = Keys(
        tr("Results"),
        Key("Arrows", tr("Show another part of the data"), lambda view, *way: view._move(*way)),
    )

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.sheet = PaintedWidget("results", self._paint, self._about)
        self.sheet.pointed.connect(self._pick)
        self.body.addWidget(self.sheet)
        self.part, self._picked = PARTS[0], ""  # unless one is picked, the last part that there is
        self._shown: object = None
        self._pairs = np.empty((0, 2))
        self.names, self.counts = list[str](), np.zeros((0, 0), dtype=np.intp)

    @classmethod
    def lacks(cls, document: Document) -> str:
        return "" if len(document.data) else tr("There are no samples to score.")

    @classmethod
    def suits(cls, document: Document) -> bool:
        return document.state.rule.gradient or len(document.state.scores) > 1

    def entries(self) -> dict[str, QRectF]:
        state = self.hub.document.state
        parts, most = state.scores, 70 if state.classes else 84
        height = min(most, (self.sheet.area.height() - 6) / (3 if state.classes else len(parts)))
        return {
            part: QRectF(6, 2 + row * height, LIST_WIDTH, height - 3)
            for row, part in enumerate(parts)
        }

    def _pick(self, pixel: QPointF, _: bool) -> None:
        hit = (part for part, box in self.entries().items() if box.contains(pixel))
        self._picked = next(hit, self.part)
        self.refresh()

    def _move(self, across: int, down: int) -> None:
        parts = list(self.entries())
        self._picked = parts[(parts.index(self.part) + across + down) % len(parts)]
        self.refresh()

    def refresh(self) -> None:
        state = self.hub.document.state
        self.part = next(part for part in (self._picked, *PARTS[::-1]) if part in state.scores)
        if (state, self.part) == self._shown:
            return
        self._shown, part = (state, self.part), PARTS.index(self.part)
        if state.classes is not None:
            self.names, self.counts = confusion(state, part)
        else:
            scored, _, outputs = state.evaluation.scored()
            rows = state.split.part[scored] == part
            y, y_hat = state.data.targets[scored][rows], state.network.prediction(outputs).T[rows]
            self._pairs = np.column_stack([y.ravel(), y_hat.ravel()])
        self.sheet.update()

    def _scores(self, part: str) -> list[str]:
        state = self.hub.document.state
        score = state.scores[part]
        error = score.error(state.training.error)
        lines = [f"{state.training.loss_name} {number(np.inf if error is None else error)}"]
        if score.accuracy is None:
            worst = tr("largest |y − ŷ| {worst}", worst=number(score.worst))
            return [*lines, fit_in_words(score), worst]
        share, wrong = percent(score.accuracy), score.wrong
        if state.rough:
            return [*lines, tr("estimate: {share}, {wrong:,} wrong", share=share, wrong=wrong)]
        return [*lines, tr("accuracy {share}, {wrong:,} wrong", share=share, wrong=wrong)]

    def describe(self) -> str:
        state = self.hub.document.state
        parts = [f"{word(part).title()}: {', '.join(self._scores(part))}" for part in state.scores]
        if state.classes is not None:
            parts.append(tr("The confusion matrix is of the {part} part", part=word(self.part)))
            for true, row in zip(self.names[:MOST_SPOKEN], self.counts.tolist(), strict=False):
                cells = [(name, n) for name, n in zip(self.names, row, strict=True) if n]
                taken = ", ".join(tr("{n:,} taken for {name}", n=n, name=x) for x, n in cells)
                taken = taken or tr("no samples")
                parts.append(tr("Class {true}: {taken}", true=true, taken=taken))
        return sentences(*parts)

    def _paint(self, painter: QPainter, rect: QRectF) -> None:
        state = self.hub.document.state
        for part, box in self.entries().items():
            score, x, lines = state.scores[part], box.left() + 6, self._scores(part)
            lines = lines[: max(2, int(box.height() / 13) - 1)]
            line = min(18, box.height() / (len(lines) + 1))
            y = box.center().y() - line * (len(lines) - 2) / 2
            if part == self.part and len(state.scores) > 1:
                painter.fillRect(box, theme.SELECTED_WASH)
            heading = f"{word(part).title()}: {counted(score.count, 'sample')}"
            write(painter, x, y - line, heading, align=LEFT, size=12, bold=True)
            for row, text in enumerate(lines):
                write(painter, x, y + row * line, text, align=LEFT, size=12)
        if state.classes is None:
            self._predictions_against_targets(painter)
        else:
            self._confusion(painter)

    def _square(self) -> QRectF:
        names_width = 80 if max(map(len, self.names), default=0) > 4 else 50
        free = self.sheet.area.adjusted(LIST_WIDTH + names_width, 36, -10, -8)
        side = max(10, min(free.width(), free.height(), 360))
        return QRectF(round(free.center().x() - side / 2), free.top(), side, side)

    def _about(self, pixel: QPointF) -> str:
        square, counts = self._square(), self.counts
        if self.hub.document.state.classes is None or not square.contains(pixel):
            return ""
        place = (pixel - square.topLeft()) * (counts.shape[1] / (square.width() + 0.01))
        true, given = int(place.y()), int(place.x())
        if true >= len(counts):
            return ""
        return tr(
            "{samples} of class {true} taken for {given}",
            samples=counted(counts[true, given], "sample"),
            true=self.names[true],
            given=self.names[given],
        )

    def _confusion(self, painter: QPainter) -> None:
        square, counts = self._square(), self.counts
        side = square.width() / counts.shape[1]
        size = 9
        if side > 22:
            size = 15 if side > 44 else theme.SMALL
        left, top = square.left(), square.top()
        text = tr("predicted, of some") if self.hub.document.state.rough else tr("predicted")
        write(painter, square.center().x(), 9, text, size=theme.SMALL, colour=theme.MUTED)
        text = tr("true")
        write(painter, left - 6, top - 9, text, align=RIGHT, size=theme.SMALL, colour=theme.MUTED)
        for k, name in enumerate(self.names):
            middle, small = (k + 0.5) * side, min(size, 12)
            write(painter, left + middle, top - 9, elided(name, side - 2, small), size=small)
            if k < len(counts) and side >= 9:
                text = elided(name, left - LIST_WIDTH - 14, small)
                write(painter, left - 6, top + middle, text, align=RIGHT, size=small)
        for (true, given), count in np.ndenumerate(counts):
            cell = QRectF(left + given * side, top + true * side, side - 1, side - 1)
            colour = theme.POSITIVE if true == given else theme.NEGATIVE
            share = count / max(1, counts[true].sum())
            painter.fillRect(cell, theme.mix(colour, 0.15 + 0.33 * share) if count else theme.DESK)
            text, ink = first_that_fits(side, size, str(count)), theme.INK if count else theme.MUTED
            write(painter, cell.center().x(), cell.center().y(), text, size=size, colour=ink)

    def _predictions_against_targets(self, painter: QPainter) -> None:
        """ŷ against y: a perfect fit lies on the diagonal."""
        square = self._square().adjusted(0, -14, 0, -14)
        pairs = np.nan_to_num(self._pairs[:: len(self._pairs) // MOST_POINTS + 1])
        low, high, *_ = Box.around(pairs.reshape(-1, 1).repeat(2, axis=1))
        painter.setPen(theme.pen(theme.FAINT, 0))
        painter.drawRect(square)
        painter.drawLine(square.bottomLeft(), square.topRight())
        painter.setPen(QPen(theme.POSITIVE, 3.5))
        pixels, x = Frame(Box(low, high, low, high), square).pixels(pairs), square.center().x()
        painter.drawPoints(arrayToQPolygonF(*pixels.T))
        write(painter, x, 11, tr("on the line, ŷ = y"), size=theme.SMALL, colour=theme.MUTED)
        write(painter, x, square.bottom() + 9, "y")
        write(painter, square.left() - 6, square.center().y(), "ŷ", align=RIGHT)
        for value, y in ((low, square.bottom() - 5), (high, square.top() + 5)):
            text = number(value, 2)
            write(painter, square.left() - 4, y, text, align=RIGHT, size=10, colour=theme.MUTED)
