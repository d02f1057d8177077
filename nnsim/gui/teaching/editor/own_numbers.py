"""Whether each part of a lab gets its own numbers, and where one task gives another away."""

from functools import partial
from itertools import islice

from PySide6.QtWidgets import QCheckBox, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import AnyHub
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import column, label, named, say, tip
from nnsim.language import tr
from nnsim.project.documents.trained import TrainedDocument
from nnsim.project.lessons import authoring
from nnsim.project.lessons.variants.draws import has_own_draws, varied_parts
from nnsim.project.lessons.variants.giveaways import giveaways

MOST_WARNINGS = 2


class OwnNumbers(QWidget):
    def __init__(self, hub: AnyHub) -> None:
        super().__init__()
        self._hub = hub
        self._shown: object = None
        self._box = named(QCheckBox(tr("Each part gets its own numbers")), "own_numbers")
        self._box.setToolTip(tip(tr("For the whole lab, so that no part gives another away")))
        self._box.clicked.connect(self._ask)
        self._warning = named(label(wrap=True, colour=theme.BAD), "giveaways")
        column(self, self._box, self._warning)

    def _ask(self, own: bool) -> None:
        self._box.setChecked(not own)
        words = tr(
            "This changes the students' numbers in every varied part but the first. Copies and "
            "sheets that you have already handed out could not be marked against this lab. "
            "Change it?"
        )
        change = partial(
            self._hub.edit_lab, tr("Change the lab's rules"), authoring.set_own_numbers, own
        )
        answers = [(dialogs.Button.Yes, change)]
        dialogs.ask(self.window(), tr("Own numbers"), words, answers, risky=True)

    def refresh(self) -> None:
        work = self._hub.session.work
        document = work.document  # which training changes many times a second, and not its start
        edits = document.timeline.segments if isinstance(document, TrainedDocument) else document
        if (work.lesson, edits) == self._shown:
            return
        self._shown, lesson = (work.lesson, edits), authoring.lesson_of(work)
        has_choice = len(varied_parts(lesson)) > 1
        warnings = list(islice(giveaways(lesson), MOST_WARNINGS))
        self._box.setVisible(has_choice)
        self._box.setChecked(has_own_draws(lesson))
        say(self._warning, "\n\n".join(warnings))
        self.setVisible(has_choice or bool(warnings))
