"""Huge net inputs and runs that diverge. Any NumPy warning fails a test."""

import numpy as np
import pytest

import nnsim
from nnsim.core.learning.losses import LOSSES
from nnsim.core.network.activations import ACTIVATIONS
from nnsim.core.training.trainer import next_step
from nnsim.project.file.reader import loads
from nnsim.project.file.writer import dumps
from nnsim.project.viewmodels.working import verdict
from tests.core.networks import SMOOTH
from tests.documents import document, layer, parameters

FAR = {
    "step": [1, 0],
    "sign": [1, -1],
    "identity": [3000, -3000],
    "sigmoid": [1, 0],
    "tanh": [1, -1],
    "relu": [3000, 0],
    "leaky_relu": [3000, -30],
    "softmax": [1, 0],
}


def far(activation, **settings):
    return document(layer([[3000], [-3000]], [0, 0], activation), x=[[1]], y=[[0, 1]], **settings)


@pytest.mark.parametrize("name", ACTIVATIONS)
def test_no_activation_overflows(name):
    with np.errstate(over="raise", invalid="raise", divide="raise"):
        a = ACTIVATIONS[name](np.array([[3000.0], [-3000.0]]))
    assert a[:, 0].tolist() == pytest.approx(FAR[name], abs=1e-300)


@pytest.mark.parametrize("loss", [name for name in LOSSES if name != "cross_entropy"])
@pytest.mark.parametrize("name", SMOOTH)
def test_squared_losses_and_their_steps_stay_finite(name, loss):
    start = far(name, loss=loss)
    squares = FAR[name][0] ** 2 + (FAR[name][1] - 1) ** 2
    assert start.state.score.loss == pytest.approx(squares / (1 if loss == "squared" else 2))
    assert nnsim.train(start, steps=1).steps == 1


@pytest.mark.parametrize("name", ["sigmoid", "softmax"])
def test_cross_entropy_is_finite_and_still_pulls_a_saturated_output(name):
    start = far(name, loss="cross_entropy")
    assert start.state.score.loss == pytest.approx(6000)
    assert next_step(start.state).deltas[0][:, 0].tolist() == [-1, 1]


@pytest.mark.parametrize(
    ("data", "settings"),
    [
        ("line", {"learning_rate": 5}),
        ("line", {"learning_rate": 5, "momentum": 0.9, "batch_size": 10}),
        ("line", {"learning_rate": 1e300}),
        ("line", {"learning_rate": 9e11, "optimiser": "adam"}),
        ("line", {"l2": 1000}),
        ("echo", {"learning_rate": 1}),
    ],
    ids=str,
)
def test_a_diverging_run_keeps_its_last_finite_weights_and_says_why(data, settings):
    start = nnsim.new([1, 3, 1], "identity", data, recurrent=data == "echo")
    start = nnsim.set_training(start, **settings)
    result = nnsim.train(start, steps=5000)
    done = result.document
    assert result.outcome == "diverged"
    assert np.abs(done.network.flat()).max() <= 1e12
    shorter = nnsim.train(start.restarted(start.network), steps=result.steps)
    assert (shorter.outcome, parameters(shorter.document)) == ("limit", parameters(done))
    assert "smaller η" in verdict(done)[0].text
    again = nnsim.train(loads(dumps(done)))
    assert (again.outcome, again.steps) == ("diverged", 0)


def test_inputs_that_overflow_are_divergence_and_no_loss_is_made_up():
    start = document(layer([[1e10]], [0], "identity"), x=[[1e300], [1], [2]], y=[1, 2, 3])
    result = nnsim.train(start)
    assert (result.outcome, result.steps, result.loss) == ("diverged", 0, None)
