"""The input space under the keyboard. The probe is its cursor."""

from math import cos, hypot, radians, sin

from PySide6.QtCore import QPointF

from nnsim.core.analysis.geometry import Line, Point
from nnsim.core.network.wiring import NeuronIndex
from nnsim.gui.base.keys import PASS, Key, Keys
from nnsim.gui.base.selection_keys import SAMPLE_KEYS, both_ways, following
from nnsim.gui.widgets.plots.base import ZOOM_KEYS
from nnsim.language import tr

from . import overlays
from .mouse import SpaceEditor

SHIFT, TURN = 8, radians(5)  # of the line; the first in pixels


class KeyedSpace(SpaceEditor):
    keymap = Keys(
        tr("Input space"),
        Key("Arrows", tr("Move the probe, to try any input"), lambda s, *way: s._nudge_probe(*way)),
        Key("A", tr("Add a point where the probe is"), lambda s: s._add_at_probe()),
        *SAMPLE_KEYS,
        Key("Shift+Arrows", tr("Move the selected sample"), lambda s, *way: s._nudge_sample(*way)),
        Key("C", tr("Give the selected sample the next class"), lambda s: s._with_sample(s._cycle)),
        Key("Del", tr("Delete the selected sample"), lambda s: s._with_sample(s._delete)),
        *both_ways("M", tr("Move the line along w"), tr("Move it back"), lambda s, by: s._push(by)),
        *both_ways(
            "T",
            tr("Turn the line anticlockwise"),
            tr("Turn it clockwise"),
            lambda s, by: s._swing(by),
        ),
        Key("L", tr("Select the next neuron's line"), lambda s: s._next_line()),
        *ZOOM_KEYS,
        Key("Esc", tr("Put the probe away, and select no sample"), lambda s: s._escape()),
    )

    def _here(self) -> Point:
        space = self.space
        if space.probe is None and space.sample is not None:
            return tuple(space.points[space.sample].tolist())
        return space.probe or self.frame().box.centre

    def _nudge_probe(self, across: int, down: int) -> None:
        point = self.frame().moved_by_key(self._here(), across, down)
        self.session.set_probe(self.space.plane.inputs_at(point))

    def _add_at_probe(self) -> None:
        if (probe := self.space.probe) is None:
            self.hub.refused.emit(tr("Move the probe to the place first, with the arrow keys."))
        else:
            self._add(probe, self.new_class)

    def _nudge_sample(self, across: int, down: int) -> None:
        self._with_sample(
            lambda k: self._put(k, self.frame().moved_by_key(self._here(), across, down))
        )

    def _held_line(self) -> tuple[int, Line, QPointF] | None:
        """The line that shows its w, and the middle of what is seen of it."""
        focus = self.space.focus
        if focus is None or not (seen := overlays.on_screen(self.frame(), self.space.lines[focus])):
            self.hub.refused.emit(
                tr("There is no line to move. Press L to select one, or Fit to find it.")
            )
            return None
        return focus, self.space.lines[focus], seen.center()

    def _push(self, by: int) -> None:
        if held := self._held_line():
            (neuron, line, middle), frame = held, self.frame()
            way = QPointF(line.normal[0] * frame.y_scale, -line.normal[1] * frame.x_scale)
            if self.space.network.layers[0].has_bias:
                self._shift(neuron, line, middle + way * (by * SHIFT / hypot(way.x(), way.y())))
            else:
                self.hub.refused.emit(tr("With no bias the line stays on the origin. T turns it."))

    def _swing(self, by: int) -> None:
        if (held := self._held_line()) and self.space.inputs > 1:
            (neuron, line, middle), frame = held, self.frame()
            # The angle is the one on screen, whatever the axes' scales.
            u, v = line.normal[0] / frame.x_scale, line.normal[1] / frame.y_scale
            c, s = cos(TURN), by * sin(TURN)
            direction = (c * u - s * v) * frame.x_scale, (s * u + c * v) * frame.y_scale
            free = self.space.network.layers[0].has_bias
            self._aim(neuron, line, frame.point(middle) if free else line.foot((0, 0)), direction)

    def _next_line(self) -> None:
        focus = -1 if self.space.focus is None else self.space.focus
        neuron = following(range(self.space.network.sizes[1]), focus, 1)
        self.session.select_neuron(NeuronIndex(1, neuron))

    def _escape(self) -> object:
        if self.session.selection.sample is None and self.space.probe is None:
            return PASS
        self.session.select_sample(None)
        return None
