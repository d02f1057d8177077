"""Under the input space: the hyperplane's equation, and a key to the symbols."""

from PySide6.QtCore import QLineF, QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import icons, theme, zoom
from nnsim.gui.appearance.painting import (
    LEFT,
    RIGHT,
    elided,
    first_that_fits,
    ring,
    text_width,
    write,
)
from nnsim.gui.base.guard import guarded
from nnsim.gui.widgets.plots.points import shaded_range
from nnsim.language import tr
from nnsim.text.notation import number
from nnsim.text.words import word

from . import overlays
from .plot import SpacePlot

KeySymbol = int | str  # a class's number, or the name of another symbol


@guarded
class Legend(QWidget):
    def __init__(self, plot: SpacePlot) -> None:
        super().__init__()
        self.setFixedHeight(42)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._plot = plot
        plot.box.sigRangeChanged.connect(lambda *_: self.refresh())
        self.words = ["", ""]
        self._key: list[tuple[KeySymbol, str]] = []

    def refresh(self) -> None:
        words, key = self._plot.space.describe(), self._entries()
        if self._plot.line_out_of_view:
            words[1] = tr("out of view: press Fit")
        if (words, key) != (self.words, self._key):
            spared = (
                zoom.px(20) if key == self._key else 0
            )  # the lower line, which is slow to paint
            self.update(self.rect().adjusted(0, 0, 0, -spared))
            self.words, self._key = words, key

    def _entries(self) -> list[tuple[KeySymbol, str]]:
        space = self._plot.space
        entries: list[tuple[KeySymbol, str]] = [*space.class_names().items()]
        if entries:
            entries.append(("wrong", tr("wrong")))
        if space.state.classes is None and space.inputs > 1:
            low, high = (number(end, 3) for end in shaded_range(space.state))
            entries.append(("low", f"≤ {low}"))
            entries.append(("high", tr("≥ {high}: y in dots, ŷ behind", high=high)))
        if len(space.state.scores) > 1:
            entries.append(("held_out", tr("held out")))
        for name, line in (("pocket", space.pocket), ("before", self._plot.line_before)):
            if line:
                entries.append((name, word(name)))
        return [*entries, ("current", tr("current"))]

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.PAPER)
            zoom.enlarge(painter)
            (main, aside), across = self.words, zoom.area_of(self).width()
            size = next((s for s in (14, 12) if text_width(main, s) < across - 20), 10)
            write(painter, 10, 11, main, align=LEFT, size=size)
            aside = first_that_fits(across - text_width(main, size) - 30, theme.SMALL, aside)
            x = across - 10
            write(painter, x, 12, aside, align=RIGHT, size=theme.SMALL, colour=theme.MUTED)
            if event.rect().bottom() > zoom.px(22):
                self._paint_key(painter, 31)

    def _paint_key(self, painter: QPainter, y: int) -> None:
        across, others = zoom.area_of(self).width(), [x for k, x in self._key if isinstance(k, str)]
        # The classes' names give way, so that the rest of the key still shows.
        rest = sum(26 + text_width(text, theme.SMALL) for text in others)
        longest = max(48, (across - 14 - rest) / max(1, len(self._key) - len(others)) - 26)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        x = 10.0
        for symbol, name in self._key:
            text = elided(name, longest, theme.SMALL) if isinstance(symbol, int) else name
            width = 18 + text_width(text, theme.SMALL)
            if x + width > across - 2:
                write(painter, x, y, "…", align=LEFT, colour=theme.MUTED)
                break
            _paint_symbol(painter, symbol, x, y)
            write(painter, x + 18, y, text, align=LEFT, size=theme.SMALL, colour=theme.MUTED)
            x += width + 8


def _paint_symbol(painter: QPainter, symbol: KeySymbol, x: float, y: int) -> None:
    if isinstance(symbol, int):
        icons.marker(painter, QPointF(round(x) + 7, y), 10, symbol)
    elif symbol == "wrong":
        painter.setPen(theme.pen(theme.INK, 1.5))
        painter.drawLines([QLineF(x + 3, y - d, x + 11, y + d) for d in (4, -4)])
    elif symbol == "current":
        ring(painter, QPointF(x + 7, y), 5, theme.SELECTED, 2)
    elif symbol in ("low", "high"):
        colour = theme.NEGATIVE if symbol == "low" else theme.POSITIVE
        painter.fillRect(round(x), y - 6, 13, 12, colour)
    elif symbol == "held_out":
        ring(painter, QPointF(x + 7, y), 4, theme.POSITIVE, 1.5)
    else:
        painter.setPen(theme.pen(*overlays.PAST_LINES[symbol]))
        painter.drawLine(QLineF(x, y, x + 14, y))
