"""The input space's plot: it shows a `Space`."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Line, Point
from nnsim.core.network.network import Network
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.plots.base import Frame, Overlay, Plot, keep_picture
from nnsim.gui.widgets.plots.points import styles_of, trace_points
from nnsim.gui.widgets.plots.regions import Regions
from nnsim.language import tr
from nnsim.project.viewmodels.input_space import Space

from . import overlays

Drag = Callable[[QPointF], None]


class SpacePlot(Plot):
    def __init__(self, hub: Hub) -> None:
        super().__init__("input_space")
        self.setAccessibleName(tr("Input space"))
        self.setMinimumSize(220, 150)
        self.set_left_width(34)
        self.box.setLimits(
            xMin=-1e40, xMax=1e40, yMin=-1e40, yMax=1e40, minXRange=1e-32, minYRange=1e-32
        )
        self.hub, self.session = hub, hub.session
        self.tool = "move"
        self.space = Space(self.session)
        self._regions = Regions(self)
        self._layers = [
            Overlay(self, -200, self._paint_under),
            Overlay(self, 200, self._paint_over),
        ]
        self._scatters: list[pg.ScatterPlotItem] = []
        self._scattered: object = None
        self._posing = False
        self._fitted: object = None
        self._drag: Drag | None = None
        self._pivot: Point | None = None
        self._before_edit: Network | None = None

    def restyle(self) -> None:
        super().restyle()
        self._scatter()

    def refresh(self) -> None:
        old, space = self.space, Space(self.session)
        self.space = space
        if space.state.step != old.state.step or space.state.data is not old.state.data:
            self._before_edit = None
        elif space.network is not old.network and self._drag is None:
            self._before_edit = old.network
        state = space.state
        shown = state.data, space.plane.axes, state.classes, state.training.held_out
        if shown != self._scattered:
            self._scattered = shown
            self._scatter()
            self._follow_data(old)
        self.redraw()

    def _follow_data(self, old: Space) -> None:
        """Fit to new data, but hold still while points are edited within the view."""
        space, recipe = self.space, self.space.state.data.recipe
        subject = (self.session.opened, space.plane.axes)
        if self._fitted is not None and self._drag is not None:
            return
        box = self.frame().box
        outside = (space.points < (box.left, box.bottom)) | (space.points > (box.right, box.top))
        made_anew = recipe is not None and recipe != old.state.data.recipe
        if subject != self._fitted or made_anew or (outside.any() and self.tool == "move"):
            self._fitted, self._before_edit = subject, None
            self.fit(with_line=False)

    def fit(self, with_line: bool = True) -> None:
        box = self.space.fitting_box(with_line)
        # Equal scales make w look perpendicular, unless the inputs' own scales are far apart.
        ratio = (box.right - box.left) / (box.top - box.bottom)
        alike = 0.1 < ratio < 10 and not self.space.network.scaling
        self.box.setAspectLocked(self.space.inputs > 1 and alike)
        self.fit_left_axis(box, 34)
        self.box.setRange(xRange=box[:2], yRange=box[2:], padding=0)

    def _scatter(self) -> None:
        space = self.space
        styles, groups = styles_of(space.state)
        while len(self._scatters) < len(styles):
            self._scatters.append(pg.ScatterPlotItem())
            keep_picture(self._scatters[-1])
            self.box.addItem(self._scatters[-1], ignoreBounds=True)
        size = zoom.px(overlays.marker_size(len(groups)))
        for k, (item, style) in enumerate(zip(self._scatters, styles, strict=False)):
            x, y = space.points[groups == k].clip(-1e40, 1e40).T
            pen = pg.mkPen(style.edge, width=style.width * theme.density())
            brush = pg.mkBrush(style.fill)
            item.setData(x, y, symbol=style.symbol, size=size, brush=brush, pen=pen)
        for item in self._scatters[len(styles) :]:
            item.clear()

    @property
    def line_out_of_view(self) -> bool:
        line = None if self.space.focus is None else self.space.lines[self.space.focus]
        return line is not None and line.exists and overlays.on_screen(self.frame(), line) is None

    @property
    def line_before(self) -> Line | None:
        """The line before the last edit or, failing that, before the last step."""
        step = self.space.step
        return self.space.line_in(self._before_edit or (step.before.network if step else None))

    def pose(self, posing: bool) -> None:
        """In SVG, pyqtgraph's markers would come out as those of other classes."""
        self._posing = posing
        for item in self._scatters:
            item.setVisible(not posing)

    def _paint_under(self, painter: QPainter, frame: Frame) -> None:
        self._regions.paint(painter, frame, self.space)
        overlays.paint_under_points(painter, frame, self.space, self.line_before)

    def _paint_over(self, painter: QPainter, frame: Frame) -> None:
        if self._posing:
            pixels = frame.pixels(self.space.points)
            trace_points(painter, pixels, self.space.state, overlays.marker_size(len(pixels)))
        overlays.paint_over_points(painter, frame, self.space, self._pivot)
