"""The courses of links that cannot be straight, as rows of pixels."""

from itertools import pairwise
from math import dist

import numpy as np

from nnsim.core.analysis.geometry import Point
from nnsim.core.arrays import Array

ALONG = np.linspace(0, 1, 25)


def shortcut(
    start: Point, end: Point, between: list[tuple[float, list[float]]], radius: float
) -> Array:
    """Straight, but for a swerve at each (x, heights of its nodes) to pass between two nodes."""
    (x1, y1), (x2, y2), clearance = start, end, radius + 9
    places, swerves = [x1], [0.0]
    for x, heights in between:
        y = y1 + (y2 - y1) * (x - x1) / (x2 - x1)
        lanes = [(-np.inf, heights[0] - clearance), (heights[-1] + clearance, np.inf)]
        lanes += [
            (min(a + clearance, (a + b) / 2), max(b - clearance, (a + b) / 2))
            for a, b in pairwise(heights)
        ]
        places.append(x)
        swerves.append(min((min(max(y, low), high) - y for low, high in lanes), key=abs))
    # Sine easing between columns makes the line level off beside each one.
    knots = np.linspace(0, len(places), 12 * len(places) + 1)
    whole, part = np.divmod(knots, 1)
    eased = (1 - np.cos(np.pi * part)) / 2
    eased[whole == 0] = np.sin(np.pi / 2 * part[whole == 0])
    last = whole == len(places) - 1
    eased[last] = 1 - np.cos(np.pi / 2 * part[last])
    columns, t = np.arange(len(places) + 1), knots / len(places)
    ys = y1 + (y2 - y1) * t + np.interp(whole + eased, columns, [*swerves, 0])
    return np.column_stack([x1 + (x2 - x1) * t, ys])


def feedback(start: Point, end: Point, radius: float, pitch: float) -> Array:
    """From rim to rim: a loop on a neuron itself, down the right of a layer, and up its left."""
    (x, y1), y2 = start, end[1]
    if y1 == y2:
        angles = np.radians(175 - 250 * ALONG)
        size = 0.55 * radius
        return np.column_stack(
            [x + 0.78 * radius + size * np.cos(angles), y1 - 0.92 * radius - size * np.sin(angles)]
        )
    side = 1 if y2 > y1 else -1
    bulge = min(0.3 * pitch, radius + 12 + 0.2 * abs(y2 - y1))
    xs = x + side * (0.94 * radius + bulge * np.sin(np.pi * ALONG))
    first, last = y1 + side * 0.34 * radius, y2 + 0.2 * radius * (1 if side > 0 else 1.7)
    return np.column_stack([xs, first + (last - first) * (1 - np.cos(np.pi * ALONG)) / 2])


def nearest(points: Array, x: float, y: float) -> Point:
    """The point of a course that is nearest to (x, y)."""
    starts, steps = points[:-1], np.diff(points, axis=0)
    t = ((np.array([x, y]) - starts) * steps).sum(axis=1) / ((steps**2).sum(axis=1) + 1e-12)
    feet = starts + t.clip(0, 1)[:, None] * steps
    u, v = feet[np.hypot(*(feet - (x, y)).T).argmin()]
    return float(u), float(v)


def distance(points: Array, x: float, y: float) -> float:
    return dist(nearest(points, x, y), (x, y))


def along(points: Array, share: float) -> Point:
    """The point so far along a course."""
    lengths = np.cumsum([0, *np.hypot(*np.diff(points, axis=0).T)])
    x, y = (np.interp(share * lengths[-1], lengths, each) for each in points.T)
    return float(x), float(y)
