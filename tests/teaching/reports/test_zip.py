"""Whom each report reaches, through Moodle, through Canvas or by id."""

import re
from dataclasses import replace

import pytest

from nnsim import NnsimError
from nnsim.project.file.writer import dumps
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.markbook import Given
from nnsim.teaching.returning.feedback import write_feedback
from tests import course_sites as sites
from tests.project.lessons.helpers import lab

from .reading import marked, reports, words

LAB = lab()
PEOPLE = A, B, C, D = sites.people(4)
LISTS = [sites.moodle_participants, sites.moodle_worksheet, sites.canvas_gradebook]


def work(student, essay="It has a line.", copy="abc"):
    begun = student_copy(LAB, student)
    attempt = replace(begun.attempt, answers={3: essay}, copy=copy)
    content = dumps(replace(begun, attempt=attempt))
    return content if isinstance(content, bytes) else content.encode()


def id_in(export, person):
    return person.email if export is sites.moodle_worksheet else person.id


def book_of(folder, export, files, listed=True):
    """`files` gives each person what they handed in."""
    pack = sites.canvas_zip if export is sites.canvas_gradebook else sites.moodle_zip
    class_list = export(folder / "list.csv", PEOPLE) if listed else None
    return marked(LAB, pack(folder / "in.zip", files), class_list)


def delivered(book, pages):
    """By each site's own rule. Canvas wants a user, and a file that this user handed in."""
    found = {}
    for name, page in pages.items():
        numbers = [x for x in name.split("/")[-1].split("_") if x.isdigit()][:2]
        taken = sites.moodle_takes(name, PEOPLE)
        if taken:
            found[taken[0]] = page
        elif any(f"_{'_'.join(numbers)}_" in row.submission.name for row in book.rows):
            found |= {x: page for x in PEOPLE if numbers[1:] and x.canvas_id == numbers[0]}
    return found


@pytest.mark.parametrize("listed", [True, False])
@pytest.mark.parametrize("export", LISTS)
def test_each_gets_their_own_report_and_nothing_of_anothers(tmp_path, export, listed):
    essay = "The weights turn the line until every sample lies on the side where it belongs, {}."
    files = {x: work(id_in(export, x), essay.format(f"own{x.id}")) for x in PEOPLE}
    book = book_of(tmp_path, export, files, listed)
    assert all("duplicate" in row.flags for row in book.rows)
    for row in book.rows:
        book = book.giving(row, 3, Given(1, f"For {row.owner.id}.", "A. Marker"))
    returned, pages = reports(book, tmp_path)
    assert (returned.left_out, returned.by_hand, len(pages)) == ([], [], 4)
    found = delivered(book, pages)
    for person in PEOPLE:
        page = found[person]
        assert f"own{person.id}" in page and f"For {id_in(export, person)}." in page
        assert "A. Marker" not in page and ".nnsim" not in page
        for other in (x for x in PEOPLE if x is not person):
            private = {other.id, other.email, other.participant, other.canvas_id}
            private |= {other.first, other.last} - {person.first, person.last}
            assert not [x for x in private if x.lower() in page.lower()]


@pytest.mark.parametrize("export", LISTS)
def test_a_file_with_anothers_id_goes_to_nobody_until_it_is_settled(tmp_path, export):
    theirs = work(id_in(export, B), "Sent by the first.")
    book = book_of(tmp_path, export, {A: theirs, C: work(id_in(export, C))})
    [key] = [row.key for row in book.rows if "wrong_sender" in row.flags]
    returned, pages = reports(book, tmp_path)
    assert len(pages) == 1 and "Sent by the first" not in str(pages)
    assert "It is not settled whose file it is." in [x.reason for x in returned.left_out]
    assert any(B.last in line and "No file" in line for line in returned.lines())

    senders = book.with_owner(book.by_key[key], id_in(export, A), "Marker")
    pages = reports(senders, tmp_path)[1]
    assert "Sent by the first" in delivered(senders, pages)[A]
    assert id_in(export, B) not in str(pages) and B.last not in str(pages)

    others = book.with_owner(book.by_key[key], id_in(export, B), "Marker")
    returned, pages = reports(others, tmp_path)
    found = delivered(others, pages)
    assert A not in found and A.last not in str(pages)
    if export is sites.moodle_worksheet:  # only it has an address for one who handed nothing in
        assert "Sent by the first" in found[B]
    else:
        assert B not in found and "Sent by the first" in pages["send by hand/7002.html"]
        assert any("cannot deliver" in line and B.id in line for line in returned.lines())


@pytest.mark.parametrize("export", LISTS)
def test_files_that_two_students_swapped_go_to_their_owners(tmp_path, export):
    book = book_of(tmp_path, export, {A: work(id_in(export, B), "b"), B: work(id_in(export, A))})
    for row in [row for row in book.rows if row.submission.file]:
        book = book.with_owner(row, row.submission.student, "Marker")
    found = delivered(book, reports(book, tmp_path)[1])
    assert id_in(export, A) in found[A] and id_in(export, B) in found[B]


def test_without_a_list_a_reassigned_file_does_not_go_to_its_sender(tmp_path):
    book = book_of(tmp_path, sites.moodle_participants, {A: work(A.id)}, listed=False)
    book = book.with_owner(book.rows[0], B.id, "Marker")
    assert list(reports(book, tmp_path)[1]) == ["send by hand/7002.html"]


def test_canvas_gets_one_report_for_the_latest_upload_even_from_a_zip(tmp_path):
    inner = sites.write_zip(tmp_path / "own.zip", {"lab/7002.nnsim": work(A.id, "The second.")})
    files = {
        sites.canvas_path(A, attachment=9901): work(A.id, "The first."),
        sites.canvas_path(A, "own.zip", late=True, attachment=9950): inner,
    }
    returned, pages = reports(marked(LAB, sites.write_zip(tmp_path / "in.zip", files)), tmp_path)
    [(name, page)] = pages.items()
    assert name == "famíly1given1_LATE_50001_9950_feedback.html" and returned.left_out == []
    assert re.search("late.*more than one file.*The second", words(page))
    assert "The first." not in page


def test_with_neither_site_reports_are_named_by_id(tmp_path):
    files = {"1.nnsim": work("a/b"), "2.nnsim": work("a:b"), "3.nnsim": b"{", "4.nnsim": work("")}
    returned, pages = reports(marked(LAB, sites.write_zip(tmp_path / "in.zip", files)), tmp_path)
    assert list(pages) == ["a b.html", "a b (2).html"]
    assert sorted(x.who for x in returned.left_out) == ["3.nnsim", "4.nnsim"]


def test_stopping_leaves_the_old_zip_and_no_draft(tmp_path):
    book = book_of(tmp_path, sites.moodle_participants, {x: work(x.id) for x in PEOPLE})
    (path := tmp_path / "out.zip").write_text("old")
    before, shares = set(tmp_path.iterdir()), []

    def stop(share):
        if share >= 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        write_feedback(book, path, stop)
    assert path.read_text() == "old" and set(tmp_path.iterdir()) == before
    write_feedback(book, path, shares.append)
    assert shares == [0, 0.25, 0.5, 0.75, 1]


def test_an_empty_zip_is_not_written(tmp_path):
    book = book_of(tmp_path, sites.moodle_participants, {A: b"{"})
    with pytest.raises(NnsimError, match="Nobody would get a report"):
        write_feedback(book, tmp_path / "out.zip")
    assert not (tmp_path / "out.zip").exists()
