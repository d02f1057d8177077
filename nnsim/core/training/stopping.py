"""When training has come to an end."""

import numpy as np
from numpy.typing import ArrayLike

from nnsim.core.arrays import Flags
from nnsim.core.learning.settings import Training

from .state import State


def has_converged(state: State) -> bool:
    """A whole epoch has passed with no update, and the present weights get all right."""
    quiet = state.progress.quiet >= state.batches.epoch_size + state.progress.place
    return quiet and state.score.wrong == 0


def goals_met(
    t: Training, error: ArrayLike, accuracy: ArrayLike, worst: ArrayLike
) -> dict[str, Flags]:
    """For each goal that is set, whether it is met: by one run, or by each of many."""
    met = {}
    if t.stop_error is not None:
        met["stop_error"] = np.less_equal(error, t.stop_error)
    if t.stop_accuracy is not None:
        met["stop_accuracy"] = np.greater_equal(accuracy, t.stop_accuracy)
    if t.stop_tolerance is not None:
        met["stop_tolerance"] = np.less_equal(worst, t.stop_tolerance)
    return met


def stop_met(state: State) -> str | None:
    """The stop setting that is met. They are looked at when an epoch ends."""
    t, best = state.training, state.best
    if state.progress.place or not t.may_stop:
        return None
    score = state.score
    error, accuracy = (np.nan if x is None else x for x in (score.error(t.error), score.accuracy))
    for name, is_met in goals_met(t, error, accuracy, score.worst).items():
        if is_met:
            return name
    if t.patience is not None and best and state.progress.epoch - best.epoch >= t.patience:
        return "patience"
    return None


def depends_on_scores(state: State) -> bool:
    """Whether the scores decide, at this step, if training has ended."""
    at_epoch_end = state.training.may_stop and not state.progress.place
    return at_epoch_end or state.progress.quiet >= state.batches.epoch_size


def with_deciding_scores(state: State) -> State:
    """Itself, once any scores that decide whether it has ended have been worked out."""
    return state.with_scores() if depends_on_scores(state) else state
