"""Marking a class's labs, opening that marking again, and writing its reports."""

import json
import random
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from unittest.mock import patch

from nnsim.project.edits.training import trained_for
from nnsim.project.file.reader import parse_work
from nnsim.project.file.writer import write_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Lesson
from nnsim.project.lessons.predicting import predicted_from, quizzes
from nnsim.project.lessons.work import Work
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.document.saving import read_marking, write_marking
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.replay.grader import ReplayingGrader
from nnsim.teaching.returning.feedback import write_feedback

from .common import Row, duration, interleaved

CLASS, SMALL_CLASS = 300, 75
_RULES = {"locked": ["data", "shape", "weights"], "vary": ["weights", "data"]}
_TASKS = [
    {"text": "Predict two steps.", "checks": [{"check": "predict", "value": 2}]},
    {"text": "What is z for sample 4?", "checks": [{"check": "number", "of": "z", "sample": 4}]},
    {"text": "Get every sample right.", "checks": [{"check": "accuracy", "value": 1}]},
    {"text": "Why does it converge?", "checks": [{"check": "text"}]},
]
LAB = {
    "format": "nnsim",
    "version": 1,
    "network": {"layers": [{"weights": [[0, 0]], "biases": [0], "activation": "step"}]},
    "data": {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[0], [0], [0], [1]]},
    "training": {"learning_rate": 0.5},
    "lesson": {
        "title": "A perceptron by hand",
        "parts": [{**_RULES, "tasks": _TASKS[:1]}, {**_RULES, "tasks": _TASKS[1:]}],
    },
}
_WORDS = "the a line weight bias sample step error moves towards until each side is right wrong"


def _handed_in(lab: Lesson, student: str) -> Work:
    """With every task done, and a slip in some of the numbers."""
    rng, work = random.Random(student), student_copy(lab, student)
    attempt = attempts.parts_of(work)[1]
    for quiz in quizzes(predicted_from(work.document), 2):
        entries = [f"{blank.value + (rng.random() < 0.1):.4g}" for blank in quiz.blanks]
        attempt = attempts.predicted(attempt, entries)
    work = attempts.go_to(Work(work.document, work.lesson, attempt), 1)
    attempt = attempts.answered(attempts.parts_of(work)[1], f"{rng.randint(-9, 9) / 10}")
    trained = trained_for(predicted_from(work.document), None, None)
    attempt = attempts.with_solutions(Work(trained, work.lesson, attempt))
    work = attempts.go_to(Work(trained, work.lesson, attempt), 3)
    essay = " ".join(rng.choices(_WORDS.split(), k=60))
    return Work(trained, work.lesson, attempts.answered(attempts.parts_of(work)[1], essay))


def hand_in(lab: Lesson, count: int, folder: Path) -> Path:
    folder.mkdir()
    for number in range(count):
        write_work(_handed_in(lab, f"s{number}"), folder / f"s{number}.nnsim")
    return folder


def _marked(lab: Lesson, folder: Path) -> Markbook:
    return added(Markbook(lab), folder).book


def _marked_without_replay(lab: Lesson, folder: Path) -> Markbook:
    with patch.object(ReplayingGrader, "_met", Grader._met):
        return _marked(lab, folder)


def _reopened(path: Path) -> object:
    book = read_marking(path)
    return [book.total(row) for row in book.rows]


def rows() -> Iterator[Row]:
    lab = attempts.parts_of(parse_work(json.dumps(LAB)))[0]
    with tempfile.TemporaryDirectory() as name:
        place = Path(name)
        folder = hand_in(lab, CLASS, place / "class")
        book, saved = _marked(lab, folder), place / "class.nnmarks"
        assert not any(row.flags for row in book.rows)  # so each was replayed to its end
        write_marking(book, saved)
        ours, peer, reopening = interleaved(
            lambda: _marked(lab, folder).rows,
            lambda: _marked_without_replay(lab, folder).rows,
            partial(_reopened, saved),
            rounds=3,
        )
        without = f"marking without replay {duration(peer)}"
        work = f"{CLASS} by-hand labs: "
        yield Row(work + "marking with replay", duration(ours), without, ours / peer, "≤", 2)
        figure = reopening / peer
        yield Row(work + "reopening their marking", duration(reopening), without, figure, "≤", 1)

        few = _marked(lab, hand_in(lab, SMALL_CLASS, place / "few"))
        large, small = interleaved(
            *(partial(write_feedback, x, place / "feedback.zip") for x in (book, few)), rounds=3
        )
        large, small = large / CLASS, small / SMALL_CLASS
        of_few = f"in a class of {SMALL_CLASS} {duration(small)}"
        yield Row(work + "each report", duration(large), of_few, large / small, "≤", 1.2)
