"""The part of the status line that shows long work, and stops it."""

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QHBoxLayout, QProgressBar, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.job import LongJob
from nnsim.gui.widgets.controls import announce, button, label, named
from nnsim.language import tr

DELAY_MS = 250  # before it comes or goes, so that neither short work nor a short rest flickers


class JobBar(QWidget):
    def __init__(self, height: int) -> None:
        super().__init__()
        self._jobs: list[LongJob] = []
        self.title, self.bar = named(label(colour=theme.MUTED), "job"), QProgressBar()
        self.bar.setTextVisible(False)
        self.bar.setFixedSize(90, 8)
        self.bar.setAccessibleName(tr("Progress"))
        self.button = named(button(tr("Stop"), tr("Stop this work (Esc)"), self.stop), "stop_job")
        for part in (self.title, self.button):
            part.setFont(theme.font(theme.SMALL))
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 4, 0)
        for each in (self.title, self.bar, self.button):
            line.addWidget(each)
        self.setFixedHeight(height)
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._come_or_go)
        self.hide()

    def watch(self, job: LongJob) -> None:
        """Of two that are busy, it shows the one that it was given last."""
        self._jobs.insert(0, job)
        job.changed.connect(self._follow)

    @property
    def _job(self) -> LongJob | None:
        return next((job for job in self._jobs if job.busy and job.title), None)

    def stop(self) -> bool:
        """Whether there was anything on show to stop."""
        if self.isHidden() or (job := self._job) is None:
            return False
        job.stop()
        self._come_or_go()
        return True

    def _follow(self) -> None:
        if (job := self._job) is not None:
            self.title.setText(job.title)
            self.bar.setRange(0, 100 if job.share else 0)  # without a range, it only shows life
            self.bar.setValue(round(100 * job.share))
        # A rest between two slices of work neither hides it nor puts off its coming.
        if job is not None and not self.isHidden():
            self._timer.stop()
        elif (job is not None or not self.isHidden()) and not self._timer.isActive():
            self._timer.start()

    def _come_or_go(self) -> None:
        self.setVisible(self._job is not None)
        if self._job is not None:
            announce(self, self.title.text())
