"""Which of the possible variants a student gets, in each part of a lab.

Marks are recomputed from these, so what an id and a draw give must never change. The tasks play
no part in it, so that a teacher can correct them after handing out.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import Any, NamedTuple

from nnsim.core.training.preconditions import misfit
from nnsim.core.training.trainer import next_step
from nnsim.project.documents.base import BaseDocument
from nnsim.project.documents.hopfield import HopfieldDocument
from nnsim.project.documents.layered import Document
from nnsim.project.documents.trained import AnyTrained
from nnsim.project.lessons.lesson import Lesson, Part

from . import seed_of, variant

SMALL = 20_000  # samples times parameters, up to which a variant is drawn again
FIRST_TRIES, LATER_TRIES = 20, 60


class Numbers(NamedTuple):
    """What a student sees of a start, in a form that can be compared."""

    weights: bytes
    first_samples: bytes
    learning_rate: float
    rest: object


def _layered_numbers(document: Document) -> Numbers:
    return _trained_numbers(document, document.network.flat().tobytes())


def _trained_numbers(document: AnyTrained, weights: bytes) -> Numbers:
    data, training, first = document.data, document.training, sorted(document.state.next_samples)
    samples = data.inputs[first].tobytes() + data.targets[first].tobytes()
    seed = training.order == "shuffled" and training.seed
    rest = data.inputs.tobytes(), data.targets.tobytes(), seed
    return Numbers(weights, samples, training.learning_rate, rest)


def _hopfield_numbers(document: HopfieldDocument) -> Numbers:
    return Numbers(document.network.memories.tobytes(), document.probe.tobytes(), 0, None)


def _first_step_updates(document: Document) -> bool:
    state = document.state
    return misfit(state) is not None or (step := next_step(state)) is None or step.updated


def _moves_a_unit(document: AnyTrained) -> bool:
    step = document.segment.next_step(document.state)
    return step is None or bool(step.contest.change[step.contest.winner].any())


class _Kind(NamedTuple):
    numbers: Callable[[Any], Numbers]
    size: Callable[[Any], int] = lambda document: 0
    is_unsolved: Callable[[Any], bool] = lambda document: True
    moves: Callable[[Any], bool] = lambda document: True


_KINDS = {
    "layers": _Kind(
        _layered_numbers,
        lambda document: len(document.data) * document.network.cells,
        lambda document: document.state.score.wrong != 0,
        _first_step_updates,
    ),
    "map": _Kind(
        lambda document: _trained_numbers(document, document.network.weights.tobytes()),
        lambda document: len(document.data) * document.network.parameters,
        moves=_moves_a_unit,
    ),
    "hopfield": _Kind(_hopfield_numbers),
}


def numbers_of(start: BaseDocument) -> Numbers:
    return _KINDS[start.kind].numbers(start)


@lru_cache(maxsize=64)
def drawn(start: BaseDocument, seed: int, what: tuple[str, ...], draw: int) -> BaseDocument:
    """A student's variant. Each later `draw` differs from all before it, as far as it can."""
    kind = _KINDS[start.kind]
    if kind.size(start) <= SMALL:
        return _later(start, seed, what, draw)[1] if draw else _first(start, seed, what)
    if draw and "learning_rate" in what:  # of a large one, only this has few values to take
        return variant(start, _later(start, seed, ("learning_rate",), draw)[0], what)
    return variant(start, seed_of(f"{seed}/{draw}") if draw else seed, what)


def _first(start: BaseDocument, seed: int, what: tuple[str, ...]) -> BaseDocument:
    """Drawn again until training has something to do."""
    kind = _KINDS[start.kind]
    for tried in range(FIRST_TRIES):
        each = variant(start, seed + tried, what)
        if kind.is_unsolved(each) and kind.moves(each):
            return each
    return variant(start, seed, what)


def _later(
    start: BaseDocument, seed: int, what: tuple[str, ...], draw: int
) -> tuple[int, BaseDocument]:
    """With its seed. Best is one whose first step shows nothing of an earlier draw's."""
    kind, earlier = _KINDS[start.kind], [drawn(start, seed, what, k) for k in range(draw)]
    seen, is_small = list(map(numbers_of, earlier)), kind.size(start) <= SMALL
    varied = {
        "weights": "weights" in what,
        "first_samples": "data" in what or "order" in what,
        "learning_rate": "learning_rate" in what,
    }
    tried = []
    for k in range(LATER_TRIES):
        each = variant(start, own := seed_of(f"{seed}/{draw}/{k}"), what)
        numbers = numbers_of(each)
        repeated = sum(
            varies and any(getattr(numbers, key) == getattr(other, key) for other in seen)
            for key, varies in varied.items()
        )
        is_solved = is_small and not kind.is_unsolved(each)
        faults = numbers in seen, is_solved, repeated, is_small and not kind.moves(each)
        if not any(faults):
            return own, each
        tried.append((faults, own, each))
    return min(tried, key=lambda one: one[0])[1:]


# A lab's parts


def with_vary(lesson: Lesson, number: int, vary: tuple[str, ...]) -> Lesson:
    """A part gets its draw when it first varies, and keeps it, since copies may be out."""
    part = lesson.parts[number]
    draw = (part.draw or 0) if part.vary else part.draw
    if vary and draw is None:
        taken = {x.draw or 0 for x in lesson.parts if x.vary or x.draw is not None}
        draw = min(set(range(len(lesson.parts))) - taken)
    return lesson.with_part(number, replace(part, vary=vary, draw=draw))


def varied_parts(lesson: Lesson) -> list[Part]:
    return [part for part in lesson.parts if part.vary]


def has_own_draws(lesson: Lesson) -> bool:
    parts = varied_parts(lesson)
    return len({part.draw or 0 for part in parts}) == len(parts)


def with_own_draws(lesson: Lesson, own: bool) -> Lesson:
    """One for each part that varies; or else the same for all, as in the first release."""
    draws = iter(range(len(lesson.parts)))
    parts = (replace(x, draw=(next(draws) if own else 0) if x.vary else None) for x in lesson.parts)
    return replace(lesson, parts=tuple(parts))


def without_needless_draw(lesson: Lesson) -> Lesson:
    """A part that is alone in varying has nothing to differ from, and so fits format 1."""
    parts = varied_parts(lesson)
    return with_own_draws(lesson, False) if len(parts) == 1 and parts[0].draw else lesson
