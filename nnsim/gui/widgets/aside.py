"""A view with a plot, and its controls and numbers beside it or under it."""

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
STRIP = 104  # the height of controls and numbers that are side by side under it


@guarded
class AsideView(View):
    def lay_out(self, plot: QWidget) -> None:
        self.form, self.words = QFormLayout(), Paragraphs(f"{self.key}_words")
        self.form.setVerticalSpacing(3)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        self._aside, self._row = aside, row = QWidget(), QHBoxLayout()
        aside.setFont(theme.font(12))
        self._column = column = QVBoxLayout(aside)
        column.setContentsMargins(6, 2, 8, 2)
        column.addLayout(self.form)
        column.addWidget(self.words, 1)
        row.addWidget(plot, 1)
        row.addWidget(aside)
        self.body.addLayout(row)
        self.tools.addStretch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.place_aside()

    def restyle(self) -> None:
        self.place_aside()
        super().restyle()

    def minimumSizeHint(self) -> QSize:
        return QSize(px(WIDTH), px(90))

    def place_aside(self) -> None:
        """Wherever it leaves the larger square for the plot."""
        (width, height), ways = area_of(self).size().toTuple(), QHBoxLayout.Direction
        narrow = width < NARROW
        in_a_strip = not narrow and min(width, height - STRIP) > min(width - WIDTH, height)
        under = narrow or in_a_strip
        self._row.setDirection(ways.TopToBottom if under else ways.LeftToRight)
        self._column.setDirection(ways.LeftToRight if in_a_strip else ways.TopToBottom)
        has_controls = any(map(self.form.isRowVisible, range(self.form.rowCount())))
        self._column.setStretch(0, 2 if in_a_strip and has_controls else 0)
        self._column.setStretch(1, 3)
        self._aside.setFixedWidth(self.width() if under else px(WIDTH))
        self.words.setMinimumHeight(px(STRIP - 10 if in_a_strip else 44) if under else 0)
        self.words.setVisible(not narrow or height > 260)

    def choice(self, name: str, text: str, about: str, picked: Callable[[Any], object]) -> Choice:
        def pick(key: object) -> None:
            picked(key)
            self.refresh()

        result = named(Choice(about, pick), name, text)
        result.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.form.addRow(text, result)
        return result
