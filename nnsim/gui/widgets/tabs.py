"""A row of tabs. Those that do not fit go into a menu."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtWidgets import QHBoxLayout, QMenu, QTabBar, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.painting import text_width
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base import spots
from nnsim.gui.base.spots import Spot
from nnsim.language import tr

from .controls import add_item, button, pop_up

GAP, MORE = 11, 22  # pixels: after a tab, and for the menu's button


class Tabs(QTabBar):
    """`row` holds it and the menu's button. Only the user's choices emit `currentChanged`."""

    def __init__(self, name: str, padding: str = "5px 0 4px") -> None:
        super().__init__()
        self._padding = padding
        self.setAccessibleName(name)
        self.setFont(theme.font(12, bold=True))
        self.setDrawBase(False)
        self.setExpanding(False)
        self.setUsesScrollButtons(False)
        self.more = button("▾", tr("More tabs"), self._offer)
        self.more.setAutoRaise(True)
        self.more.setFixedWidth(MORE - 2)
        self.more.hide()
        self.more.setFont(theme.font())
        # A parent of its own, since the style sheet cuts that off from changes of font.
        self.row = QWidget()
        layout = QHBoxLayout(self.row)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self)
        layout.addWidget(self.more)
        self._titles: list[str] = []
        self.restyle()

    def restyle(self) -> None:
        ink, muted, line = (colour.name() for colour in (theme.INK, theme.MUTED, theme.POSITIVE))
        self.more.setStyleSheet(f"QToolButton {{ color: {ink}; }}")
        self.setStyleSheet(f"""
            QTabBar::tab {{ padding: {self._padding}; margin-right: {px(GAP)}px; color: {muted};
                border: none; border-bottom: {px(2)}px solid transparent; }}
            QTabBar::tab:selected {{ color: {ink}; border-color: {line}; }}
            QTabBar::tab:hover {{ color: {ink}; }}
            QTabBar::tab:only-one {{ border-color: transparent; }}
        """)

    def present(self, titles: Sequence[str], current: int) -> None:
        with QSignalBlocker(self):
            if list(titles) != self._titles:
                self._titles = list(titles)
                while self.count():
                    self.removeTab(0)
                for title in titles:
                    self.addTab(title)
                self.setFocusPolicy(
                    Qt.FocusPolicy.TabFocus if len(titles) > 1 else Qt.FocusPolicy.NoFocus
                )
            self._show([current, *filter(self.isTabVisible, range(self.count()))], current)

    def _width(self, index: int) -> float:
        return text_width(self._titles[index], 12, bold=True) + GAP

    def full_width(self) -> float:
        return sum(map(self._width, range(self.count())))

    def width_but_one(self) -> float:
        """With the last tab in the menu."""
        return self.full_width() - max(0, self._width(self.count() - 1) - MORE)

    def least_width(self) -> float:
        return self._width(self.currentIndex()) + (MORE if self.count() > 1 else 0)

    def fit_into(self, width: float) -> None:
        """Show the tab in front, and as many of the first ones as fit."""
        current, shown = self.currentIndex(), list(range(self.count()))
        if self.full_width() > width:
            while len(shown) > 1 and sum(map(self._width, shown)) + MORE > width:
                shown.pop(-2 if shown[-1] == current else -1)
        self._show(shown, current)
        self.more.setVisible(len(shown) < self.count())

    def _show(self, shown: list[int], current: int) -> None:
        changed = [k for k in range(self.count()) if self.isTabVisible(k) != (k in shown)]
        with QSignalBlocker(self):
            for index in changed:
                self.setTabVisible(index, index in shown)
            self.setCurrentIndex(current)
        if changed:
            self.setElideMode(Qt.TextElideMode.ElideNone)  # Qt lays the tabs out only if prodded

    def spot(self, index: int | None) -> Spot:
        """A tab, or the menu that holds it. For one that is not offered, the whole row."""
        if index is None:
            return spots.whole(self.row)
        if not self.isTabVisible(index):
            return spots.whole(self.more)
        rect = self.tabRect(index).adjusted(-px(4), 0, px(4 - GAP), 0)
        window = self.window()  # since the light is wider than the tab
        return spots.part(window, rect.translated(self.mapTo(window, QPoint())))

    def turn(self, by: int) -> None:
        self.currentChanged.emit((self.currentIndex() + by) % self.count())

    def _offer(self) -> None:
        def items(menu: QMenu) -> None:
            for index, title in enumerate(self._titles):
                chosen = partial(self.currentChanged.emit, index)
                add_item(menu, title, chosen, index == self.currentIndex())

        pop_up(self.more, self.more.rect().bottomLeft(), items)
