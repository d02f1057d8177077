"""The stop settings, and the best weights so far."""

import numpy as np
import pytest

import nnsim
from nnsim.core.data.samples import Recipe
from nnsim.project.edits.data_edits import use_dataset
from nnsim.project.viewmodels.working import verdict
from tests.documents import AND, BITS, XOR, document, gate, layer, parameters


def learner(**settings):
    neuron = layer([[0, 0]], [0], "sigmoid")
    return document(neuron, x=BITS, y=AND, rule="delta", learning_rate=4, **settings)


def misses(doc):
    return np.abs(nnsim.predict(doc, BITS)[:, 0] - AND)


@pytest.mark.parametrize(
    ("settings", "met", "words"),
    [
        ({"stop_error": 0.02}, lambda e: np.mean(e**2 / 2) <= 0.02, "mean loss"),
        ({"stop_error": 0.02, "error": "sum"}, lambda e: np.sum(e**2 / 2) <= 0.02, "summed loss"),
        ({"stop_accuracy": 1}, lambda e: (e < 0.5).all(), "accuracy has reached 100%"),
        ({"stop_tolerance": 0.2}, lambda e: (e <= 0.2).all(), "within 0.2 of its target"),
    ],
    ids=["mean", "sum", "accuracy", "tolerance"],
)
def test_training_stops_after_the_first_epoch_that_meets_the_goal(settings, met, words):
    result = nnsim.train(learner(**settings))
    done = result.document
    assert (result.outcome, done.stop) == ("converged", next(iter(settings)))
    assert result.steps == 4 * result.epochs > 4
    ends = [met(misses(done.at(4 * epoch))) for epoch in range(1, result.epochs + 1)]
    assert ends == [False] * (result.epochs - 1) + [True]
    assert words in verdict(done)[0].text


def test_without_a_goal_in_reach_the_epoch_limit_stops_it():
    result = nnsim.train(learner(stop_error=0, max_epochs=7))
    assert (result.outcome, result.epochs, result.document.stop) == ("limit", 7, None)


def test_a_number_of_steps_is_taken_whatever_the_goal():
    result = nnsim.train(learner(stop_error=10), steps=10)
    assert (result.steps, result.outcome) == (10, "limit")


def test_the_perceptron_ignores_the_stop_settings():
    assert nnsim.train(gate(stop_error=10, stop_accuracy=0.1, patience=1)).epochs == 6


def test_regression_never_stops_on_accuracy():
    line = document(layer([[1]], [0], "identity"), x=[[1], [2], [3]], y=[1, 2, 5], stop_accuracy=0)
    assert nnsim.train(line, epochs=3).outcome == "limit"


def overfitter():
    start = use_dataset(nnsim.new([1, 12, 1], data="wave"), Recipe("wave", 16, noise=0.5))
    return nnsim.set_training(
        start, optimiser="adam", learning_rate=0.05, batch_size=4, validation=0.5, patience=8
    )


def test_patience_runs_out_that_many_epochs_after_the_lowest_validation_loss():
    result = nnsim.train(overfitter())
    done = result.document
    losses = [done.at(2 * k).state.scores["validation"].loss for k in range(result.epochs + 1)]
    lowest = int(np.argmin(losses))
    assert (result.outcome, done.stop) == ("converged", "patience")
    assert result.epochs - 8 == lowest == done.state.best.epoch > 0
    assert parameters(nnsim.use_best(done)) == parameters(done.at(2 * lowest))


def test_patience_needs_validation_samples():
    with pytest.raises(nnsim.NnsimError, match="needs validation samples"):
        nnsim.train(learner(patience=3))


def test_the_pocket_holds_the_first_weights_with_the_fewest_wrong():
    start = use_dataset(gate(pocket=True), Recipe("blobs", 30, noise=0.5))
    done = nnsim.train(start, steps=85).document
    wrong = [done.at(step).state.score.wrong for step in range(86)]
    assert 0 < min(wrong) < wrong[-1]
    assert (done.state.best.step, done.state.best.error) == (np.argmin(wrong), min(wrong))
    assert parameters(nnsim.use_best(done)) == parameters(done.at(done.state.best.step))
    assert done.at(9).state.best.error == min(wrong[:10])


def test_a_pocket_does_not_change_what_is_learned():
    plain, pocketed = (nnsim.train(gate(XOR, pocket=pocket)) for pocket in (False, True))
    assert parameters(pocketed.document) == parameters(plain.document)
    with pytest.raises(nnsim.NnsimError, match="No best weights"):
        nnsim.use_best(plain.document)


def test_new_data_empties_the_pocket_and_a_new_rate_does_not():
    done = nnsim.train(gate(XOR, pocket=True)).document
    assert nnsim.set_training(done, learning_rate=0.5).state.best is done.state.best is not None
    assert nnsim.set_data(done, BITS, AND).state.best is None
