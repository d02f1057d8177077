"""The samples as a hidden layer hands them on, flattened onto a plane."""

from functools import cached_property

import numpy as np

from nnsim.core.analysis.geometry import Box, Line, Plane
from nnsim.core.arrays import Array, Indices
from nnsim.core.network.wiring import WeightIndex
from nnsim.language import tr, tr_plural
from nnsim.project.sessions.layered import Session
from nnsim.text.numbers import number, percent

MOST_SAMPLES = 1500
WORK = 30_000_000  # multiplications, about what one repaint can afford
GRID_LINES, GRID_POINTS = 11, 41
MOST_LINES = 12
PROJECTIONS = {
    "edge_on": tr("the boundary as a line"),
    "principal": tr("principal components"),
    "axes": tr("chosen axes"),
}


def principal_axes(rows: Array, count: int) -> Array:
    """The directions in which centred rows spread most, as rows; zero where there is none."""
    found = np.zeros((count, rows.shape[1]))
    rows = rows[:: 1 + rows.size * min(rows.shape) // WORK]
    if largest := np.abs(rows).max(initial=0):
        _, spread, directions = np.linalg.svd(rows / largest, full_matrices=False)
        kept = directions[spread > 1e-9 * spread[0]][:count]
        found[: len(kept)] = kept
    return found


class HiddenSpace:
    """A snapshot of all that the layer after `layer` reads, any shortcuts and feedback included.

    In that space its neurons are hyperplanes, whatever the layers before have done.
    """

    def __init__(
        self,
        session: Session,
        layer: int,
        projection: str,
        axes: tuple[int, int],
        last: Array | None = None,
    ) -> None:
        """`last` is the basis shown before, which the new one should not mirror.

        An empty `projection` picks the one that tells most.
        """
        self.session, self.state, self.layer = session, session.document.state, layer
        self.network, self.notation = self.state.network, session.document.notation
        self.reader = self.network.layer(layer + 1)
        self.size, self.axes = self.reader.fan_in, axes
        # Softmax sees only the differences between its rows.
        w = _finite(self.reader.effective[:4, :-1])
        self._deciding = w if self.reader.f.elementwise else w[1:] - w[0]
        self.all_edge_on = len(self._deciding) <= 2
        projection = projection or ("edge_on" if self.all_edge_on else "principal")
        self.projection = projection if self.size > 2 else "axes"
        most = min(MOST_SAMPLES, 20 + 10 * WORK // self.network.work)
        self.rows, lengths = self.state.split.some_rows(most)
        self.vectors = self._read(self.state.data.inputs[self.rows].T, lengths)
        self.current = _finite(session.signals.sources[layer][:-1])
        chosen = session.selection.neuron
        self.focus = chosen.neuron if chosen and chosen.layer == layer + 1 else 0
        self.basis, through = self._basis()
        if last is not None and last.shape == self.basis.shape:
            mirrored = (self.basis * last).sum(axis=1) < 0
            mirrored[0] &= self.projection == "principal"  # any other first axis has a meaning
            self.basis[mirrored] *= -1
        self.origin = through - through @ self.basis.T @ self.basis
        self.points = self.vectors @ self.basis.T

    def _read(self, x: Array, lengths: Indices | None = None) -> Array:
        signals = self.network.forward(x, self.state.at_zero, lengths)
        return _finite(signals.sources[self.layer][:-1].T)

    def _basis(self) -> tuple[Array, Array]:
        """Two unit directions, and a point of the plane."""
        mean = self.vectors.mean(axis=0)
        centred, w = self.vectors - mean, _finite(self.reader.effective[self.focus, :-1])
        if self.projection == "axes":
            basis = np.zeros((2, self.size))
            for row, axis in enumerate(self.axes[: self.size]):
                basis[row, axis] = 1
            return basis, self.current
        across = _spanned(self._deciding) if self.all_edge_on else _spanned(w[None])
        if self.projection == "edge_on" and len(across):
            rest = centred - centred @ across.T @ across
            rest[np.abs(rest) < 1e-12 * np.abs(centred).max()] = 0
            return np.vstack([across, principal_axes(rest, 1)])[:2], mean
        self.projection = "principal"
        return principal_axes(centred, 2), mean

    @cached_property
    def grid(self) -> Array | None:
        """The input's grid lines, as lines × points × 2."""
        network, session = self.network, self.session
        too_slow = network.work * 2 * GRID_LINES * GRID_POINTS > WORK * 4
        if network.wiring.recurrent or self.state.data.image or too_slow:
            return None
        if network.layer(self.layer).f.is_threshold:  # it tears the grid, and bends nothing
            return None
        plane = Plane(session.selection.axes if network.inputs > 1 else (0,), session.x)
        inputs = self.state.data.inputs[:, [plane.axes[0], plane.axes[-1]]].clip(-1e30, 1e30)
        (left, bottom), (right, top) = inputs.min(axis=0), inputs.max(axis=0)
        box = Box(left, right, bottom, top)
        lines = [box.grid(GRID_POINTS, GRID_LINES), box.grid(GRID_LINES, GRID_POINTS).mT]
        points = np.concatenate(lines, axis=1) if network.inputs > 1 else lines[0][:, :1]
        flat = self._read(plane.embed(points.reshape(2, -1))) @ self.basis.T
        return flat.reshape(-1, GRID_POINTS, 2)

    @cached_property
    def _on_plane(self) -> Array:
        """[w₁, w₂, b] on the plane, for each neuron of the next layer."""
        w, b = self.reader.effective[:, :-1], self.reader.effective[:, -1]
        with np.errstate(all="ignore"):
            return _finite(np.column_stack([w @ self.basis.T, w @ self.origin + b]))

    @property
    def lines(self) -> dict[int, Line]:
        """Where z = 0 in the next layer. That is no boundary for softmax, or for a fitted curve."""
        if not self.reader.f.elementwise or (self.feeds_output and self.state.classes is None):
            return {}
        shown = range(self.reader.size) if self.reader.size <= MOST_LINES else [self.focus]
        return {j: Line(*self._on_plane[j].tolist()) for j in shown}

    @property
    def feeds_output(self) -> bool:
        return self.layer + 1 == self.network.layer_count and not self.reader.veto

    @property
    def work(self) -> int:
        return 200 * self.reader.size

    def outputs(self, points: Array) -> Array:
        return self.reader.f(
            self._on_plane[:, :2] @ points + self._on_plane[:, 2:], self.state.at_zero
        )

    def name(self, axis: int) -> str:
        return self.notation.source(WeightIndex(self.layer + 1, 0, axis))

    @property
    def axis_names(self) -> tuple[str, str]:
        if self.projection == "axes":
            return self.name(self.axes[0]), self.name(self.axes[1]) if self.size > 1 else ""
        if self.projection == "edge_on":
            return tr("along w"), tr("across w")
        return tr("PC 1"), tr("PC 2")

    def describe(self) -> list[str]:
        words = [tr("The samples as layer {number} reads them.", number=self.layer + 1)]
        if self.feeds_output:
            words = [tr("The samples as the output layer reads them.")]
        lines, points = [x for x in self.lines.values() if x.exists], self.points[:16].tolist()
        if count := len(lines):
            words[0] += " " + tr_plural("The line is its z = 0.", "Lines are its z = 0.", count)
        if self.reader.f.is_threshold and any(abs(x.side(p)) < 1e-9 for x in lines for p in points):
            text = tr("A point on the line has z = 0, which here gives {at_zero}.")
            at_zero = self.reader.f(np.zeros((1, 1)), self.state.at_zero).item()
            words.append(text.format(at_zero=number(at_zero)))
        words += self._describe_projection()
        if self.grid is not None and self.network.inputs == 1:
            words.append(tr("Grey: the input's axis, bent by the network."))
        elif self.grid is not None:
            words.append(tr("Grey: the input's square grid, bent by the network."))
        if len(self.rows) < len(self.state.data):
            text = tr("{count:,} of the {total:,} samples are shown.")
            words.append(text.format(count=len(self.rows), total=len(self.state.data)))
        return words

    def _describe_projection(self) -> list[str]:
        """How far the flat picture can be trusted."""
        if self.projection == "edge_on":
            text = tr(
                "{size} dimensions are flattened to 2, in a way that moves no point across a line."
            )
            if not self.lines:
                text = tr("{size} dimensions are flattened to 2, so some of them cannot be seen.")
                if self.all_edge_on:
                    text = tr(
                        "{size} dimensions are flattened to 2, in a way that keeps all that the "
                        "next layer uses."
                    )
            elif not self.all_edge_on:
                text = tr(
                    "{size} dimensions are flattened to 2, in a way that moves no point across "
                    "the thick line."
                )
            return [text.format(size=self.size)]
        has_sides = not (self.feeds_output and self.state.classes is None)
        if self.projection == "principal":
            spread, shown = self.vectors.var(axis=0).sum(), self.points.var(axis=0).sum()
            share = percent(min(1.0, round(float(shown / spread), 9)) if spread else 1)
            text = tr("This plane holds {share} of the spread in {size} dimensions.")
            warning = tr("Points lie off the plane, so one may only seem to be on the wrong side.")
            text = text.format(share=share, size=self.size)
            return [text, warning] if has_sides else [text]
        held = tr(
            "The other axes are held at the current sample's, so any other point may only seem to "
            "be on the wrong side."
        )
        return [held] if self.size > 2 and has_sides else []


def _spanned(rows: Array) -> Array:
    """Unit directions at right angles that span the rows, the first along the first."""
    found = np.empty((0, rows.shape[1]))
    for row in rows:
        rest = row - row @ found.T @ found
        if (norm := np.linalg.norm(rest)) > 1e-9 * np.linalg.norm(row):
            found = np.vstack([found, rest / norm])
    return found


def _finite(values: Array) -> Array:
    """Small enough to be squared."""
    return np.asarray(np.nan_to_num(values).clip(-1e30, 1e30))
