"""Steps to predict, in practice and in labs, for each kind of model that has them."""

from collections.abc import Callable
from typing import Any, NamedTuple, cast

from nnsim.core.errors import NnsimError, refusal
from nnsim.explanation import practice
from nnsim.explanation.practice import Quiz
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument, Later
from nnsim.project.documents.trained import AnyTrained


class Practice(NamedTuple):
    unfit: Callable[..., str]  # takes a state; why its next step is none to work out by hand
    quiz: Callable[..., Quiz]  # takes the document, and a step


def _of_maps() -> Practice:
    from nnsim.explanation.practice import map_step

    return Practice(map_step.unfit, lambda document, step: map_step.quiz(step))


PRACTICE: dict[str, Practice | Later[Practice]] = {
    "layers": Practice(
        practice.unfit, lambda document, step: practice.quiz(step, document.notation)
    ),
    "map": Later(_of_maps),
}


def _practice(document: BaseDocument) -> Practice:
    return document.look_up(PRACTICE, tr("Predicting steps"))


def predicted_from(start: BaseDocument) -> AnyTrained:
    _practice(start)
    return cast(AnyTrained, start)


def unfit(document: AnyTrained) -> str:
    return _practice(document).unfit(document.state)


def quiz_on(document: AnyTrained, step: Any) -> Quiz:
    return _practice(document).quiz(document, step)


def quizzes(start: AnyTrained, count: int) -> list[Quiz]:
    """One for each of the next steps."""
    if reason := unfit(start):
        raise NnsimError(reason)
    found, state = [], start.state
    for _ in range(count):
        if (step := start.segment.next_step(state)) is None:
            raise refusal("Training diverges before the last step to predict.")
        found.append(quiz_on(start, step))
        state = step.after
    return found
