"""The input space's plot: it shows a `Space`."""

from collections.abc import Callable

from PySide6.QtCore import QPointF
from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Line, Point
from nnsim.core.network.network import Network
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.plots.base import Frame, Overlay, Plot, name_axes
from nnsim.gui.widgets.plots.points import DOT, marker_size
from nnsim.gui.widgets.plots.regions import Regions
from nnsim.gui.widgets.plots.scatter import Scatter
from nnsim.language import tr
from nnsim.project.viewmodels.input_space import Space
from nnsim.project.viewmodels.neuron_plane import NeuronPlane

from . import hovered, overlays
from .glide import Glide

Drag = Callable[[QPointF], None]


class SpacePlot(Plot):
    def __init__(self, hub: Hub) -> None:
        super().__init__("input_space")
        self.setAccessibleName(tr("Input space"))
        self.setMinimumSize(220, 100)
        self.set_left_width(34)
        self.box.setLimits(
            xMin=-1e40, xMax=1e40, yMin=-1e40, yMax=1e40, minXRange=1e-32, minYRange=1e-32
        )
        self.hub, self.session = hub, hub.session
        self.tool = "move"
        self.space = Space(self.session)
        self.glide = Glide(self)
        self.glide.moved.connect(self.redraw)
        self._regions, self._neuron_regions = Regions(self), Regions(self)
        self._layer = Overlay(self, 200, self._paint)
        self._scatter = Scatter(self.space.state, self.space.points)
        self._scattered: object = None
        self._fitted: object = None
        self._drag: Drag | None = None
        self._pivot: Point | None = None
        self._before_edit: Network | None = None

    def restyle(self) -> None:
        super().restyle()
        self._scatter = Scatter(self.space.state, self.space.points)

    def refresh(self) -> None:
        old, space = self.space, Space(self.session)
        self.space = space
        if space.state.step != old.state.step or space.state.data is not old.state.data:
            self._before_edit = None
        elif space.network is not old.network and self._drag is None:
            self._before_edit = old.network
        state = space.state
        self.glide.follow(old.state, state)
        shown = state.data, space.plane.axes, state.classes, state.training.held_out
        if shown != self._scattered:
            self._scattered, self._scatter = shown, Scatter(state, space.points)
            self._follow_data(old)
        self.redraw()

    def _follow_data(self, old: Space) -> None:
        """Fit to new data, but hold still while points are edited within the view."""
        space, recipe = self.space, self.space.state.data.recipe
        subject = (self.session.opened, space.plane.axes)
        if self._fitted is not None and self._drag is not None:
            return
        outside = not self.frame().box.holds(space.points)
        made_anew = recipe is not None and recipe != old.state.data.recipe
        if subject != self._fitted or made_anew or (outside and self.tool == "move"):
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

    @property
    def is_out_of_view(self) -> bool:
        """Whether none of the line, or of the fitted curve, can be seen."""
        space, frame = self.space, self.frame()
        if space.focus is not None:
            line = space.lines[space.focus]
            return line.exists and overlays.on_screen(frame, line) is None
        if space.inputs > 1:
            return False
        heights = space.curve(frame.box)[:, 1]
        return bool(heights.min() > frame.box.top or heights.max() < frame.box.bottom)

    @property
    def line_before(self) -> Line | None:
        """The line before the last edit or, failing that, before the last step."""
        step = self.space.step
        return self.space.line_in(self._before_edit or (step.before.network if step else None))

    @property
    def drawn(self) -> Space:
        """`space`, with the weights as far as they have glided. Input always goes by `space`."""
        network = self.glide.network()
        return self.space if network is None else Space(self.session, network)

    def neuron(self, space: Space) -> NeuronPlane | None:
        """The one that is pointed at in another view."""
        at = self.hub.hovered
        if at is None or not space.network.wiring.has(at):
            return None
        return NeuronPlane(space, at, self.frame().box)

    def pose(self, posing: bool) -> None:
        super().pose(posing)
        self.glide.finish()

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        space = self.drawn
        if (neuron := self.neuron(space)) is None:
            self._paint_network(painter, frame, space)
        else:
            self._paint_neuron(painter, frame, neuron)
        overlays.paint_current(painter, frame, space)
        name_axes(painter, frame, *space.axis_names)

    def _paint_network(self, painter: QPainter, frame: Frame, space: Space) -> None:
        self._regions.paint(painter, frame, space)
        overlays.paint_origin(painter, frame)
        # Markers go over the lines, but a mass of dots would hide them.
        dense = marker_size(len(space.points)) == DOT
        if dense:
            self._scatter.paint(painter, frame)
        self._regions.paint_outline(painter)
        overlays.paint_lines(painter, frame, space, self.line_before, self.space.pocket)
        if not dense:
            self._scatter.paint(painter, frame, self.posing)
        overlays.paint_over_points(painter, frame, space)
        if space.focus is not None:
            line = space.lines[space.focus]
            overlays.paint_normal(painter, frame, line, self._pivot, handle=not self.posing)

    def _paint_neuron(self, painter: QPainter, frame: Frame, neuron: NeuronPlane) -> None:
        self._neuron_regions.paint_neuron(painter, frame, neuron)
        overlays.paint_origin(painter, frame)
        self._scatter.paint(painter, frame, self.posing)
        overlays.paint_slice(painter, frame, neuron.space)
        self._neuron_regions.paint_outline(painter)
        if neuron.space.inputs == 1:
            hovered.paint_curve(painter, frame, neuron)
        if neuron.line is not None:
            overlays.paint_normal(painter, frame, neuron.line, None, handle=False)
