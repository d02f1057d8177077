"""Handing a lab out: a file for each student, or sheets and a key on paper."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QDialog, QFileDialog, QPlainTextEdit, QVBoxLayout, QWidget

from nnsim.core.errors import NnsimError
from nnsim.gui.appearance import theme
from nnsim.gui.teaching.controls import heading, no_default, push, row
from nnsim.gui.teaching.worksheets.saving import ask_save
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import label
from nnsim.language import tr
from nnsim.project.lessons.lesson import Lesson
from nnsim.teaching.handout import hand_out
from nnsim.teaching.roster import parse_roster, read_roster
from nnsim.teaching.worksheets import from_lab
from nnsim.teaching.worksheets.compose import Worksheets, compose
from nnsim.teaching.worksheets.options import Style
from nnsim.teaching.worksheets.saving import key_path
from nnsim.text.notation import counted

from .progress import ProgressLine

if TYPE_CHECKING:
    from collections.abc import Callable

    from nnsim.gui.shell.window import MainWindow

CLASS_LISTS = {tr("Class lists"): ["*.csv", "*.txt", "*.tsv"]}


def ask_folder(parent: QWidget, title: str, start: Path, use: Callable[[Path], object]) -> None:
    dialog = dialogs.file_dialog(parent, title, start)
    dialog.setFileMode(QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.accepted.connect(lambda: use(Path(dialog.selectedFiles()[0])))
    dialogs.show(dialog)


class HandOutDialog(QDialog):
    def __init__(self, window: MainWindow, lab: Lesson) -> None:
        super().__init__(window)
        self._window, self._lab = window, lab
        self.setWindowTitle(tr("Hand out a lab"))
        self.setMinimumWidth(480)
        self._ids = QPlainTextEdit()
        self._ids.setObjectName("student_ids")
        self._ids.setAccessibleName(tr("Student ids"))
        self._ids.setPlaceholderText(tr("One id on each line"))
        self._ids.setTabChangesFocus(True)
        self._line = ProgressLine(self, "hand_out_message", self._saved)
        words = tr(
            "List the students, and each gets a file of their own. With no list you get one file "
            "for all, in which each types their id."
        )
        if not lab.varies:
            words += " " + tr("Everyone has the same numbers; the lab's Rules page can vary them.")
        buttons = row(
            push(
                "open_class_list",
                tr("Open a list…"),
                tr("A text or CSV file of ids"),
                self._ask_list,
            ),
            None,
            push(
                "print_lab",
                tr("Sheets and key…"),
                tr("The lab on paper, as PDF or LaTeX"),
                self._ask_paper,
            ),
            push(
                "save_copies",
                tr("Save copies…"),
                tr("Choose a folder for the files"),
                self._ask_copies,
            ),
            push("close_hand_out", tr("Close"), tr("Close this window"), self.reject),
        )
        column = QVBoxLayout(self)
        for part in (heading(lab.title), label(words, wrap=True), self._ids, self._line, buttons):
            column.addWidget(part)
        no_default(self)

    def _ask_list(self) -> None:
        def use(path: Path) -> None:
            try:
                students = read_roster(path)
            except NnsimError as error:
                self._line.refuse(str(error))
            else:
                quoted = (
                    '"{}"'.format(x.replace('"', '""')) if set(x) & set(',;"') else x
                    for x in students
                )
                self._ids.setPlainText("\n".join(["id", *quoted]))
                self._line.tell(f"{counted(len(students), 'student')}.", theme.GOOD)

        dialogs.ask_open(
            self, tr("Open a class list"), self._window.files.folder(), CLASS_LISTS, use
        )

    def _ask_copies(self) -> None:
        def use(folder: Path) -> None:
            self._line.start(partial(hand_out, self._lab, students, folder))

        try:
            students = parse_roster(self._ids.toPlainText())
        except NnsimError as error:
            self._line.refuse(str(error))
        else:
            ask_folder(self, tr("A folder for the copies"), self._window.files.folder(), use)

    def _saved(self, paths: list[Path]) -> None:
        words = tr(
            "Saved {files} in {folder}.", files=counted(len(paths), "file"), folder=paths[0].parent
        )
        if self._window.session.modified:
            words += " " + tr("Save the lab itself too: marking needs it.")
        self._line.tell(words, theme.GOOD)

    def _ask_paper(self) -> None:
        def made() -> Worksheets:
            students = parse_roster(self._ids.toPlainText())
            return compose(from_lab.exercises(self._lab, students), Style(title=self._lab.title))

        def saved(path: Path, notes: list[str]) -> None:
            words = tr("Saved {sheet}, and its key as {key}.", sheet=path, key=key_path(path).name)
            self._line.tell(" ".join([words, *notes]), theme.GOOD)

        start = self._window.files.folder() / f"{self._window.files.stem}.pdf"
        ask_save(self, tr("Sheets and key"), start, made, saved, self._line.refuse)
