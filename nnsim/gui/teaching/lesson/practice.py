"""Practice: a step of the open network, or a dealt problem, stays hidden until it is predicted."""

from collections.abc import Callable
from typing import Any, cast

import numpy as np
from PySide6.QtWidgets import QAbstractButton, QWidget

from nnsim.explanation.practice.blanks import IN_BATCHES
from nnsim.explanation.practice.form import unbroken
from nnsim.explanation.practice.slips import SLIPS
from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import TrainedHub
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.controls import heading, push
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.widgets.controls import Choice, column, fill, label, named, row, say
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.documents.trained import AnyTrained
from nnsim.project.edits.settings_edits import set_training
from nnsim.project.edits.training import advance
from nnsim.project.lessons.practice_problems import Problem, deal, topic_for
from nnsim.project.lessons.practice_problems.topics import TOPICS, topic_like
from nnsim.project.lessons.predicting import quiz_on, unfit
from nnsim.project.lessons.work import Work
from nnsim.project.sessions.layered import Session
from nnsim.project.viewmodels.working.map import rule_in_words
from nnsim.project.viewmodels.working.summary import update_formula

from . import slip_book
from .prediction import PredictionForm

_RULES: dict[str, Callable[..., str]] = {"layers": update_formula, "map": rule_in_words}
OWN, MY_SLIPS = "own", "slips"  # beside the keys of `TOPICS`


class PracticePanel(QWidget):
    """A dealt problem has a bench of its own, so the open work is never touched."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self._workspace, self._session = workspace, workspace.session
        self._own = cast(TrainedHub[Any], workspace.hub)  # only benches that train offer practice
        self._problem: Problem | None = None
        self._rng = np.random.default_rng()
        self._shown: object = None
        self._stepping = False  # the form keeps its numbers while their step is taken
        self._steps = self._right = 0
        self._title, self._reason, self._recall = (
            heading(size=14),
            label(wrap=True),
            label(wrap=True),
        )
        self._aside, self._rule, self._tally = (
            label(wrap=True, colour=theme.MUTED) for _ in range(3)
        )
        named(self._tally, "tally").setText(tr("The first try counts in your tally."))
        named(self._reason, "practice_reason")
        named(self._recall, "recalled_slip").setMargin(6)
        fill(self._recall, theme.NOTE)
        self._topic = OWN
        self._topics = named(Choice(tr("What to practise"), self._pick), "practice_topic")
        self.form = PredictionForm(self._take, self._go_on)
        stop = push(
            "stop_practice", tr("Stop"), tr("Leave practice"), lambda: self._session.practise(False)
        )
        self._one = push(
            "one_at_a_time",
            tr("Use one sample at a time"),
            tr("Set the batch size to 1"),
            self._use_one_sample,
        )
        self._instead = push(
            "deal_instead",
            tr("Deal me a problem instead"),
            tr("Practise on one that can be worked by hand. Your network stays as it is"),
            lambda: self._pick(topic_like(self._own.document)),
        )
        self._title.setWordWrap(False)
        page = ScrollingColumn()
        page.add(self._aside, self._reason, self._one, self._instead, self._tally)
        page.add(self._recall, self._rule, self.form)
        page.column.addStretch()
        top = row(self._title, None, stop)
        top.setContentsMargins(12, 6, 8, 0)
        topics = row(self._topics)
        topics.setContentsMargins(12, 0, 8, 0)
        column(self, top, topics).addWidget(page, 1)
        self._own.refused.connect(self._refuse)

    def _key(self) -> object:
        document = self._own.document
        return document.state, isinstance(document, Document) and document.bias_form

    def refresh(self) -> None:
        if self._stepping or self._shown == self._key():
            return
        is_new, self._shown = self._shown is None, self._key()
        if self._session.lesson is None:  # a command may have changed the work under a problem
            self._ask_own()
        elif is_new:
            self._pick(MY_SLIPS if topic_for(slip_book.due()) else topic_like(self._own.document))
        else:
            self._session.practise(False)

    def take_focus(self) -> None:
        (self.form.fields[0] if self.form.isVisible() else self._topics).setFocus()

    def _refuse(self, why: str) -> None:
        """A problem's bench has no status line."""
        if self._problem is not None:
            say(self._reason, why)

    def _pick(self, topic: str) -> None:
        if topic == OWN:
            self._ask_own()
        else:
            self._topic = topic
            self._deal()
        self.take_focus()

    def _present(self, title: str, document: AnyTrained, has_rule: bool) -> None:
        options = {OWN: tr("This network")} if self._session.lesson is None else {}
        options |= {MY_SLIPS: tr("My slips")} | {key: x.title for key, x in TOPICS.items()}
        self._topics.present(options, self._topic)
        self._title.setText(title)
        rule = document.look_up(_RULES, tr("Practice"))
        say(self._rule, unbroken([rule(document.state)]) if has_rule else "")

    # The open network

    def _ask_own(self) -> None:
        self._topic, self._problem, document = OWN, None, self._own.document
        self._workspace.uncover()
        reason = unfit(document)
        step = None if reason else self._own.session.next_step
        title = tr("Predict step {step:,}", step=document.state.step + 1)
        self._present(tr("Practice") if step is None else title, document, step is not None)
        say(
            self._reason, (reason or tr("The next step diverges. Lower η.")) if step is None else ""
        )
        for line in (self._aside, self._recall):
            say(line, "")
        self._one.setVisible(reason == IN_BATCHES)
        quiz = None if step is None else quiz_on(document, step)
        self._instead.setVisible(quiz is None or not any(x.value for x in quiz.blanks))
        for part in (self.form, self._tally):
            part.setVisible(step is not None)
        if quiz is not None:
            self._workspace.player.pause()
            self.form.ask(quiz)
        if self._session.restraint.predicting != (step is not None):
            self._session.practise(True, stand_by=step is None)

    def _use_one_sample(self) -> None:
        self._own.apply(tr("Set the batch size"), set_training, batch_size=1)
        self.refresh()
        self.take_focus()

    # Dealt problems

    def _deal(self) -> None:
        self._workspace.player.pause()
        self._shown, due = self._key(), slip_book.due()
        topic = TOPICS.get(self._topic) or topic_for(due)
        any_topic = TOPICS[topic_like(self._own.document)]
        self._problem = problem = deal(topic or any_topic, self._rng, due)
        self._lay_out(problem.document)
        self._present(problem.topic.title, problem.document, not problem.topic.forward_only)
        say(self._aside, tr("Your own work waits, unchanged."))
        say(self._reason, "" if topic else tr("No slip of yours is left to practise."))
        say(self._recall, _recalling(problem.recalls, due))
        self._one.hide()
        self._instead.hide()
        for part in (self.form, self._tally):
            part.show()
        self.form.ask(problem.quiz, takes_a_step=not problem.topic.forward_only)

    def _lay_out(self, document: AnyTrained) -> None:
        old, bench = self._workspace.cover, self._workspace.cover_for(document)
        if bench is not old:
            bench.hub.refused.connect(self._refuse)
            for every in bench.findChildren(QAbstractButton, "all_neurons"):
                every.setChecked(True)  # since every neuron is asked about
        bench.hub.session.deal(Work(document))
        bench.show_saved_views()

    # Either

    def _take(self, entries: list[str], first_time: bool) -> None:
        self._steps += 1
        if first_time:
            self._right += 1
        self._tally.setText(
            tr("Right at the first try: {right} of {steps}", right=self._right, steps=self._steps)
        )
        problem, session = (
            self._problem,
            (self._workspace.cover or self._workspace.bench).hub.session,
        )
        self._stepping, document = True, cast(AnyTrained, session.document)
        if problem is None or not problem.topic.forward_only:
            session.force(tr("Step"), advance(document, document.state.step + 1))
        else:  # as a probe, since Working would call a sample right or wrong
            cast(Session, session).set_probe(document.data.inputs[0])
        session.review(True)
        self._stepping, self._shown = False, self._key()
        self.form.offer_next(True, "" if problem is None else tr("Next problem"))
        if problem is not None and problem.recalls:
            say(self._recall, _recalling(problem.recalls, slip_book.due()))

    def _go_on(self) -> None:
        if self._problem is None:
            self._ask_own()
        else:
            self._deal()


def _recalling(slip: str, due: dict[str, int]) -> str:
    if not slip:
        return ""
    text = tr("Chosen for a slip that you made before: “{slip}”", slip=SLIPS[slip])
    if slip not in due:
        return text + " " + tr("You have now avoided it often enough, and it is retired.")
    return text + " " + tr("Times still to avoid it: {count}.", count=due[slip])
