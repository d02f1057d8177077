import random
import zipfile
from dataclasses import replace
from functools import reduce
from itertools import permutations

import pytest

from nnsim import NnsimError
from nnsim.teaching.marking.disagreements import all_flags, disagreements
from nnsim.teaching.marking.document.adding import added, marked_again
from nnsim.teaching.marking.document.merging import merged
from nnsim.teaching.marking.markbook import Markbook
from tests.project.lessons.helpers import lab

from .handed_in import (
    ESSAY,
    HALF,
    LAB,
    answer_is,
    corrected,
    download,
    give,
    mark_of,
    points,
    row_of,
    work,
)


def merge(*books):
    return reduce(lambda one, other: merged(one, other).book, books)


def test_markers_who_split_the_class_add_up(book):
    both = merge(give(book, "7001", 2, "Al"), give(give(book, "7002", 1, "Bo"), "7001", 2, "Bo"))
    assert points(both) == {"7001": 2, "7002": 1, "7003": None} and not disagreements(both)


@pytest.mark.parametrize("names", [("Al", "Bo"), ("", ""), ("Al", "Al")])
def test_a_disagreement_is_kept_until_settled_and_then_stays_settled(book, names):
    one, other = give(book, "7001", 2, names[0], "Good."), give(book, "7001", 1, names[1], "Thin.")
    both = merge(one, other)
    mark = mark_of(both, "7001")
    assert {(x.points, x.comment) for x in mark.given} == {(2, "Good."), (1, "Thin.")}
    assert mark.points is None and both.total(row_of(both, "7001")) == 7
    assert [(x.topic, x.task) for x in disagreements(both)] == [("points", ESSAY)]
    assert "disputed" in all_flags(both, row_of(both, "7001"))
    settled = give(both, "7001", 2, "Cy", "Good.")
    for order in permutations([settled, one, other, both]):
        assert mark_of(merge(*order), "7001").points == 2
        assert mark_of(merge(*order), "7001").comment == "Good."


def test_a_correction_replaces_the_mark_in_every_older_copy(book):
    first = give(book, "7001", 2, "Al")
    copy = give(give(first, "7002", 1, "Bo"), "7001", 2, "Bo", "Nice.")
    for order in permutations([first, copy, give(first, "7001", 0.5, "Al")]):
        assert points(merge(*order)) == {"7001": 0.5, "7002": 1, "7003": None}
    assert points(merge(first, first.clearing(row_of(book, "7001"), ESSAY)))["7001"] is None


@pytest.mark.parametrize("seed", range(5))
def test_neither_order_nor_repeating_matters(book, tmp_path, seed):
    rng, books = random.Random(seed), [book] * 3
    late = download(tmp_path / "late.zip", s1=work("7001", half="7/2"), s4=work("7004"))
    for step in range(30):
        k = rng.randrange(3)
        if step == 12:
            books[k] = added(books[k], late).book
        elif rng.random() < 0.2:
            books[k] = merge(books[k], rng.choice(books))
        else:
            books[k] = give(
                books[k], f"700{rng.randint(1, 3)}", rng.randrange(3), str(k), f"{step}"
            )
    results = [merge(*order) for order in permutations(books)]
    results.append(merge(results[0], *books))
    seen = [[(row.key, row.counts, x.marks(row)) for row in x.rows] for x in results]
    assert all(each == seen[0] for each in seen)


def test_one_may_have_marked_the_zip_and_another_its_folder(book, tmp_path):
    with zipfile.ZipFile(tmp_path / "moodle.zip") as archive:
        archive.extractall(tmp_path / "unpacked" / "lab")
    other = added(Markbook(LAB), tmp_path / "unpacked").book
    for order in permutations([give(book, "7001", 2), give(other, "7002", 1)]):
        assert points(both := merge(*order)) == {"7001": 2, "7002": 1, "7003": None}
        assert len(both.rows) == 5


def test_points_given_meanwhile_reach_the_later_attempt(book, tmp_path):
    later = added(book, download(tmp_path / "late.zip", s1=work("7001", half="7/2"))).book
    marked = give(book, "7001", 2, "Al")
    assert points(merge(marked, later))["7001"] == 2
    assert mark_of(merge(marked, give(later, "7001", 1, "Bo")), "7001").disputed


def test_a_file_whose_owner_is_disputed_is_nobodys_until_that_is_settled(book):
    row = book.rows[0]
    one, other = book.with_owner(row, "7004", "Al"), book.with_owner(row, "7005", "Bo")
    both = merge(one, other)
    assert not both.rows[0].counts and "7004 (Al), 7005 (Bo)" in disagreements(both)[0].text
    assert merge(one, both.with_owner(row, "7005"), other).rows[0].owner.id == "7005"
    assert merge(one, book.with_owner(row, "s4@example.edu")).rows[0].owner.id == "7004"


def test_a_student_has_no_points_while_markers_dispute_which_attempt_counts(book, tmp_path):
    book = added(book, download(tmp_path / "late.zip", s1=work("7001", half="3"))).book
    first, second = book.rows[0], book.rows[3]
    both = merge(book.with_attempt(first), book.with_attempt(second))
    assert [x.topic for x in disagreements(both)] == ["attempt"]
    assert points(both, HALF)["7001"] is None
    assert points(merge(both, both.with_attempt(both.by_key[first.key])), HALF)["7001"] == 1


def test_a_marker_with_the_uncorrected_lab_does_not_bring_it_back(book, tmp_path):
    ours = marked_again(book, corrected(half=answer_is(3), essay={"points": 4})).book
    theirs = added(book, download(tmp_path / "late.zip", s4=work("7004"))).book
    both = merged(ours, give(theirs, "7004", 1.5))
    assert points(both.book, HALF) == {"7001": 0, "7002": 1, "7003": 0, "7004": 0}
    assert points(both.book)["7004"] == 3 and len(both.notes) == 2


def test_another_labs_marking_is_refused_even_under_the_same_title(book):
    part = LAB.parts[0]
    reworded = tuple(type(x)(f"Other {x.text}", x.checks) for x in part.tasks)
    for tasks in (part.tasks[:4], reworded):
        with pytest.raises(NnsimError, match="another lab"):
            merged(book, Markbook(lab().with_part(0, replace(part, tasks=tasks))))
