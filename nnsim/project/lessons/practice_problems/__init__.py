"""Fresh problems for practice, chosen so that a slip cannot pass for the right answer."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from nnsim.core.training.record import Step
from nnsim.explanation.practice import Quiz
from nnsim.explanation.practice.blanks import forward_only, functions_in_words, with_a_weight_each
from nnsim.explanation.practice.judging import showing_slips
from nnsim.project.documents.layered import Document
from nnsim.project.documents.trained import AnyTrained
from nnsim.project.lessons.predicting import quiz_on

from .topics import TOPICS, Topic

DRAWS = 2000  # a problem nearly always needs under a hundred
SHORT = 11  # blanks, under which a message is still in sight
LARGEST = 50  # of any answer
FLAT = 0.04  # nearer than this to 0 or 1, a sigmoid or a softmax takes many digits


class Problem(NamedTuple):
    topic: Topic
    document: AnyTrained
    quiz: Quiz
    recalls: str = ""  # the earlier slip that it was chosen to show


def can_show(topic: Topic, slips: Iterable[str]) -> list[str]:
    return [slip for slip in slips if slip in (*topic.usual, *topic.rarer)]


def topic_for(slips: Iterable[str]) -> Topic | None:
    """The simplest that shows the first of those that any can show."""
    return next((x for slip in slips for x in TOPICS.values() if can_show(x, [slip])), None)


def deal(topic: Topic, rng: Generator, earlier: Iterable[str] = ()) -> Problem:
    """It shows the topic's usual slips, and the first of the `earlier` ones that the topic can."""
    recalled = can_show(topic, earlier)[:1]
    for _ in range(DRAWS):
        document = topic.draw(rng)
        step = document.segment.next_step(document.state)
        assert step is not None
        if isinstance(step, Step) and not topic.forward_only and _overshoots(step):
            continue
        quiz = quiz_on(document, step)
        if isinstance(document, Document) and not document.network.sliding:
            if topic.forward_only:
                quiz = forward_only(quiz, step, document.notation)
            elif document.network.layer_count > 1:
                quiz = with_a_weight_each(quiz, step, document.notation)
            givens = f"{functions_in_words(document.network)}\n{quiz.givens}"
            quiz = quiz._replace(givens=givens, is_long=len(quiz.blanks) > SHORT)
        shows = ({*x} <= showing_slips(quiz, x).keys() for x in (recalled, topic.usual))
        if _is_handy(document, quiz) and all(shows):
            return Problem(topic, document, quiz, *recalled)
    raise AssertionError(f"No problem of {topic.title} shows {recalled}.")


def _overshoots(step: Step) -> bool:
    """A step of descent that left the output further off would teach the wrong thing."""
    if not step.before.rule.gradient:
        return False
    after = step.after.network.forward(step.before.data.inputs.T)
    old, new = (np.linalg.norm(step.y - signals.a[-1]) for signals in (step.signals, after))
    return bool(new >= old)


def _is_handy(document: AnyTrained, quiz: Quiz) -> bool:
    """Its numbers are small, no curve is read where it is flat, and every layer has an error."""
    if any(abs(blank.value) > LARGEST for blank in quiz.blanks):
        return False
    if not isinstance(document, Document):
        return True
    if document.network.sliding:  # a pooling needs a choice of cells
        maps = document.network.forward(document.data.inputs.T).a[1].ravel().tolist()
        return len(set(maps)) == len(maps)
    for k, layer in enumerate(document.network.layers, start=1):
        of_layer = [blank for blank in quiz.blanks if blank.at.layer == k]
        z, a, deltas = ([x.value for x in of_layer if x.kind == y] for y in ("z", "a", "delta"))
        if layer.activation in ("sigmoid", "softmax") and not all(FLAT < x < 1 - FLAT for x in a):
            return False
        if not layer.f.is_threshold and (0 in z or (len(a) > 1 and not any(a))):
            return False
        if deltas and not any(deltas):
            return False
    return True
