"""Filling in the teacher's own export."""

import csv
import io
import json
from zipfile import ZipFile

import openpyxl
import pytest

from nnsim import NnsimError
from nnsim.cli import main
from nnsim.teaching.class_lists.reading import parse_class_list, read_class_list
from nnsim.teaching.marking.document.merging import merged
from nnsim.teaching.marking.markbook import Given, Markbook
from nnsim.teaching.returning.grade_columns import grade_columns
from nnsim.teaching.returning.gradebook import fill
from tests import course_sites as sites
from tests.course_sites import canvas_path, moodle_path
from tests.project.lessons.helpers import lab_file

from .handed_in import LAB, register, work

A, B, C, D = PEOPLE = sites.people()
WORKSHEET = (
    'Identifier,"Full name","Email address",Status,Grade,"Maximum Grade","Grade can be changed",'
    '"Last modified (submission)","Online text","Last modified (grade)","Feedback comments"\n'
    '"Participant 88001","Given1 Famíly1",s1@example.edu,"Submitted for grading",{},100.00,Yes,'
    '"Monday, 6 May 2030, 1:00 PM","<p>Two,\n""long""  lines</p>",-,\n'
    '"Participant 88002","Given2 Family2",s2@example.edu,"No submission",,100.00,Yes,-,,-, x \n'
)
GERMAN = (
    "ID,Vollständiger Name,E-Mail-Adresse,Status,Bewertung,Bestwertung,Bewertung kann geändert "
    "werden,Zuletzt geändert (Abgabe),Zuletzt geändert (Bewertung),Feedback als Kommentar\n"
    'Teilnehmer/in88001,Given1 Famíly1,s1@example.edu,Zur Bewertung abgegeben,{},"20,00",Ja,-,-,\n'
    'Teilnehmer/in88002,Given2 Family2,s2@example.edu,Keine Abgabe,,"20,00",Ja,-,-,\n'
)
CANVAS = (
    "Student;ID;SIS User ID;SIS Login ID;Section;Notes;Lab 1 (771);Current Score (2030)\n"
    ";;;;;;Manual Posting;\n"
    "    Points Possible;;;;;;15,00;(read only)\n"
    "Famíly1, Given1;50001;7001;s1@example.edu;NN;;{};0,00\n"
    "Family2, Given2;50002;7002;s2@example.edu;NN;;3,00;20,00\n"
    "Student, Test;59999;;0f3c9a7be1;NN;;;"
)
MOODLE_GRADEBOOK = (
    '"First name","Last name","ID number","Email address","Assignment: Lab 1 (Real)",'
    '"Assignment: Lab 1 (Percentage)","Course total (Real)","Last downloaded from this course"\n'
    "Given1,Famíly1,7001,s1@example.edu,{},-,-,1900000000\n"
    "Given2,Family2,7002,s2@example.edu,-,-,-,1900000000\n"
)


def marked(folder, class_list, handed_in=None, points=0.5, comment=""):
    """Each text gets `points`, so that a file has 7.5 of 9."""
    book = Markbook(LAB, register(folder, handed_in or {"a.nnsim": work(A.email)}, class_list))
    for row in (row for row in book.rows if row.submission.grades and points is not None):
        book = book.giving(row, 3, Given(points, comment))
    return book


def filled(folder, text, encoding="utf-8", **options):
    return fill(marked(folder, parse_class_list("class.csv", text.encode(encoding))), **options)


def cells(result, column):
    return [row[column] for row in csv.DictReader(io.StringIO(result.content.decode("utf-8-sig")))]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "before", "after"),
    [
        (WORKSHEET, "", "83.33"),
        (WORKSHEET, '""', '"83.33"'),
        ("sep=,\nLab 1, spring\n\n" + WORKSHEET, "", "83.33"),
        (GERMAN, "", '"16,67"'),
        (CANVAS, "", "12,50"),
        (MOODLE_GRADEBOOK, "-", "7.50"),
    ],
    ids=["worksheet", "quoted", "titled", "german", "canvas", "moodle gradebook"],
)
def test_only_the_grade_changes_and_it_is_scaled(tmp_path, text, before, after, end, encoding):
    text = text.replace("\n", end)
    result = filled(tmp_path, text.format(before), encoding)
    assert result.content == text.format(after).encode(encoding)
    assert (result.entered, result.replaced) == (1, [])
    assert [why for _, why in result.left] == ["nothing was handed in"]


def test_a_grade_that_is_replaced_is_named(tmp_path):
    result = filled(tmp_path, WORKSHEET.format("40.00"))
    assert "Replaced for Given1 Famíly1 (s1@example.edu): 40.00 by 83.33." in result.lines()
    same = filled(tmp_path, CANVAS.format("12,5"))
    assert (same.replaced, same.content.decode()) == ([], CANVAS.format("12,5"))


@pytest.mark.parametrize(
    ("text", "why"),
    [
        (CANVAS.format("EX"), "excused"),
        (CANVAS.format("N/A"), "not assigned"),
        (WORKSHEET.format("").replace("Yes", "No"), "cannot be changed"),
    ],
    ids=["excused", "not assigned", "locked"],
)
def test_a_cell_that_the_site_has_closed_stays(tmp_path, text, why):
    result = filled(tmp_path, text)
    assert result.content == text.encode() and why in result.left[0][1]


def test_nobody_gets_a_silent_zero(tmp_path):
    good, unmarked, disputed, wrong, damaged, no_id, twice, absent = class_ = sites.people(8)
    handed_in = {canvas_path(x): work(x.id) for x in (good, unmarked, disputed, twice)} | {
        canvas_path(wrong): work(absent.id),
        canvas_path(damaged): b"{",
        canvas_path(no_id): work(""),
        canvas_path(twice, "other.nnsim"): work(twice.id, "Other."),
    }
    roll = read_class_list(sites.canvas_gradebook(tmp_path / "class.csv", class_))
    book = marked(tmp_path, roll, handed_in, None)
    rows = {row.sender.id: row for row in book.rows if row.sender}
    other = book.giving(rows[disputed.id], 3, Given(1, marker="b"))
    for x in (good, disputed, wrong):
        book = book.giving(rows[x.id], 3, Given(2, marker="a"))
    result = fill(book := merged(book, other).book)
    assert cells(result, "Lab 1 (771)") == ["10.00", "10.00", *[""] * 8]
    reasons = "to be marked", "disagree", "another student's id", "cannot be read", "no id"
    for (student, why), x, reason in zip(
        result.left, class_[1:], (*reasons, "which of their files", "nothing"), strict=True
    ):
        assert student.id == x.id and reason in why
    settled = fill(book.with_owner(rows[wrong.id], wrong.id))
    assert cells(settled, "Lab 1 (771)")[4] == "10.00"
    assert [(x.id, why) for x, why in settled.flagged] == [(wrong.id, "wrong sender")]


def test_an_unsettled_file_holds_back_its_sender_and_not_its_ids_student(tmp_path):
    handed_in = {moodle_path(x): work(x.email) for x in (A, B)}
    handed_in[moodle_path(A, "other.nnsim")] = work(B.email, "Other.", copy="own")
    roll = read_class_list(sites.moodle_worksheet(tmp_path / "class.csv", [A, B]))
    book = marked(tmp_path, roll, handed_in)
    assert cells(fill(book), "Grade") == ["", "8.33"]
    assert cells(fill(book.with_owner(book.rows[2], "")), "Grade") == ["8.33", "8.33"]


def test_of_several_assignments_one_must_be_named(tmp_path):
    columns = ("Lab 1 (771)", "10.00"), ("Lab 2 (772)", "18.00"), ("Survey (773)", "0.00")
    roll = read_class_list(sites.canvas_gradebook(tmp_path / "class.csv", [A], columns))
    book = marked(tmp_path, roll)
    assert grade_columns(roll) == [heading for heading, _ in columns]
    for name in ("Lab 2 (772)", " lab 2", "772"):
        result = fill(book, name)
        assert (cells(result, "Lab 1 (771)")[1], cells(result, "Lab 2 (772)")[1]) == ("", "15.00")
    for name in (None, "Lab 3", "Current Score", "ID"):
        with pytest.raises(NnsimError, match=r'one of: "Lab 1 \(771\)", "Lab 2 \(772\)"'):
            fill(book, name)
    with pytest.raises(NnsimError, match="worth 0 points"):
        fill(book, "Survey")
    with pytest.raises(NnsimError, match="out of 18"):
        fill(book, "Lab 2", maximum=20)


def test_moodles_gradebook_states_no_maximum(tmp_path):
    text = MOODLE_GRADEBOOK.format("-")
    assert "does not say what this column is out of" in filled(tmp_path, text).notes[0]
    result = filled(tmp_path, text, column="Lab 1", maximum=100)
    assert (result.content.decode(), result.notes) == (MOODLE_GRADEBOOK.format("83.33"), [])
    for name in ("Course total (Real)", "Assignment: Lab 1 (Percentage)", "ID number"):
        with pytest.raises(NnsimError, match="does not take grades"):
            filled(tmp_path, text, column=name)


@pytest.mark.parametrize("text", [CANVAS, WORKSHEET], ids=["canvas", "moodle"])
def test_a_maximum_that_is_no_number_is_refused(tmp_path, text):
    with pytest.raises(NnsimError, match="number"):
        filled(tmp_path, text.format("").replace("15,00", "#REF!").replace("100.00", "#REF!", 1))


def test_a_scale_is_refused(tmp_path):
    text = WORKSHEET.format("").replace("Maximum Grade", "Scale").replace("100.00", '"Fail\nPass"')
    with pytest.raises(NnsimError, match="on a scale"):
        filled(tmp_path, text)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("s1@example.edu\ns2@example.edu", "s1@example.edu,7.50\ns2@example.edu,"),
        (
            "Name;E-Mail\r\nAnn;s1@example.edu\r\n",
            "Name;E-Mail;Lab 1\r\nAnn;s1@example.edu;7,50\r\n",
        ),
        ('"email","x"\n"s1@example.edu"\n', '"email","x","Lab 1"\n"s1@example.edu",,"7.50"\n'),
        ("email,Grade\ns1@example.edu,\n", "email,Grade\ns1@example.edu,7.50\n"),
        ("email,Grade\ns1@example.edu,2\n", "email,Grade,Lab 1\ns1@example.edu,2,7.50\n"),
        ("email,Lab 1\ns1@example.edu,2\n", "email,Lab 1\ns1@example.edu,7.50\n"),
        (
            "Student,ID,SIS Login ID,Section\nPoints Possible,,,\nAnn,50001,s1@example.edu,NN\n",
            "Student,ID,SIS Login ID,Section,Lab 1\nPoints Possible,,,,9.00\n"
            "Ann,50001,s1@example.edu,NN,7.50\n",
        ),
    ],
)
def test_a_list_with_no_column_for_the_lab_gains_one(tmp_path, before, after):
    assert filled(tmp_path, before).content.decode() == after


def test_a_list_whose_cells_cannot_be_told_apart_is_refused(tmp_path):
    with pytest.raises(NnsimError, match="line 2 is written in a way"):
        filled(tmp_path, "'name','email'\n'Lee, Ann','s1@example.edu'\n")


def test_a_workbook_comes_out_as_csv(tmp_path):
    book, essay = openpyxl.Workbook(), "word " * 400 + "end"
    book.active.append(["id", "email", "essay", "remark"])
    book.active.append([7001, A.email, essay, "@SUM(1)"])
    book.save(tmp_path / "class.xlsx")
    result = fill(marked(tmp_path, read_class_list(tmp_path / "class.xlsx")))
    found = [cells(result, x) for x in ("id", "essay", "remark", "Lab 1")]
    assert found == [["7001"], [essay], ["'@SUM(1)"], ["7.50"]]


def test_a_workbook_whose_sheet_has_lost_its_name_is_filled_in_too(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["id", "email"])
    book.active.append([7001, A.email])
    book.save(whole := io.BytesIO())
    with ZipFile(whole) as old, ZipFile(path := tmp_path / "class.xlsx", "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b'<sheet name="Sheet"', b"<sheet"))
    assert cells(fill(marked(tmp_path, read_class_list(path))), "Lab 1") == ["7.50"]


def test_comments_go_to_moodle_as_text_if_asked_and_replace_none(tmp_path):
    roll = parse_class_list("class.csv", WORKSHEET.format("").encode())
    handed_in = {moodle_path(x): work(x.email) for x in (A, B)}
    book = marked(tmp_path, roll, handed_in, comment="<b>z</b> <=0,\nsee;@A1")
    assert cells(fill(book), "Feedback comments") == ["", " x "]
    assert cells(fill(book, comments=True), "Feedback comments") == [
        "<p>Task 4: &lt;b&gt;z&lt;/b&gt; &lt;&#61;0,<br>see;&#64;A1</p>",
        " x ",
    ]


def test_by_command(tmp_path, capsys):
    paths = [tmp_path / name for name in ("lab.nnsim", "in.zip", "class.csv", "out.csv")]
    lab = lab_file()
    lab["lesson"]["parts"][0]["tasks"][3]["points"] = 0
    paths[0].write_text(json.dumps(lab))
    sites.moodle_zip(paths[1], {A: work(A.id)})
    paths[2].write_bytes(MOODLE_GRADEBOOK.format("-").encode())
    command = ["mark", *map(str, paths[:2]), f"--students={paths[2]}", f"--gradebook={paths[3]}"]
    assert main([*command, "--comments"]) != 0 and not paths[3].exists()
    assert main([*command, "--out-of", "50"]) == 0
    assert paths[3].read_bytes().decode() == MOODLE_GRADEBOOK.format("50.00")
    assert "No grade entered for Given2 Family2 (7002)" in capsys.readouterr().out


def test_there_must_be_a_list(tmp_path):
    with pytest.raises(NnsimError, match="no class list"):
        fill(marked(tmp_path, None))
