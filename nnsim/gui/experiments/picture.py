"""An experiment's plot as a picture that stands alone, with a key to its colours."""

from math import ceil

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtGui import QFontMetrics, QImage, QPainter
from PySide6.QtWidgets import QWidget

from nnsim.gui.appearance import looks, theme
from nnsim.gui.appearance.zoom import px
from nnsim.gui.widgets.controls import column
from nnsim.gui.widgets.snapshot import SHARPNESS, image_of
from nnsim.project.experiments import Experiment, columns

from .curves import RunCurves, pen_of

WIDTH, HEIGHT = 560, 300  # pixels, of the plot
ROW, DASH = 18, 26  # of a line of the key, and of its sample of the pen


def plot_of(experiment: Experiment, parent: QWidget) -> QImage:
    """Of all its runs, whichever the window shows and however small that is."""
    places = {setting: k for k, setting in enumerate(experiment.plan.settings)}
    names = {places[x]: columns.row_name(experiment, x) for x in experiment.bases}
    with looks.on_paper():
        sheet, curves = QWidget(parent, Qt.WindowType.Tool), RunCurves()
        column(sheet, curves)
        sheet.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        sheet.resize(px(WIDTH), px(HEIGHT))
        sheet.show()
        curves.present(experiment, [(places[x.setting], x) for x in experiment.runs if x.outcome])
        plot = image_of(sheet)
        sheet.hide()
        sheet.deleteLater()
        return _with_key(plot, names)


def _with_key(plot: QImage, names: dict[int, str]) -> QImage:
    font, dash, row = theme.font(px(12)), px(DASH), px(ROW)
    width, top = plot.width() // SHARPNESS, plot.height() // SHARPNESS
    each = max(map(QFontMetrics(font).horizontalAdvance, names.values())) + 2 * dash
    across = max(1, (width - dash) // each)
    height = top + row * ceil(len(names) / across) + row // 2
    image = QImage(plot.width(), height * SHARPNESS, plot.format())
    image.fill(theme.PAPER)
    with QPainter(image) as painter:
        painter.drawImage(0, 0, plot)
        painter.scale(SHARPNESS, SHARPNESS)
        painter.setFont(font)
        for k, (place, name) in enumerate(names.items()):
            box = QRect(dash + each * (k % across), top + row * (k // across), each, row)
            start, pen = QPoint(box.left(), box.center().y()), pen_of(place, width=2)
            pen.setCosmetic(False)
            painter.setPen(pen)
            painter.drawLine(start, start + QPoint(dash, 0))
            painter.setPen(theme.INK)
            words = box.adjusted(dash + px(5), 0, 0, 0)
            painter.drawText(words, Qt.AlignmentFlag.AlignVCenter, name)
    return image
