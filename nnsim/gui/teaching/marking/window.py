"""Marking in the window: a row for each file, any of which opens on the bench."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QEvent, QObject, QSize, Qt
from PySide6.QtWidgets import QDialog, QMenu, QPlainTextEdit, QSplitter, QVBoxLayout

from nnsim.core.errors import NnsimError
from nnsim.gui.base import recent_files
from nnsim.gui.base.guard import guarded
from nnsim.gui.layout.workspace import Confirm, Workspace
from nnsim.gui.teaching.controls import no_default, push
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import add_item, named, row
from nnsim.language import tr
from nnsim.project.file.reader import read_work
from nnsim.project.lessons.course import course, first_edition
from nnsim.project.lessons.lesson import Lesson
from nnsim.project.lessons.work import Work
from nnsim.teaching.handout import teachers_lab
from nnsim.teaching.marking.editions import built_in
from nnsim.teaching.marking.marks_table import details, summary, write_marks
from nnsim.teaching.marking.register import mark
from nnsim.teaching.marking.submissions import Submission, opened
from nnsim.teaching.roster import read_roster
from nnsim.text.notation import one_line

from .class_list import CLASS_LISTS
from .marks_grid import MarksGrid
from .progress import ProgressLine


def lesson_items(menu: QMenu, chosen: Callable[[Lesson], object]) -> None:
    """The lessons that ship with nnsim."""

    def choose(path: Path) -> None:
        chosen(teachers_lab(read_work(path)))

    for title, path in course().items():
        add_item(menu, title, partial(choose, path))
    earlier = menu.addMenu(tr("First edition"))
    for title, path in first_edition().items():
        add_item(earlier, title, partial(choose, path))


@guarded
class MarkingWindow(QDialog):
    def __init__(self, workspace: Workspace, lab: Lesson, confirm: Confirm) -> None:
        super().__init__(window := workspace.window())
        self._workspace, self._window, self._lab, self._confirm = workspace, window, lab, confirm
        self._teachers_files = [workspace.session.path] if workspace.session.path else []
        self._place: Path | None = None
        self._roster: list[str] = []
        self._unsaved = False  # points that were typed in
        self.setObjectName("marks")
        title = tr("Marks: {title}", title=lab.title)
        if built_in(lab) in first_edition().values():
            title = tr("Marks: {title} (first edition)", title=lab.title)
        self.setWindowTitle(title.replace("[*]", "[*][*]"))
        self.finished.connect(self.deleteLater)
        self.resize(940, 600)
        window.installEventFilter(self)
        self._line = ProgressLine(self, "marks_summary", self._marked)
        self.table = MarksGrid(lab)
        self.table.itemSelectionChanged.connect(self._describe)
        self.table.typed.connect(self._typed)
        self.table.refused.connect(self._line.refuse)
        self.table.chosen.connect(self._open_selected)
        self._details = QPlainTextEdit(readOnly=True, tabChangesFocus=True)
        named(self._details, "marks_details", tr("The selected file's marks in words"))
        about = tr("Look at the selected work on the bench")
        self._open = push("open_submission", tr("Open"), about, self._open_selected)
        about = tr("Write the table for a spreadsheet")
        self._save = push("save_marks", tr("Save as CSV…"), about, self._ask_save)
        self._lay_out()
        self._show(None, [])
        self._line.tell(tr("Choose the folder or the zip that holds the handed-in files."))

    def _lay_out(self) -> None:
        folder, title = recent_files.folder(), tr("The handed-in files")
        of_folder = partial(dialogs.ask_folder, self, title, folder, self.mark)
        of_zip = partial(
            dialogs.ask_open, self, title, folder, {tr("Zip files"): ["*.zip"]}, self.mark
        )
        of_class = partial(
            dialogs.ask_open, self, tr("Open a class list"), folder, CLASS_LISTS, self._use_roster
        )
        about = tr("Mark the same files against a lesson of the course")
        against = push("mark_against", tr("Mark against"), about, lambda: None)
        against.setMenu(lessons := QMenu(against))
        lesson_items(lessons, lambda lab: self._unless_unsaved(partial(self._change_lab, lab)))
        buttons = row(
            push("mark_folder", tr("Mark a folder…"), tr("Its subfolders too"), of_folder),
            push("mark_zip", tr("Mark a zip…"), tr("As a course site gives it"), of_zip),
            push("mark_roster", tr("Class list…"), tr("To see who is missing"), of_class),
            against,
            None,
            self._open,
            self._save,
        )
        halves = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False)
        halves.addWidget(self.table)
        halves.addWidget(self._details)
        halves.setSizes([360, 170])
        column = QVBoxLayout(self)
        column.addWidget(buttons)
        column.addWidget(self._line)
        column.addWidget(halves, 1)
        no_default(self)

    @property
    def submissions(self) -> list[Submission]:
        return self.table.submissions

    def _unless_unsaved(self, then: Callable[[], object]) -> None:
        self.table.finish_typing()
        if not self._unsaved:
            then()
            return
        save: Callable[[], object] = partial(self._ask_save, then)
        answers = [(dialogs.Button.Save, save), (dialogs.Button.Discard, then)]
        dialogs.ask(self, tr("Unsaved marks"), tr("Save the points that you typed in?"), answers)

    def eventFilter(self, window: QObject, event: QEvent) -> bool:
        """Closing the main window must not lose typed points either."""
        if event.type() != QEvent.Type.Close or not self.isVisible():
            return False
        self.table.finish_typing()
        if not self._unsaved:
            return False

        def close() -> None:
            self._unsaved = False
            self._window.close()

        event.ignore()
        self.raise_()
        self._unless_unsaved(close)
        return True

    def reject(self) -> None:
        self._unless_unsaved(lambda: self.done(0))

    # Marking

    def mark(self, place: Path) -> None:
        marking = partial(mark, self._lab, place, self._roster, besides=self._teachers_files)
        self._line.start(lambda progress: (place, marking(progress)))

    def _change_lab(self, lab: Lesson) -> None:
        """In a new window, since the table has a column for each task."""
        other = MarkingWindow(self._workspace, lab, self._confirm)
        other._roster, other._teachers_files = self._roster, self._teachers_files
        other.setGeometry(self.geometry())
        self.done(0)
        other.show()
        if self._place is not None:
            other.mark(self._place)

    def _marked(self, result: tuple[Path, list[Submission]]) -> None:
        def go_on_without() -> None:
            self._unsaved = False
            self._show(*result)

        self.table.finish_typing()
        if self.table.keeps_typed_points(result[1]):
            self._show(*result)
        else:
            self._sum_up()
            self._unless_unsaved(go_on_without)

    def _use_roster(self, path: Path) -> None:
        with self._line.showing_refusals():
            self._roster = read_roster(path)
            self._line.tell(tr("The class list has {count:,} ids.", count=len(self._roster)))
            if self._place is not None:
                self.mark(self._place)

    def _show(self, place: Path | None, submissions: list[Submission]) -> None:
        self._place = place
        self.table.present(submissions)
        self._save.setEnabled(bool(submissions))
        self._sum_up()

    def _typed(self) -> None:
        self._unsaved = True
        self._sum_up()

    def _sum_up(self) -> None:
        self._line.tell(summary(self._lab, self.submissions) + ".")
        self._describe()

    # One submission

    def _describe(self) -> None:
        each = self.table.selected
        self._open.setEnabled(bool(each and each.file and "unreadable" not in each.flags))
        self._details.setPlainText("" if each is None else details(self._lab, each))

    def _open_selected(self) -> None:
        def show(work: Work, title: str) -> None:
            # It has no path, so that Save never changes what was handed in.
            self._workspace.show_unfiled(work, title)
            self._window.raise_()
            self._window.activateWindow()
            self._step_aside()

        if (each := self.table.selected) is None or each.file is None:
            return
        try:
            work = opened(self._lab, each.file)
        except NnsimError as error:
            self._line.refuse(f"{each.name}: {error}")
        else:
            self._confirm(partial(show, work, one_line(Path(each.name).stem)))

    def _step_aside(self) -> None:
        """Into a corner, since it stays on top of the work that it opened."""
        frame = self._window.geometry()
        self.resize(self.size().boundedTo(QSize(frame.width() // 2, frame.height() * 2 // 5)))
        self.move(
            frame.right() - self.frameSize().width(), frame.bottom() - self.frameSize().height()
        )

    def _ask_save(self, then: Callable[[], object] = lambda: None) -> None:
        def use(path: Path) -> None:
            with self._line.showing_refusals():
                write_marks(path, self._lab, self.submissions)
                self._unsaved = False
                self._teachers_files.append(path)
                self._line.tell(tr("Saved {path}.", path=path))
                then()

        start = recent_files.folder() / "marks.csv"
        dialogs.ask_save(self, tr("Save the marks"), start, {tr("CSV files"): ["*.csv"]}, use)
