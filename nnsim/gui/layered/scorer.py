"""Replaces estimated scores by exact ones, once the document has been left alone."""

from dataclasses import replace

from PySide6.QtCore import QObject, QTimer

from nnsim.gui.base.hub import Hub
from nnsim.gui.base.job import Job

QUIET_MS = 300


class BackgroundScorer(QObject):
    def __init__(self, hub: Hub) -> None:
        super().__init__(hub)
        self._hub, self._seen = hub, hub.document.state
        hub.session.hurry()
        self._timer, self._job = QTimer(self, singleShot=True, interval=QUIET_MS), Job(self)
        self._timer.timeout.connect(self._score)
        self._job.done.connect(hub.session.show_scored)
        hub.changed.connect(self._follow)

    def _follow(self) -> None:
        if (state := self._hub.document.state) is not self._seen:
            self._seen = state
            self.stop()
            if state.rough:
                self._timer.start()

    def _score(self) -> None:
        exact = replace(self._seen, rough=False)
        self._job.start(lambda _: exact.with_scores())

    def stop(self) -> None:
        self._timer.stop()
        self._job.cancel()

    def shut_down(self) -> None:
        self._timer.stop()
        self._job.shut_down()
