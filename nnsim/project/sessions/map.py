"""An open map: what is selected in it, and so what the views show."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.map.network import Map
from nnsim.core.map.timeline import curve_point
from nnsim.core.map.trainer import Contest, MapStep, contest_for
from nnsim.explanation.phases import Phase
from nnsim.project.documents.learning_curves import curves_of, scores_along
from nnsim.project.documents.map import MapDocument
from nnsim.project.lessons.work import Work

from .trained import BaseSelection, TrainedSession

DISTANCES, WINNER, NEIGHBOURS, UPDATE = STAGES = tuple(
    Phase(kind, 0) for kind in ("distances", "winner", "neighbours", "update")
)


@dataclass(frozen=True)
class MapSelection(BaseSelection):
    probe: tuple[float, ...] | None = None  # an input that is no sample
    unit: int | None = None


class Shown(NamedTuple):
    """The input on show, and how much of its contest the views tell."""

    raw: Array
    sample: int | None
    network: Map  # as the input found it
    contest: Contest
    upto: Phase | None  # the last part that is told; None while it is for the student to work out
    step: MapStep | None  # None for an input that is only tried

    def tells(self, phase: Phase) -> bool:
        return self.upto is not None and STAGES.index(phase) <= STAGES.index(self.upto)


class MapSession(TrainedSession[MapDocument, MapStep]):
    selection: MapSelection

    def _begin(self, work: Work, path: Path | None, saved: bool) -> None:
        super()._begin(work, path, saved)
        self.selection = MapSelection(axes=self._first_axes(self.document))

    def _show(self, document: MapDocument) -> None:
        old, selection = self.document, self.selection
        document.segment.remember(document.state)
        self.errands.clear()
        if document.network.size != old.network.size:
            selection = replace(selection, unit=None)
        if document.network.inputs != old.network.inputs:
            axes = self._first_axes(document)
            selection = replace(selection, unit=None, probe=None, axes=axes)
        if document.state.step != old.state.step or len(document.data) != len(old.data):
            selection = replace(selection, sample=None, probe=None, phase=None)
        if selection.phase not in _phases(document)[:-1]:
            selection = replace(selection, phase=None)
        self.selection = selection
        super()._show(document)

    # Selecting

    def select_sample(self, sample: int | None) -> None:
        self._select(sample=sample, probe=None, phase=None)

    def set_probe(self, x: Array | None) -> None:
        self._select(sample=None, probe=None if x is None else tuple(x.tolist()), phase=None)

    def select_unit(self, unit: int | None) -> None:
        self._select(unit=unit)

    def set_phase(self, phase: Phase | None) -> None:
        if phase is None or not self._may_walk:
            self._select(phase=None)
        else:
            self._select(phase=phase, sample=None, probe=None)

    # What the views show

    @property
    def phases(self) -> list[Phase]:
        return _phases(self.document)

    @property
    def shown(self) -> Shown | None:
        """The input that was picked; else the step on show; else the sample that comes next."""
        state, selection = self.document.state, self.selection
        predicting, sample = self.restraint.predicting, selection.sample
        if sample is None and selection.probe is None:
            if not predicting and (step := self.shown_step) is not None:
                raw, upto = state.data.inputs[step.sample], self.phase or UPDATE
                return Shown(raw, step.sample, step.before.network, step.contest, upto, step)
            if not len(state.next_samples):
                return None
            sample = int(state.next_samples[0])
        raw = np.array(selection.probe) if sample is None else state.data.inputs[sample]
        # A lab that hides the working does not want its answers in the other views either.
        tried = None if predicting or "working" in self.restraint.hidden else WINNER
        return Shown(raw, sample, state.network, contest_for(state, raw), tried, None)

    @property
    def sample(self) -> int | None:
        return None if (shown := self.shown) is None else shown.sample

    def learning_curves(self) -> dict[int, Array]:
        """Rows of (step, quantisation error) for each part of the data, as far as it is scored."""
        now = curve_point(self.document.state.quick_fit)
        table = scores_along(self.document, now, whole=not self.hurried)
        self._ask_for_scores(len(table))
        return curves_of(table, 1)


def _phases(document: MapDocument) -> list[Phase]:
    has_neighbours = document.state.radius > 0 and document.network.size > 1
    return [phase for phase in STAGES if has_neighbours or phase != NEIGHBOURS]
