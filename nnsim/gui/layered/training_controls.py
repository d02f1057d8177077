"""The toolbar's controls for training a layered network, and the speeds that it starts at."""

from collections.abc import Callable
from math import inf

from PySide6.QtWidgets import QWidget

from nnsim.core.learning.rules import RULES
from nnsim.gui.base.hub import Hub
from nnsim.gui.base.player import SPEEDS, USUAL_SPEED
from nnsim.gui.widgets.controls import Choice, Field
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits import settings_edits
from nnsim.text.notation import exact
from nnsim.text.typed_numbers import parse_number


def controls(hub: Hub) -> tuple[dict[str, QWidget], Callable[[], None]]:
    def set_rate(text: str) -> None:
        hub.session.apply(
            tr("Set η"), settings_edits.set_training, learning_rate=parse_number(text)
        )

    formulas = "\n".join(f"{rule.label}: {rule.formula}" for rule in RULES.values())
    rule = Choice(
        formulas,
        lambda name: hub.apply(tr("Change the rule"), settings_edits.set_training, rule=name),
    )
    rule.setObjectName("rule")
    rate = Field(hub, tr("The learning rate η scales every change to a weight."), set_rate)
    rate.setObjectName("learning_rate")
    rate.setFixedWidth(70)

    def present() -> None:
        training = hub.document.training
        rule.present({name: each.label for name, each in RULES.items()}, training.rule)
        rate.present(exact(training.learning_rate))

    return {tr("Rule"): rule, tr("Learning rate η"): rate}, present


def example_speed(document: Document) -> float:
    return inf if document.data.image else USUAL_SPEED  # pictures take long to learn


def lesson_speed(document: Document) -> float:
    """Slow enough to watch, but so that no task means minutes of waiting."""
    state = document.state
    if state.data.image:
        return inf
    epochs_a_second = 10 if state.rule.gradient else 1
    if state.network.depth > 1:
        epochs_a_second = 30
    wanted = max(USUAL_SPEED, epochs_a_second * state.batches.per_epoch)
    return max(speed for speed in SPEEDS if speed <= wanted)
