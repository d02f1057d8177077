"""An experiment under way. It trains in slices, so that a window can stay alive."""

from collections.abc import Iterator
from math import inf
from time import perf_counter
from typing import Any
from weakref import WeakSet

import numpy as np

from nnsim.core.errors import NnsimError, refusal, require_choice, require_range
from nnsim.core.learning.settings import Training
from nnsim.core.limits import MAX_SEED
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.trained import AnyTrained
from nnsim.project.viewmodels.settings import has_own_test

from .kinds import study_of
from .plan import ExperimentPlan, Setting
from .study import AnyRun, Run

MOST_PARAMETERS = 20_000_000  # of all the runs together
MOST_SPLIT_CELLS = 60_000_000  # that all the folds and splits hold of their own
_SHARES = {"validation", "test", "split_seed"}


class Experiment:
    """Seeds change the starting weights. Every setting gets the same seeds and the same splits."""

    def __init__(self, document: BaseDocument, plan: ExperimentPlan) -> None:
        self.plan, self._kind, self._original = plan, study_of(document), document
        for key in plan.factors:
            require_choice(tr("What is varied"), key, self._kind.factors)
        self.factors = {key: self._kind.factors[key] for key in plan.factors}
        if len(set(self.factors.values())) < len(self.factors):  # under both of its names
            raise refusal("The same thing is varied twice. Give all its values in one place.")
        self.bases: dict[Setting, AnyTrained] = {}
        self.reasons: dict[Setting, str] = {}  # why the other settings are not run
        self._idle: dict[Setting, dict[str, str]] = {}  # why factors make no difference there
        self._vary(self._in_folds(document))
        if not self.bases:
            setting, reason = next(iter(self.reasons.items()))
            raise NnsimError(f"{self.name(setting)}: {reason}" if setting else reason)
        self.study = self._kind(plan, list(self.bases.values()))
        self.epochs = max(map(self.study.epochs, self.bases.values()))
        self.size = len(self.bases) * plan.runs_each
        self.runs: list[AnyRun] = []
        self._samples = WeakSet([document.samples])
        self.done = 0.0  # the share of the work
        self._work = self._train_all()

    @property
    def shape(self) -> str:
        """Of the network that it began with, such as 2-4-1."""
        return self._kind.shape(self._original)

    def name(self, setting: Setting) -> str:
        """η = 0.1, width = 4. A value that stands for all of an idle factor's is left out."""
        idle = self._idle[setting] if setting in self.bases else {}
        chosen = self.plan.chosen(setting)
        named = ((x, chosen[key]) for key, x in self.factors.items() if key not in idle)
        words = ", ".join(f"{factor.symbol} = {factor.spelt(value)}" for factor, value in named)
        return words or tr("{shape}, as it is", shape=self.shape)

    def open(self, document: Any, run: AnyRun) -> Any:
        """The edit that puts a run in a document's place, at step 0."""
        opened = self.study.opened(run, document)
        self._samples.add(opened.data)
        return opened

    def is_about(self, document: BaseDocument) -> bool:
        """It has the samples that this began with, or an opened run's form of them."""
        return document.samples in self._samples

    def advance(self, deadline: float = inf) -> bool:
        """Whether there is more to do."""
        with np.errstate(all="ignore"):
            return any(perf_counter() > deadline for _ in self._work)

    # The settings

    def _in_folds(self, document: Any) -> Any:
        if self.plan.folds is None:
            return document
        document = self._kind.set_training(document, folds=self.plan.folds, fold=1)
        split = document.state.split
        own_test = 0 if split.sequential else len(range(*document.data.test_rows or (0,)))
        if (items := len(split.starts) - own_test) < self.plan.folds:
            text = tr("{folds:,} folds need as many samples, and there are {items:,}.")
            if split.sequential:
                text = tr("{folds:,} folds need as many whole sequences, and there are {items:,}.")
            raise NnsimError(text.format(folds=self.plan.folds, items=items))
        return self._kind.fitted_again(document)

    def _vary(self, document: Any) -> None:
        parameters = split_cells = 0
        for setting in self.plan.settings:
            try:
                base, self._idle[setting] = self._varied(document, setting)
            except NnsimError as error:
                self.reasons[setting] = str(error)
                continue
            self.bases[setting] = base
            parameters += self.plan.runs_each * self._kind.cells(base)
            what = tr("The number of parameters in all the runs")
            require_range(what, parameters, 1, MOST_PARAMETERS)
            split_cells += self._split_cells(base, document)
            what = tr("The number of cells that all the folds and splits hold")
            require_range(what, split_cells, 0, MOST_SPLIT_CELLS)
        self._leave_out_repeats()

    def _varied(self, original: Any, setting: Setting) -> tuple[Any, dict[str, str]]:
        """Its document, and why some factors make no difference to that."""
        kind, chosen, idle = self._kind, self.plan.chosen(setting), {}
        # All at once, since one setting may limit another.
        settings = {x.setting: chosen[key] for key, x in self.factors.items() if x.setting}
        document = kind.set_training(original, **settings)
        for key, factor in kind.factors.items():
            if key in chosen and factor.edit is not None:
                idle[key] = factor.idle(document, chosen)
                document = document if idle[key] else factor.edit(document, chosen[key])
        document = kind.ready(document, original, chosen, self.plan.seeds)
        idle |= {key: x.idle(document, chosen) for key, x in self.factors.items() if x.setting}
        t = document.training
        if self.plan.fresh_splits and not (t.validation or t.folds or _draws_test(document)):
            raise refusal(
                "Fresh splits need a test or validation share to draw. Use folds, or set one."
            )
        return document, {key: reason for key, reason in idle.items() if reason}

    def _leave_out_repeats(self) -> None:
        """Where a factor makes no difference, one of its values stands for them all."""
        for place, (key, values) in enumerate(self.plan.factors.items()):
            usual = vars(Training()).get(self.factors[key].setting, 0)
            never_acts = all(key in each for each in self._idle.values())
            for setting, reasons in self._idle.items():
                stands = setting[place] == (usual if usual in values else values[0])
                if key in reasons and (never_acts or not stands):
                    self.bases.pop(setting, None)
                    self.reasons.setdefault(setting, reasons[key])

    def _split_cells(self, base: AnyTrained, original: AnyTrained) -> int:
        """Each split notes its samples' parts, and fills any gaps in a copy of the inputs."""
        plan, data = self.plan, base.data
        splits = plan.runs_each if plan.fresh_splits else plan.folds or 0
        splits = splits or base.training.held_out != original.training.held_out
        return splits * (3 * len(data) + (0 if data.gaps is None else data.inputs.size))

    # The runs

    def _train_all(self) -> Iterator[None]:
        for setting, base in self.bases.items():
            for document, repeats in self._splits(base):
                for repeat in repeats:
                    self.runs.append(Run(setting, *self._kind.started(document, repeat)))
                    yield
        for done in self.study.train(self.runs):
            self.done = done / self.size
            yield
        self.done = 1.0

    def _splits(self, base: AnyTrained) -> Iterator[tuple[AnyTrained, range]]:
        """The document on each split, with the repeats that run on it."""
        plan, t = self.plan, base.training
        for draw in range(plan.seeds if plan.fresh_splits else 1):
            seed = (t.split_seed + draw) % (MAX_SEED + 1)
            for fold in range(1, plan.folds + 1) if plan.folds else [t.fold]:
                document = self._kind.set_training(base, split_seed=seed, fold=fold)
                if document is base and (plan.fresh_splits or self.factors.keys() & _SHARES):
                    document = self._kind.fitted_again(base)  # as all the others are
                yield document, range(draw, draw + 1) if plan.fresh_splits else range(plan.seeds)


def _draws_test(document: AnyTrained) -> bool:
    return bool(document.training.test) and not has_own_test(document.state)
