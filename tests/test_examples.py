"""The examples in the menu do what their notes say."""

import numpy as np
import pytest

import nnsim
from nnsim.project.starters import examples

from .documents import example


@pytest.mark.parametrize(
    ("title", "outcome"),
    [
        ("Perceptron learns AND", "converged"),
        ("XOR has no line", "cycling"),
        ("Two clouds", "converged"),
        ("Overlapping blobs", "limit"),
        ("Fixed threshold", "converged"),
        ("No bias", "cycling"),
        ("Bipolar AND, on error", "converged"),
        ("Three classes", "converged"),
        ("One input", "converged"),
        ("Three inputs", "converged"),
    ],
)
def test_examples_end_as_their_notes_say(title, outcome):
    assert nnsim.train(example(title), epochs=30).outcome == outcome


def test_the_other_examples_get_every_sample_right():
    assert nnsim.train(example("Hebb learns bipolar AND"), epochs=1).accuracy == 1
    assert nnsim.train(example("A hidden layer bends the boundary")).accuracy == 1


@pytest.mark.parametrize(
    "title",
    [
        "Adaline learns AND",
        "A feature bends the boundary",
        "A plane in three dimensions",
        "XOR becomes separable",
        "Three spirals with Adam",
        "Learning XOR with shortcuts",
        "Delayed echo",
        "Running parity",
    ],
)
def test_these_learn_every_sample_and_any_held_out(title):
    assert not example(title).state.evaluation.right.all()
    assert nnsim.train(example(title)).document.state.evaluation.right.all()


@pytest.mark.parametrize("title", examples()["Wired by hand"])
def test_those_wired_by_hand_are_right_as_they_come(title):
    assert example(title).state.score.accuracy == 1


def test_the_suggested_settings_help():
    steep, overfitted = (
        example("Too large a learning rate"),
        example("Overfitting and early stopping"),
    )
    assert nnsim.train(steep).outcome == "diverged"
    assert nnsim.train(nnsim.set_training(steep, learning_rate=1.3)).loss < 0.02
    plain, decayed = (
        nnsim.train(nnsim.set_training(overfitted, l2=l2)).document.state for l2 in (0, 0.01)
    )
    assert plain.best.error < decayed.scores["validation"].loss < plain.scores["validation"].loss


def test_the_curve_is_fitted_and_the_fading_memory_learns_its_rate():
    assert nnsim.train(example("Fitting a curve")).loss <= 0.006
    learnt = nnsim.train(example("A fading memory")).document.network.output
    assert learnt.recurrent.item() == pytest.approx(0.8, abs=0.01)


def test_the_encoder_invents_a_binary_code():
    trained = nnsim.train(example("An 8-3-8 encoder"))
    hidden = trained.document.network.layers[0]
    codes = 1 / (1 + np.exp(-hidden.weights.T - hidden.biases))
    assert trained.outcome == "converged" and np.abs(codes - codes.round()).max() < 0.2
    assert len(np.unique(codes.round(), axis=0)) == 8


def test_deep_sigmoids_learn_nothing_until_the_diagnosis_is_followed():
    stuck = nnsim.train(example("The gradient vanishes"))
    (finding,) = nnsim.diagnose(stuck.document)
    assert stuck.loss == pytest.approx(np.log(2), abs=0.01)
    assert nnsim.train(finding.fixes[0].edit(stuck.document)).accuracy == 1


def test_the_filter_by_hand_needs_only_its_upright_twin():
    document = example("A filter by hand")
    flat = document.network.layer(1).weights[0, 0]
    assert document.state.score.accuracy < 0.5
    done = nnsim.set_layer(document, 1, weights=[[flat], [flat.T]], biases=[-2, -2])
    assert done.state.score.accuracy == 1


@pytest.mark.parametrize("title", ["Learning bars and crosses", "Colour"])
def test_filters_learn_figures_at_places_where_they_never_saw_them(title):
    assert example(title).state.scores["test"].accuracy < 0.7
    assert nnsim.train(example(title)).document.state.evaluation.right.all()


def test_pooling_holds_where_shifts_defeat_the_dense_network():
    dense, pooled = (
        nnsim.set_shift(nnsim.train(example(title), epochs=2).document, 3).state.scores["test"]
        for title in ("Shifted digits", "Shifted digits with pooling")
    )
    assert dense.accuracy < 0.5 and pooled.accuracy > 0.8


def test_the_hopfield_examples_end_as_their_notes_say():
    outcomes = [example(title).recall.outcome for title in examples()["Hopfield"]]
    assert outcomes == ["stored", "stored", "inverse", "spurious", "cycle", "stored"]
    mixture = example("A spurious mixture")
    majority = mixture.network.memories.sum(axis=0) >= 2
    assert (mixture.recall.state(mixture.recall.length) == majority).all()
