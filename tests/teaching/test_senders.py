"""Who handed a file in, whose it is, and which of their files counts."""

import os
from dataclasses import replace

import pytest

from nnsim.project.file.writer import dumps
from nnsim.teaching.class_lists.reading import read_class_list, typed_class_list
from nnsim.teaching.handout import student_copy
from nnsim.teaching.marking.handins import hand_ins
from nnsim.teaching.marking.register import Register
from nnsim.teaching.marking.senders import sender_of
from nnsim.teaching.marking.submissions import examine
from tests import course_sites as sites
from tests.course_sites import canvas_path, moodle_path

from .handed_in import LAB, NOON, examined, register, with_attempt, with_owner, work

A, B, C, D = PEOPLE = sites.people()  # C and D share a name
EVENING = (*NOON[:3], 20, 0, 0)


def listed(folder, write=sites.moodle_participants, people=PEOPLE):
    return read_class_list(write(folder / "class.csv", people))


def told(of):
    """For each row: whose grade it is, and its flags."""
    return [(row.owner.id if row.counts else None, set(row.flags)) for row in of.rows]


def files(of):
    return [each for each, row in zip(told(of), of.rows, strict=True) if row.submission.file]


def missing(of):
    return [row.owner.id for row in of.rows if "missing" in row.flags]


@pytest.mark.parametrize(
    ("path", "name", "number", "late"),
    [
        ("Ann Lee_881_assignsubmission_file/work.nnsim", "Ann Lee", "881", False),
        ("Ann Lee_881_assignsubmission_file_/work.nnsim", "Ann Lee", "881", False),
        ("Ann Lee_881_assignsubmission_file_my_2_work.nnsim", "Ann Lee", "881", False),
        ("Ann_2_Lee 3_7_assignsubmission_file/work.nnsim", "Ann_2_Lee 3", "7", False),
        ("nn_2030_7711_lab/Ann Lee_881_assignsubmission_file/a.zip/w", "Ann Lee", "881", False),
        ("A L_881_assignsubmission_file/B O_882_assignsubmission_file_w", "A L", "881", False),
        ("Zo├½ Lee_881_assignsubmission_file/work.nnsim", "Zoë Lee", "881", False),
        ("leeann_502_9901_work-1.nnsim", "leeann", "502", False),
        ("leeann_LATE_502_9901_lab_1_2_x.nnsim", "leeann", "502", True),
        ("lee_ann2_late_502_9901_work.nnsim", "lee_ann2", "502", True),
        ("all.zip/leeann_502_9901_mine.zip/obob_503_9902_work.nnsim", "leeann", "502", False),
        ("nn_2030_7711_lab/leeann_502_9901_work.nnsim", "leeann", "502", False),
        ("leeann_502_9901_unpacked/work.nnsim", "leeann", "502", False),
        ("LATE_anon_aB3x9_9901_work.nnsim", "", "anon_aB3x9", True),
        ("anon_aB3x9_9901_work.nnsim", "", "anon_aB3x9", False),
        ("anon_12345_9901_1_work.nnsim", "", "anon_12345", False),
        ("LATE_502_9901_work.nnsim", "", "502", True),
    ],
)
def test_a_path_names_its_sender(path, name, number, late):
    assert sender_of(path)[1:4] == (name, number, late)


@pytest.mark.parametrize(
    "names", ["lab_1_2_{}.nnsim", "lab_2030_05_{}.nnsim", "{}_123/work.nnsim", "Lab_101_2030_{}"]
)
@pytest.mark.parametrize("write", [sites.moodle_participants, sites.canvas_gradebook])
def test_a_name_that_only_looks_like_a_sites_has_no_sender(tmp_path, names, write):
    found = register(tmp_path, {names.format(x.id): work(x.id) for x in PEOPLE})
    for each in (found, replace(found, class_list=listed(tmp_path, write))):
        assert told(each) == [(x.id, set()) for x in PEOPLE]
        assert not any(row.sender for row in each.rows)


SITES = [
    (sites.moodle_participants, moodle_path, "id"),
    (sites.moodle_worksheet, moodle_path, "email"),
    (sites.canvas_gradebook, canvas_path, "id"),
    (sites.moodle_participants, canvas_path, "id"),
    (sites.canvas_gradebook, moodle_path, "id"),
]


@pytest.mark.parametrize(("write", "path", "id"), SITES)
def test_an_honest_class_has_names_and_no_flags(tmp_path, write, path, id):
    handed_in = {path(x): work(getattr(x, id)) for x in PEOPLE}
    found = register(tmp_path, handed_in, listed(tmp_path, write))
    assert told(found) == [(getattr(x, id), set()) for x in PEOPLE]
    assert all(row.sender == row.owner for row in found.rows)
    assert A.last in found.rows[0].name


@pytest.mark.parametrize(("write", "path", "id"), SITES)
def test_another_students_id_counts_for_nobody_until_the_marker_says(tmp_path, write, path, id):
    a, b = getattr(A, id), getattr(B, id)
    handed_in = {path(A): (work(b, copy="own"), EVENING), path(B): work(b)}
    found = register(tmp_path, handed_in, listed(tmp_path, write))
    assert files(found) == [(None, {"wrong_sender"}), (b, set())]
    assert a not in missing(found) and found.rows[0].owner is None
    assert all(x in found.rows[0].flags["wrong_sender"] for x in (A.last, B.last))
    settled = with_owner(found, key := found.rows[0].key, a)
    assert files(settled) == [(a, {"wrong_sender"}), (b, set())]
    assert told(with_owner(settled, key, None)) == told(found)
    assert files(with_owner(found, key, ""))[0] == (None, {"wrong_sender"})


def test_a_student_is_missing_though_another_handed_in_their_id(tmp_path):
    found = register(tmp_path, {moodle_path(A): work(B.id)}, listed(tmp_path))
    assert missing(found) == [B.id, C.id, D.id]
    assert "Somebody else" in found.rows[1].flags["missing"]
    assert missing(with_owner(found, found.rows[0].key, B.id)) == [A.id, C.id, D.id]


def test_a_copied_file_is_paired_with_its_twin_which_still_counts(tmp_path):
    found = register(tmp_path, {moodle_path(x): work(B.id) for x in (A, B)}, listed(tmp_path))
    assert files(found) == [(None, {"wrong_sender", "duplicate"}), (B.id, {"duplicate"})]
    first, second = found.rows[:2]
    assert (first.alike, second.alike) == ((second.key,), (first.key,))


def test_any_identifying_column_serves_as_the_id(tmp_path):
    ids = {A: A.canvas_id, B: B.email.upper(), C: C.id}
    roll = listed(tmp_path, sites.canvas_gradebook)
    for path in (canvas_path, lambda x: f"{x.id}.nnsim"):
        found = register(tmp_path, {path(x): work(id) for x, id in ids.items()}, roll)
        assert files(found) == [(x.id, set()) for x in ids]


@pytest.mark.parametrize(("id", "flag"), [("", "no_id"), ("70O1", "unknown_id")])
def test_a_file_with_no_known_id_goes_to_its_sender(tmp_path, id, flag):
    found = register(tmp_path, {moodle_path(A): work(id)}, listed(tmp_path))
    assert files(found) == [(A.id, {flag})]
    assert f"credited to {A.name}" in found.rows[0].flags[flag]


@pytest.mark.parametrize("name", ["FAMILY1, Given1", "Lab A-Given1 Fami\u0301ly1", "Given1 Famly1"])
def test_a_name_is_found_however_the_site_spells_it(tmp_path, name):
    path = f"{name}_88001_assignsubmission_file_/work.nnsim"
    assert register(tmp_path, {path: work(B.id)}, listed(tmp_path)).rows[0].sender.id == A.id


def test_half_of_a_double_name_is_not_taken_for_a_group(tmp_path):
    path = f"Anne-{A.name}_88009_assignsubmission_file/work.nnsim"
    found = register(tmp_path, {path: work("7999")}, listed(tmp_path))
    assert files(found) == [(None, {"unknown_id", "unknown_sender"})]


def test_namesakes_are_never_guessed(tmp_path):
    def of(**ids):
        paths = {moodle_path({"c": C, "d": D}[x]): work(id, copy=x) for x, id in ids.items()}
        return register(tmp_path, paths, listed(tmp_path, people=[A, C, D]))

    assert files(of(c=C.id, d="")) == [(C.id, set()), (None, {"no_id", "unknown_sender"})]
    assert files(of(c=C.id, d=C.id)) == [(None, {"unknown_sender", "duplicate"})] * 2
    assert files(of(c=A.id)) == [(None, {"wrong_sender"})]
    assert missing(of(c=C.id, d="")) == missing(of(c=C.id, d=C.id)) == [A.id]
    assert "of this name" in of(c="").rows[-1].flags["missing"]


def test_the_sites_number_tells_namesakes_apart(tmp_path):
    roll = listed(tmp_path, sites.moodle_worksheet)
    found = register(tmp_path, {moodle_path(C): work(D.email)}, roll)
    assert files(found) == [(None, {"wrong_sender"})] and D.email in missing(found)


def test_a_sender_who_is_not_on_the_list(tmp_path):
    stranger = replace(A, first="Some", last="Visitor", participant="88009")
    renamed = replace(B, last="Married")
    handed_in = {moodle_path(renamed): work(B.id), moodle_path(stranger): work(A.id)}
    none_known = register(tmp_path, handed_in, listed(tmp_path))
    assert files(none_known) == [(x.id, {"unknown_sender"}) for x in (B, A)]
    found = register(tmp_path, handed_in | {moodle_path(C): work(C.id)}, listed(tmp_path))
    assert files(found)[:2] == [(B.id, {"unknown_sender"}), (None, {"wrong_sender"})]


def test_a_namesake_who_is_not_on_a_list_with_the_sites_numbers(tmp_path):
    handed_in = {moodle_path(A): work(A.email), moodle_path(D): work("")}
    found = register(tmp_path, handed_in, listed(tmp_path, sites.moodle_worksheet, [A, C]))
    assert files(found)[1] == (None, {"no_id", "unknown_sender"}) and missing(found) == [C.email]


def test_another_assignments_worksheet_still_has_the_names(tmp_path):
    others = [replace(x, participant=f"1{x.participant}") for x in (A, B)]
    handed_in = {moodle_path(x): work(B.email, copy=x.id) for x in (A, B)}
    found = register(tmp_path, handed_in, listed(tmp_path, sites.moodle_worksheet, others))
    assert told(found) == [(None, {"wrong_sender"}), (B.email, set())]


@pytest.mark.parametrize("hidden", ["Participant_8800{}", "Lab A-Teilnehmerin_8800{}", "Lab A_{}"])
def test_a_hidden_name_or_a_groups_is_no_evidence(tmp_path, hidden):
    paths = {f"{hidden.format(k)}_assignsubmission_file/w.nnsim": x for k, x in enumerate((A, B))}
    found = register(tmp_path, {path: work(x.id) for path, x in paths.items()}, listed(tmp_path))
    assert files(found) == [(A.id, set()), (B.id, set())]


@pytest.mark.parametrize("ids", [None, "7001\n7002\n7003"])
def test_without_names_to_go_by_only_a_shared_id_is_flagged(tmp_path, ids):
    handed_in = {
        canvas_path(A, late=True): work(A.id),
        canvas_path(B): work(C.id, copy="own"),
        canvas_path(C): work(C.id),
    }
    found = register(tmp_path, handed_in, ids and typed_class_list(ids))
    assert files(found) == [(A.id, {"late"}), (None, {"duplicate"}), (None, {"duplicate"})]
    assert (found.rows[0].name, found.rows[0].late) == ("famíly1given1", True)
    settled = with_owner(found, found.rows[1].key, B.id)
    assert files(settled)[1:] == [(B.id, {"reassigned"}), (C.id, set())]


@pytest.mark.parametrize(
    ("status", "late"),
    [
        ("Submitted for grading - 2 hours 5 mins late", True),
        ("Zur Bewertung abgegeben - 1 Tag zu spät - Bewertet", True),
        ("Submitted for grading - Graded", False),
        ("Submitted for grading - Extension granted until: Monday, 6 May 2030, 1:00 PM", False),
    ],
)
def test_moodles_worksheet_says_who_was_late(tmp_path, status, late):
    path = sites.moodle_worksheet(tmp_path / "class.csv", [A, B])
    text = path.read_text("utf-8").replace("Submitted for grading", f'"{status}"', 1)
    path.write_text(text, "utf-8")
    found = register(
        tmp_path, {moodle_path(x): work(x.email) for x in (A, B)}, read_class_list(path)
    )
    assert [row.late for row in found.rows] == [late, False]


@pytest.mark.parametrize("with_list", [True, False])
@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        (canvas_path(A, "z.nnsim", attachment=9999), canvas_path(A, "z-1.nnsim", True, 10001)),
        (moodle_path(A, "a.nnsim"), moodle_path(A, "b.nnsim")),
        (moodle_path(A, "b.nnsim"), moodle_path(A, "a.nnsim")),
    ],
)
def test_the_latest_attempt_counts_and_both_rows_say_so(tmp_path, earlier, later, with_list):
    time = EVENING if "assign" in later else (2029, *NOON[1:])
    handed_in = {earlier: work(A.id, "First."), later: (work(A.id, "Second."), time)}
    found = register(tmp_path, handed_in, listed(tmp_path, people=[A]) if with_list else None)
    old, new = sorted(found.rows, key=lambda row: row.submission.name == later)
    assert (old.counts, old.superseded, new.counts, new.superseded) == (False, True, True, False)
    assert later in old.flags["superseded"] and earlier in new.flags["resubmitted"]
    assert not any("duplicate" in row.flags or row.alike for row in found.rows)
    assert (old.attempts, new.attempts) == ((new.key,), (old.key,))
    assert [row.key for row in with_attempt(found, old.key).rows if row.counts] == [old.key]


def test_an_unpacked_zip_goes_by_its_files_times(tmp_path):
    for name, time in (("a.nnsim", 2e9), ("b.nnsim", 1e9)):
        path = tmp_path / "week 1" / moodle_path(A, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(work(A.id, name))
        os.utime(path, (time, time))
    found = Register(tuple(examine(LAB, hand_ins(tmp_path))))
    assert told(found) == [(A.id, {"resubmitted"}), (None, {"superseded"})]


@pytest.mark.parametrize("path", [moodle_path(A), "work.nnsim"])
def test_a_file_that_is_added_later_supersedes(tmp_path, path):
    found = register(tmp_path, {path: (work(A.id), EVENING)})
    found = found.adding(examined(tmp_path / "late.zip", {path: work(A.id, "Better.")}))
    assert told(found) == [(None, {"superseded"}), (A.id, {"resubmitted"})]


def test_attempts_packed_a_moment_apart_await_the_markers_choice(tmp_path):
    handed_in = {
        moodle_path(A, "a.nnsim"): work(A.id),
        moodle_path(A, "b.nnsim"): (work(A.id, "Other."), (*NOON[:5], 2)),
    }
    found = register(tmp_path, handed_in)
    assert told(found) == [(None, {"which_attempt"})] * 2
    chosen = with_attempt(found, found.rows[0].key)
    assert told(chosen) == [(A.id, {"resubmitted"}), (None, {"superseded"})]


def test_one_id_twice_in_a_plain_folder_is_a_duplicate(tmp_path):
    found = register(tmp_path, {"a.nnsim": work(A.id), "b.nnsim": (work(A.id, "No."), EVENING)})
    assert told(found) == [(None, {"duplicate"})] * 2
    assert [row.counts for row in with_attempt(found, found.rows[1].key).rows] == [False, True]
    twins = register(tmp_path, {"a.nnsim": work(A.id), "b.nnsim": work(A.id)})
    assert told(twins) == [(A.id, {"duplicate"}), (None, {"duplicate"})]


def test_what_lies_beside_a_lab_leaves_it_alone(tmp_path):
    handed_in = {
        moodle_path(A, "a.nnsim"): work(A.id),
        moodle_path(A, "notes.pdf"): (b"%PDF", EVENING),
        f"{A.name}_88001_assignsubmission_onlinetext/onlinetext.html": b"<p>Hello</p>",
        "family2given2_50002_text.html": b"<p>Hello</p>",
    }
    found = register(tmp_path, handed_in, listed(tmp_path, people=[A]))
    assert told(found) == [(A.id, set()), (None, {"unreadable"})]


def test_an_untouched_copy_does_not_supersede_work(tmp_path):
    blank = dumps(student_copy(LAB, A.id)).encode()
    found = register(tmp_path, {canvas_path(A): work(A.id), canvas_path(A, attachment=9950): blank})
    assert told(found) == [(A.id, {"resubmitted"}), (None, {"superseded"})]
    assert "no work" in found.rows[1].flags["superseded"]


def test_a_damaged_later_attempt_is_not_passed_over(tmp_path):
    handed_in = {canvas_path(A): work(A.id), canvas_path(A, attachment=9950): work(A.id)[:99]}
    found = register(tmp_path, handed_in, listed(tmp_path, people=[A]))
    assert told(found) == [(None, {"which_attempt"}), (None, {"unreadable"})]
    assert with_attempt(found, found.rows[0].key).rows[0].counts


def test_a_wrong_file_that_was_put_right_is_superseded(tmp_path):
    handed_in = {canvas_path(A): work(B.id), canvas_path(A, attachment=9950): work(A.id)}
    found = register(tmp_path, handed_in, listed(tmp_path))
    assert files(found) == [(None, {"wrong_sender", "superseded"}), (A.id, {"resubmitted"})]
