"""Learning curves: how each part of the data fared along the timeline."""

from math import ceil

import numpy as np

from nnsim.core.arrays import Array
from nnsim.core.data.split import PARTS
from nnsim.core.replay.costs import AT_ONCE
from nnsim.core.training.curves import MEASURES, curve_point
from nnsim.core.training.state import State
from nnsim.language import tr

from .layered import Document
from .trained import AnyTrained

MOST_POINTS = 1200


def usual_measure(state: State) -> str:
    return "wrong" if not state.rule.gradient and state.classes is not None else "error"


def measure_name(state: State, measure: str) -> str:
    return {
        "wrong": tr("samples wrong"),
        "accuracy": tr("accuracy"),
        "error": state.training.loss_name,
    }[measure]


def score_table(document: Document, whole: bool = True) -> Array:
    """Rows of a step and its `curve_point`, along the timeline.

    Unless `whole` is set, points that would be slow to score are left out.
    """
    return scores_along(document, curve_point(document.state), whole)


def scores_along(document: AnyTrained, point: Array, whole: bool) -> Array:
    """The same for a model of any kind, whose scores at the present step are `point`."""
    now, timeline = np.array([[document.state.step, *point]]), document.timeline
    document.segment.waypoints.note_score(document.state.step, now[0, 1:])
    if (cost := timeline.scoring_cost) and (whole or cost <= AT_ONCE):
        timeline.score()
    pieces = []
    for segment, end in timeline.spans():
        piece = segment.waypoints.curve(end)
        if segment is document.segment and now[0, 0] not in piece[:, 0]:
            piece = np.insert(piece, int(np.searchsorted(piece[:, 0], now[0, 0])), now, axis=0)
        pieces.append(piece)
    return np.vstack(pieces)


def learning_curves(document: Document, measure: str) -> dict[int, Array]:
    return curves_in(score_table(document), measure)


def curves_in(table: Array, measure: str) -> dict[int, Array]:
    return curves_of(table, first_column(measure))


def curves_of(table: Array, first: int) -> dict[int, Array]:
    """Rows of (step, value) for each of `PARTS` that has any. Their columns begin at `first`."""
    values = table[:, first:][:, : len(PARTS)]
    parts = np.flatnonzero(np.isfinite(values).any(axis=0)).tolist()
    return {part: drawable(table[:, 0], values[:, part]) for part in parts}


def first_column(measure: str) -> int:
    """Of a `score_table`: that of the training part."""
    return 1 + MEASURES.index(measure) * len(PARTS)


def drawable(steps: Array, values: Array) -> Array:
    """Rows of (step, value) that are finite, and few enough."""
    curve = np.column_stack([steps, values])[np.isfinite(values)]
    if len(curve) > MOST_POINTS:  # thinned, but never of its peak, its trough or its end
        kept = np.arange(len(curve)) % ceil(len(curve) / MOST_POINTS) == 0
        kept[[curve[:, 1].argmax(), curve[:, 1].argmin(), -1]] = True
        curve = curve[kept]
    return curve.clip(-1e100, 1e100)
