"""A plane in a cube, and a way to look at them. The cube runs from −1 to 1 on each axis."""

from itertools import combinations, product

import numpy as np

from nnsim.core.arrays import Array

CORNERS = np.array(list(product([-1.0, 1.0], repeat=3)))
EDGES = np.array([(p, q) for p, q in combinations(CORNERS, 2) if (p != q).sum() == 1])


def rotation(yaw: float, pitch: float) -> Array:
    """Its rows point right, up and towards the eye. The third axis stays upright."""
    right = np.array([np.cos(yaw), np.sin(yaw), 0])
    towards = np.array([np.sin(yaw) * np.cos(pitch), -np.cos(yaw) * np.cos(pitch), np.sin(pitch)])
    return np.array([right, np.cross(towards, right), towards])


def section(normal: Array, offset: float) -> Array:
    """The corners, in order, of the polygon in which normal·p + offset = 0 cuts the cube."""
    sides = EDGES @ normal + offset
    cut = (sides[:, 0] > 0) != (sides[:, 1] > 0)
    if not cut.any():
        return np.empty((0, 3))
    t = sides[cut, :1] / (sides[cut, :1] - sides[cut, 1:])
    points = EDGES[cut, 0] + t * (EDGES[cut, 1] - EDGES[cut, 0])
    spokes = points - points.mean(axis=0)
    first = spokes[np.abs(spokes).sum(axis=1).argmax()]
    second = np.cross(normal / np.linalg.norm(normal), first)
    return np.asarray(points[np.argsort(np.arctan2(spokes @ second, spokes @ first))])
