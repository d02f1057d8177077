"""When training has come to an end."""

from .state import State


def has_converged(state: State) -> bool:
    """A whole epoch has passed with no update, and the present weights get all right."""
    quiet = state.progress.quiet >= state.batches.epoch_size + state.progress.place
    return quiet and state.score.wrong == 0


def stop_met(state: State) -> str | None:
    """The stop setting that is met. They are looked at when an epoch ends."""
    t = state.training
    if state.progress.place or not t.may_stop:
        return None
    score, stale = state.score, state.best and state.progress.epoch - state.best.epoch
    for name, low, high in (
        ("stop_error", score.error(t.error), t.stop_error),
        ("stop_accuracy", t.stop_accuracy, score.accuracy),
        ("stop_tolerance", score.worst, t.stop_tolerance),
        ("patience", t.patience, stale),
    ):
        if low is not None and high is not None and low <= high:
            return name
    return None


def depends_on_scores(state: State) -> bool:
    """Whether the scores decide, at this step, if training has ended."""
    at_epoch_end = state.training.may_stop and not state.progress.place
    return at_epoch_end or state.progress.quiet >= state.batches.epoch_size
