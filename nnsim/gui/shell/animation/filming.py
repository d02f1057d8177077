"""Takes the window through the steps of a run, and draws a frame at each.

It is the user's own window, so that each view is drawn as they have set it up.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QRect, QRectF, Qt
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication, QWidget

from nnsim.core.errors import NnsimError, refusal
from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import LEFT, RIGHT, text_width, write
from nnsim.gui.base.hub import BaseView
from nnsim.gui.base.job import Job
from nnsim.gui.layout.bench import Bench
from nnsim.gui.shell.status import Status
from nnsim.gui.widgets import snapshot
from nnsim.project.documents.trained import TrainedDocument
from nnsim.project.exports.animation.gif import Frames, write_gif
from nnsim.project.exports.animation.plan import Choices, Plan
from nnsim.project.exports.animation.run import caption

from .steadying import fits_each_step, steadied

CAPTION, MARGIN = 26, 10  # pixels, at the size on screen
FILMING_SHARE = 0.85  # of the whole export; the rest is writing the file
WAIT_MS = 5
REPLAY_SHARE = 0.3  # of the filming, for a run that has just been opened


def settle_layouts() -> None:
    for _ in range(3):  # each pass settles one level of nested layouts
        QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


class Film:
    """Of one of the bench's `pictures`, or of its window."""

    def __init__(self, bench: Bench, subject: QWidget, choices: Choices, run: range) -> None:
        self._bench, self._subject = bench, subject
        self._strip = 0 if subject.isWindow() else zoom.px(CAPTION)
        width, height = bench.area_to_picture(subject).size().toTuple()
        self._shape = width, height + self._strip
        self.plan: Plan = choices.plan(run, self._shape)
        self.frames = Frames(self.plan.size)
        self._views = list(filter(subject.isAncestorOf, bench.views_on_show()))
        self._failure, self._opened = "", bench.hub.session.opened

    def shoot(self) -> Generator[float, None, None]:
        """Gives its progress, and needs the event loop to run between one and the next.

        However it ends, the work is put back as it was.
        """
        bench, steps = self._bench, self.plan.steps
        bench.player.pause()
        for status in self._subject.findChildren(Status):
            status.forget_notice()
        with ExitStack() as afterwards:
            afterwards.enter_context(steadied(bench))
            afterwards.enter_context(bench.keeping_its_views())
            afterwards.enter_context(bench.hub.session.touring())
            afterwards.callback(bench.player.pause)  # it may be on its way to a step
            for job in bench.findChildren(Job):
                job.failed.connect(self._fail)
                afterwards.callback(job.failed.disconnect, self._fail)
            begun = REPLAY_SHARE if (total := self._unreplayed) else 0
            while left := self._unreplayed:
                yield self._checked(begun * (1 - left / total))
            visits = [(step, False) for step in self._rehearsal] + [(step, True) for step in steps]
            for k, (step, is_drawn) in enumerate(visits):
                for _ in self._visit(step, is_drawn):
                    yield self._checked(begun + (1 - begun) * k / len(visits))

    def save(self, path: Path, progress: Callable[[float], object]) -> None:
        """What `shoot` drew. Any thread may do this."""

        def report(share: float) -> None:
            progress(FILMING_SHARE + (1 - FILMING_SHARE) * share)

        write_gif(path, self.frames, self.plan, report)

    @property
    def is_waiting(self) -> bool:
        """For work in the background, which asking again at once would only slow down."""
        in_a_job = any(job.busy for job in self._bench.findChildren(Job))
        return in_a_job or (self._is_unfinished and not self._bench.player.is_catching_up)

    @property
    def _is_unfinished(self) -> bool:
        shows_a_bar = any(status.jobs.isVisible() for status in self._subject.findChildren(Status))
        return shows_a_bar or self._bench.is_filling_in

    @property
    def _unreplayed(self) -> int:
        document = self._bench.hub.document
        return document.timeline.unreplayed if isinstance(document, TrainedDocument) else 0

    def _fail(self, reason: str) -> None:
        self._failure = reason

    def _checked(self, share: float) -> float:
        if self._bench.hub.session.opened is not self._opened:
            raise refusal("Other work was opened, so the animation was not finished.")
        if self._failure:
            raise NnsimError(self._failure)
        return FILMING_SHARE * share

    @property
    def _rehearsal(self) -> list[int]:
        """Steps to go through first, so that sizes settle. They end where filming begins."""
        return self.plan.steps[::-1] if any(map(fits_each_step, self._views)) else []

    def _visit(self, step: int, is_drawn: bool) -> Iterator[None]:
        self._bench.player.seek(step)
        yield
        while self._bench.player.is_catching_up:
            yield
        for view in self._views:  # an earlier step may have had nothing for it to show
            if not (view.isVisible() or view.lacks(self._bench.hub.document)):
                self._bench.bring_forward(view.key)
        while is_drawn:
            image = None if self._is_unfinished else self._draw()
            if image is not None and not self._is_unfinished:  # painting may ask for more
                self.frames.add(np.frombuffer(image.constBits(), np.uint32))
                return
            yield

    def _draw(self) -> QImage:
        settle_layouts()
        image = QImage(*self.plan.size, QImage.Format.Format_RGB32)
        image.fill(theme.PAPER)
        subject, (width, height) = self._subject, self._shape
        area = self._bench.area_to_picture(subject)
        room = QRect(0, 0, width, height - self._strip)
        scale = image.width() / width
        with QPainter(image) as painter:
            if subject.isVisible():
                # An edit in the run may have changed the layout.
                fitting = min(1, room.width() / area.width(), room.height() / area.height())
                painter.drawImage(0, 0, snapshot.image_of(subject, area, scale * fitting))
            painter.scale(scale * theme.look.zoom, scale * theme.look.zoom)
            if self._strip:
                self._write_caption(
                    painter, QRectF(zoom.point(room.topLeft()), zoom.point(room.bottomRight()))
                )
        return image

    def _write_caption(self, painter: QPainter, above: QRectF) -> None:
        document, subject = self._bench.hub.document, self._subject
        y, words = above.bottom() + CAPTION / 2, caption(document)
        write(painter, MARGIN, y, words, align=LEFT, bold=True)
        if not isinstance(subject, BaseView):
            return
        if text_width(words + subject.title, bold=True) + 4 * MARGIN < above.width():
            write(
                painter, above.right() - MARGIN, y, subject.title, align=RIGHT, colour=theme.MUTED
            )
        if not subject.isVisible():  # at this step the network was of another shape
            painter.setFont(theme.font())
            painter.setPen(theme.MUTED)
            centred = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
            painter.drawText(
                above.adjusted(MARGIN, 0, -MARGIN, 0), centred, subject.lacks(document)
            )
