"""Where each unit wins, and how far apart neighbours are."""

import numpy as np

from nnsim.core.analysis.geometry import Box, Point, clip
from nnsim.core.arrays import Array

from .competition import squared_distances
from .network import Map


def regions(sites: Array, box: Box) -> list[list[Point]]:
    """The Voronoi regions: for each site on a plane, the part of the box that is nearest to it."""
    points, found = sites.tolist(), []
    squares = squared_distances(sites, sites[:, None])
    for unit, ((u, v), rivals) in enumerate(zip(points, squares.argsort(axis=1), strict=True)):
        polygon, reach = box.corners, np.inf
        for rival in rivals.tolist():
            across, up = points[rival][0] - u, points[rival][1] - v
            if (apart := across * across + up * up) > 4 * reach or not polygon:
                break  # this border lies beyond all the corners, and so do the rest
            if apart == 0:
                polygon = [] if rival < unit else polygon  # the first of equals wins
                continue
            heights = [apart / 2 - (x - u) * across - (y - v) * up for x, y in polygon]
            if min(heights) < 0:
                polygon = clip(polygon, heights)[1]
                reach = max(((x - u) ** 2 + (y - v) ** 2 for x, y in polygon), default=0)
        found.append(polygon)
    return found


def mean_gaps(network: Map) -> Array:
    """For each unit, the mean distance from its prototype to those next to it on the grid."""
    ends = network.links.ravel()
    totals = np.bincount(ends, network.link_lengths.repeat(2), network.size)
    return totals / np.maximum(1, np.bincount(ends, minlength=network.size))


def u_matrix(network: Map) -> Array:
    """The grid with a cell between each two units, for the distance between their prototypes.

    A unit's own cell has its `mean_gaps`, and a cell between four units the mean of those round it.
    """
    matrix = np.zeros((2 * network.rows - 1, 2 * network.columns - 1))
    matrix[::2, ::2] = mean_gaps(network).reshape(network.rows, network.columns)
    rows, columns = network.places[network.links].sum(axis=1).T
    matrix[rows, columns] = network.link_lengths
    across, down = matrix[::2, 1::2], matrix[1::2, ::2]
    matrix[1::2, 1::2] = (across[:-1] + across[1:] + down[:, :-1] + down[:, 1:]) / 4
    return matrix
