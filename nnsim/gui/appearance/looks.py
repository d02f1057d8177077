"""Changing the look while windows are open. No widget is rebuilt, so nothing is lost.

Theme colours change in place, and `fill`, `recolour` and fonts follow by themselves. A widget that
keeps anything else made from them, such as an icon or a style sheet, defines `restyle()`.
"""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent
from PySide6.QtGui import QColor, QPalette
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from . import theme, zoom


def set_colour(widget: QWidget, role: QPalette.ColorRole, colour: QColor) -> None:
    """Give it one of the theme's colours, and again whenever the theme changes."""
    vars(widget).setdefault("_colours", {})[role] = colour
    palette = widget.palette()
    if palette.color(role) != colour or not palette.isBrushSet(palette.ColorGroup.Active, role):
        palette.setColor(role, colour)
        widget.setPalette(palette)


def change(look: theme.Look) -> None:
    if look == (old := theme.look):
        return
    theme.set_look(look)
    if look.zoom != old.zoom:
        for widget in QApplication.allWidgets():
            zoom.fit(widget)
        if look.zoom == 1:
            QApplication.setStyle("Fusion")
        else:
            from .zoomed_style import ZoomedStyle

            QApplication.setStyle(ZoomedStyle())
        QApplication.setFont(theme.font(zoom.px(theme.TEXT_SIZE)))
    theme.set_palettes()
    QToolTip.setFont(QApplication.font())
    QApplication.sendPostedEvents(None, QEvent.Type.ApplicationPaletteChange)
    QApplication.sendPostedEvents(None, QEvent.Type.ApplicationFontChange)
    for widget in QApplication.allWidgets():
        for role, colour in vars(widget).get("_colours", {}).items():
            set_colour(widget, role, colour)
        if restyle := getattr(type(widget), "restyle", None):
            restyle(widget)
        QWidget.update(widget)  # a window's own update would pass over its opaque parts


@contextmanager
def on_paper() -> Iterator[None]:
    """The light theme, for a picture that is to be printed or handed in."""
    shown = theme.look
    change(shown._replace(dark=False))
    try:
        yield
    finally:
        change(shown)
