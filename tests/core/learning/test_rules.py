"""The threshold rules against exact fractions and scikit-learn, and how training ends."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.linear_model import Perceptron

import nnsim
from nnsim.core.data.samples import Recipe
from nnsim.project.edits import settings_edits, weight_edits
from nnsim.project.edits.data_edits import use_dataset
from tests.documents import AND, BITS, XOR, document, gate, layer, parameters

tenths = st.integers(-10, 10).map(lambda n: Fraction(n, 10))


def by_hand(w, targets, rate, at_zero):
    """The perceptron rule in fractions, to its first verdict."""
    ends = [w]
    for epoch in range(1, 1000):
        updated = False
        for x, y in zip([[*bits, 1] for bits in BITS], targets, strict=True):
            z = sum(wi * xi for wi, xi in zip(w, x, strict=True))
            error = y - (z > 0 or (z == 0 and at_zero == "high"))
            updated |= error != 0
            w = [wi + rate * error * xi for wi, xi in zip(w, x, strict=True)]
        if not updated or w in ends:
            return w, "cycling" if updated else "converged", epoch
        ends.append(w)
    raise AssertionError("The perceptron cycling theorem says that this cannot happen.")


@given(
    st.lists(tenths, min_size=3, max_size=3),
    st.lists(st.integers(0, 1), min_size=4, max_size=4) | st.just(XOR),
    st.sampled_from([Fraction(1, 10), Fraction(3, 10), Fraction(1, 3), Fraction(1)]),
    st.sampled_from(["low", "high"]),
)
def test_floats_agree_with_exact_fractions_on_every_gate(w, targets, rate, at_zero):
    neuron = layer([[float(w[0]), float(w[1])]], [float(w[2])])
    result = nnsim.train(
        document(neuron, x=BITS, y=targets, learning_rate=float(rate), at_zero=at_zero)
    )
    weights, outcome, epochs = by_hand(w, targets, rate, at_zero)
    assert (result.outcome, result.epochs) == (outcome, epochs)
    got = parameters(result.document)[0][0]
    assert got == pytest.approx([float(each) for each in weights], abs=1e-12)
    assert [each == 0 for each in got] == [each == 0 for each in weights]


def test_the_on_error_rule_is_scikit_learns_perceptron():
    start = weight_edits.initialise(nnsim.new([2, 1], "sign"), method="zeros")
    start = use_dataset(settings_edits.set_at_zero(start, "zero"), Recipe("blobs", 60, seed=4))
    start = nnsim.set_training(start, rule="perceptron_on_error", learning_rate=0.5)
    peer = Perceptron(eta0=0.5, shuffle=False, max_iter=7, tol=None)
    peer.fit(start.data.inputs, start.data.targets[:, 0])
    ours = nnsim.train(start, steps=7 * 60).document.network.output
    np.testing.assert_allclose(ours.weights, peer.coef_)
    np.testing.assert_allclose(ours.biases, peer.intercept_, atol=1e-12)


def test_an_epoch_with_no_update_is_no_convergence_while_a_sample_is_wrong():
    # With no bias, x = (0, 0) can change nothing, and stays wrong.
    result = nnsim.train(document(layer([[1, 1]], None), x=BITS, y=[1, 1, 1, 1]))
    assert (result.updates, result.accuracy, result.outcome) == (0, 0.75, "cycling")


def test_shuffled_weights_are_never_called_cycling():
    assert nnsim.train(gate(XOR, order="shuffled"), epochs=50).outcome == "limit"


@pytest.mark.parametrize("rate", [1e-4, 1e-6])
def test_small_steps_are_not_taken_for_a_cycle(rate):
    far = document(layer([[-1, -1]], [-1]), x=BITS, y=AND, learning_rate=rate)
    assert nnsim.train(far, epochs=50).outcome == "limit"


def test_an_edit_withdraws_converged():
    done = nnsim.train(gate()).document
    assert done.outcome == "converged"
    assert nnsim.train(done, steps=1).outcome == "converged"
    assert nnsim.set_layer(done, 1, biases=[5]).outcome is None


def test_a_tie_between_outputs_is_not_right():
    tied = document(layer([[0], [0]], [0, 0]), x=[[1], [2]], y=[[1, 0], [0, 1]])
    assert nnsim.train(tied, steps=0).accuracy == 0


def test_regression_has_no_accuracy():
    line = document(layer([[1]], [0], "identity"), x=[[1], [2], [3]], y=[1, 2, 5])
    result = nnsim.train(line, steps=0)
    assert (result.accuracy, result.loss) == (None, pytest.approx(0.5 * 4 / 3))
