"""Slips that a marker makes late in the day lose nobody's points."""

from dataclasses import replace

import pytest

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
