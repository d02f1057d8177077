"""Making a lab: its words, its tasks and its rules, beside the network that students will get."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QCheckBox, QGridLayout, QTabWidget, QVBoxLayout, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.base.hub import BaseHub
from nnsim.gui.teaching.controls import heading, push, row, say
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import Field, label
from nnsim.language import tr
from nnsim.project.documents.layered import Document
from nnsim.project.lessons import attempts, authoring
from nnsim.project.lessons.locks import HIDEABLE, LOCKS
from nnsim.project.lessons.variants import VARIATIONS
from nnsim.text.notation import one_line

from .tasks import TasksPage
from .text_box import TextBox

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


class RulesPage(ScrollingColumn):
    def __init__(self, hub: BaseHub) -> None:
        super().__init__()
        self._hub, self._boxes = hub, dict[tuple[str, str], QCheckBox]()
        self._scope = label(wrap=True, colour=theme.MUTED)
        self.add(self._scope)
        layered = isinstance(hub.document, Document)
        varies = {key: each.label for key, each in VARIATIONS.items()}
        self._group(
            "vary",
            tr("Each student's id varies"),
            varies if layered else {"data": tr("the probe")},
            1,
        )
        locks = {key: lock.label for key, lock in LOCKS.items() if layered or lock.hopfield}
        self._group("locked", tr("Locked"), locks, 1)
        self._group("hidden", tr("Hidden"), HIDEABLE[type(hub.document)], 2)
        self.column.addStretch()

    def _group(self, key: str, title: str, labels: Mapping[str, str], columns: int) -> None:
        self.add(heading(title))
        self.column.addLayout(grid := QGridLayout())
        grid.setVerticalSpacing(1)
        for place, (name, text) in enumerate(labels.items()):
            self._boxes[key, name] = box = QCheckBox(text)
            box.setObjectName(f"{key}_{name}")
            box.setAccessibleName(f"{title}: {text}")
            box.clicked.connect(partial(self._toggle, key))
            grid.addWidget(box, *divmod(place, columns))

    def _toggle(self, key: str, *_: object) -> None:
        names = tuple(
            name for (k, name), box in self._boxes.items() if k == key and box.isChecked()
        )
        self._hub.edit_lab(tr("Change the lab's rules"), authoring.set_part, **{key: names})

    def refresh(self) -> None:
        lesson, attempt = attempts.parts_of(self._hub.session.work)
        number = lesson.part_numbers[attempt.task]
        say(
            self._scope,
            tr("For part {number} of {count}.", number=number + 1, count=len(lesson.parts))
            * (len(lesson.parts) > 1),
        )
        for (key, name), box in self._boxes.items():
            box.setChecked(name in getattr(lesson.parts[number], key))


class WordsPage(ScrollingColumn):
    def __init__(self, hub: BaseHub) -> None:
        super().__init__()
        self._hub = hub
        change = partial(hub.edit_lab, tr("Edit the lab"), authoring.set_lesson)
        self._title = Field(hub, tr("The lab's title"), lambda text: change(title=one_line(text)))
        self._title.setObjectName("lab_title")
        self._title.setAccessibleName(tr("Title"))
        self._text = TextBox(
            "lab_text",
            tr("The introduction, in Markdown"),
            220,
            lambda x, g: change(text=x, gesture=g),
        )
        self._feedback = QCheckBox(tr("Tell students what is right"))
        self._feedback.setObjectName("lab_feedback")
        self._feedback.clicked.connect(lambda on: change(feedback=on))
        self.add(row(label(tr("Title")), self._title), self._text, self._feedback)
        for text in (
            tr("Without that, the copies that you hand out hold no answers."),
            tr(
                "Students start from step 0 of the network on the right, with the tabs that you "
                "leave in front. Edit it as usual."
            ),
        ):
            self.add(label(text, wrap=True, colour=theme.MUTED))
        self.column.addStretch()

    def refresh(self) -> None:
        lesson = attempts.parts_of(self._hub.session.work)[0]
        self._title.present(lesson.title)
        self._text.present(lesson.text)
        self._feedback.setChecked(lesson.feedback)


class LabEditor(QWidget):
    def __init__(self, window: MainWindow) -> None:
        super().__init__()
        self._window = window
        self._pages = WordsPage(window.hub), TasksPage(window), RulesPage(window.hub)
        self._tabs = QTabWidget(documentMode=True)
        self._tabs.tabBar().setAccessibleName(tr("The lab's pages"))
        for page, title in zip(self._pages, (tr("Lab"), tr("Tasks"), tr("Rules")), strict=True):
            self._tabs.addTab(page, title)
        self._tabs.currentChanged.connect(lambda _: self.refresh())
        finish = push("try_lab", tr("Try it"), tr("See the lab as a student will"), self._finish)
        hand_out = push(
            "hand_out_lab",
            tr("Hand out…"),
            tr("Make the students' copies"),
            window.commands["hand_out"].trigger,
        )
        column = QVBoxLayout(self)
        column.setContentsMargins(0, 4, 0, 0)
        column.addWidget(self._tabs, 1)
        column.addWidget(foot := row(None, finish, hand_out))
        foot.setContentsMargins(12, 0, 8, 8)

    @property
    def page(self) -> WordsPage | TasksPage | RulesPage:
        return self._pages[self._tabs.currentIndex()]

    def take_focus(self) -> None:
        self._tabs.tabBar().setFocus()

    def refresh(self) -> None:
        if self._window.session.lesson is not None:
            self.page.refresh()

    def _finish(self) -> None:
        if not self._window.finish_typing():
            return
        self._window.player.pause()
        lesson = authoring.lesson_of(self._window.work_with_views())
        try:
            authoring.require_markable(lesson)
        except NnsimError as error:
            dialogs.tell(self, tr("The lab is not ready"), str(error))
        else:
            self._window.coach.switch_to(attempts.begin(lesson))
