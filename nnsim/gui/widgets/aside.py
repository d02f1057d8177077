"""A view with a plot on the left, and its controls and numbers in a column on the right."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFormLayout, QHBoxLayout, QSizePolicy, QVBoxLayout, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import area_of, px
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.hub import View

from .controls import Choice, named
from .painted import Paragraphs

WIDTH = 220
NARROW = 440  # pixels, below which the column goes under the plot


@guarded
class AsideView(View):
    def lay_out(self, plot: QWidget) -> None:
        self.form, self.words = QFormLayout(), Paragraphs(f"{self.key}_words")
        self.form.setVerticalSpacing(3)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._aside, self._row = aside, row = QWidget(), QHBoxLayout()
        aside.setFont(theme.font(12))
        column = QVBoxLayout(aside)
        column.setContentsMargins(4, 2, 8, 2)
        column.addLayout(self.form)
        column.addWidget(self.words, 1)
        row.addWidget(plot, 1)
        row.addWidget(aside)
        self.body.addLayout(row)
        self.tools.addStretch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._place_aside()

    def restyle(self) -> None:
        self._place_aside()
        super().restyle()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(WIDTH), px(90))

    def _place_aside(self) -> None:
        under, ways = area_of(self).width() < NARROW, QHBoxLayout.Direction
        self._row.setDirection(ways.TopToBottom if under else ways.LeftToRight)
        self._aside.setFixedWidth(self.width() if under else px(WIDTH))
        self.words.setMinimumHeight(px(44) if under else 0)
        self.words.setVisible(not under or area_of(self).height() > 260)

    def choice(self, name: str, text: str, about: str, picked: Callable[[Any], object]) -> Choice:
        def pick(key: object) -> None:
            picked(key)
            self.refresh()

        result = named(Choice(about, pick), name, text)
        result.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.form.addRow(text, result)
        return result
