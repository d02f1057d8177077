"""Each part of a lab has its own numbers, and a final prediction stays final."""

import json

import pytest

from nnsim import NnsimError
from nnsim.cli import main
from nnsim.project.edits.map_edits import new_map
from nnsim.project.file.reader import parse_work, read_work
from nnsim.project.file.writer import dumps, write_work
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.course import first_edition
from nnsim.project.lessons.lesson import MAX_OTHER_IDS
from nnsim.project.lessons.variants.draws import numbers_of
from nnsim.project.lessons.variants.giveaways import giveaways
from nnsim.project.lessons.work import Work
from nnsim.project.starters import new
from nnsim.teaching.handout import student_copy, teachers_lab
from nnsim.teaching.worksheets import from_lab
from tests.project.lessons.helpers import mark

from .helpers import by_hand, do, grade, lab_file, opened
from .solutions import Steps, run

STUDENTS = [f"s{k}" for k in range(12)]
PREDICT = {"text": "Predict.", "checks": [{"check": "predict", "value": 2}]}
LEARN = {"text": "Learn it.", "checks": [{"check": "accuracy", "value": 1}]}
WRONG = Steps("9 9 9 9 9", "9 9 9 9 9")


def typed(*parts, **lesson):
    return parse_work(json.dumps(lab_file(parts=list(parts), **lesson)))


def released(vary=("weights", "data"), **lesson):
    return typed({"vary": vary, "tasks": [PREDICT]}, {"vary": vary, "tasks": [LEARN]}, **lesson)


def made(vary, parts=2, document=None):
    work = authoring.edit(Work(document or released().document), "Lab")
    work = authoring.set_part(work, vary=tuple(vary))
    for _ in range(parts - 1):
        work = authoring.add_part(work)
    return work


def reopened(work):
    return parse_work(dumps(work))


def version(work):
    return json.loads(dumps(work))["version"]


def numbers(work, student):
    return [numbers_of(attempts.start_for(x, student)) for x in teachers_lab(work).parts]


@pytest.mark.parametrize(
    ("vary", "parts"), [("weights", 6), ("data", 4), ("order", 6), ("learning_rate", 5)]
)
def test_the_parts_of_a_new_lab_differ_for_each_student_however_few_variants_there_are(vary, parts):
    work = reopened(made([vary], parts))
    assert version(work) == 2
    for student in STUDENTS:
        assert len(set(numbers(work, student))) == parts


def test_two_parts_in_another_order_do_not_begin_with_the_same_sample():
    work = made(["order"])
    for student in STUDENTS:
        one, other = numbers(work, student)
        assert one.first_samples != other.first_samples


@pytest.mark.parametrize(
    ("document", "vary"),
    [
        (lambda: new_map(2, 2), "weights"),
        (lambda: new(None, data="digits"), "weights"),
        (lambda: new(None, data="digits"), "learning_rate"),
        (lambda: read_work(first_edition()["13. Hopfield memory"]).lesson.parts[1].start, "data"),
    ],
)
def test_so_do_those_of_a_map_a_large_network_and_a_hopfield_network(document, vary):
    work = made([vary], document=document())
    for student in STUDENTS[:3]:
        assert len(set(numbers(work, student))) == 2


def test_the_numbers_of_a_later_part_never_change():
    start = attempts.start_for(made(["weights", "data"]).lesson.parts[1], "ab123")
    found = (*start.network.flat().tolist(), *start.data.inputs.ravel().tolist())
    assert found == (0.5, 0.1, 0.5, 1, 1, 0, 1, 1, 0, 0, 0)


def test_parts_differ_when_they_are_varied_only_after_they_were_added_and_saved():
    work = authoring.edit(reopened(made([])), "")
    for task in (1, 0):
        work = authoring.set_part(authoring.show_task(work.lesson, task), vary=("weights",))
    assert len(set(numbers(work, "ada"))) == 2


def test_a_part_keeps_its_numbers_when_another_is_put_before_it():
    work = made(["weights"])
    first, second = numbers(work, "ada")
    more = numbers(authoring.add_part(authoring.show_task(work.lesson, 0)), "ada")
    assert (more[0], more[2]) == (first, second) and len(set(more)) == 3


def test_a_lab_with_one_varied_part_stays_in_the_first_format():
    assert version(made(["weights"], 1)) == 1
    work = authoring.set_part(authoring.show_task(made(["weights"]).lesson, 0), vary=())
    assert version(work) == version(student_copy(teachers_lab(work), "ada")) == 1
    assert numbers(work, "ada") == numbers(reopened(work), "ada")


def test_a_released_lab_keeps_its_numbers_through_the_editor(tmp_path):
    before = released()
    copy = do(attempts.go_to(student_copy(before.lesson, "ab123"), 1), run())
    write_work(copy, tmp_path / "ab123.nnsim")
    work = authoring.show_task(authoring.edit(before, "").lesson, 1)
    work = authoring.set_task(work, authoring.new_task(work.document))
    for vary in ((), ("weights", "data")):  # a box that is cleared by mistake, and ticked again
        work = authoring.set_part(work, vary=vary)
    after = reopened(work)
    assert version(after) == 1 and numbers(after, "ab123") == numbers(before, "ab123")
    for part in after.lesson.parts:
        assert attempts.start_for(part, "ab123").network.flat().tolist() == [-1.0, -0.1, 0.7]
    [row] = mark(after.lesson, tmp_path)
    assert (row.points(after.lesson), row.flags) == ([0, 1], {})
    [row] = mark(teachers_lab(authoring.set_own_numbers(work, True)), tmp_path)
    assert "wrong_variant" in row.flags


def test_copies_sheets_and_marking_agree_on_a_later_parts_numbers(tmp_path):
    vary = {"vary": ["weights", "data"]}
    lab = typed({**vary, "tasks": [LEARN]}, {**vary, "tasks": [PREDICT], "draw": 1}).lesson
    work = reopened(student_copy(lab, "ada"))
    shown_by_the_first = by_hand(work.document)[0]
    work = attempts.go_to(do(work, run()), 1)
    assert numbers_of(from_lab.exercises(lab, ["ada"])[1].document) == numbers_of(work.document)
    write_work(do(work, by_hand(work.document)[0]), tmp_path / "ada.nnsim")
    [row] = mark(lab, tmp_path)
    assert (row.points(lab), row.flags) == ([1, 1], {})
    assert grade(do(work, shown_by_the_first)).share < 1


@pytest.mark.parametrize(
    ("parts", "words"),
    [
        ([{"vary": ["weights"], "tasks": [x]} for x in (PREDICT, LEARN)], "the same numbers"),
        ([{"vary": ["weights"], "tasks": [LEARN]}] * 3, "Parts 1, 2 and 3 give"),
        ([{"tasks": [x]} for x in (LEARN, PREDICT, LEARN)], "Parts 1, 2 and 3 begin"),
        ([{"tasks": [x]} for x in (PREDICT, LEARN)], "Vary the starting weights"),
        (
            [{"vary": ["learning_rate"], "tasks": [PREDICT], "draw": k} for k in (0, 1)],
            "Vary the starting weights",
        ),
        ([{"vary": ["weights"], "tasks": [PREDICT, LEARN]}], "a part of its own"),
        ([{"vary": ["weights"], "tasks": [PREDICT], "draw": k} for k in (0, 1)], None),
        ([{"tasks": [LEARN]}] * 2, None),
    ],
)
def test_the_teacher_is_warned_where_one_task_gives_another_away(parts, words):
    found = list(giveaways(typed(*parts).lesson))
    assert [words in warning for warning in found] == ([True] if words else [])


@pytest.mark.parametrize(("work", "count"), [(released, 1), (lambda: made(["weights"]), 0)])
def test_handing_out_by_command_warns_of_shared_numbers(work, count, tmp_path, capsys):
    write_work(work(), path := tmp_path / "lab.nnsim")
    assert main(["handout", str(path), "-o", str(tmp_path / "copies"), "--json"]) == 0
    assert len(json.loads(capsys.readouterr().out)["warnings"]) == count


# Final predictions


def exam(vary=("weights", "data"), student="ada"):
    return student_copy(released(vary, feedback=False).lesson, student)


@pytest.mark.parametrize(
    "ids", [["bob", "ada"], ["", "ada"], ["ADA"], ["bob", "eve", "", " A da"], ["ada2", "ADA"]]
)
@pytest.mark.parametrize("steps", [1, 2])
def test_a_final_prediction_comes_back_with_its_id(ids, steps):
    work = do(exam(), Steps(*["9 9 9 9 9"] * steps))
    made = work.attempt.predictions
    for student in ids:
        work = reopened(attempts.with_student(work, student))
    assert work.attempt.predictions == made and work.document.state.step == steps
    assert version(work) == 1


def test_nor_do_undo_and_start_again_give_a_second_try():
    session = opened(do(exam(), WRONG))
    session.undo()
    assert len(session.attempt.predictions[0]) == 2
    with pytest.raises(NnsimError, match="final"):
        attempts.restart(session.work)
    with pytest.raises(NnsimError, match="student's copy"):
        authoring.edit(session.work, "")


def test_another_id_with_the_very_same_numbers_gives_no_second_try():
    work = do(exam(["learning_rate"]), WRONG)
    rate = work.document.training.learning_rate
    others = [attempts.with_student(work, student) for student in STUDENTS]
    alike = [x.document.training.learning_rate == rate for x in others]
    assert [bool(x.attempt.predictions) for x in others] == alike and len(set(alike)) == 2


def test_a_student_who_corrects_their_id_predicts_on_their_own_numbers(tmp_path):
    work = attempts.with_student(do(exam(student='ad"\\a'), WRONG), "ada")
    work = reopened(do(work, by_hand(work.document)[0]))
    assert version(work) == 2
    write_work(work, tmp_path / "ada.nnsim")
    [row] = mark(lab := released(feedback=False).lesson, tmp_path)
    assert (row.points(lab), row.flags) == ([1, 0], {})


def test_with_feedback_nothing_is_final_and_so_nothing_is_stored():
    work = attempts.with_student(do(student_copy(released().lesson, "ada"), WRONG), "bob")
    assert version(work) == 1 and not attempts.with_student(work, "ada").attempt.predictions


def test_a_round_of_many_ids_is_refused_and_drops_no_prediction():
    work = do(exam(), WRONG)
    for student in STUDENTS[:MAX_OTHER_IDS]:
        work = do(attempts.with_student(work, student), WRONG)
    with pytest.raises(NnsimError, match="takes no more"):
        attempts.with_student(work, "one more")
    assert attempts.with_student(reopened(work), "ada").attempt.predictions
