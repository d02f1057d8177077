"""A dialog's work in the background, and the line that says how it went."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QDialog, QHBoxLayout, QProgressBar, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.base.job import Job, Progress
from nnsim.gui.widgets.controls import announce, button, label, named, recolour, row, say
from nnsim.language import tr


class ProgressLine(QWidget):
    def __init__(self, dialog: QDialog, name: str, done: Callable[[Any], object]) -> None:
        super().__init__(dialog)
        self._message, self._bar, self.job = label(wrap=True), QProgressBar(), Job(self)
        self._message.setObjectName(name)
        self._bar.setAccessibleName(tr("Progress"))
        self._bar.setFixedWidth(160)
        self._title = label(colour=theme.MUTED)
        stop = named(button(tr("Stop"), tr("Stop this work"), self.stop), f"{name}_stop")
        self._work = row(self._title, self._bar, stop)
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self._message, 1)
        line.addWidget(self._work)
        self.job.progressed.connect(lambda share: self._bar.setValue(round(100 * share)))
        self.job.failed.connect(self.refuse)
        self.job.done.connect(self._work.hide)
        self.job.done.connect(done)
        dialog.finished.connect(self.job.cancel)
        self.tell("")

    def start(self, work: Callable[[Progress], Any], title: str = "") -> None:
        say(self._title, title)
        self._bar.setValue(0)
        self._work.show()
        self.job.start(work, wait=0.3)

    def stop(self) -> None:
        self.job.cancel()
        self.job.failed.emit(tr("Stopped."))

    def tell(self, text: str, colour: QColor = theme.INK) -> None:
        recolour(self._message, colour)
        say(self._message, text)
        self._work.setVisible(self.job.busy)

    def refuse(self, reason: str) -> None:
        self.tell(reason, theme.BAD)
        announce(self._message, reason)

    @contextmanager
    def showing_refusals(self) -> Iterator[None]:
        try:
            yield
        except NnsimError as error:
            self.refuse(str(error))
