"""The menu bar, built from the table in `actions`."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from nnsim.gui.widgets.controls import tip
from nnsim.language import tr

from .entries import Command, Group, Submenu
from .table import LEAVE_TYPING, MENUS

if TYPE_CHECKING:
    from nnsim.gui.shell.window import MainWindow


class Menus:
    def __init__(self, window: MainWindow) -> None:
        self._window = window
        self.commands: dict[str, QAction] = {}
        self._entries: list[tuple[QAction, Command | Submenu]] = []
        self._menus: dict[str, QMenu] = {}
        for title, entries in MENUS.items():
            self._menus[title] = menu = window.menuBar().addMenu(title)
            for entry in entries:
                if entry is None:
                    menu.addSeparator()
                elif isinstance(entry, Submenu):
                    submenu = menu.addMenu(entry.text)
                    submenu.aboutToShow.connect(partial(_refill, window, submenu, entry))
                    self._entries.append((submenu.menuAction(), entry))
                elif isinstance(entry, Group):
                    submenu = menu.addMenu(entry.text)
                    for command in entry.commands:
                        self._add(submenu, command)
                else:
                    self._add(menu, entry)
        self.commands["present"].setCheckable(True)

    def _add(self, menu: QMenu, command: Command) -> None:
        self.commands[command.name] = action = _action(self._window, command)
        menu.addAction(action)
        self._entries.append((action, command))

    @staticmethod
    def shortcuts() -> dict[str, list[tuple[tuple[str, ...], str]]]:
        """Each menu's commands, as their keys and their words."""

        def rows(
            entry: Command | Submenu | Group | None, lead: str = ""
        ) -> list[tuple[tuple[str, ...], str]]:
            if isinstance(entry, Group):
                return [row for each in entry.commands for row in rows(each, f"{entry.text} ▸ ")]
            if not isinstance(entry, Command):
                return []
            words = f"{entry.text}: {entry.about}" if entry.about else lead + entry.text
            return [(entry.keys, words.replace("&", ""))]

        return {
            title.replace("&", ""): [row for entry in entries for row in rows(entry)]
            for title, entries in MENUS.items()
        }

    def adapt(self) -> None:
        """Show the entries for the present bench, in its words, unless a lesson hides them."""
        bench, hidden = self._window.bench, self._window.session.restraint.hidden
        for name, title in (("network_menu", tr("&Network")), ("data_menu", tr("&Data"))):
            self._menus[title].menuAction().setVisible(name not in hidden)
        for action, entry in self._entries:
            name = action.objectName().removeprefix("show_").replace("diagnose", "diagnosis")
            action.setVisible(isinstance(bench, entry.bench) and name not in hidden)
            if isinstance(entry, Command) and entry.about:
                text, about = bench.player.wording.get(entry.name, (entry.text, entry.about))
                keys = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
                action.setText(text)
                action.setToolTip(tip(about := f"{about} ({keys})"))
                if tool := self._window.toolbar.widgetForAction(action):
                    tool.setAccessibleDescription(about)  # or the tooltip's markup is read out


def _refill(window: MainWindow, menu: QMenu, entry: Submenu) -> None:
    menu.clear()
    for child in menu.findChildren(QMenu):
        child.deleteLater()
    entry.fill(window, menu)


def _action(window: MainWindow, command: Command) -> QAction:
    def run() -> None:
        if command.name in LEAVE_TYPING or window.finish_typing():
            command.run(window)

    action = QAction(command.text, window)
    action.setObjectName(command.name)
    action.setShortcuts([QKeySequence(key) for key in command.keys])
    action.setIconVisibleInMenu(False)
    action.triggered.connect(run)
    return action
