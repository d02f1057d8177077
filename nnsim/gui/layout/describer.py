"""Gives each plot its text description, once things have held still, so at no cost per frame."""

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QApplication, QWidget

from nnsim.gui.base.hub import AnyView

from .bench import Bench

STILL_MS = 250


def plots_in(view: AnyView) -> list[QWidget]:
    return [each for each in view.findChildren(QWidget) if each.property("plot")]


class Describer(QObject):
    def __init__(self, bench: Bench) -> None:
        super().__init__(bench)
        self._bench = bench
        self._timer = QTimer(self, singleShot=True, interval=STILL_MS)
        self._timer.timeout.connect(self._describe)
        bench.hub.changed.connect(self._timer.start)
        bench.arranged.connect(self._timer.start)
        app = QApplication.instance()
        assert isinstance(app, QApplication)
        app.focusChanged.connect(self._follow_focus)

    def stop(self) -> None:
        self._timer.blockSignals(True)
        self._timer.stop()

    def _follow_focus(self, _: QWidget | None, new: QWidget | None) -> None:
        """A screen reader speaks on arrival, which may be during a run or after a view's tool."""
        if new is not None and new.property("plot") and self._bench.isAncestorOf(new):
            self._describe(new)

    def _describe(self, only: QWidget | None = None) -> None:
        for view in self._bench.views_on_show():
            if view.isVisible() and (only is None or view.isAncestorOf(only)):
                view.setAccessibleDescription(text := view.describe())
                for plot in plots_in(view):
                    plot.setAccessibleDescription(text)
