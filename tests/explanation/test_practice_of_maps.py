"""A map's step as blanks, and the slips that practice names."""

from math import exp

import pytest

import nnsim
from nnsim.explanation.practice import judge
from nnsim.project.lessons.predicting import quizzes, unfit
from tests.maps import CHAIN, by_hand

# x = (2, 1) and η = ½, on the chain (0, 0), (3, 1), (4, 4), (6, 0) with a box of radius 1.
SQUARES, H, MOVED = "5 1 13 17", "1 1 1 0", "1 0.5 2.5 1 3 2.5 6 0"


def judged(document, *entries):
    return judge(quizzes(document, 1)[0], " ".join(entries).split())


def test_every_unit_is_asked_the_same_so_the_form_does_not_tell_the_winner():
    [quiz] = quizzes(by_hand(), 1)
    assert " ".join(blank.label for blank in quiz.blanks) == (
        "d₁² d₂² d₃² d₄² winner h₁ h₂ h₃ h₄ w₁₁ w₁₂ w₂₁ w₂₂ w₃₁ w₃₂ w₄₁ w₄₂"
    )
    assert judged(by_hand(), SQUARES, "2", H, MOVED).mistakes == 0


@pytest.mark.parametrize(
    ("slip", "entries"),
    {
        "rooted": ("2.24 1 3.61 4.12", "2", H, MOVED),
        "unsquared": ("3 1 5 5", "2", H, MOVED),
        "squared_sum": ("9 1 25 9", "2", H, MOVED),
        "farthest": (SQUARES, "4", "0 0 1 1", "0 0 3 1 3 2.5 4 0.5"),
        "alone": (SQUARES, "2", "0 1 0 0", "0 0 2.5 1 4 4 6 0"),
        "away": (SQUARES, "2", H, "-1 -0.5 3.5 1 5 5.5 6 0"),
        "no_rate": (SQUARES, "2", H, "2 1 2 1 2 1 6 0"),
        "no_gap": (SQUARES, "2", H, "1 0.5 4 1.5 5 4.5 6 0"),
        "moved_loser": (SQUARES, "2", H, "1 0.5 2.5 1 3 2.5 4 0.5"),
        "change_only": (SQUARES, "2", H, "1 0.5 -0.5 0 -1 -1.5 0 0"),
    }.items(),
)
def test_a_slip_is_named_and_counts_once_however_far_it_is_carried(slip, entries):
    judgement = judged(by_hand(), *entries)
    assert (judgement.slips, judgement.mistakes) == ([slip], 1)


def gaussian_step(h, eta=0.5, uses_h=True):
    x = (2, 1)
    shares = h if uses_h else [1] * 4
    moved = [
        w[i] + eta * s * (x[i] - w[i]) for w, s in zip(CHAIN, shares, strict=True) for i in (0, 1)
    ]
    return SQUARES, "2", *(f"{value:.4f}" for value in (*h, *moved))


def test_a_gaussians_slips():
    document, places = by_hand(neighbourhood="gaussian"), (1, 0, 1, 2)
    h = [exp(-(g**2) / 2) for g in places]
    assert judged(document, *gaussian_step(h)).mistakes == 0
    assert judged(document, *gaussian_step(h, uses_h=False)).slips == ["no_share"]
    assert judged(document, *gaussian_step([exp(-(g**2)) for g in places])).slips == ["no_two"]
    assert judged(document, *gaussian_step([1, 1, 1, 0])).slips == ["whole_share"]


def test_the_starting_rate_and_radius_are_slips_once_they_have_shrunk():
    start = by_hand([[2, 1]], radius=2, shrinks=True, schedule="exponential", decay=0.5)
    later = nnsim.train(start, steps=1).document  # all have gone half way; now η = ¼ and r = 1
    squares, right = "1.25 0.25 3.25 4.25", "1.25 0.625 2.375 1 2.75 2.125 4 0.5"
    assert judged(later, squares, "2", H, right).mistakes == 0
    too_far = "1.5 0.75 2.25 1 2.5 1.75 4 0.5"
    assert judged(later, squares, "2", H, too_far).slips == ["first_rate"]
    too_many = right.replace("4 0.5", "3.5 0.625")
    assert judged(later, squares, "2", "1 1 1 1", too_many).slips == ["first_radius"]


def test_of_equals_the_first_wins():
    tie = by_hand([[1, 0]], [[0, 0], [2, 0]], radius=0)
    assert judged(tie, "1 1 1 0.5 0 2 0").mistakes == 0
    assert judged(tie, "1 1 2 0 0 1.5 0").slips == ["last_of_equals"]


def test_an_h_too_faint_to_matter_may_be_given_as_0():
    faint = by_hand(neighbourhood="gaussian", radius=0.25)  # exp(−8)
    assert judged(faint, SQUARES, "2", "0 1 0 0", "0 0 2.5 1 4 4 6 0").mistakes == 0


@pytest.mark.parametrize("data", ["square", "colours"])
@pytest.mark.parametrize("steps", [0, 700, 5000])
def test_a_large_map_asks_for_a_few_units_with_the_winner_among_them(data, steps):
    document = nnsim.train(nnsim.self_organising_map(6, 6, data=data), steps=steps).document
    for quiz in quizzes(document, 4):
        assert len(quiz.blanks) <= 17
        asked = {x.kind: [y for y in quiz.blanks if y.kind == x.kind] for x in quiz.blanks}
        units = [blank.at.neuron + 1 for blank in asked["square"]]
        assert asked["winner"][0].value in units
        assert [row[0] for row in quiz.grids[0].rows[1:]] == list(map(str, units))
        assert judge(quiz, [f"{blank.value:.5f}" for blank in quiz.blanks]).mistakes == 0


def test_pictures_are_too_long_to_work_out():
    document = nnsim.self_organising_map(2, 2, data="bars")
    assert "36 inputs is too long" in unfit(document)
