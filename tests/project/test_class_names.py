"""The output for the digit 4 is ŷ₄ wherever it is named. Files and labs still count from 1."""

import json

import pytest

import nnsim
from nnsim.core.network.wiring import NeuronIndex, WeightIndex
from nnsim.core.training.trainer import next_step
from nnsim.explanation.practice.blanks import blanks
from nnsim.project.diagnosis import diagnose
from nnsim.project.file.reader import loads
from nnsim.project.lessons.lesson import Check
from nnsim.project.lessons.quantities import measure, quantity, written_apart
from nnsim.project.sessions.layered import Session
from nnsim.project.viewmodels.trace import columns
from nnsim.project.viewmodels.working import explain
from nnsim.teaching.worksheets.latex import LatexSource
from nnsim.text.output_labels import numerals
from tests.documents import content, example, layer, plain
from tests.teaching.worksheets.reading import labels, made, prose


def classifier(classes=("0", "1", "2"), x=((1,), (2,), (3,))):
    targets = [[1, 0, 0], [0, 1, 0], [0, 0, 1]]
    weights = layer([[0.5], [2], [3]], [0, 0, 0], "identity")
    file = content(weights, x=list(map(list, x)), y=targets, learning_rate=0.1)
    file["data"]["names"] = {"classes": list(classes)}
    return loads(json.dumps(file))


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        (("0", "1", "2"), ("0", "1", "2")),
        (("3", "5", "8"), ("3", "5", "8")),
        (("−1", "0", "1"), ("-1", "0", "1")),
        (("class_0", "class_1"), ("0", "1")),
        (("setosa", "versicolor"), ()),
        (("A1", "B2"), ()),
        (("1", "2", "other"), ()),
        (("4",), ()),
    ],
)
def test_classes_lend_their_numbers_only_if_they_differ_in_nothing_else(names, numbers):
    assert numerals(names) == numbers


def test_all_of_an_outputs_symbols_have_its_number():
    notation, last = classifier(("3", "5", "8")).notation, NeuronIndex(1, 2)
    assert (notation.activation(last), notation.of_neuron("δ", last)) == ("ŷ₈", "δ₈")
    assert [notation.weight(WeightIndex(1, 2, i)) for i in (0, 1)] == ["w₈₁", "b₈"]
    assert (notation.target(2), notation.labelled(last)) == ("y₈", "ŷ₈")


def test_classes_with_words_for_names_count_from_1():
    notation = classifier(("oak", "ash", "elm")).notation
    assert notation.labelled(NeuronIndex(1, 0)) == "ŷ₁ oak"


def test_in_the_working_a_4_is_the_target_of_output_4():
    session = Session(example("Generated digits"))
    session.select_sample(int(session.document.data.targets[:, 4].argmax()))
    session.select_neuron(NeuronIndex(2, 4))
    heading, *lines = plain(explain(session))
    assert heading.endswith(": y₄ = 1, class 4")
    assert any(line.startswith("ŷ₄ = exp(") for line in lines)


def test_practice_and_the_worksheet_use_the_same_names():
    doc = classifier()
    asked = [blank.label for blank in blanks(next_step(doc.state), doc.notation)]
    assert {"z₀", "ŷ₀", "δ₂", "w₀₁"} <= set(asked) and not any("₃" in label for label in asked)
    key = made(doc).key
    assert {"ŷ₀", "ŷ₂"} <= set(labels(key.copies[0]))
    assert "_{3}" not in LatexSource(key).text and "_{2}" in LatexSource(key).text
    assert any("numbered as their classes are: 0, 1 and 2" in x for x in prose(key.copies[0]))


def test_a_diagnosis_says_class_0_and_not_just_0():
    messages = [finding.message for finding in diagnose(classifier(x=((1,), (1,), (3,))))]
    assert any("class 0" in message and "class 1" in message for message in messages)


def test_a_lab_still_counts_neurons_from_1_and_asks_by_the_name_on_screen():
    doc, check = classifier(), Check("number", of="a", neuron=1, sample=2)
    assert measure(doc, check) == 0.5 * 2
    assert quantity(doc, "a").name(doc, check) == "ŷ₀ for sample 2"


def test_the_traces_file_keeps_its_keys():
    doc = classifier()
    keys = {column.heading: column.key for column in columns(doc.state, doc.notation, 10)}
    assert (keys["ŷ₀"], keys["w₂₁"]) == ("output1", "w3_1")


def test_a_missed_goal_is_not_rounded_to_the_goal():
    doc = nnsim.new([2, 1], data="and")
    assert written_apart(quantity(doc, "loss"), 0.0200004, 0.02) == ("0.0200004", "0.02")
    assert written_apart(quantity(doc, "accuracy"), 0.84996, 0.85) == ("84.996%", "85%")
