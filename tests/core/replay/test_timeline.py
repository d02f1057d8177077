import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import nnsim
from nnsim.core.data.samples import Recipe
from nnsim.core.learning.optimisers import NO_MEMORY
from nnsim.core.limits import MAX_SEGMENTS
from nnsim.project.edits import data_edits, settings_edits, shape_edits, training, weight_edits
from tests.core.networks import opened, saved
from tests.documents import XOR, gate, parameters


def deep():
    start = nnsim.new([2, 3, 1], data="moons", seed=1)
    return nnsim.set_training(start, order="shuffled", batch_size=7, momentum=0.5)


@pytest.fixture(scope="module")
def stepped():
    moments = [deep()]
    for _ in range(120):
        moments.append(nnsim.train(moments[-1], steps=1).document)
    return moments


@given(st.lists(st.integers(0, 120), min_size=1, max_size=5))
def test_stepping_running_and_seeking_agree_to_the_last_bit(stepped, stops):
    run = nnsim.train(deep(), steps=120).document
    for stop in stops:
        run = run.at(stop)
        assert parameters(run) == parameters(stepped[stop])
        assert run.progress == stepped[stop].progress


def recurrent(**settings):
    start = nnsim.new([1, 3, 1], data="parity", recurrent=True)
    start = nnsim.set_data(start, start.data.inputs[:16], start.data.targets[:16], [5, 2, 4, 1, 4])
    return nnsim.set_training(start, order="shuffled", batch_size=2, **settings)


REMEMBERING = {
    "adam": lambda: nnsim.set_training(deep(), optimiser="adam", l1=0.01, l2=0.01),
    "patience": lambda: nnsim.set_training(deep(), validation=0.3, patience=2),
    "twins": lambda: weight_edits.initialise(deep(), method="constant"),
    "pocket": lambda: data_edits.use_dataset(gate(pocket=True), Recipe("blobs", noise=0.5)),
    "recurrent, momentum": lambda: recurrent(momentum=0.9),
    "recurrent, adam": lambda: recurrent(optimiser="adam"),
}


def everything(doc):
    """The whole present state as its file gives it, to the last bit."""
    return {key: value for key, value in saved(doc).items() if key != "history"}


@pytest.mark.parametrize("name", REMEMBERING)
@pytest.mark.parametrize("steps", [1, 9])
def test_recording_the_last_step_on_the_way_changes_nothing(name, steps):
    records, plain = [], nnsim.train(REMEMBERING[name](), steps=5 + steps).document
    start = nnsim.train(REMEMBERING[name](), steps=5).document
    recorded = training.advance(start, 5 + steps, recorder=records.append)
    assert everything(recorded) == everything(plain)
    (record,), replayed = records, plain.segment.step(5 + steps)
    assert (record.before.step, record.number) == (4 + steps, 5 + steps)
    for part in ("weights", "deltas", "gradients", "changes"):
        np.testing.assert_equal(getattr(record, part), getattr(replayed, part))


@pytest.mark.parametrize("name", REMEMBERING)
def test_a_trainer_that_goes_on_agrees_with_a_new_one_and_leaves_the_past_alone(name):
    kept, one, other = [REMEMBERING[name]()], [REMEMBERING[name]()], REMEMBERING[name]()
    for _ in range(70):
        kept.append(nnsim.train(kept[-1], steps=1).document)
    for _ in range(70):  # in turns, so that each step needs a new trainer
        one.append(nnsim.train(one[-1], steps=1).document)
        other = nnsim.train(other, steps=1).document
    assert [*map(everything, kept)] == [*map(everything, one)]
    assert everything(nnsim.train(one[30], steps=1).document) == everything(kept[31])


@pytest.mark.parametrize("name", REMEMBERING)
def test_what_an_optimiser_remembers_survives_seeking_and_saving(name):
    run, stepped = nnsim.train(REMEMBERING[name](), steps=70).document, [REMEMBERING[name]()]
    for _ in range(70):
        stepped.append(nnsim.train(stepped[-1], steps=1).document)
    for stop in (70, 0, 33, 1, 64, 17):
        assert everything(run.at(stop)) == everything(stepped[stop])
        file = saved(stepped[stop])
        file.pop("history", None)  # or opening would replay it
        assert everything(nnsim.train(opened(file), steps=70 - stop).document) == everything(run)
    assert everything(opened(saved(run)).at(41)) == everything(stepped[41])


def test_another_optimiser_or_shape_starts_adam_afresh_and_another_rate_does_not():
    trained = nnsim.train(REMEMBERING["adam"](), steps=3).document
    assert nnsim.set_training(trained, learning_rate=0.5).state.memory.steps == 3
    assert nnsim.set_training(trained, optimiser="sgd").state.memory == NO_MEMORY
    assert shape_edits.set_source(trained, 2, 0, True).state.memory == NO_MEMORY


def test_a_long_run_keeps_a_bounded_curve_and_still_seeks_exactly():
    start = nnsim.set_training(data_edits.use_dataset(gate(), Recipe("blobs")), order="shuffled")
    long = nnsim.train(start, steps=40_000).document
    assert len(long.segment.curve(40_000)) <= 513
    assert long.segment.numbers_held <= 3 * (1024 + 512 + 8)  # checkpoints, marks, recent
    fresh = start.restarted(start.network)
    assert parameters(long.at(12_345)) == parameters(nnsim.train(fresh, steps=12_345).document)


def test_the_curve_counts_the_wrong_samples_after_each_step():
    trained = nnsim.train(gate(), steps=6).document
    assert trained.segment.curve(6)[:, 1].tolist() == [1, 1, 1, 1, 3, 2, 1]


def test_an_edit_in_the_past_replaces_the_future_and_keeps_the_past():
    trained = nnsim.train(gate(), steps=20).document
    edited = nnsim.set_layer(trained.at(6), 1, weights=[[5, 5]])
    assert edited.timeline.end == 6
    assert parameters(edited.at(5)) == parameters(trained.at(5))
    assert parameters(edited.at(5).at(6))[0][0][:2] == [5, 5]
    assert parameters(nnsim.train(edited, steps=1).document)[0][0][:2] == [4, 5]


def test_training_into_a_later_edit_replaces_it():
    plain = nnsim.train(gate(), steps=8).document
    edited = nnsim.train(nnsim.set_layer(plain.at(6), 1, weights=[[5, 5]]), steps=9).document
    again = nnsim.train(edited.at(3), steps=5).document
    assert (parameters(again), again.timeline.end) == (parameters(plain), 8)


def test_new_data_starts_a_new_epoch_and_clears_the_momentum():
    trained = nnsim.train(deep(), steps=3).document
    assert np.any(nnsim.set_layer(trained, 2, biases=[1]).state.memory.values["velocity"])
    changed = data_edits.delete_samples(trained, [0])
    assert (changed.progress.epoch, changed.progress.place, changed.state.memory) == (
        1,
        0,
        NO_MEMORY,
    )


def test_reset_gives_the_starting_weights_with_the_present_data_and_settings():
    trained = nnsim.train(gate(), steps=9).document
    assert training.reset(trained).timeline.end == 9
    changed = nnsim.set_training(data_edits.use_dataset(trained, Recipe("xor")), learning_rate=0.5)
    back = training.reset(nnsim.train(changed, steps=5).document)
    assert (back.progress.step, parameters(back)) == (0, [[[0, 0, 0]]])
    assert (back.data.targets[:, 0].tolist(), back.training.learning_rate) == (XOR, 0.5)


def test_reset_after_a_change_of_shape_keeps_the_shape():
    wider = shape_edits.resize_layer(nnsim.train(gate(), steps=9).document, 0, 3)
    assert parameters(training.reset(nnsim.train(wider, steps=9).document)) == parameters(wider)


def test_the_history_forgets_its_oldest_edits():
    doc = gate(XOR)
    for k in range(MAX_SEGMENTS + 20):
        doc = nnsim.train(settings_edits.set_training(doc, learning_rate=k + 2.0), steps=1).document
    assert (len(doc.timeline.segments), doc.at(0).progress.step) == (MAX_SEGMENTS, 20)


def test_the_step_that_a_file_held_keeps_its_stored_weights_after_any_seeking(tmp_path):
    trained = nnsim.train(nnsim.new([2, 3, 1], data="xor"), steps=64).document
    nnsim.save(trained, tmp_path / "a.nnsim")
    opened = moved = nnsim.load(tmp_path / "a.nnsim")
    for step in range(1, 60, 5):
        moved = moved.at(step)
    assert moved.at(64).network is opened.network
