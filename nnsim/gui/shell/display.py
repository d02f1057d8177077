"""Suiting a window to where it is used: its theme, its size, a projector, and its layout."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu

from nnsim.gui.appearance import looks, theme, zoom
from nnsim.gui.base.keys import Key, Keys
from nnsim.gui.base.preferences import Preferences, keep
from nnsim.gui.layout.bench import Bench
from nnsim.gui.widgets.controls import add_item
from nnsim.language import tr

if TYPE_CHECKING:
    from .window import MainWindow

SIZE = (1366, 768)
THEMES = {"system": tr("System"), "light": tr("Light"), "dark": tr("Dark")}
SIZES = (100, 125, 150, 175, 200)  # per cent
SLIDE = (682, 512)  # what a presentation is laid out in, however large the screen

PRESENTING = Keys(
    tr("In a presentation"),
    Key("PgDown", tr("Show the next page"), lambda window: window.bench.turn(1)),
    Key("PgUp", tr("Show the page before"), lambda window: window.bench.turn(-1)),
)


class Display(QObject):
    def __init__(self, window: MainWindow) -> None:
        super().__init__(window)
        self._window = window
        self.theme, self.size, self.dark_pictures = "light", 100, False
        self.presenting = False
        self._system = QGuiApplication.styleHints().colorScheme()
        self._kept: Preferences | None = None  # None for a window that is only pictured
        self._shares: dict[str, list[int]] = {}  # by the kind of bench
        self._before = QByteArray()  # the geometry that a presentation took the place of
        self.placed = False  # as it was last time
        self._refit = QTimer(self, singleShot=True, interval=0)
        self._refit.timeout.connect(self._apply)
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        # Shortcuts, so that a presenter's clicker works wherever the focus is.
        self._clicker = [
            QShortcut(QKeySequence(key.keys), window, partial(key.act, window), enabled=False)
            for key in PRESENTING.keys
        ]

    def recall(self) -> None:
        self._kept = kept = Preferences()
        self.theme = kept.choice("view/theme", THEMES, "system")
        self.size = kept.choice("view/size", SIZES, 100)
        self.dark_pictures = kept.choice("view/dark_pictures", (False, True), False)
        self._apply()
        self.placed = self._window.restoreGeometry(kept.data("layout/window"))
        if not self.placed and self.size != 100:
            self._resize(*map(zoom.px, SIZE))
        self.welcome(self._window.bench)

    # The look

    def _apply(self) -> None:
        window, factor = self._window, self.size / 100
        if self.presenting:
            fitting = min(window.width() / SLIDE[0], window.height() / SLIDE[1])
            factor = max(1, int(20 * fitting) / 20)
        system = self.theme == "system" and self._system == Qt.ColorScheme.Dark
        looks.change(theme.Look(system or self.theme == "dark", factor, self.presenting))

    def _follow_system(self, scheme: Qt.ColorScheme) -> None:
        self._system = scheme
        if self._window.isVisible():
            self._apply()

    def set_theme(self, name: str) -> None:
        keep("view/theme", name)
        self.theme = name
        self._apply()

    def set_size(self, size: int) -> None:
        keep("view/size", str(size))
        window, grown = self._window, self._window.size() * (size / self.size)
        self.size = size
        self._apply()
        if not (window.isMaximized() or window.isFullScreen()):
            self._resize(grown.width(), grown.height())

    def _resize(self, width: int, height: int) -> None:
        """Within the screen."""
        window, free = self._window, self._window.screen().availableGeometry()
        edges = window.frameGeometry().size() - window.size()
        window.resize(
            min(width, free.width() - edges.width()), min(height, free.height() - edges.height())
        )
        frame = window.frameGeometry()
        window.move(
            max(free.left(), min(frame.left(), free.right() + 1 - frame.width())),
            max(free.top(), min(frame.top(), free.bottom() + 1 - frame.height())),
        )

    def _toggle_dark_pictures(self) -> None:
        self.dark_pictures = not self.dark_pictures
        keep("view/dark_pictures", str(self.dark_pictures))

    def theme_items(self, menu: QMenu) -> None:
        for name, text in THEMES.items():
            add_item(menu, text, partial(self.set_theme, name), name == self.theme)
        menu.addSeparator()
        text = tr("Export pictures in the theme on screen")
        add_item(menu, text, self._toggle_dark_pictures, self.dark_pictures)

    def size_items(self, menu: QMenu) -> None:
        for size in SIZES:
            chosen = partial(self.set_size, size)
            add_item(menu, f"{size}%", chosen, size == self.size, enabled=not self.presenting)

    # A presentation

    def toggle_presenting(self) -> None:
        window = self._window
        self.presenting = not self.presenting
        window.commands["present"].setChecked(self.presenting)
        for shortcut in self._clicker:
            shortcut.setEnabled(self.presenting)
        window.notes.set_aside(self.presenting)
        if self.presenting:
            self._before = self._geometry()
            window.setWindowState(window.windowState() | Qt.WindowState.WindowFullScreen)
            self._apply()
        else:
            self._apply()
            window.setWindowState(window.windowState() & ~Qt.WindowState.WindowFullScreen)

    def resized(self) -> None:
        if self.presenting:
            self._refit.start()

    # The layout

    def welcome(self, bench: Bench) -> None:
        key = f"layout/{bench.opens.__name__}"
        kept = self._kept and self._kept.lengths(key, len(bench.shares))
        if shares := self._shares.get(key) or kept:
            bench.share_out(shares)

    def see_off(self, bench: Bench) -> None:
        self._shares[f"layout/{bench.opens.__name__}"] = bench.shares

    def reset_layout(self) -> None:
        window = self._window
        for kind in Bench.__subclasses__():
            self._shares[f"layout/{kind.opens.__name__}"] = list(kind.usual_shares)
        window.bench.enlarge(None)
        self.welcome(window.bench)
        if not (window.isMaximized() or self.presenting):
            self._resize(*map(zoom.px, SIZE))

    def _geometry(self) -> QByteArray:
        """Empty for a window that is larger than its screen, which Qt would restore smaller."""
        window, free = self._window, self._window.screen().availableSize()
        fits = window.width() <= free.width() and window.height() < free.height()
        return window.saveGeometry() if fits or window.isMaximized() else QByteArray()

    def leave(self) -> None:
        self._refit.stop()
        if self._kept is None:
            return
        keep("layout/window", self._before if self.presenting else self._geometry())
        for key, shares in self._shares.items():
            keep(key, " ".join(map(str, shares)))
