"""The learning curves at full size, one for each part of the data."""

from functools import partial
from math import ceil, floor

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Box
from nnsim.core.arrays import Array
from nnsim.core.data.split import PARTS
from nnsim.core.training.curves import MEASURES, curve_point
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import LEFT, RIGHT, stroke, write
from nnsim.gui.base.hub import Hub
from nnsim.gui.layered.header import add_tool
from nnsim.gui.widgets.aside import AsideView
from nnsim.gui.widgets.plots.base import Chart, Frame, round_up
from nnsim.gui.widgets.plots.scrubber import SEEK_KEYS, TimelineCurves, describe_curve
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.documents.learning_curves import learning_curves, measure_name, usual_measure
from nnsim.text.notation import counted, number, percent
from nnsim.text.words import word

SCALES = {False: tr("linear"), True: tr("logarithmic")}
FLOOR = 1e-12  # of the logarithmic scale


class CurvesView(AsideView):
    title, key = tr("Curves"), "curves"
    keymap = SEEK_KEYS

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.chart = Chart("curves", self._paint)
        self.chart.pointed.connect(self._seek)
        self.lay_out(self.chart)
        self.picked, self.logarithmic, self._measure = "", False, "error"
        about, pick = tr("What the curves measure"), partial(setattr, self, "picked")
        self.measures = self.choice("measure", tr("Show"), about, pick)
        about = tr("A logarithmic scale shows small errors apart")
        self.scales = self.choice(
            "scale", tr("Scale"), about, partial(setattr, self, "logarithmic")
        )
        self.curves: dict[int, Array] = {}
        self._ticks: object = None
        self.earlier_runs: list[tuple[str, Array]] = []
        about = tr("Forget the pinned runs and the old branch")
        self.unpin = add_tool(self, "unpin", tr("Clear"), about, self.session.clear_earlier_runs)
        about = tr("Keep its curve in view, to compare with the next")
        add_tool(self, "pin", tr("Pin this run"), about, hub.pin)

    @classmethod
    def lacks(cls, document: Document) -> str:
        return "" if len(document.data) else tr("There are no samples to learn from.")

    @classmethod
    def suits(cls, document: Document) -> bool:
        return document.state.rule.gradient or len(document.state.scores) > 1

    def _seek(self, pixel: QPointF, _: bool) -> None:
        self.hub.seek_wanted.emit(round(self.chart.frame().point(pixel)[0]))

    def plotted(self) -> TimelineCurves:
        state, timeline = self.hub.document.state, self.hub.document.timeline
        steps = timeline.start, timeline.end, state.step, state.batches.per_epoch
        return TimelineCurves("", {}, (0, 1), *steps)

    def _spelt(self, value: float) -> str:
        return percent(value) if self._measure == "accuracy" else number(value)

    def describe(self) -> str:
        document = self.hub.document
        curves = learning_curves(document, self._measure)
        name = measure_name(document.state, self._measure)
        each = (describe_curve(word(PARTS[k]).title(), x) for k, x in curves.items())
        return " ".join([tr("Curves of the {measure} at each step.", measure=name), *each])

    def refresh(self) -> None:
        document, state = self.hub.document, self.hub.document.state
        offered = MEASURES[::-1] if state.classes is not None else ("error",)
        self._measure = measure = self.picked if self.picked in offered else usual_measure(state)
        self.curves = learning_curves(document, measure)
        found = ((run.label, run.curve(state, measure)) for run in self.session.earlier_runs)
        self.earlier_runs = [(name, curve) for name, curve in found if curve is not None]
        self.unpin.setVisible(bool(self.session.earlier_runs))
        self._set_axes()
        self.measures.present({key: measure_name(state, key) for key in offered}, measure)
        self.scales.present(SCALES, self.logarithmic)
        self.form.setRowVisible(self.scales, measure == "error")
        self.words.present(*self._advice())
        self.chart.redraw()

    def _set_axes(self) -> None:
        """On a logarithmic scale, the curves become their logarithms."""
        document, measure = self.hub.document, self._measure
        every = [*self.curves.values(), *(curve for _, curve in self.earlier_runs)]
        values = np.concatenate([[], *(curve[:, 1] for curve in self.curves.values())])
        if self.logarithmic and measure == "error" and len(values):
            for curve in every:
                curve[:, 1] = np.log10(np.maximum(curve[:, 1], FLOOR))
            powers = np.log10(np.maximum(values, FLOOR))
            low, top = float(floor(powers.min())), float(floor(powers.max()) + 1)
            exponents = np.arange(low, top + 1, ceil((top - low) / 6)).tolist()
            ticks = [(k, number(10.0**k)) for k in exponents]
        else:
            highest = 1.0 if measure == "accuracy" else max(values.max(initial=0), FLOOR)
            stride = max(round_up(highest / 6), 1.0 if measure == "wrong" else 0.0)
            levels = (k * stride for k in range(ceil(highest / stride) + 1))
            ticks = [(level, self._spelt(level)) for level in levels]
            low, top = 0.0, ticks[-1][0]
        start, end = document.timeline.start, document.timeline.end
        end = max([end, *(int(curve[-1, 0]) for curve in every)])
        span = round_up(max(end - start, 10) / 10) * 10
        span *= ceil(5 * max(end - start, 10) / span) / 5
        bottom, top = low - 0.04 * (top - low), top + 0.06 * (top - low)
        box = Box(start - 0.02 * span, start + 1.04 * span, bottom, top)
        if (box, ticks) != (self.chart.shown, self._ticks):
            self._ticks = ticks
            self.chart.getPlotItem().getAxis("left").setTicks([ticks])
            self.chart.show_box(box)

    def _advice(self) -> list[str]:
        state = self.hub.document.state
        steps = counted(state.batches.per_epoch, "step")
        words = [tr("An epoch is {steps}. Click to go to a step.", steps=steps)]
        if state.best is not None and state.training.is_patient:
            text = tr("▲ The validation loss was lowest after epoch {epoch:,}.")
            words.append(text.format(epoch=state.best.epoch))
        if state.evaluation.is_slow:
            words.append(tr("With so many samples, the curves are estimated from some."))
        text = tr(
            "If the training error falls while the others rise, the network is learning the noise."
        )
        if len(state.scores) == 1:
            text = tr(
                "Hold out validation and test samples in Settings, and each part gets its own "
                "curve."
            )
        return [*words, text]

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        state, rect = self.hub.document.state, frame.rect
        painter.setBrush(Qt.BrushStyle.NoBrush)
        earlier = list(zip(self.earlier_runs, theme.EARLIER_RUN_PENS, strict=False))
        lines = [(points, pen) for (_, points), pen in earlier]
        lines += [(points, theme.PART_PENS[k]) for k, points in self.curves.items()]
        for points, (colour, style) in lines:
            stroke(painter, frame.path(points, "all"), colour, 2, style)
        x = frame.pixel((state.step, 0)).x()
        if state.step < self.hub.document.timeline.end:
            future = QRectF(x, rect.top(), rect.right() - x, rect.height())
            painter.fillRect(future, theme.veil(150))
        painter.fillRect(QRectF(x - 0.5, rect.top(), 1.5, rect.height()), theme.SELECTED)
        if state.best is not None and state.training.is_patient:
            x = frame.pixel((state.best.step, 0)).x()
            write(painter, x, rect.bottom() - 6, "▲", colour=theme.PART_PENS[1][0])
        now = curve_point(state).reshape(len(MEASURES), -1)[MEASURES.index(self._measure)].tolist()
        shown = [
            (f"{word(PARTS[k])} {self._spelt(now[k])}", theme.PART_PENS[k])
            for k in self.curves
            if np.isfinite(now[k])
        ]
        shown += [(name, pen) for (name, _), pen in earlier]
        left = rect.center().x() - 84
        y = rect.bottom() - 26 - 17 * len(shown) if self._measure == "accuracy" else rect.top() + 4
        painter.fillRect(QRectF(left - 4, y, 172, 17 * len(shown) + 2), theme.veil(220))
        for row, (name, (colour, style)) in enumerate(shown):
            height = y + 9 + 17 * row
            painter.setPen(theme.pen(colour, 2, style))
            painter.drawLine(QLineF(left, height, left + 22, height))
            write(painter, left + 28, height, name, align=LEFT, size=12)
        x, y = rect.right() - 5, rect.bottom() - 11
        write(painter, x, y, tr("step"), align=RIGHT, size=12, plate=theme.veil(200))
