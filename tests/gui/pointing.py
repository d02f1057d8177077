"""The mouse, a part of a gesture at a time. A place is a widget and a point in it."""

from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QMouseEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from .student import LEFT, PLAIN, settle

NONE = Qt.MouseButton.NoButton


def up(pixels):
    return QPoint(0, -pixels)


def hold(place):
    QTest.mousePress(place[0], LEFT, PLAIN, place[1])
    settle()
    return place


def move(start, by, modifier=PLAIN, buttons=LEFT):
    widget, point = start[0], QPointF(start[1] + by)
    where = point, widget.mapToGlobal(point)
    QApplication.sendEvent(
        widget, QMouseEvent(QEvent.Type.MouseMove, *where, NONE, buttons, modifier)
    )
    settle()


def let_go(start, by):
    QTest.mouseRelease(start[0], LEFT, PLAIN, start[1] + by)
    settle()


def point_at(place):
    move(place, QPoint(), buttons=NONE)
