"""The gap between two cards, which the user drags to resize them."""

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QStyle, QStyleOption, QWidget

from nnsim.gui.appearance import zoom
from nnsim.gui.base.guard import guarded

from .plans import ACROSS, Gap


@guarded
class GapHandle(QWidget):
    dragged = Signal(object, float)  # the gap as it was when it was taken, and how far

    def __init__(self, parent: QWidget, gap: Gap) -> None:
        super().__init__(parent)
        self.gap = gap
        self.setProperty("edits", True)  # and so is left out of pictures
        self._across = gap.split.way == ACROSS
        self._taken = (gap, QPointF())
        self.setCursor(Qt.CursorShape.SplitHCursor if self._across else Qt.CursorShape.SplitVCursor)

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOption()
        option.initFrom(self)
        if self._across:
            option.state |= QStyle.StateFlag.State_Horizontal
        with QPainter(self) as painter:
            self.style().drawControl(QStyle.ControlElement.CE_Splitter, option, painter, self)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._taken = (self.gap, event.globalPosition())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        gap, origin = self._taken
        if event.buttons() & Qt.MouseButton.LeftButton:
            moved = zoom.point(event.globalPosition() - origin)
            self.dragged.emit(gap, moved.x() if self._across else moved.y())
