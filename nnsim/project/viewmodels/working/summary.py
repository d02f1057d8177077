"""Where training stands, in a few words."""

from math import inf

from nnsim.core.analysis.linear import bowl
from nnsim.core.learning.scores import Score
from nnsim.core.learning.state import State
from nnsim.core.learning.stopping import has_converged, stop_met
from nnsim.core.limits import DIVERGED
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.text.notation import counted, noun_for, number, percent

from .lines import WorkingLine


def verdict(document: Document) -> list[WorkingLine]:
    state, outcome, cycle = document.state, document.outcome, document.cycle
    if outcome == "diverged":
        return [WorkingLine(_why_diverged(state), style="bad")]
    if has_converged(state):
        text = tr("Converged: a whole epoch with no update, and every sample is right.")
        return [WorkingLine(text, style="good")]
    if document.stop is not None:
        return [WorkingLine(_why_stopped(state), style="good")]
    if cycle is not None:
        text = tr(
            "The weights cycle: epoch {epoch:,} ended where training began, and so on for ever.",
            epoch=cycle.epoch,
        )
        if cycle.earlier:
            text = tr(
                "The weights cycle: epoch {epoch:,} ended where epoch {earlier:,} did, and so on "
                "for ever.",
                epoch=cycle.epoch,
                earlier=cycle.earlier,
            )
        return [WorkingLine(text, style="bad")]
    return []


def ending(document: Document) -> str:
    """The outcome in a word. "Converged" is kept for when every sample is right."""
    stopped = document.outcome == "converged" and not has_converged(document.state)
    return "stopped" if stopped else document.outcome or ""


def _why_diverged(state: State) -> str:
    text = tr(
        "Diverged: the next step would take a weight past {diverged}, so it was not taken.",
        diverged=number(DIVERGED),
    )
    shape = None if not state.optimiser.plain else bowl(state)
    if shape is None:
        return text + " " + tr("Reset, and use a smaller η or smaller inputs.")
    limit = shape.stable_rate if state.batches.size == state.batches.epoch_size else shape.safe_rate
    return text + " " + tr("Reset, and use η below {limit}.", limit=number(limit, 3))


def _why_stopped(state: State) -> str:
    t, score = state.training, state.score
    if stop_met(state) == "stop_error":
        return tr(
            "Stopped: the {loss_name} is {error}, within the goal.",
            loss_name=loss_name(state),
            error=number(score.error(t.error) or 0),
        )
    if stop_met(state) == "stop_accuracy":
        return tr(
            "Stopped: the accuracy has reached {accuracy}.", accuracy=percent(score.accuracy or 0)
        )
    if stop_met(state) == "stop_tolerance":
        return tr(
            "Stopped: every output is within {stop_tolerance} of its target.",
            stop_tolerance=number(t.stop_tolerance or 0),
        )
    return tr(
        "Stopped: the validation loss has set no new low for {epochs}.",
        epochs=counted(t.patience or 0, "epoch"),
    )


def update_formula(state: State) -> str:
    optimiser = state.optimiser
    if not optimiser.plain:
        return f"{optimiser.label}: Δw = {optimiser.formula}"
    if state.training.acting_momentum:
        return f"Δw = {optimiser.formula}"
    summed = state.rule.gradient and (
        state.batches.size > 1 or state.split.sequential or state.training.penalised
    )
    return f"Δw = {optimiser.formula}" if summed else state.rule.formula


def loss_name(state: State) -> str:
    return state.training.loss_name


def fit_in_words(score: Score) -> str:
    """R² 0.93, RMS error 1.2, for a quantity."""
    rms = tr("RMS error {rms}", rms=number(inf if score.rms is None else score.rms, 3))
    if score.r2 is None:
        return rms
    r2 = score.r2 if score.r2 == 1 else min(score.r2, 0.999)  # never rounded up to 1
    return f"R² {number(r2, 3)}, {rms}"


def standing(state: State) -> str:
    """How the present weights do on the training part: 3 of 4 wrong."""
    score, parts = state.score, []
    if (wrong := score.wrong) is not None:
        parts.append(
            tr("{wrong:,} of {count:,} wrong", wrong=wrong, count=score.count)
            if wrong
            else tr("all {count:,} right", count=score.count)
        )
    error = score.error(state.training.error)
    if error is not None and (state.rule.gradient or wrong is None):
        parts.append(f"{loss_name(state)} {number(error)}")
    text = ", ".join(parts)
    if parts and len(state.scores) > 1:
        text = tr("{scores} in training", scores=text)
    return tr("{scores} (estimated)", scores=text) if state.rough else text


def position(document: Document) -> str:
    """step 10 · epoch 3 · sample 2 of 4: the place of the last step."""
    state, progress = document.state, document.progress
    total, item = state.batches.epoch_size, "sequence" if state.split.sequential else "sample"
    if document.just_edited:
        count = len(state.split.starts)
        return tr("step {step:,} · {counted}", step=progress.step, counted=counted(count, item))
    epoch, place = (
        (progress.epoch + 1, progress.place) if progress.place else (progress.epoch, total)
    )
    # Shuffled, the second sample taken is not sample 2.
    seen = tr("{item} {place:,} of {total:,}", item=noun_for(1, item), place=place, total=total)
    if state.training.order != "fixed" or state.batches.size != 1 or len(state.scores) > 1:
        seen = tr(
            "{place:,} of {total:,} {items} seen", place=place, total=total, items=noun_for(2, item)
        )
    return tr(
        "step {step:,} · epoch {epoch:,} · {seen}", step=progress.step, epoch=epoch, seen=seen
    )
