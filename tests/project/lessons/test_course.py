import pytest

from nnsim.project.file.reader import read_work
from nnsim.project.file.writer import write_work
from nnsim.project.lessons import attempts
from nnsim.project.lessons.authoring import require_markable
from nnsim.project.lessons.course import course, following
from nnsim.teaching.marking.submissions import mark

from .helpers import do, grade
from .solutions import SOLUTIONS

LESSONS = dict(enumerate(course().items(), start=1))


def test_the_course_has_fourteen_lessons_in_order():
    assert [title.split(".")[0] for title in course()] == [str(k) for k in range(1, 15)]
    assert following("4. The perceptron rule") == "5. XOR has no line"
    assert following("14. Recurrence") is None


@pytest.mark.parametrize("number", LESSONS)
def test_each_task_fails_at_first_and_when_done_wrongly_but_can_be_solved(number, tmp_path):
    title, path = LESSONS[number]
    lab = read_work(path).lesson
    assert lab.title == title
    require_markable(lab)
    work = attempts.begin(lab, "ada")
    assert len(SOLUTIONS[number]) == len(lab.tasks)
    for task, (right, wrong) in enumerate(SOLUTIONS[number]):
        assert grade(attempts.go_to(attempts.begin(lab), task)).share == 0, task + 1
        work = attempts.go_to(work, task)
        assert grade(work).share == 0, f"the work before it solves task {task + 1}"
        assert grade(do(work, wrong)).share < 1, task + 1
        work = do(work, right)
        assert grade(work).share == 1, (task + 1, grade(work).note)
    write_work(work, tmp_path / "ada.nnsim")
    [submission] = mark(lab, tmp_path)
    assert (submission.total(lab), submission.flags) == (lab.points, {})
