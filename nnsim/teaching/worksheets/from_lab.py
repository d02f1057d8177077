"""A lab as worksheets: each student's tasks, with their own numbers and their own key."""

from collections.abc import Sequence
from itertools import groupby

from nnsim.language import tr
from nnsim.project.lessons.authoring import require_markable
from nnsim.project.lessons.checks import question
from nnsim.project.lessons.grading import Grader
from nnsim.project.lessons.lesson import Attempt, Lesson, Task
from nnsim.project.lessons.questions import EvidenceQuestion
from nnsim.text.markdown import literal, with_formulas
from nnsim.text.notation import counted, one_line
from nnsim.text.precision import usual_digits

from .compose import Exercise, Question


@usual_digits()
def exercises(lab: Lesson, students: Sequence[str]) -> list[Exercise]:
    found = []
    for student in students or [""]:
        require_markable(lab, student)
        grader = Grader(lab, Attempt(student=student), None)
        numbers = range(len(lab.tasks))
        # Steps to predict have a table of their own; other tasks share their part's network.
        groups = groupby(numbers, lambda k: (lab.part_numbers[k], lab.tasks[k].predicts and k + 1))
        for first, *rest in (list(tasks) for _, tasks in groups):
            task, words = lab.tasks[first], [lab.text] if first == 0 else []
            reading: list[str] = []
            if task.predicts:
                if task.reading or task.title:
                    reading, words = [*words, *_reading(task)], []
                words.append(f"{task.text}\n*[{counted(task.points, 'point')}]*")
            label = student and tr("Student {student}", student=student[:100])
            start, instructions = grader.start(first), "\n\n".join(words)
            questions = [_question(grader, k) for k in (first, *rest) if not task.predicts]
            title = tr("Task {number}", number=first + 1)
            if rest:
                title = tr("Tasks {first} to {last}", first=first + 1, last=rest[-1] + 1)
            kind, steps = ("train", task.predicts) if task.predicts else ("none", None)
            asked = instructions, questions, title, kind, steps
            found.append(Exercise(label, start, *asked, reading, lab.pictures))
    return found


def _question(grader: Grader, number: int) -> Question:
    task = grader.lesson.tasks[number]
    asked, text, key = question(task), task.text, grader.key(number)
    if asked is not None and asked.options:
        text += "\n\n" + "\n".join(
            f"{k}. {with_formulas(x)}" for k, x in enumerate(asked.options, 1)
        )
    # The key of what is marked by hand is the teacher's own Markdown.
    answer = key if asked is not None and asked.by_hand else with_formulas(key)
    lines = asked.lines if asked else 3
    sketch = isinstance(asked, EvidenceQuestion)
    return Question(text, task.points, answer, lines, f"{number + 1}.", _reading(task), sketch)


def _reading(task: Task) -> tuple[str, ...]:
    return (f"# {literal(one_line(task.title))}", *task.reading) if task.title else task.reading
