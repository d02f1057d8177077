import pytest

from nnsim.project.file.writer import write_work
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.document.merging import merged
from nnsim.teaching.marking.markbook import Given

from .classes import ESSAY, all_words, choose, comments, essays, points, words, work


@pytest.fixture
def disputed(tmp_path):
    mine = theirs = essays(tmp_path, 3)
    for row, other in zip(mine.rows, (0.5, 2, 1), strict=True):
        mine = mine.giving(row, ESSAY, Given(2, "Good.", "first"))
        theirs = theirs.giving(row, ESSAY, Given(other, "<i>Thin.</i>", "second"))
    return merged(mine, theirs).book


def test_each_is_shown_with_the_answer_and_both_marks_until_it_is_settled(me, pages, disputed):
    desk = pages("Disagreements (2)", disputed)
    names = "answer_words", "model", "1_title", "1_words", "2_title", "2_words"
    assert [words(me, f"disagreements_{x}") for x in names] == [
        *("Essay 1.", "A line."),
        *("first: 2 points", "Good."),
        *("second: 0.5 points", "<i>Thin.</i>"),
    ]
    me.click("disagreements_2_take")
    assert (points(desk), comments(desk)[0]) == ([0.5, 2, None], "<i>Thin.</i>")
    assert me.find("marks_disagreements").windowTitle() == "Disagreements (1)"
    assert words(me, "disagreements_answer_words") == "Essay 3."
    me.enter("disagreements_points", "1,5")
    assert (points(desk), comments(desk)[2]) == ([0.5, 2, 1.5], "Good.\n<i>Thin.</i>")
    assert words(me, "marks_disagreements_empty").startswith("Nothing is in dispute.")


def test_looking_settles_nothing(me, pages, disputed):
    desk = pages("Disagreements", disputed)
    choose(me, "disagreements_list", 1)
    assert words(me, "disagreements_answer_words") == "Essay 3."
    me.enter("disagreements_points", "")
    me.tab("By task")
    assert words(me, "by_task_standing").startswith("Markers disagree: 2 (first) and 0.5 (second).")
    me.press(*["Return"] * 4)
    assert desk.book is disputed


def test_points_typed_before_choosing_another_settle_the_one_they_were_for(me, pages, disputed):
    desk = pages("Disagreements", disputed)
    me.fill("disagreements_points", "1")
    choose(me, "disagreements_list", 1)
    assert (points(desk), words(me, "disagreements_answer_words")) == ([1, 2, None], "Essay 3.")


def test_whose_a_file_is_can_be_settled_with_names_hidden(me, pages, tmp_path):
    book = essays(tmp_path, 2)
    row = book.rows[0]
    book = merged(book.with_owner(row, "s1", "first"), book.with_owner(row, "", "second")).book
    desk = pages("Disagreements", book)
    assert words(me, "disagreements_1_title") == "first: Name1 (s1)"
    assert words(me, "disagreements_2_title") == "second: nobody"
    desk.hide_names(True)
    me.qtbot.waitUntil(lambda: "Name1" not in all_words(me) and "s1" not in all_words(me))
    me.click("disagreements_1_take")
    assert desk.row(row.key).owner.id == "s1" and words(me, "marks_disagreements_empty")


def test_which_attempt_counts_can_be_settled(me, pages, tmp_path):
    book = essays(tmp_path, 1)
    write_work(work("s1", {ESSAY: "Again."}), tmp_path / "handed in" / "s1 again.nnsim")
    book = added(book, tmp_path / "handed in").book
    one, other = book.rows
    book = merged(book.with_attempt(one, "first"), book.with_attempt(other, "second")).book
    desk = pages("Disagreements", book)
    titles = [words(me, f"disagreements_{k}_title") for k in (1, 2)]
    me.click(f"disagreements_{titles.index('Chosen by first') + 1}_take")
    assert desk.row(one.key).counts and words(me, "marks_disagreements_empty")
