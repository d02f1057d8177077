"""The toolbar's controls for training a layered network: the rule, η and Auto."""

from collections.abc import Callable
from math import log

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QSizePolicy, QSlider, QToolButton, QVBoxLayout, QWidget

from nnsim.core.learning.rules import RULES
from nnsim.gui.appearance import theme
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import Hub
from nnsim.gui.base.player import Player
from nnsim.gui.widgets.controls import Choice, Field, label, light, named, tip
from nnsim.language import tr
from nnsim.project.edits import automatic, settings_edits
from nnsim.project.viewmodels.automatic import notice
from nnsim.text.notation import number
from nnsim.text.precision import editable
from nnsim.text.typed_numbers import parse_number

# Round values that are about evenly spaced on a logarithmic scale.
RATES = [*(float(f"{m}e{e}") for e in range(-4, 1) for m in (1, 1.5, 2, 3, 5, 7)), 10.0]


class RateControl(QWidget):
    """η on a slider, and in a field for any other value. Under it is what a schedule has left."""

    def __init__(self, hub: Hub) -> None:
        super().__init__()
        self._hub, self._drag = hub, object()
        about = tr("The learning rate η scales every change to a weight.")
        self.field = named(Field(hub, about, self._typed), "learning_rate", tr("Learning rate η"))
        self.field.setFixedWidth(62)
        self.slider = QSlider(Qt.Orientation.Horizontal)
        self.slider.setRange(0, len(RATES) - 1)
        self.slider.setPageStep(3)
        named(self.slider, "learning_rate_slider", tr("Learning rate η"))
        self.slider.setToolTip(tip(tr("η, from 0.0001 to 10. It can be changed during a run.")))
        self.slider.valueChanged.connect(self._slid)
        self.slider.sliderPressed.connect(self._grip)
        self.slider.sliderReleased.connect(lambda: hub.held.emit(False))
        self.setFocusProxy(self.field)
        self.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Preferred)
        row = QHBoxLayout(self)
        row.setContentsMargins(0, 0, 0, 0)
        self.now = named(label(colour=theme.MUTED), "learning_rate_now")
        self.now.setFont(theme.font(theme.SMALL))
        self.now.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.now.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.now.setToolTip(
            tip(tr("The η of the next step. The field has η₀, before the schedule."))
        )
        self.now.hide()
        row.addLayout(column := QVBoxLayout())
        column.setSpacing(0)
        column.addWidget(self.slider)
        column.addWidget(self.now)
        row.addWidget(self.field)

    def _typed(self, text: str) -> None:
        rate = parse_number(text)
        self._hub.session.apply(tr("Set η"), settings_edits.set_training, learning_rate=rate)

    def _grip(self) -> None:
        self._drag = object()
        self._hub.held.emit(True)

    def _slid(self, index: int) -> None:
        drag = self._drag if self.slider.isSliderDown() else None
        edit = settings_edits.set_training
        if not self._hub.apply(tr("Set η"), edit, learning_rate=RATES[index], gesture=drag):
            self.present()

    def present(self) -> None:
        rate = self._hub.document.training.learning_rate
        self.field.present(text := editable(rate))
        nearest = min(range(len(RATES)), key=lambda k: abs(log(RATES[k]) - log(rate)))
        if nearest != self.slider.value():
            with QSignalBlocker(self.slider):
                self.slider.setValue(nearest)
        self.slider.setAccessibleDescription(text)
        state = self._hub.document.state
        if state.training.has_schedule or self.now.text():
            now = tr("now {rate}", rate=number(state.rate, 2))
            self.now.setText(now if state.training.has_schedule else "")
            self.now.setVisible(state.training.has_schedule)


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
    rate, auto = RateControl(hub), AutoButton(hub, player)

    def present() -> None:
        rule.present({name: each.label for name, each in RULES.items()}, hub.document.training.rule)
        rate.present()
        auto.present()

    return {tr("Rule"): rule, tr("Learning rate η"): rate, "": auto}, present
