"""The marking that is open: what the window's pages show, and edit."""

import hashlib
from collections import deque
from collections.abc import Callable
from contextlib import suppress

from PySide6.QtCore import QObject, Signal

from nnsim.core.errors import NnsimError
from nnsim.language import tr
from nnsim.teaching.marking.handins import in_order
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.register import Row
from nnsim.text.notation import one_line

Edit = Callable[[Markbook], Markbook]

MOST_UNDONE = 500


class Desk(QObject):
    changed = Signal()  # the book, the marker, or whether names are hidden
    selection_changed = Signal()
    typed = Signal()  # more of an edit that is not finished
    refused, told = Signal(str), Signal(str)  # for the window's line of news
    open_asked = Signal(object, object)  # a row whose work is wanted on the bench, and a task
    page_asked = Signal(str)  # by the page's object name

    def __init__(self, book: Markbook, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.marker, self.names_hidden = "", False
        self.selected, self.task = "", 0  # a row's key, and a task from 0
        self._undone: list[Markbook] = []
        self._done: deque[Markbook] = deque(maxlen=MOST_UNDONE)
        self._typing: Edit | None = None
        self._hold(book)

    def _hold(self, book: Markbook) -> None:
        self.book = book
        self.task = min(self.task, len(book.lab.tasks) - 1)
        self._rows = {row.key: row for row in book.rows}

    # Edits

    def edit(self, change: Edit) -> bool:
        """One step of Undo. If it is refused, this says why and gives False."""
        self.finish_typing()
        try:
            book = change(self.book)
        except NnsimError as error:
            self.refused.emit(str(error))
            return False
        if book is not self.book:
            self._done.append(self.book)
            self._undone.clear()
            self._show(book)
        return True

    def typing(self, change: Edit | None) -> None:
        """The edit that a field would make now. Autosave keeps it, and any command makes it.

        None withdraws it.
        """
        self._typing = change
        self.typed.emit()

    def finish_typing(self) -> bool:
        change, self._typing = self._typing, None
        return change is None or self.edit(change)

    @property
    def as_typed(self) -> Markbook:
        """With the edit that is being typed, if that can be made."""
        with suppress(NnsimError):
            if self._typing is not None:
                return self._typing(self.book)
        return self.book

    @property
    def can_undo(self) -> bool:
        return bool(self._done or self._typing)

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def undo(self) -> None:
        if self.finish_typing() and self._done:
            self._undone.append(self.book)
            self._show(self._done.pop())

    def redo(self) -> None:
        if self.finish_typing() and self._undone:
            self._done.append(self.book)
            self._show(self._undone.pop())

    def _show(self, book: Markbook) -> None:
        self._hold(book)
        self.changed.emit()

    # Who marks, and whom

    def set_marker(self, name: str) -> None:
        self.finish_typing()
        self.marker = name
        self.changed.emit()

    def hide_names(self, hidden: bool) -> None:
        self.finish_typing()
        self.names_hidden = hidden
        self.changed.emit()

    def row(self, key: str) -> Row | None:
        return self._rows.get(key)

    @property
    def selected_row(self) -> Row | None:
        return self.row(self.selected)

    def select(self, key: str, task: int | None = None) -> None:
        place = key, self.task if task is None else task
        if place != (self.selected, self.task):
            self.finish_typing()
            self.selected, self.task = place
            self.selection_changed.emit()

    def open_on_bench(self, row: Row, task: int | None = None) -> None:
        self.open_asked.emit(row, task)

    # What may be shown of a student

    def name_of(self, row: Row) -> str:
        """While names are hidden, a pseudonym that is the same for every marker."""
        if self.names_hidden:
            code = hashlib.sha256(ascii(row.owner.id if row.owner else row.key).encode())
            return tr("Student {code}", code=code.hexdigest()[:5].upper())
        return one_line((row.owner.name or row.owner.id) if row.owner else row.submission.name)

    def file_of(self, row: Row) -> str:
        return "" if self.names_hidden else one_line(row.submission.name)

    def flags_of(self, row: Row) -> list[str]:
        """In words. Those name files and people, so hidden names leave only each flag's kind."""
        if self.names_hidden:
            return [kind.replace("_", " ") for kind in row.flags]
        return list(row.flags.values())

    @property
    def rows(self) -> list[Row]:
        """In order. Hidden names go by pseudonym, since a place in the alphabet would tell."""
        if self.names_hidden:
            return sorted(self.book.rows, key=lambda row: in_order(self.name_of(row)))
        return list(self.book.rows)
