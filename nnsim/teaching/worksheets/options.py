"""What a teacher can choose: the task, the notation, the paper."""

from dataclasses import dataclass

from nnsim.core.errors import require_choice, require_range
from nnsim.core.limits import MAX_NAME
from nnsim.language import tr

MOST_VARIANTS = 300
MOST_STEPS = 40

TASKS = {
    "auto": tr("Whatever suits the network"),
    "train": tr("Steps of training or recall"),
    "forward": tr("The forward pass"),
    "shapes": tr("Shapes and parameter counts"),
    "none": tr("Only the network and its data"),
}
NUMBERS = {
    "auto": tr("Fractions, if they stay simple"),
    "fractions": tr("Fractions"),
    "decimals": tr("Decimals"),
}
PAPERS = {"a4": (595.28, 841.89), "letter": (612.0, 792.0)}  # in points


@dataclass(frozen=True)
class Preset:
    """A book's symbols, and then its conventions; None leaves the document's own."""

    name: str
    net: str = "z"
    target: str = "y"
    output: str = "ŷ"
    rate: str = "η"
    function: str = "f"
    input: str = "x"
    hidden: str = "a"
    hidden_net: str | None = None
    bias_form: str | None = None
    threshold: str | None = None  # the activation of a perceptron
    at_zero: str | None = None
    rule: str | None = None

    @property
    def symbols(self) -> str:
        """net, t, o, η, w₀, ±1."""
        bias = {"bias": "b", "weight": "w₀", "threshold": "θ"}.get(self.bias_form or "")
        levels = {"step": "0/1", "sign": "±1"}.get(self.threshold or "")
        symbols = (self.net, self.target, self.output, self.rate, bias, levels)
        return ", ".join(filter(None, symbols))

    @property
    def label(self) -> str:
        return f"{self.name}: {self.symbols}"


PRESETS = {
    "nnsim": Preset(tr("As in nnsim")),
    "threshold": Preset(
        *(tr("Threshold unit"), "net", "d", "y", "α"),
        bias_form="threshold",
        threshold="step",
        at_zero="high",
    ),
    "mitchell": Preset(
        *("Mitchell", "net", "t", "o", "η"),
        hidden="o",
        bias_form="weight",
        threshold="sign",
        at_zero="low",
    ),
    "haykin": Preset(
        "Haykin", "v", "d", "y", "η", "φ", hidden="y", bias_form="bias", threshold="sign"
    ),
    "fausett": Preset(
        *("Fausett", "y_in", "t", "y", "α"),
        hidden="z",
        hidden_net="z_in",
        bias_form="bias",
        threshold="sign",
        at_zero="zero",
        rule="perceptron_on_error",
    ),
    "hagan": Preset(
        "Hagan", "n", "t", "a", "α", input="p", bias_form="bias", threshold="step", at_zero="high"
    ),
    "russell-norvig": Preset(
        *("Russell and Norvig", "in", "y", "h", "α", "g"),
        bias_form="weight",
        threshold="step",
        at_zero="high",
    ),
}


@dataclass(frozen=True)
class Style:
    """How exercises are written out. None of it changes a number."""

    preset: str = "nnsim"
    numbers: str = "auto"
    paper: str = "a4"
    title: str = ""
    two_sided: bool = False  # each copy starts on a sheet of its own

    def __post_init__(self) -> None:
        require_choice(tr("The preset"), self.preset, PRESETS)
        require_choice(tr("The way to write numbers"), self.numbers, NUMBERS)
        require_choice(tr("The paper"), self.paper, PAPERS)
        require_range(tr("The title's length"), len(self.title), 0, MAX_NAME)
