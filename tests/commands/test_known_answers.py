"""Textbook exercises, through the command line."""

import json

import numpy as np
import pytest

from nnsim.cli import main
from tests.documents import AND, BITS, SIGNED_AND, SIGNS, XOR, content, layer, memory

BLANK, BLANK_SIGN = layer([[0, 0]], [0]), layer([[0, 0]], [0], "sign")


@pytest.fixture
def answer(tmp_path, capsys):
    def run(file, verb, *flags):
        path = tmp_path / "exercise.nnsim"
        path.write_text(json.dumps(file))
        assert main([verb, str(path), *flags, "--json"]) == 0
        return json.loads(capsys.readouterr().out)

    return run


def assert_layers(result, *expected):
    for got, (weights, biases) in zip(result["layers"], expected, strict=True):
        np.testing.assert_allclose(got["weights"], weights, atol=1e-9)
        assert got["biases"] == (None if biases is None else pytest.approx(biases, abs=1e-9))


@pytest.mark.parametrize(
    ("neuron", "x", "z", "a"),
    [
        (layer([[0.5, -0.4, 0.2]], [-0.3]), "1,0,1", [0.4], [1]),
        (layer([[0.5, -0.4, 0.2]], [-0.3], "sigmoid"), "1,0,1", [0.4], [0.598687660112452]),
        (layer([[1, 1]], [-1.5]), "0,0", [-1.5], [0]),
        (layer([[1, 1]], [-1.5]), "0,1", [-0.5], [0]),
        (layer([[1, 1]], [-1.5]), "1,0", [-0.5], [0]),
        (layer([[1, 1]], [-1.5]), "1,1", [0.5], [1]),
        (BLANK, "1,1", [0], [0]),
        (layer([[0.1, 0.2]], [-0.3]), "1,1", [0], [0]),
        (
            layer(np.arange(1, 13).reshape(3, 4).tolist(), [1, 2, 3], "identity"),
            "1,0,-1,2",
            [7, 16, 25],
            [7, 16, 25],
        ),
        (layer([[3000], [-3000]], [0, 0], "sigmoid"), "1", [3000, -3000], [1, 0]),
    ],
)
def test_one_layer_forward(answer, neuron, x, z, a):
    result = answer(content(neuron), "predict", f"--input={x}")
    assert result["layers"] == [{"z": pytest.approx(z), "a": pytest.approx(a)}]
    assert result["output"] == pytest.approx(a)


def test_two_relus_make_xor(answer):
    file = content(layer([[1, 1], [1, 1]], [0, -1], "relu"), layer([[1, -2]], [0], "identity"))
    result = answer(file, "predict", *(f"--input={a},{b}" for a, b in BITS))
    assert result["outputs"] == [[y] for y in XOR]
    assert result["layers"] == [{"z": [2, 1], "a": [2, 1]}, {"z": [0], "a": [0]}]


def test_4_5_3_has_43_parameters(answer):
    file = content(layer([[0] * 4] * 5, [0] * 5, "tanh"), layer([[0] * 5] * 3, [0] * 3, "softmax"))
    result = answer(file, "info")
    assert (result["sizes"], result["depth"], result["parameters"]) == ([4, 5, 3], 2, 43)


def test_and_from_zero_takes_six_epochs(answer):
    result = answer(content(BLANK, x=BITS, y=AND, learning_rate=1), "train", "--epochs", "100")
    assert_layers(result, ([[2, 1]], [-2]))
    assert (result["outcome"], result["epochs"], result["accuracy"]) == ("converged", 6, 1)


@pytest.mark.parametrize(
    ("y", "weights", "bias", "outcome"),
    [(AND, [2, 1], -3, "converged"), (XOR, [-1, 0], 0, "cycling")],
)
def test_firing_at_zero(answer, y, weights, bias, outcome):
    file = content(BLANK, x=BITS, y=y, learning_rate=1, at_zero="high")
    result = answer(file, "train", "--epochs", "100")
    assert_layers(result, ([weights], [bias]))
    assert result["outcome"] == outcome


def test_one_update_in_an_epoch_can_leave_three_samples_wrong(answer):
    result = answer(content(BLANK, x=BITS, y=AND, learning_rate=1), "train", "--steps", "4")
    assert_layers(result, ([[1, 1]], [1]))
    assert (result["updates"], result["accuracy"], result["outcome"]) == (1, 0.25, "limit")


def test_a_fixed_threshold_with_decimals_that_land_on_zero(answer):
    neuron = layer([[0.3, -0.1]], [-0.2], train_biases=False)
    result = answer(content(neuron, x=BITS, y=AND, at_zero="high"), "train", "--epochs", "100")
    assert_layers(result, ([[0.1, 0.1]], [-0.2]))
    assert (result["outcome"], result["epochs"]) == ("converged", 5)


STEPPED = {
    "no bias": (
        content(
            layer([[1, -0.8]], None),
            x=[[1, 2], [-1, 2], [0, -1]],
            y=[1, 0, 0],
            learning_rate=1,
            at_zero="high",
        ),
        3,
        [([[3, 0.2]], None)],
    ),
    "an error of two between signs": (
        content(
            layer([[1, -1, 0, 0.5]], None, "sign"),
            x=[[1, -2, 0, -1], [0, 1.5, -0.5, -1], [-1, 1, 0.5, -1]],
            y=[-1, -1, 1],
        ),
        3,
        [([[0.6, -0.4, 0.1, 0.5]], None)],
    ),
    "on error": (
        content(
            BLANK_SIGN,
            x=SIGNS,
            y=SIGNED_AND,
            rule="perceptron_on_error",
            learning_rate=1,
            at_zero="zero",
        ),
        4,
        [([[1, 1]], [-1])],
    ),
    "hebb": (
        content(BLANK_SIGN, x=SIGNS, y=SIGNED_AND, rule="hebb", learning_rate=1),
        4,
        [([[2, 2]], [-2])],
    ),
    "two outputs": (
        content(
            layer([[1, 0], [0, 1]], [1, 1]),
            x=[[1, 1], [1, 2], [2, -1], [2, 0], [-1, 2], [-2, 1], [-1, -1], [-2, -2]],
            y=[pair for pair in BITS for _ in range(2)],
            learning_rate=1,
            at_zero="high",
        ),
        9,
        [([[-2, 0], [0, -2]], [-1, 0])],
    ),
    "least squares": (
        content(
            layer([[0, 0]], [0], "identity"),
            x=BITS,
            y=AND,
            rule="delta",
            learning_rate=0.5,
            batch_size="all",
        ),
        300,
        [([[0.5, 0.5]], [-0.25])],
    ),
    "adaline": (
        content(layer([[0.1, 0.1]], [0.1], "sign"), x=SIGNS, y=SIGNED_AND, rule="delta"),
        2,
        [([[0.053, 0.287]], [0.053])],
    ),
    "lms with its factor two": (
        content(
            layer([[0, 0, 0]], None, "identity"),
            x=[[1, -1, -1], [1, 1, -1]],
            y=[-1, 1],
            rule="delta",
            learning_rate=0.2,
            loss="squared",
        ),
        2,
        [([[0.16, 0.96, -0.16]], None)],
    ),
    "backpropagation": (
        content(
            layer([[0.2, 0.4, -0.5], [-0.3, 0.1, 0.2]], [-0.4, 0.2], "sigmoid"),
            layer([[-0.3, -0.2]], [0.1], "sigmoid"),
            x=[[1, 0, 1]],
            y=[1],
            learning_rate=0.9,
        ),
        1,
        [
            (
                [[0.1921478942, 0.4, -0.5078521058], [-0.3058878766, 0.1, 0.1941121234]],
                [-0.4078521058, 0.1941121234],
            ),
            ([[-0.2608288463, -0.1380250675]], [0.2180521704]),
        ],
    ),
    "biases that start equal part ways": (
        content(
            layer([[0.15, 0.2], [0.25, 0.3]], [0.35, 0.35], "sigmoid"),
            layer([[0.4, 0.45], [0.5, 0.55]], [0.6, 0.6], "sigmoid"),
            x=[[0.05, 0.1]],
            y=[[0.01, 0.99]],
            learning_rate=0.5,
        ),
        1,
        [
            (
                [[0.1497807161, 0.1995614323], [0.2497511436, 0.2995022873]],
                [0.3456143227, 0.3450228726],
            ),
            (
                [[0.3589164797, 0.4086661861], [0.5113012702, 0.5613701211]],
                [0.5307507192, 0.6190491183],
            ),
        ],
    ),
    "three classes in batches of three and one": (
        content(
            layer([[0.5, -0.4], [0.3, 0.8]], [0.1, -0.2], "tanh"),
            layer([[0.7, -0.6], [-0.2, 0.4], [0.1, 0.3]], [0, 0.1, -0.1], "softmax"),
            x=BITS,
            y=[[1, 0, 0], [0, 1, 0], [0, 1, 0], [0, 0, 1]],
            learning_rate=0.3,
            loss="cross_entropy",
            momentum=0.9,
            batch_size=3,
        ),
        6,
        [
            (
                [[0.2771300155, -0.5494984404], [0.7631108386, 1.0408460036]],
                [0.0993063700, -0.3067517116],
            ),
            (
                [
                    [0.6065994164, -1.1636637419],
                    [-0.1297428598, 0.0820278305],
                    [0.1231434434, 1.1816359114],
                ],
                [-0.2659980901, -0.0532679115, 0.3192660016],
            ),
        ],
    ),
    "twin hidden neurons": (
        content(
            layer([[0.5, 0.5]] * 2, [0.5] * 2, "sigmoid"),
            layer([[0.5, 0.5]], [0.5], "sigmoid"),
            x=BITS,
            y=XOR,
            learning_rate=0.5,
            batch_size="all",
            reduce="sum",
        ),
        50,
        [
            ([[0.5006851775] * 2] * 2, [0.4664548165] * 2),
            ([[0.1010580262] * 2], [-0.1382088495]),
        ],
    ),
}


@pytest.mark.parametrize("name", STEPPED)
def test_weights_after_a_number_of_steps(answer, name):
    file, steps, expected = STEPPED[name]
    assert_layers(answer(file, "train", "--steps", str(steps)), *expected)


def test_the_least_squares_line_gets_and_right(answer):
    file, steps, _ = STEPPED["least squares"]
    assert answer(file, "train", "--steps", str(steps))["accuracy"] == 1


def test_too_large_a_rate_diverges_and_keeps_finite_weights(answer):
    file = content(layer([[0]], None, "identity"), x=[[2]], y=[2], rule="delta", learning_rate=1)
    result = answer(file, "train", "--epochs", "5000")
    assert result["outcome"] == "diverged"
    assert 1e11 < abs(result["layers"][0]["weights"][0][0]) <= 1e12


@pytest.mark.parametrize(
    ("x", "hidden", "output"),
    [
        ("0,0", (-1.5, 0), (-0.5, 0)),
        ("0,1", (-0.5, 0), (0.5, 1)),
        ("1,0", (-0.5, 0), (0.5, 1)),
        ("1,1", (0.5, 1), (-0.5, 0)),
    ],
)
def test_shortcuts_make_xor_with_one_hidden_neuron(answer, x, hidden, output):
    file = content(layer([[1, 1]], [-1.5]), layer([[-2]], [-0.5], shortcuts={"0": [[1, 1]]}))
    result = answer(file, "predict", f"--input={x}")
    assert result["layers"] == [{"z": [z], "a": [a]} for z, a in (hidden, output)]
    assert result["output"] == [output[1]]


def test_feedback_of_a_half_makes_a_fading_sum(answer):
    file = content(layer([[1]], [0], "identity", recurrent=[[0.5]]))
    result = answer(file, "predict", "--input=1", "--input=0", "--input=2")
    assert result["outputs"] == [[1], [0.5], [2.25]]
    assert (result["output"], result["layers"]) == ([2.25], [{"z": [2.25], "a": [2.25]}])


STRIPES, HALVES = [-1, 1] * 5, [1] * 5 + [-1] * 5


@pytest.mark.parametrize(
    ("file", "probe", "recalled"),
    [
        (memory([STRIPES, HALVES], update="async"), "-1,1,-1,1,-1,1,-1,1,1,1", STRIPES),
        (memory([STRIPES, HALVES], update="async"), "1,1,1,1,1,-1,-1,1,-1,-1", HALVES),
        (memory([[1, -1]], update="async"), "-1,-1", [1, -1]),
        (
            memory([[0, 1, 1, 0, 1], [1, 0, 1, 0, 1]], order=[2, 4, 3, 5, 1], at_zero="high"),
            "1,1,1,1,1",
            [1, 0, 1, 0, 1],
        ),
    ],
)
def test_a_hopfield_network_mends_a_probe(answer, file, probe, recalled):
    result = answer(file, "predict", f"--input={probe}")
    assert (result["output"], result["outcome"]) == (recalled, "stored")


def test_two_rivals_updated_together_flip_for_ever(answer):
    result = answer(memory([[1, -1]], update="sync"), "predict", "--input=-1,-1")
    assert result["outcome"] == "cycle"
