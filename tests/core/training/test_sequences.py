"""Data in sequences, and networks that remember."""

import numpy as np
import pytest

import nnsim
from nnsim.core.data.built_in import generate
from nnsim.core.data.samples import Recipe
from nnsim.core.limits import MAX_SEQUENCE
from nnsim.project.edits import data_edits
from tests.documents import document, layer

TASKS = {
    "echo": lambda bits: [0, *bits[:-1]],
    "echo2": lambda bits: [0, 0, *bits[:-2]],
    "parity": lambda bits: (np.cumsum(bits) % 2).tolist(),
}


def adder(lengths=None):
    """Its output is the sum of the inputs so far."""
    neuron, rows = layer([[1]], [0], "identity", recurrent=[[1]]), [1, 2, 3, 4, 5]
    return document(neuron, x=[[x] for x in rows], y=rows, lengths=lengths)


def sums(doc):
    return doc.state.evaluation.respond()[1][0].tolist()


@pytest.mark.parametrize("task", TASKS)
def test_the_built_in_tasks(task):
    data = generate(Recipe(task, 5, length=6), 1, 1, (0.0, 1.0))
    assert data.lengths.tolist() == [6] * 5
    assert data.targets.reshape(5, 6).tolist() == list(map(TASKS[task], data.inputs.reshape(5, 6)))


@pytest.mark.parametrize("task", TASKS)
def test_feedback_learns_a_task_and_carries_it_to_a_longer_sequence(task):
    start = nnsim.new([1, 6, 1], data=task, recurrent=True)
    settings = {"optimiser": "adam", "learning_rate": 0.05, "loss": "cross_entropy"}
    result = nnsim.train(nnsim.set_training(start, batch_size=20, stop_error=0.01, **settings))
    bits = np.random.default_rng(1).integers(0, 2, 40)
    assert result.outcome == "converged"
    assert nnsim.predict(result.document, bits[:, None])[:, 0].round().tolist() == TASKS[task](bits)


def test_each_sequence_starts_from_rest():
    assert sums(adder()) == [1, 3, 6, 10, 15]
    assert sums(adder([2, 1, 2])) == [1, 3, 3, 4, 9]


def test_rows_are_parted_and_joined():
    parted = data_edits.start_sequence(adder(), 3, True)
    assert sums(parted) == [1, 3, 6, 4, 9]
    assert sums(data_edits.start_sequence(parted, 3, False)) == sums(adder())


def test_sequences_follow_rows_that_are_added_and_deleted():
    start = adder([2, 1, 2])
    assert data_edits.delete_samples(start, [0, 2]).data.lengths.tolist() == [1, 2]
    assert data_edits.set_cells(start, {(5, 0): 6}).data.lengths.tolist() == [2, 1, 3]


def test_a_shuffled_epoch_takes_each_sequence_once_and_in_time_order():
    start = nnsim.set_training(adder([2, 1, 2]), order="shuffled", learning_rate=1e-4)
    steps = nnsim.train(start, epochs=4).document.timeline.steps(1, 12)
    taken = [step.samples.tolist() for step in steps]
    epochs = [taken[k : k + 3] for k in range(0, 12, 3)]
    assert [sorted(each) for each in epochs] == [[[0, 1], [2], [3, 4]]] * 4
    assert epochs != epochs[:1] * 4


def test_only_backpropagation_goes_back_through_time():
    with pytest.raises(nnsim.NnsimError, match="back through time"):
        nnsim.train(nnsim.set_training(adder(), rule="delta"))


def test_one_sequence_past_the_limit_is_refused():
    rows = np.zeros((MAX_SEQUENCE + 1, 1))
    with pytest.raises(nnsim.NnsimError, match="as one sequence"):
        nnsim.set_data(adder(), rows, rows)
