"""The wrong zip, and the wrong list."""

from dataclasses import replace

import pytest

from nnsim.project.file.writer import dumps
from nnsim.teaching.class_lists.reading import read_class_list
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.document.adding import added
from nnsim.teaching.marking.document.mix_ups import mix_up
from tests import course_sites as sites

from .handed_in import LAB, PEOPLE, marking, work


def copy_of(lab, student):
    return dumps(student_copy(lab, student)).encode()


def another_labs(student):
    return copy_of(replace(LAB, title="Week 2", parts=LAB.parts * 2), student)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (lambda student: copy_of(LAB, student), "hold no work"),
        (another_labs, "not of this lab"),
        (lambda student: b"%PDF " + student.encode(), "can be read"),
    ],
)
def test_a_wrong_zip_is_told_from_a_few_wrong_files(tmp_path, content, words):
    def after(people):
        files = {x: content(x.id) for x in people}
        return mix_up(added(book, sites.moodle_zip(tmp_path / "more.zip", files)).book)

    book = marking(tmp_path)
    assert mix_up(book) == after(PEOPLE[3:]) == ""
    assert words in after(PEOPLE)


def with_worksheet(book, path, *replacements):
    text = sites.moodle_worksheet(path, PEOPLE).read_text("utf-8")
    for old, new in replacements:
        text = text.replace(old, new)
    path.write_text(text, "utf-8")
    return book.with_class_list(read_class_list(path))


def test_a_list_of_another_assignment_or_class_or_with_other_ids_is_named(tmp_path):
    book = marking(tmp_path, **{f"s{k + 1}": work(x.email) for k, x in enumerate(PEOPLE)})
    path, numbers = tmp_path / "sheet.csv", ("Participant 88", "Participant 77")
    assert mix_up(with_worksheet(book, path)) == ""
    assert "another assignment's" in mix_up(with_worksheet(book, path, numbers))
    strangers = with_worksheet(book, path, numbers, ("Given", "Other"), ("@", "x@"))
    assert "sheet.csv has none of the students" in mix_up(strangers)
    assert "none of the ids" in mix_up(with_worksheet(marking(tmp_path), path))
