"""The samples as a hidden layer sees them, with the next layer's hyperplane."""

from collections import Counter
from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from nnsim.core.analysis.geometry import Box
from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import ring, stroke, write
from nnsim.gui.base.hub import Hub
from nnsim.gui.base.keys import Keys
from nnsim.gui.base.selection_keys import SAMPLE_KEYS
from nnsim.gui.base.spots import Spot
from nnsim.gui.widgets.aside import AsideView
from nnsim.gui.widgets.controls import sentences
from nnsim.gui.widgets.plots.base import Chart, Frame, name_axes
from nnsim.gui.widgets.plots.crosses import paint_crosses
from nnsim.gui.widgets.plots.key import PlotKey, markers
from nnsim.gui.widgets.plots.points import LARGE, marker_size, nearest, paint_points
from nnsim.gui.widgets.plots.regions import Regions
from nnsim.gui.widgets.plots.targets import described, paint_targets
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.lessons.lesson import Target
from nnsim.project.lessons.on_the_bench.pointers import Pointer
from nnsim.project.lessons.on_the_bench.targets import with_targets
from nnsim.project.viewmodels.class_names import marker_names
from nnsim.project.viewmodels.hidden_space import PROJECTIONS, HiddenSpace
from nnsim.text.numbers import vector
from nnsim.text.phrases import counted
from nnsim.text.words import word

from . import overlays


class HiddenSpaceView(AsideView):
    title, key = tr("Hidden space"), "hidden_space"
    fitted = "layer", "axes", "space", "_subject"
    keymap = Keys(tr("Hidden space"), *SAMPLE_KEYS)

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self.chart = Chart("hidden_space", self._paint)
        self._regions = Regions(self.chart)
        self.chart.pointed.connect(self._select)
        self.lay_out(self.chart)
        self.legend = PlotKey("hidden_space_key")
        self.body.addWidget(self.legend)
        self.layer, self.projection, self.axes = hub.document.network.layer_count - 1, "", (0, 1)
        about = tr("The hidden layer whose outputs are shown")
        self.layers = self.choice(
            "hidden_layer", tr("Layer"), about, partial(setattr, self, "layer")
        )
        about, pick = (
            tr("How more than two dimensions are flattened"),
            partial(setattr, self, "projection"),
        )
        self.projections = self.choice("projection", tr("By"), about, pick)
        about = tr("The neuron along this axis")
        self.choosers = [
            self.choice(f"hidden_{name}", word(name).title(), about, partial(self._pick_axis, k))
            for k, name in enumerate(("across", "up"))
        ]
        self.space: HiddenSpace | None = None
        self.targets: tuple[Target, ...] = ()
        self._subject: object = None

    @classmethod
    def lacks(cls, document: Document) -> str:
        if document.network.layer_count == 1:
            return tr("There is no hidden layer. Add one with Network ▸ Add a hidden layer.")
        if document.network.layer_count == len(document.network.sliding):
            return tr("This shows what a dense layer reads, and the network has none.")
        if not len(document.data):
            return tr("There are no samples to show.")
        return document.network.why_not_known

    def _pick_axis(self, which: int, index: int) -> None:
        other = self.axes[which] if index == self.axes[1 - which] else self.axes[1 - which]
        self.axes = (other, index) if which else (index, other)

    def _select(self, pixel: QPointF, pressed: bool) -> None:
        if pressed and self.space is not None:
            found = nearest(self.chart.frame().pixels(self.space.points), pixel.x(), pixel.y())
            self.session.select_sample(None if found is None else int(self.space.rows[found]))

    def refresh(self) -> None:
        network, notation = self.hub.document.network, self.hub.document.notation
        layers = range(max(1, len(network.sliding)), network.layer_count)  # that a dense one reads
        self.layer = min(max(layers[0], self.layer), layers[-1])
        reader = network.layer(self.layer + 1)
        self.axes = self.axes if max(self.axes) < reader.fan_in else (0, 1)
        subject = (self.session.opened, self.layer, self.projection, self.axes, network.wiring)
        same, self._subject = subject == self._subject, subject
        last = self.space.basis if same and self.space else None
        self.space = space = HiddenSpace(self.session, self.layer, self.projection, self.axes, last)

        # A task's targets lie among the first two outputs of the last hidden layer.
        is_usual = (self.layer, space.projection, self.axes) == (layers[-1], "axes", (0, 1))
        self.targets = self.hub.targets(self.key) if is_usual else ()
        seen, f = space.points, network.layer(self.layer).f
        bounded = f.name in ("step", "sign", "sigmoid", "tanh")
        if space.projection == "axes" and reader.reads_one_layer and bounded:
            low, high = f.levels
            border = 0.15 * (high - low)
            box = Box(*[low - border, high + border] * 2)
        else:
            seen = seen if space.grid is None else np.vstack([seen, space.grid.reshape(-1, 2)])
            shown = self.chart.shown
            steady = same and not self.targets  # or it would grow by their border each time
            settling = self.session.is_touring
            box = shown.following(seen, settling) if steady and shown else Box.around(seen)
        self.chart.show_box(with_targets(box, self.targets))
        names = {k: notation.layer_name(k) for k in layers}
        self.layers.present(names, self.layer)
        self.projections.present(PROJECTIONS, space.projection)
        self.form.setRowVisible(self.layers, len(layers) > 1)
        self.form.setRowVisible(self.projections, space.size > 2)
        by_axes = space.size > 2 and space.projection == "axes"
        for chooser, axis in zip(self.choosers, self.axes, strict=True):
            self.form.setRowVisible(chooser, by_axes)
            if by_axes:
                chooser.present({i: space.name(i) for i in range(space.size)}, axis)
        entries = markers(marker_names(self.hub.document))
        self.legend.present(entries, self.hub.document.data)
        self.legend.setVisible(bool(entries))
        self.place_aside()
        self.words.present(*space.describe())
        self.chart.redraw()

    def spots(self, pointer: Pointer) -> list[Spot]:
        places = self.space.points[self.space.rows == pointer.at[0]] if self.space else ()
        return [spot for u, v in places for spot in self.chart.spots((u, v))]

    def describe(self) -> str:
        if (space := self.space) is None:
            return ""
        across, up = space.axis_names
        samples, place = counted(len(space.rows), "sample"), (space.basis @ space.current).tolist()
        lead = tr(
            "{samples}, with {across} across and {up} up", samples=samples, across=across, up=up
        )
        current = tr("The current input is at {place}", place=vector(place))
        return sentences(lead, current, *space.describe(), *described(self.targets))

    def _paint(self, painter: QPainter, frame: Frame) -> None:
        if (space := self.space) is None:
            return
        if space.feeds_output:
            self._regions.paint_field(painter, frame, space, (space,))
            self._regions.paint_outline(painter)
        if (grid := space.grid) is not None:
            pieces = np.stack([grid[:, :-1], grid[:, 1:]], axis=2).reshape(-1, 2)
            stroke(painter, frame.path(pieces, "pairs"), theme.FAINT)
        for j, line in space.lines.items():
            if visible := overlays.on_screen(frame, line):
                style = Qt.PenStyle.SolidLine if j == space.focus else Qt.PenStyle.DashLine
                painter.setPen(theme.pen(theme.INK, 2.5 if j == space.focus else 1, style))
                painter.drawLine(visible)
        pixels, size = frame.pixels(space.points), marker_size(len(space.rows))
        paint_points(painter, pixels, space.state, space.rows, size)
        if (right := space.state.evaluation.right) is not None:
            paint_crosses(painter, pixels[~right[space.rows]], size)
        if size == LARGE:
            for (x, y), count in Counter(map(tuple, (pixels / 6).round().tolist())).items():
                if count > 1:
                    write(painter, 6 * x + 20, 6 * y - 14, f"×{count}", size=12)
        paint_targets(painter, frame, self.targets, space.points)
        current = frame.pixel(tuple((space.basis @ space.current).tolist()))
        ring(painter, current, size * 0.7 + 4, theme.SELECTED, 2.5)
        name_axes(painter, frame, *space.axis_names)
