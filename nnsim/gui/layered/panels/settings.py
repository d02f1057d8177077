"""The side panel's page of settings. It shows only those that bear on the present rule."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any, NamedTuple

from PySide6.QtWidgets import QWidget

from nnsim.core.learning.losses import LOSSES
from nnsim.core.learning.optimisers import OPTIMISERS
from nnsim.core.learning.settings import ORDERS, REDUCTIONS
from nnsim.core.training.state import State
from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.controls import Choice, Field, label, tip
from nnsim.gui.widgets.form_view import FormView
from nnsim.language import tr
from nnsim.project.edits import settings_edits
from nnsim.text.notation import BIAS_FORMS
from nnsim.text.precision import editable
from nnsim.text.typed_numbers import parse_number, parse_share, parse_whole
from nnsim.text.words import word

AT_ZERO = {"low": tr("low (0 or −1)"), "high": tr("high (1)"), "zero": tr("zero")}


class Setting(NamedTuple):
    key: str
    text: str
    about: str  # it may name the {optimiser} that reads it
    # Its options, as words or as a table's entries; or else how its text is read.
    entry: Mapping[Any, Any] | Callable[[str], object]
    applies: Callable[[State], bool] = lambda state: True


def _batch_size(text: str) -> int | str:
    return "all" if text.strip().lower() == "all" else parse_whole(text)


def _named(keys: tuple[str, ...]) -> dict[object, str]:
    return {key: word(key) for key in keys}


def _gradient(state: State) -> bool:
    return state.rule.gradient


def _read_by_the_optimiser(key: str) -> Callable[[State], bool]:
    return lambda state: state.rule.gradient and key in state.optimiser.settings


STOPS = ("stop_error", "stop_accuracy", "stop_tolerance", "patience")  # empty means never
SECTIONS = {
    tr("Descent"): [
        Setting(
            "loss",
            tr("Loss"),
            tr("The error E to descend"),
            LOSSES,
            _gradient,
        ),
        Setting(
            "optimiser",
            tr("Optimiser"),
            tr("Plain descent moves by −η·∂E/∂w. Adam gives each weight its own step size."),
            OPTIMISERS,
            _gradient,
        ),
        Setting(
            "momentum",
            tr("Momentum"),
            tr("μ: the share of the last change that carries over"),
            parse_number,
            _read_by_the_optimiser("momentum"),
        ),
        Setting(
            "beta1",
            "β₁",
            tr("How slowly {optimiser}'s mean gradient m forgets"),
            parse_number,
            _read_by_the_optimiser("beta1"),
        ),
        Setting(
            "beta2",
            "β₂",
            tr("How slowly {optimiser}'s mean squared gradient v forgets"),
            parse_number,
            _read_by_the_optimiser("beta2"),
        ),
        Setting(
            "epsilon",
            "ε",
            tr("Keeps {optimiser} from dividing by zero"),
            parse_number,
            _read_by_the_optimiser("epsilon"),
        ),
        Setting(
            "l1",
            "L1",
            tr("λ₁: adds λ₁|w| to E for each weight, which drives some to 0"),
            parse_number,
            _gradient,
        ),
        Setting(
            "l2",
            "L2",
            tr("λ₂: adds ½λ₂w² to E for each weight, which keeps all small"),
            parse_number,
            _gradient,
        ),
    ],
    tr("Samples"): [
        Setting(
            "order",
            tr("Order"),
            tr("Take the samples as listed, or shuffle them each epoch"),
            _named(ORDERS),
        ),
        Setting(
            "seed",
            tr("Order seed"),
            tr("The same seed always gives the same shuffles"),
            parse_whole,
            lambda s: s.training.order == "shuffled",
        ),
        Setting(
            "batch_size",
            tr("Batch size"),
            tr('The samples in one step: 1 is online learning, and "all" a full batch'),
            _batch_size,
        ),
        Setting(
            "reduce",
            tr("Batch by"),
            tr("Average the samples' changes, or add them up"),
            _named(REDUCTIONS),
            lambda s: s.training.batch_size != 1,
        ),
        Setting(
            "validation",
            tr("Validation"),
            tr("The share held out to watch for overfitting, such as 20%"),
            parse_share,
        ),
        Setting(
            "test",
            tr("Test"),
            tr("The share held out for a last, fair score, such as 20%"),
            parse_share,
            lambda s: s.data.test_rows is None or s.split.sequential,
        ),
        Setting(
            "split_seed",
            tr("Split seed"),
            tr("The same seed always holds the same samples out"),
            parse_whole,
            lambda s: any(s.training.held_out[:2]),
        ),
    ],
    tr("Stopping"): [
        Setting(
            "max_epochs", tr("Epoch limit"), tr("Run pauses after this many epochs"), parse_whole
        ),
        Setting(
            "pocket",
            tr("Pocket"),
            tr("Keep the weights that got the fewest samples wrong so far"),
            {False: tr("off"), True: tr("keep the best")},
            lambda s: s.rule.only_for_thresholds,
        ),
        Setting(
            "error",
            tr("Error as"),
            tr("Show the samples' losses as their mean or as their sum"),
            _named(REDUCTIONS),
            _gradient,
        ),
        Setting(
            "stop_error",
            tr("Error ≤"),
            tr("Stop once the training error is this low"),
            parse_number,
            _gradient,
        ),
        Setting(
            "stop_accuracy",
            tr("Accuracy ≥"),
            tr("Stop once the training accuracy is this high, such as 95%"),
            parse_share,
            _gradient,
        ),
        Setting(
            "stop_tolerance",
            tr("All within"),
            tr("Stop once every output is this near to its target"),
            parse_number,
            _gradient,
        ),
        Setting(
            "patience",
            tr("Patience"),
            tr("Stop once the validation error has set no new low for this many epochs"),
            parse_whole,
            _gradient,
        ),
    ],
}


class SettingsPage(FormView):
    hub: Hub
    title, key = tr("Settings"), "side_settings"

    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._controls: list[tuple[Setting, Choice | Field]] = []
        self._headings: dict[str, QWidget] = {}
        for heading, settings in SECTIONS.items():
            self._headings[heading] = self._heading(heading)
            for setting in settings:
                add = self.choice if isinstance(setting.entry, Mapping) else self.field
                control = add(setting.key, setting.text, setting.about, partial(self._set, setting))
                self._controls.append((setting, control))
                if isinstance(control, Field) and setting.key in STOPS:
                    control.setPlaceholderText(tr("never"))
        self._heading(tr("Conventions"))
        self.at_zero = self.choice(
            "at_zero",
            tr("At z = 0"),
            tr("What step and sign give when z is exactly 0. Textbooks differ."),
            partial(hub.apply, tr("Set the output at z = 0"), settings_edits.set_at_zero),
        )
        self.bias = self.choice(
            "bias_form",
            tr("Bias as"),
            tr("One number, three ways: b; w₀ = b on an input x₀ = 1; or a threshold θ = −b."),
            partial(hub.apply, tr("Change how the bias is written"), settings_edits.set_bias_form),
        )

    def _heading(self, text: str) -> QWidget:
        heading = label(text, colour=theme.MUTED)
        heading.setFont(theme.font(theme.SMALL, bold=True))
        self.form.addRow(heading)
        return heading

    def _set(self, setting: Setting, given: str) -> None:
        value: object = given
        if not isinstance(setting.entry, Mapping):
            value = None if setting.key in STOPS and not given.strip() else setting.entry(given)
        label = tr("Set the {name}", name=setting.key.replace("_", " "))
        self.hub.apply(label, settings_edits.set_training, **{setting.key: value})

    def facts(self) -> object:
        state, bias_form = self.hub.document.state, self.hub.document.bias_form
        return (
            state.training,
            state.at_zero,
            bias_form,
            state.data.test_rows,
            state.split.sequential,
        )

    def present(self) -> None:
        document, state = self.hub.document, self.hub.document.state
        self.at_zero.present(AT_ZERO, state.at_zero)
        self.bias.present({name: x.label for name, x in BIAS_FORMS.items()}, document.bias_form)
        for heading, settings in SECTIONS.items():
            applies = any(setting.applies(state) for setting in settings)
            self.form.setRowVisible(self._headings[heading], applies)
        for setting, control in self._controls:
            value = getattr(state.training, setting.key)
            self.form.setRowVisible(control, setting.applies(state))
            about = setting.about.format(optimiser=state.optimiser.label)
            control.setToolTip(tip(about))
            control.setAccessibleDescription(about)
            if isinstance(control, Choice):
                assert isinstance(setting.entry, Mapping)
                options = {key: getattr(x, "label", x) for key, x in setting.entry.items()}
                control.present(options, value)
            elif value is None or isinstance(value, str):
                control.present(value or "")
            elif setting.entry is parse_share:
                control.present(f"{editable(round(100 * value, 10))}%")
            else:
                control.present(editable(value))
