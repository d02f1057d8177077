"""What opens saves, and what saves opens: one limit holds for both, and for every edit."""

import json

import numpy as np
import pytest

import nnsim
from nnsim import NnsimError
from nnsim.core import limits
from nnsim.core.data.samples import Data
from nnsim.project.documents import footprint
from nnsim.project.edits.data_edits import delete_samples
from nnsim.project.file.reader import parse_work, read_work
from nnsim.project.file.writer import dumps, write_work
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.work import Work
from tests.project.lessons.helpers import opened


def with_samples(inputs):
    data = Data(inputs, np.arange(len(inputs))[:, None] % 2)
    return nnsim.new([inputs.shape[1], 1]).edited(data=data)


def two_parts(document):
    """A teacher's lab, with another sample deleted in each part."""
    session = opened(authoring.edit(Work(document), "Lab"))
    session.edit_lab("Part", authoring.add_part)
    session.apply("Delete", delete_samples, [0])
    session.edit_lab(None, lambda work: authoring.show_task(authoring.lesson_of(work), 0))
    session.apply("Delete", delete_samples, [1])
    return session


def test_the_largest_data_fits_a_file_even_if_nothing_of_it_compresses():
    twice = 2 * 8 * limits.MAX_DATA_CELLS  # a history may hold it again
    remembered = 4 * footprint.AS_TEXT * (limits.MAX_PARAMETERS + limits.MAX_HISTORY_NUMBERS)
    assert twice + remembered < limits.MAX_WORK_BYTES < limits.MAX_SAVED_BYTES * 3 / 4


def test_a_two_part_lab_on_70000_pictures_opens_for_the_teacher_and_the_student(tmp_path):
    pixels = np.zeros((70_000, 784), np.uint8)
    pixels[:, 0] = np.arange(70_000) % 251
    write_work(two_parts(with_samples(pixels)).work, tmp_path / "lab.nnsim")
    lab = read_work(tmp_path / "lab.nnsim").lesson
    write_work(attempts.begin(lab, "ada"), tmp_path / "ada.nnsim")
    parts = read_work(tmp_path / "ada.nnsim").lesson.parts
    assert [part.start.data.inputs[:2, 0].tolist() for part in parts] == [[0, 2], [1, 2]]


def noisy():
    return with_samples(np.random.default_rng(0).standard_normal((700, 100)))


@pytest.mark.parametrize("steps", [0, 3])
def test_a_file_is_never_much_larger_than_its_footprint_which_reopening_keeps(steps):
    session = two_parts(
        nnsim.set_training(
            nnsim.set_layer(noisy(), 1, activation="tanh"), rule="delta", optimiser="adam"
        )
    )
    session.open(attempts.begin(authoring.lesson_of(session.work)))
    session.apply("Run", lambda document: nnsim.train(document, steps=steps).document)
    work = attempts.go_to(session.work, 1)
    size, text = footprint.footprint(work.documents), dumps(work)
    assert 0.9 * size < len(text) < size * limits.MAX_SAVED_BYTES / limits.MAX_WORK_BYTES
    assert footprint.footprint(parse_work(text).documents) == size


def test_an_edit_that_could_not_be_saved_is_refused_and_all_before_it_saves(monkeypatch):
    monkeypatch.setattr(footprint, "MAX_WORK_BYTES", 2 * 2**20)
    session = two_parts(noisy())
    with pytest.raises(NnsimError, match="one file holds 2 MB"):
        for _ in range(5):
            session.edit_lab("Part", authoring.add_part)
            session.apply("Delete", delete_samples, [0])
    assert parse_work(dumps(session.work)).lesson.tasks == session.lesson.tasks


def test_what_is_too_large_is_refused_alike_by_opening_and_saving(monkeypatch):
    text = dumps(work := two_parts(noisy()).work)
    monkeypatch.setattr(footprint, "MAX_WORK_BYTES", 2**20)
    for attempt in (lambda: dumps(work), lambda: parse_work(text)):
        with pytest.raises(NnsimError, match="one file holds 1 MB"):
            attempt()


def test_packed_numbers_past_the_limit_are_not_unpacked():
    raw = json.loads(dumps(nnsim.train(noisy(), steps=1).document))
    raw["data"]["inputs"] |= {"shape": [100_000, 600], "packed": "not even Base64"}
    raw["history"]["segments"] = [{**raw["history"]["segments"][0], "data": raw["data"]}] * 5
    with pytest.raises(NnsimError, match="number of packed cells"):
        parse_work(json.dumps(raw))
