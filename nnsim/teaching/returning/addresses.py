"""The name in the zip under which a report finds its student."""

from pathlib import PurePosixPath

from nnsim.teaching.class_lists.students import Student
from nnsim.teaching.handout import file_name
from nnsim.teaching.marking.markbook import Markbook
from nnsim.teaching.marking.register import Row


class Addresses:
    def __init__(self, book: Markbook) -> None:
        self.site = ""
        self._taken: set[str] = set()

    def of(self, student: Student, row: Row) -> str:
        stem = PurePosixPath(file_name(student.id)).stem
        if stem.casefold() in self._taken:  # two ids differ only in what a name cannot hold
            stem += f" ({len(self._taken) + 1})"
        self._taken.add(stem.casefold())
        return f"{stem}.html"
