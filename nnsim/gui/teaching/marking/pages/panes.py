"""A student's answer of any kind, alone or beside its question and the model answer."""

from collections.abc import Sequence

from PySide6.QtWidgets import QFrame, QSplitter, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.teaching.controls import heading
from nnsim.gui.teaching.lesson.evidence_view import EvidenceView
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.gui.teaching.prose import Prose, ScrollingColumn
from nnsim.gui.widgets.controls import Caption, column, fill, label, named, recolour, say
from nnsim.language import tr
from nnsim.teaching.marking.likeness import Span
from nnsim.teaching.marking.register import Row

from .reading import Answer, answer_of, model_answer, question_text
from .verbatim import StepsTable, Verbatim


class AnswerView(QWidget):
    """As tall as the answer."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.words = named(Verbatim(tr("The student's answer")), f"{name}_words")
        self._option = named(Prose(tr("The option chosen"), glossary=False), f"{name}_option")
        self._steps = named(StepsTable(tr("The predicted steps")), f"{name}_steps")
        self._evidence = EvidenceView()
        self._verdict = named(label(wrap=True), f"{name}_verdict")
        self._why = named(Prose(tr("Why"), glossary=False), f"{name}_why")
        parts = self.words, self._option, self._steps, self._evidence, self._verdict, self._why
        layout = column(self, *parts)
        layout.setSpacing(4)
        layout.addStretch()

    def present(self, answer: Answer, marked: Sequence[Span] = ()) -> None:
        self.words.show_text(answer.typed, marked)
        self._option.present(answer.option)
        self._steps.show_steps(answer.steps)
        self._evidence.present(answer.evidence)
        recolour(
            self._verdict, {True: theme.GOOD, False: theme.BAD, None: theme.MUTED}[answer.good]
        )
        say(self._verdict, answer.verdict)
        self._why.present(answer.why)


class _Pane(QFrame):
    def __init__(self, title: str, *widgets: QWidget) -> None:
        super().__init__()
        fill(self, theme.PAPER)
        self.setFrameShape(QFrame.Shape.StyledPanel)
        self.setMinimumSize(110, 70)
        self.title, self.page = Caption(12), ScrollingColumn()
        self.title.present(title)
        self.page.column.setContentsMargins(10, 0, 10, 8)
        self.page.add(*widgets)
        self.page.column.addStretch(1)
        layout = column(self)
        layout.setSpacing(0)
        layout.addLayout(column(None, self.title, margins=(10, 6, 8, 2)))
        layout.addWidget(self.page, 1)


class SideBySide(QSplitter):
    """`name` begins the names of its widgets."""

    def __init__(self, desk: Desk, name: str) -> None:
        super().__init__(childrenCollapsible=False)
        self._desk, self._shown = desk, tuple[object, ...]()
        self._title = heading()
        self._question = named(Prose(tr("The question"), glossary=False), f"{name}_question")
        self._model = named(Prose(tr("The model answer"), glossary=False), f"{name}_model")
        self._answer = AnswerView(f"{name}_answer")
        self._flags = named(label(wrap=True, colour=theme.MUTED), f"{name}_flags")
        self._panes = (
            _Pane(tr("Question"), self._title, self._question),
            _Pane(tr("Model answer"), self._model),
            _Pane("", self._answer, self._flags),
        )
        for place, (pane, width) in enumerate(zip(self._panes, (5, 6, 9), strict=True)):
            self.addWidget(pane)
            self.setStretchFactor(place, width)
        self.setSizes([500, 600, 900])

    def present(self, row: Row, task: int) -> None:
        desk, lab, own = self._desk, self._desk.book.lab, self._panes[-1]
        own.title.present(tr("Answer of {student}", student=desk.name_of(row)))
        say(self._flags, "\n".join(f"⚑ {flag}" for flag in desk.flags_of(row)))
        if (shown := (lab, row.submission, task)) == self._shown:
            return
        for pane in self._panes if shown[::2] != self._shown[::2] else [own]:
            pane.page.verticalScrollBar().setValue(0)
        self._shown = shown
        say(self._title, lab.tasks[task].title)
        self._question.present(question_text(lab.tasks[task]), lab.pictures)
        self._model.present(model_answer(lab, row.submission, task), lab.pictures)
        self._answer.present(answer_of(lab, row.submission, task))

    def show_question(self, shown: bool) -> None:
        self._panes[0].setVisible(shown)

    def scroll_answer(self, pages: int) -> None:
        bar = self._panes[-1].page.verticalScrollBar()
        bar.setValue(bar.value() + pages * bar.pageStep() * 9 // 10)
