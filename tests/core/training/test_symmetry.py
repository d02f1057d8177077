"""Hidden neurons that start equal."""

import pytest

import nnsim
from nnsim.core.training.symmetry import twins
from nnsim.project.edits import weight_edits
from tests.core.networks import opened, saved
from tests.core.reference import slopes, values
from tests.documents import document, layer, parameters


def constant(sizes, data="moons", **settings):
    start = nnsim.new(sizes, data=data, recurrent=data == "parity")
    return nnsim.set_training(
        weight_edits.initialise(start, method="constant", value=0.3), **settings
    )


@pytest.mark.parametrize(
    ("weights", "biases", "out", "groups"),
    [
        ([[1, 2]] * 3, [0, 0, 0], [5, 5, 5], {1: [[0, 1, 2]]}),
        ([[1, 2], [1, 3], [1, 2]], [0, 0, 0], [5, 5, 5], {1: [[0, 2]]}),
        ([[1, 2]] * 3, [1, 0, 0], [5, 5, 5], {1: [[1, 2]]}),
        ([[1, 2]] * 3, [0, 0, 0], [4, 5, 6], {}),
    ],
)
def test_twins_are_equal_in_bias_and_out(weights, biases, out, groups):
    assert twins(document(layer(weights, biases, "tanh"), layer([out], [0])).network) == groups


def test_a_cut_link_tells_neurons_apart_though_it_acts_like_the_others_zero():
    hidden = layer([[1, 0]] * 2, [0, 0], "tanh", mask=[[1, 1], [1, 0]])
    assert twins(document(hidden, layer([[1, 1]], [0])).network) == {}


@pytest.mark.parametrize("data", ["moons", "parity"])
@pytest.mark.parametrize("settings", [{"momentum": 0.9}, {"optimiser": "adam"}], ids=str)
def test_twins_stay_equal_to_the_last_bit(data, settings):
    start = constant([2 if data == "moons" else 1, 13, 7, 1], data, batch_size=9, **settings)
    trained = nnsim.train(start, steps=40).document
    assert (trained.network.flat() != 0.3).all()
    assert twins(trained.network) == {1: [list(range(13))], 2: [list(range(7))]}


def test_twins_follow_the_true_gradient():
    start = constant([2, 3, 2, 1], "and", batch_size="all", learning_rate=1)
    file = saved(nnsim.set_layer(start, 3, shortcuts={1: [[0.5, 0.5, -1]]}))
    file["training"] |= {"l1": 0, "l2": 0}
    assert twins(opened(file).network) == {1: [[0, 1]], 2: [[0, 1]]}
    after = saved(nnsim.train(opened(file), steps=1).document)
    assert values(after["network"]) == pytest.approx(values(file["network"]) - slopes(file))


def test_neurons_made_equal_by_hand_part_again_under_their_old_momentum():
    start = nnsim.set_training(nnsim.new([2, 2, 1], data="moons"), momentum=0.9)
    moving = nnsim.train(start, steps=3).document.edited(network=constant([2, 2, 1]).network)
    assert twins(moving.network) == {1: [[0, 1]]}
    assert twins(nnsim.train(moving, steps=1).document.network) == {}


def test_xor_is_learned_only_once_the_symmetry_is_broken():
    start = constant([2, 4, 1], "xor", optimiser="adam", batch_size="all", stop_accuracy=1)
    broken = weight_edits.break_symmetry(start)
    assert parameters(broken)[1] == parameters(start)[1]
    assert nnsim.train(start, epochs=200).accuracy < 1
    assert nnsim.train(broken, epochs=200).accuracy == 1
