"""A task's grade in the words that the student sees."""

from nnsim.language import tr

from .checks import question
from .lesson import Lesson
from .questions import Grade


def task_status(lesson: Lesson, task: int, grade: Grade) -> tuple[str, str]:
    """In a word, and as a sign."""
    if lesson.feedback and grade.share == 1:
        return tr("solved"), " ✓"
    answered = grade.done and question(lesson.tasks[task]) is not None
    return (tr("answered"), " •") if answered else (tr("open"), "")


def verdict(lesson: Lesson, number: int, grade: Grade) -> tuple[str, bool | None]:
    """The words, and whether they are good news."""
    asked = question(lesson.tasks[number])
    advice = grade.advice
    if grade.share is None:
        return tr("Your teacher will read this."), None
    if not lesson.feedback:
        if asked is None:
            return tr("If any network that you make here meets the task, it counts."), None
        if grade.done:
            return tr("Answered."), None
        is_unreadable = advice and asked.form == "number"
        return (advice, False) if is_unreadable else ("", None)
    if grade.share == 1:
        return tr("✓ Solved") if asked is None else tr("✓ Right"), True
    if asked is not None and asked.predicts:
        again = tr("The first try at a step counts, but you can start again.")
        return f"{advice} {again}" if grade.done else "", None
    return ("✗ " + (advice or tr("Not right. Try again.")), False) if grade.done else (advice, None)
