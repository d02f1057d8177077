"""Marking one task across the class, from the keyboard."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence, QResizeEvent, QShowEvent
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QStackedWidget, QWidget

from nnsim.gui.appearance import theme
from nnsim.gui.base.guard import guarded
from nnsim.gui.base.key_names import key_name
from nnsim.gui.teaching.controls import heading, push, set_tab_order
from nnsim.gui.teaching.marking.desk import Desk
from nnsim.gui.widgets.controls import Caption, Choice, announce, column, fill, label, named, row
from nnsim.language import tr, tr_plural
from nnsim.teaching.marking.shares import Share

from .entries import points_text
from .mark_form import MarkForm, shortcut
from .page import Page, shortened, task_name
from .panes import SideBySide
from .pile import Pile


@guarded
class ByTaskPage(Page):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk, "marks_by_task", tr("By task"))
        self._pile, self._begun = Pile(desk), False
        self._names: dict[str, str] = {}  # by key; points change none of them
        self._named_for: object = None
        self._ended_at: tuple[str, int] | None = None  # the last answer, once Enter has left it
        self._tasks = named(Choice(tr("The task"), self._choose_task), "by_task_task")
        self._students = named(Choice(tr("The student"), self._go), "by_task_student")
        self._progress = named(Caption(), "by_task_progress")
        self._panes, self._form = SideBySide(desk, "by_task"), MarkForm(desk, "by_task")
        self._form.entered.connect(partial(self._step, 1))
        self._middle = QStackedWidget()
        self._middle.addWidget(self._panes)
        self._middle.addWidget(self._end_page())
        self._keys = Caption(theme.SMALL)
        self._keys.present(_keys())
        layout = column(self.body, self._top(), self._middle, self._form, self._keys)
        layout.setStretch(1, 1)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            shortcut(self, keys, self._go_to_unmarked)
        shortcut(self, "Ctrl+PgDown", partial(self._turn, 1))
        shortcut(self, "Ctrl+PgUp", partial(self._turn, -1))
        for field in (self._form.points, self._form.comment):
            field.installEventFilter(self)
        set_tab_order(self)
        self.setFocusProxy(self._form.points)
        desk.selection_changed.connect(self.follow)
        desk.page_asked.connect(self._expect)

    def _expect(self, page: str) -> None:
        """Another page that sends the marker here has chosen the task."""
        self._begun |= page == self.objectName()

    def _top(self) -> QWidget:
        back = push("by_task_back", "◀", tr("The student before"), partial(self._step, -1))
        on = push("by_task_next", "▶", tr("The next student"), partial(self._step, 1))
        for arrow in (back, on):
            arrow.setFixedWidth(32)
            arrow.setAccessibleName(arrow.accessibleDescription())
        about = tr("Skip to the next answer that has no points")
        self._skip = push("by_task_unmarked", tr("Next unmarked"), about, self._go_to_unmarked)
        about = tr("Set this work beside the one that is like it")
        compare = partial(self.desk.page_asked.emit, "marks_compare")
        self._compare = push("by_task_compare", tr("Compare"), about, compare)
        about = tr("Look at this task in the student's file")
        self._open = push("by_task_open", tr("Open their file"), about, self._open_on_bench)
        line = QHBoxLayout(top := QWidget())
        line.setContentsMargins(0, 0, 0, 0)
        for box in (self._tasks, self._students):
            box.setSizeAdjustPolicy(
                QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon
            )
            box.setMaxVisibleItems(20)
        line.addWidget(self._tasks, 7)
        line.addWidget(row(back, self._students, on), 6)
        line.addWidget(self._skip)
        line.addWidget(self._progress, 4)
        line.addWidget(row(self._compare, self._open))
        self._progress.setMinimumWidth(72)
        return top

    def _end_page(self) -> QWidget:
        self._end = named(heading(size=15), "by_task_end")
        self._left = named(label(wrap=True), "by_task_left")
        about = tr("Go on with the first answer that has no points")
        self._go_on = push("by_task_go_on", tr("Go on marking"), about, self._go_to_unmarked)
        fill(page := QWidget(), theme.PAPER)
        layout = column(page, self._end, self._left, row(None, self._go_on, None))
        for each in (self._end, self._left):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        layout.insertStretch(0)
        layout.addStretch()
        return page

    # Showing

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        if not event.spontaneous() and self.body.isVisible():
            self._form.take_keyboard()

    def resizeEvent(self, event: QResizeEvent) -> None:
        """Beside the bench, the room goes to the student's name and answer."""
        for part in (self._keys, self._skip, self._compare):
            part.setHidden(self.is_short)
        self._panes.show_question(not self.is_short)
        self._form.be_low(self.is_short)

    def refresh(self) -> None:
        desk = self.desk
        self._pile = pile = self._pile if self._pile.book is desk.book else Pile(desk)
        self.say_instead(pile.why_empty)
        if pile.why_empty:
            self._form.rest()
            return
        # A row that was only looked at, for its flags, is no place to begin.
        key = desk.selected if self._begun or desk.task_was_chosen else ""
        place = pile.place(key, desk.task, resume=not self._begun)
        self._begun = True
        if place != (desk.selected, desk.task):
            desk.select(*place)  # which comes back here
            return
        (key, task), at = place, pile.keys.index(desk.selected)
        if self._ended_at != place or key != pile.keys[-1]:
            self._ended_at = None
        self._list(key, task)
        count, left = len(pile.keys), len(pile.unmarked(task))
        where = tr("{place:,} of {count:,}", place=at + 1, count=count)
        state = tr("{count:,} unmarked", count=left) if left else tr("all marked")
        if not left and (disputed := sum(marks[task].disputed for marks in pile.marks.values())):
            state = tr("{count:,} to settle", count=disputed)
        self._progress.present(f"{where} · {state}", theme.INK)
        self._skip.setEnabled(pile.next_unmarked(key, task) is not None)
        self._compare.setEnabled(bool(pile.rows[at].alike) and not self._ended_at)
        self._open.setEnabled(not self._ended_at)
        self._middle.setCurrentIndex(1 if self._ended_at else 0)
        if self._ended_at:
            self._say_the_end(key, task)
        else:
            self._panes.present(pile.rows[at], task)
            self._form.present(pile.rows[at], task)

    def _list(self, key: str, task: int) -> None:
        pile, book, lab = self._pile, self.desk.book, self.desk.book.lab
        tasks = {k: task_name(lab, k, len(pile.unmarked(k))) for k in pile.tasks}
        self._tasks.present(tasks, task)
        if (named_for := (book.register, lab, book.names_hidden)) != self._named_for:
            self._named_for = named_for
            self._names = {x.key: shortened(self.desk.name_of(x)) for x in book.rows}
        students = {}
        for each, marks in pile.marks.items():
            name, points = self._names[each], points_text(marks[task])
            students[each] = f"{name}  ·  {points}" if points else name
        self._students.present(students, key)

    def _say_the_end(self, key: str, task: int) -> None:
        self._form.rest()
        self._end.setText(tr("That was the last answer to task {number}.", number=task + 1))
        onward, keys = self._pile.next_unmarked(key, task), key_name("Ctrl+Return")
        if onward is None and self._pile.has_disputes:
            left = tr("Nothing is unmarked, but some points are to settle under Disagreements.")
        elif onward is None and self.desk.book.share != Share():
            left = tr("Your share is marked. Save, so that the markers' files can be merged.")
        elif onward is None:
            left = tr("Everything that is yours to mark has its points.")
        elif count := len(self._pile.unmarked(task)):
            left = tr_plural(
                "{count:,} answer has no points yet. {keys} goes to it.",
                "{count:,} answers have no points yet. {keys} goes to the first.",
                count,
                count=count,
                keys=keys,
            )
        else:
            left = tr(
                "All have their points. {keys} goes on to task {number}.",
                keys=keys,
                number=onward[1] + 1,
            )
        self._left.setText(left)
        self._go_on.setVisible(onward is not None)

    # Moving

    def _go(self, key: str, task: int | None = None, past_it: bool = False) -> None:
        """Nobody leaves an answer whose points were refused without being told."""
        desk = self.desk
        if not self._form.take():
            self._list(desk.selected, desk.task)
            return
        place = key, desk.task if task is None else task
        self._ended_at = place if past_it else None
        self._form.take_keyboard()
        if place == (desk.selected, desk.task):
            self.refresh()
        desk.select(*place)

    def _step(self, by: int) -> None:
        keys = self._pile.keys
        at = (len(keys) if self._ended_at else keys.index(self.desk.selected)) + by
        self._go(keys[max(0, min(at, len(keys) - 1))], past_it=at >= len(keys))
        if self._ended_at:
            announce(self, f"{self._end.text()} {self._left.text()}")

    def _choose_task(self, task: int) -> None:
        """With the same student, unless the last task was finished."""
        self._go(self._pile.first(task) if self._ended_at else self.desk.selected, task)

    def _turn(self, by: int) -> None:
        tasks = self._pile.tasks
        if self.body.isVisible() and 0 <= (at := tasks.index(self.desk.task) + by) < len(tasks):
            self._choose_task(tasks[at])

    def _go_to_unmarked(self) -> None:
        if self.body.isVisible() and self._form.take():
            key, task = self.desk.selected, self.desk.task
            if onward := self._pile.next_unmarked(key, task):
                self._go(*onward)
            else:
                self._go(self._pile.keys[-1], past_it=True)

    def _open_on_bench(self) -> None:
        if (selected := self.desk.selected_row) is not None:
            self.desk.open_on_bench(selected, self.desk.task)

    def _undo(self, undo: Callable[[], None]) -> None:
        self._ended_at = None
        undo()
        self.refresh()

    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        """The fields would keep these keys to themselves."""
        kinds = QEvent.Type.KeyPress, QEvent.Type.ShortcutOverride
        if not isinstance(event, QKeyEvent) or event.type() not in kinds:
            return False
        if (act := self._action(field, event)) is None:
            return False
        event.accept()
        if event.type() == QEvent.Type.KeyPress:
            act()
        return True

    def _action(self, field: QObject, event: QKeyEvent) -> Callable[[], object] | None:
        key, held = Qt.Key(event.key()), event.modifiers() & ~Qt.KeyboardModifier.KeypadModifier
        if not held and key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            return partial(self._panes.scroll_answer, -1 if key == Qt.Key.Key_PageUp else 1)
        if field is not (points := self._form.points):
            return None
        if event.matches(QKeySequence.StandardKey.Undo) and not points.isUndoAvailable():
            return partial(self._undo, self.desk.undo)
        if event.matches(QKeySequence.StandardKey.Redo) and not points.isRedoAvailable():
            return partial(self._undo, self.desk.redo)
        if held == Qt.KeyboardModifier.ShiftModifier and key in (
            Qt.Key.Key_Return,
            Qt.Key.Key_Enter,
        ):
            return partial(self._step, -1)
        if not held and key in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            return partial(self._step, -1 if key == Qt.Key.Key_Up else 1)
        return None


def _keys() -> str:
    return " · ".join(
        [
            tr("{keys}: save and go on", keys=key_name("Return")),
            tr("↑: back"),
            tr("{keys}: next unmarked", keys=key_name("Ctrl+Return")),
            tr("Tab: comment"),
            tr("{keys}: new line in it", keys=key_name("Shift+Return")),
            tr("{keys}: scroll the answer", keys=key_name("PgDown")),
            tr("{keys}: next task", keys=key_name("Ctrl+PgDown")),
        ]
    )
