"""One lesson on the course page: what it teaches, and how far the student got."""

from collections.abc import Callable

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QKeyEvent, QPainter, QPaintEvent, QPalette, QPolygonF
from PySide6.QtWidgets import QAbstractButton, QHBoxLayout, QSizePolicy, QWidget

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.appearance.painting import write
from nnsim.gui.base.guard import guarded
from nnsim.gui.teaching.controls import heading
from nnsim.gui.widgets.controls import button, column, label, named, sentences
from nnsim.language import tr
from nnsim.project.progress.standing import Standing

DIAL, TALLEST = 34, 124


def in_words(standing: Standing) -> str:
    if standing.finished:
        return tr("Finished")
    if not standing.tasks:
        return tr("Not begun")
    return tr("{done} of {tasks} tasks done", done=standing.done, tasks=standing.tasks)


def _tick(painter: QPainter, centre: QPointF) -> None:
    painter.setPen(theme.pen(theme.PAPER, 2))
    painter.setBrush(theme.GOOD)
    painter.drawEllipse(centre, 11, 11)
    corners = ((-5, 0.5), (-1.5, 4), (5, -3.5))
    painter.drawPolyline(QPolygonF([centre + QPointF(*corner) for corner in corners]))


@guarded
class Dial(QWidget):
    """The lesson's number, in a ring that fills as its tasks are done."""

    def __init__(self, number: str) -> None:
        super().__init__()
        self._number, self.standing = number, Standing()
        self.setFixedSize(DIAL + 4, DIAL + 20)

    def paintEvent(self, event: QPaintEvent) -> None:
        done, tasks, _ = self.standing
        ring = QRectF(2, 2 if tasks else 10, DIAL, DIAL)
        x, y = ring.center().x(), ring.center().y()
        with zoom.painter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            finished = self.standing.finished
            painter.setPen(theme.pen(theme.RULE, 3))
            painter.setBrush(theme.mix(theme.GOOD, 0.14) if finished else Qt.BrushStyle.NoBrush)
            painter.drawEllipse(ring)
            painter.setPen(theme.pen(theme.GOOD if finished else theme.POSITIVE, 3))
            painter.drawArc(ring, 90 * 16, -round(360 * 16 * done / max(tasks, 1)))
            write(painter, x, y, self._number, bold=True)
            if finished:
                _tick(painter, QPointF(x, DIAL + 6))
            elif tasks:
                write(
                    painter, x, DIAL + 13, f"{done}/{tasks}", size=theme.SMALL, colour=theme.MUTED
                )


@guarded
class LessonCard(QAbstractButton):
    def __init__(
        self, title: str, summary: str, chosen: Callable[[], object], afresh: Callable[[], object]
    ) -> None:
        super().__init__()
        number, _, name = title.partition(". ")
        named(self, f"lesson_{number}", title)
        self.setBackgroundRole(QPalette.ColorRole.Window)  # or its labels take a button's ink
        self.setMaximumHeight(TALLEST)
        self._summary, self._is_next, self._dial = summary, False, Dial(number)
        self.clicked.connect(lambda: chosen())
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Preferred)
        about = tr("Start {title} afresh", title=name)
        self.afresh = named(button("↺", about, afresh), f"afresh_{number}")
        self.afresh.setAutoRaise(True)
        self.afresh.setFixedSize(22, 20)
        self._name, self._teaches = heading(name), label(summary, True, theme.MUTED)
        self._teaches.setFont(theme.font(12))
        top = QHBoxLayout()
        top.addWidget(self._name, 1)
        top.addWidget(self.afresh, 0, Qt.AlignmentFlag.AlignTop)
        words = column(None)
        words.setSpacing(3)
        words.addStretch()
        words.addLayout(top)
        words.addWidget(self._teaches)
        words.addStretch()
        whole = QHBoxLayout(self)
        whole.setContentsMargins(10, 6, 8, 6)
        whole.setSpacing(10)
        whole.addWidget(self._dial)
        whole.addLayout(words, 1)

    def present(self, standing: Standing, is_next: bool) -> None:
        self._dial.standing, self._is_next = standing, is_next
        self.afresh.setVisible(standing.tasks > 0)
        self.setAccessibleDescription(sentences(in_words(standing), self._summary))
        self.update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        edge: QColor = theme.POSITIVE if self._is_next or self.underMouse() else theme.RULE
        with zoom.painter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(theme.pen(edge, 2 if self._is_next else 1))
            painter.setBrush(theme.mix(theme.POSITIVE, 0.06) if self.underMouse() else theme.PAPER)
            inset = 1 if self._is_next else 0.5
            painter.drawRoundedRect(zoom.area_of(self).adjusted(inset, inset, -inset, -inset), 6, 6)
