"""Shifted pictures, targets = inputs, and the puzzles."""

import json
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from sklearn.metrics import r2_score
from sklearn.neighbors import KNeighborsClassifier

import nnsim
from nnsim import NnsimError
from nnsim.core.data.built_in import generate
from nnsim.core.data.samples import Data, Names, Recipe
from nnsim.core.network.wiring import NeuronIndex
from nnsim.project import new_run
from nnsim.project.edits import data_edits, shape_edits
from nnsim.project.file.writer import dumps
from nnsim.project.lessons import variants
from nnsim.project.viewmodels.pictures.code import Code, code_layer

from ...documents import example
from .test_automatic import Player, add_a_layer


def digits(count=200, **keys):
    return nnsim.new(None, data=generate(Recipe("digits", count), 784, 10, (0, 1)), **keys)


def flowers():
    x = np.random.default_rng(0).normal(size=(60, 2)) @ [[1, 2, 0, 1], [0, 1, 3, -1]] * 50 + 700
    names = Names(tuple("abcd"), ("kind",), ("p", "q", "r"))
    return nnsim.new(None, data=Data(x, np.eye(3)[np.arange(60) % 3], names=names))


def reopened(document, tmp_path):
    nnsim.save(document, tmp_path / "a.nnsim")
    return nnsim.load(tmp_path / "a.nnsim")


# Built-in data


def test_bars_has_each_figure_once_at_every_place():
    data = nnsim.new(None, data="bars").data
    pictures = data.inputs.reshape(48, 6, 6)
    assert len(np.unique(pictures, axis=0)) == 48 and set(pictures.flat) == {0, 1}
    longest = zip(pictures.sum(2).max(1).tolist(), pictures.sum(1).max(1).tolist(), strict=True)
    kinds = {(3, 1): "flat", (1, 3): "upright", (3, 3): "cross"}
    assert [kinds[x] for x in longest] == [data.names.classes[k] for k in data.targets.argmax(1)]


def test_the_puzzles_are_what_their_names_say():
    clouds = generate(Recipe("noisy_xor", 200, noise=0), 2, 1, (0, 1))
    assert np.array_equal(clouds.targets[:, 0], clouds.inputs.prod(axis=1) < 0)
    assert np.unique(clouds.inputs > 0, axis=0, return_counts=True)[1].tolist() == [50] * 4
    parity = nnsim.new([5, 1], data="parity_bits").data
    assert parity.targets[:, 0].tolist() == [k.bit_count() % 2 for k in range(32)]
    encoder = shape_edits.resize_layer(nnsim.new([8, 3, 8], data="encoder"), 0, 9)
    assert encoder.network.sizes == (9, 3, 9)
    assert encoder.data.inputs.tolist() == encoder.data.targets.tolist() == np.eye(9).tolist()


@pytest.mark.parametrize(("name", "layers"), [("noisy_xor", 1), ("parity_bits", 1), ("encoder", 0)])
def test_run_learns_each_puzzle_with_the_automatic_settings(name, layers):
    for seed in range(3):
        result = nnsim.train(Player(name, layers, seed).document)
        assert (result.outcome, result.accuracy) == ("converged", 1)


def test_only_what_the_first_format_lacks_makes_a_file_version_2():
    def version(document):
        return json.loads(dumps(document))["version"]

    plain = digits(20)
    assert version(plain) == version(nnsim.set_shift(nnsim.set_shift(plain, 2), 0)) == 1
    new = [nnsim.set_shift(plain, 1), nnsim.set_autoencoder(plain), nnsim.new(None, data="bars")]
    assert [version(each) for each in new] == [2, 2, 2]


# Shifting


def test_a_shift_moves_each_picture_whole_and_fills_in_with_its_background():
    pictures = np.full((300, 3, 9, 12), [[[200]], [[210]], [[220]]])
    pictures[:, :, 4, 6] = 1, 2, 3
    data = Data(pictures.reshape(300, -1), np.zeros((300, 1)), image=(9, 12))
    moved = nnsim.set_shift(nnsim.new(None, data=data), 2).data.inputs.reshape(pictures.shape)
    places = [tuple(np.argwhere(picture[0] == 1)[0] - (4, 6)) for picture in moved]
    assert set(places) == {(down, across) for down in range(-2, 3) for across in range(-2, 3)}
    for picture, place in zip(moved, places, strict=True):
        assert np.array_equal(picture, np.roll(pictures[0], place, axis=(1, 2)))


def test_a_dense_network_fails_on_shifted_digits_until_it_is_trained_on_them():
    def accuracy(document):
        return document.state.scores["test"].accuracy

    trained = nnsim.train(example("Shifted digits")).document
    shifted = nnsim.set_shift(trained, 3)
    assert shifted.network is trained.network and shifted.at(0).data is trained.data
    assert accuracy(trained) > 0.95 and accuracy(shifted) < 0.5
    assert accuracy(nnsim.set_shift(shifted, 0)) == accuracy(trained)
    assert accuracy(nnsim.train(shifted).document) > 0.8


def test_a_shift_is_saved_and_can_still_be_taken_back(tmp_path):
    plain = nnsim.train(digits(), steps=3).document
    shifted = nnsim.train(nnsim.set_shift(plain, 4), steps=3).document
    opened = reopened(shifted, tmp_path)
    assert np.array_equal(opened.data.inputs, shifted.data.inputs)
    assert np.array_equal(nnsim.set_shift(opened, 0).data.inputs, plain.data.inputs)
    assert np.allclose(opened.at(2).network.flat(), shifted.at(2).network.flat())
    # Saved files depend on where each picture goes.
    assert (shifted.data.inputs[:5] @ np.arange(784)).tolist() == [
        13666360,
        4412901,
        10811803,
        16971215,
        8997393,
    ]


def test_a_shift_outlasts_new_samples_but_an_edited_pixel_makes_it_final():
    shifted = nnsim.set_shift(digits(20), 2)
    assert new_run.start_on(shifted, Recipe("digits", 30)).data.shifted_by == 2
    assert data_edits.delete_samples(shifted, [0]).data.shifted_by == 2
    edited = data_edits.set_cells(shifted, {(0, 0): 9}).data
    assert edited.shifted_by == 0 and np.array_equal(edited.inputs[1:], shifted.data.inputs[1:])


def test_a_shift_needs_pictures_and_room():
    with pytest.raises(NnsimError, match="not pictures"):
        nnsim.set_shift(flowers(), 1)
    with pytest.raises(NnsimError, match="0 to 9"):
        nnsim.set_shift(digits(20), 10)


# Targets = inputs


def test_an_autoencoder_of_a_table_gives_it_back_in_its_own_units():
    document = nnsim.set_autoencoder(flowers())
    assert (document.network.sizes, document.network.output.activation) == ((4, 8, 4), "identity")
    trained = nnsim.train(document, epochs=200).document
    x = document.data.inputs[document.state.split.training]
    assert r2_score(x, nnsim.predict(trained, x)) > 0.98


def test_switching_it_off_brings_the_classes_back_even_from_a_file(tmp_path):
    plain = flowers()
    back = nnsim.set_autoencoder(reopened(nnsim.set_autoencoder(plain), tmp_path), False)
    assert np.array_equal(back.data.targets, plain.data.targets)
    assert (back.data.names, back.training) == (plain.data.names, plain.training)
    assert (back.network.output.activation, back.network.output_scaling) == ("softmax", None)


def test_the_targets_follow_every_edit_of_the_samples(tmp_path):
    document = nnsim.set_autoencoder(flowers())
    document = data_edits.set_cells(document, {(1, 0): 5, (2, 4 + 3): 6, (60, 1): 7})
    document = data_edits.delete_samples(document, [0])
    document = shape_edits.remove_neuron(document, NeuronIndex(0, 2))
    document = shape_edits.resize_layer(document, 2, 4)
    data = reopened(document, tmp_path).data
    assert data.targets is data.inputs and data.names.inputs == ("a", "b", "d", "")
    assert (data.targets[0, 0], data.targets[1, 2], data.targets[59, 1]) == (5, 6, 7)
    assert data.labels.targets[:59].argmax(axis=1).tolist() == [k % 3 for k in range(1, 60)]


def test_an_autoencoder_with_no_samples_left_reopens_as_one(tmp_path):
    document = data_edits.delete_samples(digits(20, autoencoder=True), range(20))
    opened = reopened(document, tmp_path)
    assert opened.data.targets_are_inputs
    assert not nnsim.set_autoencoder(opened, False).data.targets_are_inputs


def test_the_settings_go_on_following_an_autoencoder():
    me = Player("and").do(new_run.start_as_autoencoder, True).do(add_a_layer)
    assert nnsim.train(me.document).accuracy == 1


@pytest.mark.parametrize("vary", [variants._data, variants._order])
def test_a_students_variant_is_an_autoencoder_too(vary):
    state = nnsim.set_shift(digits(20, autoencoder=True), 1).state
    data = vary(replace(state, training=replace(state.training, order="fixed")), Random(1)).data
    assert data.targets is data.inputs and data.shifted_by == 1
    assert not np.array_equal(data.inputs, state.data.inputs)


def test_the_pixels_are_written_once():
    def size(document):
        return len(json.dumps(json.loads(dumps(document))["data"]))

    assert size(digits(autoencoder=True)) < size(digits()) + 50


def test_an_autoencoder_of_digits_learns_more_than_the_mean_picture():
    document = nnsim.set_autoencoder(digits(1000))
    assert (document.network.output.activation, document.training.loss) == (
        "sigmoid",
        "cross_entropy",
    )
    x = document.data.inputs[document.state.split.part == 2]
    trained = nnsim.train(document, steps=300).document
    assert np.mean((nnsim.predict(trained, x) - x) ** 2) < 0.5 * x.var(axis=0).mean()


def test_like_digits_gather_in_a_code_of_two_and_a_samples_code_decodes_to_its_output():
    state = nnsim.train(example("A code of two numbers"), steps=1000).document.state
    code = Code(state, code_layer(state.network))
    shown = code.rows % 10
    nearest = KNeighborsClassifier().fit(code.points[::2], shown[::2])
    assert nearest.score(code.points[1::2], shown[1::2]) > 0.35  # by chance, 0.1
    expected = state.network.predict(state.data.inputs[code.rows[:1]].T)[:, 0]
    np.testing.assert_allclose(code.decoded(tuple(code.points[0])), expected)
