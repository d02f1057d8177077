"""The training, validation and test parts."""

import numpy as np
import pytest

import nnsim
from nnsim.core.data.split import PARTS
from nnsim.core.training.curves import MEASURES
from tests.documents import gate, parameters


def held_out(sizes=(2, 3, 1), data="moons", **settings):
    start = nnsim.new(sizes, data=data, recurrent=data == "parity")
    return nnsim.set_training(start, **{"validation": 0.2, "test": 0.1, **settings})


def test_each_part_has_its_share_of_each_class():
    doc = held_out()
    part, y = doc.state.split.part, doc.data.targets[:, 0]
    assert [np.bincount(part[y == label]).tolist() for label in (0, 1)] == [[35, 10, 5]] * 2


def test_the_parts_follow_the_split_seed_and_no_other():
    first, same, other = (
        held_out(**settings).state.split.part.tolist()
        for settings in ({}, {"seed": 5, "order": "shuffled"}, {"split_seed": 5})
    )
    assert first == same != other


def test_another_validation_share_leaves_the_test_part_alone():
    small, large = (held_out(validation=share).state.split.part == 2 for share in (0.1, 0.5))
    assert small.tolist() == large.tolist()


@pytest.mark.parametrize("settings", [{}, {"order": "shuffled", "batch_size": 8}])
def test_training_never_sees_what_is_held_out(settings):
    doc = held_out(**settings)
    rows = doc.state.split.part == 0
    only = nnsim.set_data(doc, doc.data.inputs[rows], doc.data.targets[rows])
    only = nnsim.set_training(only, validation=0, test=0)
    ours, theirs = (nnsim.train(each, epochs=2) for each in (doc, only))
    assert parameters(ours.document) == parameters(theirs.document)
    assert (ours.steps, ours.accuracy) == (theirs.steps, theirs.accuracy)


@pytest.mark.parametrize(("error", "reduce"), [("mean", np.mean), ("sum", np.sum)])
def test_each_part_has_its_own_curve(error, reduce):
    doc = nnsim.train(held_out(error=error), steps=20).document
    step, *figures = doc.segment.curve(20)[-1]
    misses = np.abs(nnsim.predict(doc.at(int(step)), doc.data.inputs) - doc.data.targets)[:, 0]
    parts = [misses[doc.state.split.part == k] for k in range(len(PARTS))]
    expected = {
        "wrong": [np.sum(each > 0.5) for each in parts],
        "accuracy": [np.mean(each < 0.5) for each in parts],
        "error": [reduce(each**2 / 2) for each in parts],
        "penalty": [0, np.nan, np.nan],
    }
    assert step > 0
    assert figures == pytest.approx([x for name in MEASURES for x in expected[name]], nan_ok=True)


def test_a_sequence_goes_into_one_part_whole():
    parts = held_out((1, 3, 1), "parity").state.split.part.reshape(100, 8)
    assert (parts == parts[:, :1]).all()
    assert np.bincount(parts[:, 0]).tolist() == [70, 20, 10]


def test_one_sample_is_always_left_to_train_on():
    assert gate(validation=0.45, test=0.45).state.batches.epoch_size == 1


def test_changing_the_parts_starts_a_new_epoch():
    trained = nnsim.train(held_out(), steps=60).document
    progress = nnsim.set_training(trained, validation=0.8).progress
    assert (progress.epoch, progress.place) == (1, 0)


def test_held_out_samples_come_from_all_over_although_the_seeds_are_equal():
    state = nnsim.set_training(nnsim.new([1, 4, 1], data="wave"), test=0.2).state
    x = state.data.inputs[state.split.part == 2]
    assert x.min() < -1 and x.max() > 1
