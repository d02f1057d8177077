"""Slips that a marker makes late in the day lose nobody's points."""

from dataclasses import replace

import pytest

from nnsim.gui.base import drafts
from nnsim.teaching.marking.document.saving import read_marking, write_marking
from nnsim.teaching.marking.shares import Share
from tests.teaching.markbook.handed_in import ESSAY, give, points

from .marker import Marker


def overrule_with_no_reason(me):
    me.press("Ctrl+2", *["Ctrl+PgUp"] * ESSAY)
    me.type("0.25")


@pytest.mark.parametrize("window", ["marks", "window"])
def test_closing_asks_about_points_that_still_need_their_reason(me, saved, window):
    overrule_with_no_reason(me)
    me.press("Ctrl+S")
    me.come_back()
    assert "Saved lab.nnmarks." in me.summary and "were not taken. Task 1:" in me.summary
    assert "•" in me.marks.windowTitle()
    getattr(me, window).close()
    assert "were not taken. Task 1:" in me.dialog.text()
    me.answer("Cancel")
    assert me.find("by_task_points").text() == "0.25"
    me.press("Tab")
    me.type("Guessed.")
    me.press("Ctrl+W")
    me.answer("Save")
    me.qtbot.waitUntil(lambda: me.marks is None)
    assert points(read_marking(saved), 0)["7001"] == 0.25


def test_points_that_are_refused_in_a_cell_are_left_out_only_on_request(me, saved):
    me.go_to(0)
    me.points("1")
    me.type("9")
    me.marks.close()
    assert "not 9" in me.dialog.text()
    me.answer("Leave them out")
    me.answer("Save")
    me.qtbot.waitUntil(lambda: me.marks is None)
    assert points(read_marking(saved)) == {"7001": 1, "7002": None, "7003": None}


def test_points_typed_after_a_click_on_a_button_are_given(me):
    me.press("Ctrl+2")
    me.type("0.5")
    me.click("save_marking")
    me.come_back()
    me.type("1")
    me.press("Return")
    me.tick("hide_names")
    me.type("2")
    me.press("Return")
    assert points(me.marks.desk.book) == {"7001": 1, "7002": 2, "7003": None}


@pytest.mark.parametrize(("answer", "theirs"), [("Merge and save", 2), ("Replace", None)])
def test_saving_over_a_colleagues_marks_offers_to_merge_them(me, saved, answer, theirs):
    write_marking(give(read_marking(saved), "7002", 2, "Bob"), path := me.folder / "bob.nnmarks")
    me.go_to(0)
    me.points("1")
    me.press("Ctrl+Shift+S")
    me.reply_over(path)
    me.qtbot.waitUntil(lambda: me.dialog is not None)
    me.answer(answer)
    me.come_back()
    assert points(read_marking(path)) == {"7001": 1, "7002": theirs, "7003": None}


def test_undo_does_not_take_a_colleagues_marks_out_of_a_shared_file(me, saved):
    write_marking(give(read_marking(saved), "7002", 2, "Bob"), saved)
    me.go_to(0)
    me.points("1")
    me.press("Ctrl+S")
    me.qtbot.waitUntil(lambda: me.dialog is not None)
    me.answer("Merge and save")
    me.come_back()
    me.press("Ctrl+Z", "Ctrl+S")
    me.come_back()
    assert points(read_marking(saved)) == {"7001": 1, "7002": 2, "7003": None}


def test_a_marker_of_a_later_group_starts_at_an_essay(sit_down, saved):
    write_marking(replace(read_marking(saved), share=Share(groups=("Lab B",))), saved)
    me = sit_down(saved, Marker)
    me.press("Ctrl+2")
    me.type("1")
    me.press("Return")
    assert points(me.marks.desk.book)["7002"] == 1


def test_a_lecturer_who_marks_nothing_gives_every_share_away(me):
    me.click("split_marks")
    me.choose("split_by", "by group")
    me.tick("split_mine")
    me.fill("marker_1", "Ann")
    me.fill("marker_2", "Bob")
    me.press("Return")
    me.reply(me.folder)
    files = [read_marking(me.folder / f"Lab 1 - {name}.nnmarks") for name in ("Ann", "Bob")]
    assert [x.share.groups for x in files] == [("Lab A",), ("Lab B",)]
    assert (me.marks.desk.marker, me.marks.desk.book.share) == ("", Share())


def merge_a_second_opinion(me, saved):
    book = read_marking(saved)
    write_marking(
        give(give(book, "7001", 2, "Bob"), "7002", 2, "Bob"), bob := me.folder / "b.nnmarks"
    )
    me.press("Ctrl+2")
    for _ in range(3):
        me.type("1")
        me.press("Return")
    me.drop_on_marks(bob)


def test_undoing_more_than_one_mark_says_so(me, saved):
    merge_a_second_opinion(me, saved)
    me.press("Ctrl+Z")
    assert me.summary.startswith("That undid a change to 2 marks.")
    me.press("Ctrl+Shift+Z")
    assert me.summary.startswith("That redid a change to 2 marks.")


def test_disputes_are_not_called_marked_and_are_settled_from_their_list(me, saved):
    merge_a_second_opinion(me, saved)
    assert me.find("by_task_progress").text().endswith("2 to settle")
    me.press("Ctrl+4")
    me.type("0")
    me.type(".5")
    me.press("Return")
    me.click("disagreements_1_take")
    assert me.summary.startswith("Settled ")
    settled = points(me.marks.desk.book)
    assert settled["7001"] == 0.5 and settled["7002"] in (1, 2)


def test_one_stray_click_does_not_delete_recovered_marks(sit_down, saved):
    draft = drafts.MARKINGS.new_draft()
    draft.prepare(drafts.Origin())
    write_marking(give(read_marking(saved), "7001", 1), draft.path)
    draft.release()
    me = sit_down(None, Marker)
    for answer, is_kept in (("Cancel", True), ("Discard", False)):
        me.click(me.find("recovery").buttons["Discard"])
        me.answer(answer)
        assert draft.path.exists() == is_kept


def test_a_split_by_task_deals_out_a_task_that_could_not_be_marked_automatically(sit_down, saved):
    book = read_marking(saved)
    first, *rest = book.register.submissions
    first = replace(first, grades=(first.grades[0]._replace(share=None), *first.grades[1:]))
    write_marking(book.with_register(replace(book.register, submissions=(first, *rest))), saved)
    me = sit_down(saved, Marker)
    me.click("split_marks")
    me.choose("split_by", "by task")
    assert me.find("share_1").text().startswith("Task 1")
