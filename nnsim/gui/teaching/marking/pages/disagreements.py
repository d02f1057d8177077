"""What markers gave differently, and settling it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QCoreApplication, QEvent, QObject
from PySide6.QtGui import QKeyEvent, QResizeEvent
from PySide6.QtWidgets import QHBoxLayout, QWidget

from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.controls import clear_layout, heading, no_default, push
from nnsim.gui.teaching.marking.desk import Desk, Edit
from nnsim.gui.teaching.prose import ScrollingColumn
from nnsim.gui.widgets.controls import column, named, row
from nnsim.language import tr
from nnsim.teaching.class_lists.students import Student
from nnsim.teaching.marking.disagreements import Disagreement, disagreements
from nnsim.teaching.marking.markbook import Given
from nnsim.teaching.marking.register import Row
from nnsim.text.numbers import exact
from nnsim.text.phrases import counted

from .entries import marker_name
from .mark_form import MarkForm
from .page import Cases, Page, shortened, task_name
from .panes import SideBySide
from .verbatim import Verbatim


class Side(NamedTuple):
    """What one marker holds."""

    title: str
    words: str
    settle: Edit
    attempt: Row | None = None  # if each side has a file of its own


def _on_points(desk: Desk, found: Disagreement) -> list[Side]:
    def side(given: Given) -> Side:
        points, agreed = counted(given.points or 0, "point"), replace(given, marker=desk.marker)
        title = tr("{marker}: {points}", marker=marker_name(given.marker), points=points)
        return Side(title, given.comment, lambda book: book.giving(found.row, task, agreed))

    task = found.task or 0
    return [side(x) for x in desk.book.marks(found.row)[task].given if x.points is not None]


def _on_owner(desk: Desk, found: Disagreement) -> list[Side]:
    def side(student: str, marker: str) -> Side:
        listed = desk.book.register.class_list
        owner = (listed and listed.find(student)) or Student(student)
        name = desk.name_of(replace(found.row, owner=owner, sender=None))
        if not desk.names_hidden and owner.name:
            name = f"{name} ({owner.id})"
        whose = shortened(name) if student else tr("nobody")
        title = f"{marker_name(marker)}: {whose}"
        return Side(title, "", lambda book: book.with_owner(found.row, student, desk.marker))

    return [side(*claim) for claim in desk.book.claims(found.row)]


def _on_attempt(desk: Desk, found: Disagreement) -> list[Side]:
    def side(attempt: Row) -> Side:
        markers = (x.marker for x in desk.book.opinions(attempt.key, "attempt").standing)
        total = exact(attempt.submission.total(desk.book.lab) or 0)
        facts = [desk.file_of(attempt), tr("Automatic points: {total}", total=total)]
        if attempt.late:
            facts.append(tr("It came late."))
        words = "\n".join(filter(None, facts))
        title = tr("Chosen by {markers}", markers=", ".join(map(marker_name, markers)))
        return Side(title, words, lambda book: book.with_attempt(attempt, desk.marker), attempt)

    return [side(attempt) for attempt in desk.book.rival_attempts(found.row)]


SIDES: dict[str, Callable[[Desk, Disagreement], list[Side]]] = {
    "points": _on_points,
    "owner": _on_owner,
    "attempt": _on_attempt,
}
TOPICS = {"owner": tr("Whose file is it?"), "attempt": tr("Which attempt counts?")}


def _which(found: Disagreement) -> tuple[str, str, int | None]:
    return found.row.key, found.topic, found.task


@guarded
class DisagreementsPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "marks_disagreements", tr("Disagreements"))
        self._found: list[Disagreement] = []
        self._at = 0
        self._cases = Cases("disagreements_list", tr("Disagreements"))
        self._cases.currentRowChanged.connect(self._choose)
        self._title = named(heading(), "disagreements_title")
        about = tr("Look at this file in the main window")
        self._opener = push("disagreements_open", tr("Open their file"), about, self._open)
        self._panes = SideBySide(desk, "disagreements")
        self._file = named(Verbatim(tr("About the file")), "disagreements_file")
        self._sides, opinions = QHBoxLayout(), ScrollingColumn()
        opinions.setMinimumHeight(50)
        opinions.column.setContentsMargins(8, 6, 8, 4)
        opinions.add(self._file)
        opinions.column.addLayout(self._sides)
        opinions.column.addStretch()
        self._form = MarkForm(desk, "disagreements")
        self._form.entered.connect(self._form.take_keyboard)
        self._title.setWordWrap(False)
        self._title.setMinimumWidth(100)
        layout = column(
            case := QWidget(), row(self._title, None, self._opener), margins=(6, 0, 0, 0)
        )
        layout.addWidget(self._panes, 5)
        layout.addWidget(opinions, 2)
        layout.addWidget(self._form)
        column(self.body, self._cases.beside(case))
        self.setFocusProxy(self._cases)
        self._cases.installEventFilter(self)
        desk.changed.connect(self._count)
        self._count()

    def eventFilter(self, cases: QObject, event: QEvent) -> bool:
        """Points that are typed on the list are meant for the case that it shows."""
        is_key = event.type() == QEvent.Type.KeyPress
        if is_key and isinstance(event, QKeyEvent) and event.text().isdigit():
            if self._form.isVisible():
                self._form.take_keyboard()
                QCoreApplication.sendEvent(self._form.points, event)
            return True
        return False

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._make_room()

    def _make_room(self) -> None:
        self._panes.setHidden(self._form.isHidden() or self.is_short)

    def _count(self) -> None:
        count = len(disagreements(self.desk.book))
        title = tr("Disagreements ({count:,})", count=count)
        self.setWindowTitle(title if count else tr("Disagreements"))

    def refresh(self) -> None:
        """Once one is settled, the next takes its place."""
        desk, lab = self.desk, self.desk.book.lab
        was = [_which(each) for each in self._found[self._at : self._at + 1]]
        places = {each.key: k for k, each in enumerate(desk.rows)}
        self._found = sorted(disagreements(desk.book), key=lambda each: places[each.row.key])
        if not self._found:
            why = tr("Nothing is in dispute. Where markers differ, Merge brings their marks here.")
            if any(map(desk.book.is_undecided, desk.book.rows)):
                why += "\n" + tr(
                    'To say whose a file is, or which attempt counts, choose "Still to settle" '
                    "above the table on the Class page."
                )
            self.say_instead(why)
            self._form.rest()
            return
        self.say_instead("")
        same = (k for k, each in enumerate(self._found) if _which(each) in was)
        self._at = next(same, min(self._at, len(self._found) - 1))
        names = [shortened(desk.name_of(each.row)) for each in self._found]
        topics = [
            TOPICS[x.topic] if x.task is None else task_name(lab, x.task) for x in self._found
        ]
        self._cases.present([f"{a}\n{b}" for a, b in zip(names, topics, strict=True)], self._at)
        self._title.setText(f"{names[self._at]} · {topics[self._at]}")
        self._set_out(self._found[self._at])

    def _set_out(self, found: Disagreement) -> None:
        self._form.setVisible(found.task is not None)
        self._make_room()
        self._opener.setVisible(found.topic != "attempt")
        if found.task is None:
            self._form.rest()
        else:
            self._panes.present(found.row, found.task)
            self._form.present(found.row, found.task)
        about = [self.desk.file_of(found.row), *self.desk.flags_of(found.row)]
        self._file.show_text("\n".join(filter(None, about)) if found.topic == "owner" else "")
        clear_layout(self._sides)
        for place, side in enumerate(SIDES[found.topic](self.desk, found), start=1):
            self._sides.addWidget(self._card(f"disagreements_{place}", side), 1)

    def _card(self, name: str, side: Side) -> QWidget:
        take = push(f"{name}_take", tr("Take this"), tr("Settle it so"), partial(self._take, side))
        take.setAccessibleDescription(side.title)
        title = named(heading(side.title), f"{name}_title")
        title.setWordWrap(False)
        title.setMinimumWidth(40)
        words = named(Verbatim(side.title), f"{name}_words")
        layout = column(card := QWidget(), row(take, title, None), words)
        if side.attempt is not None:
            about, look = (
                tr("Look at this file in the main window"),
                partial(self.desk.open_on_bench, side.attempt),
            )
            layout.addWidget(row(push(f"{name}_open", tr("Open"), about, look), None))
        layout.addStretch()
        no_default(card)
        words.show_text(side.words)
        return card

    def _take(self, side: Side) -> None:
        self.desk.typing(None)
        self._cases.setFocus()  # since the button goes
        case = self._title.text()
        if self.desk.edit(side.settle):  # the next case takes its place, and may look the same
            self.desk.told.emit(tr("Settled “{case}” with “{side}”.", case=case, side=side.title))

    def _choose(self, at: int) -> None:
        if at < 0:
            return
        wanted = _which(self._found[at])
        if self._form.take():  # which may settle one, and so shorten the list
            self._at = next((k for k, x in enumerate(self._found) if _which(x) == wanted), self._at)
        self.refresh()

    def _open(self) -> None:
        found = self._found[self._at]
        self.desk.open_on_bench(found.row, found.task)
