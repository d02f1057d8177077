"""Dropout: its masks, its gradients, and that every way of training takes the same steps."""

import numpy as np
import pytest

import nnsim
from nnsim.core.analysis.error_surface import finite_difference
from nnsim.core.learning.dropout import masks_of
from nnsim.core.network.wiring import WeightIndex
from nnsim.core.training.ensemble import Ensemble, ensemble_key
from nnsim.core.training.symmetry import twins
from nnsim.core.training.trainer import next_step
from nnsim.project.edits.weight_edits import initialise, set_dropout
from tests.convolutional import CASES, document_of
from tests.core.networks import KINDS, opened, random_file


def dropping(document, share=0.4):
    for k in range(1, document.network.layer_count):
        document = set_dropout(document, k, share)
    return document


def clouds(start=0, **training):
    document = initialise(nnsim.new([2, 6, 5, 1], data="clouds"), seed=start)
    settings = {"batch_size": 7, "order": "shuffled", "learning_rate": 0.1} | training
    return dropping(nnsim.set_training(document, **settings))


def flat(document):
    return document.network.flat()


def test_a_mask_drops_its_share_and_keeps_the_mean():
    mask = masks_of(dropping(clouds(), 0.25).network, 0, 0, 5000)[1]
    assert set(mask.ravel()) == {0, 1 / 0.75}
    assert (mask == 0).mean() == pytest.approx(0.25, abs=0.01)
    assert mask.mean(axis=1) == pytest.approx(1, abs=0.04)


def test_a_mask_depends_on_the_seed_and_the_step_and_not_on_the_weights():
    def mask(document, steps=0):
        return (
            next_step(nnsim.train(document, steps=steps).document.state).signals.masks[1].tolist()
        )

    assert mask(clouds(), 3) == mask(clouds(5, learning_rate=0.01, order="fixed"), 3)
    assert mask(clouds(), 3) != mask(clouds(), 4)
    assert mask(clouds()) != mask(nnsim.set_training(clouds(), seed=1))


def test_a_step_is_the_textbooks():
    step = next_step((document := clouds(batch_size=1)).state)
    (w1, w2, w3), (m1, m2) = document.network.matrices, step.signals.masks.values()
    row, f = step.samples[0], document.network.layers[0].f.name
    assert f == "tanh" and document.network.output.f.name == "sigmoid"
    x = np.append(document.data.inputs[row], 1)
    a1 = np.tanh(w1 @ x)
    a2 = np.tanh(w2 @ (x1 := np.append(m1[:, 0] * a1, 1)))
    out = 1 / (1 + np.exp(-w3 @ (x2 := np.append(m2[:, 0] * a2, 1))))
    assert document.training.loss == "half_squared"
    d3 = (document.data.targets[row] - out) * out * (1 - out)
    d2 = (1 - a2**2) * m2[:, 0] * (w3[:, :-1].T @ d3)
    d1 = (1 - a1**2) * m1[:, 0] * (w2[:, :-1].T @ d2)
    for change, delta, read in zip(step.changes, (d1, d2, d3), (x, x1, x2), strict=True):
        np.testing.assert_allclose(change, 0.1 * np.outer(delta, read), atol=1e-15)
    assert 0 in m1 and m1.any() and not step.changes[0][m1[:, 0] == 0].any()


def assert_gradients_are_slopes(document):
    step = next_step(document.state)
    assert all(0 in mask for mask in step.signals.masks.values())
    for k, layer in enumerate(document.network.layers, start=1):
        for j, i in np.argwhere(layer.trainable)[::3].tolist():
            slope = finite_difference(step, WeightIndex(k, j, i), 1e-6).slope
            assert step.gradients[k - 1][j, i] == pytest.approx(slope, abs=1e-7)
    plain = next_step(dropping(document, 0).state)
    assert any((x != y).any() for x, y in zip(step.gradients, plain.gradients, strict=True))


@pytest.mark.parametrize("kind", ["dense", *KINDS])
@pytest.mark.parametrize("hidden", ["tanh", "softmax"])
def test_gradients_under_the_same_mask(kind, hidden):
    assert_gradients_are_slopes(
        dropping(opened(random_file(4, [hidden, "sigmoid", "tanh"], [kind])))
    )


@pytest.mark.parametrize("case", CASES)
def test_gradients_of_convolution_and_pooling(case):
    assert_gradients_are_slopes(dropping(document_of(*CASES[case])))


@pytest.mark.parametrize("more", [{}, {"optimiser": "rmsprop", "schedule": "inverse"}])
def test_step_run_seek_and_a_saved_file_agree_to_the_last_bit(more, tmp_path):
    run = nnsim.train(clouds(**more), steps=90).document
    state = clouds(**more).state
    for _ in range(90):
        state = next_step(state).after
        if state.step == 41:
            assert (state.network.flat() == flat(run.at(41))).all()
    assert (state.network.flat() == flat(run)).all()
    nnsim.save(run.at(41), path := tmp_path / "a.nnsim")
    assert (flat(nnsim.train(nnsim.load(path), steps=49).document) == flat(run)).all()


def test_many_runs_at_once_take_the_same_steps():
    starts = [clouds(k, learning_rate=0.1 * k, schedule="exponential") for k in (1, 2, 3)]
    many = Ensemble([start.state for start in starts])
    for _ in range(40):
        many.advance()
    for start, parameters in zip(starts, many.parameters, strict=True):
        assert (flat(nnsim.train(start, steps=40).document) == parameters).all()
    assert ensemble_key(clouds().state) != ensemble_key(dropping(clouds(), 0.2).state)


def test_prediction_and_scores_drop_nothing():
    document, plain = clouds(), dropping(clouds(), 0)
    assert (nnsim.predict(document, [1, 2]) == nnsim.predict(plain, [1, 2])).all()
    assert document.state.score == plain.state.score


def test_twins_part_under_it_and_stay_twins_in_a_layer_without_it():
    document = initialise(dropping(clouds(), 0), method="constant", value=0.3)
    assert twins(document.network).keys() == {1, 2}
    trained = nnsim.train(set_dropout(document, 1, 0.5), steps=20).document
    first, second, _ = (len(np.unique(w, axis=0)) for w in trained.network.matrices)
    assert (first, second) == (6, 1)


def test_what_cannot_be_dropped_is_refused():
    for layer, share, why in (
        (3, 0.5, "output layer"),
        (0, 0.5, "The layer"),
        (1, 1, "The dropout"),
        (1, float("nan"), "The dropout"),
        (1, "half", "must be a number"),
    ):
        with pytest.raises(nnsim.NnsimError, match=why):
            set_dropout(clouds(), layer, share)
