"""The points of a learning curve. Many sets of parameters are scored together."""

import numpy as np

from nnsim.core.arrays import Array, Indices
from nnsim.core.data.split import PARTS

from .scores import Score
from .state import State

MEASURES = ("wrong", "accuracy", "error", "penalty")  # only the training part has a penalty
NUMBERS_AT_ONCE = 60_000  # few enough to stay in the processor's cache


def curve_point(state: State) -> Array:
    """Each of `MEASURES` for each of `PARTS`, in one row; NaN where there is no such score."""
    scores = [state.scores.get(part, Score(0)) for part in PARTS]
    rows = [[x.wrong, x.accuracy, x.error(state.training.error), None] for x in scores]
    rows[0][-1] = state.penalty and state.penalty * state.penalty_share
    return np.array(rows, dtype=np.float64).T.ravel()


def sample_errors(state: State, parameters: Array, rows: Indices, lengths: Indices | None) -> Array:
    """Four tables: wrong or not, the loss, the largest |y − ŷ|, and a quantity's mean (y − ŷ)².

    Each has a row for each set of parameters, and a column for each of those samples.
    """
    network, classes = state.network, state.classes
    x, y = state.data.inputs[rows].T, state.targets[rows].T
    found = np.full((4, len(parameters), len(rows)), np.nan)
    piece = max(1, NUMBERS_AT_ONCE // (network.cells + len(rows) * network.held))
    for start in range(0, len(parameters), piece):
        some, into = parameters[start : start + piece], found[:, start : start + piece]
        weights = network.as_matrices(some)
        for columns, signals in network.passes(x, state.at_zero, lengths, weights):
            z, a, targets = signals.z[-1], signals.a[-1], y[:, columns]
            with np.errstate(all="ignore"):
                misses = state.evaluation.misses(z, a, targets)
                if classes is None:
                    into[3, :, columns] = (misses**2).mean(axis=1)
                else:
                    into[0, :, columns] = ~classes.right(a.swapaxes(0, 1), targets[:, None])
                into[1, :, columns] = state.evaluation.losses(z, a, targets)
                into[2, :, columns] = np.abs(misses).max(axis=1)
    return found


def curve_points(state: State, parameters: Array) -> Array:
    """`curve_point` for each row of `parameters`; estimates, if `state` is slow to score."""
    split, evaluation = state.split, state.evaluation
    rows = evaluation.rough_rows if evaluation.is_slow else np.arange(len(state.data))
    table = np.full((len(parameters), len(MEASURES), len(PARTS)), np.nan)
    piece = max(1, 2**20 // max(1, len(rows)))
    for start in range(0, len(parameters), piece):
        some = slice(start, start + piece)
        wrong, losses, *_ = sample_errors(state, parameters[some], rows, split.lengths)
        for k in np.unique(split.part[rows]).tolist():
            among, count = split.part[rows] == k, np.count_nonzero(split.part == k)
            with np.errstate(all="ignore"):
                share, loss = wrong[:, among].mean(axis=1), losses[:, among].mean(axis=1)
                error = loss * count if state.training.error == "sum" else loss
            error = np.where(np.isfinite(loss), error, np.nan)
            table[some, :-1, k] = np.column_stack([(share * count).round(), 1 - share, error])
    table[:, -1, 0] = state.penalty_of(parameters) * state.penalty_share
    return table.reshape(len(parameters), -1)
