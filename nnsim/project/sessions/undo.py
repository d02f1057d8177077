"""Undo and Redo, which keep whole documents within a limit on memory."""

from typing import NamedTuple

from nnsim.project.lessons.work import Work

MAX_UNDO = 500
MAX_UNDO_NUMBERS = 40_000_000
ALWAYS_UNDONE = 5  # this many of the largest entry are kept, however large that is


class UndoEntry(NamedTuple):
    label: str
    work: Work  # never with a student's attempt
    numbers: int  # about how many it alone keeps in memory


class UndoStack(list[UndoEntry]):
    @property
    def label(self) -> str | None:
        return self[-1].label if self else None

    def push(self, label: str, work: Work, numbers: int) -> None:
        """A student's progress is no edit, so only their document is kept."""
        self.append(UndoEntry(label, Work(work.document) if work.by_a_student else work, numbers))

    def forget_oldest(self) -> None:
        del self[:-MAX_UNDO]
        most = max(MAX_UNDO_NUMBERS, ALWAYS_UNDONE * max(entry.numbers for entry in self))
        while sum(entry.numbers for entry in self) > most:
            del self[0]
