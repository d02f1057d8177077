from fractions import Fraction
from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import linprog
from sklearn.svm import SVC

from nnsim.core.analysis.separability import separability
from nnsim.project.edits.training import train
from tests.documents import AND, BITS, document, gate, layer


def unit(x, high, biases=(0,), activation="step", at_zero=None, **more):
    y = np.where(high, 1, 0 if activation == "step" else -1).tolist()
    neuron = layer([[0] * len(x[0])], biases and list(biases), activation, **more)
    return document(neuron, x=np.asarray(x).tolist(), y=y, at_zero=at_zero, learning_rate=1)


def verdict_of(doc):
    found = separability(doc.state, np.arange(len(doc.data)))
    assert found.complete
    return found.verdicts[0]


def separable_by_scipy(x, high):
    v = np.column_stack([x, np.ones(len(x))]) * np.where(high, 1, -1)[:, None]
    return linprog(np.zeros(v.shape[1]), -v, -np.ones(len(v)), bounds=(None, None)).status == 0


def separable_points(rng, count, inputs):
    x = rng.normal(0, 1, (count, inputs)).round(2)
    z = x @ rng.normal(0, 1, inputs)
    z -= np.median(z)
    return x[abs(z) > 0.1 * z.std()] + rng.integers(-2, 3), z[abs(z) > 0.1 * z.std()] > 0


def test_104_of_the_256_functions_of_three_bits_are_separable_and_the_rest_have_exact_proofs():
    x, separable = np.array(list(product([0, 1], repeat=3))), 0
    for high in map(np.array, product([False, True], repeat=8)):
        proof = verdict_of(unit(x, high)).proof
        separable += proof is None
        if proof is not None:
            shares = [Fraction(share).limit_denominator(100) for share in proof.shares]
            signed = np.array(shares) * np.where(high[proof.rows], 1, -1)
            assert min(shares) > 0 and sum(signed) == 0 and not (signed @ x[proof.rows]).any()
    assert separable == 104


@pytest.mark.parametrize("inputs", [1, 2, 3, 8])
def test_random_points_agree_with_scipy(inputs):
    rng, seen = np.random.default_rng(inputs), set()
    for _ in range(30):
        x, high = separable_points(rng, rng.choice([6, 30, 400]), inputs)
        high[: rng.integers(0, 3)] ^= True
        proof = verdict_of(unit(x * 10.0 ** rng.integers(-3, 5), high)).proof
        assert (proof is None) == separable_by_scipy(x, high)
        seen.add(proof is None)
        if proof is not None:
            assert len(proof.rows) <= inputs + 2 and (proof.shares > 0).all()
            signed = proof.shares * np.where(high[proof.rows], 1, -1)
            assert [signed.sum(), *signed @ x[proof.rows]] == approx([0] * (inputs + 1), abs=1e-9)
    assert seen == {True, False}


def test_a_gap_of_a_millionth_still_parts_the_classes():
    assert verdict_of(unit([[0], [1], [1.000001], [2]], [0, 0, 1, 1])).proof is None


@pytest.mark.parametrize("activation", ["step", "sign"])
@pytest.mark.parametrize("at_zero", ["low", "high", "zero"])
@pytest.mark.parametrize("bias", [None, -1, 1])
def test_a_bias_is_needed_just_when_no_weights_do_without(activation, at_zero, bias):
    grid = np.array(list(product(np.arange(-3, 3.25, 0.25), repeat=2)))
    z = grid @ np.transpose(BITS) + (bias or 0)
    low = 0 if activation == "step" else -1
    outputs = np.where(z == 0, {"low": low, "high": 1, "zero": 0}[at_zero], np.where(z > 0, 1, low))
    for high in map(np.array, product([False, True], repeat=4)):
        fixed = {"train_biases": False} if bias else {}
        verdict = verdict_of(unit(BITS, high, bias and [bias], activation, at_zero, **fixed))
        possible = (outputs == np.where(high, 1, low)).all(axis=1).any()
        assert (verdict.proof is None) == possible
        assert verdict.bias_would_do == (not possible and separable_by_scipy(BITS, high))


def test_the_margin_and_the_bound_of_and_are_those_found_by_hand():
    margin = verdict_of(gate(AND)).margin
    # The shortest [w | b] with |z| ≥ 1 is (2, 2, −3), and R² = 3.
    assert (margin.width, margin.gamma) == approx((2**0.5 / 4, 17**-0.5), rel=1e-5)
    assert margin.mistake_bound == 51


@pytest.mark.parametrize("inputs", [1, 2, 5, 20])
def test_the_margin_is_a_support_vector_machines_and_the_perceptron_keeps_its_bound(inputs):
    rng = np.random.default_rng(inputs)
    for count in (12, 40, 300):
        x, high = separable_points(rng, count, inputs)
        doc = unit(x, high)
        margin, svm = verdict_of(doc).margin, SVC(kernel="linear", C=1e9, tol=1e-7).fit(x, high)
        assert margin.width == approx(1 / np.linalg.norm(svm.coef_), rel=2e-3)
        result = train(doc, epochs=margin.mistake_bound + 2)
        assert result.outcome == "converged" and 0 < result.updates <= margin.mistake_bound


def test_the_bound_is_met_exactly_by_samples_at_right_angles():
    doc = unit(np.eye(6), [1, 0, 1, 0, 1, 0], None, "sign", "zero")
    doc = doc.edited(training=type(doc.training)("perceptron_on_error", 1.0))
    assert verdict_of(doc).margin.mistake_bound == train(doc).updates == 6
