"""Widgets that a view paints for itself."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QToolTip, QWidget

from nnsim.gui.appearance import theme, zoom
from nnsim.gui.base import keys
from nnsim.gui.base.guard import guarded
from nnsim.text.how_to import HowTo
from nnsim.text.phrases import with_whole_formulas
from nnsim.text.words import word

from .controls import named, tip


@guarded
class PaintedWidget(QWidget):
    pointed = Signal(object, bool)  # a pixel pressed or dragged over, and whether just pressed

    def __init__(
        self,
        name: str,
        draw: Callable[[QPainter, QRectF], None],
        about: Callable[[QPointF], str] = lambda _: "",
    ) -> None:
        super().__init__()
        named(self, name, word(name).capitalize())
        self.setProperty("plot", True)  # so its view describes it
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumSize(60, 60)
        self._draw, self._about = draw, about

    @property
    def area(self) -> QRectF:
        """What it is painted in, and what the mouse's pixels refer to."""
        return zoom.area_of(self)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(event.rect(), theme.PAPER)
            zoom.enlarge(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._draw(painter, self.area)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.pointed.emit(zoom.point(event.position()), True)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self.pointed.emit(zoom.point(event.position()), False)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        keys.answer(self, event)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            text = self._about(zoom.point(event.pos()))
            QToolTip.showText(event.globalPos(), text and tip(text), self)
            return True
        return super().event(event)


@guarded
class Paragraphs(QWidget):
    """Plain text that wraps, and that may change with every frame; see `Caption`."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setObjectName(name)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        self._texts: tuple[str, ...] = ()
        self._posing = False

    def text(self) -> str:
        return "\n".join(self._texts)

    def present(self, *texts: str) -> None:
        if (texts := tuple(filter(None, texts))) != self._texts:
            self._texts = texts
            self.setAccessibleName(self.text())
            self.setToolTip(tip(self.text()))
            self.update()

    def pose(self, posing: bool) -> None:
        self._posing = posing

    def paintEvent(self, event: QPaintEvent) -> None:
        """Paragraphs that do not fit are left to the tooltip, so put the least needed last."""
        area, wrap = zoom.area_of(self), Qt.TextFlag.TextWordWrap
        texts = [x for x in self._texts if not (self._posing and isinstance(x, HowTo))]
        with zoom.painter(self) as painter:
            painter.setFont(theme.font(12 if area.height() > 260 else theme.SMALL))
            for number, text in enumerate(map(with_whole_formulas, texts)):
                needed = painter.boundingRect(area, wrap, text)
                if number and needed.bottom() > area.bottom() + 2:
                    break
                painter.setPen(theme.MUTED if number else theme.INK)
                painter.drawText(area, wrap, text)
                area.setTop(needed.bottom() + 5)
