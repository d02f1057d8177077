"""Every gradient against finite differences of an error that is worked out independently."""

import numpy as np
import pytest

import nnsim
from nnsim.core.learning.rules import RULES
from tests.core import reference
from tests.core.networks import KINDS, SMOOTH, opened, random_file, saved
from tests.documents import SIGNED_AND, SIGNS, document, layer, parameters

OUTPUTS = [(f, loss) for f in SMOOTH for loss in ("half_squared", "squared")]
OUTPUTS += [("sigmoid", "cross_entropy"), ("softmax", "cross_entropy")]
OPTIMISERS = [{}, {"momentum": 0.9}, {"optimiser": "adam"}]


def values_after(file, steps):
    return reference.values(saved(nnsim.train(opened(file), steps=steps).document)["network"])


def assert_a_step_goes_down_the_slope(file):
    slopes = reference.slopes(file)
    change = values_after(file, 1) - reference.values(file["network"])
    np.testing.assert_allclose(change, -slopes, rtol=1e-6, atol=1e-7)
    return slopes


@pytest.mark.parametrize("kind", ["dense", *KINDS])
@pytest.mark.parametrize("hidden", SMOOTH)
def test_every_hidden_activation_in_every_kind_of_layer(hidden, kind):
    slopes = assert_a_step_goes_down_the_slope(random_file(4, [hidden, "sigmoid"], [kind]))
    assert slopes[:4].any(), "no error reaches the hidden layer, so nothing was checked"


@pytest.mark.parametrize("kind", ["dense", *KINDS])
@pytest.mark.parametrize(("output", "loss"), OUTPUTS)
def test_every_output_and_loss_on_every_kind_of_layer(output, loss, kind):
    slopes = assert_a_step_goes_down_the_slope(random_file(4, ["tanh", output], [kind], loss))
    assert slopes[:4].any(), "no error reaches the hidden layer, so nothing was checked"


def test_a_hidden_layer_is_blamed_by_every_layer_that_reads_it():
    assert assert_a_step_goes_down_the_slope(random_file(4, ["tanh"] * 4, ["shortcuts"])).all()


@pytest.mark.parametrize("seed", range(60))
def test_any_mixture(seed):
    rng = np.random.default_rng(seed)
    hidden, (output, loss) = rng.choice(SMOOTH, seed % 3).tolist(), rng.choice(OUTPUTS).tolist()
    kinds, lengths = [kind for kind in KINDS if rng.random() < 0.5], rng.integers(1, 4, 2).tolist()
    assert_a_step_goes_down_the_slope(random_file(seed, [*hidden, output], kinds, loss, lengths))


@pytest.mark.parametrize(("output", "loss"), OUTPUTS)
def test_the_delta_rule(output, loss):
    file = random_file(4, [output], ["features", "masked", "l1", "l2"], loss)
    file["training"]["rule"] = "delta"
    assert assert_a_step_goes_down_the_slope(file).any()


def test_adaline_descends_the_error_of_z():
    linear, adaline = (random_file(4, [f], ["l2"]) for f in ("identity", "sign"))
    adaline["training"]["rule"] = "delta"
    change = values_after(adaline, 1) - reference.values(adaline["network"])
    np.testing.assert_allclose(change, -reference.slopes(linear), atol=1e-7)


def test_the_reported_loss_is_the_mean_over_rows_without_the_penalty():
    file = random_file(4, ["tanh", "softmax"], KINDS, "cross_entropy")
    result = nnsim.train(opened(file), steps=0)
    assert result.loss == pytest.approx(reference.summed_loss(file) / 6)


def test_to_a_recurrent_network_rows_without_lengths_are_one_sequence():
    whole, unparted = (
        random_file(4, ["tanh", "identity"], ["recurrent"], lengths=[5]) for _ in "ab"
    )
    del unparted["data"]["lengths"]
    assert values_after(unparted, 2).tolist() == values_after(whole, 2).tolist()


def test_a_batch_counts_sequences():
    file = random_file(4, ["tanh", "identity"], ["recurrent"], lengths=[3, 1, 2])
    file["training"]["batch_size"] = 2
    change = values_after(file, 1) - reference.values(file["network"])
    data = file["data"]
    file["data"] = {"inputs": data["inputs"][:4], "targets": data["targets"][:4], "lengths": [3, 1]}
    np.testing.assert_allclose(change, -reference.slopes(file), atol=1e-7)


def test_adam_is_kingma_and_bas():
    file = random_file(4, ["tanh", "sigmoid"], ["l2"])
    file["training"] |= {"optimiser": "adam", "learning_rate": 0.1, "momentum": 0.5}
    file["training"] |= {"beta1": 0.8, "beta2": 0.9, "epsilon": 0.01}
    ours, m, v = values_after(file, 3), 0, 0
    for t in (1, 2, 3):
        g = reference.slopes(file)
        m, v = 0.8 * m + 0.2 * g, 0.9 * v + 0.1 * g * g
        changes = -0.1 * m / (1 - 0.8**t) / (np.sqrt(v / (1 - 0.9**t)) + 0.01)
        for (row, i, _), change in zip(reference.cells(file["network"]), changes, strict=True):
            row[i] += change
    np.testing.assert_allclose(ours, reference.values(file["network"]), atol=1e-7)


# What must not learn


@pytest.mark.parametrize("optimiser", OPTIMISERS, ids=str)
@pytest.mark.parametrize("rule", RULES)
def test_cut_links_and_fixed_biases_stay_under_every_rule(rule, optimiser):
    f = "tanh" if rule == "backprop" else "sign"
    neuron = layer([[0.7, -0.2]], [0.3], f, mask=[[0, 1]], train_biases=False)
    y = SIGNED_AND
    if RULES[rule].by_winner:  # a rival output, with no links
        cut = {"mask": [[0, 1], [0, 0]], "train_biases": False}
        neuron, y = layer([[0.7, -0.2], [0, 0]], [0.3, 0], "identity", **cut), [[t, -t] for t in y]
    start = document(neuron, x=SIGNS, y=y, rule=rule, l1=0.1, l2=0.1, **optimiser)
    trained = nnsim.train(start, steps=5).document
    w1, w2, b = parameters(trained)[0][0]
    assert (w1, b) == (0.7, 0.3)
    assert w2 != -0.2
    network = trained.network
    assert (network.output.weights[0, 0], network.parameters) == (0, 1 + network.output.size)


@pytest.mark.parametrize("optimiser", OPTIMISERS, ids=str)
def test_what_is_cut_or_fixed_midway_stays_though_the_optimiser_remembers_it(optimiser):
    kinds = ["shortcuts", "recurrent", "features", "l1", "l2"]
    file = random_file(4, ["tanh"] * 3, [*kinds, "masked", "fixed bias"])
    file["training"] |= {"learning_rate": 0.05, **optimiser}
    free = random_file(4, ["tanh"] * 3, kinds) | {"training": file["training"]}
    moving = nnsim.train(opened(free), steps=3).document
    trained = nnsim.train(moving.edited(network=opened(file).network), steps=5).document
    stayed = reference.values(saved(trained)["network"]) == reference.values(file["network"])
    assert stayed.tolist() == [
        kind in ("cut", "fixed") for *_, kind in reference.cells(file["network"])
    ]


@pytest.mark.parametrize("rule", ["perceptron", "perceptron_on_error", "hebb"])
@pytest.mark.parametrize("setting", [*OPTIMISERS[1:], {"l1": 0.1, "l2": 0.1}], ids=str)
def test_the_threshold_rules_ignore_optimisers_and_penalties(rule, setting):
    start = document(layer([[0.7, -0.2]], [0.3], "sign"), x=SIGNS, y=SIGNED_AND, rule=rule)
    plain, other = (nnsim.train(d, steps=7) for d in (start, nnsim.set_training(start, **setting)))
    assert plain.updates > 0
    assert parameters(other.document) == parameters(plain.document)
