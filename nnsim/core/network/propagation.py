"""The forward pass. Samples are columns; any axes before the last two are separate networks."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import accumulate

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices

from .dense import Layer
from .scaling import Scaling
from .wiring import Wiring

ZERO_ON_PAPER = 1e-9
ACTIVE = 0.5  # a source above this is on, for a veto

SMALL = 4096  # cells

Columns = slice | Indices
Ticks = list[tuple[Columns, Columns]]
Calls = list[Callable[[], object]]


def ticks(lengths: Indices | None) -> Ticks:
    """For sequences laid end to end: the columns of each time step, and of the step before.

    Without lengths, every column is a sequence of its own.
    """
    if lengths is None:
        return [(slice(None), slice(0))]
    longest = int(lengths.max(initial=1))
    if (lengths == longest).all():
        return [(slice(t, None, longest), slice(t - 1, None, longest)) for t in range(longest)]
    starts = np.cumsum(lengths) - lengths
    return [(now := starts[lengths > t] + t, now - 1) for t in range(longest)]


def vetoed(matrix: Array, sources: Array) -> Flags:
    return np.asarray((matrix[..., :-1] < 0) @ (sources[..., :-1, :] > ACTIVE))


def product(a: Array, b: Array, out: Array) -> Callable[[], object]:
    """out = a·b, when it is called. For small matrices `dot` has half of `matmul`'s overhead."""
    small = out.ndim == 2 and out.size <= SMALL and out.flags.c_contiguous
    return partial(a.dot, b, out) if small else partial(np.matmul, a, b, out)


def assign(out: Array, function: Callable[..., Array], *arguments: object) -> Callable[[], object]:
    """out = function(*arguments), when it is called."""
    if isinstance(function, np.ufunc):
        return partial(function, *arguments, out)

    def call() -> None:
        out[...] = function(*arguments)

    return call


def prepare(x: Array, wiring: Wiring, scaling: Scaling | None, out: Array) -> None:
    """The first rows of `out` become a⁽⁰⁾: the scaled inputs, and then the features."""
    given = out[: wiring.inputs]
    given[...] = x
    if scaling is not None:
        scaling.apply(given)
    for row, feature in enumerate(wiring.features, start=wiring.inputs):
        out[row] = feature(given)


class Stack:
    """A row for each neuron of every layer, and a spare one after each layer, in one array.

    So one NumPy call can serve several layers. Layer l is at index l − 1.
    """

    def __init__(self, sizes: Sequence[int], copies: tuple[int, ...], batch: int) -> None:
        self._starts = [0, *accumulate(size + 1 for size in sizes)]
        self.whole = np.zeros((self._starts[-1], *copies, batch))
        if copies:
            self.whole = np.moveaxis(self.whole, 0, -2)
        self.padded = [self.span(k, k) for k in range(len(sizes))]
        self.layers = [rows[..., :-1, :] for rows in self.padded]

    def span(self, first: int, last: int) -> Array:
        return self.whole[..., self._starts[first] : self._starts[last + 1], :]


class Pass:
    """The reusable work arrays of a forward pass. a[0] is the scaled input; z[l − 1] gives a[l].

    A small network's time goes on NumPy's overhead and not on arithmetic. So the equations are
    bound to their arrays once, as `work`, and a pass only calls them in turn.
    """

    def __init__(
        self,
        wiring: Wiring,
        layers: Sequence[Layer],
        matrices: list[Array],
        batch: int,
        at_zero: str,
        scaling: Scaling | None = None,
    ) -> None:
        self.wiring, self.layers, self.matrices, self.scaling = wiring, layers, matrices, scaling
        self.functions = [layer.f for layer in layers]
        self.copies, self.batch = max((matrix.shape[:-2] for matrix in matrices), key=len), batch
        # A row for each sample, as in the data, and then the 1 that a bias multiplies.
        self.inputs = np.empty((batch, wiring.sizes[0] + 1))
        self.nets, self.outputs = self.stack(), self.stack()
        augmented = [self.inputs.T, *self.outputs.padded]
        for rows in augmented:
            rows[..., -1, :] = 1
        self.z, self.a = self.nets.layers, [rows[..., :-1, :] for rows in augmented]
        # What each layer's matrix multiplies.
        self.sources = [
            below if layer.plain else np.ones((*self.copies, layer.fan_in + 1, batch))
            for layer, below in zip(layers, augmented, strict=False)
        ]
        self.ticks = ticks(None)
        self.work = [call for k in range(len(layers)) for call in self._layer(k, at_zero)]

    def stack(self) -> Stack:
        return Stack(self.wiring.sizes[1:], self.copies, self.batch)

    def _layer(self, k: int, at_zero: str) -> Calls:
        """z = W·a + b and a = f(z), for layer k + 1."""
        layer, matrix, blocks = self.layers[k], self.matrices[k], self.wiring.blocks(k + 1)
        sources, z, a = self.sources[k], self.z[k], self.a[k + 1]
        work: Calls = [
            partial(np.copyto, sources[..., rows, :], self.a[source] if source <= k else 0.0)
            for source, rows in ({} if layer.plain else blocks).items()
        ]
        fire = partial(_fire, layer, matrix, at_zero)
        if layer.feeds_back:
            return [
                *work,
                partial(_through_time, fire, matrix, blocks[k + 1], self.ticks, sources, z, a),
            ]
        activate = (
            assign(a, fire, sources, z) if layer.f.is_threshold else assign(a, layer.f.function, z)
        )
        return [*work, product(matrix, sources, z), activate]

    def load(self, x: Array, lengths: Indices | None = None) -> None:
        """`lengths` parts the columns of `x` into sequences."""
        prepare(x, self.wiring, self.scaling, self.a[0])
        if self.wiring.recurrent:
            self.ticks[:] = ticks(lengths)

    def forward(self, x: Array, lengths: Indices | None = None) -> None:
        self.load(x, lengths)
        for call in self.work:
            call()


def _through_time(
    fire: Callable[[Array, Array], Array],
    matrix: Array,
    own: slice,
    times: Ticks,
    sources: Array,
    z: Array,
    a: Array,
) -> None:
    for t, (now, before) in enumerate(times):
        if t:
            sources[..., own, now] = a[..., before]
        net = matrix @ sources[..., now]
        a[..., now] = fire(sources[..., now], net)
        z[..., now] = net


def _fire(layer: Layer, matrix: Array, at_zero: str, sources: Array, z: Array) -> Array:
    f = layer.f
    if not f.is_threshold:
        return f.function(z)
    # 0.3 − 0.1 − 0.2 is zero on paper, so rounding noise must not decide it.
    noise = ZERO_ON_PAPER * np.maximum(1, np.abs(matrix) @ np.abs(sources))
    z[np.abs(z) / noise <= 1] = 0
    a = f(z, at_zero)
    if layer.veto:
        a[vetoed(matrix, sources)] = f.levels[0]
    return a
