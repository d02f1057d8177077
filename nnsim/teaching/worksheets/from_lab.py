"""A lab as worksheets: each student's tasks, with their own numbers and their own key."""

from collections.abc import Sequence
from itertools import groupby

from nnsim.language import tr
from nnsim.project.lessons.authoring import require_markable
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Attempt, Lesson
from nnsim.text.markdown import literal
from nnsim.text.notation import counted

from .compose import Exercise, Question

LINES = {"number": 2, "choice": 0, "text": 5}


def exercises(lab: Lesson, students: Sequence[str]) -> list[Exercise]:
    found = []
    for student in students or [""]:
        require_markable(lab, student)
        grader = Grader(lab, Attempt(student=student), None)
        numbers = range(len(lab.tasks))
        # Steps to predict have a table of their own; other tasks share their part's network.
        groups = groupby(numbers, lambda k: (lab.part_numbers[k], lab.tasks[k].predicts and k + 1))
        for first, *rest in (list(tasks) for _, tasks in groups):
            task, words = lab.tasks[first], [lab.text] * (first == 0)
            if task.predicts:
                words.append(f"{task.text} *[{counted(task.points, 'point')}]*")
            found.append(
                Exercise(
                    student and tr("Student {student}", student=student[:100]),
                    grader.start(first),
                    "\n\n".join(words),
                    [_question(grader, k) for k in (first, *rest) if not task.predicts],
                    tr("Tasks {first} to {last}", first=first + 1, last=rest[-1] + 1)
                    if rest
                    else tr("Task {number}", number=first + 1),
                    "train" if task.predicts else "none",
                    task.predicts or None,
                )
            )
    return found


def _question(grader: Grader, number: int) -> Question:
    task = grader.lesson.tasks[number]
    asked, text = question(task), task.text
    kind = asked.check if asked else ""
    if asked is not None and asked.options:
        text += "\n\n" + "\n".join(f"{k}. {literal(x)}" for k, x in enumerate(asked.options, 1))
    answer = grader.key(number)
    answer = answer if kind == "text" else literal(answer)
    return Question(text, task.points, answer, LINES.get(kind, 3), f"{number + 1}.")
