"""Under the input space: the hyperplane's equation, and a key to the symbols."""

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import LEFT, RIGHT, text_width, write
from nnsim.gui.base.guard import guarded
from nnsim.gui.widgets.plots import crosses
from nnsim.gui.widgets.plots.key import Entry, PlotKey, markers
from nnsim.gui.widgets.plots.points import DOT, marker_size, shaded_range
from nnsim.language import tr
from nnsim.project.viewmodels.class_names import marker_names
from nnsim.text.how_to import HowTo
from nnsim.text.numbers import number
from nnsim.text.words import word

from . import hovered
from .overlays import PAST_LINES
from .plot import SpacePlot

HEIGHT = 24
SMALLEST = 10  # type; two lines of it fit


@guarded
class Legend(QWidget):
    """The line of words. Its `key` goes under it."""

    def __init__(self, plot: SpacePlot) -> None:
        super().__init__()
        self.setFixedHeight(HEIGHT)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self._plot, self.key = plot, PlotKey("input_space_key")
        plot.box.sigRangeChanged.connect(lambda *_: self.refresh())
        self.words = ["", ""]

    def refresh(self) -> None:
        plot, space = self._plot, self._plot.space
        if (neuron := plot.neuron(space)) is not None:
            words, entries = neuron.describe(), hovered.key_entries(neuron)
        else:
            words, entries = space.describe(), self._entries()
            if plot.is_out_of_view:
                words[1] = HowTo(tr("out of view: press Fit"))
        if held := space.describe_slice():
            entries.append(Entry(held))
        self.key.present(entries, (space.state.data, space.network.wiring))
        if words != self.words:
            self.words = words
            self.update()

    def _entries(self) -> list[Entry]:
        space, state = self._plot.space, self._plot.space.state
        entries = markers(marker_names(space.document))
        is_shaded = not entries and space.inputs > 1
        if (right := state.evaluation.right) is not None:
            text = tr("wrong")
            if len(right) - np.count_nonzero(right) > crosses.MOST:
                text = tr("{count:,} of the wrong ones", count=crosses.MOST)
            entries.append(Entry(text, "cross"))
        if is_shaded:
            low, high = (number(end, 3) for end in shaded_range(state))
            entries.append(Entry(f"≤ {low}", "swatch", theme.NEGATIVE))
            text = tr("≥ {high}: y in dots, ŷ behind", high=high)
            entries.append(Entry(text, "swatch", theme.POSITIVE))
        if len(state.scores) > 1:
            if is_shaded:
                entries.append(Entry(tr("◇ held out")))
            elif marker_size(len(state.data)) == DOT:
                entries.append(Entry(tr("pale: held out")))
            else:
                entries.append(Entry(tr("held out"), "ring", theme.MUTED))
        entries.append(Entry(tr("current"), "ring", theme.SELECTED))
        for name, line in (("pocket", space.pocket), ("before", self._plot.line_before)):
            if line:
                colour, _, style = PAST_LINES[name]
                entries.append(Entry(word(name), "line", colour, style=style))
        return entries

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.PAPER)
            zoom.enlarge(painter)
            (main, aside), width = self.words, zoom.area_of(self).width() - 20
            if self._plot.posing and isinstance(aside, HowTo):
                aside = ""
            beside = width - (text_width(aside, theme.SMALL) + 12 if aside else 0)
            if size := next((s for s in (14, 12) if text_width(main, s) <= beside), 0):
                write(painter, 10, HEIGHT / 2, main, align=LEFT, size=size)
                x, y = width + 10, HEIGHT / 2 + 1
                write(painter, x, y, aside, align=RIGHT, size=theme.SMALL, colour=theme.MUTED)
            elif max(text_width(text, SMALLEST) for text in self.words) <= width + 8:
                size = theme.SMALL if text_width(main, theme.SMALL) <= width else SMALLEST
                write(painter, 10, 6 if aside else HEIGHT / 2, main, align=LEFT, size=size)
                write(painter, 10, 18, aside, align=LEFT, size=SMALLEST, colour=theme.MUTED)
            else:
                fits = text_width(main, SMALLEST) <= width
                painter.setFont(theme.font(SMALLEST))
                painter.setPen(theme.INK)
                area = zoom.area_of(self).adjusted(10, 0, -2, 0)
                text = f"{main}: {aside}" if fits else main
                painter.drawText(area, Qt.TextFlag.TextWordWrap, text)
