"""An experiment's results: a row for each setting, or a row for each run."""

import csv
import io
from collections.abc import Sequence
from pathlib import Path
from statistics import median
from typing import NamedTuple

from nnsim.core.data.split import PARTS
from nnsim.project.atomic import replacing

from .experiment import Experiment
from .factors import Value


class Summary(NamedTuple):
    setting: tuple[Value, ...]
    runs: int  # that have ended
    succeeded: int
    diverged: int
    epochs: float | None  # the median of those that succeeded
    last: float | None  # the median of the curves' last values
    score: float | None  # the median accuracy, or else loss, of the last part of the data

    @property
    def share(self) -> float | None:
        return self.succeeded / self.runs if self.runs else None


def summaries(experiment: Experiment) -> list[Summary]:
    rows = []
    for setting in experiment.plan.settings:
        runs = [run for run in experiment.runs if run.setting == setting and run.outcome]
        epochs = [run.epochs for run in runs if run.outcome == "succeeded"]
        diverged = sum(run.outcome == "diverged" for run in runs)
        ends = [list(run.end.scores.values())[-1] for run in runs if run.end is not None]
        scores = [end.accuracy if experiment.classifies else end.loss for end in ends]
        last = [run.curve.item(-1, 1) for run in runs]
        medians = _median(epochs), _median(last), _median(scores)
        rows.append(Summary(setting, len(runs), len(epochs), diverged, *medians))
    return rows


def _median(values: Sequence[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return median(known) if known else None


def summary_table(experiment: Experiment) -> list[dict[str, object]]:
    last = "median_wrong" if experiment.measure == "wrong" else "median_loss"
    score = f"{experiment.scored_part}_{'accuracy' if experiment.classifies else 'loss'}"
    return [
        dict(zip(experiment.plan.factors, row.setting, strict=True))
        | {
            "runs": row.runs,
            "succeeded": row.succeeded,
            "share": row.share if experiment.goal else None,
        }
        | {"median_epochs": row.epochs, last: row.last, score: row.score, "diverged": row.diverged}
        for row in summaries(experiment)
    ]


def run_table(experiment: Experiment) -> list[dict[str, object]]:
    rows = []
    for run in experiment.runs:
        if run.end is None:
            continue
        row: dict[str, object] = dict(zip(experiment.plan.factors, run.setting, strict=True))
        row |= {"seed": run.seed, "outcome": run.outcome, "epochs": run.epochs}
        for part, score in run.end.scores.items():
            prefix = "" if part == PARTS[0] else f"{part}_"
            row |= {f"{prefix}loss": score.loss, f"{prefix}accuracy": score.accuracy}
        rows.append(row)
    return rows


def write_csv(path: Path, rows: list[dict[str, object]]) -> None:
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]))
    writer.writeheader()
    writer.writerows(rows)
    with replacing(path) as stream:
        stream.write(text.getvalue().encode("ascii"))
