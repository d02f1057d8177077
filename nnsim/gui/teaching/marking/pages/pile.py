"""The answers that are one marker's to go through."""

from nnsim.gui.teaching.marking.desk import Desk
from nnsim.language import tr
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.register import Row

Place = tuple[str, int]  # a row's key, and a task


def _is_to_mark(book: Markbook, row: Row) -> bool:
    """Work whose owner is in doubt is, since it may yet count."""
    is_set_aside = {claim.student for claim in book.claims(row)} == {""}
    return bool(row.submission.grades) and not (row.superseded or is_set_aside)


class Pile:
    """Of the book as it was when the pile was made."""

    def __init__(self, desk: Desk) -> None:
        self.book = book = desk.book
        share = {row.key for row in book.share.rows(book.register)}
        work = [row for row in desk.rows if _is_to_mark(book, row)]
        self.rows = [row for row in work if row.key in share]
        self.keys = [row.key for row in self.rows]
        self.tasks = [k for k in range(len(book.lab.tasks)) if book.share.has_task(k)]
        self.marks = {row.key: book.marks(row) for row in self.rows}
        self._top = desk.rows[0].key if book.rows else ""  # selected before anyone chooses
        self.why_empty = ""
        if not work:
            self.why_empty = tr("There is no work to mark yet. Add the handed-in files first.")
        elif not (self.rows and self.tasks):
            self.why_empty = tr("None of the work is in your share.")

    def unmarked(self, task: int) -> list[str]:
        """An answer that markers disagree on has been marked."""
        marks = ((key, self.marks[key][task]) for key in self.keys)
        return [key for key, mark in marks if mark.automatic is None and not mark.values]

    def first(self, task: int) -> str:
        return (self.unmarked(task) or self.keys)[0]

    def next_unmarked(self, key: str, task: int) -> Place | None:
        """Further down the pile, or from its top, or else in another task."""
        later = set(self.keys[self.keys.index(key) + 1 :])
        if left := self.unmarked(task):
            return next((x for x in left if x in later), left[0]), task
        tasks = sorted(self.tasks, key=lambda k: k < task)
        return next(((self.first(k), k) for k in tasks if self.unmarked(k)), None)

    def place(self, key: str, task: int, resume: bool) -> Place:
        """The nearest in the pile. To `resume` is to start where marking stopped."""
        by_hand = [
            k for k in self.tasks if any(x[k].automatic is None for x in self.marks.values())
        ]
        waiting = next(filter(self.unmarked, by_hand), (by_hand or self.tasks)[0])
        if task not in self.tasks or (resume and task == 0 and key in ("", self._top)):
            return self.first(waiting), waiting
        return key if key in self.marks else self.first(task), task
