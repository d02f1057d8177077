"""Every run's learning curve, coloured by its setting."""

from collections.abc import Sequence

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

from nnsim.core.analysis.geometry import Box
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import stroke, write
from nnsim.gui.widgets.plots.base import Chart, Frame, keep_picture, name_axes, round_up
from nnsim.language import tr
from nnsim.project.experiments import Run
from nnsim.text.notation import counted, number

_STYLES = (
    Qt.PenStyle.SolidLine,
    Qt.PenStyle.DashLine,
    Qt.PenStyle.DotLine,
    Qt.PenStyle.DashDotLine,
)
_COLOURS = (theme.POSITIVE, theme.NEGATIVE, *theme.CLASS_COLOURS[2:], theme.INK)
MOST_CURVES = 400
NO_RUNS = tr("There are no runs yet.")


def pen_of(setting: int, alpha: int = 255, width: float = 0) -> QPen:
    """By a setting's place in the plan. The dashes tell them apart without colour."""
    colour = QColor(_COLOURS[setting % len(_COLOURS)])
    colour.setAlpha(alpha)
    return theme.pen(colour, width, _STYLES[setting % len(_STYLES)])


class RunCurves(Chart):
    def __init__(self) -> None:
        super().__init__("run_curves", self._paint)
        self.setAccessibleName(tr("The runs' learning curves"))
        keep_picture(self._layer)
        self._runs: Sequence[tuple[int, Run]] = ()
        self._measure = ""
        self.setAccessibleDescription(NO_RUNS)

    def present(self, runs: Sequence[tuple[int, Run]], measure: str) -> None:
        """Each run with the place of its setting."""
        self._runs, self._measure = runs[:: len(runs) // MOST_CURVES + 1], measure
        epochs = max((run.curve[-1, 0] for _, run in runs), default=10)
        # Runs that blow up would flatten all the others.
        top = 1.3 * float(np.percentile([run.curve[0, 1] for _, run in runs] or [1], 90))
        across, up = round_up(max(epochs, 10) / 10) * 10, max(top, 1e-9)
        across *= np.ceil(10 * max(epochs, 1) / across) / 10
        self.show_box(Box(-0.01 * across, 1.02 * across, -0.03 * up, up))
        self._layer.update()
        ends = [run.curve[-1, 1] for _, run in runs] or [0]
        self.setAccessibleDescription(
            tr(
                "The {measure} of {runs}, over up to {epochs:,.0f} epochs. It ends between "
                "{low} and {high}.",
                measure=measure,
                runs=counted(len(runs), "run"),
                epochs=epochs,
                low=number(min(ends)),
                high=number(max(ends)),
            )
            if runs
            else NO_RUNS
        )

    def run_at(self, pixel: QPointF) -> Run | None:
        epoch, value = self.frame().point(pixel)
        gaps = [
            (abs(np.interp(epoch, *run.curve.T) - value) * self.frame().y_scale, k)
            for k, (_, run) in enumerate(self._runs)
            if epoch <= run.curve[-1, 0]
        ]
        return self._runs[min(gaps)[1]][1] if gaps and min(gaps)[0] <= 6 else None

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        alpha = 255 if len(self._runs) <= 12 else 120
        for setting, run in self._runs:
            pen = pen_of(setting, alpha)
            stroke(painter, frame.path(run.curve, "all"), pen.color(), 1, pen.style())
        for setting, run in self._runs:
            if run.outcome == "succeeded":
                painter.setPen(QPen(pen_of(setting).color(), 4))
                painter.drawPoint(frame.pixel(tuple(run.curve[-1].tolist())))
        name_axes(painter, frame, tr("epoch"), self._measure)
        if not self._runs:
            middle, hint = frame.rect.center(), tr("Each run's learning curve appears here.")
            write(painter, middle.x(), middle.y(), hint, size=12, colour=theme.MUTED)
