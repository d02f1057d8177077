"""Where the keyboard is: a ring that shows it, and the order in which it moves."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen, QRegion
from PySide6.QtWidgets import (
    QApplication,
    QCheckBox,
    QMenu,
    QMenuBar,
    QRadioButton,
    QSlider,
    QStyle,
    QStyleOptionButton,
    QStyleOptionSlider,
    QTabBar,
    QWidget,
)

from nnsim.gui.appearance import theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.base.guard import guarded

from .tabs import GAP, Tabs

_BY_KEY = Qt.WidgetAttribute.WA_KeyboardFocusChange  # Qt sets it on a window at each Tab


@guarded
class Ring(QWidget):
    """A frame just inside a widget, for as long as that has the focus.

    It follows a check box's square, a radio button's circle, a slider's handle or a tab's
    underline, so that the control keeps its shape and no word is covered.
    """

    def __init__(self, target: QWidget) -> None:
        super().__init__(target)
        self.setProperty("edits", True)  # and so is left out of pictures
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._is_round = isinstance(target, QRadioButton | QSlider)
        self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, not self._is_round)
        target.installEventFilter(self)
        self._surround(target)
        self.show()

    def _surround(self, target: QWidget) -> None:
        self.setGeometry(_outline(target))
        if not self._is_round:  # so that what lies inside is repainted without the ring
            rect, width = self.rect(), px(2)
            self.setMask(QRegion(rect) - QRegion(rect.adjusted(width, width, -width, -width)))

    def eventFilter(self, target: QObject, event: QEvent) -> bool:
        # A handle or a tab that has moved is repainted.
        if (
            event.type() in (QEvent.Type.Resize, QEvent.Type.Paint)
            and isinstance(target, QWidget)
            and _outline(target) != self.geometry()
        ):
            self._surround(target)
        return False

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            if not self._is_round:
                painter.fillRect(self.rect(), theme.SELECTED)
                return
            half = px(2) / 2
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(theme.SELECTED, 2 * half))
            line = QRectF(self.rect()).adjusted(half, half, -half, -half)
            radius = px(3) if isinstance(self.parent(), QSlider) else line.width() / 2
            painter.drawRoundedRect(line, radius, radius)


def _outline(widget: QWidget) -> QRect:
    if isinstance(widget, QTabBar):
        tab = widget.tabRect(widget.currentIndex())
        tab.setTop(tab.bottom() + 1 - px(4))
        return tab.adjusted(0, 0, -px(GAP) if isinstance(widget, Tabs) else 0, 0)
    if isinstance(widget, QSlider):
        widget.initStyleOption(slider := QStyleOptionSlider())
        kind, handle = QStyle.ComplexControl.CC_Slider, QStyle.SubControl.SC_SliderHandle
        return widget.style().subControlRect(kind, slider, handle, widget)
    if isinstance(widget, QRadioButton):
        part = QStyle.SubElement.SE_RadioButtonIndicator
    elif isinstance(widget, QCheckBox):
        part = QStyle.SubElement.SE_CheckBoxIndicator
    else:
        return widget.rect()
    option = QStyleOptionButton()
    option.initFrom(widget)
    return widget.style().subElementRect(part, option, widget)


def _move_ring(old: QWidget | None, new: QWidget | None) -> None:
    directly = Qt.FindChildOption.FindDirectChildrenOnly
    for ring in old.findChildren(Ring, options=directly) if old else ():
        ring.hide()
        ring.deleteLater()
    if new is None or isinstance(new, QMenu | QMenuBar) or new.isWindow():
        return
    window = new.window()
    if QApplication.mouseButtons() or window.testAttribute(_BY_KEY):
        window.setProperty("by_key", not QApplication.mouseButtons())
    if window.property("by_key"):
        Ring(new)


def show_rings(app: QApplication) -> None:
    if not app.property("nnsim_rings"):
        app.setProperty("nnsim_rings", True)
        app.focusChanged.connect(_move_ring)


def take(widget: QWidget) -> None:
    """Give it the focus as a key does, so that it shows."""
    widget.window().setProperty("by_key", True)
    if widget.hasFocus():
        _move_ring(widget, widget)
    widget.setFocus(Qt.FocusReason.TabFocusReason)


def stops(within: QWidget) -> list[QWidget]:
    """Where Tab stops in a widget, in Qt's order."""
    window, found = within.window(), []
    each = window.nextInFocusChain()
    while each is not None and each is not window:
        if (
            each.focusPolicy().value & Qt.FocusPolicy.TabFocus.value
            and each.isVisible()
            and each.isEnabled()
            and each.focusProxy() is None
            and within.isAncestorOf(each)
        ):
            found.append(each)
        each = each.nextInFocusChain()
    return found


def tab(window: QWidget, parts: Sequence[QWidget], by: int) -> bool:
    """Move the focus, part by part. Qt's own order is just that in which the views were built."""

    def place(widget: QWidget) -> int:
        return next((k for k, x in enumerate(parts) if x is widget or x.isAncestorOf(widget)), -1)

    order, now = sorted(stops(window), key=place), window.focusWidget()
    if now not in order:
        return False
    order[(order.index(now) + by) % len(order)].setFocus(Qt.FocusReason.TabFocusReason)
    return True
