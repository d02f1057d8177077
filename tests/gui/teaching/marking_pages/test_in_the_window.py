from dataclasses import replace

from PySide6.QtTest import QTest
from PySide6.QtWidgets import QWidget

from nnsim.teaching.marking.document.saving import read_marking, write_marking
from tests.gui.student import settle

from .classes import ESSAY, essays


def test_closing_the_window_saves_a_comment_that_was_never_entered(me, tmp_path):
    write_marking(replace(essays(tmp_path, 2), marker="first"), path := tmp_path / "a.nnmarks")
    me.window.files.open(path)
    me.qtbot.waitUntil(lambda: me.window.findChild(QWidget, "marks") is not None)
    window = me.find("marks")
    window.hide()
    window.open()  # so that it has the keyboard
    assert QTest.qWaitForWindowActive(window)
    me.press("Ctrl+2")
    me.type("2")
    me.press("Return", "Tab")
    me.type("Half a thought")
    window.close()
    settle()
    me.answer("Save")
    me.qtbot.waitUntil(lambda: me.window.findChild(QWidget, "marks") is None)
    book = read_marking(path)
    marks = [book.marks(row)[ESSAY] for row in book.rows]
    assert [(x.points, x.comment) for x in marks] == [(2, ""), (None, "Half a thought")]
