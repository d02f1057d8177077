"""Sheets on a map, read as a teacher reads them."""

import re
import shutil
import subprocess

import pytest

import nnsim
from nnsim import NnsimError
from nnsim.teaching.worksheets.compose import Exercise, compose
from nnsim.teaching.worksheets.options import Style
from nnsim.teaching.worksheets.saving import save
from tests.maps import by_hand

from .reading import agrees, answers, made, prose, sums, value

SHRINKING = {"shrinks": True, "schedule": "inverse", "decay": 0.5}
MAPS = {
    "alone": by_hand(radius=0),
    "box": by_hand(rows=2, **SHRINKING),
    "gaussian": by_hand(neighbourhood="gaussian", **SHRINKING),
    "one input": by_hand([[1], [-2]], [[0], [3]]),
    "scaled": by_hand(scale=True),
}


def test_the_key_to_two_steps_is_in_fractions():
    key = made(by_hand(learning_rate=1 / 3), steps=2).key.copies[0]
    found = answers(key)
    assert found["dⱼ²"] == ["5", "1", "13", "17", "233/9", "85/9", "25/9", "10"]
    assert found["wins?"] == ["no", "yes", "no", "no", "no", "no", "yes", "no"]
    assert found["new wⱼ₁"] == ["2/3", "8/3", "10/3", "6", "2/3", "31/9", "35/9", "17/3"]
    assert "≈" not in "".join(prose(key))


def test_the_winners_of_some_samples_and_a_tie():
    key = made(by_hand([[1, 0], [2, 5]], [[0, 0], [2, 0]]), "forward").key.copies[0]
    assert answers(key) == {"d₁²": ["1", "29"], "d₂²": ["1", "25"], "winner": ["1", "2"]}
    assert "Units 1 and 2 are equally near, so unit 1 wins." in prose(key)


@pytest.mark.parametrize("name", MAPS)
def test_the_key_ends_where_the_app_does_and_its_sums_add_up(name):
    key = made(MAPS[name], steps=5).key.copies[0]
    weights = nnsim.train(MAPS[name], steps=5).document.network.weights
    last = answers(key)["new wⱼ₁"][-len(weights) :]
    assert all(map(agrees, last, weights[:, 0]))
    scalar = [(a, b, exact) for a, b, exact in sums(key) if "," not in a]
    assert len(scalar) >= 10
    for terms, result, exact in scalar:
        assert value(terms) == (value(result) if exact else pytest.approx(value(result), abs=2e-3))


def test_a_gaussians_winner_stays_exact():
    found = answers(made(MAPS["gaussian"], steps=1).key.copies[0])
    assert found["hⱼ"] == ["≈0.6065", "1", "≈0.6065", "≈0.1353"] and found["new wⱼ₁"][1] == "2.5"


def test_each_step_is_told_its_shrunken_rate_and_radius():
    text = " ".join(prose(made(MAPS["box"], steps=4).sheet.copies[0]))
    assert re.findall(r"η = (\S+) and r = (\S+)\.", text) == [("1/2", "1")] * 3 + [("1/3", "2/3")]


def test_what_is_too_large_is_cut_down_or_refused():
    large, pictures = nnsim.self_organising_map(8, 8), nnsim.self_organising_map(3, 4, "bars")
    assert len(answers(made(large).key.copies[0])["dⱼ²"]) == 4
    assert "3 × 4 × 36 = 432" in " ".join(prose(made(pictures).key.copies[0]))
    for document, task, words in ((large, "forward", "64 units"), (pictures, "train", "8 inputs")):
        with pytest.raises(NnsimError, match=words):
            made(document, task)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="there is no TeX here")
def test_the_latex_compiles_with_nothing_over_the_margin(tmp_path):
    chosen = [
        Exercise(name + task, MAPS[name], task=task)
        for name in ("gaussian", "scaled")
        for task in ("train", "forward", "shapes", "none")
    ]
    chosen.append(Exercise("colours", nnsim.self_organising_map(8, 8, "colours"), steps=2))
    save(compose(chosen, Style()), tmp_path / "a.tex", None)
    command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "a-key"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True)
    assert (done.returncode, b"Overfull" in done.stdout) == (0, False), done.stdout[-2000:]
