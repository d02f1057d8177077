"""The buttons that step and run, the speed, and the bench's own controls."""

from collections.abc import Mapping
from math import inf
from typing import cast

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QSlider, QToolBar, QToolButton

from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.player import SPEEDS
from nnsim.gui.layout.bench import Bench
from nnsim.gui.widgets.controls import label, tip
from nnsim.language import tr
from nnsim.text.notation import counted


@guarded
class Toolbar(QToolBar):
    def __init__(self, bench: Bench, actions: Mapping[str, QAction]) -> None:
        super().__init__(tr("Training"))
        self._player = player = bench.player
        self.setMovable(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.PreventContextMenu)
        self.setIconSize(QSize(px(16), px(16)))
        self.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._tools: dict[str, QToolButton] = {}
        self._captions: dict[QLabel, str] = {}
        self._fitted: object = None
        for name in ("reset", "back", "phase", "step", "epoch", "run"):
            actions[name].setIcon(icons.transport(name))
            self.addAction(actions[name])
            self._tools[name] = cast(QToolButton, self.widgetForAction(actions[name]))

        self.speed, self._pace = QSlider(Qt.Orientation.Horizontal), label(colour=theme.MUTED)
        self.speed.setObjectName("speed")
        self.speed.setToolTip(tip(tr("How fast Run goes")))
        self.speed.setRange(0, len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.valueChanged.connect(lambda index: player.set_speed(SPEEDS[index]))
        self._pace.setIndent(6)
        controls, self._present = bench.controls()
        self._session, self._hidden = bench.hub.session, tuple[str, ...]()
        self._named: list[tuple[str, QAction]] = []  # by the name under which a lesson hides it
        for text, control in {tr("Speed"): self.speed, "": self._pace, **controls}.items():
            name = control.objectName() if text in controls else "run"
            if text:
                caption = label(text)
                self._captions[caption] = text
                caption.setBuddy(control)
                control.setAccessibleName(text)
                self._named.append((name, self.addWidget(caption)))
            self._named.append((name, self.addWidget(control)))
        self._choices = [x for x in controls.values() if isinstance(x, QComboBox)]
        for action in self.actions():
            action.visibleChanged.connect(self._fit)
        bench.hub.changed.connect(self.refresh)
        player.changed.connect(self.refresh)
        self.refresh()

    def restyle(self) -> None:
        self.setIconSize(QSize(px(16), px(16)))
        for name, tool in self._tools.items():
            paused = name == "run" and self._player.running
            tool.defaultAction().setIcon(icons.transport("pause" if paused else name))
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Drop the padding, then the captions, then the buttons' words, until it all fits."""
        shown = [action.isVisible() for action in self.actions()]
        if (now := (self.width(), theme.look, shown)) == self._fitted:
            return
        if self.parent() is not None:
            self.setVisible(any(shown))  # a lesson may hide it all
        self._fitted, styles = now, Qt.ToolButtonStyle
        for squeeze in range(5):
            for name, tool in self._tools.items():
                bare = squeeze > (3 if name in ("step", "run") else 2)
                tool.setToolButtonStyle(
                    styles.ToolButtonIconOnly if bare else styles.ToolButtonTextBesideIcon
                )
                least = 72 if name == "run" and not bare else 0  # wide enough for Pause
                tool.setMinimumSize(px(least if squeeze else 78), px(28))
            for caption, text in self._captions.items():
                last_word = text.rpartition(" ")[2]
                symbol = last_word if len(last_word) == 1 else ""  # the η of "Learning rate η"
                caption.setText(text if squeeze < 2 else symbol)
                caption.setContentsMargins(px(6 if squeeze else 16), 0, 6 if squeeze < 2 else 3, 0)
            self.speed.setFixedWidth(px((120, 90, 60, 60, 50)[squeeze]))
            self._pace.setFixedWidth(px(104) if squeeze < 2 else 0)
            for choice in self._choices:
                choice.setMaximumWidth(px((400, 400, 140, 140, 116)[squeeze]))
            cast(QLayout, self.layout()).invalidate()
            if self.sizeHint().width() <= self.width():
                break

    def refresh(self) -> None:
        speed = self._player.speed
        self._present()
        if (hidden := self._session.restraint.hidden) != self._hidden:
            self._hidden = hidden
            for name, action in self._named:
                action.setVisible(name not in hidden)
        self.speed.setValue(SPEEDS.index(speed))
        pace = tr("flat out") if speed == inf else f"{counted(int(speed), 'step')}/s"
        if pace != self._pace.text():
            self._pace.setText(pace)
            self.speed.setAccessibleDescription(pace)
