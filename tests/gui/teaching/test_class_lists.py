"""Opening a class list, and handing out to it."""

import json
import zipfile

import openpyxl
import pytest
from PySide6.QtCore import Qt

from tests import course_sites as sites
from tests.project.lessons.helpers import lab_file

CLASS = sites.people()


@pytest.fixture
def teacher(sit_down, tmp_path):
    (tmp_path / "lab.nnsim").write_text(json.dumps(lab_file()))
    me = sit_down(tmp_path / "lab.nnsim")
    me.pick("Lessons", "Hand out")
    return me


def open_list(me, path):
    me.click("open_class_list")
    me.reply(path)


def ids(me):
    return me.find("student_ids").toPlainText().split()[1:]


def message(me):
    me.rest()
    return me.find("hand_out_message").text()


def test_the_preview_shows_names_and_its_columns_can_be_changed(teacher, tmp_path):
    open_list(teacher, sites.canvas_gradebook(tmp_path / "class.csv", CLASS))
    table = teacher.find("class_list_table")
    assert table.isVisible() and teacher.cells(table)[2][:3] == ["Family2, Given2", "50002", "7002"]
    rows = [table.model().headerData(k, Qt.Orientation.Vertical) for k in range(6)]
    assert rows == ["2 left out", "3", "4", "5", "6", "7 left out"]
    assert "line 7 (Canvas's test student)" in teacher.find("class_list_note").text()
    chosen = [teacher.find(f"{x}_column").currentText() for x in ("id", "name", "email")]
    assert chosen == ["SIS User ID", "Student", "SIS Login ID"]
    assert ids(teacher) == [x.id for x in CLASS]

    teacher.choose("id_column", "Student")
    assert "twice" in message(teacher) and not ids(teacher)
    teacher.click("save_copies")
    assert "twice" in message(teacher)

    teacher.choose("id_column", "SIS Login")
    (out := tmp_path / "out").mkdir()
    teacher.click("save_copies")
    teacher.reply(out)
    assert "Saved 4 files" in message(teacher)
    assert sorted(path.stem.split(" - ")[1] for path in out.iterdir()) == [x.email for x in CLASS]
    teacher.click("zip_copies")
    assert "grading worksheet" in message(teacher)
    teacher.answer("Close")


def test_a_zip_for_moodle_has_those_who_are_in_the_box(teacher, tmp_path):
    def zipped(name):
        teacher.click("zip_copies")
        teacher.reply(tmp_path / name)
        assert "Saved" in message(teacher)
        with zipfile.ZipFile(tmp_path / f"{name}.zip") as archive:
            return [sites.moodle_takes(member, CLASS)[0] for member in archive.namelist()]

    open_list(teacher, sites.moodle_worksheet(tmp_path / "class.csv", CLASS))
    assert zipped("all") == CLASS
    teacher.click(teacher.find("student_ids").viewport())
    teacher.press("Ctrl+A")
    teacher.type(CLASS[3].email)
    assert zipped("late") == CLASS[3:]
    teacher.click(teacher.find("student_ids").viewport())
    teacher.type("x")
    teacher.click("zip_copies")
    assert "is not in the worksheet" in message(teacher)
    teacher.answer("Close")


def test_a_workbooks_sheet_and_a_doubtful_column_are_chosen(teacher, tmp_path):
    book = openpyxl.Workbook()
    for row in ("Nimi", "Tunnus", "Koodi"), ("Ann", 7001, 5551), ("Bob", 7002, 5552):
        book.active.append(row)
    book.create_sheet("Friday").append([8001])
    book.create_sheet("Empty")
    book.save(tmp_path / "class.xlsx")
    open_list(teacher, tmp_path / "class.xlsx")
    assert "Choose the id column" in message(teacher)
    teacher.choose("id_column", "Tunnus")
    assert ids(teacher) == ["7001", "7002"]
    teacher.choose("list_sheet", "Friday")
    assert ids(teacher) == ["8001"]
    teacher.choose("list_sheet", "Empty")
    assert (teacher.find("list_sheet").currentText(), ids(teacher)) == ("Friday", ["8001"])
    (tmp_path / "photo.csv").write_bytes(b"\x89PNG")
    open_list(teacher, tmp_path / "photo.csv")
    assert "no kind of table" in message(teacher) and ids(teacher) == ["8001"]
    teacher.answer("Close")


def test_marking_uses_a_list_at_once_and_follows_its_preview(teacher, tmp_path):
    teacher.answer("Close")
    teacher.pick("Lessons", "Mark handed")
    teacher.click("mark_roster")
    teacher.reply(sites.canvas_gradebook(tmp_path / "class.csv", CLASS))
    teacher.rest()
    desk = teacher.find("marks").desk
    assert [row.owner.id for row in desk.rows] == [x.id for x in CLASS]
    teacher.choose("id_column", "ID")
    teacher.rest()
    assert [row.owner.id for row in desk.rows] == [x.canvas_id for x in CLASS]
    teacher.click("close_class_list")


def test_the_zip_is_named_for_the_lab_and_offered_beside_the_list(teacher, tmp_path):
    (downloads := tmp_path / "downloads").mkdir()
    open_list(teacher, sites.moodle_worksheet(downloads / "class.csv", CLASS))
    teacher.click("zip_copies")
    title = lab_file()["lesson"]["title"]
    assert teacher.dialog.selectedFiles() == [(downloads / f"{title} copies.zip").as_posix()]
    teacher.press("Esc")
    teacher.answer("Close")
