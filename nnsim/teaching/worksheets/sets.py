"""A class set from one document: its variants, under a textbook's conventions."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from itertools import count
from random import Random
from typing import NamedTuple

import numpy as np

from nnsim.core.errors import refusal, require_choice, require_range
from nnsim.core.limits import MAX_SEED
from nnsim.core.network.activations import ACTIVATIONS
from nnsim.core.training.trainer import next_step
from nnsim.explanation.competition import MOST_INPUTS
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.documents.map import MapDocument
from nnsim.project.edits.shape_edits import resize_layer
from nnsim.project.lessons.variants import VARIATIONS, seed_of, variant
from nnsim.teaching.worksheets.exercises.choice import fits, is_solved, problem, why_no_training
from nnsim.teaching.worksheets.exercises.training import usual_steps

from .compose import Exercise
from .exercises import hopfield
from .exercises.feature_map_shapes import with_other_filters
from .options import MOST_VARIANTS, PRESETS, Preset, Style

PATIENCE = 150  # draws in a row that bring nothing new
MOST_HIDDEN = 99
MOST_WAIT = 16  # steps, for the first change


@dataclass(frozen=True)
class SetPlan:
    variants: int | None = None  # None is the document itself
    seed: int = 0
    vary: Collection[str] | None = None  # of VARIATIONS
    task: str = "auto"
    steps: int | None = None

    def __post_init__(self) -> None:
        if self.variants is not None:
            require_range(tr("The number of variants"), self.variants, 1, MOST_VARIANTS)
        require_range(tr("The seed"), self.seed, 0, MAX_SEED)
        for name in self.vary or ():
            require_choice(tr("What to vary"), name, VARIATIONS)


class SetRecipe(NamedTuple):
    """How one kind of document makes a set."""

    usual_variations: tuple[str, ...]
    first: Callable[..., Exercise]  # (document, plan, preset): what the variants are drawn from
    has_numbers: Callable[..., bool]  # (document, task): whether more than shapes is asked for
    draw: Callable[..., BaseDocument]  # (document, seed, what to vary, task): one variant


def usual_variations(document: BaseDocument) -> tuple[str, ...]:
    return document.look_up(_RECIPES, tr("A worksheet")).usual_variations


def exercises(document: BaseDocument, plan: SetPlan, style: Style) -> list[Exercise]:
    """A longer set begins with the same variants as a shorter one."""
    recipe = document.look_up(_RECIPES, tr("A worksheet"))
    first = recipe.first(document, plan, PRESETS[style.preset])
    if plan.variants is None:
        return [first]
    vary, task = recipe.usual_variations if plan.vary is None else plan.vary, first.task
    if not vary:
        raise refusal("Variants need something to vary. Choose the weights, for example.")
    if not recipe.has_numbers(document, plan.task):
        raise refusal(
            "This exercise is on the network's shape alone, which variants share. Make one "
            "sheet for everyone, or use a network small enough to work by hand."
        )
    found, seen, wasted = list[Exercise](), set[object](), 0
    for draw in count():
        drawn = recipe.draw(first.document, seed_of(f"{plan.seed}/{draw}"), vary, task)
        # The notation must have no say in which draws are kept.
        set_out = problem(drawn, Style(), task, plan.steps)
        asked = (set_out.givens, set_out.conventions, *(part.tables for part in set_out.parts))
        wasted += 1
        if set_out.worthwhile and asked not in seen:
            seen.add(asked)
            found.append(Exercise(f"Variant {len(found) + 1}", drawn, task=task, steps=plan.steps))
            wasted = 0
        if len(found) == plan.variants or wasted == PATIENCE:
            break
    if not found:
        raise refusal("No variant gives a student anything to work out. Vary more of it.")
    if len(found) < plan.variants:
        raise refusal(
            "Only {count} of the {variants} variants came out different and worth doing. "
            "Vary more of the exercise, or ask for fewer.",
            count=len(found),
            variants=plan.variants,
        )
    return found


# Layered networks


def _first_layered(document: Document, plan: SetPlan, preset: Preset) -> Exercise:
    task, can_train = plan.task, not why_no_training(document)
    if document.network.sliding:
        task = "shapes" if task == "auto" and plan.variants and not fits(document.network) else task
        return Exercise("", _adapted(document, preset, False), task=task, steps=plan.steps)
    if plan.variants is None:
        trains = task == "train" or (task == "auto" and not (can_train and is_solved(document)))
        document = _adapted(document, preset, trains)
        steps = plan.steps or (_steps_to_a_change(document) if trains else None)
        return Exercise("", document, task=task, steps=steps)
    if task == "auto" and can_train:
        task = "train"  # so that a draw which happens to be solved is drawn again
    elif task == "auto" and not fits(document.network):
        task = "shapes"
    return Exercise("", _adapted(document, preset, task == "train"), task=task)


def _steps_to_a_change(document: Document) -> int | None:
    """None if the usual number will do, or if no number near it will."""
    if why_no_training(document):
        return None
    state = document.state
    for number in range(1, MOST_WAIT // (state.batches.size * state.network.output.size) + 1):
        if (step := next_step(state)) is None:
            break
        if step.updated:
            return number + 1 if number > usual_steps(state) else None
        state = step.after
    return None


def _layered_has_numbers(document: Document, task: str) -> bool:
    network = document.network
    return network.layer_count > 1 or bool(network.sliding) or (fits(network) and task != "shapes")


def _draw_layered(document: Document, seed: int, vary: Collection[str], task: str) -> Document:
    if task != "shapes":
        return variant(document, seed, vary)
    # Other weights would leave the answers as they were, so the hidden layers change size.
    rng = Random(seed)
    document = with_other_filters(document, rng) if document.network.sliding else document
    for layer in range(len(document.network.sliding) + 1, document.network.layer_count):
        document = resize_layer(document, layer, 3 + int(rng.random() * (MOST_HIDDEN - 2)))
    return document


def _adapted(document: Document, preset: Preset, trains: bool) -> Document:
    """With the preset's conventions. Only a perceptron that `trains` takes its levels and rule.

    Any other network was wired or set up for its own, and would compute something else.
    """
    document = replace(document, bias_form=preset.bias_form or document.bias_form)
    state = document.state
    if not (trains and preset.threshold and state.rule.only_for_thresholds) or why_no_training(
        document
    ):
        return document
    layer, (low, high) = state.network.output, ACTIVATIONS[preset.threshold].levels
    data = state.data
    if layer.activation != preset.threshold:
        targets = np.where(data.targets == layer.f.levels[1], high, low)
        data = replace(data, targets=targets, labels=None)
    network = state.network.with_layer(1, replace(layer, activation=preset.threshold))
    training = replace(state.training, rule=preset.rule or "perceptron")
    state = replace(state, network=network, data=data, training=training, best=None)
    return document.started(replace(state, at_zero=preset.at_zero or state.at_zero))


# Hopfield networks


def _draw_hopfield(
    document: HopfieldDocument, seed: int, vary: Collection[str], task: str
) -> HopfieldDocument:
    if task == "shapes":
        return variant(document, seed, ["data"])
    network = document.network
    if "data" in vary and (network.memories == document.probe).all(axis=1).any():
        # A probe that is a memory leaves nothing to recall.
        damaged = np.arange(network.size) < max(1, network.size // 5)
        document = document.edited(document.probe ^ damaged)
    document = variant(document, seed, vary)
    if "weights" not in vary or not hopfield.fits(network):
        return document
    # Turning some units over in every pattern gives other weights, and as good a memory.
    rng = Random(f"{seed} units")
    turned = np.array([rng.random() < 0.5 for _ in range(network.size)])
    signs = np.where(turned, -1.0, 1.0)
    given = None if network.given is None else network.given * np.outer(signs, signs) + 0.0
    return document.edited(document.probe ^ turned, memories=network.memories ^ turned, given=given)


def _as_it_is(document: BaseDocument, plan: SetPlan, preset: Preset) -> Exercise:
    return Exercise("", document, task=plan.task, steps=plan.steps)


def _hopfield_has_numbers(document: HopfieldDocument, task: str) -> bool:
    network = document.network
    return hopfield.is_pictured(network) or (hopfield.fits(network) and task != "shapes")


# Maps


def _map_has_numbers(document: MapDocument, task: str) -> bool:
    """An exercise on the grid varies in its winner, if that has neighbours."""
    by_hand = task != "shapes" and document.network.inputs <= MOST_INPUTS
    return by_hand or (document.state.radius > 0 and document.network.size > 1)


def _draw_map(document: MapDocument, seed: int, vary: Collection[str], task: str) -> MapDocument:
    return variant(document, seed, vary)


_RECIPES = {
    "layers": SetRecipe(("weights",), _first_layered, _layered_has_numbers, _draw_layered),
    "hopfield": SetRecipe(("weights", "data"), _as_it_is, _hopfield_has_numbers, _draw_hopfield),
    "map": SetRecipe(("weights",), _as_it_is, _map_has_numbers, _draw_map),
}
