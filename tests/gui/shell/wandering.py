"""Aimless use of the window: one random action at a time, through the mouse and the keys."""

import os

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QComboBox,
    QFileDialog,
    QGraphicsView,
    QLineEdit,
    QTabBar,
    QTableView,
    QWidget,
)

from nnsim.gui.layered.diagram.surface import Surface
from nnsim.gui.training.settings_form import SettingsForm
from nnsim.gui.widgets.controls import Field
from nnsim.gui.widgets.painted import PaintedWidget

ACTIONS = 125  # of one walk
WALKS = int(os.environ.get("NNSIM_RANDOM_ACTIONS", "1000")) // ACTIONS
KEYS = [*["F8"] * 6, *["F10"] * 4, "F7", "F7", "F9", "F6", "F5", "Ctrl+Z", "Ctrl+Z", "Ctrl+Y"]
KEYS += ["Del", "Ctrl+Up", "Ctrl+C", "Ctrl+V", "Ctrl+1", "Ctrl+2", "Ctrl+3", "Ctrl+4", "Ctrl+K"]
KEYS += ["Esc", "Down", "Right", "Tab"]
SURFACES = (Surface, PaintedWidget, QGraphicsView, QTableView)
# These leave the document, which the test does by rules of its own.
LEAVING = ("next_task", "hand_out_lab", "course", "leave_lesson")


def act(me, rng):
    widgets = [
        w
        for w in me.window.findChildren(QWidget)
        if w.isVisible() and w.isEnabled() and w.window() is me.window and not w.size().isEmpty()
    ]

    def any_of(kinds, unless=lambda w: False):
        found = [w for w in widgets if isinstance(w, kinds) and not unless(w)]
        return rng.choice(found) if found else None

    def anywhere():
        return surface, QPoint(rng.randrange(surface.width()), rng.randrange(surface.height()))

    surface = any_of(SURFACES) or me.window.bench
    surface = surface.viewport() if hasattr(surface, "viewport") else surface
    button = any_of(QAbstractButton, lambda b: not b.text() or b.objectName() in LEAVING)
    box, field = any_of(QComboBox, lambda b: not b.objectName()), any_of((Field, QLineEdit))
    tabs = any_of(QTabBar)
    rng.choice(
        [
            *[lambda: me.press(rng.choice(KEYS))] * 5,
            *[lambda: button and me.click(button)] * 3,
            lambda: me.click(anywhere()),
            lambda: me.double_click(anywhere()),
            lambda: me.right_click(anywhere()),
            lambda: me.drag(anywhere(), anywhere()),
            lambda: me.type(rng.choice(["1", "-0,5", "x"])),
            lambda: (
                box
                and me.choose(box.objectName(), box.itemText(rng.randrange(min(9, box.count()))))
            ),
            lambda: tabs and me.tab(tabs.tabText(rng.randrange(tabs.count()))),
            lambda: field and me.enter(field, rng.choice(["0", "0.2", "3", "1e9"])),
        ]
    )()
    while menu := QApplication.activePopupWidget():
        items = [a for a in menu.actions() if a.isEnabled() and a.text() and not a.menu()]
        if items:
            me.click((menu, menu.actionGeometry(rng.choice(items)).center()))
        if menu is QApplication.activePopupWidget():
            menu.close()
    get_past_dialogs(me, rng)


def go_down_a_menu(me, rng, *start):
    """From there to any item, but for the digits, which are slow to draw."""
    me.pick(*start)
    while menu := QApplication.activePopupWidget():
        items = [x for x in menu.actions() if x.isEnabled() and x.isVisible() and x.text()]
        if items := [x for x in items if not x.isSeparator() and "igits" not in x.text()]:
            me.pick(rng.choice(items).text().replace("&", ""))
        if menu is QApplication.activePopupWidget():
            menu.close()
    get_past_dialogs(me, rng)


def change_a_setting(me, rng):
    me.tab(rng.choice(["Settings", "Settings", "Map"]))
    forms = [form for form in me.window.findChildren(SettingsForm) if form.isVisible()]
    controls = [x for form in forms for x in form.findChildren(QWidget) if x.isVisible()]
    if controls := [x for x in controls if isinstance(x, QComboBox | Field) and x.isEnabled()]:
        control = rng.choice(controls)
        control.parent().parent().parent().ensureWidgetVisible(control)
        if isinstance(control, QComboBox):
            me.choose(control.objectName(), control.itemText(rng.randrange(control.count())))
        else:
            me.enter(control, rng.choice(["0", "0.2", "0.9", "1", "2", "3", "1e9"]))
    get_past_dialogs(me, rng)


def get_past_dialogs(me, rng):
    # Qt answers a file's name that is wrong with a message of its own, which would block the walk.
    if me.dialog and me.dialog.findChild(QLineEdit) and not isinstance(me.dialog, QFileDialog):
        me.reply(rng.choice(["1", "3", "30", "q"]))
    while me.dialog is not None:
        me.press("Esc")
    me.come_back()
