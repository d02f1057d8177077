import json
from dataclasses import replace

import pytest

from nnsim.project.file.reader import loads
from nnsim.project.lessons import attempts
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.grading import Grader

from .helpers import lab_file
from .solutions import row


@pytest.mark.parametrize(("answer", "share", "key"), [("3", 1, "3"), ("6", 1, "6"), ("7", 0, "6")])
def test_the_key_is_of_the_network_that_the_answer_was_marked_on(answer, share, key):
    task = {"text": "Your z of sample 4?", "checks": [{"check": "number", "of": "z", "sample": 4}]}
    raw = lab_file(parts=[{"tasks": [task], "own_data": True}]) | {"version": 2}
    work = attempts.begin(loads(json.dumps(raw)).lesson)
    kept, latest = (row(w, w, w)[0](work.document) for w in (1, 2))
    attempt = replace(work.attempt, answers={0: answer}, kept={0: kept})
    grader = Grader(work.lesson, attempt, latest)
    assert grader.grade(0).share == share
    assert grader.own_key(0, question(work.lesson.tasks[0])).split()[-1] == key
