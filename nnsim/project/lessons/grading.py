"""What each task has earned. The lesson panel and marking both ask here."""

from typing import Any, NamedTuple

from nnsim.core.errors import NnsimError
from nnsim.core.learning.record import Step
from nnsim.explanation.practice import Judgement, blanks, judge
from nnsim.explanation.practice.slips import SLIPS
from nnsim.language import tr
from nnsim.text.notation import Notation, counted, listed, number

from .attempts import shares_network, start_for, steps_to_predict
from .checks import answers, expected, findings, is_coarse, question
from .lesson import Attempt, Check, Lesson
from .locks import broken


class Grade(NamedTuple):
    share: float | None  # of the task's points; None for a text, which a person marks
    done: bool  # as far as the student can tell without feedback
    note: str = ""  # for the teacher
    advice: str = ""  # for the student; it gives no answer away


class Grader:
    """`lesson` may be the teacher's, and not the one in the student's file."""

    def __init__(self, lesson: Lesson, attempt: Attempt, present: Any) -> None:
        self.lesson, self.attempt, self._present = lesson, attempt, present

    def start(self, task: int) -> Any:
        return start_for(self.lesson.part_of(task), self.attempt.student)

    def networks(self, task: int) -> list[Any]:
        """The student's that could solve a task, the likeliest first."""
        lesson, attempt = self.lesson, self.attempt
        if lesson.tasks[task].predicts:
            return []
        open_here = attempt.task < len(lesson.tasks) and shares_network(lesson, attempt.task, task)
        latest = self._present if open_here else attempt.left.get(lesson.part_numbers[task])
        kind = type(lesson.part_of(task).start)
        return [each for each in (attempt.kept.get(task), latest) if isinstance(each, kind)]

    def grade(self, task: int) -> Grade:
        asked = question(self.lesson.tasks[task])
        network = self._of_network(task) if self.lesson.tasks[task].checks != (asked,) else None
        if asked is None:
            return network or Grade(0.0, False)
        try:
            answer = (
                self._of_prediction(task) if asked.check == "predict" else self._of(task, asked)
            )
        except NnsimError as error:
            answer = Grade(0.0, False, str(error), str(error))
        return answer if network is None or network.share else network

    def _of_network(self, task: int) -> Grade:
        start, locked, note = self.start(task), self.lesson.part_of(task).locked, tr("not begun")
        advice = ""
        for document in self.networks(task):
            found = findings(self.lesson.tasks[task], document, start)
            note = "; ".join(finding.note for finding in found)
            advice = "\n".join(f"{'✓' if x.holds else '✗'} {x.note}" for x in found)
            if labels := broken(start, document, [x for x in locked if x != "data"]):
                note = advice = tr("changed although locked: {labels}", labels=listed(labels))
            elif all(finding.holds for finding in found):
                return Grade(1.0, True, note, advice)
        return Grade(0.0, False, note, advice)

    def _of(self, task: int, asked: Check) -> Grade:
        text = self.attempt.answers.get(task, "")
        if not text.strip():
            return Grade(0.0, False, tr("not answered"))
        if asked.check == "text":
            return Grade(None, True, text)
        right = answers(asked, self.start(task), text)
        given = tr("option {text}", text=text) if asked.check == "choice" else text
        note = given if right else tr("{given} (wanted: {key})", given=given, key=self.key(task))
        coarse = asked.check == "number" and is_coarse(asked, self.start(task), text)
        return Grade(
            float(right), True, note, tr("Nearly. Give more digits.") * (coarse and not right)
        )

    def judgements(self, task: int) -> list[Judgement]:
        rows, start = self.attempt.predictions.get(task, ()), self.start(task)
        steps = steps_to_predict(start, min(len(rows), self.lesson.tasks[task].predicts))
        return [judge(step, start.notation, row) for step, row in zip(steps, rows, strict=False)]

    def _of_prediction(self, task: int) -> Grade:
        count, judged = self.lesson.tasks[task].predicts, self.judgements(task)
        notes = [tr("{count} of {steps}", count=len(judged), steps=counted(count, "step"))]
        notes.append(counted(sum(each.mistakes for each in judged), "mistake"))
        slips = dict.fromkeys(SLIPS[slip] for each in judged for slip in each.slips)
        note = " ".join([f"{', '.join(notes)}.", *slips])
        return Grade(sum(each.share for each in judged) / count, len(judged) == count, note, note)

    def key(self, task: int) -> str:
        """The right answer for this student, or what the network must do."""
        wanted, start = self.lesson.tasks[task], self.start(task)
        asked = question(wanted)
        if asked is None:
            return "; ".join(finding.goal for finding in findings(wanted, start, start))
        if asked.check == "number":
            within = f" ± {number(asked.tolerance)}" if asked.tolerance else ""
            return number(expected(asked, start), 6) + within
        if asked.check == "choice":
            right = int(asked.value or 1)  # a copy without feedback holds none
            return tr("option {number}: {text}", number=right, text=asked.options[right - 1])
        if asked.check == "text":
            return wanted.explanation or tr("marked by hand")
        steps = steps_to_predict(start, wanted.predicts)
        return " ".join(_step_key(step, start.notation) for step in steps)


def _step_key(step: Step, notation: Notation) -> str:
    values = ", ".join(f"{x.label} = {number(x.value)}" for x in blanks(step, notation))
    return tr("Step {number}: {values}.", number=step.number, values=values)
