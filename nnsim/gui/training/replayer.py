"""Replays steps: to reach a far one, and to redraw the curve of a run that was opened."""

from functools import partial
from time import perf_counter
from typing import Any

from PySide6.QtCore import QObject, QTimer, Signal

from nnsim.core.replay.base_segment import BaseSegment
from nnsim.gui.base.hub import AnyTrainedHub
from nnsim.language import tr
from nnsim.project.sessions.errands import share_done

from .worker import Worker

SLICE = 0.014  # seconds, on the UI thread


class Replayer(QObject):
    changed = Signal()

    def __init__(self, hub: AnyTrainedHub, worker: Worker) -> None:
        super().__init__(hub)
        self._hub, self._session, self._worker = hub, hub.session, worker
        self.wanted: int | None = None  # a step that it is on its way to
        self._origin = 0  # the steps that there were to go
        self._timer = QTimer(self, singleShot=True, interval=0)
        self._timer.timeout.connect(self._tick)
        hub.changed.connect(self.catch_up)
        self.catch_up()

    def seek(self, step: int) -> None:
        timeline = self._hub.document.timeline
        step = min(max(step, timeline.start), timeline.end)
        segment = timeline.segment_at(step)
        is_there = step == self._hub.document.state.step
        if is_there or (timeline.is_near(step) and not segment.costs.is_slow):
            self._session.seek(step)
        else:
            self.wanted, self._origin = step, segment.steps_to(step)
            self._timer.start()
            self.changed.emit()

    def progress_in_words(self) -> str:
        """For the status line; empty while there is nothing to replay."""
        timeline, wanted = self._hub.document.timeline, self.wanted
        if wanted is not None:
            left = wanted - timeline.segment_at(wanted).nearest(wanted).step
            return tr("replaying to step {wanted:,}: {left:,} to go", wanted=wanted, left=left)
        if left := timeline.unreplayed:
            return tr("redrawing the learning curve: {unreplayed:,} steps to go", unreplayed=left)
        return ""

    def stop(self) -> None:
        self.wanted = None
        self._timer.stop()

    def catch_up(self) -> None:
        timeline = self._hub.document.timeline
        if self._session.running or self.wanted is not None or not (left := timeline.unreplayed):
            return
        if any(segment.costs.is_slow for segment, _ in timeline.unreplayed_spans):
            share = share_done(left, timeline.end - timeline.start)
            self._session.errands.ask(tr("Replaying the run"), timeline.replay, share)
        else:
            self._timer.start()

    def _tick(self) -> None:
        timeline, deadline = self._hub.document.timeline, perf_counter() + SLICE
        if self.wanted is None:
            timeline.replay(deadline)
            self._hub.changed.emit()
            return
        step = min(self.wanted, timeline.end)
        segment = timeline.segment_at(step)
        work, then = partial(_towards, segment, step), partial(self._reached, segment, step)
        if segment.costs.is_slow:
            share = share_done(segment.steps_to(step), self._origin)
            self._worker.start(tr("Going to step {step:,}", step=step), work, then, share)
        else:
            then(work(deadline))

    def _reached(self, segment: BaseSegment[Any, Any], step: int, reached: int) -> None:
        timeline = self._hub.document.timeline
        overtaken = step > timeline.end or timeline.segment_at(step) is not segment  # by an edit
        if (reached >= step or reached == segment.diverges_after) and not overtaken:
            self.wanted = None
            self._session.seek(reached)
            self.catch_up()
        else:
            self._timer.start()
        self.changed.emit()


def _towards(segment: BaseSegment[Any, Any], step: int, deadline: float) -> int:
    """The step that it has reached by the deadline."""
    state = segment.run(segment.nearest(step), step, deadline)
    if state.step == step:
        segment.with_deciding_scores(state)
    return int(state.step)
