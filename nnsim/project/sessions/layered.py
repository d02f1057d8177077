"""An open network: what is selected in it, and so what the views show."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.data.samples import Data
from nnsim.core.learning.dropout import without_dropout
from nnsim.core.network.propagation import NO_MASKS, Signals
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.record import Step
from nnsim.core.training.state import State
from nnsim.core.training.step import find_deltas
from nnsim.core.training.stopping import depends_on_scores
from nnsim.core.training.trainer import next_step
from nnsim.explanation.phases import Phase, phases
from nnsim.project.documents.layered import Document
from nnsim.project.documents.learning_curves import curves_in, score_table
from nnsim.project.edits import automatic
from nnsim.project.lessons.work import Work

from .earlier_runs import EarlierRun, EarlierRuns
from .trained import BaseSelection, TrainedSession


@dataclass(frozen=True)
class Selection(BaseSelection):
    probes: tuple[tuple[float, ...], ...] = ()  # an input that is no sample, or a sequence of them
    time: int = 0  # which of the probes
    neuron: NeuronIndex | None = None
    weight: WeightIndex | None = None
    inspecting: bool = False  # a sample or a probe was picked since the last step

    @property
    def probe(self) -> tuple[float, ...] | None:
        return self.probes[self.time] if self.probes else None


class ShownInputs(NamedTuple):
    """The inputs on show, through time. Without sequences there is just one."""

    signals: Signals
    time: int
    rows: Indices | None  # None for probes
    x: Array  # raw, a row for each time step

    def times(self, most: int) -> range:
        """Up to `most` time steps, the present one among them. They move a page at a time."""
        length = self.signals.a[0].shape[1]
        first = max(0, min(self.time // most * most, length - most))
        return range(first, min(length, first + most))


def _estimated(document: Document) -> Document:
    """With slow scores estimated, unless they are known or decide whether training has ended."""
    state = document.state
    if state.rough or state.evaluation.is_done or not state.evaluation.is_slow:
        return document
    if depends_on_scores(state) and not document.just_edited:
        return document
    return replace(document, state=replace(state, rough=True))


class Session(TrainedSession[Document, Step]):
    """While it is `hurried`, slow scores are estimated until `show_scored`."""

    selection: Selection

    def _begin(self, work: Work, path: Path | None, saved: bool) -> None:
        super()._begin(work, path, saved)
        if self.hurried:
            self.hurry()
        self.selection = Selection(axes=self._first_axes(self.document))
        self._earlier_runs = EarlierRuns()
        self.followed: automatic.Followed | None = None  # what the last edit brought with it
        self._cached_run: tuple[object, ShownInputs] | None = None

    def hurry(self) -> None:
        self.hurried, self.work = True, replace(self.work, document=_estimated(self.document))

    def _show(self, document: Document) -> None:
        old, selection = self.document, self.selection
        document.segment.remember(document.state)
        self.errands.clear()
        if self.hurried:
            document = _estimated(document)
        if document.network.wiring != old.network.wiring:
            selection = replace(selection, neuron=None, weight=None, phase=None)
        if document.network.inputs != old.network.inputs:
            selection = replace(selection, probes=(), time=0, axes=self._first_axes(document))
        if document.state.step != old.state.step or len(document.data) != len(old.data):
            selection = replace(selection, sample=None, inspecting=False, phase=None)
        if selection.phase is not None and (
            selection.phase not in phases(document.state)[:-1] or misfit(document.state)
        ):
            selection = replace(selection, phase=None)
        weight = selection.weight
        is_bias = weight is not None and document.notation.is_bias(weight)
        if weight and is_bias and not document.network.layer(weight.layer).has_bias:
            selection = replace(selection, weight=None)
        self.selection = selection
        super()._show(document)

    def _completed(self, old: Document, new: Document) -> Document:
        return new if self.lesson else automatic.after_edit(old, new)

    def _edited(self, old: Document, new: Document) -> None:
        if self.lesson is None and new.segment not in old.timeline.segments:
            self.followed = automatic.Followed.between(old, new)
        self._earlier_runs.note_edit(old, new)

    def pin(self) -> None:
        self._earlier_runs.pin(self.document)
        self._on_change()

    def clear_earlier_runs(self) -> None:
        self._earlier_runs = EarlierRuns()
        self._on_change()

    @property
    def earlier_runs(self) -> list[EarlierRun]:
        return self._earlier_runs.beside(self.document)

    def learning_curves(self, measure: str) -> dict[int, Array]:
        return curves_in(self.score_table(), measure)

    def score_table(self) -> Array:
        """As far as the timeline has been scored."""
        table = score_table(self.document, whole=not self.hurried)
        self._ask_for_scores(len(table))
        return table

    def show_scored(self, exact: State) -> None:
        """In place of the estimates for the same state. No work changes, so it is no undo entry."""
        state = self.document.state
        if (
            state.rough
            and (state.network, state.progress) == (exact.network, exact.progress)
            and (state.data, state.training) == (exact.data, exact.training)
        ):
            self._show(replace(self.document, state=exact.with_scores()))

    # Selecting

    def select_sample(self, sample: int | None) -> None:
        """A walk through a step goes on, if the sample is one of its batch."""
        step = self.shown_step if self.phase else None
        phase = self.phase if step and (sample is None or sample in step.in_full) else None
        self._select(sample=sample, probes=(), time=0, inspecting=sample is not None, phase=phase)

    def set_probe(self, x: Array | None) -> None:
        """One input, or a row for each step of a sequence."""
        probes = () if x is None else tuple(map(tuple, np.atleast_2d(x).tolist()))
        time = max(0, len(probes) - 1)
        self._select(probes=probes, time=time, sample=None, inspecting=bool(probes), phase=None)

    def set_time(self, time: int) -> None:
        run = self.run
        time = min(max(time, 0), run.signals.a[0].shape[1] - 1)
        if run.rows is not None:
            self.select_sample(int(run.rows[time]))
        elif self.selection.probes:
            self._select(time=time, inspecting=True)

    def select_neuron(self, at: NeuronIndex | None) -> None:
        self._select(neuron=at, weight=None)

    def select_weight(self, at: WeightIndex) -> None:
        self._select(neuron=self._neuron_of(at.layer, at.neuron), weight=at)

    def select_row(self, layer: int, row: int) -> None:
        """A neuron or a filter, by its row of the layer's matrix."""
        self.select_neuron(self._neuron_of(layer, row))

    def _neuron_of(self, layer: int, row: int) -> NeuronIndex:
        """For a filter that is a cell of its map, at the place chosen before."""
        chosen, maps = self.selection.neuron, self.document.network.wiring.shape(layer)
        if maps is None:
            return NeuronIndex(layer, row)
        cell = chosen.neuron if chosen and chosen.layer == layer else 0
        return NeuronIndex(layer, maps.flat(row, *maps.place(cell)[1:]))

    def set_phase(self, phase: Phase | None) -> None:
        if phase is None or not self._may_walk:
            self._select(phase=None)
            return
        if self.phase is None:
            self.selection = replace(self.selection, sample=None, probes=(), time=0)
        self._select(phase=phase, inspecting=False)

    # What the views show

    @property
    def phases(self) -> list[Phase]:
        return phases(self.document.state)

    def column(self, step: Step) -> int:
        """The column of a step's record that is written out."""
        if self.selection.sample is not None and self.selection.sample in step.in_full:
            return int(np.flatnonzero(step.samples == self.selection.sample)[0])
        return 0 if step.signals.lengths is None else int(step.signals.lengths[0]) - 1

    @property
    def sample(self) -> int | None:
        """The one selected; else the one just used; else the one that the next step will use."""
        if self.selection.sample is not None:
            return self.selection.sample
        if (step := self.shown_step) is not None and not self.restraint.predicting:
            return int(step.samples[self.column(step)])
        samples = self.document.state.next_samples
        return int(samples[0]) if len(samples) else None

    @property
    def x(self) -> Array:
        """The input whose signals are on show: the probe, or else the current sample."""
        if self.selection.probe is not None:
            return np.array(self.selection.probe)
        sample = self.sample
        if sample is None:
            return np.zeros(self.document.network.inputs)
        return np.array(self.document.data.inputs[sample], dtype=np.float64)

    @property
    def run(self) -> ShownInputs:
        """Under the present weights. Within a step's phases, it is under that step's dropout."""
        state, probes, sample = self.document.state, self.selection.probes, self.sample
        step = self.next_step if state.network.dropouts and self.walking else None
        key = (state, probes, self.selection.time, sample, step)
        if self._cached_run is None or self._cached_run[0] != key:
            if probes or sample is None:
                x, time, rows = np.array(probes or [self.x]), self.selection.time, None
            else:
                rows = state.split.around(sample)
                x, time = state.data.inputs[rows], sample - int(rows[0])
            masks = NO_MASKS
            if step is not None:
                first = self.column(step) - time
                masks = {k: m[:, first : first + len(x)] for k, m in step.signals.masks.items()}
            signals = state.network.forward(x.T, state.at_zero, np.array([len(x)]), masks=masks)
            self._cached_run = key, ShownInputs(signals, time, rows, x)
        return self._cached_run[1]

    @property
    def signals(self) -> Signals:
        run = self.run
        return run.signals.column(run.time)

    @property
    def prediction(self) -> Array:
        """ŷ for the input on show."""
        return self.document.network.prediction(self.signals.a[-1])

    def step_on_run(self) -> Step | None:
        """What a step would see of just the sample or sequence on show, with nothing dropped."""
        state, rows = self.document.state, self.run.rows
        if rows is None or misfit(state):
            return None
        lengths = np.array([len(rows)]) if state.split.sequential else None
        data = Data(state.data.inputs[rows], state.data.targets[rows], None, lengths)
        whole = without_dropout(state.network)
        return next_step(State(whole, data, state.training.on_every_sample(), state.at_zero))

    def deltas_of_run(self) -> list[Array] | None:
        """Every δ along the sequence on show, if it has targets that the rule can use."""
        state, run = self.document.state, self.run
        if run.rows is None or misfit(state) or not state.rule.gradient:
            return None
        with np.errstate(all="ignore"):
            return find_deltas(
                state, state.network.matrices, run.signals, state.targets[run.rows].T
            )
