"""What an experiment can vary."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from math import prod
from typing import Any

from nnsim.core.errors import quoted, refusal, require_choice, require_range
from nnsim.core.learning.rules import RULES
from nnsim.core.limits import MAX_STEPS
from nnsim.core.network.activations import ACTIVATIONS
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits import settings_edits, shape_edits, weight_edits
from nnsim.text.notation import number
from nnsim.text.typed_numbers import parse_number, parse_whole

MOST_FACTORS, MOST_SETTINGS, MOST_RUNS = 2, 36, 2000

Value = float | str


@dataclass(frozen=True)
class Factor:
    label: str
    symbol: str
    parse: Callable[[str], Value]
    apply: Callable[[Document, Any], Document]
    example: str


def _setting(key: str) -> Callable[[Document, float], Document]:
    def apply(document: Document, value: float) -> Document:
        return settings_edits.set_training(document, **{key: value})

    return apply


def _name(what: str, choices: Mapping[str, object]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        require_choice(what, text.lower(), choices)
        return text.lower()

    return parse


def _width(document: Document, size: int) -> Document:
    if len(document.network.dense_layers) == 1:
        raise refusal("Width is that of the hidden layers, and this network has none.")
    for k in range(1, document.network.layer_count):
        document = shape_edits.resize_layer(document, k, size)
    return document


def _activation(document: Document, name: str) -> Document:
    """Of the hidden layers or, if there are none, of the only one."""
    for k in range(1, max(2, len(document.network.dense_layers))):
        document = weight_edits.set_activation(document, k, name)
    return document


def _range(document: Document, reach: float) -> Document:
    uniform = replace(document.initialisation, method="uniform", value=reach)
    return replace(document, initialisation=uniform)


FACTORS = {
    "learning_rate": Factor(
        tr("Learning rate"), "η", parse_number, _setting("learning_rate"), "0.03 0.3 3"
    ),
    "momentum": Factor(tr("Momentum"), "μ", parse_number, _setting("momentum"), "0 0.5 0.9"),
    "weight_decay": Factor(
        tr("Weight decay (L2)"), "L2", parse_number, _setting("l2"), "0 0.001 0.01"
    ),
    "initial_range": Factor(tr("Initial range"), "range", parse_number, _range, "0.1 1 3"),
    "rule": Factor(
        tr("Rule"), "rule", _name(tr("The rule"), RULES), _setting("rule"), "perceptron hebb"
    ),
    "width": Factor(tr("Hidden width"), "width", parse_whole, _width, "2 4"),
    "activation": Factor(
        tr("Activation"),
        "f",
        _name(tr("The activation"), ACTIVATIONS),
        _activation,
        "tanh sigmoid relu",
    ),
}


def parse_values(key: str, text: str) -> list[Value]:
    """Parted by spaces or semicolons; or by commas, where those cannot be decimal ones."""
    words = [word.strip(",") for word in re.findall(r"[^\s;]+", text) if word.strip(",")]
    factor = FACTORS[key]
    if len(words) == 1:
        if factor.parse is parse_number and re.fullmatch(r"[0-9]+,[0-9]+", words[0]):
            raise refusal(
                "{words} could be one value or two. Put a space between values, and write a "
                "decimal with a point.",
                words=quoted(words[0]),
            )
        words = words[0].split(",")
    if not words:
        raise refusal(
            "{label} needs values, such as {example}.", label=factor.label, example=factor.example
        )
    return list(dict.fromkeys(map(factor.parse, words)))


@dataclass(frozen=True)
class ExperimentPlan:
    seeds: int = 100
    factors: Mapping[str, Sequence[Value]] = field(default_factory=dict)
    epochs: int | None = None  # None takes the document's limit

    def __post_init__(self) -> None:
        for key in self.factors:
            require_choice(tr("What is varied"), key, FACTORS)
        settings = prod(map(len, self.factors.values()))
        require_range(tr("The number of things varied"), len(self.factors), 0, MOST_FACTORS)
        require_range(tr("The number of settings"), settings, 1, MOST_SETTINGS)
        require_range(tr("The number of seeds"), self.seeds, 1, MOST_RUNS)
        require_range(tr("The number of runs"), settings * self.seeds, 1, MOST_RUNS)
        if self.epochs is not None:
            require_range(tr("The number of epochs"), self.epochs, 1, MAX_STEPS)

    @property
    def settings(self) -> Iterator[tuple[Value, ...]]:
        return product(*self.factors.values())

    def name(self, setting: tuple[Value, ...]) -> str:
        """η = 0.1, width = 4."""
        pairs = zip(self.factors, setting, strict=True)
        words = (
            f"{FACTORS[key].symbol} = {v if isinstance(v, str) else number(v)}" for key, v in pairs
        )
        return ", ".join(words) or tr("as it is")

    def applied(self, document: Document, setting: tuple[Value, ...]) -> Document:
        for key, value in zip(self.factors, setting, strict=True):
            document = FACTORS[key].apply(document, value)
        state = document.state
        if "momentum" in self.factors and not state.optimiser.plain:
            raise refusal(
                "{name} has no momentum to vary. Choose the plain optimiser in Settings.",
                name=state.optimiser.label,
            )
        only_gradient = self.factors.keys() & {"momentum", "weight_decay"}
        if only_gradient and "rule" not in self.factors and not state.rule.gradient:
            raise refusal("Momentum and weight decay are for gradient descent. Choose such a rule.")
        return document
