"""Samples, and what it means to get one right."""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from math import prod
from typing import Any, NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices, frozen
from nnsim.core.coercion import coerce_fields
from nnsim.core.errors import refusal, require_range
from nnsim.core.limits import MAX_DATA_CELLS, MAX_NAME, MAX_SAMPLES, MAX_SEED, MAX_SEQUENCE
from nnsim.core.shape import Shape
from nnsim.language import tr

MANY_CELLS = 50_000


@dataclass(frozen=True)
class Recipe:
    """How built-in data was made. Data that has been edited by hand has none."""

    name: str
    count: int = 100
    noise: float = 0.1
    seed: int = 0
    length: int = 8  # of each sequence

    def __post_init__(self) -> None:
        coerce_fields(self)
        require_range(tr("The number of points"), self.count, 2, MAX_SAMPLES)
        require_range(tr("The noise"), self.noise, 0, 1)
        require_range(tr("The seed"), self.seed, 0, MAX_SEED)
        require_range(tr("A sequence's length"), self.length, 2, MAX_SEQUENCE)


def check_data_size(samples: int, columns: int) -> None:
    require_range(tr("The number of samples"), samples, 0, MAX_SAMPLES)
    require_range(tr("The number of cells in the data"), samples * columns, 0, MAX_DATA_CELLS)


@dataclass(frozen=True)
class Names:
    """What a user's table called things. Each is empty, or complete."""

    inputs: tuple[str, ...] = ()
    targets: tuple[str, ...] = ()  # one for each output, or one for the column of classes
    classes: tuple[str, ...] = ()  # low and high for one output; else one for each output

    def outputs(self, count: int) -> tuple[str, ...]:
        return next((names for names in (self.classes, self.targets) if len(names) == count), ())

    def check(self, inputs: int, outputs: int) -> None:
        for what, names, counts in (
            ("inputs", self.inputs, [inputs]),
            ("targets", self.targets, [outputs, 1]),
            ("classes", self.classes, [max(2, outputs)]),
        ):
            if names and len(names) not in counts:
                raise refusal(
                    "There should be {counts} names of {what}, not {count}.",
                    counts=counts[0],
                    what=what,
                    count=len(names),
                )
            require_range(tr("A name's length"), max(map(len, names), default=0), 0, MAX_NAME)


class Shift(NamedTuple):
    """Pictures that were moved at random, by up to so many pixels."""

    pixels: int
    before: Array
    after: Array


class Labels(NamedTuple):
    """The samples' own targets, set aside while the inputs are the targets."""

    targets: Array
    names: Names


def _same(one: Any, other: Any) -> bool:
    if isinstance(one, Shift | Labels) and type(other) is type(one):
        return all(map(_same, one, other))
    if isinstance(one, np.ndarray) or isinstance(other, np.ndarray):
        return np.array_equal(one, other)
    return bool(one == other)


@dataclass(frozen=True, eq=False)
class Data:
    # One sample per row, as in files and tables. Many bytes, as of images, stay uint8.
    inputs: Array
    targets: Array
    recipe: Recipe | None = None
    lengths: Indices | None = None  # parts the rows into sequences
    names: Names = Names()
    # The inputs are pixels, in this many rows and columns. In colour: all red, green, then blue.
    image: tuple[int, int] | None = None
    test_rows: tuple[int, int] | None = None  # the start and the stop of a test set of its own
    gaps: Flags | None = None  # like `inputs`: the cells that were empty, and hold a mean
    shift: Shift | None = None  # any other change to the inputs makes it final
    labels: Labels | None = None  # with these, `targets` is always `inputs`

    def __post_init__(self) -> None:
        as_bytes = getattr(self.inputs, "dtype", None) == np.uint8 and self.inputs.size > MANY_CELLS
        object.__setattr__(
            self, "inputs", frozen(self.inputs, np.uint8 if as_bytes else np.float64)
        )
        targets = self.inputs if self.targets_are_inputs else frozen(self.targets)
        object.__setattr__(self, "targets", targets)
        if self.shift is not None and self.shift.after is not self.inputs:
            object.__setattr__(self, "shift", None)
        self._check_numbers()
        self._check_descriptions()
        if self.gaps is not None:
            gaps = frozen(self.gaps, np.bool_) if self.gaps.any() else None
            object.__setattr__(self, "gaps", gaps)
        if self.lengths is not None:
            self._take_lengths(self.lengths)

    def _check_numbers(self) -> None:
        if self.inputs.ndim != 2 or self.targets.ndim != 2:
            raise refusal("Inputs and targets each need one row of numbers per sample.")
        if len(self.inputs) != len(self.targets):
            raise refusal(
                "There are {count} rows of inputs but {targets} rows of targets. Give each "
                "sample one of each.",
                count=len(self.inputs),
                targets=len(self.targets),
            )
        check_data_size(len(self), self.inputs.shape[1] + self.targets.shape[1])
        if not all(
            np.isfinite([x.min(initial=0), x.max(initial=0)]).all()
            for x in (self.inputs, self.targets)
        ):
            raise refusal("Inputs and targets must be finite numbers.")

    def _check_descriptions(self) -> None:
        """What is said of the rows and the columns must fit them."""
        self.names.check(self.inputs.shape[1], self.targets.shape[1])
        if self.image and (min(self.image) < 1 or self.inputs.shape[1] % prod(self.image)):
            raise refusal(
                "An image's rows times its columns, for each channel, must add up to {shape}.",
                shape=self.inputs.shape[1],
            )
        if self.test_rows is not None:
            start, stop = self.test_rows
            if not 0 <= start < stop <= len(self) or stop - start == len(self):
                raise refusal("The test rows must be some of the samples, but not all.")
        if self.gaps is not None and self.gaps.shape != self.inputs.shape:
            raise refusal("The gaps need a 0 or a 1 for each input of each sample.")

    def _take_lengths(self, lengths: Indices) -> None:
        for length in (min(lengths, default=1), max(lengths, default=1)):
            require_range(tr("A sequence's length"), int(length), 1, MAX_SEQUENCE)
        object.__setattr__(self, "lengths", lengths := frozen(lengths, np.intp))
        if (total := int(lengths.sum())) != len(self):
            raise refusal(
                "The sequences' lengths add up to {total}, but there are {count} rows.",
                total=total,
                count=len(self),
            )

    def same_as(self, other: "Data") -> bool:
        return all(_same(getattr(self, f.name), getattr(other, f.name)) for f in fields(self))

    @classmethod
    def empty(cls, inputs: int, outputs: int) -> "Data":
        return cls(np.empty((0, inputs)), np.empty((0, outputs)))

    def __len__(self) -> int:
        return len(self.inputs)

    @property
    def shape(self) -> Shape | None:
        """Of each picture, if the inputs are pixels."""
        return self.image and Shape(self.inputs.shape[1] // prod(self.image), *self.image)

    @property
    def shifted_by(self) -> int:
        return 0 if self.shift is None else self.shift.pixels

    @property
    def targets_are_inputs(self) -> bool:
        return self.labels is not None

    def filled_from(self, rows: Indices) -> "Data":
        """Each gap gets its input's mean over these rows. Where they have none, it stays."""
        if self.gaps is None:
            return self
        inputs = self.inputs.astype(np.float64)
        for column in np.flatnonzero(self.gaps.any(axis=0)):
            known = inputs[rows[~self.gaps[rows, column]], column]
            if len(known):
                inputs[self.gaps[:, column], column] = (known / len(known)).sum()
        inputs.flags.writeable = False
        return self if np.array_equal(inputs, self.inputs) else replace(self, inputs=inputs)

    @cached_property
    def target_values(self) -> tuple[float, ...]:
        # `np.unique` would load numpy.ma, which the window opens sooner without.
        return tuple(np.unique_counts(self.targets).values.astype(np.float64).tolist())

    @cached_property
    def target_span(self) -> Array:
        """Two rows: the least of each target, and the greatest."""
        return np.array([self.targets.min(axis=0), self.targets.max(axis=0)], dtype=np.float64)

    @cached_property
    def label_classes(self) -> "Classes | None":
        """Those that the targets spelt before they were set aside."""
        if self.labels is None or not self.labels.targets.size:
            return None
        return Data(self.labels.targets[:, :0], self.labels.targets).classes((0.0, 1.0))

    @cached_property
    def label_numbers(self) -> Indices | None:
        """Each sample's, among `label_classes`."""
        if self.labels is None or self.label_classes is None:
            return None
        return self.label_classes.of(self.labels.targets.T)

    @cached_property
    def telling_inputs(self) -> tuple[int, int]:
        """The two that best predict the targets on their own, to plot; bits come last."""
        if (self.names == Names() and not self.image) or self.inputs.shape[1] < 3 or not len(self):
            return 0, 1
        rows = slice(None, None, 1 + self.inputs.size // 500_000)
        x, y = (part[rows].clip(-1e50, 1e50) for part in (self.inputs, self.targets))
        bits, x, y = np.isin(x, (-1, 0, 1)).all(axis=0), x - x.mean(axis=0), y - y.mean(axis=0)
        spread = (x * x).sum(axis=0)
        if self.image and (self.targets_are_inputs or not y.size):
            explained = spread  # with no class to tell, the pixels that vary most
        else:
            explained = ((x.T @ y) ** 2).sum(axis=1) / np.maximum(spread, 1e-300)
        first, second = sorted(np.lexsort((-explained, bits))[:2].tolist())
        return first, second

    def classes(self, natural: tuple[float, float]) -> "Classes | None":
        """The classes that the targets spell, or None for regression.

        `natural` is the output's own pair of levels, for when the targets show fewer than two.
        """
        if self.targets_are_inputs and self.image:  # even of two shades, a picture is no class
            return None
        values = self.target_values
        pairs = [(values[0], values[1])] if len(values) == 2 else [natural, (0.0, 1.0), (-1.0, 1.0)]
        for low, high in pairs:
            if len(values) <= 2 and set(values) <= {low, high}:
                outputs = self.targets.shape[1]
                one_hot = outputs > 1 and bool(((self.targets == high).sum(axis=1) == 1).all())
                return Classes(low, high, outputs, one_hot)
        return None


@dataclass(frozen=True)
class Classes:
    """Targets in two values: one high output per class, or else any pattern of high and low."""

    low: float
    high: float
    outputs: int
    one_hot: bool

    NONE = -1  # a tie, or an output exactly on the midpoint
    PATTERN_BITS = 16

    @property
    def midpoint(self) -> float:
        return self.low / 2 + self.high / 2

    @property
    def count(self) -> int:
        return self.outputs if self.one_hot else int(2 ** min(self.outputs, self.PATTERN_BITS))

    def of(self, outputs: Array) -> Indices:
        """The class number of each column of outputs (or of targets)."""
        if self.one_hot:
            leaders = outputs == outputs.max(axis=0)
            return np.where(leaders.sum(axis=0) == 1, leaders.argmax(axis=0), self.NONE)
        bits = outputs[: self.PATTERN_BITS] > self.midpoint
        number = 2 ** np.arange(len(bits))[::-1] @ bits
        return np.where((outputs == self.midpoint).any(axis=0), self.NONE, number)

    def target(self, number: int) -> Array:
        """The targets that spell a class; the inverse of `of`."""
        high = np.zeros(self.outputs, dtype=np.bool_)
        if self.one_hot:
            high[number] = True
        else:
            bits = min(self.outputs, self.PATTERN_BITS)
            high[:bits] = number >> np.arange(bits)[::-1] & 1
        return np.where(high, self.high, self.low)

    def right(self, outputs: Array, targets: Array) -> Flags:
        if self.one_hot:
            return np.equal(self.of(outputs), self.of(targets))
        sides = np.sign(outputs - self.midpoint) == np.sign(targets - self.midpoint)
        return np.asarray(sides.all(axis=0))
