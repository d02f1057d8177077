"""A dialog's work in the background, and the line that says how it went."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QProgressBar, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.base.job import Job, Progress
from nnsim.gui.widgets.controls import column, label, recolour, say


class ProgressLine(QWidget):
    def __init__(self, dialog: QDialog, name: str, done: Callable[[Any], object]) -> None:
        super().__init__(dialog)
        self._message, self._bar, self._job = label(wrap=True), QProgressBar(), Job(self)
        self._message.setObjectName(name)
        column(self, self._message, self._bar)
        self._job.progressed.connect(lambda share: self._bar.setValue(round(100 * share)))
        self._job.failed.connect(self.refuse)
        self._job.done.connect(done)
        dialog.finished.connect(self._job.cancel)
        self.tell("")

    def start(self, work: Callable[[Progress], Any]) -> None:
        self._bar.show()
        self._job.start(work, wait=0.3)

    def tell(self, text: str, colour: QColor = theme.INK) -> None:
        recolour(self._message, colour)
        say(self._message, text)
        self._bar.hide()

    def refuse(self, reason: str) -> None:
        self.tell(reason, theme.BAD)

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except NnsimError as error:
            self.refuse(str(error))
