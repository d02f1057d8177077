"""Training without the window, beside scikit-learn's MLP with the same settings."""

import warnings
from collections.abc import Callable, Iterator

import numpy as np
from sklearn.neural_network import MLPClassifier

import nnsim
from nnsim import Document
from nnsim.project.experiments import Experiment, ExperimentPlan

from .common import PLAYGROUND, Row, circles, digits, duration, interleaved


def ours(document: Document, epochs: int) -> Callable[[], object]:
    # A fresh timeline each time, so that checkpoints and the learning curve are paid for.
    return lambda: nnsim.train(document.restarted(document.network), epochs=epochs)


def peer(document: Document, epochs: int) -> Callable[[], object]:
    network, t, rows = document.network, document.training, document.state.split.training
    x, y = network.forward(document.data.inputs[rows].T).a[0].T.copy(), document.data.targets[rows]
    model = MLPClassifier(
        network.sizes[1:-1],
        network.layers[0].activation,
        solver="sgd",
        alpha=0,
        batch_size=t.batch_size,
        learning_rate_init=t.learning_rate,
        momentum=t.momentum,
        nesterovs_momentum=False,
        max_iter=epochs,
        n_iter_no_change=epochs + 1,
        random_state=0,
    )

    def fit() -> None:
        with warnings.catch_warnings(action="ignore"):  # that it stopped at its limit
            model.fit(x, y.argmax(axis=1) if y.shape[1] > 1 else y[:, 0])

    return fit


def bare_products(document: Document, steps: int) -> Callable[[], object]:
    """The five matrix products of a step of a network with one hidden layer, and nothing else."""
    (n, m, k), batch, rng = (
        document.network.sizes,
        document.state.batches.size,
        np.random.default_rng(0),
    )
    w1, w2, x, a, d1, d2 = map(
        rng.random, ((m, n), (k, m), (n, batch), (m, batch), (m, batch), (k, batch))
    )
    products = [(p, q, p @ q) for p, q in ((w1, x), (w2, a), (w2.T, d2), (d2, a.T), (d1, x.T))]

    def multiply() -> None:
        for _ in range(steps):
            for p, q, out in products:
                np.matmul(p, q, out=out)

    return multiply


def rows() -> Iterator[Row]:
    deep = [2, *[8] * 6, 1]
    for sizes, batch, epochs in ((PLAYGROUND, 10, 200), (deep, 10, 80), (deep, 1, 10)):
        document = circles(sizes, batch)
        mine, theirs = interleaved(ours(document, epochs), peer(document, epochs))
        steps, name = epochs * document.state.batches.per_epoch, "-".join(map(str, sizes))
        yield Row(
            f"{name}, batch {batch}: a step",
            duration(mine / steps),
            f"scikit-learn {duration(theirs / steps)}",
            theirs / mine,
            "≥",
            5,
        )

    # No run may end early, so the goal is out of reach.
    document, epochs = nnsim.set_training(circles(PLAYGROUND), stop_error=0), 40
    one = peer(document, epochs)
    mine, theirs = interleaved(
        lambda: Experiment(document, ExperimentPlan(100, {}, epochs)).advance(),
        lambda: [one() for _ in range(10)],
        rounds=3,
    )
    yield Row(
        f"100 seeds of 2-4-2-1, {epochs} epochs",
        duration(mine),
        f"scikit-learn {duration(10 * theirs)} (10 runs × 10)",
        10 * theirs / mine,
        "≥",
        50,
    )

    document, epochs = digits(), 10
    document = nnsim.set_training(document, momentum=0)
    steps = epochs * document.state.batches.per_epoch
    mine, theirs, bare = interleaved(
        ours(document, epochs), peer(document, epochs), bare_products(document, steps), rounds=5
    )
    work, step = "784-128-10, batch 32: a step", duration(mine / steps)
    yield Row(work, step, f"scikit-learn {duration(theirs / steps)}", theirs / mine, "≥", 3)
    yield Row(work, step, f"its matrix products {duration(bare / steps)}", mine / bare, "≤", 1.5)
