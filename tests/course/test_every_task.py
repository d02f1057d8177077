import pytest

from nnsim.project.file.reader import read_work
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.course import course
from tests.project.lessons.helpers import work_through

from . import solutions_models, solutions_neurons, solutions_slopes, solutions_training

LESSONS = {int(title.split(".")[0]): (title, path) for title, path in course().items()}
SOLUTIONS = (
    solutions_neurons.SOLUTIONS
    | solutions_slopes.SOLUTIONS
    | solutions_training.SOLUTIONS
    | solutions_models.SOLUTIONS
)


@pytest.mark.parametrize("number", LESSONS)
def test_each_task_fails_at_first_and_when_done_wrongly_but_can_be_solved(number, tmp_path):
    work_through(*LESSONS[number], SOLUTIONS[number], tmp_path)


@pytest.mark.parametrize("number", LESSONS)
def test_a_lesson_shows_a_picture_explains_every_task_and_ends_with_a_recap(number):
    lesson = read_work(LESSONS[number][1]).lesson
    assert "?" in lesson.text and lesson.summary and lesson.recap and lesson.pictures
    for task in lesson.tasks:
        assert task.title and task.explanation and task.hints, task.text
        if (asked := question(task)) is not None and asked.options:
            wrong = [why for k, why in enumerate(asked.why, start=1) if k != asked.value]
            assert len(wrong) == len(asked.options) - 1 and all(wrong), task.text
