"""The lesson files here were saved by the first release, and these were the marks that it gave."""

import json
import shutil
from dataclasses import replace
from pathlib import Path

import pytest

from nnsim import NnsimError
from nnsim.project.file.reader import read_work
from nnsim.project.file.writer import dumps, write_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.course import course, first_edition
from tests.project.lessons.helpers import mark

SAVED = {
    "4. The perceptron rule": (Path(__file__).with_name("lesson-4-begun.nnsim"), [1, 3, 1, 0, 0]),
    "13. Hopfield memory": (Path(__file__).with_name("lesson-13-begun.nnsim"), [1, 1, 1, 1, 0, 0]),
}


@pytest.mark.parametrize("title", SAVED)
def test_saved_progress_opens_whole_and_earns_the_marks_that_it_did(title, tmp_path):
    path, points = SAVED[title]
    assert json.loads(dumps(read_work(path))) == json.loads(path.read_text("utf-8"))
    shutil.copy(path, tmp_path)
    [submission] = mark(lab := read_work(first_edition()[title]).lesson, tmp_path)
    assert (submission.points(lab), submission.flags) == (points, {})


@pytest.mark.parametrize("title", [title for title in course() if title in first_edition()])
def test_work_on_one_edition_gets_no_marks_against_the_other_and_names_its_own(title, tmp_path):
    paths = course()[title], first_edition()[title]
    for theirs, teachers in (paths, paths[::-1]):
        write_work(attempts.begin(read_work(theirs).lesson, "s1"), tmp_path / "s1.nnsim")
        [submission] = mark(read_work(teachers).lesson, tmp_path)
        assert not submission.grades and f'"{theirs}"' in submission.flags["other_lab"]


def test_other_tasks_in_the_same_number_under_a_lessons_title_are_not_marked_against_it(tmp_path):
    lab = read_work(first_edition()["1. One neuron"]).lesson
    other = replace(lab.parts[0], tasks=lab.parts[0].tasks[::-1])
    write_work(attempts.begin(lab.with_part(0, other), "s1"), tmp_path / "s1.nnsim")
    [submission] = mark(lab, tmp_path)
    assert not submission.grades and "other tasks" in submission.flags["other_lab"]


def test_a_released_path_that_has_gone_names_the_one_to_use():
    path = first_edition()["9. Backpropagation"]
    with pytest.raises(NnsimError) as caught:
        read_work(path.parents[1] / path.name)
    assert f'Use "{path}"' in str(caught.value)


def test_solutions_that_were_kept_with_no_history_are_replayed(tmp_path):
    """In tasks 2 and 3, η was changed after a step. Tasks 1 and 3 were then started again."""
    path = Path(shutil.copy(Path(__file__).with_name("locked-weights-solved.nnsim"), tmp_path))
    lab = replace(read_work(path).lesson, handout=False)
    [submission] = mark(lab, tmp_path)
    assert submission.points(lab) == [1, 1, 1] and not submission.flags
