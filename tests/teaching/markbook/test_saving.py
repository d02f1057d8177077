import json
import zipfile
from dataclasses import replace

import pytest

from nnsim import NnsimError
from nnsim.project.lessons.grading import Grader
from nnsim.teaching.class_lists.students import ClassList, Student
from nnsim.teaching.marking.document.adding import marked_again
from nnsim.teaching.marking.document.merging import merged
from nnsim.teaching.marking.document.saving import read_marking, write_marking
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.shares import Share
from tests.course_sites import write_zip
from tests.disks import room_for

from .handed_in import HALF, LAB, answer_is, corrected, give, marking, points, work


def seen(book):
    rows = [(x.key, x.owner, x.flags, x.counts, book.marks(x)) for x in book.rows]
    results = [replace(x, file=None) for x in book.register.submissions]
    return rows, results, book.said, book.marker, book.share, book.names_hidden


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    index = json.loads(members["marking.json"])
    change(index, members)
    write_zip(path, members | {"marking.json": json.dumps(index)})


def test_all_comes_back_without_marking_again(tmp_path, monkeypatch):
    book = marking(tmp_path, s4=b"%PDF", s5=work("7009", "Half a pair: \ud83d"))
    book = give(give(book, "7001", 1.5, "Al", "η\nis “small”"), "7002", 1, "", "Near.", HALF)
    book = book.with_owner(book.rows[4], "7005")
    book = replace(book, marker="Al", share=Share((3,), ("Lab A",), 2, 3), names_hidden=True)
    write_marking(book, tmp_path / "lab.nnmarks")
    monkeypatch.delattr(Grader, "grade")
    again = read_marking(tmp_path / "lab.nnmarks")
    assert seen(again) == seen(book) and not merged(book, again).notes
    assert again.register.class_list.content == (tmp_path / "list.csv").read_bytes()


@pytest.mark.parametrize("students", [(), (Student("7001", "Ada"),)])
def test_marking_that_has_hardly_begun_is_saved_too(tmp_path, students):
    book = Markbook(LAB).with_class_list(ClassList(students) if students else None)
    write_marking(book, tmp_path / "lab.nnmarks")
    assert seen(read_marking(tmp_path / "lab.nnmarks")) == seen(book)


def test_the_hand_ins_outlive_the_originals_and_the_file(book, tmp_path):
    (tmp_path / "moodle.zip").unlink()
    write_marking(book, path := tmp_path / "lab.nnmarks")
    again = read_marking(path)
    write_marking(Markbook(LAB), path)
    assert again.rows[0].submission.file.read() == work("7001")
    assert points(marked_again(again, corrected(half=answer_is(3))).book, HALF)["7002"] == 1


def test_a_full_disk_leaves_the_old_marking(book, tmp_path):
    write_marking(book, path := tmp_path / "lab.nnmarks")
    with room_for(1000), pytest.raises(NnsimError, match="unchanged"):
        write_marking(give(book, "7001", 2), path)
    assert seen(read_marking(path)) == seen(book)


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda x, _: x.update(version=2), "newer nnsim"),
        (lambda x, _: x.update(lab="../lab.nnsim"), "damaged"),
        (lambda x, members: members.pop(x["lab"]), "damaged"),
        (lambda x, _: x["said"][0].update(task=6), "task must be from 1 to 5"),
        (lambda x, _: x["said"][0]["standing"][0].__setitem__(3, 9), "points must be from 0 to 2"),
        (lambda x, _: x["files"].pop(0), "do not fit"),
        (lambda x, _: x["files"][1]["result"]["grades"].pop(), "do not fit"),
    ],
)
def test_damaged_marking_is_refused_by_name(book, tmp_path, change, words):
    write_marking(give(book, "7001", 2), path := tmp_path / "lab.nnmarks")
    rewritten(path, change)
    with pytest.raises(NnsimError, match=f"^lab.nnmarks: .*{words}"):
        read_marking(path)


def test_other_files_are_not_marking(book, tmp_path):
    for name in ("moodle.zip", "list.csv"):
        with pytest.raises(NnsimError, match="not marking that nnsim saved"):
            read_marking(tmp_path / name)


def test_a_damaged_copy_of_a_hand_in_costs_its_student_nothing(book, tmp_path):
    write_marking(book, path := tmp_path / "lab.nnmarks")
    rewritten(path, lambda _, members: members.update({x: b"" for x in members if ".gz" in x}))
    with pytest.raises(NnsimError, match="copy is damaged"):
        marked_again(read_marking(path), LAB)
