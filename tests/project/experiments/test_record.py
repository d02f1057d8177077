import pytest

import nnsim
from nnsim import NnsimError
from nnsim.project.experiments import Experiment, ExperimentPlan, record
from nnsim.project.starters import examples
from tests.maps import by_hand

TRAINED = [
    path
    for topic in examples().values()
    for path in topic.values()
    if path.stat().st_size < 5000 and b"hopfield" not in path.read_bytes()
]


def test_the_settings_of_an_experiment_on_each_small_example_can_be_told():
    told = 0
    for path in TRAINED:
        try:
            experiment = Experiment(nnsim.load(path), ExperimentPlan(1, epochs=1))
        except NnsimError:
            continue  # its weights are set by hand
        varied, fixed, *_ = record.settings(experiment)
        assert varied == "Varied: only the seed" and "η = " in fixed, path.name
        told += 1
    assert told > 10


def test_an_experiment_that_was_stopped_says_so():
    experiment = Experiment(by_hand(), ExperimentPlan(2, {"learning_rate": [0.1, 0.5]}, epochs=1))
    assert record.caption(experiment).endswith("stopped after 0 of 4 runs")
    experiment.advance()
    assert record.caption(experiment).endswith(": 4 runs")
    assert [row[0] for row in record.table(experiment)] == ["Setting", "η = 0.1", "η = 0.5"]


def test_the_step_seed_of_a_map_that_does_not_shuffle_is_refused_with_the_reason():
    with pytest.raises(NnsimError, match="not shuffled"):
        Experiment(by_hand(), ExperimentPlan(1, {"seed": [0, 1]}))
