"""An open document of any kind: its file, and its undo history."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from .document import Document
from .hopfield.document import HopfieldDocument
from .lessons.lesson import Attempt
from .lessons.restraint import Restraint

MAX_UNDO = 500
MAX_UNDO_NUMBERS = 40_000_000


D = TypeVar("D", Document, HopfieldDocument)


class Entry(NamedTuple, Generic[D]):
    label: str
    document: D
    numbers: int  # about how many it alone keeps in memory


class History(Generic[D]):
    document: D
    path: Path | None
    _saved: D | None

    def __init__(self, document: D, on_change: Callable[[], None] = lambda: None) -> None:
        self._on_change = on_change
        self._begin(document, None, True)

    def _begin(self, document: D, path: Path | None, saved: bool) -> None:
        self.document, self.path = document, path
        self.opened = object()  # a new one for each document, so that views can start afresh
        self._saved = document if saved else None
        self._undo: list[Entry[D]] = []
        self._redo: list[Entry[D]] = []
        self._gesture: object = None
        self.practising = self._reviewing = False

    def open(self, document: D, path: Path | None = None, saved: bool = True) -> None:
        self._begin(document, path, saved)
        self._on_change()

    def mark_saved(self, path: Path) -> None:
        self.path, self._saved = path, self.document
        self._on_change()

    @property
    def modified(self) -> bool:
        return self._saved is None or not self.document.same_work(self._saved)

    def apply(
        self, label: str, edit: Callable[..., D], *args: Any, gesture: object = None, **kwargs: Any
    ) -> None:
        """Make an edit. Edits in a row with the same `gesture` are one undo entry."""
        document = edit(self.document, *args, **kwargs)
        if document is self.document:
            return
        if document.lesson is None and self.document.lesson is not None:
            # The edit made a document from scratch, as importing a table does.
            document = replace(document, lesson=self.document.lesson, attempt=self.document.attempt)
        self.restraint.allow(self.document, document)
        if gesture is None or gesture is not self._gesture:
            self._keep_for_undo(label, document)
        self._gesture = gesture
        self._redo.clear()
        self._edited(self.document, document)
        self._show(document)

    def _edited(self, old: D, new: D) -> None:
        """For a kind of session that follows edits, as opposed to seeking and Undo."""

    def seek(self, step: int) -> None:
        document = self.document.at(step)
        restraint = self.restraint
        if document is not self.document and not (restraint.predicting or restraint.frozen):
            self._gesture = None
            self._show(document)

    # Lessons and practice

    @property
    def restraint(self) -> Restraint:
        document = self.document
        return Restraint.of(document.lesson, document.attempt, self.practising, self._reviewing)

    def practise(self, on: bool) -> None:
        self.practising = on
        self.review(False)

    def review(self, on: bool) -> None:
        """While a predicted step is looked over, the views hide nothing."""
        self._reviewing = on
        self._show(self.document)

    def record(self, attempt: Attempt) -> None:
        """Progress in a lesson is no edit, so Undo never takes it back."""
        self._show(replace(self.document, attempt=attempt))

    def force(self, label: str, document: D) -> None:
        """A change that the lesson itself makes, past its locks. Without a label it is final."""
        if label:
            self._keep_for_undo(label, document)
        self._gesture = None
        self._redo.clear()
        self._show(document)

    # Undo

    @property
    def undo_label(self) -> str | None:
        return self._undo[-1].label if self._undo else None

    @property
    def redo_label(self) -> str | None:
        return self._redo[-1].label if self._redo else None

    def _keep_for_undo(self, label: str, new: D) -> None:
        """The present document, which `new` is about to replace. The oldest entries make room."""
        self._undo.append(Entry(label, self.document, self.document.numbers_besides(new)))
        del self._undo[:-MAX_UNDO]
        while len(self._undo) > 1 and sum(e.numbers for e in self._undo) > MAX_UNDO_NUMBERS:
            del self._undo[0]

    def undo(self) -> None:
        self._travel(self._undo, self._redo)

    def redo(self) -> None:
        self._travel(self._redo, self._undo)

    def _travel(self, source: list[Entry[D]], sink: list[Entry[D]]) -> None:
        if source:
            label, document, numbers = source.pop()
            sink.append(Entry(label, self.document, numbers))
            self._gesture, attempt = None, self.document.attempt
            if document.lesson and attempt and document.attempt and not attempt.editing:
                document = replace(document, attempt=attempt)
            self._show(document)

    def _show(self, document: D) -> None:
        self.document = document
        self._on_change()
