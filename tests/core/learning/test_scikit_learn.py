"""From the same weights, training ends where scikit-learn's multilayer perceptron does."""

import warnings

import numpy as np
import pytest
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPClassifier, MLPRegressor

import nnsim
from nnsim.core.data.samples import Recipe
from nnsim.project.edits.data_edits import use_dataset

EPOCHS, SAMPLES = 20, 96
TASKS = {
    "binary": ([2, 5, 4, 1], "relu", "sigmoid", "moons", "cross_entropy"),
    "softmax": ([2, 5, 3], "tanh", "softmax", "spirals", "cross_entropy"),
    "regression": ([1, 6, 1], "sigmoid", "identity", "wave", "half_squared"),
}
OPTIMISERS = {
    "plain": {},
    "momentum": {"momentum": 0.9},
    # scikit-learn adds ε before it corrects v, and the paper after; a tiny ε makes them agree.
    "adam": {"optimiser": "adam", "epsilon": 1e-30},
}


def difference(task, batch, **settings):
    """The largest between any parameter of theirs and ours."""
    sizes, hidden, output, data, loss = TASKS[task]
    start = use_dataset(nnsim.new(sizes, [hidden, output], seed=2), Recipe(data, SAMPLES))
    start = nnsim.set_training(start, loss=loss, batch_size=batch, learning_rate=0.05, **settings)
    t, x, y = start.training, start.data.inputs, start.data.targets
    y = y.argmax(axis=1) if task == "softmax" else y[:, 0]
    peer = (MLPRegressor if task == "regression" else MLPClassifier)(
        hidden_layer_sizes=sizes[1:-1],
        activation=hidden.replace("sigmoid", "logistic"),
        solver=t.optimiser,
        alpha=t.l2 * batch,  # it divides its penalty by the batch size
        batch_size=batch,
        learning_rate_init=t.learning_rate,
        momentum=t.momentum,
        nesterovs_momentum=False,
        epsilon=t.epsilon,
        shuffle=False,
        max_iter=1,
        n_iter_no_change=10 * EPOCHS,
        warm_start=True,
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        peer.fit(x, y)
        peer.coefs_ = [each.weights.T.copy() for each in start.network.layers]
        peer.intercepts_ = [each.biases.copy() for each in start.network.layers]
        peer.set_params(max_iter=EPOCHS).fit(x, y)
    pairs = zip(peer.coefs_, peer.intercepts_, strict=True)
    theirs = np.concatenate([np.column_stack([w.T, b]).ravel() for w, b in pairs])
    assert np.abs(theirs - start.network.flat()).max() > 0.01
    return np.abs(nnsim.train(start, epochs=EPOCHS).document.network.flat() - theirs).max()


@pytest.mark.parametrize("l2", [0, 0.01])
@pytest.mark.parametrize("batch", [32, SAMPLES])
@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize("task", TASKS)
def test_the_same_weights_after_twenty_epochs(task, optimiser, batch, l2):
    assert difference(task, batch, l2=l2, **OPTIMISERS[optimiser]) < 1e-11


@pytest.mark.parametrize("optimiser", OPTIMISERS)
@pytest.mark.parametrize("task", TASKS)
def test_a_short_last_batch(task, optimiser):
    assert difference(task, 40, **OPTIMISERS[optimiser]) < 1e-11
