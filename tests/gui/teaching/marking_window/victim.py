"""A marker at work, for test_week.py to kill. It says when there is nothing left to autosave."""

import sys
from pathlib import Path

from PySide6.QtWidgets import QApplication

from .marker import Marker

if __name__ == "__main__":
    me = Marker(None, None, Path(sys.argv[1]))
    me.answer("Bob")  # and not Ann, who marked on this computer before
    me.sort_by(0)
    me.go_to(0)
    me.points("1", "2")
    me.tab("By task")
    me.fill("by_task_points", "0,5")
    me.click(me.find("by_task_comment").viewport())
    me.type("Say which li")
    me.wait_for_autosave()
    print("typing", flush=True)
    QApplication.exec()
