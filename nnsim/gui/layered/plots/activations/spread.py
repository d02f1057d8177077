"""How each neuron's outputs spread over the samples: a histogram on its side, mirrored."""

import numpy as np
from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import RIGHT, first_that_fits, write
from nnsim.gui.base.selection_keys import next_neuron
from nnsim.gui.widgets.plots.key import Entry
from nnsim.gui.widgets.plots.shading import as_image
from nnsim.language import tr
from nnsim.project.viewmodels.activity import Histograms
from nnsim.text.precision import shortenings

from .activity_sheet import FAULT_COLOURS, HEADINGS, ActivitySheet, frame
from .neuron_layout import LayerCells

SCALE = 26  # pixels, for the numbers beside each layer
NARROWEST = 6  # of a neuron's column; in less, darkness stands for width
MOST_SPOKEN = 24
_SHADES = 16


class Spread(ActivitySheet):
    by_map = True

    def read(self, width: float, height: float) -> None:
        self._read(QRectF(9, HEADINGS, width - 9, max(8.0, height - HEADINGS - 3)))
        # In a very deep network the scales give way, and the tooltips have the numbers.
        self._scaled = min(block.rect.width() for block in self.blocks) >= SCALE + 8
        if self._scaled:
            self.blocks = [
                x._replace(rect=x.rect.adjusted(SCALE - 5, 0, 0, 0)) for x in self.blocks
            ]

    def press(self, point: QPointF) -> None:
        self._session.select_neuron(self.neuron_at(point))

    def move(self, across: int, down: int) -> None:
        next_neuron(self._session, down, across)  # a layer's neurons lie side by side here

    def about(self, point: QPointF) -> str:
        at = self.neuron_at(point)
        return self.activity.describe_neuron(at) if at else ""

    def entries(self) -> list[Entry]:
        text = tr("Over {samples}", samples=self.activity.describe_share(len(self.activity.rows)))
        return [Entry(text), Entry(tr("current"), "line", theme.SELECTED), *self._fault_entries()]

    def describe(self) -> list[str]:
        activity, (share, _, *faults) = self.activity, self.entries()
        sizes = activity.network.sizes
        neurons = [
            NeuronIndex(k, j)
            for k in range(1, len(sizes))
            for j in range(0, sizes[k], self._each(k))
        ]
        each = (activity.describe_neuron(at).partition("\n")[0] for at in neurons[:MOST_SPOKEN])
        return [share.text, *(fault.text for fault in faults), *each]

    def paint(self, painter: QPainter) -> None:
        for k, block in enumerate(self.blocks):
            histograms = self.activity.histograms(k)
            self._paint_histograms(painter, k, histograms)
            frame(painter, block.rect, theme.RULE, 0)
            if self._scaled:
                _paint_scale(painter, block.rect, histograms)
            if block.cell(0).width() >= NARROWEST and self._each(k) == 1:
                self._paint_current(painter, k, block, histograms)
        self._paint_headings(painter)

    def _paint_histograms(self, painter: QPainter, k: int, histograms: Histograms) -> None:
        block, counts = self.blocks[k], histograms.counts
        inks = [theme.MUTED, *FAULT_COLOURS.values()]
        kinds = np.zeros(len(counts), dtype=np.intp)
        for number, fault in enumerate(FAULT_COLOURS, start=1):
            faulty = (at for at in self.activity.faults[fault] if at.layer == k)
            kinds[[at.neuron // self._each(k) for at in faulty]] = number
        # The root keeps a rare value in sight beside a common one.
        shares = np.sqrt(counts / counts.max(axis=1, keepdims=True)).T[::-1, :, None]
        if (width := int(block.cell(0).width() * theme.density())) >= NARROWEST:
            outward = np.abs(np.arange(width) - (width - 1) / 2)
            shares = np.where(shares > 0, shares * min(0.42 * width, 30) + 1 - outward, 0).clip(
                0, 1
            )
        washed = np.maximum(shares, np.where(kinds > 0, 0.14, 0)[:, None])
        ramps = np.array([theme.mixes(ink, np.linspace(0, 1, _SHADES + 1)) for ink in inks])
        colours = ramps[kinds[:, None], (washed * _SHADES).round().astype(int)]
        painter.drawImage(block.rect, as_image(colours.reshape(len(colours), -1)))

    def _paint_current(
        self, painter: QPainter, k: int, block: LayerCells, histograms: Histograms
    ) -> None:
        session, (low, high, _), rect = self._session, histograms, block.rect
        a = session.prediction if k == self.activity.network.layer_count else session.signals.a[k]
        for j, value in enumerate(a.tolist()):
            if low <= value <= high:
                cell, y = (
                    block.cell(j),
                    rect.bottom() - 2 - (value - low) / (high - low) * (rect.height() - 2),
                )
                painter.fillRect(
                    QRectF(cell.left() + 1, round(y), cell.width() - 2, 2), theme.SELECTED
                )


def _paint_scale(painter: QPainter, rect: QRectF, histograms: Histograms) -> None:
    low, high, _ = histograms
    marks = {low: rect.bottom() - 5, high: rect.top() + 5}
    if low < 0 < high:
        y = rect.bottom() + low / (high - low) * rect.height()
        painter.fillRect(QRectF(rect.left() - 2, round(y), 2, 1), theme.FAINT)
        if all(abs(y - other) > 11 for other in marks.values()):
            marks[0.0] = y
    for value, y in marks.items():
        text = first_that_fits(SCALE, 10, *shortenings(value, 2))
        write(painter, rect.left() - 3, y, text, align=RIGHT, size=10, colour=theme.MUTED)
