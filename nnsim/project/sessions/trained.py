"""Open work that is trained in steps, which can be walked through a phase at a time."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Generic

from nnsim.core.replay.base_segment import R
from nnsim.explanation.phases import Phase
from nnsim.language import tr
from nnsim.project.documents.trained import T
from nnsim.project.lessons.on_the_bench.targets import marked
from nnsim.project.lessons.work import Work

from .base import BaseSession
from .errands import Errands, share_done
from .records import Records


@dataclass(frozen=True)
class BaseSelection:
    sample: int | None = None  # None follows training
    axes: tuple[int, int] = (0, 1)
    phase: Phase | None = None


class TrainedSession(BaseSession[T], Generic[T, R]):
    selection: BaseSelection
    _selected = ("selection",)
    hurried = False  # while set, slow work is an errand
    running = False  # the step on show will be gone before a slow record of it could be made

    def __init__(self, document: T, on_change: Callable[[], None] = lambda: None) -> None:
        self.errands = Errands()
        super().__init__(document, on_change)

    def _begin(self, work: Work, path: Path | None, saved: bool) -> None:
        super()._begin(work, path, saved)
        self.records = Records[R]()
        self.errands.clear()

    def _first_axes(self, document: T) -> tuple[int, int]:
        """A task's targets lie in the plane of the first two inputs."""
        return (0, 1) if marked(self.work, "input_space") else document.data.telling_inputs

    def _show_work(self, work: Work) -> None:
        if marked(work, "input_space") not in ((), marked(self.work, "input_space")):
            self.selection = replace(self.selection, axes=(0, 1))
        super()._show_work(work)

    def _begin_tour(self) -> None:
        self.set_phase(None)

    def seek(self, step: int) -> None:
        """A tour keeps the selected sample, so that it shows what becomes of that one."""
        sample = self.selection.sample
        super().seek(step)
        if self.is_touring and sample is not None and sample < len(self.document.data):
            self.select_sample(sample)

    @property
    def phases(self) -> list[Phase]:
        """Those of the next step, in order."""
        raise NotImplementedError

    @property
    def sample(self) -> int | None:
        """The one on show."""
        raise NotImplementedError

    def select_sample(self, sample: int | None) -> None:
        raise NotImplementedError

    def set_phase(self, phase: Phase | None) -> None:
        raise NotImplementedError

    def set_axes(self, horizontal: int, vertical: int) -> None:
        self._select(axes=(horizontal, vertical))

    def _select(self, **changes: Any) -> None:
        selection = replace(self.selection, **changes)
        if selection != self.selection:
            self.selection = selection
            self._on_change()

    @property
    def _may_walk(self) -> bool:
        return not self.restraint.predicting and "training" not in self.restraint.locked

    def _ask_for_scores(self, scored: int) -> None:
        """For those that the learning curve lacks; it has `scored`."""
        timeline = self.document.timeline
        if timeline.scoring_cost:
            left = sum(len(segment.waypoints.unscored()) for segment in timeline.segments)
            share = share_done(left, left + scored)
            self.errands.ask(tr("Scoring the learning curve"), timeline.score, share)

    @property
    def _record_errands(self) -> Errands | None:
        if not self.hurried:
            return None
        return Errands() if self.running else self.errands  # nobody runs a new one's errands

    @property
    def last_step(self) -> R | None:
        """The step that gave the present weights, unless it is still to be worked out."""
        return self.records.last(self.document, self._record_errands)

    @property
    def next_step(self) -> R | None:
        """The step that would come next, unless it is still to be worked out."""
        return self.records.next(self.document, self._record_errands)

    @property
    def walking(self) -> bool:
        """Within the next step, before its update."""
        phase = self.selection.phase
        return phase is not None and phase.kind != "update" and self.next_step is not None

    @property
    def shown_step(self) -> R | None:
        return self.next_step if self.walking else self.last_step

    @property
    def phase(self) -> Phase | None:
        phase = self.selection.phase
        if phase is None or self.walking:
            return phase
        return phase if phase.kind == "update" and self.last_step else None
