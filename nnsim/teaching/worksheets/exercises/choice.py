"""Which exercise a document sets, and whether it fits on paper."""

from collections.abc import Callable
from dataclasses import replace

from nnsim.core.errors import NnsimError, refusal, require_choice, require_range
from nnsim.core.network.network import Network
from nnsim.core.training.preconditions import misfit
from nnsim.explanation import cells
from nnsim.explanation.competition import MOST_INPUTS
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.documents.map import MapDocument
from nnsim.project.lessons.variants import BY_HAND
from nnsim.teaching.worksheets.options import MOST_STEPS, TASKS, Style

from . import competition, hopfield
from .feature_map_shapes import feature_map_shapes_problem
from .filters import filter_description, filter_problem
from .problems import Problem
from .responses import description, forward_problem
from .shapes import shapes_problem
from .training import training_problem, usual_steps

MOST_WIDTH, MOST_DEPTH = 9, 4
MOST_BATCH = 40  # samples times neurons, in one step
MOST_PRODUCTS = 1000  # samples times parameters, in one exercise
_TOO_LARGE = tr(
    "Paper has room for {parameters} parameters, {most_width} units in a layer and {most_depth} "
    "layers, and this network has more.",
    parameters=BY_HAND,
    most_width=MOST_WIDTH,
    most_depth=MOST_DEPTH,
)
_FILTERS_TOO_LARGE = tr(
    "Paper has room for a filter of {weights} weights on maps of {side}×{side}, and no "
    "convolution here is that small.",
    weights=cells.MOST_PRODUCTS,
    side=cells.MOST_PLACES,
)


def fits(network: Network) -> bool:
    """Of a convolutional network, only one convolution need fit."""
    if network.sliding:
        return cells.layer_by_hand(network) is not None
    narrow = max(network.sizes) <= MOST_WIDTH and network.layer_count <= MOST_DEPTH
    return narrow and network.cells <= BY_HAND


def why_no_training(document: Document) -> str | None:
    state = document.state
    if not fits(document.network):
        return _FILTERS_TOO_LARGE if document.network.sliding else _TOO_LARGE
    if (reason := misfit(state)) is not None:
        return reason.reason
    if document.network.sliding:  # the δ that reaches the maps is given
        return None
    if state.loss.factor is None and not state.loss.is_cross_entropy:
        return tr("The loss {label} cannot be worked out on paper.", label=state.loss.label)
    if document.network.wiring.recurrent:
        return tr("Backpropagation through time is too long for paper.")
    if state.batches.size * sum(document.network.sizes[1:]) > MOST_BATCH:
        return tr("A batch of {batch:,} samples is too long for paper.", batch=state.batches.size)
    if not any(layer.trainable.any() for layer in document.network.layers):
        return tr("No weight is free to learn.")
    return None


def problem(document: BaseDocument, style: Style, task: str, steps: int | None) -> Problem:
    require_choice(tr("The task"), task, TASKS)
    if steps is not None:
        require_range(tr("The number of steps"), steps, 1, MOST_STEPS)
    return document.look_up(_PROBLEMS, tr("A worksheet"))(document, style, task, steps)


def _of_layers(document: Document, style: Style, task: str, steps: int | None) -> Problem:
    if unknown := document.network.why_not_known:
        raise NnsimError(unknown)
    if document.network.sliding:
        return _of_filters(document, style, task, steps)
    state, reason = document.state, why_no_training(document)
    if task == "shapes":
        return shapes_problem(document)
    if not fits(document.network):
        if task not in ("auto", "none"):
            raise refusal("{reason} Ask for its shapes, or make it smaller.", reason=_TOO_LARGE)
        found = shapes_problem(document)
        if task == "none":
            return Problem("The network", found.givens)
        note = tr("{reason} The exercise is on its shapes.", reason=_TOO_LARGE)
        return replace(found, notes=(note,))
    if task == "none":
        return description(document, style)
    if task == "train" and reason:
        raise refusal("{reason} Change that, or ask for the forward pass.", reason=reason)
    if task == "auto" and not reason and is_solved(document):
        reason = tr("The weights get every sample right already.")
    if task == "forward" or reason:
        found = forward_problem(document, style, steps)
        if task == "auto" and not document.network.wiring.recurrent:
            note = tr("{reason} The exercise is a forward pass.", reason=reason)
            return replace(found, notes=(note, *found.notes))
        return found
    most = max(1, MOST_PRODUCTS // (state.batches.size * document.network.parameters))
    if steps is not None and steps > most:
        raise refusal(
            "{steps} steps of this network are too long for paper. Ask for {most}.",
            steps=steps,
            most=most,
        )
    return training_problem(document, style, steps or usual_steps(state))


def _of_filters(document: Document, style: Style, task: str, filters: int | None) -> Problem:
    reason = "" if fits(document.network) else _FILTERS_TOO_LARGE
    reason = reason or ("" if len(document.data) else tr("There is no picture to work on."))
    if task == "none" and reason:
        return replace(feature_map_shapes_problem(document), title="The network", parts=())
    if task == "none":
        return filter_description(document, style)
    if task == "shapes":
        return feature_map_shapes_problem(document)
    if reason and task == "auto":
        note = tr("{reason} The exercise is on its shapes.", reason=reason)
        return replace(feature_map_shapes_problem(document), notes=(note,))
    if reason:
        raise refusal("{reason} Ask for its shapes, or make it smaller.", reason=reason)
    if task == "train" and (misfits := why_no_training(document)):
        raise refusal("{reason} Change that, or ask for the forward pass.", reason=misfits)
    return filter_problem(document, style, task, filters)


def is_solved(document: Document) -> bool:
    """Its rule learns from mistakes, and it makes none."""
    return document.state.rule.learns_from_mistakes and document.state.score.wrong == 0


def _of_memory(document: HopfieldDocument, style: Style, task: str, steps: int | None) -> Problem:
    too_large = tr(
        "Paper has room for the recall of {most_units} units and {most_patterns} patterns, and "
        "this network has more.",
        most_units=hopfield.MOST_UNITS,
        most_patterns=hopfield.MOST_PATTERNS,
    )
    if task == "forward":
        raise refusal("A Hopfield network has no forward pass. Ask for steps of recall.")
    if task != "shapes" and hopfield.fits(document.network):
        found = hopfield.recall_problem(document, style, steps)
    elif task == "train":
        raise refusal("{reason} Ask for its shapes, or make it smaller.", reason=too_large)
    else:
        found = hopfield.overlap_problem(document, style)
        if task == "auto":
            note = tr("{reason} The exercise leaves recall out.", reason=too_large)
            found = replace(found, notes=(note,))
    return Problem(found.title, found.givens, found.conventions) if task == "none" else found


def _of_a_map(document: MapDocument, style: Style, task: str, steps: int | None) -> Problem:
    state, network = document.state, document.network
    if task == "none":
        return competition.description(state, style)
    if task == "shapes":
        return competition.grid_problem(state, style)
    if network.inputs > MOST_INPUTS:
        reason = tr(
            "Paper has room for distances in {most} inputs, and this map has more.",
            most=MOST_INPUTS,
        )
        if task != "auto":
            raise refusal("{reason} Ask for its shapes, or use other data.", reason=reason)
        note = tr("{reason} The exercise is on its grid.", reason=reason)
        return replace(competition.grid_problem(state, style), notes=(note,))
    if task != "forward":
        return competition.training_problem(state, style, steps or competition.usual_steps(network))
    if network.parameters > competition.MOST_COMPARED:
        raise refusal(
            "The distances of {count} units are too many for paper. Ask for steps of training, "
            "or make the grid smaller.",
            count=network.size,
        )
    return competition.winners_problem(state, style, steps)


_PROBLEMS: dict[str, Callable[..., Problem]] = {
    "layers": _of_layers,
    "hopfield": _of_memory,
    "map": _of_a_map,
}
