"""The toolbar's controls for training a layered network: the rule, η and Auto."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QToolButton, QWidget

from nnsim.core.learning.rules import RULES
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.base.player import Player
from nnsim.gui.training.rate_control import RateControl
from nnsim.gui.widgets.controls import Choice, light, tip
from nnsim.language import tr
from nnsim.project.edits import automatic, settings_edits
from nnsim.project.viewmodels.automatic import notice


@guarded
class AutoButton(QToolButton):
    """Lit while nnsim chooses all the main settings. It tells of each change that it makes."""

    def __init__(self, hub: Hub, player: Player) -> None:
        super().__init__()
        self.setCheckable(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._hub, self._player = hub, player
        self._told, self._speed = hub.session.followed, player.speed
        self.setObjectName("automatic")
        self.setText(tr("Auto"))
        about = tr(
            "While Auto is lit, the rule, η, batch size, loss, output activation and speed follow "
            "the network and the data. One that you set by hand stays as you set it, until you "
            "press Auto again."
        )
        self.setToolTip(tip(about))
        self.setAccessibleDescription(about)
        self.clicked.connect(self._switch)
        self.toggled.connect(self.restyle)

    def showEvent(self, event: QShowEvent) -> None:
        self.restyle()  # the toolbar has made it flat, so that it would pass for a label

    def restyle(self) -> None:
        light(self, self.isChecked())

    def _switch(self, on: bool) -> None:
        self._player.set_speed(None if on else self._player.speed)
        self._hub.apply(tr("Auto on") if on else tr("Auto off"), automatic.switch, on)
        self.present()

    def present(self) -> None:
        followed, speed = self._hub.session.followed, self._player.speed
        settings_follow = self._hub.document.automatic >= automatic.MAIN
        self.setChecked(settings_follow and self._player.speed_by_hand is None)
        is_news, self._told = followed is not self._told, followed
        new_speed, self._speed = None if speed == self._speed else speed, speed
        if is_news and followed and (text := notice(followed, new_speed)):
            self._hub.told.emit(text)


def controls(hub: Hub, player: Player) -> tuple[dict[str, QWidget], Callable[[], None]]:
    formulas = "\n".join(f"{rule.label}: {rule.formula}" for rule in RULES.values())
    rule = Choice(
        formulas,
        lambda name: hub.apply(tr("Change the rule"), settings_edits.set_training, rule=name),
    )
    rule.setObjectName("rule")
    rate, auto = RateControl(hub, settings_edits.set_training), AutoButton(hub, player)

    def present() -> None:
        rule.present({name: each.label for name, each in RULES.items()}, hub.document.training.rule)
        rate.present()
        auto.present()

    return {tr("Rule"): rule, tr("Learning rate η"): rate, "": auto}, present
