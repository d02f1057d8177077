"""The buttons that step and run, the speed, and the bench's own controls."""

from collections.abc import Mapping
from typing import cast

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QResizeEvent
from PySide6.QtWidgets import QComboBox, QLabel, QLayout, QSlider, QToolBar, QToolButton, QWidget

from nnsim.gui.appearance import icons, theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.player import SPEEDS
from nnsim.gui.layout.bench import Bench
from nnsim.gui.widgets.controls import label, light, tip
from nnsim.language import tr
from nnsim.project.viewmodels.automatic import pace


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
        self._aside = False
        for name in ("reset", "back", "phase", "step", "epoch", "run"):
            actions[name].setIcon(icons.transport(name))
            self.addAction(actions[name])
            self._tools[name] = cast(QToolButton, self.widgetForAction(actions[name]))
        light(self._tools["run"])  # it is the first thing to press

        self.speed, self._pace = QSlider(Qt.Orientation.Horizontal), label(colour=theme.MUTED)
        self.speed.setObjectName("speed")
        self.speed.setToolTip(
            tip(tr("How fast Run goes. Until you set it, it starts slowly and rises."))
        )
        self.speed.setRange(0, len(SPEEDS) - 1)
        self.speed.setPageStep(1)
        self.speed.valueChanged.connect(lambda index: player.set_speed(SPEEDS[index]))
        self._pace.setIndent(6)
        controls, self._present = bench.controls()
        self._session, self._hidden = bench.hub.session, tuple[str, ...]()
        self._named: list[tuple[str, QAction]] = []  # by the name under which a lesson hides it
        for name, text, control in [
            ("run", tr("Speed"), self.speed),
            ("run", "", self._pace),
            *(((x.focusProxy() or x).objectName(), text, x) for text, x in controls.items()),
        ]:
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

    def controls_named(self, name: str) -> list[QWidget]:
        widgets = map(self.widgetForAction, self.actions())
        named = [x for x in widgets if name and (x.focusProxy() or x).objectName() == name]
        return [x for x in ([self._tools[name]] if name in self._tools else named) if x.isVisible()]

    def restyle(self) -> None:
        self.setIconSize(QSize(px(16), px(16)))
        for name, tool in self._tools.items():
            paused = name == "run" and self._player.running
            tool.defaultAction().setIcon(icons.transport("pause" if paused else name))
        light(self._tools["run"])
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def set_aside(self, aside: bool) -> None:
        self._aside, self._fitted = aside, None
        self._fit()

    def _fit(self) -> None:
        """Drop the padding, then the captions, then the buttons' words, until it all fits."""
        shown = [action.isVisible() for action in self.actions()]
        if (now := (self.width(), theme.look, shown)) == self._fitted:
            return
        if self.parent() is not None:
            self.setVisible(any(shown) and not self._aside)  # a lesson may hide it all
        self._fitted, styles = now, Qt.ToolButtonStyle
        for squeeze in range(5):
            for name, tool in self._tools.items():
                bare = squeeze > (3 if name in ("step", "run") else 2)
                tool.setToolButtonStyle(
                    styles.ToolButtonIconOnly if bare else styles.ToolButtonTextBesideIcon
                )
                least = self._width_of_run() if name == "run" and not bare else 0
                tool.setMinimumSize(max(least, 0 if squeeze else px(78)), px(28))
            for caption, text in self._captions.items():
                last_word = text.rpartition(" ")[2]
                symbol = last_word if len(last_word) == 1 else ""  # the η of "Learning rate η"
                caption.setText(text if squeeze < 2 else symbol)
                caption.setContentsMargins(px(6 if squeeze else 16), 0, 6 if squeeze < 2 else 3, 0)
            for slider in self.findChildren(QSlider):
                slider.setFixedWidth(px((120, 100, 70, 60, 40)[squeeze]))
            self._pace.setFixedWidth(px(104) if squeeze < 2 else 0)
            for choice in self._choices:
                choice.setMaximumWidth(px((400, 400, 140, 140, 116)[squeeze]))
            cast(QLayout, self.layout()).invalidate()
            if self.sizeHint().width() <= self.width():
                break

    def _width_of_run(self) -> int:
        """Enough for either of its words, so that nothing moves when it is pressed."""
        tool = self._tools["run"]
        words = [text.replace("&", "") for text in (tr("&Run"), tr("&Pause"))]
        now, *either = map(tool.fontMetrics().horizontalAdvance, [tool.text(), *words])
        return tool.sizeHint().width() - now + max(either) + 2

    def refresh(self) -> None:
        speed = self._player.speed
        self._present()
        hidden = self._session.restraint.hidden + (("automatic",) if self._session.lesson else ())
        if hidden != self._hidden:
            self._hidden = hidden
            for name, action in self._named:
                action.setVisible(name not in hidden)
        if (text := pace(speed)) != self._pace.text():
            with QSignalBlocker(self.speed):  # or it would count as set by hand
                self.speed.setValue(SPEEDS.index(speed))
            self._pace.setText(text)
            self.speed.setAccessibleDescription(text)
