"""Experiments on self-organising maps."""

import numpy as np
import pytest

import nnsim
from nnsim.project.edits.map_edits import new_map
from nnsim.project.experiments import parse_values, summary_table
from nnsim.project.experiments.map import FACTORS
from tests.documents import prices

from .running import finished


def by_hand(run, part):
    """The mean distance from each sample to the nearest prototype."""
    state = run.end
    x = state.network.prepare(state.data.inputs[state.split.part == part])
    return np.linalg.norm(x[:, None] - state.network.weights, axis=2).min(axis=1).mean()


@pytest.mark.parametrize("key", FACTORS)
def test_each_factor_gives_other_runs_which_end_where_the_workbench_would(key):
    values = {"max_epochs": [1, 2]}.get(key) or parse_values(FACTORS[key], FACTORS[key].example)
    runs = finished(new_map(2, 3, prices().data), 1, {key: values}, 2).runs
    assert len({run.end.network.weights.tobytes() for run in runs}) == len(values) > 1
    for run in runs:
        assert np.array_equal(run.end.network.weights, run.document().at(run.steps).network.weights)
        assert run.scores["training", "error"] == pytest.approx(by_hand(run, 0))


def test_more_units_lie_nearer_to_samples_that_they_never_saw():
    experiment = finished(new_map(2, 2), 1, {"grid": ["1x2", "3x3"], "radius": [0]}, 2, folds=2)
    few, many = summary_table(experiment)
    assert few["runs"] == 2 and many["mean_test_error"] < few["mean_test_error"]


def test_a_run_opens_and_saves_with_its_fold_as_the_test_set(tmp_path):
    document = new_map(2, 3, prices().data)
    experiment = finished(document, 1, {}, 3, folds=4)
    run, data = experiment.runs[1], document.data
    known = (run.start.state.split.part == 0) & ~data.gaps[:, 0]
    assert run.start.network.scaling.offsets[0] == pytest.approx(data.inputs[known, 0].mean())
    opened = experiment.open(document, run)
    nnsim.save(opened, path := tmp_path / "run.nnsim")
    state = nnsim.load(path).at(run.steps).state
    assert experiment.is_about(opened)
    assert np.array_equal(state.network.weights, run.end.network.weights)
    assert state.fit.errors["test"] == pytest.approx(by_hand(run, 2))


def test_a_setting_that_a_map_cannot_have_gets_its_reason():
    gentle, wild = summary_table(finished(new_map(2, 2), 1, {"learning_rate": [0.5, 2]}, 1))
    assert (gentle["runs"], wild["runs"]) == (1, 0) and "from 0 to 1" in wild["reason"]
    with pytest.raises(nnsim.NnsimError, match="Use one of: grid, radius"):
        finished(new_map(2, 2), 1, {"depth": [2]})


def test_each_seed_takes_the_samples_in_its_own_order():
    first, second = finished(new_map(2, 2, prices().data), 2, {}, 1).runs
    assert list(first.start.state.batches.order(0)) != list(second.start.state.batches.order(0))
