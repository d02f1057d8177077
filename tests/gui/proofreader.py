"""Reads what is on screen, and reports each number or word that is cut short or covered."""

import re
from contextlib import contextmanager
from itertools import combinations

import pytest
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QImage, QPainter
from PySide6.QtWidgets import (
    QAbstractButton,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionComboBox,
    QTabBar,
    QTableView,
    QToolButton,
    QWidget,
)

from nnsim.gui.widgets.banner import Notes
from nnsim.gui.widgets.tables.table import NumberTable

SLACK = 2  # pixels of a text's box that hold no ink
CUT_SHORT = re.compile(r"\w…|…\w")  # but x₁ + … + x₉ is how a long sum is written


def faults(part):
    """Of a widget and everything in it."""
    found = list(_painted_faults(part))
    for widget in part.findChildren(QWidget):
        if widget.isVisible() and widget.width() and not widget.isWindow():
            found += [f"{_name(widget)}: {fault}" for fault in _control_faults(widget, part)]
    return found


def _name(widget):
    while not (name := widget.objectName() or widget.accessibleName()) or name.startswith("qt_"):
        if (widget := widget.parentWidget()) is None:
            return "the window"
    return name[:30]


# What views paint for themselves


@contextmanager
def _overhearing():
    """Gives the texts that are painted, with their boxes, by widget; and those that Qt elides."""
    painted, elided = {}, []
    draw, elide = QPainter.drawStaticText, QFontMetricsF.elidedText

    def drawing(painter, x, y, static):
        box = painter.worldTransform().mapRect(QRectF(QPointF(x, y), static.size()))
        if isinstance(widget := painter.device(), QWidget):
            painted.setdefault(widget, []).append((static.text(), box))
        draw(painter, x, y, static)

    def eliding(metrics, text, *how):
        if (shorter := elide(metrics, text, *how)) != text:
            elided.append(f"“{text}” is shown as “{shorter}”")
        return shorter

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(QPainter, "drawStaticText", drawing)
        patch.setattr(QFontMetricsF, "elidedText", eliding)
        yield painted, elided


def boxed_texts_in(part):
    with _overhearing() as (painted, _):
        part.grab()
    return [each for texts in painted.values() for each in texts]


def texts_in(part):
    return [text for text, _ in boxed_texts_in(part)]


def numbers_along(plot, side):
    image = QImage(1, 1, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        *_, texts = plot.getPlotItem().getAxis(side).generateDrawSpecs(painter)
    return [text for *_, text in texts]


def _painted_faults(part):
    with _overhearing() as (painted, elided):
        part.grab()
    yield from elided
    for widget, texts in painted.items():
        name, area = _name(widget), QRectF(widget.rect())
        scrolls = isinstance(widget.parentWidget(), QTableView)
        inked = [(text, _inked(box)) for text, box in texts if box.intersects(area)]
        for text, box in inked:
            if CUT_SHORT.search(text) or (text == "…" and name != "unrolled"):
                yield f"{name}: “{text}” is cut short"
            elif not (scrolls or area.contains(box)):
                yield f"{name}: “{text}” runs over the edge"
        for (one, here), (other, there) in combinations(inked, 2):
            if here.intersects(there) and (one, here) != (other, there):
                yield f"{name}: “{one}” and “{other}” overlap"


def _inked(box):
    return box.adjusted(1, box.height() / 4, -1, -box.height() / 4)


# Qt's own controls


def _control_faults(widget, part):
    if widget.objectName() == "qt_toolbar_ext_button":
        yield "some of its controls do not fit"
    if isinstance(widget, QHeaderView):
        yield from _heading_faults(widget)
    elif isinstance(widget, QTableView) and not isinstance(widget, NumberTable):
        yield from _cell_faults(widget)
    elif text := _text_of(widget):
        if not _holds_its_text(widget, text):
            yield f"“{text[:60]}” does not fit"
        elif not _is_within_its_parents(widget, part):
            yield f"“{text[:60]}” runs over the edge"


def _text_of(widget):
    if isinstance(widget, QComboBox):
        return widget.currentText()
    if isinstance(widget, QTabBar):
        return widget.tabText(widget.currentIndex())
    if isinstance(widget, QLineEdit):
        return widget.text() or widget.placeholderText()
    if isinstance(widget, QToolButton) and (
        widget.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonIconOnly
    ):
        return ""
    return widget.text() if isinstance(widget, QLabel | QAbstractButton) else ""


def _width(widget, text):
    return max(map(widget.fontMetrics().horizontalAdvance, text.splitlines()), default=0)


def _holds_its_text(widget, text):
    if isinstance(widget, QComboBox):
        widget.initStyleOption(option := QStyleOptionComboBox())
        kind, field = QStyle.ComplexControl.CC_ComboBox, QStyle.SubControl.SC_ComboBoxEditField
        room = widget.style().subControlRect(kind, option, field, widget).width() - 2
        icon = 0 if option.currentIcon.isNull() else option.iconSize.width() + 4
        return _width(widget, text) + icon <= room
    if isinstance(widget, QLineEdit):
        return _width(widget, text) <= widget.width() - 6
    if isinstance(widget, QLabel) and widget.wordWrap():
        if isinstance(widget.parentWidget(), Notes) and text.endswith("…"):
            return False
        return widget.heightForWidth(widget.width()) <= widget.height() + SLACK
    if isinstance(widget, QToolButton):  # whose size hint has generous margins
        beside = widget.toolButtonStyle() == Qt.ToolButtonStyle.ToolButtonTextBesideIcon
        icon = widget.iconSize().width() + 4 if beside and not widget.icon().isNull() else 0
        return _width(widget, text.replace("&", "")) + icon <= widget.width() - SLACK
    needed = widget.sizeHint()
    if widget.inherits("QPushButton"):
        needed.setWidth(_width(widget, text) + 8)
    return (
        needed.width() <= widget.width() + 4
        and widget.fontMetrics().height() <= widget.height() + SLACK
    )


def _is_within_its_parents(widget, part):
    """What can be scrolled to is not lost."""
    box, parent = widget.rect().adjusted(SLACK, SLACK, -SLACK, -SLACK), widget
    while parent is not part:
        box.translate(parent.pos())
        parent = parent.parentWidget()
        if isinstance(parent.parentWidget(), QScrollArea):
            return box.left() >= 0 and box.right() < parent.width()
        if not parent.rect().contains(box):
            return False
    return True


def _on_show(header):
    across = header.orientation() == Qt.Orientation.Horizontal
    last = header.logicalIndexAt((header.width() if across else header.height()) - 1)
    return range(max(0, header.logicalIndexAt(0)), header.count() if last < 0 else last + 1)


def _heading_faults(header):
    across = header.orientation() == Qt.Orientation.Horizontal
    for section in _on_show(header):
        text = str(header.model().headerData(section, header.orientation()) or "")
        room = header.sectionSize(section) if across else header.width()
        if CUT_SHORT.search(text) or _width(header, text) > room - 2 * SLACK:
            yield f"the heading “{text}” does not fit"


def _cell_faults(table):
    """Of a table that Qt paints, and that it would elide."""
    margin = 2 * (table.style().pixelMetric(QStyle.PixelMetric.PM_FocusFrameHMargin) + 1)
    for row in _rows(table):
        for column in _on_show(table.horizontalHeader()):
            text = table.model().index(row, column).data() or ""
            if text == "…" or _width(table, text) + margin > table.columnWidth(column):
                yield f"the cell “{text}” does not fit"


def _rows(table):
    last = table.rowAt(table.viewport().height() - 1)
    return range(max(0, table.rowAt(0)), table.model().rowCount() if last < 0 else last + 1)
