"""The side panel's page of settings. It shows only those that bear on the present rule."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.controls import Choice, Field, label, tip
from nnsim.gui.widgets.form_view import FormView
from nnsim.language import tr
from nnsim.project.edits import settings_edits
from nnsim.project.viewmodels.settings import SECTIONS, STOPS, Setting
from nnsim.text.notation import BIAS_FORMS
from nnsim.text.precision import editable
from nnsim.text.typed_numbers import parse_share

AT_ZERO = {"low": tr("low (0 or −1)"), "high": tr("high (1)"), "zero": tr("zero")}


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
        values = vars(state.training) | {"decay": state.training.acting_decay}
        for setting, control in self._controls:
            value = values[setting.key]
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
