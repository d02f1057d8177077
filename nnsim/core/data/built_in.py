"""The built-in data."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from math import prod
from weakref import WeakValueDictionary

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices, frozen
from nnsim.core.errors import require_choice
from nnsim.core.limits import MAX_WIDTH
from nnsim.language import tr

from . import bars, digits
from .samples import Data, Names, Recipe, check_data_size
from .treatments import with_inputs_as_targets

# Places points for the given class numbers, from (labels, classes, inputs, noise, rng).
Scatter = Callable[[Indices, int, int, float, np.random.Generator], Array]

Progress = Callable[[float], object]

MARGIN = 0.15


@dataclass(frozen=True)
class Pictures:
    """A set of pictures, which shows its classes in turn."""

    image: tuple[int, int]
    names: Names
    draw: Callable[[Recipe, Progress], Array]  # a row of pixels for each picture
    count: int  # to start with


@dataclass(frozen=True)
class Dataset:
    label: str
    about: str
    scatter: Scatter | None = None
    truth: Callable[[Flags], Flags] | None = None  # a gate, from its rows of bits
    inputs: range = range(2, 3)
    max_outputs: int = 2
    curve: Callable[[Array], Array] | None = None  # the target, from rows of inputs
    task: Callable[[Flags], Flags] | None = None  # the target bits, from a row of bits per sequence
    pictures: Pictures | None = None
    fixed: bool = False  # the recipe's numbers make no difference to it
    puzzle: bool = False  # a classic test for hidden layers
    encoder: bool = False  # one input on at a time, and the same as the targets
    usual_inputs: int = 2

    @property
    def family(self) -> str:
        if self.pictures:
            return tr("Pictures")
        if self.puzzle:
            return tr("Puzzles")
        if self.curve:
            return tr("Curves")
        return tr("Sequences") if self.task else tr("Classes")

    def fitting(self, inputs: int, outputs: int) -> tuple[int, int]:
        """The numbers of inputs and outputs nearest to these that it can be made for."""
        if self.pictures:
            return prod(self.pictures.image), len(self.pictures.names.classes)
        inputs = inputs if inputs in self.inputs else min(self.usual_inputs, self.inputs[-1])
        if self.encoder:
            return inputs, inputs
        return inputs, outputs if outputs <= self.max_outputs else 1


def _gate(label: str, about: str, truth: Callable[[Flags], object]) -> Dataset:
    return Dataset(
        label, about, truth=lambda x: np.asarray(truth(x)), inputs=range(1, 9), fixed=True
    )


def _polar(radius: Array | float, angle: Array) -> Array:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def _centres(classes: int, inputs: int, rng: np.random.Generator) -> Array:
    """Evenly round the unit circle, turned at random; along the axis for one input."""
    if inputs == 1:
        return np.linspace(-1, 1, classes)[:, None]
    angles = rng.uniform(0, 2 * np.pi) + 2 * np.pi * np.arange(classes) / classes
    return np.pad(_polar(1.0, angles), ((0, 0), (0, inputs - 2)))


def _clouds(k: Indices, classes: int, inputs: int, noise: float, rng: np.random.Generator) -> Array:
    centres = _centres(classes, inputs, rng)
    offsets = rng.normal(0, 0.2 + noise, (len(k), inputs))
    # Squeeze each cloud into a disc, so that one line parts it from all the others.
    gap = 1 - np.cos(2 * np.pi / classes) if inputs > 1 else 2 / (classes - 1)
    radius = gap / 2 * (1 - MARGIN)
    length = np.linalg.norm(offsets[:, :2], axis=1, keepdims=True)
    offsets[:, :2] *= radius * np.tanh(length / radius) / length
    return centres[k] + offsets


def _blobs(k: Indices, classes: int, inputs: int, noise: float, rng: np.random.Generator) -> Array:
    return 0.6 * _centres(classes, inputs, rng)[k] + rng.normal(0, 0.35 + noise, (len(k), inputs))


def _circles(k: Indices, classes: int, _: int, noise: float, rng: np.random.Generator) -> Array:
    radius = 1.5 * (classes - k - 0.25) / classes
    return _polar(radius, rng.uniform(0, 2 * np.pi, len(k))) + rng.normal(0, noise, (len(k), 2))


def _moons(k: Indices, classes: int, _: int, noise: float, rng: np.random.Generator) -> Array:
    arc = _polar(1.0, rng.uniform(0, np.pi, len(k))) - [0.5, 0.25]
    return np.where(k[:, None] == 0, arc, -arc) + rng.normal(0, noise, (len(k), 2))


def _spirals(k: Indices, classes: int, _: int, noise: float, rng: np.random.Generator) -> Array:
    along = np.sqrt(np.linspace(0.01, 1, len(k)))
    angle = 2 * np.pi * (1.25 * along + k / classes)
    return _polar(1.5 * along, angle) + rng.normal(0, noise / 2, (len(k), 2))


def _corners(k: Indices, classes: int, _: int, noise: float, rng: np.random.Generator) -> Array:
    """The four corners in turn. Class 1 has those whose two signs differ."""
    first = np.where(np.arange(len(k)) // 2 % 2, 1.0, -1.0)
    centres: Array = np.column_stack([first, np.where(k == 1, -first, first)])
    return centres + rng.normal(0, 0.15 + noise, (len(k), 2))


def _is_odd(bits: Flags) -> Flags:
    return np.asarray(bits.sum(axis=1) % 2 == 1)


def _curve(label: str, about: str, curve: Callable[[Array], Array], inputs: range) -> Dataset:
    return Dataset(label, about, curve=curve, inputs=inputs, max_outputs=1)


def _task(label: str, about: str, task: Callable[[Flags], Flags]) -> Dataset:
    return Dataset(label, about, task=task, inputs=ONE, max_outputs=1)


def _delayed(bits: Flags, delay: int) -> Flags:
    return np.pad(bits, ((0, 0), (delay, 0)))[:, :-delay]


def _digits(recipe: Recipe, progress: Progress) -> Array:
    check_data_size(recipe.count, prod(digits.SHAPE) + 10)
    shown, rng = np.arange(recipe.count) % 10, np.random.default_rng(recipe.seed)
    return digits.draw(shown, recipe.noise, rng, progress)


_BARS = Pictures(
    bars.SHAPE,
    Names(targets=("figure",), classes=tuple(bars.FIGURES)),
    lambda *_: bars.draw(),
    bars.COUNT,
)
_DIGITS = Pictures(
    digits.SHAPE,
    Names(targets=("generated digit",), classes=tuple("0123456789")),
    _digits,
    4000,  # enough to read most of what is drawn on the pad
)

ONE, TWO = range(1, 2), range(2, 3)
ANY = range(1, MAX_WIDTH + 1)

DATASETS = {
    "and": _gate("AND", tr("1 when every input is 1"), lambda x: x.all(axis=1)),
    "or": _gate("OR", tr("1 when any input is 1"), lambda x: x.any(axis=1)),
    "xor": _gate("XOR", tr("1 when an odd number of inputs is 1"), _is_odd),
    "nand": _gate("NAND", tr("0 when every input is 1"), lambda x: ~x.all(axis=1)),
    "nor": _gate("NOR", tr("0 when any input is 1"), lambda x: ~x.any(axis=1)),
    "xnor": _gate("XNOR", tr("0 when an odd number of inputs is 1"), lambda x: ~_is_odd(x)),
    "clouds": Dataset(
        tr("Clouds"), tr("Clouds with a margin between them"), _clouds, None, ANY, 10
    ),
    "blobs": Dataset(tr("Blobs"), tr("Blobs that overlap"), _blobs, None, ANY, 10),
    "circles": Dataset(tr("Circles"), tr("One ring inside another"), _circles, max_outputs=4),
    "moons": Dataset(tr("Moons"), tr("Two interlocking arcs"), _moons),
    "spirals": Dataset(
        tr("Spirals"), tr("Arms that wind round each other"), _spirals, max_outputs=4
    ),
    "noisy_xor": Dataset(
        tr("Noisy XOR"), tr("Four clouds; opposite ones share a class"), _corners, puzzle=True
    ),
    "parity_bits": Dataset(
        tr("N-bit parity"),
        tr("1 when an odd number of the N inputs is 1"),
        truth=_is_odd,
        inputs=range(3, 11),
        fixed=True,
        puzzle=True,
        usual_inputs=4,
    ),
    "encoder": Dataset(
        tr("Encoder"),
        tr("N one-hot patterns, to be given back"),
        inputs=range(3, 65),
        fixed=True,
        puzzle=True,
        encoder=True,
        usual_inputs=8,
    ),
    "line": _curve(tr("Line"), "y = 0.5x + 0.3", lambda x: 0.5 * x[:, 0] + 0.3, ONE),
    "parabola": _curve(tr("Parabola"), "y = x²/2 − 1", lambda x: x[:, 0] ** 2 / 2 - 1, ONE),
    "wave": _curve(tr("Wave"), "y = sin 2x", lambda x: np.sin(2 * x[:, 0]), ONE),
    "plane": _curve(tr("Plane"), "y = 0.5x₁ − 0.25x₂", lambda x: x @ [0.5, -0.25], TWO),
    "hill": _curve(
        tr("Hill"), "y = 2exp(−‖x‖²/2) − 1", lambda x: 2 * np.exp(-(x * x).sum(1) / 2) - 1, TWO
    ),
    "echo": _task(tr("Echo 1"), tr("Repeat the bit of one step before"), lambda x: _delayed(x, 1)),
    "echo2": _task(
        tr("Echo 2"), tr("Repeat the bit of two steps before"), lambda x: _delayed(x, 2)
    ),
    "parity": _task(
        tr("Parity"),
        tr("1 when the number of 1s so far is odd"),
        lambda x: np.logical_xor.accumulate(x, axis=1),
    ),
    "bars": Dataset(
        tr("Bars"),
        tr("Bars and crosses of 6×6 pixels, to work by hand"),
        pictures=_BARS,
        fixed=True,
    ),
    "digits": Dataset(tr("Digits"), tr("Generated digits of 28×28 pixels"), pictures=_DIGITS),
}


def dataset(name: str) -> Dataset:
    require_choice(tr("The data"), name, DATASETS)
    return DATASETS[name]


_drawn: WeakValueDictionary[Recipe, Array] = WeakValueDictionary()


def pictures(recipe: Recipe, progress: Progress = lambda _: None) -> Array:
    """Many take seconds, so they are not drawn again while still held."""
    kind = dataset(recipe.name).pictures
    assert kind is not None
    if (pixels := _drawn.get(recipe)) is None:
        pixels = _drawn[recipe] = frozen(kind.draw(recipe, progress), np.uint8)
    return pixels


def generate(recipe: Recipe, inputs: int, outputs: int, levels: tuple[float, float]) -> Data:
    """Data for a shape that `Dataset.fitting` allows. Several outputs get one class each."""
    kind, rng = dataset(recipe.name), np.random.default_rng(recipe.seed)
    if kind.pictures:
        x = pictures(recipe)
        shown = np.arange(len(x)) % outputs
        y = np.where(shown[:, None] == np.arange(outputs), levels[1], levels[0])
        return Data(x, y, recipe, None, kind.pictures.names, kind.pictures.image)
    if kind.encoder:
        return with_inputs_as_targets(Data(np.eye(inputs), np.eye(inputs), recipe))
    if kind.curve is not None:
        x = rng.uniform(-2, 2, (recipe.count, inputs)).round(2) + 0.0
        y = kind.curve(x) + rng.normal(0, recipe.noise, recipe.count)
        return Data(x, y[:, None].round(2) + 0.0, recipe)
    if kind.task is not None:
        check_data_size(recipe.count * recipe.length, 2)
        bits = rng.random((recipe.count, recipe.length)) < 0.5
        y = np.where(kind.task(bits), levels[1], levels[0]).reshape(-1, 1)
        x = bits.reshape(-1, 1).astype(np.float64)
        return Data(x, y, recipe, np.full(recipe.count, recipe.length))
    if kind.truth is not None:
        x = np.array(list(product([0.0, 1.0], repeat=inputs)))
        labels = kind.truth(x == 1).astype(np.intp)
    else:
        assert kind.scatter is not None
        check_data_size(recipe.count, inputs + outputs)
        classes = max(2, outputs)
        labels = np.arange(recipe.count) % classes
        # Two decimals can be checked by hand.
        x = kind.scatter(labels, classes, inputs, recipe.noise, rng).round(2) + 0.0
    high = labels[:, None] == (np.arange(outputs) if outputs > 1 else 1)
    return Data(x, np.where(high, levels[1], levels[0]), recipe)
