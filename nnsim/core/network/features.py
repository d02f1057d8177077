"""Extra inputs computed from the given ones, so that a flat boundary can bend."""

import re
from collections.abc import Callable, Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import quoted, refusal


class FeatureKind(NamedTuple):
    spelling: str  # in files
    symbol: str  # on screen
    function: Callable[..., Array]
    takes_an_angle: bool = False
    # How exports write it, with {} for each input. One that is left empty is refused, by name.
    python: str = ""  # {module} is np or torch
    onnx: tuple[str, Sequence[int]] | None = None  # the operator, and the inputs that it is given
    latex: str = ""

    @property
    def arity(self) -> int:
        return self.spelling.count("{}")


FEATURES = {
    "square": FeatureKind(
        "x{}^2", "x{}²", np.square, python="{} ** 2", onnx=("Mul", [0, 0]), latex="{}^2"
    ),
    "product": FeatureKind(
        "x{}*x{}", "x{}x{}", np.multiply, python="{} * {}", onnx=("Mul", [0, 1]), latex="{} {}"
    ),
    "sine": FeatureKind(
        "sin(x{})",
        "sin x{}",
        np.sin,
        takes_an_angle=True,
        python="{module}.sin({})",
        onnx=("Sin", [0]),
        latex=r"\sin {}",
    ),
}


class Feature(NamedTuple):
    kind: str
    of: tuple[int, ...]  # inputs, from 0

    @property
    def entry(self) -> FeatureKind:
        return FEATURES[self.kind]

    def __call__(self, x: Array) -> Array:
        return self.entry.function(*(x[..., i, :] for i in self.of))

    def __str__(self) -> str:
        return self.entry.spelling.format(*(i + 1 for i in self.of))

    @classmethod
    def parse(cls, text: str) -> "Feature":
        for name, kind in FEATURES.items():
            pattern = re.escape(kind.spelling).replace(r"\{\}", "([1-9][0-9]{0,3})")
            if match := re.fullmatch(pattern, "".join(text.lower().split())):
                return cls(name, tuple(sorted(int(i) - 1 for i in match.groups())))
        raise refusal(
            "{text} is no feature. Write one like x1^2, x1*x2 or sin(x1).", text=quoted(text)
        )


def features_of(inputs: int) -> list[Feature]:
    return [
        Feature(name, of)
        for name, kind in FEATURES.items()
        for of in combinations(range(inputs), kind.arity)
    ]
