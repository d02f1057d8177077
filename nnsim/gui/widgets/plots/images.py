"""Image-shaped inputs as pictures."""

from weakref import WeakKeyDictionary

import numpy as np
from PySide6.QtGui import QImage

from nnsim.core.arrays import Array
from nnsim.core.data.samples import Data
from nnsim.gui.appearance import theme
from nnsim.language import tr

NO_IMAGES = tr(
    "The inputs are not pictures. Import some, or choose Digits under Data ▸ Built-in data."
)

_ranges: WeakKeyDictionary[Data, tuple[float, float]] = WeakKeyDictionary()


def paper_and_ink(data: Data) -> tuple[float, float]:
    """The values of a blank pixel and of a full one. Most pixels are taken to be blank."""
    if data not in _ranges:
        some = data.inputs[:: len(data) // 200 + 1] if len(data) else np.array([0.0, 0.0, 1.0])
        low, high = float(some.min()), float(some.max())
        high = high if high > low else low + 1
        _ranges[data] = (low, high) if np.median(some) <= (low + high) / 2 else (high, low)
    return _ranges[data]


@theme.cached
def _greys() -> list[int]:
    return [theme.mix(theme.INK, k / 255).rgb() for k in range(256)]


def picture(data: Data, x: Array) -> QImage:
    assert data.image is not None
    paper, ink = paper_and_ink(data)
    return theme.indexed(
        (255 * ((x - paper) / (ink - paper)).clip(0, 1)).reshape(data.image), _greys()
    )
