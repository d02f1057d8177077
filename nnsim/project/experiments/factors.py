"""A thing that an experiment can vary, and its values as people type them."""

import re
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from nnsim.core.errors import NnsimError, quoted, refusal, require_choice
from nnsim.language import tr
from nnsim.project.viewmodels.settings import STOPS, Setting
from nnsim.text.notation import number, percent
from nnsim.text.typed_numbers import parse_share

from .plan import Value

_OFF_AND_ON = {"off": False, "on": True, "false": False, "true": True}
_NEVER = ("never", "none")

# Where a training setting's key is not what a textbook writes.
_SYMBOLS = {
    "learning_rate": "η",
    "momentum": "μ",
    "beta1": "β₁",
    "beta2": "β₂",
    "epsilon": "ε",
    "l1": "L1",
    "l2": "L2",
    "batch_size": "batch",
    "max_epochs": "epochs",
}
_EXAMPLES = {
    "learning_rate": "0.03 0.3 3",
    "momentum": "0 0.5 0.9",
    "decay": "0.1 0.5 0.9",
    "decay_every": "1 10",
    "beta1": "0 0.9",
    "beta2": "0.9 0.999",
    "epsilon": "1e-8 0.01",
    "l1": "0 0.001 0.01",
    "l2": "0 0.001 0.01",
    "seed": "0 1 2",
    "batch_size": "1 10 all",
    "validation": "10% 30%",
    "test": "20% 50% 80%",
    "split_seed": "0 1 2",
    "max_epochs": "10 100",
    "stop_error": "0.1 0.01",
    "stop_accuracy": "90% 99%",
    "stop_tolerance": "0.3 0.1",
    "patience": "5 20 never",
}


@dataclass(frozen=True)
class Factor:
    label: str
    symbol: str
    parse: Callable[[str], Value]
    example: str
    # It is either a training setting, by its key, or an edit that takes a value.
    setting: str = ""
    edit: Callable[[Any, Any], Any] | None = None
    # Why it makes no difference to a document, given all that is varied; empty if it makes one.
    idle: Callable[[Any, Collection[str]], str] = lambda document, varied: ""

    def spelt(self, value: Value) -> str:
        if value is None:
            return tr("never")
        if isinstance(value, bool):
            return tr("on") if value else tr("off")
        if isinstance(value, str):
            return value
        return percent(value) if self.parse is parse_share else number(value)


def one_of(what: str, choices: Collection[str]) -> Callable[[str], str]:
    def parse(text: str) -> str:
        require_choice(what, name := text.lower().replace("-", "_"), choices)
        return name

    return parse


def setting_factor(setting: Setting, why_idle: Callable[[Setting, Any], str]) -> Factor:
    """A row of the Settings page, read as it is there. `why_idle` takes it and a state."""
    key, entry, example = setting.key, setting.entry, _EXAMPLES.get(setting.key, "")
    parse: Callable[[str], Any]
    if isinstance(entry, Mapping) and True in entry:
        example = "off on"

        def parse(text: str) -> bool:
            return _OFF_AND_ON[one_of(setting.text, _OFF_AND_ON)(text)]
    elif isinstance(entry, Mapping):
        parse, example = one_of(setting.text, entry), " ".join(entry)
    elif key in STOPS:

        def parse(text: str) -> object:
            return None if text.lower() in _NEVER else entry(text)
    else:
        parse = entry

    def idle(document: Any, varied: Collection[str]) -> str:
        return "" if setting.applies(document.state) else why_idle(setting, document.state)

    symbol = _SYMBOLS.get(key, key.replace("_", " "))
    return Factor(setting.text, symbol, parse, example, key, idle=idle)


def parse_values(factor: Factor, text: str) -> list[Value]:
    """Parted by spaces or semicolons; or by commas, where those cannot be decimal ones."""
    text = re.sub(r"\s+%", "%", text)
    words = [word.strip(",") for word in re.findall(r"[^\s;]+", text) if word.strip(",")]
    if len(words) == 1:
        if re.fullmatch(r"[0-9]+,[0-9]+", words[0]) and _takes_fractions(factor):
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


def _takes_fractions(factor: Factor) -> bool:
    try:
        factor.parse("0.5")
    except NnsimError:
        return False
    return True
