"""Image-shaped inputs as pictures."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtCore import QRectF, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter

from nnsim.core.arrays import Array
from nnsim.core.data.samples import Data
from nnsim.core.shape import Shape
from nnsim.gui.appearance import theme
from nnsim.language import tr

NO_IMAGES = tr(
    "The inputs are not pictures. Import some, or choose Digits under Data ▸ Built-in data."
)

BLANK = 0.35  # the least share of a drawing's pixels that is nearly as the paper is


class _Shades(NamedTuple):
    paper: float
    ink: float
    drawn: bool  # or else photographed


_known: WeakKeyDictionary[Data, _Shades] = WeakKeyDictionary()


def paper_and_ink(data: Data) -> tuple[float, float]:
    """The values of a blank pixel and of a full one. Most pixels are taken to be blank."""
    return _shades(data)[:2]


def _shades(data: Data) -> _Shades:
    if data not in _known:
        some = data.inputs[:: len(data) // 200 + 1] if len(data) else np.array([0.0, 0.0, 1.0])
        low, high = float(some.min()), float(some.max())
        high = high if high > low else low + 1
        paper, ink = (low, high) if np.median(some) <= (low + high) / 2 else (high, low)
        blank = np.abs(some - paper) <= (high - low) / 10
        _known[data] = _Shades(paper, ink, bool(blank.mean() >= BLANK))
    return _known[data]


@theme.cached
def _greys() -> list[int]:
    return list(theme.mixes(theme.INK, np.linspace(0, 1, 256)).tolist())


def picture(data: Data, x: Array) -> QImage:
    """A flat sample, or anything in its units. A grey drawing is ink on the theme's paper."""
    assert data.shape is not None
    paper, ink, drawn = _shades(data)
    planes = np.nan_to_num(x).reshape(data.shape)
    if data.shape.channels != 3:
        planes = planes.mean(axis=0, keepdims=True).repeat(1 if drawn else 3, axis=0)
    if len(planes) == 3:  # as it is, in any theme: a photograph's negative is hard to read
        return _in_colour((planes - min(paper, ink)) / abs(ink - paper))
    shares = (planes[0] - paper) / (ink - paper)
    return theme.indexed(255 * shares.clip(0, 1), _greys())


def paint_picture(painter: QPainter, free: QRectF, data: Data, x: Array) -> QRectF:
    """Framed, in the middle of `free`, and as large as fits. It gives the place."""
    image = picture(data, x)
    size = QSizeF(image.size()).scaled(free.size(), Qt.AspectRatioMode.KeepAspectRatio)
    place = QRectF(free.topLeft(), size)
    place.moveCenter(free.center())
    painter.drawImage(place, image)
    painter.setPen(theme.pen(theme.FAINT, 1))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(place)
    return place


def side_by_side(data: Data, left: Array, right: Array) -> QImage:
    first = picture(data, left)
    both = first.copy(0, 0, 2 * first.width(), first.height())
    with QPainter(both) as painter:
        painter.drawImage(first.width(), 0, picture(data, right))
    return both


def weights_picture(shape: Shape, weights: Array) -> QImage:
    """Weights from −1 to 1, one for each input. In colour, 0 is a middle grey."""
    planes = weights.reshape(shape)
    if shape.channels == 3:
        return _in_colour((planes + 1) / 2)
    return theme.heat(planes.mean(axis=0), 1.0)


def _in_colour(planes: Array) -> QImage:
    """Red, green and blue, from 0 to 1."""
    _, rows, columns = planes.shape
    pixels = np.ascontiguousarray(255 * planes.clip(0, 1).transpose(1, 2, 0) + 0.5, dtype=np.uint8)
    image = QImage(pixels.data, columns, rows, 3 * columns, QImage.Format.Format_RGB888)
    return image.convertToFormat(QImage.Format.Format_RGB32)
