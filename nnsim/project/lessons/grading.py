"""What each task has earned. The lesson panel and marking both ask here."""

from msgspec import structs

from nnsim.core.errors import NnsimError
from nnsim.language import tr
from nnsim.project.documents.base import BaseDocument
from nnsim.text.markdown import literal
from nnsim.text.phrases import listed

from .attempts import asks_of_own_network, shares_network, start_for
from .checks import findings, question
from .checks.questions import Grade, QuestionCheck
from .lesson import Attempt, Lesson
from .on_the_bench.locks import broken_since


class Grader:
    """`lesson` may be the teacher's, and not the one in the student's file."""

    def __init__(self, lesson: Lesson, attempt: Attempt, present: BaseDocument | None) -> None:
        self.lesson, self.attempt, self._present = lesson, attempt, present

    def start(self, task: int) -> BaseDocument:
        return start_for(self.lesson.part_of(task), self.attempt.student)

    def latest(self, task: int) -> BaseDocument | None:
        """The network that is open at a task, or that was left there."""
        lesson, attempt = self.lesson, self.attempt
        open_here = attempt.task < len(lesson.tasks) and shares_network(lesson, attempt.task, task)
        return self._present if open_here else attempt.left.get(lesson.part_numbers[task])

    def networks(self, task: int) -> list[BaseDocument]:
        """The student's that could solve a task, the likeliest first."""
        if self.lesson.tasks[task].predicts:
            return []
        kind = self.lesson.part_of(task).start.kind
        found = self.attempt.kept.get(task), self.latest(task)
        return [x for x in found if x is not None and x.kind == kind]

    def grade(self, task: int) -> Grade:
        asked = question(self.lesson.tasks[task])
        if asked is None:
            return self._of_network(task, self.networks(task))
        if asks_of_own_network(self.lesson, task):
            documents = self.networks(task) or [self.start(task)]
            grades = [self._answered(task, asked, each, [each]) for each in documents]
            open_ones = [grade for grade in grades if grade.share is None]
            return next((grade for grade in grades if grade.share), (open_ones or grades)[-1])
        start, teachers = self.start(task), self.lesson.part_of(task).start
        if not (asked.quantity or asked.predicts):
            start = teachers  # the answer is the same for all, and so are the slips that spoil it
            asked = asked.worded(self.lesson.tasks[task].text)
        elif start is not teachers:
            asked = structs.replace(asked, mistakes=())  # they were foreseen for other numbers
        return self._answered(task, asked, start, self.networks(task))

    def _answered(
        self, task: int, asked: QuestionCheck, about: BaseDocument, networks: list[BaseDocument]
    ) -> Grade:
        """The answer counts once one of the networks meets any other checks."""
        alone = len(self.lesson.tasks[task].checks) == 1
        network = None if alone else self._of_network(task, networks)
        try:
            answer = asked.grade(about, self.attempt, task, self.lesson.expressions)
        except NnsimError as error:
            answer = Grade(0.0, False, str(error), literal(str(error)))
        if network is None or network.share:
            return answer
        if network.share is None:  # a person decides, unless the answer has lost the points anyway
            note = f"{answer.note}; {network.note}"
            return answer if answer.share == 0 else answer._replace(share=None, note=note)
        if not self.lesson.feedback:  # the student is told as much as if the network met them
            return network._replace(done=answer.done, advice=answer.advice)
        return network._replace(advice=literal(network.advice).replace("\n", "  \n"))

    def _of_network(self, task: int, networks: list[BaseDocument]) -> Grade:
        start, part, note = self.start(task), self.lesson.part_of(task), tr("not begun")
        advice, refused = "", None
        for document in networks:
            found = findings(self.lesson.tasks[task], document, start, part.own_data)
            note = "; ".join(finding.note for finding in found)
            advice = "\n".join(finding.line for finding in found)
            if labels := broken_since(start, document, part.locked, but=["data"]):
                note = advice = tr("changed although locked: {labels}", labels=listed(labels))
            elif all(finding.holds for finding in found):
                if (grade := self._met(task, document, Grade(1.0, True, note, advice))).share:
                    return grade
                if refused is None or refused.share is None:  # one that is disproved settles it
                    refused = grade
        return refused or Grade(0.0, False, note, advice, begun=bool(networks))

    def _met(self, task: int, document: BaseDocument, grade: Grade) -> Grade:
        """For a network that meets a task. Marking also asks how it came about."""
        return grade

    def key(self, task: int) -> str:
        """The right answer for this student, or what the network must do."""
        wanted, start = self.lesson.tasks[task], self.start(task)
        asked = question(wanted)
        if asked is None:
            return "; ".join(finding.goal for finding in findings(wanted, start, start))
        if asks_of_own_network(self.lesson, task):
            return tr("that of the student's own network")
        return wanted.explanation if asked.by_hand and wanted.explanation else asked.key(start)

    def own_key(self, task: int, asked: QuestionCheck) -> str:
        """The right answer about the student's own network: the one that `grade` went by."""
        documents = self.networks(task) or [self.start(task)]
        fitting = (x for x in documents if self._answered(task, asked, x, [x]).share)
        return asked.key(next(fitting, documents[-1]))
