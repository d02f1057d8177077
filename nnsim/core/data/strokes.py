"""Pen strokes as pixels. Points are (x, y) from the top left, in shares of the picture."""

import numpy as np

from nnsim.core.arrays import Array

DIGIT_SHARE = 18 / 28  # with the pen's width, the 20 pixels that MNIST's digits span
PEN = 0.034  # about half of its width


def traced(corners: Array, count: int) -> Array:
    """`count` points evenly along the line through the rows of `corners`."""
    along = np.append(0, np.hypot(*np.diff(corners, axis=0).T).cumsum())
    places = np.linspace(0, along[-1], count)
    return np.column_stack([np.interp(places, along, axis) for axis in corners.T])


def inked(points: Array, shape: tuple[int, int], pen: Array | float = PEN) -> Array:
    """From 0 to 1, for … × points × 2 that lie closer together than the pen is wide."""
    rows, columns = shape
    across, down = (
        ((np.arange(side) + 0.5) / side - points[..., axis, None]) ** 2
        for axis, side in ((0, columns), (1, rows))
    )
    # A high power of a sum of Gaussians is nearly their maximum, and is one matrix product.
    width = 2 * np.maximum(pen, 0.42 / min(shape)) ** 2 / 8
    nearest = (np.exp(-down / width).mT @ np.exp(-across / width)) ** (1 / 8)
    return np.asarray(((nearest - 0.16) / 0.5).clip(0, 1))


def centred(points: Array) -> Array:
    """Sized, and with its centre of mass in the middle, as handwritten digits are stored."""
    size = np.ptp(points, axis=-2, keepdims=True).max(axis=-1, keepdims=True)
    middle = points.mean(axis=-2, keepdims=True)
    return np.asarray(0.5 + (points - middle) * DIGIT_SHARE / np.maximum(size, 0.15))
