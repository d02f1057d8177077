import pytest

from nnsim.project.lessons.course import first_edition

from .helpers import work_through
from .solutions import SOLUTIONS

LESSONS = dict(enumerate(first_edition().items(), start=1))


@pytest.mark.parametrize("number", range(1, 15))
def test_each_task_fails_at_first_and_when_done_wrongly_but_can_be_solved(number, tmp_path):
    work_through(*LESSONS[number], SOLUTIONS[number], tmp_path)
