"""A script's numbers come from NumPy and from division, and not only as literals."""

import numpy as np
import pytest

import nnsim

XOR = nnsim.new([2, 2, 1], data="xor")


def reopened(document, tmp_path):
    nnsim.save(document, tmp_path / "a.nnsim")
    return nnsim.load(tmp_path / "a.nnsim")


@pytest.mark.parametrize(
    "call",
    [
        lambda: nnsim.train(XOR, steps=2.5),
        lambda: nnsim.train(XOR, epochs=1.1),
        lambda: nnsim.train(XOR, steps=20).document.at(2.5),
        lambda: nnsim.set_training(XOR, max_epochs=2.1),
        lambda: nnsim.set_training(XOR, patience=2.5),
    ],
)
def test_half_a_count_is_refused(call):
    with pytest.raises(nnsim.NnsimError, match="must be a whole number"):
        call()


def test_half_an_epoch_will_do_where_it_is_whole_steps():
    assert nnsim.train(XOR, epochs=1.5).steps == 6


def test_a_whole_float_is_a_count():
    assert nnsim.train(XOR, steps=1e2).steps == 100
    assert nnsim.train(nnsim.set_training(XOR, batch_size=4 / 2), epochs=3.0).steps == 6


@pytest.mark.parametrize(
    ("key", "given", "saved"),
    [
        ("batch_size", np.int64(2), 2),
        ("learning_rate", np.float32(0.5), 0.5),
        ("pocket", 1, True),
        ("max_epochs", 1e2, 100),
    ],
)
def test_what_trains_also_saves_and_opens_with_its_history(key, given, saved, tmp_path):
    trained = nnsim.train(nnsim.set_training(XOR, **{key: given}), steps=3).document
    document = reopened(trained, tmp_path)
    assert getattr(document.training, key) == saved
    assert document.timeline.starts == [0]


def test_numpy_seeds_and_orders_save(tmp_path):
    moons = reopened(nnsim.new([2, 1], data="moons", seed=np.int64(2)), tmp_path)
    assert np.array_equal(moons.data.inputs, nnsim.new([2, 1], data="moons", seed=2).data.inputs)
    memory = nnsim.hopfield([[1, -1, 1]], order=np.array([3, 1, 2]), scaled=1)
    network = reopened(memory, tmp_path).network
    assert (network.order, network.scaled) == ((3, 1, 2), True)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: nnsim.set_training(XOR, lr=0.1), '"lr". Use one of: rule, learning_rate'),
        (lambda: nnsim.set_training(XOR, learning_rate="fast"), 'a number, not "fast"'),
        (lambda: nnsim.set_training(XOR, momentum=None), 'a number, not "None"'),
        (lambda: nnsim.set_training(XOR, max_epochs="9"), 'a number, not "9"'),
        (lambda: nnsim.set_training(XOR, batch_size=None), "batch_size must be a number"),
        (lambda: nnsim.set_training(XOR, stop_error=[1, 2]), "stop_error must be a number"),
        (lambda: nnsim.set_training(XOR, loss=["squared"]), "Use one of: half_squared"),
        (lambda: nnsim.hopfield([[1, -1]], updates="sync"), '"updates". Use one of: states'),
        (lambda: nnsim.train(XOR, steps="3"), "steps must be a number"),
    ],
)
def test_a_wrong_name_or_kind_of_setting_is_nnsims_own_error(call, words):
    with pytest.raises(nnsim.NnsimError, match=words):
        call()
