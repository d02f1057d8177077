"""Extra inputs computed from the given ones, so that a flat boundary can bend."""

import re
from collections.abc import Callable
from itertools import combinations
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.errors import NnsimError, quoted
from nnsim.language import tr


class FeatureKind(NamedTuple):
    spelling: str  # in files
    symbol: str  # on screen
    function: Callable[..., Array]

    @property
    def arity(self) -> int:
        return self.spelling.count("{}")


KINDS = {
    "square": FeatureKind("x{}^2", "x{}²", np.square),
    "product": FeatureKind("x{}*x{}", "x{}x{}", np.multiply),
    "sine": FeatureKind("sin(x{})", "sin x{}", np.sin),
}


class Feature(NamedTuple):
    kind: str
    of: tuple[int, ...]  # inputs, from 0

    def __call__(self, x: Array) -> Array:
        return KINDS[self.kind].function(*(x[..., i, :] for i in self.of))

    def __str__(self) -> str:
        return KINDS[self.kind].spelling.format(*(i + 1 for i in self.of))

    @classmethod
    def parse(cls, text: str) -> "Feature":
        for name, kind in KINDS.items():
            pattern = re.escape(kind.spelling).replace(r"\{\}", "([1-9][0-9]{0,3})")
            if match := re.fullmatch(pattern, "".join(text.lower().split())):
                return cls(name, tuple(sorted(int(i) - 1 for i in match.groups())))
        raise NnsimError(
            tr("{text} is no feature. Write one like x1^2, x1*x2 or sin(x1).", text=quoted(text))
        )


def features_of(inputs: int) -> list[Feature]:
    return [
        Feature(name, of)
        for name, kind in KINDS.items()
        for of in combinations(range(inputs), kind.arity)
    ]
