"""Runs that train as one ensemble, on the same samples, and are judged after each epoch."""

from collections.abc import Generator, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from nnsim.core.arrays import Array, Flags, Indices
from nnsim.core.data.split import PARTS
from nnsim.core.training.curves import sample_errors
from nnsim.core.training.ensemble import Ensemble
from nnsim.core.training.stopping import goals_met
from nnsim.project.documents.layered import Document
from nnsim.project.experiments.study import MOST_POINTS, Run

WORK_AT_ONCE = 50_000_000  # multiplications, in scoring between two pauses


class Judging(NamedTuple):
    """The same for all the runs of an experiment."""

    error: str  # wrong or loss
    lead: tuple[str, str]  # the part and the measure
    has_stops: bool  # the stop settings count
    holds_out: bool


class Together:
    """Each of its generators yields wherever it may pause."""

    def __init__(self, runs: Sequence[Run[Document]], epochs: int, judging: Judging) -> None:
        self.runs, self._epochs, self._judging = runs, epochs, judging
        self.done = 0.0  # runs' worth
        self._state = state = runs[0].start.state
        self._ensemble = Ensemble([run.start.state for run in runs])
        parts = state.split.part[state.split.starts]
        self._items = {PARTS[k]: np.flatnonzero(parts == k) for k in np.unique(parts).tolist()}
        self._points: list[list[tuple[int, float, float]]] = [[] for _ in runs]
        # The best weights so far, where they are kept: in a pocket, or for patience.
        self._best = self._ensemble.parameters.copy()
        self._best_error = np.full(len(runs), np.inf)
        self._best_step, self._best_epoch = np.zeros((2, len(runs)), dtype=np.intp)

    def train(self) -> Iterator[None]:
        ensemble, t = self._ensemble, self._state.training
        patience = t.patience if t.patience and t.is_patient else np.inf
        stride, live = 1, np.arange(len(self.runs))
        while len(live):
            epoch = ensemble.epoch
            found = yield from self._errors("training", ensemble.parameters[live])
            values, met, ends = self._judge(found)
            yield from self._keep_best(live)
            patient = epoch - self._best_epoch[live] < patience
            ended = ends | ~patient | ensemble.diverged[live] | (epoch == self._epochs)
            for k in live[met].tolist():
                if self.runs[k].needed is None:
                    self.runs[k].needed = epoch
            if epoch > stride * MOST_POINTS:
                stride *= 2
                self._points = [each[::2] for each in self._points]
            noted = ended | (epoch % stride == 0)
            yield from self._note(live[noted], values[noted], found[:, noted])
            yield from self._finish(live[ended], patient[ended])
            ensemble.going[live[ended]] = False
            live = live[~ended]
            self.done = len(self.runs) - len(live) * (1 - epoch / self._epochs)
            yield
            while ensemble.epoch == epoch and ensemble.going.any():
                ensemble.advance()
                if t.has_pocket:
                    yield from self._keep_best(live)
                yield

    def _errors(self, part: str, parameters: Array) -> Generator[None, None, Array]:
        """`sample_errors` of one part."""
        state, items, pieces = self._state, self._items[part], []
        work = len(parameters) * state.network.work * state.split.longest
        for first in range(0, len(items), piece := max(1, WORK_AT_ONCE // work)):
            rows = state.split.rows(items[first : first + piece])
            pieces.append(sample_errors(state, parameters, *rows))
            yield
        return pieces[0] if len(pieces) == 1 else np.concatenate(pieces, axis=2)

    def _judge(self, found: Array) -> tuple[Array, Flags, Flags]:
        """Each run's point on its curve, whether it has reached the goal, and if that ends it."""
        t, judging, (wrong, losses, misses, _) = self._state.training, self._judging, found
        error = losses.sum(axis=1) if t.error == "sum" else losses.mean(axis=1)
        count, mistakes, goals = wrong.shape[1], wrong.sum(axis=1), {}
        if judging.has_stops:
            goals = goals_met(t, error, (count - mistakes) / count, misses.max(axis=1))
        met = np.any(list(goals.values()) or [mistakes == 0], axis=0)
        # Descent goes on once all are right, and what it does to the held-out score is the point.
        goes_on = judging.holds_out and self._state.rule.gradient and not goals
        return mistakes if judging.error == "wrong" else error, met, met & (not goes_on)

    def _keep_best(self, live: Indices) -> Iterator[None]:
        t, ensemble = self._state.training, self._ensemble
        if not (t.has_pocket or t.is_patient):
            return
        part = "training" if t.has_pocket else "validation"
        wrong, losses, *_ = yield from self._errors(part, ensemble.parameters[live])
        error = wrong.sum(axis=1) if t.has_pocket else losses.mean(axis=1)
        is_better = error < self._best_error[live]
        better = live[is_better]
        self._best[better], self._best_error[better] = ensemble.parameters[better], error[is_better]
        self._best_step[better], self._best_epoch[better] = ensemble.steps[better], ensemble.epoch

    def _note(self, some: Indices, values: Array, of_training: Array) -> Iterator[None]:
        """A point on the curves of these runs."""
        (part, measure), ensemble = self._judging.lead, self._ensemble
        if not len(some):
            return
        found = of_training
        if part != "training" and part in self._items:
            found = yield from self._errors(part, ensemble.parameters[some])
        scores = _scores(found, measure).tolist()
        for k, value, score in zip(some.tolist(), values.tolist(), scores, strict=True):
            self._points[k].append((ensemble.epoch, value, score))

    def _finish(self, some: Indices, patient: Flags) -> Iterator[None]:
        if not len(some):
            return
        ensemble, t = self._ensemble, self._state.training
        keeps_best = t.has_pocket or t.is_patient
        parameters = (self._best if keeps_best else ensemble.parameters)[some]
        scores = {}
        for part in self._items:
            found = yield from self._errors(part, parameters)
            for measure in ("loss", self._judging.lead[1]):
                scores[part, measure] = _scores(found, measure)
        for row, k in enumerate(some.tolist()):
            run, state = self.runs[k], self.runs[k].start.state
            run.steps = int(ensemble.steps[k])
            run.epochs = run.steps // state.batches.per_epoch
            run.scored_step = int(self._best_step[k]) if keeps_best else run.steps
            run.scores = {
                key: x.item(row) if np.isfinite(x[row]) else None for key, x in scores.items()
            }
            run.set_curves(self._points[k])
            run.end = replace(state, network=state.network.with_flat(parameters[row]))
            if ensemble.diverged[k]:
                run.outcome, run.needed = "diverged", None
            elif run.needed is not None:
                run.outcome = "succeeded"
            else:
                run.outcome = "limit" if patient[row] else "stopped"
            yield


def _scores(found: Array, measure: str) -> Array:
    """Of each run, from `sample_errors`."""
    wrong, losses, _, squares = found
    if measure == "accuracy":
        return np.asarray((wrong.shape[1] - wrong.sum(axis=1)) / wrong.shape[1])
    return np.asarray(np.sqrt(squares.mean(axis=1)) if measure == "rms" else losses.mean(axis=1))
