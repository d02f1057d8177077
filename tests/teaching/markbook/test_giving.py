import zipfile
from dataclasses import replace
from itertools import pairwise

import pytest

from nnsim import NnsimError
from nnsim.teaching.class_lists.students import ClassList, Student
from nnsim.teaching.marking.disagreements import all_flags
from nnsim.teaching.marking.document.adding import added, marked_again
from nnsim.teaching.marking.markbook import Given, Markbook
from nnsim.teaching.marking.marks_table import summed_up
from nnsim.teaching.marking.register import Register
from nnsim.teaching.marking.shares import Share, by_pseudonym, groups, pseudonym
from nnsim.teaching.marking.statistics import statistics
from tests.course_sites import moodle_zip

from .handed_in import (
    ESSAY,
    HALF,
    LAB,
    PEOPLE,
    answer_is,
    corrected,
    download,
    folder_of,
    give,
    mark_of,
    marking,
    points,
    row_of,
    work,
)


def test_points_are_given_corrected_and_taken_back(book):
    assert book.total(row := row_of(book, "7001")) == 7
    book = give(give(book, "7001", 2), "7001", 1.5, comment=" Thin. ")
    assert (book.total(row), mark_of(book, "7001").comment) == (8.5, "Thin.")
    assert mark_of(give(book, "7001", None, comment="Fair."), "7001").given == (
        Given(1.5, "Fair."),
    )
    assert give(book, "7001", 1.5, "Bo", "Thin.") is book
    assert mark_of(book.clearing(row, ESSAY), "7001").given == (Given(None, "Thin."),)


@pytest.mark.parametrize("bad", [-1, 2.5, float("nan")])
def test_points_stay_within_the_tasks_worth(book, bad):
    with pytest.raises(NnsimError, match="from 0 to 2"):
        give(book, "7001", bad)


def test_a_missing_student_has_nothing_to_mark(book):
    with pytest.raises(NnsimError, match="no work"):
        book.giving(book.rows[-1], ESSAY, Given(1))


def test_an_overrule_needs_its_reason_and_outlives_a_correction(book):
    with pytest.raises(NnsimError, match="reason"):
        give(book, "7002", 0.5, task=HALF)
    book = give(give(book, "7002", 0.5, comment="Rounded.", task=HALF), "7001", 2)
    with pytest.raises(NnsimError, match="reason"):
        give(book, "7002", None, task=HALF)
    again = marked_again(book, corrected(half=answer_is(3)))
    assert points(again.book, HALF) == {"7001": 0, "7002": 0.5, "7003": 0}
    assert points(again.book)["7001"] == 2 and "3 files" in again.news
    cleared = again.book.clearing(row_of(book, "7002"), HALF)
    assert mark_of(cleared, "7002", HALF) == (1, 1, ())


def test_a_comment_does_not_pin_an_automatic_mark(book):
    book = give(book, "7002", 0, comment="Look again.", task=HALF)
    assert points(marked_again(book, corrected(half=answer_is(3))).book, HALF)["7002"] == 1


def test_typed_points_keep_their_share_of_a_new_worth_and_it_is_said(book):
    halved = marked_again(give(book, "7001", 1.5), corrected(essay={"points": 1}))
    assert points(halved.book)["7001"] == 0.75 and "was worth 2 and is worth 1" in halved.notes[0]
    void = marked_again(halved.book, corrected(essay={"points": 0})).book
    assert points(marked_again(void, LAB).book)["7001"] == 1.5
    assert points(marked_again(give(void, "7002", 0), LAB).book)["7002"] is None


def test_another_lab_is_refused_once_points_are_given(book):
    other = LAB.with_part(0, replace(LAB.parts[0], tasks=LAB.tasks[:2]))
    assert "other_lab" in marked_again(book, other).book.rows[0].flags
    with pytest.raises(NnsimError, match="another lab"):
        marked_again(give(book, "7001", 1), other)


def test_comments_come_back_for_their_task_with_the_commonest_first(book):
    for student, comment in (("7001", "A start."), ("7002", "Why?"), ("7003", "Why?")):
        book = give(book, student, 1, comment=comment)
    assert (book.comments(ESSAY), book.comments(HALF)) == (["Why?", "A start."], [])


def test_a_new_download_adds_only_what_is_new(book, tmp_path):
    late = added(give(book, "7001", 2), download(tmp_path / "late.zip", s4=work("7004")))
    assert late.news == "Added 1 file. Already here: 3 files." and not late.notes
    assert points(late.book) == {"7001": 2, "7002": None, "7003": None, "7004": None}


def test_points_follow_a_file_to_another_path_and_not_to_its_twin(tmp_path):
    book = marking(tmp_path, s2=work("7001"))
    book = give(book.with_owner(book.rows[1], "7002"), "7002", 0.5)
    with zipfile.ZipFile(tmp_path / "moodle.zip") as archive:
        archive.extractall(tmp_path / "unpacked" / "week 3")
    book = added(give(book, "7001", 2), tmp_path / "unpacked").book
    assert len(book.register.submissions) == 3
    assert points(book) == {"7001": 2, "7002": 0.5, "7003": None}


def test_a_late_copy_of_anothers_bytes_is_a_hand_in_of_its_own(book, tmp_path):
    late = moodle_zip(tmp_path / "late.zip", {PEOPLE[3]: work("7001")})
    book = added(give(book, "7001", 2), late).book
    assert "wrong_sender" in book.rows[3].flags and book.marks(book.rows[3])[ESSAY].points is None
    assert points(book)["7001"] == 2


def test_a_renamed_class_keeps_its_rows_but_one_copy_is_a_row_of_its_own(tmp_path):
    def adding(book, folder, names):
        files = {name: work(f"700{k}") for k, name in enumerate(names, start=1)}
        return added(book, folder_of(tmp_path / folder, files)).book

    book = give(adding(Markbook(LAB), "a", ["ada/w.nnsim", "bob/w.nnsim"]), "7001", 1)
    renamed = adding(book, "b", ["1.nnsim", "2.nnsim"])
    assert (len(renamed.rows), points(renamed)) == (2, {"7001": 1, "7002": None})
    copied = adding(book, "c", ["eve/w.nnsim"])
    assert "duplicate" in copied.rows[2].flags and copied.marks(copied.rows[0])[ESSAY].points == 1


def test_points_carry_to_a_later_attempt_only_where_the_answer_is_the_same(book, tmp_path):
    book = give(give(book, "7001", 2, comment="Good."), "7002", 1)
    book = give(book, "7002", 0.5, comment="Rounded.", task=HALF)
    later = {"s1": work("7001", half="7/2"), "s2": work("7002", "New words.", half="3")}
    book = added(book, download(tmp_path / "late.zip", **later)).book
    assert points(book) == {"7001": 2, "7002": None, "7003": None}
    assert (mark_of(book, "7001").comment, points(book, HALF)["7002"]) == ("Good.", 0.5)
    assert "task 4" in all_flags(book, row_of(book, "7002"))["changed_answer"]
    book = give(give(book, "7002", 2), "7001", 1)
    assert "changed_answer" not in all_flags(book, row_of(book, "7002"))
    assert points(book)["7001"] == 1 and points(book.with_attempt(book.rows[1]))["7002"] == 1
    assert "still counts" in added(book, tmp_path / "moodle.zip").notes[0]


def test_shares_cover_the_class_once_and_do_not_move(book, tmp_path):
    def owners(share, of):
        return {row.owner.id for row in share.rows(of.register)}

    assert groups(book.register) == ["Lab A", "Lab B"]
    assert owners(Share(groups=("Lab B",)), book) == {"7002", "7004"}
    for first in (book, book.with_class_list(None)):
        later = added(first, download(tmp_path / "late.zip", s4=work("7004"))).book
        halves = [owners(Share(slice=k, slices=2), later) for k in (1, 2)]
        assert sorted([*halves[0], *halves[1]]) == sorted(owners(Share(), later))
        assert abs(len(halves[0]) - len(halves[1])) <= 1
        assert owners(Share(slice=1, slices=2), first) <= halves[0]


def test_pseudonyms_last_and_their_order_is_not_the_lists(book):
    names = [pseudonym(LAB, row) for row in book.rows]
    assert [pseudonym(replace(LAB, title="Lab one"), row) for row in book.rows] == names
    rows = Register((), ClassList(tuple(Student(str(k)) for k in range(120)))).rows
    assert len({pseudonym(LAB, row) for row in rows}) == 120
    order = [int(row.owner.id) for row in by_pseudonym(LAB, rows)]
    assert 40 < sum(a < b for a, b in pairwise(order)) < 80


def test_statistics_count_each_student_once_and_only_what_is_settled(book, tmp_path):
    later = download(tmp_path / "late.zip", s3=work("7003", half="3"), s4=work("7004", "", "14"))
    book = give(give(added(book, later).book, "7001", 2), "7002", 1)
    foreseen = answer_is(3.5, mistakes=[{"value": 3, "why": "You *rounded* down."}])
    found = statistics(marked_again(book, corrected(half=foreseen)).book)
    essay, half = found.tasks[ESSAY], found.tasks[HALF]
    assert (essay.spread.points, essay.spread.unmarked, essay.unanswered) == ((0, 1, 2), 1, 1)
    assert (essay.spread.mean, essay.spread.deviation) == (1, pytest.approx((2 / 3) ** 0.5))
    assert (half.spread.mean, half.spread.full, half.spread.zero) == (0.25, 1, 3)
    assert (half.slips[0].text, len(half.slips[0].keys)) == ("You rounded down.", 2)
    assert found.total.points == (6, 7, 9) and statistics(Markbook(LAB)).total.mean is None


def test_the_commonest_wrong_option_comes_first(tmp_path):
    book = marking(tmp_path, **{f"s{k}": work(f"700{k}", half=x) for k, x in enumerate("1233", 1)})
    choice = {"checks": [{"check": "choice", "options": ["3.5", "3", "14"], "value": 1}]}
    slips = statistics(marked_again(book, corrected(half=choice)).book).tasks[HALF].slips
    assert [(x.text, len(x.keys)) for x in slips] == [("option 3: 14", 2), ("option 2: 3", 1)]


def test_a_file_that_is_set_aside_is_not_left_to_mark(book):
    assert "3 texts to mark" in summed_up(book)
    book = book.with_owner(book.rows[0], "")
    assert [book.to_mark(row) for row in book.rows[:3]] == [[], [ESSAY], [ESSAY]]
    assert "2 texts to mark" in summed_up(book)
    assert f"mean {(book.total(book.rows[1]) + book.total(book.rows[2])) / 2:.3g} " in summed_up(
        book
    )


def test_points_for_an_earlier_attempt_reach_the_later_one_at_once(book, tmp_path):
    book = added(book, download(tmp_path / "late.zip", s1=work("7001", half="7/2"))).book
    assert points(book)["7001"] is None
    [earlier] = book.earlier_attempts(row_of(book, "7001"))
    assert points(book.giving(earlier, ESSAY, Given(2)))["7001"] == 2
