"""The directions from a centre to the points around it, filtered by their angles in degrees."""

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.compiled import kernel
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.spaces import Space


def angles_by_distances(space: Space, around: Neighbours) -> Filtrations:
    """By the law of cosines, which needs no coordinates."""
    births = np.zeros(len(around.members))
    links = space.induced(around._replace(distances=births), np.full(len(around.sizes), np.inf))
    firsts = around.starts[owners_of(links.edge_starts)]
    a, b = around.distances[firsts + links.tails], around.distances[firsts + links.heads]
    # The chord between the unit vectors keeps small angles, which the arccosine loses.
    chords = np.sqrt(np.clip((links.values**2 - (a - b) ** 2) / (a * b), 0, 4))
    return links._replace(values=np.degrees(2 * np.arcsin(chords / 2)))


def spread_directions(
    points: Array, centres: Array, around: Neighbours, gap: float
) -> tuple[Neighbours, Array]:
    """Of each row, in its order, the members whose unit directions lie over `gap` apart, and those directions."""
    keep = np.zeros(len(around.members), bool)
    units = np.empty((len(around.members) + 1, points.shape[1]))
    count = _spread(points, centres, around.starts, around.members, around.distances, gap, keep, units)
    return around.where(keep), units[:count]


def angles_between(starts: Array, units: Array, horizon: float) -> Filtrations:
    """Row i has the unit vectors `starts[i]:starts[i + 1]`."""
    links = Filtrations.empty(starts, np.zeros(len(units)), int((np.diff(starts) ** 2).sum() // 2) + 1)
    _chords(starts, units, (2 * np.sin(np.radians(horizon) / 2)) ** 2 * (1 + 1e-12), *links[2:])
    links = links.trimmed()
    return links._replace(values=np.degrees(2 * np.arcsin(np.minimum(np.sqrt(links.values) / 2, 1))))


@kernel
def _spread(
    points: Array,
    centres: Array,
    starts: Array,
    members: Array,
    lengths: Array,
    gap: float,
    keep: Array,
    units: Array,
) -> int:
    count, width = 0, points.shape[1]
    for row in range(len(starts) - 1):
        first = count
        for at in range(starts[row], starts[row + 1]):
            for axis in range(width):
                units[count, axis] = (points[members[at], axis] - centres[row, axis]) / lengths[at]
            free = True
            for earlier in range(first, count):
                square = 0.0
                for axis in range(width):
                    square += (units[count, axis] - units[earlier, axis]) ** 2
                if square < gap * gap:
                    free = False
                    break
            keep[at] = free
            count += free
    return count


@kernel
def _chords(
    starts: Array, units: Array, limit: float, edge_starts: Array, tails: Array, heads: Array, squares: Array
) -> None:
    count = 0
    for row in range(len(starts) - 1):
        first, last = starts[row], starts[row + 1]
        for u in range(first, last):
            for w in range(u + 1, last):
                square = 0.0
                for axis in range(units.shape[1]):
                    square += (units[u, axis] - units[w, axis]) ** 2
                tails[count], heads[count], squares[count] = u - first, w - first, square
                count += square <= limit
        edge_starts[row + 1] = count
