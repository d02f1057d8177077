"""The marking window's buttons and menus, and when each can be used."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QMenu, QMenuBar, QPushButton

from nnsim.core.errors import require_range
from nnsim.gui.appearance import theme
from nnsim.gui.base.key_names import is_key_of, sequences
from nnsim.gui.base.preferences import keep, kept_list
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.teaching.controls import push
from nnsim.gui.widgets import dialogs
from nnsim.gui.widgets.controls import label, named, row, say, tip
from nnsim.language import tr
from nnsim.teaching.marking.shares import Share
from nnsim.text.phrases import one_line

from .desk import Desk
from .document.intake import Intake
from .document.keeper import MARKING_FILES, MarkingKeeper
from .document.returning import Returning
from .document.splitting import LONGEST_NAME, SplitDialog, share_in_words
from .pages.page import shortened
from .pages.pile import Pile
from .status import StatusLine
from .steps import Steps


class Controls(QObject):
    def __init__(
        self,
        window: QDialog,
        workspace: Workspace,
        desk: Desk,
        line: StatusLine,
        keeper: MarkingKeeper,
    ) -> None:
        super().__init__(window)
        self._window, self._workspace, self._desk = window, workspace, desk
        self._line, self._keeper = line, keeper
        self.intake = Intake(workspace, desk, line)
        self._conditions: list[tuple[QAction | QPushButton, Callable[[], object]]] = []
        self._make_steps()
        self._make_settings()
        self._make_menus()
        keeper.merge_asked.connect(lambda path, then: self.intake.merge(path, then=then))
        keeper.changed.connect(self._saved)
        line.counted.connect(lambda standing: self.steps.present(desk.book, standing))
        for signal in (desk.changed, desk.typed, line.busy_changed):
            signal.connect(self._refresh)
        self._refresh()

    def _is_idle(self) -> bool:
        return not self._line.busy

    def _has_files(self) -> bool:
        return self._is_idle() and bool(self._desk.book.register.submissions)

    def _make_steps(self) -> None:
        intake = self.intake
        out = Returning(self._desk, self._line, self._keeper, intake)

        def button(
            needs: Callable[[], bool], name: str, text: str, about: str, act: Callable[[], object]
        ) -> QPushButton:
            self._conditions.append((made := push(name, text, about, act), needs))
            return made

        early, late = partial(button, self._is_idle), partial(button, self._has_files)
        about = tr("For the names, to see who is missing, and to fill in at the end")
        listing = [early("mark_roster", tr("Class list…"), about, intake.ask_class_list)]
        about = tr("Mark the same files again, against a corrected lab or a lesson of the course")
        adding = [
            early("mark_zip", tr("Add a zip…"), tr("As a course site gives it"), intake.ask_zip),
            early("mark_folder", tr("Add a folder…"), tr("Its subfolders too"), intake.ask_folder),
            against := early("mark_against", tr("Mark against"), about, lambda: None),
        ]
        against.setMenu(labs := QMenu(against))
        intake.lab_items(labs)
        about = tr("Take in another marker's file, or a table of marks")
        by_task = tr("Go to the first answer that has no points")
        marking = [
            late("give_points", tr("Give points"), by_task, self._give_points),
            late("split_marks", tr("Split…"), tr("Share it among markers"), self._ask_split),
            early("merge_marks", tr("Merge…"), about, intake.ask_merge),
        ]
        grades = tr("Fill in the class list, in the form that the course site imports")
        reports = tr("A report for each student, in a zip that the course site takes back")
        table = tr("Write the table for a spreadsheet, as CSV or as a workbook")
        returning = [
            late("save_gradebook", tr("Gradebook…"), grades, out.ask_gradebook),
            late("save_reports", tr("Reports…"), reports, out.ask_reports),
            late("save_marks", tr("Table…"), table, out.ask_table),
        ]
        self.steps = Steps(listing, adding, marking, returning)

    def _make_settings(self) -> None:
        about = tr("It is kept with each mark that you give, for when markers disagree")
        self._marker = push("marker_name", "", about, self._ask_name)
        self._hide = named(QCheckBox(tr("Hide names")), "hide_names")
        self._hide.setToolTip(tip(tr("Show a code in place of each name, id and file")))
        self._hide.clicked.connect(self._desk.hide_names)
        about = tr("Keep the marking in a file, to go on with another day")
        save = push("save_marking", tr("Save"), about, self._keeper.save)
        self._share = named(label(colour=theme.MUTED), "marker_share")
        self._share.setContentsMargins(0, 0, 10, 0)
        self.settings = row(self._share, self._hide, self._marker, save)

    def _make_menus(self) -> None:
        desk, keeper, self.menus = self._desk, self._keeper, QMenuBar()

        def item(
            text: str,
            keys: str,
            act: Callable[[], object],
            needs: Callable[[], object] = lambda: True,
        ) -> QAction:
            action = menu.addAction(text)
            action.setShortcuts(sequences(keys))
            action.setMenuRole(QAction.MenuRole.NoRole)
            action.triggered.connect(lambda: act())
            self._conditions.append((action, needs))
            return action

        menu = self.menus.addMenu(tr("&File"))
        item(tr("&Open saved marking…"), "Ctrl+O", self._ask_open)
        item(tr("&Save"), "Ctrl+S", keeper.save)
        item(tr("Save &as…"), "Ctrl+Shift+S", keeper.save_as)
        menu.addSeparator()
        item(tr("&Close"), "Ctrl+W", self._window.close)
        menu = self.menus.addMenu(tr("&Edit"))
        # Long work began from the marking as it was, and would bring back what was undone.
        undo = item(tr("&Undo"), "Ctrl+Z", desk.undo, lambda: desk.can_undo and self._is_idle())
        redo = item(
            tr("&Redo"), "Ctrl+Shift+Z Ctrl+Y", desk.redo, lambda: desk.can_redo and self._is_idle()
        )
        self._when_grey = {
            undo: tr("There is nothing to undo."),
            redo: tr("There is nothing to redo."),
        }
        menu.addSeparator()
        columns = self.intake.show_class_list
        item(tr("The class list's &columns…"), "", columns, lambda: desk.book.register.class_list)
        item(
            tr("Mark &more than my share"), "", self._drop_share, lambda: desk.book.share != Share()
        )

    def explain(self, event: QKeyEvent) -> None:
        """Why the key of a grey command did nothing. Long work speaks for itself."""
        for action, why in self._when_grey.items():
            if is_key_of(action, event) and not action.isEnabled() and self._is_idle():
                self._line.announce(why)

    def _refresh(self) -> None:
        for control, needs in self._conditions:
            control.setEnabled(bool(needs()))
        name = self._desk.marker[:24].replace("&", "&&")
        self._marker.setText(tr("Marker: {name}", name=name) if name else tr("Your name…"))
        share = self._desk.book.share
        words = tr("Your share: {share}", share=shortened(share_in_words(share), 40))
        say(self._share, "" if share == Share() else words)
        self._hide.setChecked(self._desk.names_hidden)

    def _saved(self) -> None:
        self.intake.own_files.append(self._keeper.place)
        if self._desk.marker:
            keep("marker", [self._desk.marker])

    def ask_who_marks(self) -> None:
        """A file that several share has the name of whoever saved it last."""
        theirs, usual = self._desk.marker, next(iter(kept_list("marker")), "")
        if theirs and usual and theirs != usual:
            text = tr("This marking is set up for {name}. Who is marking now?", name=theirs)
            answers: list[dialogs.Answer] = [
                (usual.replace("&", "&&"), partial(self._desk.set_marker, usual, Share())),
                (theirs.replace("&", "&&"), lambda: None),
            ]
            dialogs.ask(self._window, tr("The marker's name"), text, answers)

    def _ask_name(self) -> None:
        def use(name: str) -> None:
            require_range(tr("A name's length"), len(name), 0, LONGEST_NAME)
            self._desk.set_marker(one_line(name).strip())

        words = tr("Your name is kept with each mark that you give from now on.")
        dialogs.ask_text(self._window, tr("The marker's name"), words, self._desk.marker, use)

    def _drop_share(self) -> None:
        self._desk.set_marker(self._desk.marker, Share())

    def _give_points(self) -> None:
        self._desk.finish_typing()
        if not (pile := Pile(self._desk)).why_empty:
            self._desk.select(*pile.place("", 0, resume=True))
        self._desk.page_asked.emit("marks_by_task")

    def _ask_split(self) -> None:
        if self._desk.finish_typing():
            dialogs.show(SplitDialog(self._desk, self._line, self._keeper.place.parent))

    def _ask_open(self) -> None:
        title, use = tr("Open saved marking"), self._workspace.file_asked.emit
        dialogs.ask_open(self._window, title, self._keeper.place.parent, MARKING_FILES, use)
