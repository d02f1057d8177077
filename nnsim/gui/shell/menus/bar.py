"""The menu bar: built once from the table, and then kept in step with the open work."""

from functools import partial

from PySide6.QtGui import QAction, QKeyEvent
from PySide6.QtWidgets import QMenu, QMenuBar, QToolBar

from nnsim.gui.appearance import icons
from nnsim.gui.base.awaited import WaitingAction
from nnsim.gui.base.key_names import in_order, is_key_of, key_name, sequences
from nnsim.gui.layout.bench import Bench
from nnsim.gui.layout.menu_entries import Command, CommandGroup, MenuTable, Submenu
from nnsim.gui.layout.workspace import Workspace
from nnsim.gui.widgets.controls import tip
from nnsim.language import tr

# These do not commit a half-typed number: they start from the focus, or act on no number.
LEAVE_TYPING = ("next_card", "last_card", "next_tab", "last_tab", "enlarge", "present", "describe")
# Left to guess from its words, macOS would move an item such as "Settings" to the app's own menu.
# It has to guess Copy and Paste, to lend their keys to its file dialogs.
Role = QAction.MenuRole
ROLES = {
    "quit": Role.QuitRole,
    "about": Role.AboutRole,
    "copy": Role.TextHeuristicRole,
    "paste": Role.TextHeuristicRole,
}


class Menus:
    def __init__(self, bar: QMenuBar, table: MenuTable[Bench], workspace: Workspace) -> None:
        self._workspace = workspace
        self.commands: dict[str, QAction] = {}
        self._entries: list[tuple[QAction, Command[Bench] | Submenu[Bench]]] = []
        self._menus = {title: bar.addMenu(title) for title in table}
        # Those that a lesson can hide, or point at.
        self.named = {
            "network_menu": self._menus[tr("&Network")],
            "data_menu": self._menus[tr("&Data")],
        }
        for title, menu in self._menus.items():
            for entry in table[title]:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, Submenu):
                    submenu = menu.addMenu(entry.text)
                    submenu.menuAction().setMenuRole(Role.NoRole)
                    submenu.aboutToShow.connect(partial(self._refill, submenu, entry))
                    self._entries.append((submenu.menuAction(), entry))
                elif isinstance(entry, CommandGroup):
                    submenu = menu.addMenu(entry.text)
                    submenu.menuAction().setMenuRole(Role.NoRole)
                    for command in entry.commands:
                        self._add(submenu, command)
                else:
                    self._add(menu, entry)
        self.commands["present"].setCheckable(True)

    def _add(self, menu: QMenu, command: Command[Bench]) -> None:
        def run() -> None:
            if command.name in LEAVE_TYPING or self._workspace.finish_typing():
                command.run(self._workspace.bench)

        action = WaitingAction(command.text, self._workspace.window())
        self.commands[command.name] = action
        action.setObjectName(command.name)
        action.setShortcuts(sequences(command.keys))
        action.setMenuRole(ROLES.get(command.name, Role.NoRole))
        action.setIconVisibleInMenu(False)
        action.triggered.connect(run)
        menu.addAction(action)
        self._entries.append((action, command))

    def _refill(self, menu: QMenu, entry: Submenu[Bench]) -> None:
        menu.clear()
        for child in menu.findChildren(QMenu):
            child.deleteLater()
        entry.fill(self._workspace.bench, menu)

    def explain(self, event: QKeyEvent) -> None:
        """Qt passes on the key of a command that is hidden or grey. Say why it did nothing."""
        bench = self._workspace.bench
        for action, entry in self._entries:
            if isinstance(entry, Command) and is_key_of(action, event):
                name = tr("“{command}”", command=action.iconText().removesuffix("…"))
                if not entry.offered(bench):
                    bench.hub.refused.emit(str(bench.hub.document.cannot(name)))
                elif not action.isVisible():
                    bench.hub.refused.emit(tr("This task does without {command}.", command=name))
                elif not action.isEnabled():
                    bench.hub.refused.emit(entry.when_grey)

    def watch(self, bench: Bench, toolbar: QToolBar) -> None:
        self._toolbar = toolbar
        self._offer(bench)
        bench.hub.changed.connect(self._refresh)
        bench.player.changed.connect(self._refresh_playing)
        bench.arranged.connect(self._grey_the_idle)

    def _offer(self, bench: Bench) -> None:
        """Show the entries for this bench, in its words, unless a lesson hides them."""
        self._restraint = restraint = bench.hub.session.restraint
        hidden = restraint.hidden
        for name, menu in self.named.items():
            menu.menuAction().setVisible(name not in hidden)
        for action, entry in self._entries:
            is_hidden = isinstance(entry, Command) and (
                (entry.view or entry.name) in hidden or not restraint.offers(entry.lock)
            )
            action.setVisible(entry.offered(bench) and not is_hidden)
            if isinstance(entry, Command) and entry.about:
                text, about = bench.player.wording.get(entry.name, (entry.text, entry.about))
                keys = key_name(in_order(entry.keys)[0])
                action.setText(text)
                action.setToolTip(tip(about := f"{about} ({keys})"))
                if tool := self._toolbar.widgetForAction(action):
                    tool.setAccessibleDescription(about)  # or the tooltip's markup is read out
        train = self._menus[tr("&Train")]
        commands = (action for action in train.actions() if not action.isSeparator())
        train.menuAction().setVisible(any(action.isVisible() for action in commands))

    def _refresh(self) -> None:
        session = self._workspace.session
        for name, verb, label in (
            ("undo", tr("&Undo"), session.undo_label),
            ("redo", tr("&Redo"), session.redo_label),
        ):
            self.commands[name].setText(f"{verb} {label[0].lower()}{label[1:]}" if label else verb)
            self.commands[name].setEnabled(label is not None)
        if session.restraint != self._restraint:
            self._offer(self._workspace.bench)
        self._grey_the_idle()
        self._refresh_playing()

    def _grey_the_idle(self) -> None:
        bench = self._workspace.bench
        for action, entry in self._entries:
            if entry.enabled and entry.offered(bench):
                action.setEnabled(entry.enabled(bench))

    def _refresh_playing(self) -> None:
        player, run = self._workspace.player, self.commands["run"]
        available = player.available()
        self.commands["back"].setEnabled(available["back"])
        self.commands["reset"].setEnabled(available["reset"])
        self.commands["phase"].setEnabled(available["phase"])
        text, icon = (tr("&Pause"), "pause") if player.running else (tr("&Run"), "run")
        if run.text() != text:
            run.setText(text)
            run.setIcon(icons.transport(icon))
