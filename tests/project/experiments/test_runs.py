"""Many runs at once are the same runs as one at a time."""

import csv
import json

import numpy as np
import pytest

import nnsim
from nnsim.cli import main
from nnsim.core.training.curves import curve_point, curve_points
from nnsim.project.edits import settings_edits, training, weight_edits
from nnsim.project.experiments import Experiment, ExperimentPlan, parse_values, summaries
from nnsim.project.experiments.layered.factors import FACTORS
from nnsim.project.sessions.layered import Session
from tests.convolutional import CASES, document_of
from tests.documents import XOR, example, gate
from tests.toy_layers import TOYS

from .running import finished


@pytest.mark.parametrize(
    ("title", "factors"),
    [
        ("XOR becomes separable", {"momentum": [0, 0.9], "weight_decay": [0, 0.01]}),
        ("A hidden layer bends the boundary", {"width": [1, 3], "activation": ["relu", "sigmoid"]}),
        ("Three spirals with Adam", {"learning_rate": [0.01, 0.1], "initial_range": [0.1, 2]}),
        ("Learning XOR with shortcuts", {}),
        ("A feature bends the boundary", {}),
        ("Running parity", {"learning_rate": [0.01, 0.1]}),
        ("Two clouds", {"rule": ["perceptron", "hebb"]}),
        ("Fixed threshold", {"initial_range": [1]}),
        ("One split can mislead", {"depth": [2, 3], "dropout": [0, 0.5], "batch_size": [7]}),
        ("Fitting a curve", {"schedule": ["inverse"], "decay": [0.5, 2], "order": ["shuffled"]}),
    ],
)
def test_each_run_ends_where_the_workbench_would(title, factors):
    document = weight_edits.initialise(example(title), method="uniform")
    runs = finished(document, 3, factors, 4).runs
    assert len({run.end.network.flat().tobytes() for run in runs}) == len(runs)
    for run in runs:
        alone = run.document().at(run.steps).state
        assert run.end.network.flat() == pytest.approx(alone.network.flat(), rel=1e-10, abs=1e-12)
        last = alone.score.loss if alone.rule.gradient else alone.score.wrong
        assert run.curve[-1] == pytest.approx([alone.progress.epoch, last])


def test_a_run_succeeds_at_the_epoch_at_which_it_would_stop():
    document = nnsim.set_training(example("XOR becomes separable"), max_epochs=120)
    runs = finished(document, 12).runs
    assert {run.outcome for run in runs} == {"succeeded", "limit"}
    for run in runs:
        alone = nnsim.train(run.start)
        assert (run.outcome == "succeeded", run.epochs) == (
            alone.outcome == "converged",
            alone.epochs,
        )


def test_one_run_that_diverges_keeps_its_weights_and_harms_no_other():
    steep, gentle = finished(example("Fitting a line"), 1, {"learning_rate": [50, 0.5]}).runs
    assert (steep.outcome, gentle.outcome) == ("diverged", "limit")
    assert steep.end.network.flat() == pytest.approx(
        nnsim.train(steep.start).document.network.flat()
    )
    assert gentle.end.score.loss < 0.02


def test_a_wider_layer_solves_xor_more_often():
    narrow, wide = summaries(
        finished(
            nnsim.set_training(nnsim.new([2, 2, 1], data="xor"), learning_rate=1),
            40,
            {"width": [2, 4]},
            300,
        )
    )
    assert 0.25 < narrow.share < 0.75 < wide.share


@pytest.mark.parametrize(
    ("document", "plan", "message"),
    [
        (gate(), (5, {"width": [2]}), "has none"),
        (example("XOR becomes separable"), (5, {"rule": ["hebb"]}), "rule = hebb: .* one layer"),
        (gate(), (5, {"l2": [0], "weight_decay": [1]}), "varied twice"),
        (gate(), (5, {"momentum": [0.5]}), "gradient descent"),
        (gate(), (5, {"learning_rate": [0]}), "greater than 0"),
        (weight_edits.initialise(gate(), method="zeros"), (5,), "same for every seed"),
        (gate(), (1500, {"learning_rate": [1, 2]}), "number of runs"),
        (nnsim.new([2, 300, 300, 1], data="xor"), (1000,), "parameters in all the runs"),
    ],
)
def test_an_experiment_that_makes_no_sense_is_refused(document, plan, message):
    with pytest.raises(nnsim.NnsimError, match=message):
        Experiment(document, ExperimentPlan(*plan))


@pytest.mark.parametrize("text", ["0.5 2", "0.5,2", "0.5, 2", "0,5; 2", "0,5 2", "1/2 2 2"])
def test_values_are_read_as_people_type_them(text):
    assert parse_values(FACTORS["learning_rate"], text) == [0.5, 2]


def test_a_lone_comma_is_ambiguous_unless_the_values_are_whole():
    assert parse_values(FACTORS["width"], "2,4") == [2, 4]
    with pytest.raises(nnsim.NnsimError, match="one value or two"):
        parse_values(FACTORS["momentum"], "0,9")


def test_sweep_writes_the_table_that_it_prints(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    nnsim.save(gate(), "and.nnsim")
    command = "sweep and.nnsim --seeds 7 --vary learning-rate=0.001,1 --epochs 20 --json"
    assert main([*command.split(), "-o", "table.csv", "--runs", "runs.csv"]) == 0
    printed = json.loads(capsys.readouterr().out)["settings"]
    table, runs = (
        list(csv.DictReader((tmp_path / f"{x}.csv").read_text().splitlines()))
        for x in ("table", "runs")
    )
    assert [int(row["succeeded"]) for row in table] == [row["succeeded"] for row in printed]
    assert printed[0]["succeeded"] < printed[1]["succeeded"] == 7
    assert len(runs) == 14 and runs[-1]["accuracy"] == "1.0"
    assert main(["sweep", "and.nnsim", "-o", "and.nnsim"]) == 2


@pytest.mark.parametrize(
    "title",
    ["Overfitting and early stopping", "Running parity", "Fitting a curve", "Three classes"],
)
def test_scoring_many_sets_of_weights_is_scoring_each(title):
    states = [nnsim.train(example(title), steps=n).document.state for n in (0, 3, 9)]
    together = curve_points(states[0], np.array([state.network.flat() for state in states]))
    assert together == pytest.approx(np.array(list(map(curve_point, states))), nan_ok=True)


def test_going_on_from_an_earlier_step_leaves_a_ghost_until_it_is_undone():
    session = Session(gate(XOR))
    session.apply("Run", training.play, 20)
    session.seek(5)
    session.apply("Step", training.play, 6)
    assert session.earlier_runs == []
    session.apply("Set η", settings_edits.set_training, learning_rate=0.5)
    (run,) = session.earlier_runs
    assert run.curve(session.document.state, "wrong")[-1, 0] == 20
    session.undo()
    assert session.earlier_runs == []


def test_a_kind_of_layer_that_cannot_be_resized_is_named():
    with pytest.raises(nnsim.NnsimError, match="layer 2 is a pair-mean layer"):
        Experiment(TOYS["mean between"](), ExperimentPlan(2, {"width": [3]}))


@pytest.mark.parametrize("name", TOYS)
def test_runs_with_other_kinds_of_layer_are_the_same_runs_as_one_at_a_time(name):
    for run in finished(TOYS[name](), 2, {"learning_rate": [0.1, 0.2]}, 1).runs:
        alone = nnsim.train(run.start, steps=run.steps).document.network
        assert run.end.network.flat() == pytest.approx(alone.flat())
        assert run.end.network.cells == TOYS[name]().network.cells


def test_a_correction_rule_refuses_shared_weights_by_name():
    with pytest.raises(nnsim.NnsimError, match="layer 1 is a sliding layer"):
        Experiment(TOYS["shared alone"](), ExperimentPlan(2, {"rule": ["hebb"]}))


@pytest.mark.parametrize("name", CASES)
def test_convolutional_runs_are_the_same_runs_as_one_at_a_time(name):
    factors = {"filters": [1, 3], "activation": ["tanh", "relu"]}
    if name == "pooling last":  # more filters would be more outputs
        del factors["filters"]
    runs = finished(document_of(*CASES[name]), 2, factors, 2, 2).runs
    assert len(runs) == 2 * 2 * 2 ** len(factors)
    for run in runs:
        alone = run.document().at(run.steps).state
        assert run.end.network.flat() == pytest.approx(alone.network.flat(), rel=1e-9, abs=1e-12)
        assert run.scores["test", "loss"] == pytest.approx(alone.scores["test"].loss)


@pytest.mark.parametrize(
    ("title", "factors", "part"),
    [
        ("Overfitting and early stopping", {"patience": [3], "learning_rate": [0.3]}, "validation"),
        ("The pocket keeps the best line", {"pocket": [True]}, "training"),
    ],
)
def test_a_run_that_keeps_its_best_weights_is_scored_by_them(title, factors, part):
    document = weight_edits.initialise(example(title), method="uniform")
    runs = finished(document, 4, factors, 25).runs
    assert any(run.scored_step < run.steps for run in runs)
    for run in runs:
        alone = nnsim.train(nnsim.set_training(run.start, max_epochs=25)).document
        assert (run.steps, run.scored_step) == (alone.state.step, alone.state.best.step)
        best = nnsim.use_best(alone).state
        assert run.scores[part, "loss"] == pytest.approx(best.scores[part].loss)
