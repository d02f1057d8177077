"""The input space's plot: it shows a `Space`."""

from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Line, Point
from nnsim.core.network.network import Network
from nnsim.gui.base.hub import Hub
from nnsim.gui.training.glide import MOST_WORK, Glide
from nnsim.gui.training.plane import SamplePlane
from nnsim.gui.widgets.plots.base import Frame, Overlay, name_axes
from nnsim.gui.widgets.plots.points import DOT, marker_size
from nnsim.gui.widgets.plots.regions import Regions
from nnsim.gui.widgets.plots.scatter import Scatter
from nnsim.gui.widgets.plots.targets import paint_targets
from nnsim.project.sessions.layered import Session
from nnsim.project.viewmodels.input_space import Space
from nnsim.project.viewmodels.neuron_plane import NeuronPlane

from . import hovered, overlays


class NetworkGlide(Glide[Network]):
    def _can_glide(self, old: Network, new: Network) -> bool:
        return old.wiring == new.wiring and new.work <= MOST_WORK

    def _between(self, old: Network, new: Network, share: float) -> Network:
        return new.with_flat((1 - share) * old.flat() + share * new.flat())


class SpacePlot(SamplePlane):
    hub: Hub
    session: Session

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.space = Space(self.session)
        self.glide = NetworkGlide(self)
        self.glide.moved.connect(self.redraw)
        self._regions, self._neuron_regions = Regions(self), Regions(self)
        self._layer = Overlay(self, 200, self._paint)
        self._scatter = Scatter(self.space.state, self.space.points)
        self._scattered: object = None
        self._pivot: Point | None = None
        self._before_edit: Network | None = None
        self._opened = self.session.opened

    def restyle(self) -> None:
        super().restyle()
        self._scatter = Scatter(self.space.state, self.space.points)

    def refresh(self) -> None:
        old, space = self.space, Space(self.session)
        self.space = space
        is_other, self._opened = self._opened is not self.session.opened, self.session.opened
        if is_other or space.state.step != old.state.step or space.state.data is not old.state.data:
            self._before_edit = None
        elif space.network is not old.network and self._drag is None:
            self._before_edit = old.network
        state = space.state
        self.glide.follow(old.state, state)
        if self._follow_targets(space.plane.axes):
            self.fit(with_line=False)
        shown = state.data, space.plane.axes, state.classes, state.training.held_out
        if shown != self._scattered:
            self._scattered, self._scatter = shown, Scatter(state, space.points)
            if self._follow_data(old.state.data, space.plane.axes, space.points):
                self._before_edit = None
                self.fit(with_line=False)
        self.redraw()

    def fit(self, with_line: bool = True) -> None:
        space = self.space
        self._show_box(space.fitting_box(with_line), space.inputs > 1 and not space.network.scaling)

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
        paint_targets(painter, frame, self.targets, space.points)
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
