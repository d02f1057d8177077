"""From each system's class list to its gradebook, with two markers and a kill in the middle."""

import csv
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from nnsim.project.file.reader import parse_work
from nnsim.project.file.writer import dumps
from nnsim.project.lessons import attempts
from nnsim.project.lessons.work import Work
from tests import course_sites as sites
from tests.project.lessons.helpers import do, lab, solved

from .marker import ESSAY, FLAGS, TOTAL, Marker

PEOPLE = sites.people(6)  # the last two share a name
ESSAYS = ["A line parts them.", "Errors shrink.", "It is convex.", "No idea.", "By luck."]


class Moodle:
    column = "Grade"

    def export(self, folder):
        return sites.moodle_worksheet(folder / "export.csv", PEOPLE, maximum="18.00")

    def hand_out(self, me):
        me.click("zip_copies")
        me.reply(path := me.folder / "copies.zip")
        me.come_back()
        with zipfile.ZipFile(path) as zipped:
            return {sites.moodle_takes(x, PEOPLE)[0]: zipped.read(x) for x in zipped.namelist()}

    def download(self, path, files, late=()):
        return sites.moodle_zip(path, files)

    def choose_column(self, me):
        assert me.find("grade_column").currentText() == "Grade"

    def grades(self, rows):
        by_number = {row["Identifier"].split()[-1]: row[self.column] for row in rows}
        return [by_number[x.participant] for x in PEOPLE]

    def recipient(self, name):
        return sites.moodle_takes(name, PEOPLE)[0]


class Canvas:
    column = "Lab 1 (771)"

    def export(self, folder):
        assignments = ("Quiz (770)", "5.00"), (self.column, "18.00")
        return sites.canvas_gradebook(folder / "export.csv", PEOPLE, assignments)

    def hand_out(self, me):
        (folder := me.folder / "copies").mkdir()
        me.click("save_copies")
        me.reply(folder)
        me.come_back()
        assert len(list(folder.iterdir())) == len(PEOPLE)
        return {x: next(folder.glob(f"*{x.id}*")).read_bytes() for x in PEOPLE}

    def download(self, path, files, late=()):
        return sites.canvas_zip(path, files, late)

    def choose_column(self, me):
        assert not me.find("fill_gradebook").isEnabled()
        me.choose("grade_column", self.column)

    def grades(self, rows):
        return [next(row[self.column] for row in rows if row["ID"] == x.canvas_id) for x in PEOPLE]

    def recipient(self, name):
        number = next(part for part in name.split("_") if part.isdigit())
        return next(x for x in PEOPLE if x.canvas_id == number)


def done(copy, essay):
    """For 7 of the 9 points, and whatever the essay earns."""
    return dumps(do(attempts.go_to(solved(parse_work(copy)), 3), essay)).encode()


def kill_while_marking(path):
    command = [sys.executable, "-m", f"{__package__}.victim", path]
    root = Path(__file__).parents[__package__.count(".") + 1]
    with subprocess.Popen(command, cwd=root, stdout=subprocess.PIPE) as victim:
        try:
            assert victim.stdout.readline().strip() == b"typing"
        finally:
            victim.kill()


def rows_of(path):
    return list(csv.DictReader(path.read_text("utf-8-sig").splitlines()))


@pytest.mark.parametrize("site", [Moodle(), Canvas()], ids=["moodle", "canvas"])
def test_a_class_goes_from_its_list_to_its_gradebook(sit_down, tmp_path, site):
    ann, export = sit_down(who=Marker), site.export(tmp_path)
    exported = export.read_bytes()
    ann.start_from(Work(lab().parts[0].start, lab()))
    ann.pick("Lessons", "Hand out")
    ann.click("open_class_list")
    ann.reply(export)
    copies = site.hand_out(ann)
    ann.answer("Close")
    work = {x: done(copies[x], essay) for x, essay in zip(PEOPLE, ESSAYS, strict=False)}
    late = {PEOPLE[4]: work.pop(PEOPLE[4])}

    # Ann marks what came in time, and asks Bob for a second opinion.
    ann.pick("Lessons", "Mark handed-in")
    ann.give("mark_roster", export)
    ann.give("mark_zip", site.download(tmp_path / "in time.zip", work))
    ann.sort_by(0)
    assert ann.column(TOTAL) == ["7", "7", "7", "7", "", ""]
    assert ann.column(FLAGS) == ["", "", "", "", "missing", "missing"]
    ann.click("split_marks")
    ann.choose("split_by", "not at all")
    ann.fill("marker_1", "Ann")
    ann.fill("marker_2", "Bob")
    ann.click("save_shares")
    ann.reply(tmp_path)
    ann.come_back()
    ann.go_to(1)
    ann.points("1.5")
    ann.go_to(3)
    ann.points("0")
    ann.give("save_marking", tmp_path / "ann")
    ann.window.close()
    assert not ann.window.isVisible()

    # Bob is cut off in the middle of a comment, and gets all of it back.
    kill_while_marking(bobs := tmp_path / "Lab 1 - Bob.nnmarks")
    bob = sit_down(who=Marker)
    assert bobs.name in bob.find("recovery").words.text()
    bob.click(bob.find("recovery").buttons["Recover"])
    bob.come_back()
    bob.sort_by(0)
    assert bob.column(ESSAY)[:4] == ["1", "2", "0.5", "?"]
    bob.go_to(2)
    assert "Say which li" in bob.details
    bob.press("Ctrl+S")
    bob.come_back()
    bob.window.close()

    # Another day, Ann adds late work, merges, settles and returns.
    ann = sit_down(tmp_path / "ann.nnmarks", Marker)
    ann.answer("Ann")  # since Bob was the last to mark on this computer
    assert not ann.find("recovery").isVisible()
    ann.give("mark_zip", site.download(tmp_path / "late.zip", late, late))
    ann.give("merge_marks", bobs)
    ann.sort_by(0)
    assert ann.column(ESSAY) == ["1", "1.5 ≠ 2", "0.5", "0", "?", ""]

    def gradebook(name):
        ann.click("save_gradebook")
        site.choose_column(ann)
        ann.click("fill_gradebook")
        ann.reply(tmp_path / name)
        ann.come_back()
        return ann.read(), site.grades(rows_of(tmp_path / name))

    told, grades = gradebook("early.csv")
    assert grades == ["16.00", "", "15.00", "14.00", "", ""]
    for person, why in ((1, "disagree"), (4, "still to be marked"), (5, "nothing was handed in")):
        ids = PEOPLE[person].id, PEOPLE[person].email
        assert any(why in line and any(x in line for x in ids) for line in told.splitlines())

    ann.go_to(4)
    ann.points("1.25")
    ann.tab("Disagreements (1)")
    ann.click("disagreements_2_take")
    told, grades = gradebook("grades.csv")
    assert grades == ["16.00", "18.00", "15.00", "14.00", "16.50", ""]
    others = [
        [row | {site.column: ""} for row in rows_of(x)] for x in (export, tmp_path / "grades.csv")
    ]
    assert others[0] == others[1] and export.read_bytes() == exported

    ann.give("save_reports", tmp_path / "reports.zip")
    assert "5 reports" in ann.read()
    with zipfile.ZipFile(tmp_path / "reports.zip") as zipped:
        reports = {site.recipient(x): zipped.read(x).decode() for x in zipped.namelist()}
    for person, essay in zip(PEOPLE, ESSAYS, strict=False):
        assert [x for x in ESSAYS if x in reports[person]] == [essay]
    assert [x for x in reports if "Say which li" in reports[x]] == [PEOPLE[2]]
