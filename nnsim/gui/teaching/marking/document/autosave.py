"""A draft of the marking, with whatever is being typed, for after a crash."""

from collections.abc import Callable
from time import perf_counter

from PySide6.QtCore import QObject, QTimer

from nnsim.core.errors import NnsimError
from nnsim.gui.base.drafts import DELAY_MS, MARKINGS, Draft, Origin
from nnsim.gui.base.job import Job, Progress
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.language import tr
from nnsim.teaching.marking.document.saving import write_marking

REST = 5  # large hand-ins take long to write, and the next autosave waits this many times as long


class Autosave(QObject):
    """`origin` gives None while nothing is unsaved. A recovered `draft` goes on being used."""

    def __init__(
        self, desk: Desk, origin: Callable[[], Origin | None], draft: Draft | None
    ) -> None:
        super().__init__(desk)
        self._desk, self._origin, self._draft = desk, origin, draft or MARKINGS.new_draft()
        if draft is not None:
            draft.take_over()
        self._warned = False
        self._timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._timer.timeout.connect(self._write)
        self._job = Job(self, writes=True)
        self._job.done.connect(self._written)
        self._job.failed.connect(self._warn)
        desk.changed.connect(self.follow)
        desk.typed.connect(self.follow)

    @property
    def is_behind(self) -> bool:
        return self._timer.isActive() or self._job.busy

    def follow(self) -> None:
        if self._origin() is None:
            self.discard()
        elif not self._timer.isActive():
            self._timer.start()

    def _write(self) -> None:
        if self._job.busy:
            self._timer.start()
            return
        book, origin, draft = self._desk.as_typed, self._origin(), self._draft

        def write(progress: Progress) -> float:
            started = perf_counter()
            try:
                draft.prepare(origin or Origin())
            except OSError as error:
                raise NnsimError(str(error)) from error
            write_marking(book, draft.path)
            return perf_counter() - started

        self._job.start(write)

    def _written(self, seconds: float) -> None:
        self._timer.setInterval(max(DELAY_MS, round(1000 * REST * seconds)))
        self._warned = False

    def _warn(self, error: str) -> None:
        if not self._warned:
            text = tr("Autosave is not working, so save often. {error}", error=error)
            self._desk.refused.emit(text)
        self._warned = True

    def discard(self) -> None:
        self._timer.stop()
        self._job.shut_down()
        self._draft.discard()
