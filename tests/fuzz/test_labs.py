"""Spoilt labs, hand-ins and progress, each taken as far as a teacher or a student takes it."""

import base64
import json
from functools import cache

import pytest

from nnsim.commands.marks_report import marks_report
from nnsim.project.file.reader import parse_work
from nnsim.project.file.writer import dumps
from nnsim.project.lessons import attempts
from nnsim.project.progress import slips, transfer
from nnsim.project.progress.standing import standing_of
from nnsim.project.progress.store import Store
from nnsim.teaching.handout import student_copy, teachers_lab
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.document.saving import read_marking, write_marking
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.returning.feedback import write_feedback
from nnsim.teaching.worksheets.compose import compose
from nnsim.teaching.worksheets.from_lab import exercises
from nnsim.teaching.worksheets.latex import LatexSource
from tests.course_sites import write_zip
from tests.project.lessons.helpers import grade
from tests.released.scenarios_2 import LABS, SAVED

from . import damage, originals
from .trying import clear_errors, each_round, in_two_tries, try_seeds

PROGRESS = (SAVED.parent / "course-1.nnsim-progress").read_bytes()


@cache
def lab_of(name):
    return parse_work(originals.saved(name)[0][0]).lesson


def hand_out_a_lab(rng, folder):
    def hand_out():
        lab = teachers_lab(parse_work(damage.spoil_one_of(rng, originals.saved(*LABS))))
        return lab, student_copy(lab, "7001")

    if (handed_out := in_two_tries(hand_out)) is None:
        return False
    lab, copy = handed_out[0], parse_work(dumps(handed_out[1]))
    for task in range(len(lab.tasks)):
        assert not grade(attempts.go_to(copy, task)).done or not lab.tasks[task].predicts
    with clear_errors():
        LatexSource(compose(exercises(lab, ["7001"])).key).text.encode()
    return True


def mark_a_hand_in(rng, folder):
    """It is marked or flagged, whatever it holds. Only a damaged zip is refused."""
    name, path, book = rng.choice(LABS), folder / "class.zip", None
    solved = originals.saved(f"{name}-solved")
    write_zip(path, {"work.nnsim": damage.spoil_one_of(rng, solved)})
    if is_cut := rng.random() < 0.15:
        path.write_bytes(damage.spoil_bytes(rng, path.read_bytes()))
    with clear_errors():
        book = added(Markbook(lab_of(name)), path).book
    if book is None:
        assert is_cut
        return False
    report = json.dumps(marks_report(book)[0], allow_nan=False)
    write_marking(book, folder / "lab.nnmarks")
    assert json.dumps(marks_report(read_marking(folder / "lab.nnmarks"))[0]) == report
    with clear_errors():
        write_feedback(book, folder / "reports.zip")
    return any(row.submission.grades for row in book.rows)


def import_progress(rng, folder):
    """Work that cannot be used is set aside, and never lost."""
    raw = json.loads(PROGRESS)
    [(name, kept)] = [(name, base64.b64decode(x)) for name, x in raw["lessons"].items()]
    if rng.random() < 0.5:
        content = damage.spoil_one_of(rng, [(PROGRESS, raw)])
    else:
        keys = json.loads(kept)
        damage.spoil_json(rng, rng.choice([keys, keys["attempt"]]), [json.loads(kept)])
        raw["lessons"][name] = base64.b64encode(json.dumps(keys).encode()).decode()
        content = json.dumps(raw).encode()
    (path := folder / "my.nnsim-progress").write_bytes(content)
    (store := Store(folder / "progress")).clear()
    carried = None
    with clear_errors():
        carried = transfer.read(path)
    if carried is None:
        return False
    transfer.bring_in(store, carried)
    work, _, news = store.resume(f"1. {name}")
    assert standing_of(work).done <= 3 and all(slips.due(store.slips).values())
    assert not news or carried.lessons[name] in [x.read_bytes() for x in store.others()]
    transfer.export(store, path)
    assert transfer.read(path).lessons == carried.lessons
    return True


@each_round
@pytest.mark.parametrize(
    ("attempt", "cases"), [(hand_out_a_lab, 80), (mark_a_hand_in, 80), (import_progress, 60)]
)
def test_spoilt_labs(attempt, cases, round_, tmp_path):
    try_seeds(attempt, cases, round_, tmp_path)
