"""The session seen on a plane of its input space: what the input-space view draws and edits."""

from dataclasses import replace
from functools import cached_property
from math import hypot

import numpy as np

from nnsim.core.analysis.geometry import Box, Line, Plane, Point
from nnsim.core.arrays import Array, Indices
from nnsim.core.data.memo import PerData
from nnsim.core.network.network import Network
from nnsim.core.network.propagation import Signals
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.language import tr
from nnsim.project.sessions.layered import Session
from nnsim.text.how_to import HowTo
from nnsim.text.numbers import number

MOST_LINES = 24
CURVE_POINTS = 240

_places = PerData[Array]()


class Space:
    """A snapshot; make a new one when the session changes."""

    def __init__(self, session: Session, network: Network | None = None) -> None:
        """`network` has other weights to show in place of the document's."""
        self.document, self.selection = session.document, session.selection
        self.state, self.network = self.document.state, network or self.document.network
        self.sample, self.step = session.sample, None if session.walking else session.last_step
        self.inputs = self.network.inputs
        self.shows_distance = "distance" not in session.restraint.hidden
        self.plane = Plane(self.selection.axes if self.inputs > 1 else (0,), session.x)
        # Whether z = 0 of each first-layer neuron is a straight line here. Features bend it.
        self.has_lines = not (self.network.features or self.network.why_not_dense)

    @cached_property
    def _restricted(self) -> Network | None:
        """A network of two inputs, which gives the same on this plane and is quicker."""
        return None if self.network.why_not_dense else self.plane.restrict(self.network)

    @property
    def work(self) -> int:
        """Of finding the output at one point."""
        return (self._restricted or self.network).work

    @cached_property
    def points(self) -> Array:
        """Each sample's place. With one input, its height is its (first) target."""
        data, axes = self.state.data, self.plane.axes

        def places() -> Array:
            up = data.inputs[:, axes[1]] if self.inputs > 1 else data.targets[:, 0]
            return np.column_stack([data.inputs[:, axes[0]], up]).astype(np.float64)

        return _places.get(data, axes, places)

    @cached_property
    def on_slice(self) -> Indices:
        """With more than two inputs, the samples that lie in the plane, and are not projected."""
        x, through = self.state.data.inputs, self.plane.through
        rest = [i for i in range(self.inputs) if i not in self.plane.axes]
        if not rest:
            return np.empty(0, dtype=np.intp)
        rows = np.flatnonzero(x[:, rest[0]] == through[rest[0]])  # one input rules out most
        return np.asarray(rows[(x[rows][:, rest] == through[rest]).all(axis=1)])

    @property
    def probe(self) -> Point | None:
        if self.selection.probe is None:
            return None
        x = self.plane.through[list(self.plane.axes)]
        if self.inputs > 1:
            return float(x[0]), float(x[1])
        return float(x[0]), float(np.nan_to_num(self.outputs(np.array([x, x]))[0, 0]))

    def outputs(self, points: Array) -> Array:
        if self._restricted is not None:
            return self._restricted.predict(points, self.state.at_zero)
        return self.network.predict(self.plane.embed(points), self.state.at_zero)

    def signals(self, points: Array) -> Signals:
        """Of the layers after the input."""
        if self._restricted is not None:
            return self._restricted.forward(points, self.state.at_zero)
        return self.network.forward(self.plane.embed(points), self.state.at_zero)

    def curve(self, box: Box) -> Array:
        """With one input: rows of x and the first output, from one side of `box` to the other."""
        u = np.linspace(box.left, box.right, CURVE_POINTS)
        return np.column_stack([u, np.nan_to_num(self.outputs(np.array([u, 0 * u]))[0])])

    def classify(self, points: Array) -> Indices:
        assert self.state.classes is not None
        return self.state.classes.of(self.outputs(points))

    @cached_property
    def lines(self) -> dict[int, Line]:
        """Where z = 0, for the first layer's neurons: the first few, and the selected one."""
        if not self.has_lines:
            return {}
        matrix = self.plane.lines(self.network)
        deep = self.network.layer_count > 1 and self.inputs > 1
        telling = not self.state.competes(1) and (self.state.classes is not None or deep)
        shown = list(range(len(matrix))) if telling and len(matrix) <= MOST_LINES else []
        if self.focus is not None:
            shown.append(self.focus)
        return {j: Line(*matrix[j].tolist()) for j in shown}

    @cached_property
    def focus(self) -> int | None:
        """The neuron whose line is shown in full, with its w and its equation."""
        neuron = self.selection.neuron
        if not self.has_lines:
            return None
        if neuron is not None and neuron.layer == 1:
            is_straight = self.inputs == 1 and self.network.layer(1).activation == "identity"
            # Nothing happens where z = 0 on a straight graph: it neither bends nor decides.
            return None if is_straight and self.state.classes is None else neuron.neuron
        if self.network.layer_count > 1 or self.state.competes(1):
            return None
        if self.state.classes is None:
            return None  # a fitted curve has no boundary
        return 0 if self.step is None else self.step.most_corrected

    def line_in(self, before: Network | None) -> Line | None:
        """The focused line as it was in `before`, if it has moved since."""
        if self.focus is None or before is None:
            return None
        if before.wiring != self.network.wiring or before.why_not_dense:
            return None
        line = Line(*self.plane.lines(before)[self.focus].tolist())
        return line if line.exists and line != self.lines[self.focus] else None

    @property
    def pocket(self) -> Line | None:
        """The focused line under the pocket's weights."""
        best = self.state.best
        if best is None or not self.state.training.has_pocket:
            return None
        return self.line_in(self.network.with_flat(best.parameters))

    @property
    def line_is_boundary(self) -> bool:
        """Whether z = 0 of the only neuron is exactly where the class changes."""
        classes, f = self.state.classes, self.network.output.f
        if classes is None or self.network.sizes[1:] != (1,) or not f.elementwise:
            return False
        if not self.has_lines or self.network.output.veto:
            return False
        below, above = f(np.array([[-1e-9, 1e-9]]))[0]
        return bool(below < classes.midpoint < above)

    def weights_for(self, neuron: int, line: Line) -> dict[WeightIndex, float]:
        """The parameters that put a first-layer neuron's line there."""
        network, axes, scaling = self.network, list(self.plane.axes), self.network.scaling
        w = network.first_unscaled[neuron, :-1].copy()
        b = line.b - float(w @ self.plane.inputs_at((0, 0)))
        w[axes] = line[: len(axes)]
        if scaling is not None:
            w, b = w * scaling.scales, b + float(w @ scaling.offsets)
        values = {WeightIndex(1, neuron, i): w.item(i) for i in axes}
        return values | {WeightIndex(1, neuron, network.layers[0].fan_in): b}

    def fitting_box(self, with_line: bool) -> Box:
        """Round the samples, and if asked, some of the line and all of a fitted curve."""
        box = Box.around(self.points)
        if with_line and self.focus is not None and self.lines[self.focus].exists:
            foot = self.lines[self.focus].foot(box.centre)
            box = Box.around(np.vstack([self.points, np.nan_to_num(foot)]))
        if with_line and self.inputs == 1:
            heights = self.curve(box)[:, 1].clip(-1e30, 1e30)
            low, high = float(heights.min()), float(heights.max())
            border = 0.04 * (max(high, box.top) - min(low, box.bottom))
            box = box._replace(
                bottom=min(box.bottom, low - border), top=max(box.top, high + border)
            )
        return box

    @property
    def axis_names(self) -> tuple[str, str]:
        notation = self.document.notation
        names = [notation.raw_input(i) for i in self.plane.axes]
        height = notation.given_name(NeuronIndex(notation.layer_count, 0)) or "y, ŷ"
        return names[0], names[1] if self.inputs > 1 else height

    def describe(self) -> list[str]:
        """The focused hyperplane in words and numbers."""
        if self.inputs == 1 and self.state.classes is None and self.focus is None:
            return [self._formula() or tr("The fitted curve ŷ(x)"), tr("Grey: each sample's error")]
        if self.state.classes is None and self.focus is None and self._formula():
            return [self._formula(), ""]
        if self.network.features:
            if self._is_one_neuron and self.network.output.weights.any():
                return [self.equation(0), ""]
            return [tr("The network's own boundary"), ""]
        if self.focus is None:
            what = tr("The network's own boundary")
            if self.state.classes is None:
                what = tr("The network's output")
            if self.inputs > 2:
                return [what, tr("in one slice; the other points are projected")]
            if self.lines:
                return [what, tr("Dashed: first layer's z = 0")]
            return [what, HowTo(tr("Select a neuron for its line")) if self.has_lines else ""]
        notation, layer = self.document.notation, self.network.layers[0]
        row = np.append(layer.weights[self.focus], layer.effective[self.focus, -1])
        name = ""
        if self.network.sizes[1:] != (1,):
            name = f"{notation.activation(NeuronIndex(1, self.focus))}: "
        if not row[:-1].any():
            everywhere = tr("z = {row} everywhere", row=number(row[-1]))
            return [name + tr("w = 0, so there is no boundary"), everywhere]
        norm = hypot(*row[:-1].tolist())
        distance = f"|{notation.bias_heading}|/‖w‖ = {number(abs(row.item(-1)) / norm, 3)}"
        shown = self.shows_distance and not notation.scaled
        return [name + self.equation(self.focus), distance if shown else ""]

    @property
    def _is_one_neuron(self) -> bool:
        return self.network.sizes[1:] == (1,) and not self.network.why_not_dense

    def _formula(self) -> str:
        """ŷ = 0.5x₁ + 0.3, for a linear unit."""
        layer = self.network.output
        if not self._is_one_neuron or layer.activation != "identity" or not layer.weights.any():
            return ""
        row = [*layer.weights[0].tolist(), layer.effective.item(0, -1)]
        if (scaling := self.network.output_scaling) is not None:
            row = [w * scaling.scales.item() for w in row]
            row[-1] += scaling.offsets.item()
        notation = replace(self.document.notation, bias_form="bias")
        return "ŷ = " + notation.hyperplane(row).removesuffix(" = 0")

    def equation(self, neuron: int) -> str:
        layer = self.network.layers[0]
        row = [*layer.weights[neuron].tolist(), layer.effective.item(neuron, -1)]
        equation = self.document.notation.hyperplane(row)
        return tr("{equation}, unless vetoed", equation=equation) if layer.veto else equation

    def describe_slice(self) -> str:
        rest = [i for i in range(self.inputs) if i not in self.plane.axes]
        name = self.document.notation.raw_input
        values = [f"{name(i)} = {number(self.plane.through[i], 3)}" for i in rest[:3]]
        if len(rest) > 3:
            values.append(tr("and {count:,} more", count=len(rest) - 3))
        return tr("at {values}", values=", ".join(values)) if rest else ""
