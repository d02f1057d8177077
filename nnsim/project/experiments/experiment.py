"""An experiment under way. It trains in slices, so that a window can stay alive."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from math import inf
from time import perf_counter

import numpy as np

from nnsim.core.arrays import Array, Flags
from nnsim.core.data.split import PARTS
from nnsim.core.errors import NnsimError, place, refusal, require_range
from nnsim.core.limits import MAX_SEED
from nnsim.core.replay.timeline import Timeline
from nnsim.core.training.curves import sample_errors
from nnsim.core.training.ensemble import Ensemble, ensemble_key
from nnsim.core.training.preconditions import misfit
from nnsim.core.training.state import State
from nnsim.core.training.stopping import goals_met
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.documents.learning_curves import usual_measure
from nnsim.project.edits import weight_edits
from nnsim.text.notation import number, percent

from .factors import ExperimentPlan, Value

MOST_PARAMETERS = 20_000_000  # of all the runs together
NUMBERS_TOGETHER = 150_000  # in one ensemble's arrays
SCORED_TOGETHER = 300_000  # runs × samples, which are scored without a pause
MOST_POINTS = 128  # of a run's curve


@dataclass(eq=False)
class Run:
    setting: tuple[Value, ...]
    start: Document
    outcome: str = ""  # succeeded, limit or diverged; empty until it has ended
    steps: int = 0
    epochs: int = 0
    curve: Array = field(default_factory=lambda: np.empty((0, 2)))  # rows of an epoch and a value
    end: State | None = None  # with the last weights, to score and to draw

    @property
    def seed(self) -> int:
        return self.start.initialisation.seed

    def document(self) -> Document:
        """At step 0, with its whole run ahead on the timeline."""
        return self.opened_in(self.start)

    def opened_in(self, document: Document) -> Document:
        """What has nothing to do with training, such as the notes, stays as `document` has it."""
        start = self.start
        timeline = Timeline(start.timeline.segments, self.steps)
        return replace(
            document, state=start.state, timeline=timeline, initialisation=start.initialisation
        )


class Experiment:
    """Seeds change the starting weights. All runs take the samples in the same order."""

    def __init__(self, document: Document, plan: ExperimentPlan) -> None:
        self.plan, self.epochs = plan, plan.epochs or document.training.max_epochs
        self.measure = usual_measure(document.state)
        how, self.runs, cells = document.initialisation, list[Run](), 0
        is_random = how.method not in ("zeros", "constant") or "initial_range" in plan.factors
        if plan.seeds > 1 and not is_random:
            raise refusal(
                "These starting weights are the same for every seed. Choose a random method "
                "under Initialise."
            )
        bases = {}
        for setting in plan.settings:
            with place(plan.name(setting)) if setting else nullcontext():
                bases[setting] = base = plan.applied(document, setting)
                if problem := misfit(base.state):
                    raise NnsimError(problem.reason)
            cells += plan.seeds * base.network.cells
            require_range(tr("The number of parameters in all the runs"), cells, 1, MOST_PARAMETERS)
        self._state = next(iter(bases.values())).state
        if "rule" in plan.factors and self._state.classes is not None:
            self.measure = "wrong"  # the rules' losses are not the same thing
        self.size = len(bases) * plan.seeds  # runs
        self.done = 0.0  # the share of the work
        self._work = self._train_all(bases)

    @property
    def goal(self) -> str:
        """What counts as success; empty if nothing does."""
        t, goals = self._state.training, []
        if self._state.rule.gradient:
            if t.stop_error is not None:
                goals.append(f"{t.loss_name} ≤ {number(t.stop_error)}")
            if t.stop_accuracy is not None:
                goals.append(tr("accuracy ≥ {share}", share=percent(t.stop_accuracy)))
            if t.stop_tolerance is not None:
                goals.append(tr("every output within {miss}", miss=number(t.stop_tolerance)))
        if not goals and self.classifies:
            return tr("every training sample right")
        return tr(" or ").join(goals)

    @property
    def classifies(self) -> bool:
        return self._state.classes is not None

    @property
    def scored_part(self) -> str:
        """The test part if there is one, else the validation part, else the training part."""
        return PARTS[self._state.split.part.max()]

    def advance(self, deadline: float = inf) -> bool:
        """Whether there is more to do."""
        with np.errstate(all="ignore"):
            return any(perf_counter() > deadline for _ in self._work)

    def _train_all(self, bases: dict[tuple[Value, ...], Document]) -> Iterator[None]:
        groups = defaultdict(list)
        for setting, base in bases.items():
            for offset in range(self.plan.seeds):
                seed = (base.initialisation.seed + offset) % MAX_SEED
                start = weight_edits.initialise(base, seed=seed)
                self.runs.append(Run(setting, start))
                groups[ensemble_key(start.state)].append(self.runs[-1])
                yield
        for runs in groups.values():
            state = runs[0].start.state
            numbers = state.network.cells + len(state.next_samples) * sum(state.network.sizes[1:])
            together = max(1, min(NUMBERS_TOGETHER // numbers, SCORED_TOGETHER // len(state.data)))
            for first in range(0, len(runs), together):
                yield from self._train(runs[first : first + together])
        self.done = 1.0

    def _train(self, runs: list[Run]) -> Iterator[None]:
        state, before = runs[0].start.state, self.done
        ensemble = Ensemble([run.start.state for run in runs])
        batch = state.split.rows(state.split.training)
        points: list[list[tuple[int, float]]] = [[] for _ in runs]
        stride, live = 1, np.arange(len(runs))
        while len(live):
            epoch = ensemble.epoch
            errors = sample_errors(state, ensemble.parameters[live], *batch)
            values, met = self._judge(state, errors)
            ended = met | ensemble.diverged[live] | (epoch == self.epochs)
            if epoch > stride * MOST_POINTS:
                stride *= 2
                points = [each[::2] for each in points]
            for row in np.flatnonzero(ended | (epoch % stride == 0)).tolist():
                k = live[row]
                points[k].append((epoch, values.item(row)))
                if ended[row]:
                    outcome = "succeeded" if met[row] else "limit"
                    outcome = "diverged" if ensemble.diverged[k] else outcome
                    steps = int(ensemble.steps[k])
                    _finish(runs[k], outcome, steps, ensemble.parameters[k], points[k])
                    yield
            ensemble.going[live[ended]] = False
            live = live[~ended]
            share = 1 - len(live) / len(runs) * (1 - epoch / self.epochs)
            self.done = before + share * len(runs) / self.size
            yield
            while ensemble.epoch == epoch and ensemble.going.any():
                ensemble.advance()
                yield

    def _judge(self, state: State, found: Array) -> tuple[Array, Flags]:
        """Each run's point on its curve, and whether it has reached the goal."""
        t, (wrong, losses, misses) = state.training, found
        error = losses.sum(axis=1) if t.error == "sum" else losses.mean(axis=1)
        count, mistakes, goals = wrong.shape[1], wrong.sum(axis=1), {}
        if self._state.rule.gradient:
            goals = goals_met(t, error, (count - mistakes) / count, misses.max(axis=1))
        met = np.any(list(goals.values()) or [mistakes == 0], axis=0)
        return mistakes if self.measure == "wrong" else error, met


def _finish(
    run: Run, outcome: str, steps: int, parameters: Array, points: list[tuple[int, float]]
) -> None:
    state = run.start.state
    run.outcome, run.steps, run.epochs = outcome, steps, steps // state.batches.per_epoch
    run.curve = np.nan_to_num(np.array(points), nan=1e100).clip(0, 1e100)
    run.end = replace(state, network=state.network.with_flat(parameters)).with_scores()
