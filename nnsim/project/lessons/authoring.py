"""Making a lab. While the teacher edits, the open network is the start of the part on show."""

from dataclasses import replace
from typing import Any

from nnsim.core.errors import refusal
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits.training import reset
from nnsim.project.file.parsing import place

from .attempts import parts_of, shown, start_for, steps_to_predict
from .checks import CHECKS, expected, findings, question
from .lesson import Attempt, Check, Lesson, Part, Task
from .locks import SIDE_PANELS
from .validation import validate
from .work import Work


def new_check(kind: str, start: object) -> Check:
    """A valid one, to change from."""
    of = "parameters" if "of" in CHECKS[kind].keys and kind != "number" else ""
    if kind == "choice":
        return Check(kind, value=1, options=(tr("Yes"), tr("No")))
    if kind == "shape":
        return Check(kind, sizes=start.network.sizes if isinstance(start, Document) else ())
    value = {"loss": 0.01, "parameters": 10.0, "number": 0.0}.get(kind, 1.0)
    return Check(kind, of, value if "value" in CHECKS[kind].keys else None)


def new_task(start: object) -> Task:
    if not isinstance(start, Document):
        return Task(tr("Recall a stored memory from the probe."), (Check("recall"),))
    if start.state.classes is None:
        return Task(tr("Bring the loss down to 0.01."), (new_check("loss", start),))
    return Task(tr("Get every sample right."), (new_check("accuracy", start),))


def as_start(document: Any) -> Any:
    """Step 0 of it, so that trying the lab out does not hand out the solution."""
    start = replace(document, notes="")
    if isinstance(start, Document):
        start = reset(start)
        return start if start.timeline.end == 0 else start.restarted(start.network)
    return start.edited() if start.end else start


def lesson_of(work: Work) -> Lesson:
    """With the teacher's latest changes to the network."""
    lesson, attempt = parts_of(work)
    if not attempt.editing:
        return lesson
    number, start = lesson.part_numbers[attempt.task], as_start(work.document)
    part = lesson.parts[number]
    if start.views == part.start.views and start.same_work(part.start):
        return lesson
    return lesson.with_part(number, replace(part, start=start))


def edit(work: Work, title: str) -> Work:
    """Open its lab for editing, or make it one."""
    document = work.document
    if work.lesson is None:
        rules = (("data",), SIDE_PANELS) if isinstance(document, Document) else ((), ())
        part = Part(as_start(document), (new_task(document),), *rules)
        lesson = Lesson(title, document.notes, (part,))
        return Work(replace(document, notes=""), lesson, Attempt(editing=True))
    if work.lesson.handout:
        raise refusal("This is a student's copy. Open the teacher's own lab to edit it.")
    return show_task(work.lesson, 0)


def show_task(lesson: Lesson, task: int) -> Work:
    """With the start of that task's part as the open network."""
    return shown(lesson, Attempt(task, editing=True))


def _with(work: Work, lesson: Lesson, task: int | None = None) -> Work:
    old, attempt = parts_of(work)
    if lesson == old:
        return work
    return Work(work.document, lesson, attempt if task is None else replace(attempt, task=task))


def set_lesson(work: Work, **changes: Any) -> Work:
    return _with(work, replace(parts_of(work)[0], **changes))


def _here(work: Work) -> tuple[Lesson, int, list[Task], int]:
    """The lesson, the part on show, its tasks, and the place among them of the task on show."""
    lesson, attempt = parts_of(work)
    number = lesson.part_numbers[attempt.task]
    first = lesson.part_numbers.index(number)
    return lesson, number, list(lesson.parts[number].tasks), attempt.task - first


def set_part(work: Work, moved: int = 0, **changes: Any) -> Work:
    lesson, number, _, _ = _here(work)
    changed = lesson.with_part(number, replace(lesson.parts[number], **changes))
    return _with(work, changed, parts_of(work)[1].task + moved)


def set_task(work: Work, task: Task) -> Work:
    validate(task, work.document)
    _, _, tasks, k = _here(work)
    return set_part(work, tasks=(*tasks[:k], task, *tasks[k + 1 :]))


def add_task(work: Work) -> Work:
    _, _, tasks, k = _here(work)
    return set_part(work, 1, tasks=(*tasks[: k + 1], new_task(work.document), *tasks[k + 1 :]))


def move_task(work: Work, by: int) -> Work:
    _, _, tasks, k = _here(work)
    if not 0 <= k + by < len(tasks):
        raise refusal("A task moves within its own part.")
    tasks.insert(k + by, tasks.pop(k))
    return set_part(work, by, tasks=tuple(tasks))


def remove_task(work: Work) -> Work:
    """A part goes with its last task."""
    lesson, number, tasks, k = _here(work)
    if len(tasks) > 1:
        return set_part(work, -(k > 0), tasks=(*tasks[:k], *tasks[k + 1 :]))
    if len(lesson.parts) == 1:
        raise refusal("A lab needs at least one task.")
    rest = replace(lesson, parts=(*lesson.parts[:number], *lesson.parts[number + 1 :]))
    return show_task(rest, max(0, parts_of(work)[1].task - 1))


def add_part(work: Work) -> Work:
    """After the one on show, and at first with the same network and rules."""
    lesson, number = lesson_of(work), _here(work)[1]
    part = replace(lesson.parts[number], tasks=(new_task(work.document),))
    lesson = replace(lesson, parts=(*lesson.parts[: number + 1], part, *lesson.parts[number + 1 :]))
    return show_task(lesson, lesson.part_numbers.index(number + 1))


def require_markable(lesson: Lesson, student: str = "") -> None:
    """Refuse a lab with a task that has no answer for this student."""
    for number, task in enumerate(lesson.tasks):
        where = tr("Task {number}", number=number + 1)
        if student:
            where = tr("Task {number}, for {student}", number=number + 1, student=student)
        with place(where):
            require_answer(task, start_for(lesson.part_of(number), student))


def require_answer(task: Task, start: Any) -> None:
    asked = question(task)
    if asked is not None and asked.check == "number":
        expected(asked, start)
    if task.predicts:
        steps_to_predict(start, task.predicts)
    for check in task.checks:
        # These depend on the data alone, so no network of the student's could ever meet them.
        test = CHECKS[check.check].test
        if test and (CHECKS[check.check].of or check.of) in ("accuracy", "wrong", "loss"):
            test(start, check)


def solved_at_start(task: Task, start: Any) -> bool:
    return question(task) is None and all(x.holds for x in findings(task, start, start))
