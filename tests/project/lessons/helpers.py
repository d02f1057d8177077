import json
from dataclasses import replace
from fractions import Fraction

import nnsim
from nnsim.project.file.reader import loads, read_work
from nnsim.project.file.writer import write_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.authoring import require_markable
from nnsim.project.lessons.grading import Grader
from nnsim.project.sessions.base import BaseSession
from nnsim.teaching.class_lists.students import ClassList, Student
from nnsim.teaching.marking.handins import hand_ins
from nnsim.teaching.marking.register import Register
from nnsim.teaching.marking.submissions import examine

from .solutions import Steps, run


def mark(lab, place, roster=(), besides=()):
    """The automatic marks of a folder or a zip, each with all its flags."""
    class_list = ClassList(tuple(map(Student, roster))) if roster else None
    register = Register(tuple(examine(lab, hand_ins(place, besides))), class_list)
    return [replace(row.submission, flags=dict(row.flags)) for row in register.rows]


def opened(work):
    session = BaseSession(work.document)
    session.open(work)
    return session


def do(work, doing):
    """Work on the task on show, within the lesson's locks."""
    session = opened(work)
    if isinstance(doing, str):
        session.record(attempts.answered(work.attempt, doing))
    elif isinstance(doing, Steps):
        for entries in doing:
            stepped = nnsim.train(session.document, steps=1).document
            session.force(None, stepped, attempts.predicted(session.attempt, entries))
    else:
        for edit in doing:
            session.apply("", edit)
    session.record(attempts.with_solutions(session.work))
    return session.work


def grade(work, task=None):
    grader = Grader(work.lesson, work.attempt, work.document)
    return grader.grade(work.attempt.task if task is None else task)


def work_through(title, path, solutions, folder):
    """Each task fails at first and when done wrongly, and the solved lesson earns full marks."""
    lab = read_work(path).lesson
    assert lab.title == title
    require_markable(lab)
    work = attempts.begin(lab, "ada")
    assert len(solutions) == len(lab.tasks)
    for task, (right, wrong) in enumerate(solutions):
        assert grade(attempts.go_to(attempts.begin(lab), task)).share == 0, task + 1
        work = attempts.go_to(work, task)
        assert grade(work).share == 0, f"the work before it solves task {task + 1}"
        assert grade(do(work, wrong)).share < 1, task + 1
        work = do(work, right)
        assert grade(work).share == 1, (task + 1, grade(work).note)
    write_work(work, folder / "ada.nnsim")
    [submission] = mark(lab, folder)
    assert (submission.total(lab), submission.flags) == (lab.points, {})


def lab_file(**lesson):
    """A lab as a teacher might type it: a perceptron on AND."""
    tasks = [
        {"text": "Predict.", "points": 3, "checks": [{"check": "predict", "value": 2}]},
        {"text": "z of sample 4?", "checks": [{"check": "number", "of": "z", "sample": 4}]},
        {"text": "Learn it.", "points": 2, "checks": [{"check": "accuracy", "value": 1}]},
        {"text": "Why?", "points": 2, "checks": [{"check": "text"}], "explanation": "A line."},
        {"text": "Half of 7?", "checks": [{"check": "number", "value": 3.5}]},
    ]
    part = {"tasks": tasks, "locked": ["data", "learning_rate"], "vary": ["weights", "data"]}
    return {
        "format": "nnsim",
        "version": 1,
        "network": {"layers": [{"weights": [[0, 0]], "biases": [0], "activation": "step"}]},
        "data": {"inputs": [[0, 0], [0, 1], [1, 0], [1, 1]], "targets": [[0], [0], [0], [1]]},
        "training": {"learning_rate": 0.5},
        "lesson": {"title": "Lab 1", "parts": [part], **lesson},
    }


def lab(**lesson):
    return loads(json.dumps(lab_file(**lesson))).lesson


def by_hand(document, steps=2):
    """The perceptron rule in exact fractions: the rows to predict, and z of sample 4."""
    w = [Fraction(str(value)) for value in document.network.flat().tolist()]
    samples = [[*map(int, x), 1] for x in document.data.inputs]
    fourth, rows = sum(a * b for a, b in zip(w, samples[3], strict=True)), []
    for x, [y] in list(zip(samples, document.data.targets, strict=True))[:steps]:
        z = sum(a * b for a, b in zip(w, x, strict=True))
        w = [a + Fraction(1, 2) * (int(y) - (z > 0)) * b for a, b in zip(w, x, strict=True)]
        rows.append(" ".join(map(str, [z, int(z > 0), *w])))
    return Steps(*rows), str(fourth)


def solved(work):
    rows, z = by_hand(work.document)
    for task, doing in enumerate([rows, z, run(), "It has a line.", "7/2"]):
        work = do(attempts.go_to(work, task), doing)
    return work
