"""The input space under the mouse: points, the line and the probe can be moved."""

from functools import partial
from math import hypot

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QMenu

from nnsim.core.analysis.geometry import Line, Point
from nnsim.core.arrays import Array
from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.appearance import icons, zoom
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.keys import held
from nnsim.gui.training.plane import REACH, Drag, apart
from nnsim.gui.widgets.controls import add_item
from nnsim.gui.widgets.plots.points import marker_size
from nnsim.language import tr
from nnsim.project.edits import data_edits, weight_edits
from nnsim.project.viewmodels.class_names import class_names
from nnsim.text.reading.typed_numbers import rounded_to

from . import overlays
from .plot import SpacePlot


@guarded
class SpaceEditor(SpacePlot):
    # What is under the mouse

    def _sample_at(self, pixel: QPointF) -> int | None:
        points = self.space.points
        if not len(points):
            return None
        distances = np.hypot(*(self.frame().pixels(points) - (pixel.x(), pixel.y())).T)
        distances[self.space.on_slice] -= 1e-3  # of two in one place, the one on top
        reach = max(REACH, marker_size(len(points)) * 0.7)
        return int(distances.argmin()) if distances.min() <= reach else None

    def _line_at(self, pixel: QPointF) -> int | None:
        frame, nearest, best = self.frame(), None, float(REACH)
        for j, line in self.space.lines.items():
            ends = overlays.on_screen(frame, line)
            if ends is not None and ends.length() > 0:
                offset = pixel - ends.p1()
                distance = abs(ends.dx() * offset.y() - ends.dy() * offset.x()) / ends.length()
                if distance <= best:
                    nearest, best = j, distance
        return nearest

    def _pivot_at(self, pixel: QPointF) -> Point | None:
        """The foot of w, if its tip is at `pixel`."""
        space, frame = self.space, self.frame()
        w = None if space.focus is None else overlays.normal_arrow(frame, space.lines[space.focus])
        return frame.point(w.p1()) if w and apart(w.p2(), pixel) <= REACH + 4 else None

    def _on_probe(self, pixel: QPointF) -> bool:
        probe = self.space.probe
        return probe is not None and apart(self.frame().pixel(probe), pixel) <= REACH + 4

    # Edits

    def _target(self, number: int, point: Point) -> Array:
        space = self.space
        if space.state.classes is not None:
            return space.state.classes.target(min(number, space.state.classes.count - 1))
        y = np.zeros(space.network.output.size)
        y[0] = point[1] if space.inputs == 1 else 0
        return y

    def _add(self, point: Point, number: int) -> None:
        x, y = self.space.plane.inputs_at(point), self._target(number, point)
        if self.hub.apply(tr("Add sample"), data_edits.add_sample, x, y):
            self.session.select_sample(len(self.hub.document.data) - 1)

    def _relabel(self, sample: int, number: int) -> None:
        y = self._target(number, (0, 0))
        self.hub.apply(tr("Relabel sample"), data_edits.relabel_sample, sample, y)

    def _cycle(self, sample: int) -> None:
        if (classes := self.space.state.classes) is not None:
            number = int(classes.of(self.space.state.data.targets[sample][:, None])[0])
            self._relabel(sample, (number + 1) % classes.count)

    def _move_probe(self, pixel: QPointF) -> None:
        self.session.set_probe(self.space.plane.inputs_at(self._point(pixel)))

    def _move_sample(self, sample: int, pixel: QPointF) -> None:
        self._put(sample, self._point(pixel))

    def _put(self, sample: int, point: Point) -> None:
        space = self.space
        if sample >= len(space.points):
            return
        cells = {(sample, i): value for i, value in zip(space.plane.axes, point, strict=False)}
        if space.inputs == 1 and space.state.classes is None:
            cells[sample, 1] = point[1]
        self.hub.apply(tr("Move sample"), data_edits.set_cells, cells, gesture=self._drag or held())

    def _set_line(self, label: str, neuron: int, line: Line) -> None:
        if neuron < self.space.network.sizes[1]:
            values = self.space.weights_for(neuron, line)
            self.hub.apply(label, weight_edits.set_weights, values, gesture=self._drag or held())

    def _rounded_bias(self, line: Line) -> Line:
        frame = self.frame()
        per_pixel = hypot(line.w1 / frame.x_scale, line.w2 / frame.y_scale)
        return line._replace(b=rounded_to(line.b, 2 * per_pixel))

    def _shift(self, neuron: int, line: Line, pixel: QPointF) -> None:
        point = self.frame().point(pixel)
        if self.space.network.layers[0].has_bias:
            self._set_line(tr("Move the line"), neuron, self._rounded_bias(line.through(point)))
        elif self.space.inputs > 1:
            # With no bias the line is pinned at the origin, so it swings to follow the mouse.
            current = self.space.lines[neuron]
            side = 1 if current.w2 * point[0] - current.w1 * point[1] >= 0 else -1
            self._aim(neuron, line, line.foot((0, 0)), (-side * point[1], side * point[0]))

    def _turn(self, neuron: int, line: Line, pivot: Point, pixel: QPointF) -> None:
        u, v = self.frame().point(pixel)
        self._aim(neuron, line, pivot, (u - pivot[0], v - pivot[1]))

    def _aim(self, neuron: int, line: Line, pivot: Point, direction: Point) -> None:
        space = self.space
        # w can have no part along an input whose link is cut, or along an axis that is no input.
        across, up, *_ = *space.network.dense(1).links[neuron, list(space.plane.axes)], False
        direction = direction[0] if across else 0.0, direction[1] if up else 0.0
        if any(direction):
            turned = line.turned(pivot, direction)
            w1, w2 = (rounded_to(w, line.norm / 100) for w in turned[:2])
            rounded = self._rounded_bias(Line(w1, w2, 0).through(pivot))
            self._set_line(tr("Turn the line"), neuron, rounded)

    # Input

    def _take_hold(self, pixel: QPointF) -> Drag | None:
        space = self.space
        if self.tool == "probe" or self._on_probe(pixel):
            self._move_probe(pixel)
            return self._move_probe
        sample = self._sample_at(pixel)
        if self.tool == "add" and sample is None:
            self._add(self._point(pixel), self.new_class)
            return lambda _: None
        if (pivot := self._pivot_at(pixel)) and space.focus is not None:
            self._before_edit = space.network
            self._pivot = pivot if space.network.layers[0].has_bias else None
            return partial(self._turn, space.focus, space.lines[space.focus], pivot)
        if sample is not None:
            self.session.select_sample(sample)
            return partial(self._move_sample, sample)
        if (neuron := self._line_at(pixel)) is not None:
            self._before_edit = space.network
            self.session.select_neuron(NeuronIndex(1, neuron))
            return partial(self._shift, neuron, space.lines[neuron])
        return None

    def _edits(self, drag: Drag) -> bool:
        return drag != self._move_probe

    def _let_go(self) -> None:
        self._pivot = None
        super()._let_go()

    def _hover(self, pixel: QPointF) -> None:
        self.hub.hover(None)  # the keyboard may have left a neuron on show
        shapes = Qt.CursorShape
        if self.tool != "move":
            shape = shapes.CrossCursor
        elif self._pivot_at(pixel) or self._on_probe(pixel) or self._sample_at(pixel) is not None:
            shape = shapes.OpenHandCursor
        else:
            shape = shapes.ArrowCursor if self._line_at(pixel) is None else shapes.SizeAllCursor
        self.viewport().setCursor(shape)

    def _select_nothing(self) -> None:
        self.session.select_neuron(None)
        self.session.select_sample(None)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        pixel = zoom.point(event.position())
        self._pressed = QPointF()
        if self.tool != "move" or event.button() != Qt.MouseButton.LeftButton:
            return
        if (sample := self._sample_at(pixel)) is None:
            if self.frame().rect.contains(pixel):
                self._add(self._point(pixel), self.new_class)
        else:
            self._cycle(sample)

    def _items(self, pixel: QPointF, menu: QMenu) -> None:
        sample, names = self._sample_at(pixel), class_names(self.space.document)
        if sample is not None:
            self.session.select_sample(sample)
            for k, name in names.items():
                relabel, icon = partial(self._relabel, sample, k), icons.class_marker(k)
                add_item(menu, tr("Label it {name}", name=name), relabel, icon=icon)
            text = tr("Delete sample {sample:,}", sample=sample + 1)
            add_item(menu, text, partial(self._delete, sample))
        else:
            for k, name in (names or {0: "y = 0"}).items():
                add, icon = partial(self._add, self._point(pixel), k), icons.class_marker(k)
                add_item(menu, tr("Add a point with {name}", name=name), add, icon=icon)
            add_item(menu, tr("Probe here"), partial(self._move_probe, pixel))
        menu.addSeparator()
        add_item(menu, tr("Fit the view to the data"), self.fit)
