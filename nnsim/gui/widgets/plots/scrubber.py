"""A curve along the steps that can be dragged to rewind."""

from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QMouseEvent, QPainter, QPen, QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QHBoxLayout

from nnsim.core.analysis.geometry import Point
from nnsim.core.arrays import Array
from nnsim.core.data.split import PARTS
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import LEFT, RIGHT, first_that_fits, stroke, text_width, write
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import AnyHub, AnyView
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.widgets.controls import fill, label, tip
from nnsim.language import tr
from nnsim.text.numbers import number
from nnsim.text.words import word

from .base import Chart, Frame, round_up

DOTTED = 100  # up to this many steps, each has its dot
LOW = 110  # pixels
ROW = 14  # pixels, for a line of words in the plot
AXIS, BELOW, ABOVE = 24, 7, 15  # pixels: of the steps' axis, and clear of the curve


class TimelineCurves(NamedTuple):
    measure: str
    curves: dict[int, Array]  # rows of (step, value), by their place in `theme.PART_PENS`
    extent: tuple[float, float]  # of the values
    start: int
    end: int
    step: int
    page: int  # the steps in an epoch or a sweep
    edits: Sequence[int] = ()
    earlier_runs: Sequence[tuple[str, Array]] = ()  # each with its name
    peak: Point | None = None  # if it is off the top


@guarded
class TimelinePlot(Chart):
    def __init__(self, hub: AnyHub) -> None:
        super().__init__("timeline", self._paint)
        self.setAccessibleName(tr("Timeline"))
        self.setToolTip(
            tip(tr("Drag to any step and every view shows it. Edit there to go on from it."))
        )
        self.setMinimumSize(0, 64)
        self.viewport().setCursor(Qt.CursorShape.SplitHCursor)
        self._hub = hub
        self._left, self._bottom = (self.getPlotItem().getAxis(side) for side in ("left", "bottom"))
        self._left.setStyle(hideOverlappingLabels=False)
        self.plotted = TimelineCurves("", {}, (0, 1), 0, 0, 0, 1)
        self._ranges: object = None
        self._posing = False

    def present(self, plotted: TimelineCurves) -> None:
        self.plotted, (low, top) = plotted, plotted.extent
        # The ranges move in round jumps, since a new range means painting twice.
        last = max([plotted.end, *(int(run[-1, 0]) for _, run in plotted.earlier_runs)])
        spacing = round(round_up(max(last - plotted.start, 10, 2 * plotted.page)) / 10)
        start = plotted.start // spacing * spacing
        end = start + spacing * (10 if last <= start + 10 * spacing else 11)
        width, height = zoom.area_of(self).size().toTuple()
        if (start, end, low, top, width, height) != self._ranges:
            self._ranges = (start, end, low, top, width, height)
            ticks = [(value, number(value, 3)) for value in (low, top)]
            self._left.setTicks([ticks])
            left = max(36, *(text_width(text, theme.SMALL) + 16 for _, text in ticks))
            self.set_left_width(left)
            fitting = (width - left) / (text_width(f"{end:,}", theme.SMALL) + 16)
            # The axis would leave out a last number that stuck out.
            beyond = max(0.5 * spacing, (end - start) / max(2, 2 * fitting - 1))
            pixel = (top - low) / max(20, height - AXIS - BELOW - ABOVE)
            up = (low - BELOW * pixel, top + ABOVE * pixel)
            self.box.setRange(xRange=(start - 0.3 * spacing, end + beyond), yRange=up, padding=0)
            every = next((n for n in (1, 2, 5) if 11 / n <= fitting), 10) * spacing
            self._bottom.setTicks([[(tick, f"{tick:,}") for tick in range(start, end + 1, every)]])
        self.redraw()

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        plotted, rect, step = self.plotted, frame.rect, self.plotted.step
        x = cursor = frame.pixel((step, 0)).x()
        painter.setBrush(Qt.BrushStyle.NoBrush)
        for (_, points), (colour, style) in zip(
            plotted.earlier_runs, theme.EARLIER_RUN_PENS, strict=False
        ):
            stroke(painter, frame.path(points, "all"), colour, 1, style)
        for part, points in plotted.curves.items():
            colour, style = theme.PART_PENS[part]
            stroke(
                painter, frame.path(points, "all"), colour, 1.5 if theme.look.heavy else 1, style
            )
        painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
        if 0 < len(plotted.curves.get(0, ())) <= DOTTED:
            painter.setPen(QPen(theme.POSITIVE, 4))
            painter.drawPoints(pg.functions.arrayToQPolygonF(*frame.pixels(plotted.curves[0]).T))
        if step < plotted.end:
            painter.fillRect(
                QRectF(x + 3, rect.top(), rect.right() - x, rect.height()), theme.veil(160)
            )
        if plotted.edits:  # a tick under each step at which one was made
            edits = np.array(plotted.edits, dtype=np.float64).repeat(2)
            heights = np.tile([frame.box.bottom, plotted.extent[0]], len(plotted.edits))
            painter.setPen(theme.pen(theme.INK, 0))
            painter.drawPath(frame.path(np.column_stack([edits, heights]), "pairs"))
        painter.fillRect(QRectF(x - 1, rect.top(), 2, rect.height()), theme.SELECTED)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.SELECTED)
        top = rect.top()
        if not self._posing:
            painter.drawPolygon([QPointF(x - 6, top), QPointF(x + 6, top), QPointF(x, top + 8)])
        text = tr("step {step:,}", step=step)
        if step in plotted.edits:
            text = tr("step {step:,}, edited", step=step)
        x, align = (x - 11, RIGHT) if x > rect.right() - 150 else (x + 11, LEFT)
        colour, plate = theme.SELECTED, theme.veil(200)
        write(painter, x, top + 7, text, align=align, size=theme.SMALL, colour=colour, plate=plate)
        taken = [top + 7]
        if plotted.peak is not None:
            taken.append(top + 7 + ROW)
            mark_peak(painter, frame, plotted.peak, taken[-1])
        self._name_earlier_runs(painter, frame, taken)
        if plotted.end == plotted.start and not (plotted.earlier_runs or self._posing):
            self._invite(painter, QRectF(QPointF(cursor, top), rect.bottomRight()))

    def _invite(self, painter: QPainter, room: QRectF) -> None:
        hints = [
            tr("Press Step or Run. The curve grows here; drag along it to rewind."),
            tr("Press Step or Run. The curve grows here."),
            tr("Press Step or Run."),
        ]
        if {"step", "run"}.intersection(self._hub.session.restraint.hidden):
            hints = [tr("The curve grows here.")]
        hint = first_that_fits(room.width() - 20, 12, *hints)
        write(painter, room.center().x(), room.center().y(), hint, size=12, colour=theme.MUTED)

    def _name_earlier_runs(self, painter: QPainter, frame: Frame, taken: list[float]) -> None:
        """Each as near above its curve's end as the heights that are `taken` allow."""
        rect, plate = frame.rect, theme.veil(200)
        rows = np.arange(rect.bottom() - BELOW - ROW / 2, rect.top() + ROW / 2, -2)
        runs = zip(self.plotted.earlier_runs, theme.EARLIER_RUN_PENS, strict=False)
        for (name, points), (colour, _) in runs:
            end, width = frame.pixel(tuple(points[-1])), text_width(name, theme.SMALL)
            free = rows[np.abs(rows[:, None] - taken).min(axis=1) >= ROW]
            if len(free) and width < rect.width() - 24:
                y = free.item(np.abs(free - (end.y() - 10)).argmin())
                x = max(end.x() - width - 8, rect.left() + 20)
                write(painter, x, y, name, align=LEFT, size=theme.SMALL, colour=colour, plate=plate)
                taken.append(y)

    def pose(self, posing: bool) -> None:
        self._posing = posing

    def _point(self, event: QMouseEvent, pressed: bool) -> None:
        """A drag past either end seeks that end."""
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._hub.seek_wanted.emit(round(self.frame().point(zoom.point(event.position()))[0]))

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()


def mark_peak(painter: QPainter, frame: Frame, peak: Point, y: float) -> None:
    """Says, at height `y`, how far a curve goes off the top."""
    x, text = frame.pixel(peak).x(), tr("↑ off the top, to {peak}", peak=number(peak[1], 2))
    width = text_width(text, theme.SMALL)
    x = x + 8 if x + 8 + width < frame.rect.right() else max(frame.rect.left() + 4, x - 8 - width)
    plate = theme.veil(200)
    write(painter, x, y, text, align=LEFT, size=theme.SMALL, colour=theme.BAD, plate=plate)


def _seek(step: Callable[[TimelineCurves], int]) -> Callable[[Any], None]:
    return lambda view: view.hub.seek_wanted.emit(step(view.plotted()))


# For a view with a `plotted()`.
SEEK_KEYS = Keys(
    tr("Timeline and Curves"),
    Key("Left", tr("Go back a step"), _seek(lambda plotted: plotted.step - 1)),
    Key("Right", tr("Go on a step"), _seek(lambda plotted: plotted.step + 1)),
    Key("PgUp", tr("Go back an epoch"), _seek(lambda plotted: plotted.step - plotted.page)),
    Key("PgDown", tr("Go on an epoch"), _seek(lambda plotted: plotted.step + plotted.page)),
    Key("Home", tr("Go to the first step"), _seek(lambda plotted: plotted.start)),
    Key("End", tr("Go to the last step"), _seek(lambda plotted: plotted.end)),
)


def describe_curve(name: str, points: Array) -> str:
    """`points` has rows of a step and a value."""
    if not len(points):
        return ""
    lowest = int(points[:, 1].argmin())
    (first, start), (last, end), (when, least) = points[[0, -1, lowest]].tolist()
    if first == last:
        return tr(
            "{name}: {start} at step {first:,.0f}.", name=name, start=number(start), first=first
        )
    return tr(
        "{name}: from {start} at step {first:,.0f} to {end} at step {last:,.0f}; lowest {least} "
        "at step {when:,.0f}, highest {max}.",
        name=name,
        start=number(start),
        first=first,
        end=number(end),
        last=last,
        least=number(least),
        when=when,
        max=number(points[:, 1].max()),
    )


@guarded
class Scrubber(AnyView):
    title, key = tr("Timeline"), "timeline"
    keymap = SEEK_KEYS

    def __init__(self, hub: AnyHub) -> None:
        super().__init__(hub)
        fill(self, theme.PAPER)
        self.header.hide()
        self.plot, self.measure = TimelinePlot(hub), label(colour=theme.MUTED)
        heading = label(self.title)
        heading.setFont(theme.font(12, bold=True))
        self.measure.setFont(theme.font(theme.SMALL))
        self._words, self._all = QHBoxLayout(), QHBoxLayout()
        self._words.setContentsMargins(10, 4, 0, 0)
        self._words.addWidget(heading)
        self._words.addWidget(self.measure)
        self._words.addStretch()
        self._all.setContentsMargins(0, 4, 0, 0)
        self._all.addLayout(self._words)
        self._all.addWidget(self.plot, 1)
        self.body.addLayout(self._all)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The heading goes beside a low curve, and above any other."""
        low, ways = zoom.area_of(self).height() < LOW, QHBoxLayout.Direction
        self._all.setDirection(ways.LeftToRight if low else ways.TopToBottom)
        self._words.setDirection(ways.TopToBottom if low else ways.LeftToRight)
        self._words.setSpacing(2 if low else zoom.px(10))
        self.measure.setWordWrap(low)
        self.measure.setMaximumWidth(zoom.px(90) if low else zoom.UNLIMITED)
        self.body.activate()
        self.plot.present(self.plot.plotted)

    def plotted(self) -> TimelineCurves:
        raise NotImplementedError

    def describe(self) -> str:
        plotted = self.plot.plotted
        names = [*map(word, PARTS)] if len(plotted.curves) > 1 else [plotted.measure] * len(PARTS)
        curves = [describe_curve(names[k].capitalize(), x) for k, x in plotted.curves.items()]
        lead = tr(
            "A curve of the {measure} at each step. Step {step:,} is on show.",
            measure=plotted.measure,
            step=plotted.step,
        )
        return " ".join([lead, *curves])

    def refresh(self) -> None:
        plotted = self.plotted()
        self.measure.setText(tr("{measure} at each step", measure=plotted.measure))
        self.plot.present(plotted)
