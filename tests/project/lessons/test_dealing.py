"""Dealt problems, and the slips that they bring back."""

import msgspec
import numpy as np
import pytest

import nnsim
from nnsim import NnsimError
from nnsim.explanation.practice import judge
from nnsim.project.lessons.practice_problems import deal, topic_for
from nnsim.project.lessons.practice_problems.topics import TOPICS
from nnsim.project.progress import slips, transfer
from nnsim.project.progress.store import Store


def named_when_made(quiz, slip):
    """Whether a student who makes it at some blank, and writes three digits, is told of it."""
    right, believer = [f"{blank.value:.6g}" for blank in quiz.blanks], quiz.believer()
    for k, blank in enumerate(quiz.blanks):
        for value in filter(np.isfinite, believer.values(blank, [slip])):
            if judge(quiz, [*right[:k], f"{value:.3g}"]).verdicts[k].slips == (slip,):
                return True
        believer.believe(blank, blank.value)
    return False


@pytest.mark.parametrize("key", TOPICS)
def test_problems_are_fresh_in_round_numbers_and_the_usual_slips_show(key):
    topic, rng = TOPICS[key], np.random.default_rng(1)
    problems = [deal(topic, rng) for _ in range(5)]
    assert len({tuple(x.value for x in problem.quiz.blanks) for problem in problems}) > 3
    for _, document, quiz, recalls in problems:
        network = document.network
        weights = network.flat() if document.kind == "layers" else network.weights
        numbers = np.append(weights, document.data.inputs)
        assert (2 * numbers % 1 == 0).all() and np.abs(numbers).max() <= 6
        assert weights.any() and any(blank.value for blank in quiz.blanks) and not recalls
        assert judge(quiz, [f"{blank.value:.4g}" for blank in quiz.blanks]).mistakes == 0
        assert all(named_when_made(quiz, slip) for slip in topic.usual)


@pytest.mark.parametrize("key", TOPICS)
def test_a_problem_is_chosen_to_show_an_earlier_slip(key):
    for slip in TOPICS[key].rarer:
        problem = deal(TOPICS[key], np.random.default_rng(2), ["no_biases", slip])
        assert problem.recalls == slip and named_when_made(problem.quiz, slip), slip


@pytest.mark.parametrize("key", ["delta", "backpropagation", "softmax", "convolution"])
def test_a_step_of_descent_brings_the_output_nearer_to_its_target(key):
    def miss(document):
        outputs = document.network.forward(document.data.inputs.T).a[-1]
        return np.linalg.norm(document.data.targets.T - outputs)

    rng = np.random.default_rng(3)
    for _ in range(8):
        document = deal(TOPICS[key], rng).document
        assert miss(nnsim.train(document, steps=1).document) < miss(document)


def test_a_slip_comes_back_in_the_simplest_topic_that_shows_it():
    assert topic_for(["no_biases", "no_rate"]) is TOPICS["perceptron"]
    assert topic_for(["no_biases"]) is None


def test_a_slip_is_retired_once_avoided_three_times_and_returns_if_made_again(tmp_path):
    path = tmp_path / "new" / "slips.json"
    slips.note(path, ["no_rate"], ["reversed"])
    for left in (3, 2, 1):
        assert slips.due(path) == {"no_rate": left}
        slips.note(path, [], ["no_rate"])
    assert slips.due(path) == {}
    slips.note(path, ["reversed", "no_rate"])
    assert list(slips.due(path).items()) == [("no_rate", 3), ("reversed", 3)]


def test_a_damaged_list_of_slips_begins_again(tmp_path):
    (path := tmp_path / "slips.json").write_bytes(b'{"no_rate": 3')
    assert slips.due(path) == {}
    slips.note(path, ["reversed"])
    assert slips.due(path) == {"reversed": 3}


def test_slips_are_carried_to_another_computer_with_the_progress(tmp_path):
    here, there, file = Store(tmp_path / "here"), Store(tmp_path / "there"), tmp_path / "file"
    slips.note(here.slips, ["no_rate"])
    slips.note(here.slips, [], ["no_rate"])
    slips.note(there.slips, ["no_rate", "reversed"])
    transfer.export(here, file)
    for _ in range(2):
        transfer.bring_in(there, transfer.read(file))
        assert slips.due(there.slips) == {"no_rate": 2, "reversed": 3}
    damaged = transfer.read(file)
    damaged.slips = b'{"no_rate": {"made": -1}}'
    file.write_bytes(msgspec.json.encode(damaged))
    with pytest.raises(NnsimError, match="slips is damaged"):
        transfer.read(file)
