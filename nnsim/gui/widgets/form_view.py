"""A page of the side panel."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFormLayout, QFrame, QPushButton, QScrollArea, QSizePolicy, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import AnyHub, AnyView

from .controls import Choice, Field, fill, named, tip


class FormView(AnyView):
    """A form, which scrolls in a window that is too low for it."""

    def __init__(self, hub: AnyHub) -> None:
        super().__init__(hub)
        sheet, scroll = QWidget(), QScrollArea()
        fill(sheet, theme.PAPER)
        sheet.setFont(theme.font(12))
        self.form = QFormLayout(sheet)
        self.form.setContentsMargins(8, 4, 8, 4)
        self.form.setHorizontalSpacing(3)
        self.form.setVerticalSpacing(4)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        scroll.setWidget(sheet)
        scroll.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        scroll.setWidgetResizable(True)
        scroll.setFrameShape(QFrame.Shape.NoFrame)
        scroll.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.body.addWidget(scroll)
        self._shown: object = None

    def facts(self) -> object:
        """What the page shows. Most changes leave it alone, and then it does no work."""
        raise NotImplementedError

    def present(self) -> None:
        raise NotImplementedError

    def restyle(self) -> None:
        self._shown = None
        super().restyle()

    def refresh(self) -> None:
        if (facts := (self.facts(), self.hub.session.restraint)) != self._shown:
            self._shown = facts
            self.present()

    def field(self, name: str, text: str, about: str, commit: Callable[[str], object]) -> Field:
        result = Field(self.hub, about, commit)
        self._add(name, text, result)
        return result

    def choice(self, name: str, text: str, about: str, picked: Callable[[Any], object]) -> Choice:
        result = Choice(about, picked)
        self._add(name, text, result)
        return result

    def push_button(self, name: str, text: str, about: str, act: Callable[[], None]) -> QWidget:
        push = QPushButton(text)
        push.setObjectName(name)
        push.setToolTip(tip(about))
        push.clicked.connect(lambda: act())
        self.form.addRow(push)
        return push

    def _add(self, name: str, text: str, control: QWidget) -> None:
        named(control, name, text)
        control.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.form.addRow(text, control)
