"""Generated digits: a few ways to write each, bent at random. No person wrote them."""

from collections.abc import Callable
from typing import cast

import numpy as np

from nnsim.core.arrays import Array, Indices

from .strokes import PEN, centred, inked, traced

SHAPE = (28, 28)
POINTS = 96
AT_ONCE = 500

# Strokes, parted by |, through points xy of a grid from 0 to 9. A ~ rounds a stroke's corners.
_WAYS = (
    ("~50 21 15 28 59 88 95 81 50 31", "~60 32 25 29 68 75 71 40"),
    ("50 59", "32 50 59", "32 50 59 | 39 79"),
    ("~22 30 70 83 56 29 | 29 89", "~22 40 71 74 48 19 17 47 69 99"),
    ("~21 50 81 73 44 | ~44 85 88 59 28", "20 70 44 | ~44 85 88 59 18"),
    ("30 15 85 | 71 79", "60 16 96 | 60 69", "~20 24 45 74 | 70 79"),
    ("80 30 24 | ~24 53 85 88 59 28", "~90 40 32 34 75 78 49 17"),
    ("~70 41 24 28 59 88 75 45 27", "~50 33 27 39 78 86 65 47 48"),
    ("10 80 49", "20 80 49 | 35 85", "23 20 80 59"),
    ("~71 50 21 33 76 88 59 28 36 73 81 60", "~54 22 40 70 82 54 27 39 69 77 54"),
    ("~81 50 21 14 45 74 81 | 81 69", "~81 50 11 24 55 83 | ~81 85 78 49 28"),
)


def _stroke(text: str) -> Array:
    corners: Array = np.array([divmod(int(xy), 10) for xy in text.replace("~", "").split()]) / 9
    for _ in range(3 if "~" in text else 0):  # Chaikin's corner cutting
        starts, ends = corners[:-1], corners[1:]
        cut = np.stack([0.75 * starts + 0.25 * ends, 0.25 * starts + 0.75 * ends], axis=1)
        corners = np.vstack([corners[0], *cut, corners[-1]])
    return corners


def _way(text: str) -> Array:
    strokes = [_stroke(part) for part in text.split("|")]
    lengths = np.cumsum([0, *(np.hypot(*np.diff(s, axis=0).T).sum() for s in strokes)])
    counts = np.diff((lengths / lengths[-1] * POINTS).round()).astype(int)
    return np.vstack([traced(s, count) for s, count in zip(strokes, counts.tolist(), strict=True)])


def draw(
    digits: Indices,
    noise: float,
    rng: np.random.Generator,
    progress: Callable[[float], object] = lambda _: None,
) -> Array:
    """A row of bytes for each of `digits`. `noise` is how far the hand wanders."""
    ways = np.array([[_way(each[k % len(each)]) for k in range(6)] for each in _WAYS]) - 0.5
    pixels = np.empty((len(digits), SHAPE[0] * SHAPE[1]), dtype=np.uint8)
    for start in range(0, len(digits), AT_ONCE):
        progress(start / len(digits))
        some = digits[start : start + AT_ONCE]
        n, points = len(some), ways[some, rng.integers(0, 6, len(some))]
        for _ in range(3):  # smooth waves, so that strokes that meet still do
            phases = points @ rng.normal(0, 3, (n, 2, 2)) + rng.uniform(0, 7, (n, 1, 2))
            points = points + (0.01 + 0.35 * noise) * np.sin(phases)
        # Narrowed, slanted and turned.
        bend = np.array([[0.8, 0], [-0.12, 1]]) + rng.normal(0, [[0.14, 0.1], [0.2, 0]], (n, 2, 2))
        points = centred(points @ bend) + rng.normal(0, 0.015, (n, 1, 2))
        ink = inked(points, SHAPE, PEN * rng.uniform(0.65, 1.35, (n, 1, 1)))
        pixels[start : start + n] = (255 * ink.reshape(n, -1)).round()
    return cast(Array, pixels)
