"""macOS hands a double-clicked file to the running application, and not as an argument."""

from pathlib import Path

from PySide6.QtCore import QEvent, QTimer
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from nnsim.gui.base.guard import guarded

from .window import MainWindow


@guarded
class Application(QApplication):
    """A filter would do too, but it would put Python in the way of every widget's events."""

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent) and event.file():
            self._open(Path(event.file()))
            return True
        return super().event(event)

    def _open(self, path: Path) -> None:
        if dialog := self.activeModalWidget():
            # A question about the open work is answered first.
            dialog.destroyed.connect(lambda: QTimer.singleShot(0, self, lambda: self._open(path)))
        elif window := main_window():
            window.workspace.finish_typing()
            window.files.open(path)


def main_window() -> MainWindow | None:
    windows = (each for each in QApplication.topLevelWidgets() if isinstance(each, MainWindow))
    return next((window for window in windows if window.isVisible()), None)
