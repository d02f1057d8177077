"""What can be varied, and what becomes of a setting that cannot train."""

import csv
import json

import pytest

import nnsim
from nnsim.cli import main
from nnsim.core.learning.rules import RULES
from nnsim.core.learning.settings import Training
from nnsim.project.edits import weight_edits
from nnsim.project.experiments import Experiment, ExperimentPlan, parse_values, summary_table
from nnsim.project.experiments.layered.factors import FACTORS
from nnsim.project.experiments.results import tab_separated
from tests.convolutional import CASES, document_of
from tests.documents import example, gate

from .running import finished


def planned(document, **factors):
    return Experiment(document, ExperimentPlan(2, factors))


def moons():
    return example("One split can mislead")


@pytest.mark.parametrize("key", sorted(vars(Training()).keys() - {"folds", "fold"}))
def test_every_training_setting_can_be_varied_over_its_example(key):
    acting = {"schedule": "exponential", "order": "shuffled", "batch_size": 10, "validation": 0.1}
    document = nnsim.set_training(moons(), **acting)
    if key == "momentum":
        document = nnsim.set_training(document, optimiser="sgd")
    if key in ("rule", "pocket"):
        document = gate()
    values = parse_values(FACTORS[key], FACTORS[key].example)
    runs = finished(document, 1, {key: values}, 1).runs
    assert len(values) > 1 and [getattr(run.start.training, key) for run in runs] == values


def test_a_varied_epoch_limit_is_each_settings_own():
    runs = finished(moons(), 1, {"max_epochs": [2, 5, 50]}, 9).runs
    assert [run.epochs for run in runs] == [2, 5, 9]


def test_depth_comes_first_so_that_the_new_layers_get_the_width_activation_and_dropout():
    experiment = planned(moons(), dropout=[0.25], width=[5], depth=[1, 4])
    line, deep = (base.network for base in experiment.bases.values())
    assert (line.sizes, deep.sizes) == ((2, 1), (2, 5, 5, 5, 1))
    assert [layer.dropout for layer in deep.layers] == [0.25, 0.25, 0.25, 0]
    line, deep = planned(moons(), activation=["relu"], depth=[1, 2]).bases.values()
    assert [x.activation for x in line.network.layers] == ["sigmoid"]
    assert [x.activation for x in deep.network.layers] == ["relu", "sigmoid"]


def test_a_convolutional_network_keeps_its_maps_and_changes_its_dense_layers():
    experiment = planned(document_of(*CASES["by hand"]), depth=[1, 2, 3], width=[7])
    assert [x.network.sizes[3:] for x in experiment.bases.values()] == [(2,), (7, 2)]
    assert "convolution layers, the depth must be from 2" in experiment.reasons[1, 7]
    document = document_of(*CASES["overlapping windows"])
    (base,) = planned(document, filters=[4], dropout=[0.5]).bases.values()
    assert [len(layer.matrix) for layer in base.network.layers] == [4, 0, 6, 0, 4, 1]
    assert [layer.dropout for layer in base.network.layers] == [0, 0, 0, 0.5, 0.5, 0]


def test_a_varied_layer_never_changes_the_targets():
    with pytest.raises(nnsim.NnsimError, match="Filters are those"):
        planned(document_of(*CASES["pooling last"]), filters=[1, 3])


def test_where_a_factor_makes_no_difference_one_value_stands_for_all():
    experiment = planned(moons(), optimiser=["sgd", "adam"], momentum=[0.9, 0])
    assert list(experiment.reasons) == [("adam", 0.9)]
    assert experiment.name(("adam", 0)) == "optimiser = adam"
    experiment = planned(moons(), schedule=["constant", "exponential"], decay=[0.5, 0.9])
    assert list(experiment.reasons) == [("constant", 0.9)]
    with pytest.raises(nnsim.NnsimError, match="no difference to this optimiser: Adam"):
        planned(moons(), momentum=[0, 0.9])


@pytest.mark.parametrize(
    ("title", "outputs"),
    [
        ("Two clouds", {"perceptron": "step", "hebb": "sign", "delta": "sigmoid"}),
        ("Adaline learns AND", {"perceptron": "sign", "delta": "sign", "backprop": "tanh"}),
        ("Three classes", {"perceptron_multiclass": "identity", "backprop": "softmax"}),
        ("Softmax for three classes", {"perceptron": "step", "perceptron_on_error": "sign"}),
    ],
)
def test_each_rule_gets_an_output_with_which_it_learns(title, outputs):
    document = from_small_weights(title)
    table = summary_table(finished(document, 2, {"rule": list(RULES)}, 30))
    assert {row["rule"]: row["output"] for row in table}.items() >= outputs.items()
    chance = 1 / document.state.classes.count
    assert all(row["runs"] == 2 and row["training_accuracy"] > chance + 0.1 for row in table)


def from_small_weights(title):
    return weight_edits.initialise(example(title), method="uniform", value=0.1)


def test_a_quantity_is_not_made_into_classes_for_a_rule():
    experiment = planned(example("Fitting a line"), rule=["perceptron", "delta"])
    assert list(experiment.bases) == [("delta",)] and "step" in experiment.reasons["perceptron",]


def test_sweep_runs_the_rest_of_a_grid_and_says_why_some_of_it_cannot_train(tmp_path, capsys):
    nnsim.save(moons(), path := tmp_path / "moons.nnsim")
    command = ["sweep", str(path), "--seeds", "2", "--folds", "3", "--epochs", "2"]
    for varied in ("rule=perceptron,backprop", "depth=1,2", "loss=cross_entropy"):
        command += ["--vary", varied]
    files = ["-o", str(tmp_path / "a.csv"), "--runs", str(tmp_path / "b.csv")]
    assert main([*command, *files, "--json"]) == 0
    settings = json.loads(capsys.readouterr().out)["settings"]
    assert [row["runs"] for row in settings] == [6, 0, 6, 6]
    assert [row["reason"] is None for row in settings] == [True, False, True, True]
    assert "trains one layer" in settings[1]["reason"] and settings[1]["test_accuracy"] is None
    with (tmp_path / "b.csv").open() as stream:
        runs = list(csv.DictReader(stream))
    assert [(run["fold"], run["seed"]) for run in runs[:6]] == [(f, s) for f in "123" for s in "01"]
    assert runs[0]["training.loss"] == "cross_entropy" and float(runs[0]["loss"]) > 0
    mean = sum(float(run["test_accuracy"]) for run in runs[:6]) / 6
    assert settings[0]["mean_test_accuracy"] == pytest.approx(mean)
    assert main(command) == 0 and "was not run: The perceptron" in capsys.readouterr().out
    assert main([*command, "--vary", "l2=0"]) == 2 and "from 0 to 3" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("key", "text", "values"),
    [
        ("test", "10 %, 25% 0.5", [0.1, 0.25, 0.5]),
        ("dropout", "0,0.5,1.5", [0, 0.5, 1.5]),
        ("batch_size", "1,32", [1, 32]),
        ("batch_size", "8 ALL", [8, "all"]),
        ("patience", "5,never", [5, None]),
        ("pocket", "false,On", [False, True]),
        ("loss", "Cross-Entropy", ["cross_entropy"]),
    ],
)
def test_each_kind_of_value_is_read(key, text, values):
    assert parse_values(FACTORS[key], text) == values


def test_a_copied_table_keeps_text_as_text_and_follows_the_decimal_sign():
    table = [{"l2": 0.5, "score": None, "reason": "=1+1.\tOr\nso"}]
    assert tab_separated(table, True) == "l2\tscore\treason\n0,5\t\t'=1+1. Or so"
