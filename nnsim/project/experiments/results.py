"""An experiment's results: a row for each setting, or a row for each run."""

import csv
import io
from pathlib import Path
from statistics import median
from typing import NamedTuple

from nnsim.core.data.split import PARTS
from nnsim.project.atomic import replacing

from .experiment import Experiment, Run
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
    ended: dict[tuple[Value, ...], list[Run]] = {
        setting: [] for setting in experiment.plan.settings
    }
    for run in experiment.runs:
        ended[run.setting] += [run] * bool(run.outcome)
    rows = []
    for setting, runs in ended.items():
        epochs = [run.epochs for run in runs if run.outcome == "succeeded"]
        diverged = sum(run.outcome == "diverged" for run in runs)
        last = median(run.curve.item(-1, 1) for run in runs) if runs else None
        ends = [list(run.end.scores.values())[-1] for run in runs if run.end is not None]
        scores = [
            x
            for end in ends
            if (x := end.accuracy if experiment.classifies else end.loss) is not None
        ]
        rows.append(
            Summary(
                setting,
                len(runs),
                len(epochs),
                diverged,
                median(epochs) if epochs else None,
                last,
                median(scores) if scores else None,
            )
        )
    return rows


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
