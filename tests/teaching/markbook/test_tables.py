import csv

import openpyxl
import pytest

from nnsim import NnsimError
from nnsim.teaching.marking.document.adding import added, marked_again
from nnsim.teaching.marking.document.merging import with_marks
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.marks_table import write_table

from .handed_in import (
    HALF,
    LAB,
    answer_is,
    corrected,
    folder_of,
    give,
    mark_of,
    marking,
    points,
    work,
)

ESSAYS = {"007": '=1+1; -η is "small",\nsó', "-5": "0.50", "ada": "A line."}
TYPED = {"007": 1.5, "-5": 0, "ada": 2}


@pytest.fixture
def book(tmp_path):
    files = {
        f"wörk {x}.nnsim": work(x, text, "3" if x == "ada" else "3.5") for x, text in ESSAYS.items()
    }
    return added(Markbook(LAB), folder_of(tmp_path / "in", files)).book


def rows_of(book, folder):
    write_table(book, folder / "out.csv")
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as stream:
        return {row["student"].lstrip("'"): row for row in csv.DictReader(stream)}


def saved(path, rows, separator=",", encoding="utf-8", above=()):
    rows = [*above, list(rows[0]), *(list(row.values()) for row in rows)]
    if path.suffix == ".xlsx":
        workbook = openpyxl.Workbook()
        for row in rows:
            workbook.active.append([float(x) if x.replace(".", "").isdigit() else x for x in row])
        workbook.save(path)
    else:
        with path.open("w", encoding=encoding, errors="replace", newline="") as stream:
            csv.writer(stream, delimiter=separator).writerows(rows)
    return path


def load(book, rows, folder, name="marks.csv"):
    return with_marks(book, saved(folder / name, list(rows.values())))


@pytest.mark.parametrize(
    ("name", "separator", "encoding"),
    [
        ("marks.csv", ",", "utf-8-sig"),
        ("marks.csv", ";", "cp1252"),
        ("marks.txt", "\t", "utf-16"),
        ("marks.xlsx", "", ""),
    ],
)
def test_points_come_back_however_a_spreadsheet_saved_them(
    book, tmp_path, name, separator, encoding
):
    rows = rows_of(book, tmp_path)
    for student, row in rows.items():
        row |= {"task_4": str(TYPED[student]), "student": student.lstrip("0"), "mine": "seen"}
        if separator == ";":
            for heading in ("task_4", "task_5_note", "task_4_note"):
                row[heading] = row[heading].replace("0.50", "0,5").replace("1.5", "1,5")
    rows = [dict(reversed(row.items())) for row in reversed(rows.values())]
    path = saved(tmp_path / name, rows, separator, encoding, [["Lab 1"], []])
    loaded = with_marks(book, path)
    assert (points(loaded.book), loaded.notes) == (TYPED, ())
    assert with_marks(loaded.book, path).book.said == loaded.book.said


def test_a_heading_with_a_leading_zero_is_that_tasks(book, tmp_path):
    rows = rows_of(book, tmp_path)
    for student, row in rows.items():
        del row["task_4"]
        row["Task 04"] = str(TYPED[student])
    assert points(load(book, rows, tmp_path).book) == TYPED


@pytest.mark.parametrize("name", ["marks.csv", "marks.xlsx"])
def test_what_was_given_shows_in_the_table_and_is_read_back(book, tmp_path, name):
    marked = give(give(book, "007", 1.5, comment="=so-so"), "ada", 0.5, "", "Rounded.", HALF)
    write_table(marked, tmp_path / name)
    loaded = with_marks(marked_again(book, corrected(half=answer_is(3))).book, tmp_path / name)
    assert mark_of(loaded.book, "007").given[0].comment == "=so-so"
    assert points(loaded.book, HALF) == {"007": 0, "-5": 0, "ada": 0.5}
    assert with_marks(marked, tmp_path / name).book.said == marked.said


def test_a_workbook_has_numbers_as_numbers_and_text_as_text(book, tmp_path):
    write_table(give(book, "007", 1.5, comment="<r>x</r>"), tmp_path / "marks.xlsx")
    headings, *rows = openpyxl.load_workbook(tmp_path / "marks.xlsx").active.iter_rows()
    [row] = [
        dict(zip((x.value for x in headings), y, strict=True)) for y in rows if y[0].value == "007"
    ]
    assert (row["task_4"].value, row["total"].value) == (1.5, 8.5)
    assert (row["task_4_note"].value, row["task_4_note"].data_type) == (ESSAYS["007"], "s")
    assert row["task_4_comment"].value.strip() == "<r>x</r>"


def test_a_table_has_only_the_released_columns_until_there_is_more_to_say(book, tmp_path):
    released = list(rows_of(book, tmp_path)["ada"])
    tasks = [f"task_{k}" for k in range(1, 6)]
    start = ["student", "file", "total", "out_of", "to_mark"]
    assert released == [*start, *tasks, "flags", *(f"{x}_note" for x in tasks)]
    rows = rows_of(give(book, "ada", 1, "", "Near.", HALF), tmp_path)
    assert list(rows["ada"]) == [*released, "task_5_comment", "task_5_automatic"]


@pytest.mark.parametrize(
    "correction",
    [
        {"half": answer_is(3)},
        {"half": answer_is(3.5, tolerance=1)},
        {"half": {"points": 3}},
        {"half": {"points": 2}, "learn": {"points": 1}},
        {"half": {"points": 0.5}, "essay": {"points": 2.5}},
        {"learn": {"checks": [{"check": "shape", "sizes": [2, 2, 1]}]}},
    ],
)
def test_an_old_automatic_mark_never_undoes_a_correction(book, tmp_path, correction):
    rows, new = rows_of(book, tmp_path), marked_again(book, corrected(**correction)).book
    rows["ada"]["task_4"] = "2"
    loaded = load(new, rows, tmp_path)
    assert [topic for _, topic, _ in loaded.book.said] == ["points"] and loaded.notes
    assert points(loaded.book)["ada"] == 2


@pytest.mark.parametrize("sums_again", [False, True])
@pytest.mark.parametrize(
    ("student", "task", "typed"), [("ada", 5, 1), ("007", 5, 0), ("007", 3, 0), ("-5", 1, 2.5)]
)
def test_an_automatic_mark_that_a_person_changed_is_an_overrule(
    book, tmp_path, student, task, typed, sums_again
):
    rows = rows_of(book, tmp_path)
    rows[student][f"task_{task}"] = str(typed)
    if sums_again:
        rows[student]["total"] = str(sum(float(rows[student][f"task_{k}"]) for k in (1, 2, 3, 5)))
    loaded = load(book, rows, tmp_path)
    mark = mark_of(loaded.book, student, task - 1)
    assert (mark.points, mark.overruled, loaded.notes) == (typed, True, ()) and mark.comment


def test_a_persons_change_survives_a_correction_made_since(book, tmp_path):
    rows = rows_of(book, tmp_path)
    rows["ada"]["task_5"] = "0.5"
    loaded = load(marked_again(book, corrected(half=answer_is(3))).book, rows, tmp_path)
    assert points(loaded.book, HALF) == {"007": 0, "-5": 0, "ada": 0.5}


def test_what_cannot_be_taken_is_named_with_its_row_and_column(book, tmp_path):
    rows = rows_of(book, tmp_path)
    rows["-5"] |= {"task_4": "1", "task_4_note": "What it once said."}
    rows["007"] |= {"total": "3"}
    rows["bob"] = rows["ada"] | {"student": "bob", "file": "bob.nnsim"}
    loaded = load(book, rows, tmp_path)
    assert not loaded.book.said
    assert [note.split(":")[0] for note in sorted(loaded.notes)] == [
        'marks.csv, row 2, column "task_4"',
        'marks.csv, row 3, column "total"',
        "marks.csv, row 5",
    ]


def test_points_are_taken_without_their_notes_and_that_is_said(book, tmp_path):
    rows = {k: x | {"task_4": "1", "task_4_note": ""} for k, x in rows_of(book, tmp_path).items()}
    loaded = load(book, rows, tmp_path)
    assert set(points(loaded.book).values()) == {1} and "task_4_note" in loaded.notes[0]


def test_a_row_finds_its_own_among_equal_files_that_have_moved(tmp_path):
    twins = {f"{name}/work.nnsim": work("ada") for name in ("one", "two")}
    book = added(Markbook(LAB), folder_of(tmp_path / "in" / "week", twins).parent).book
    rows = {x: {"student": "ada", "file": x, "task_4": str(k)} for k, x in enumerate(twins)}
    loaded = load(book, rows, tmp_path).book
    assert [loaded.marks(row)[3].points for row in loaded.rows] == [0, 1]


def test_a_table_can_say_whose_a_file_is_but_not_by_changing_its_id(tmp_path):
    book = marking(tmp_path, s1=work("7010"))
    rows = rows_of(book, tmp_path)
    rows["7010"] |= {"student": "7004", "task_4": "2"}
    loaded = load(book, rows, tmp_path)
    assert loaded.book.marks(book.rows[0])[3].points == 2
    assert 'row 2, column "student": "7004" is not taken' in loaded.notes[0]
    rows = rows_of(give(book.with_owner(book.rows[0], "7004"), "7004", 1), tmp_path)
    assert points(load(book, rows, tmp_path).book)["7004"] == 1


def test_a_zero_for_no_answer_is_not_given_to_the_essay_that_came_later(book, tmp_path):
    earlier = added(Markbook(LAB), folder_of(tmp_path / "old", {"ada.nnsim": work("ada", "")})).book
    loaded = load(book, rows_of(earlier, tmp_path), tmp_path)
    assert points(loaded.book)["ada"] is None and "has changed" in loaded.notes[0]


@pytest.mark.parametrize("text", ["3", "-1", "good", "1/2", "01. Mai", "1e999", "#REF!"])
def test_points_that_are_none_are_refused(book, tmp_path, text):
    rows = rows_of(book, tmp_path)
    rows["ada"]["task_4"] = text
    with pytest.raises(NnsimError, match=r'^marks.csv, row 4, column "task_4": '):
        load(book, rows, tmp_path)


def test_other_tables_are_refused(book, tmp_path):
    ada = rows_of(book, tmp_path)["ada"]
    for row, words in [
        ({"id": "ada", "grade": "2"}, "nor a table of marks"),
        (ada | {"task_6": "1"}, "other tasks"),
        (ada | {"student": "bob", "file": "bob.nnsim"}, "No row"),
    ]:
        with pytest.raises(NnsimError, match=words):
            load(book, {"": row}, tmp_path)
    (tmp_path / "typed.csv").write_text("student,task_4\nada,1,5\n")
    with pytest.raises(NnsimError, match="row 2: There are more cells"):
        with_marks(book, tmp_path / "typed.csv")


def test_two_tables_of_one_name_disagree_until_that_is_settled(book, tmp_path):
    rows = rows_of(book, tmp_path)
    for typed in "12":
        book = load(book, {"": rows["ada"] | {"task_4": typed}}, tmp_path).book
    assert mark_of(book, "ada").values == {1, 2}
    again = with_marks(give(book, "ada", 1.5), tmp_path / "marks.csv")
    assert points(again.book)["ada"] == 1.5 and "has changed these points" in again.notes[0]


def test_a_table_made_before_a_markers_correction_does_not_dispute_it(book, tmp_path):
    first = give(book, "ada", 1, "Al", "Thin.")
    loaded = load(give(first, "ada", 2, "Al", "Good."), rows_of(first, tmp_path), tmp_path)
    assert (points(loaded.book)["ada"], mark_of(loaded.book, "ada").comment) == (2, "Good.")
