"""Practice on any network: each step stays hidden until it has been predicted."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import TrainedHub
from nnsim.gui.teaching.controls import heading, push
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.widgets.controls import column, label, row, say
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.edits.settings_edits import set_training
from nnsim.project.edits.training import advance
from nnsim.project.lessons.predicting import quiz_on, unfit
from nnsim.project.viewmodels.working.map import rule_in_words
from nnsim.project.viewmodels.working.summary import update_formula

from .prediction import PredictionForm

_RULES: dict[str, Callable[..., str]] = {"layers": update_formula, "map": rule_in_words}


class PracticePanel(QWidget):
    def __init__(self, hub: TrainedHub[Any]) -> None:
        super().__init__()
        self._hub, self._session = hub, hub.session
        self._shown: object = None
        self._stepping = False  # the form keeps its numbers while their step is taken
        self._steps = self._right = 0
        self._title, self._reason = heading(size=14), label(wrap=True)
        self._rule, self._tally = (label(wrap=True, colour=theme.MUTED) for _ in range(2))
        self._tally.setObjectName("tally")
        self.form = PredictionForm(self._take, self._go_on)
        stop = push(
            "stop_practice", tr("Stop"), tr("Leave practice"), lambda: hub.session.practise(False)
        )
        self._one = push(
            "one_at_a_time",
            tr("Use one sample at a time"),
            tr("Set the batch size to 1"),
            self._use_one_sample,
        )
        self._title.setWordWrap(False)
        page = ScrollingColumn()
        page.add(self._reason, self._one, self._rule, self.form, self._tally)
        page.column.addStretch()
        top = row(self._title, None, stop)
        top.setContentsMargins(12, 6, 8, 0)
        column(self, top).addWidget(page, 1)

    def _key(self) -> object:
        document = self._hub.document
        return document.state, isinstance(document, Document) and document.bias_form

    def refresh(self) -> None:
        if self._stepping or self._shown == self._key():
            return
        self._shown, document = self._key(), self._hub.document
        reason = unfit(document)
        step = None if reason else self._session.next_step
        self._title.setText(tr("Predict step {step:,}", step=document.state.step + 1))
        say(
            self._reason, (reason or tr("The next step diverges. Lower η.")) if step is None else ""
        )
        rule = document.look_up(_RULES, tr("Practice"))
        say(self._rule, "" if step is None else rule(document.state))
        self._one.setVisible(document.state.batches.size > 1)
        self.form.setVisible(step is not None)
        if step is not None:
            self.form.ask(quiz_on(document, step))
        if not self._session.restraint.predicting:
            self._session.review(False)

    def take_focus(self) -> None:
        if self.form.isVisible():
            self.form.fields[0].setFocus()

    def _use_one_sample(self) -> None:
        self._hub.apply(tr("Set the batch size"), set_training, batch_size=1)
        self.refresh()
        self.take_focus()

    def _take(self, entries: list[str], first_time: bool) -> None:
        self._steps += 1
        if first_time:
            self._right += 1
        self._tally.setText(
            tr("Right at the first try: {right} of {steps}", right=self._right, steps=self._steps)
        )
        self._stepping, document = True, self._hub.document
        self._session.force(tr("Step"), advance(document, document.state.step + 1))
        self._session.review(True)
        self._stepping, self._shown = False, self._key()
        self.form.offer_next(True)

    def _go_on(self) -> None:
        self._stepping, self._shown = False, None
        self._session.review(False)
