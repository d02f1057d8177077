"""Marking is saved, shared and recovered, and nothing that a marker typed is lost."""

import csv
import shutil
from dataclasses import replace
from threading import Event

import pytest

from nnsim.gui.base import drafts
from nnsim.gui.teaching.marking.document import intake
from nnsim.project.atomic import digest
from nnsim.teaching.marking.document.saving import read_marking, write_marking
from tests import course_sites as sites
from tests.course_sites import write_zip
from tests.teaching.markbook import handed_in
from tests.teaching.markbook.handed_in import PEOPLE, answer_is, corrected_file, give, points, work

from .marker import ESSAY, HALF, TOTAL, Marker


def left_behind(tmp_path):
    return list((tmp_path / "home" / drafts.MARKINGS.folder).glob("*"))


def test_saving_takes_a_half_typed_cell_and_the_title_says_what_is_unsaved(me, saved):
    assert me.marks.windowTitle() == "lab.nnmarks – Marks: Lab 1"
    me.go_to(0)
    me.type("1")
    assert me.marks.windowTitle().startswith("lab.nnmarks •")
    me.wait_for_autosave()
    assert left_behind(me.folder)
    me.press("Ctrl+S")
    me.come_back()
    assert points(read_marking(saved))["7001"] == 1
    assert "•" not in me.marks.windowTitle() and not left_behind(me.folder)


@pytest.mark.parametrize("way", ["Lessons", "File", "drop", "recent"])
def test_saved_marking_opens_without_its_lab_and_only_once(me, saved, way):
    for closes in (True, False):
        if closes:
            me.press("Ctrl+W")
            assert me.marks is None
        if way == "drop":
            me.drop(saved)
        elif way == "recent":
            me.pick("File", "Open recent", saved.name)
        else:
            me.pick(way, "Open saved" if way == "Lessons" else "Open…")
            me.reply(saved)
        me.come_back()
        assert len(me.window.files.markings.windows) == 1
    assert me.column(TOTAL) == ["7", "6", "7", "", ""] and me.session.lesson is None


def test_a_damaged_file_is_refused_by_name(sit_down, saved):
    saved.write_bytes(saved.read_bytes()[:500])
    me = sit_down(saved, Marker)
    assert saved.name in me.read() and me.marks is None


@pytest.mark.parametrize(("answer", "kept"), [("Save", 2), ("Discard", None)])
def test_closing_the_main_window_asks_about_the_marking(me, saved, answer, kept):
    me.go_to(0)
    me.points("2")
    me.wait_for_autosave()
    me.window.close()
    me.answer("Cancel")
    assert me.window.isVisible() and me.column(ESSAY)[0] == "2"
    me.window.close()
    me.click(next(x for x in me.dialog.buttons() if answer in x.text()))
    me.qtbot.waitUntil(me.window.isHidden)
    assert points(read_marking(saved))["7001"] == kept and not left_behind(me.folder)


def test_what_another_marker_saved_meanwhile_is_merged_and_not_overwritten(me, saved):
    write_marking(give(give(read_marking(saved), "7001", 0, "Bob"), "7002", 1, "Bob"), saved)
    theirs = saved.read_bytes()
    me.go_to(0)
    me.points("2")
    me.press("Ctrl+S")
    me.come_back()
    me.answer("Cancel")
    assert saved.read_bytes() == theirs and "•" in me.marks.windowTitle()
    me.press("Ctrl+S")
    me.come_back()
    me.answer("Merge and save")
    assert me.column(ESSAY)[:3] == ["0 ≠ 2", "1", "?"] and "•" not in me.marks.windowTitle()
    assert handed_in.mark_of(read_marking(saved), "7001").values == {0, 2}


def test_marking_that_cannot_be_saved_stays_open_and_goes_elsewhere(sit_down, saved, tmp_path):
    (share := tmp_path / "share").mkdir()
    me = sit_down(shutil.copy(saved, share), Marker)
    me.go_to(0)
    me.points("2")
    shutil.rmtree(share)
    me.press("Ctrl+W")
    me.answer("Save")
    me.answer("Save elsewhere…")
    me.reply(tmp_path / "mine")
    assert me.marks is None and points(read_marking(tmp_path / "mine.nnmarks"))["7001"] == 2


@pytest.fixture
def slow(monkeypatch):
    """Adding files goes on until this is set."""
    over, added = Event(), intake.added

    def slowly(book, place, progress, besides):
        while not over.wait(0.01):
            progress(0.5)
        return added(book, place, progress, besides)

    monkeypatch.setattr(intake, "added", slowly)
    yield over
    over.set()


def test_points_typed_during_long_work_stay_and_are_not_cut_short(me, slow):
    me.waits = False
    me.give("mark_zip", sites.moodle_zip(me.folder / "late.zip", {PEOPLE[3]: work("7004")}))
    me.go_to(0)
    me.points("2")
    me.type("1")
    slow.set()
    me.rest()
    me.type(".5")
    me.press("Return")
    me.qtbot.waitUntil(lambda: me.column(ESSAY) == ["2", "1.5", "?", "?", ""])
    assert me.grid.currentIndex().row() == 2


def test_long_work_can_be_stopped(me, slow):
    me.waits = False
    me.give("mark_zip", sites.moodle_zip(me.folder / "late.zip", {PEOPLE[3]: work("7004")}))
    assert not me.find("mark_zip").isEnabled()
    me.click("marks_summary_stop")
    assert me.summary == "Stopped." and me.find("mark_zip").isEnabled()
    assert me.column(ESSAY)[3] == ""


@pytest.mark.parametrize("where", ["A corrected lab", "The lab that is open"])
def test_typed_points_and_overrulings_outlast_a_corrected_lab(me, where):
    me.go_to(0)
    me.points("1.5")
    me.go_to(2, HALF)
    me.points("0.5")
    me.reply("No working")
    (path := me.folder / "corrected.nnsim").write_text(corrected_file(half=answer_is(3)))
    if "open" in where:
        me.drop(path)
    me.find("mark_against").menu().popup(me.marks.pos())
    me.pick(where)
    if "open" not in where:
        me.reply(path)
    assert (me.column(ESSAY)[0], me.column(HALF)[:3]) == ("1.5", ["0", "1", "0.5*"])
    me.menu("Edit", "Undo")
    assert me.column(HALF)[:3] == ["1", "0", "0.5*"]


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_a_saved_table_is_loaded_again(me, name):
    me.go_to(0)
    me.points("1.5")
    me.give("save_marks", me.folder / name)
    me.press("Ctrl+W")
    me.answer("Discard")
    me.drop(me.folder / "lab.nnmarks")
    me.come_back()
    assert me.column(ESSAY)[0] == "?"
    me.drop_on_marks(me.folder / name)
    me.answer("A table of marks")
    assert me.column(ESSAY)[0] == "1.5"


def test_a_class_is_split_by_group_and_no_markers_file_is_replaced(me):
    def split():
        me.click("split_marks")
        me.choose("split_by", "by group")
        me.fill("marker_1", "Ann")
        me.click("save_shares")
        assert "a name" in me.find("split_problem").text()
        me.fill("marker_2", "Bob")
        me.click("save_shares")
        me.reply(me.folder)

    split()
    bobs = read_marking(path := me.folder / "Lab 1 - Bob.nnmarks")
    assert (bobs.marker, bobs.share.groups) == ("Bob", ("Lab B",))
    assert me.find("marks_step_3").text() == "3 to mark, 2 yours"
    me.choose("marks_filter", "My share")
    assert me.column(0) == ["7001", "7003", "7005"]
    write_marking(give(bobs, "7002", 1, "Bob"), path)
    split()
    assert "there already" in me.find("split_problem").text()
    me.answer("Cancel")
    me.drop_on_marks(path)
    me.choose("marks_filter", "Everyone")
    assert me.column(ESSAY)[1] == "1"


@pytest.mark.parametrize(
    ("button", "name"),
    [("save_reports", "moodle.zip"), ("save_gradebook", "list.csv"), ("save_marks", "list.csv")],
)
def test_nothing_is_written_over_what_the_marking_was_made_from(me, button, name):
    before = (me.folder / name).read_bytes()
    me.click(button)
    if button == "save_gradebook":
        me.click("fill_gradebook")
    me.reply_over(me.folder / name)
    assert "Choose another name" in me.summary and (me.folder / name).read_bytes() == before


def test_the_reports_do_not_replace_another_weeks_hand_ins(me):
    before = write_zip(path := me.folder / "last week.zip", {"other.nnsim": b"{}"}).read_bytes()
    me.click("save_reports")
    me.reply_over(path)
    assert "holds labs" in me.summary and path.read_bytes() == before


def test_a_list_with_no_maximum_is_filled_in_out_of_the_one_that_is_typed(me):
    me.go_to(0)
    me.points("2")
    me.click("save_gradebook")
    me.fill("grade_maximum", "many")
    assert not me.find("fill_gradebook").isEnabled()
    me.fill("grade_maximum", "100")
    assert me.find("grade_outcome").text().startswith("Grades to enter: 1 of 5")
    me.give("fill_gradebook", path := me.folder / "grades.csv")
    assert "7002" in me.read()
    rows = list(csv.reader(path.read_text("utf-8-sig").splitlines()))
    assert [row[-1] for row in rows] == ["Lab 1", "100.00", "", "", "", ""]


def test_opening_a_file_offers_what_a_crash_left_of_it(sit_down, saved):
    draft, book = drafts.MARKINGS.new_draft(), give(read_marking(saved), "7001", 2)
    draft.prepare(drafts.Origin(saved, digest(saved)))
    write_marking(book, draft.path)
    draft.release()
    me = sit_down(saved, Marker)
    me.answer("Recover")
    assert me.column(ESSAY)[0] == "2" and not me.find("recovery").isVisible()
    me.press("Ctrl+S")
    me.come_back()
    assert points(read_marking(saved))["7001"] == 2 and not left_behind(me.folder)


def test_a_shared_file_does_not_lend_its_last_markers_name_to_the_next(me, saved):
    me.click("marker_name")
    me.reply("Ann")
    me.press("Ctrl+S")
    me.come_back()
    me.press("Ctrl+W")
    write_marking(replace(read_marking(saved), marker="Bob"), saved)
    me.drop(saved)
    me.come_back()
    me.answer("Ann")
    me.go_to(0)
    me.points("1")
    assert [x.marker for x in handed_in.mark_of(me.marks.desk.book, "7001").given] == ["Ann"]
