"""The activation functions f, each beside its slope f′."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import atanh, log

import numpy as np

from nnsim.core.arrays import Array
from nnsim.language import tr

AT_ZERO = ("low", "high", "zero")
LEAK = 0.01


@dataclass(frozen=True)
class Activation:
    name: str
    formula: str
    function: Callable[[Array], Array]
    slope: Callable[[Array, Array], Array] | None  # f′, from z and a; a threshold has none
    levels: tuple[float, float] = (0.0, 1.0)  # the targets that mean "no" and "yes"
    elementwise: bool = True
    slope_formula: str = ""
    # Optional. The diagnosis skips any check that needs one of these and lacks it.
    bounds: tuple[float, float] = (-np.inf, np.inf)  # of a
    flat_beyond: float = np.inf  # the |z| past which f′ is about a hundredth of its greatest value
    inverse: Callable[[float], float] | None = None  # of a rising f; 0 where it never gives that a
    # How exports write it, with {} for z. One that is left empty is refused, by name.
    numpy: str = ""  # an expression, or the body of a function of z if it returns
    torch: str = ""
    onnx: str = ""  # the operator

    def __post_init__(self) -> None:
        if self.slope is not None and self.elementwise and not self.slope_formula:
            raise ValueError(f"The activation {self.name} needs a slope_formula.")

    @property
    def label(self) -> str:
        return self.name.replace("_", " ").replace("relu", "ReLU")

    @cached_property
    def is_threshold(self) -> bool:
        return self.slope is None

    @property
    def smooth_stand_in(self) -> str:
        """The activation with a slope that stands in for a threshold: it has the same levels."""
        return "tanh" if self.levels == BIPOLAR else "sigmoid"

    def __call__(self, z: Array, at_zero: str = "low") -> Array:
        with np.errstate(over="ignore"):  # exp(710) is infinite, which does no harm to a sigmoid
            a = self.function(z)
        if self.is_threshold and at_zero != "low":
            a[z == 0] = 1.0 if at_zero == "high" else 0.0
        return a

    def chain(self, z: Array, a: Array, signal: Array) -> Array:
        """Carry a derivative with respect to a back to one with respect to z."""
        assert self.slope is not None
        if self.elementwise:
            return signal * self.slope(z, a)
        # Every softmax output depends on every z: ∂aₖ/∂zⱼ = aₖ([k = j] − aⱼ).
        mean: Array = (a * signal).sum(axis=-2, keepdims=True)
        return a * (signal - mean)

    def __reduce__(self) -> tuple[object, ...]:
        """By name, since a script may pickle a document, and a lambda cannot be pickled."""
        return _named, (self.name,)


def _named(name: str) -> Activation:
    return ACTIVATIONS[name]


def sigmoid(z: Array) -> Array:
    a: Array = 1 / (1 + np.exp(-z))
    return a


def softmax(z: Array) -> Array:
    powers: Array = np.exp(z - z.max(axis=-2, keepdims=True))
    total: Array = powers.sum(axis=-2, keepdims=True)
    return powers / total


BIPOLAR = (-1.0, 1.0)

ACTIVATIONS = {
    f.name: f
    for f in (
        Activation("step", tr("1 if z > 0, 0 if z < 0"), lambda z: np.where(z > 0, 1.0, 0.0), None),
        Activation(
            "sign",
            tr("+1 if z > 0, −1 if z < 0"),
            lambda z: np.where(z > 0, 1.0, -1.0),
            None,
            BIPOLAR,
        ),
        Activation(
            "identity",
            "z",
            lambda z: z,
            lambda z, a: np.ones_like(z),
            slope_formula="1",
            inverse=lambda a: a,
            numpy="{}",
            torch="{}",
            onnx="Identity",
        ),
        Activation(
            "sigmoid",
            "1 / (1 + exp(−z))",
            sigmoid,
            lambda z, a: a * (1.0 - a),
            slope_formula="a(1 − a)",
            bounds=(0, 1),
            flat_beyond=6,
            inverse=lambda a: log(a / (1 - a)) if 0 < a < 1 else 0.0,
            numpy="return 1 / (1 + np.exp(-np.maximum(z, -709)))  # exp(710) would overflow",
            torch="torch.sigmoid({})",
            onnx="Sigmoid",
        ),
        Activation(
            "tanh",
            "tanh z",
            np.tanh,
            lambda z, a: 1.0 - a * a,
            BIPOLAR,
            slope_formula="1 − a²",
            bounds=(-1, 1),
            flat_beyond=3,
            inverse=lambda a: atanh(a) if -1 < a < 1 else 0.0,
            numpy="np.tanh({})",
            torch="torch.tanh({})",
            onnx="Tanh",
        ),
        Activation(
            "relu",
            "max(0, z)",
            lambda z: np.maximum(z, 0),
            lambda z, a: np.sign(a),  # a ≥ 0, so this is 1 or 0
            slope_formula=tr("1 if z > 0, else 0"),
            bounds=(0, np.inf),
            inverse=lambda a: max(a, 0.0),
            numpy="return np.maximum(0, z)",
            torch="torch.relu({})",
            onnx="Relu",
        ),
        Activation(
            "leaky_relu",
            f"max({LEAK}z, z)",
            lambda z: np.maximum(z, LEAK * z),
            lambda z, a: np.where(z > 0, 1.0, LEAK),
            slope_formula=tr("1 if z > 0, else {leak}", leak=LEAK),
            inverse=lambda a: min(a, a / LEAK),
            numpy=f"return np.maximum({LEAK} * z, z)",
            torch=f"nn.functional.leaky_relu({{}}, {LEAK})",
            onnx="LeakyRelu",
        ),
        Activation(
            "softmax",
            "exp(zⱼ) / Σ exp(zₖ)",
            softmax,
            lambda z, a: a * (1.0 - a),  # only ∂aⱼ/∂zⱼ; `chain` has the whole derivative
            elementwise=False,
            bounds=(0, 1),
            numpy="powers = np.exp(z - z.max())\n    return powers / powers.sum()",
            torch="torch.softmax({}, dim=-1)",
            onnx="Softmax",
        ),
    )
}
