"""Colours and type. Blue is positive and orange is negative, everywhere."""

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QFont, QImage, QPalette, QPen
from PySide6.QtWidgets import QApplication, QToolTip

from nnsim.core.arrays import Array
from nnsim.text import precision

from . import fonts

F = TypeVar("F", bound=Callable[..., Any])


class Look(NamedTuple):
    dark: bool = False
    zoom: float = 1.0
    heavy: bool = False  # thick lines, for a projector
    digits: int = precision.USUAL  # of the numbers in every view


look = Look()  # `looks.change` sets it
_colours: list[tuple[QColor, str, str]] = []
_caches: list[Any] = []


def _colour(light: str, dark: str) -> QColor:
    """It changes in place with the theme, so whatever holds it follows."""
    _colours.append((colour := QColor(light), light, dark))
    return colour


# After Okabe and Ito's palette, which stays distinct with every common colour blindness.
POSITIVE = _colour("#0072b2", "#4aa5e3")
NEGATIVE = _colour("#d87400", "#f0962e")
CLASS_COLOURS = [
    NEGATIVE,
    POSITIVE,
    _colour("#009e73", "#2fc49a"),
    _colour("#c870a1", "#e493c0"),
    _colour("#3d9bd1", "#b1e0fb"),
    _colour("#8c6d31", "#c2a668"),
    _colour("#a38f00", "#ede15b"),
    _colour("#a01d45", "#f2708f"),
    _colour("#4d5560", "#8f9aa8"),
    _colour("#5f9c18", "#a5d95f"),
]
CLASS_SYMBOLS = ["s", "o", "t1", "d", "t", "star", "p"]

LIGHT_INK = "#1d2733"
INK = _colour(LIGHT_INK, "#eef1f5")
MUTED = _colour("#566372", "#aab6c4")
FAINT = _colour("#aab4bf", "#626e7c")  # for guides, and never for words
RULE = _colour("#dde2e8", "#38424f")
GRID = _colour("#ffffff", "#434f5f")  # Fusion darkens it by a sixth, for the lines of a table
PAPER = _colour("#ffffff", "#1a2028")
DESK = _colour("#edf0f4", "#2a323d")
BUTTON = _colour("#f6f8fa", "#303945")
LIT = _colour("#a6cee4", "#17466b")  # a button that is to be pressed next
FIELD = _colour("#ffffff", "#39434f")
TICK_BOX = _colour("#ffffff", "#697686")
SELECTED = _colour("#7b3fe4", "#c3a5ff")
SELECTED_WASH = _colour("#efe7fd", "#372c55")
GOOD = _colour("#0b6e4f", "#62d6a8")
BAD = _colour("#b3261e", "#ff9a91")
NOTE = _colour("#fff8e1", "#3b3420")
TARGET = _colour("#b5157c", "#ff8ad0")  # what a task marks on a plot
GLOW = _colour("#ffe01a", "#ffd83d")  # on what a lesson points at
GLOW_EDGE = _colour("#c99700", "#ffe066")
# Training, validation and test.
PART_PENS = (
    (POSITIVE, Qt.PenStyle.SolidLine),
    (CLASS_COLOURS[2], Qt.PenStyle.DashLine),
    (CLASS_COLOURS[3], Qt.PenStyle.DotLine),
)

EARLIER_RUN_PENS = (
    (MUTED, Qt.PenStyle.SolidLine),
    (NEGATIVE, Qt.PenStyle.DashDotLine),
    (CLASS_COLOURS[5], Qt.PenStyle.DashLine),
    (CLASS_COLOURS[4], Qt.PenStyle.DashDotDotLine),
)

TEXT_SIZE = 13
SMALL = 11


def cached(function: F) -> F:
    """A cache that is emptied when the look changes."""
    _caches.append(result := lru_cache(maxsize=2048)(function))
    return cast(F, result)


def set_look(new: Look) -> None:
    global look
    look = new
    precision.choose(new.digits)
    for colour, light, dark in _colours:
        colour.setRgb(QColor(dark if new.dark else light).rgb())
    for each in _caches:
        each.cache_clear()


def darkened(svg: str) -> str:
    """With each colour of the light theme changed to its fellow in the dark one."""
    fellows = {light: dark for _, light, dark in reversed(_colours)}
    return re.sub("#[0-9a-fA-F]{6}", lambda match: fellows.get(match[0].lower(), match[0]), svg)


def palette() -> QPalette:
    role, result = QPalette.ColorRole, QPalette(BUTTON, DESK)
    for part, colour in (
        (role.Base, PAPER),
        (role.AlternateBase, DESK),
        (role.Text, INK),
        (role.WindowText, INK),
        (role.ButtonText, INK),
        (role.PlaceholderText, MUTED),
        (role.Highlight, POSITIVE),
        (role.Accent, POSITIVE),
        (role.Link, POSITIVE),
        (role.HighlightedText, PAPER),
        (role.ToolTipBase, NOTE),
        (role.ToolTipText, INK),
    ):
        result.setColor(part, colour)
    for part in (role.Text, role.WindowText, role.ButtonText):
        result.setColor(QPalette.ColorGroup.Disabled, part, mix(MUTED, 0.75 if look.dark else 0.6))
    return result


def set_palettes() -> None:
    QApplication.setPalette(usual := palette())
    QToolTip.setPalette(usual)
    # Fusion's outlines are always dark, so on dark paper these need a colour of their own.
    role, disabled = QPalette.ColorRole, QPalette.ColorGroup.Disabled
    field, box = QPalette(usual), QPalette(usual)
    box.setColor(role.Text, QColor("white") if look.dark else INK)  # the tick, which Fusion dims
    box.setColor(disabled, role.Text, MUTED)
    for own, colour, kinds in (
        (field, FIELD, ("QLineEdit", "QAbstractSpinBox", "QPlainTextEdit", "QMenu")),
        (box, TICK_BOX, ("QCheckBox", "QRadioButton")),
    ):
        own.setColor(role.Base, colour)
        own.setColor(disabled, role.Base, DESK)
        for kind in kinds:
            QApplication.setPalette(own, kind)  # type: ignore[arg-type]
    usual.setColor(role.Button, TICK_BOX)  # a handle, which must be lighter than its groove
    for kind in ("QSlider", "QScrollBar"):
        QApplication.setPalette(usual, kind)  # type: ignore[arg-type]


def apply(app: QApplication) -> None:
    if app.property("nnsim_themed"):
        return
    app.setProperty("nnsim_themed", True)
    app.setStyle("Fusion")
    set_palettes()
    fonts.load()
    app.setFont(font())  # after the style, which brings back the system's fonts for menus and tips


@cached
def font(size: int = TEXT_SIZE, bold: bool = False) -> QFont:
    """In the pixels of the usual size; see `zoom`."""
    return fonts.font(fonts.SANS, size, bold)


@cached
def density() -> float:
    """How many of the screen's pixels make one pixel at the usual size."""
    return look.zoom * max(screen.devicePixelRatio() for screen in QApplication.screens())


def pen(colour: QColor, width: float = 1, style: Qt.PenStyle = Qt.PenStyle.SolidLine) -> QPen:
    """A width of 0 is a hairline, which is fast, wherever that is thick enough to see.

    The result is shared, so copy it to change it.
    """
    return _pen(colour.rgba(), width, style)


@cached
def _pen(rgba: int, width: float, style: Qt.PenStyle) -> QPen:
    if width == 0:
        width = 1 if density() > 1.25 else 0
    elif look.heavy:
        width *= 1.4
    return QPen(QColor.fromRgba(rgba), width, style, Qt.PenCapStyle.FlatCap)


def mix(colour: QColor, strength: float) -> QColor:
    """`colour` thinned with paper. The result is shared, so copy it to change it."""
    return _mix(colour.rgb(), round(255 * strength))


@cached
def _mix(rgb: int, strength: int) -> QColor:
    return QColor(*map(round, _thinned(rgb, strength)))


def mixes(colour: QColor, strengths: Array) -> NDArray[np.uint32]:
    """The `rgb()` of `mix` for many strengths at once."""
    red, green, blue = np.rint(_thinned(colour.rgb(), np.rint(255 * strengths))).astype(np.uint32)
    return np.asarray(0xFF000000 | red << 16 | green << 8 | blue, np.uint32)


def _thinned(rgb: int, strength: Any) -> list[Any]:
    """Red, green and blue, for a strength from 0 to 255 or for an array of them."""
    pairs = ((PAPER.rgb() >> k & 255, rgb >> k & 255) for k in (16, 8, 0))
    return [paper + (ink - paper) * strength / 255 for paper, ink in pairs]


def veil(alpha: int) -> QColor:
    result = QColor(PAPER)
    result.setAlpha(alpha)
    return result


def sign_colour(value: float) -> QColor:
    if value > 0:
        return POSITIVE
    return NEGATIVE if value < 0 else FAINT


def tint(value: float, scale: float = 1.0) -> QColor:
    """Light enough to write on. `scale` is the size that gets the full tint."""
    return mix(sign_colour(value), 0.42 * min(1.0, abs(float(value)) / scale))


def scale_of(values: Array) -> float:
    """The size that counts as large among `values`: the largest, but at least 1."""
    largest = float(np.abs(values).max(initial=1.0))
    return largest if largest < np.inf else 1.0


def class_colour(number: int) -> QColor:
    return CLASS_COLOURS[number % len(CLASS_COLOURS)]


def class_symbol(number: int) -> str:
    return CLASS_SYMBOLS[number % len(CLASS_SYMBOLS)]


@cached
def _ramp(strength: float) -> list[int]:
    shares = strength * np.arange(128) / 127
    return [*mixes(NEGATIVE, shares)[:0:-1].tolist(), *mixes(POSITIVE, shares).tolist()]


def heat(values: Array, strength: float = 0.8) -> QImage:
    """A picture of a matrix of values from −1 to 1."""
    return indexed(np.fmin(np.fmax(values, -1), 1) * 127 + 127.5, _ramp(strength))


def indexed(numbers: ArrayLike, colours: list[int]) -> QImage:
    pixels = np.ascontiguousarray(numbers, dtype=np.uint8)
    rows, columns = pixels.shape
    image = QImage(pixels.data, columns, rows, columns, QImage.Format.Format_Indexed8)
    image.setColorTable(colours)
    return image.convertToFormat(QImage.Format.Format_RGB32)
