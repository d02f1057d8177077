"""Handing a lab out: a file for each student, or sheets and a key on paper."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QPlainTextEdit, QVBoxLayout

from nnsim.gui.appearance import theme
from nnsim.gui.base import recent_files
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.controls import heading, no_default, push
from nnsim.gui.teaching.worksheets.saving import ask_save
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import label, named, row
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

CLASS_LISTS = {tr("Class lists"): ["*.csv", "*.txt", "*.tsv"]}


def _as_csv(cell: str) -> str:
    return '"' + cell.replace('"', '""') + '"' if set(cell) & set(',;"') else cell


class HandOutDialog(QDialog):
    def __init__(self, workspace: Workspace, lab: Lesson) -> None:
        super().__init__(workspace.window())
        self._workspace, self._lab = workspace, lab
        self.setWindowTitle(tr("Hand out a lab"))
        self.setMinimumWidth(480)
        self._ids = named(QPlainTextEdit(), "student_ids", tr("Student ids"))
        self._ids.setPlaceholderText(tr("One id on each line"))
        self._ids.setTabChangesFocus(True)
        self._line = ProgressLine(self, "hand_out_message", self._saved)
        words = tr(
            "List the students, and each gets a file of their own. With no list you get one file "
            "for all, in which each types their id."
        )
        if not lab.varies:
            words += " " + tr("Everyone has the same numbers; the lab's Rules page can vary them.")
        paper, copies = tr("The lab on paper, as PDF or LaTeX"), tr("Choose a folder for the files")
        buttons = row(
            push(
                "open_class_list",
                tr("Open a list…"),
                tr("A text or CSV file of ids"),
                self._ask_list,
            ),
            None,
            push("print_lab", tr("Sheets and key…"), paper, self._ask_paper),
            push("save_copies", tr("Save copies…"), copies, self._ask_copies),
            push("close_hand_out", tr("Close"), tr("Close this window"), self.reject),
        )
        column = QVBoxLayout(self)
        for part in (heading(lab.title), label(words, wrap=True), self._ids, self._line, buttons):
            column.addWidget(part)
        no_default(self)

    def _ask_list(self) -> None:
        def use(path: Path) -> None:
            with self._line.showing_refusals():
                students = read_roster(path)
                self._ids.setPlainText("\n".join(["id", *map(_as_csv, students)]))
                self._line.tell(f"{counted(len(students), 'student')}.", theme.GOOD)

        dialogs.ask_open(self, tr("Open a class list"), recent_files.folder(), CLASS_LISTS, use)

    def _ask_copies(self) -> None:
        def use(folder: Path) -> None:
            self._line.start(partial(hand_out, self._lab, students, folder))

        with self._line.showing_refusals():
            students = parse_roster(self._ids.toPlainText())
            dialogs.ask_folder(self, tr("A folder for the copies"), recent_files.folder(), use)

    def _saved(self, paths: list[Path]) -> None:
        words = tr(
            "Saved {files} in {folder}.", files=counted(len(paths), "file"), folder=paths[0].parent
        )
        if self._workspace.session.modified:
            words += " " + tr("Save the lab itself too: marking needs it.")
        self._line.tell(words, theme.GOOD)

    def _ask_paper(self) -> None:
        def made() -> Worksheets:
            students = parse_roster(self._ids.toPlainText())
            return compose(from_lab.exercises(self._lab, students), Style(title=self._lab.title))

        def saved(path: Path, notes: list[str]) -> None:
            words = tr("Saved {sheet}, and its key as {key}.", sheet=path, key=key_path(path).name)
            self._line.tell(" ".join([words, *notes]), theme.GOOD)

        start = recent_files.folder() / f"{self._workspace.stem}.pdf"
        ask_save(self, tr("Sheets and key"), start, made, saved, self._line.refuse)
