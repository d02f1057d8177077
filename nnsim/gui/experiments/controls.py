"""The controls that say what an experiment is to try."""

from dataclasses import replace
from functools import partial

from PySide6.QtWidgets import QLineEdit, QWidget

from nnsim.core.errors import refusal
from nnsim.core.learning.rules import RULES
from nnsim.core.training.preconditions import misfit
from nnsim.gui.base.hub import Hub
from nnsim.gui.widgets.controls import Choice, label, row, tip
from nnsim.language import tr
from nnsim.project.experiments import FACTORS, MOST_FACTORS, ExperimentPlan, parse_values
from nnsim.text.typed_numbers import parse_whole

NOTHING = {"": tr("nothing")}


def _field(name: str, text: str, about: str, width: int) -> QLineEdit:
    field = QLineEdit(text)
    field.setObjectName(name)
    field.setAccessibleName(about)
    field.setToolTip(tip(about))
    field.setMaximumWidth(width)
    field.setMinimumWidth(56)
    return field


class PlanControls:
    """In two groups, `counts` and `varying`, for the window to place."""

    def __init__(self, hub: Hub) -> None:
        self._hub = hub
        self.seeds = _field(
            "seeds", "100", tr("The runs of each setting, each from its own seed"), 56
        )
        self.epochs = _field("epochs", "", tr("The most epochs that a run gets"), 64)
        self.counts = row(label(tr("Seeds")), self.seeds, label(tr("Epochs")), self.epochs)
        self.factors: list[tuple[Choice, QLineEdit]] = []
        parts: list[QWidget] = []
        for k in range(MOST_FACTORS):
            about = tr("The values to try, with spaces between them")
            values = _field(f"values_{k + 1}", "", about, 190)
            values.setEnabled(False)
            choice = Choice(tr("A setting to vary"), partial(self._pick, values))
            choice.setObjectName(f"factor_{k + 1}")
            choice.present(NOTHING | {key: factor.label for key, factor in FACTORS.items()}, "")
            self.factors.append((choice, values))
            parts += [label(tr("and") if k else tr("Vary")), choice, values]
        self.varying = row(*parts)

    def _pick(self, values: QLineEdit, key: str) -> None:
        values.setEnabled(bool(key))
        values.setText(FACTORS[key].example if key else "")
        if key == "rule":
            state = self._hub.document.state
            tried = {x: replace(state, training=replace(state.training, rule=x)) for x in RULES}
            values.setText(" ".join(rule for rule, each in tried.items() if not misfit(each)))

    def plan(self) -> ExperimentPlan:
        chosen = [(choice.key, values.text()) for choice, values in self.factors if choice.key]
        if len(dict(chosen)) < len(chosen):
            raise refusal("The same thing is varied twice. Give all its values in one place.")
        epochs = parse_whole(self.epochs.text()) if self.epochs.text().strip() else None
        factors = {key: parse_values(key, text) for key, text in chosen}
        return ExperimentPlan(parse_whole(self.seeds.text()), factors, epochs)
