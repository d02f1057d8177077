"""What students and teachers do with lessons, through the mouse and the keys."""

from PySide6.QtWidgets import QLineEdit

from nnsim.gui.base.hub import BaseView

from .student import settle


def open_lesson(me, number):
    me.pick("Lessons", "Course", "First edition", f"{number}. ")


def seen(me):
    return {view.key for view in me.window.findChildren(BaseView) if view.isVisible()}


def verdict(me):
    settle()
    return me.find("verdict").text()


def blanks(me):
    fields = me.window.coach.findChildren(QLineEdit)
    return [field for field in fields if field.objectName().startswith("blank_")]


def predict(me, entries):
    for field, entry in zip(
        blanks(me), entries.split() if isinstance(entries, str) else entries, strict=True
    ):
        me.fill(field, entry)
    me.click("check_step")


def experiment(me):
    """Two short runs. Their window is closed again."""
    me.press("Ctrl+M")
    me.fill("seeds", "2")
    me.fill("epochs", "3")
    me.click("run_experiment")
    window = me.find("experiments")
    me.qtbot.waitUntil(lambda: window.go.text() == "Run", timeout=60_000)
    me.press("Esc")
    me.come_back()


def open_a_run(me):
    """Of the last experiment. False if its results have gone."""
    me.press("Ctrl+M")
    boundaries = me.find("experiments").boundaries
    tile = next(iter(boundaries.tiles.values()), None)
    if tile is None:
        me.press("Esc")
    else:
        me.click((boundaries.sheet, tile.center().toPoint()))
    me.come_back()
    return tile is not None
