"""Held-out samples are held out of everything, and each is held out once."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.compose import TransformedTargetRegressor
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

import nnsim
from nnsim.core.data.samples import Data
from nnsim.project.experiments import Experiment, ExperimentPlan, summary_table
from tests.documents import example, gate, prices

from .running import finished


def rows(run, part=2):
    return np.flatnonzero(run.start.state.split.part == part)


def three_classes(**more):
    labels = np.repeat([0, 1, 2], [23, 11, 6])
    x = np.random.default_rng(0).normal(50 * labels[:, None], 20, (40, 2))
    return nnsim.new(None, data=Data(x, np.eye(3)[labels], **more)), labels


def test_every_sample_is_in_one_fold_and_the_classes_are_shared_evenly():
    document, labels = three_classes()
    folds = [rows(run) for run in finished(document, 1, {}, 1, folds=4).runs]
    assert sorted(np.concatenate(folds)) == list(range(40)) and set(map(len, folds)) == {10}
    assert np.ptp([np.bincount(labels[fold], minlength=3) for fold in folds], axis=0).max() == 1


def test_every_setting_and_seed_gets_the_same_folds_unless_they_are_to_be_fresh():
    for fresh, different in ((False, 3), (True, 6)):
        runs = finished(three_classes()[0], 2, {"width": [2, 3]}, 1, 3, fresh).runs
        folds = [tuple(rows(run)) for run in runs]
        assert len(runs) == 12 and folds[:6] == folds[6:] and len(set(folds)) == different


@pytest.mark.parametrize(
    "plan",
    [{"folds": 4}, {"fresh_splits": True}, {"factors": {"test": [0.2, 0.5], "validation": [0.1]}}],
)
def test_filling_and_scaling_come_from_each_runs_training_part_alone(plan):
    document = prices()
    x, y = np.where(document.data.gaps, np.nan, document.data.inputs), document.data.targets
    runs = finished(document, 2, epochs=1, **plan).runs
    assert len({run.start.network.scaling.offsets[0] for run in runs}) > 1
    for run in runs:
        network, training = run.start.network, rows(run, 0)
        inputs = make_pipeline(SimpleImputer(), StandardScaler()).fit(x[training])
        assert pytest.approx(inputs.transform(x)) == network.prepare(run.start.data.inputs.T).T
        assert run.start.state.targets == pytest.approx(
            StandardScaler().fit(y[training]).transform(y)
        )


def test_a_linear_fit_scores_as_in_scikit_learns_cross_validation():
    data = prices().data
    document = nnsim.new([2, 1], data=data)
    settings = {"optimiser": "sgd", "learning_rate": 0.5, "batch_size": "all"}
    experiment = finished(nnsim.set_training(document, **settings), 1, {}, 150, folds=5)
    model = make_pipeline(SimpleImputer(), StandardScaler(), LinearRegression())
    errors = -cross_val_score(
        TransformedTargetRegressor(model, transformer=StandardScaler()),
        np.where(data.gaps, np.nan, data.inputs),
        data.targets,
        cv=[(rows(run, 0), rows(run)) for run in experiment.runs],
        scoring="neg_root_mean_squared_error",
    )
    (row,) = summary_table(experiment)
    found = row["runs"], row["test_rms"], row["mean_test_rms"], row["sd_test_rms"]
    assert found == pytest.approx((5, np.median(errors), errors.mean(), errors.std(ddof=1)))


def test_sequences_stay_whole():
    document = example("Running parity")
    owners = np.arange(len(document.data.lengths)).repeat(document.data.lengths)
    folds = [set(owners[rows(run)]) for run in finished(document, 1, {}, 1, folds=3).runs]
    assert sum(map(len, folds)) == len(set().union(*folds)) == len(document.data.lengths)


def test_a_test_set_of_its_own_is_in_no_fold_and_leads_only_if_the_fold_picks_the_epoch():
    document, _ = three_classes(test_rows=(0, 10))
    experiment = finished(document, 1, {}, 1, folds=3)
    assert all(list(rows(run)) == list(range(10)) for run in experiment.runs)
    assert sorted(np.concatenate([rows(run, 1) for run in experiment.runs])) == list(range(10, 40))
    assert experiment.study.parts == ["validation", "test", "training"]
    assert finished(document, 1, {"patience": [2]}, 1, folds=3).study.parts[0] == "test"


def test_patience_watches_a_validation_share_that_is_drawn_from_the_other_folds():
    document = nnsim.set_training(three_classes()[0], validation=0.25, patience=2)
    for run in finished(document, 1, {}, 3, folds=4).runs:
        assert [len(rows(run, part)) for part in range(3)] == [20, 10, 10]


def test_the_folds_of_a_series_are_stretches_of_time(tmp_path):
    (path := tmp_path / "wave.csv").write_text("x\n" + "\n".join(map(str, np.sin(np.arange(53)))))
    document = nnsim.new(None, data=nnsim.read_table(path, window=3))
    folds = [list(rows(run, 1)) for run in finished(document, 1, {}, 1, folds=4).runs]
    assert folds == np.arange(40).reshape(4, 10).tolist()


def test_descent_goes_on_after_every_training_sample_is_right_if_some_are_held_out():
    document = nnsim.set_training(nnsim.new([2, 2, 1], data="clouds"), learning_rate=1)
    for run in finished(nnsim.set_training(document, test=0.2), 2, {}, 12).runs:
        assert run.needed < run.epochs == 12
    assert all(run.needed == run.epochs < 12 for run in finished(document, 2, {}, 12).runs)


def test_a_run_is_saved_with_its_fold(tmp_path):
    run = finished(three_classes()[0], 1, {}, 2, folds=3).runs[2]
    nnsim.save(run.document().at(run.steps), path := tmp_path / "fold.nnsim")
    state = nnsim.load(path).state
    assert '"version": 2' in path.read_text() and state.training.fold == 3
    assert state.scores["test"].loss == pytest.approx(run.scores["test", "loss"])


def with_many_gaps():
    x = np.random.default_rng(0).random((4000, 20))
    return nnsim.new([20, 1], data=Data(x, x[:, :1], gaps=x < 0.01))


@pytest.mark.parametrize(
    ("make", "plan", "message"),
    [
        (gate, {"folds": 5}, "5 folds need as many samples, and there are 4"),
        (gate, {"folds": 1}, "folds must be from 2"),
        (gate, {"fresh_splits": True}, "Fresh splits need"),
        (lambda: example("Running parity"), {"folds": 900}, "whole sequences"),
        (prices, {"folds": 3, "factors": {"test": [0.1, 0.2]}}, "in place of this share"),
        (lambda: three_classes(test_rows=(0, 9))[0], {"factors": {"test": [0.1]}}, "of its own"),
        (prices, {"seeds": 500, "folds": 5}, "number of runs"),
        (with_many_gaps, {"seeds": 1000, "fresh_splits": True}, "folds and splits hold"),
    ],
)
def test_what_cannot_be_held_out_is_refused(make, plan, message):
    with pytest.raises(nnsim.NnsimError, match=message):
        Experiment(make(), replace(ExperimentPlan(1), **plan))
