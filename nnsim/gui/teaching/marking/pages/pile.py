"""The answers that are one marker's to go through."""

from collections import defaultdict

from nnsim.gui.teaching.marking.desk import Desk
from nnsim.language import tr

Place = tuple[str, int]  # a row's key, and a task


class Pile:
    """Of the book as it was when the pile was made."""

    def __init__(self, desk: Desk) -> None:
        self.book = book = desk.book
        share = {row.key for row in book.share.rows(book.register)}
        work = [row for row in desk.rows if book.needs_marks(row)]
        self.rows = [row for row in work if row.key in share]
        self.keys = [row.key for row in self.rows]
        self.tasks = [k for k in range(len(book.lab.tasks)) if book.share.has_task(k)]
        self.marks = {row.key: book.marks(row) for row in self.rows}
        self._unmarked: dict[int, list[str]] = defaultdict(list)  # keys, by task
        for key, marks in self.marks.items():
            for task in self.tasks:
                if marks[task].is_to_mark:
                    self._unmarked[task].append(key)
        mine = [row for row in desk.rows if row.key in share]
        self._tops = {"", *(x.key for x in desk.rows[:1] + mine[:1])}  # selected, but not chosen
        self.why_empty = ""
        if not work:
            self.why_empty = tr("There is no work to mark yet. Add the handed-in files first.")
        elif not (self.rows and self.tasks):
            self.why_empty = tr("None of the work is in your share.")

    @property
    def has_disputes(self) -> bool:
        return any(marks[task].disputed for marks in self.marks.values() for task in self.tasks)

    def unmarked(self, task: int) -> list[str]:
        return self._unmarked[task]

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
        if task not in self.tasks or (resume and task == 0 and key in self._tops):
            return self.first(waiting), waiting
        return key if key in self.marks else self.first(task), task
