import random

import pytest

from nnsim.teaching.marking import likeness
from nnsim.teaching.marking.likeness import alike_pairs, own_words, shared_passages
from tests.course_sites import moodle_path, people

from .handed_in import register, work

ESSAY = (
    "A single neuron draws one straight line, and no straight line can put both of the true "
    "corners on one side while the false corners stay on the other, so training never ends."
)
OTHER = (
    "XOR is not linearly separable. The two true points lie on a diagonal, so one straight line "
    "always leaves a sample on the wrong side, and the weights of the neuron go round in a cycle."
)
HALVES = ESSAY.split(" while ")


def flagged(folder, *texts):
    rows = register(folder, {f"{k}.nnsim": work(f"s{k}", x) for k, x in enumerate(texts)}).rows
    return [row for row in rows if "similar_text" in row.flags]


@pytest.mark.parametrize(
    "copy",
    [
        ESSAY,
        ESSAY.upper().replace(",", " ;\n"),
        ESSAY.replace("single", "lone").replace("put", "place").replace("ends", "stops"),
        f"{HALVES[1]} {HALVES[0]}",
        f"I thought about this for a long while before I saw what the trouble is. {ESSAY}",
    ],
)
def test_nearly_the_same_essays_are_flagged_alike(tmp_path, copy):
    first, second = flagged(tmp_path, ESSAY, OTHER, copy)
    assert (first.alike, second.alike) == ((second.key,), (first.key,))
    assert first.flags["similar_text"] == second.flags["similar_text"].replace("0.nn", "2.nn")


def test_short_answers_are_not(tmp_path):
    assert not flagged(tmp_path, *["Because XOR is not linearly separable, so no line fits."] * 2)


def test_the_question_is_no_part_of_an_answer():
    assert own_words(f"{ESSAY} Yes, it is so.", f"Explain this: *{ESSAY}*") == ""
    assert own_words(f"{OTHER} {ESSAY}", ESSAY).startswith("xor is not linearly")


def test_a_script_without_spaces():
    text = "单个神经元只能画出一条直线而任何直线都不能把异或的两类点分开"
    assert alike_pairs((own_words(text, ""), own_words(text.replace("画", "作"), ""))) == ((0, 1),)


def test_ones_own_earlier_attempt_is_no_copy(tmp_path):
    [x] = people(1)
    paths = {moodle_path(x, f"{k}.nnsim"): work(x.id, f"{ESSAY} {k}", copy=f"{k}") for k in (1, 2)}
    assert not any(row.alike for row in register(tmp_path, paths).rows)


def test_a_whole_class_with_one_essay_has_short_flags(tmp_path):
    rows = flagged(tmp_path, *[f"{ESSAY} {k % 15}" for k in range(30)])
    assert len(rows) == 30
    assert all(len(row.alike) <= 8 and len(row.flags["similar_text"]) < 120 for row in rows)


def test_each_essay_is_compared_with_a_few_and_copies_are_still_found(monkeypatch):
    draw, words = random.Random(1), own_words(f"{ESSAY} {OTHER}", "").split()
    essays = [draw.choices(words, k=60) for _ in range(1000)]
    copies = [["so" if k % 12 == 5 else x for k, x in enumerate(each)] for each in essays[::20]]
    compared, compare = [], likeness._are_alike
    monkeypatch.setattr(likeness, "_are_alike", lambda *x: compared.append(1) or compare(*x))
    pairs = alike_pairs(tuple(map(" ".join, essays + copies)))
    assert pairs == tuple((20 * k, 1000 + k) for k in range(50))
    assert len(compared) < 10 * len(essays)


def test_shared_passages_are_found_in_any_order():
    a, b = (
        "One line is not enough. We need two neurons!",
        "we need TWO neurons, as one line is not.",
    )
    in_a, in_b = shared_passages(a, b)
    assert [b[start:end] for start, end in in_b] == ["we need TWO neurons", "one line is not"]
    assert [a[start:end] for start, end in in_a] == ["One line is not", "We need two neurons"]
    assert shared_passages("", a) == ([], [])
