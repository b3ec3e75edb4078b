"""The directions from a centre to the points around it, filtered by the squared chords between them."""

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.compiled import kernel
from lhgudhi.geometry.graphs import Filtrations, Neighbours
from lhgudhi.geometry.rounding import SINGLE, Rounding
from lhgudhi.geometry.spaces import Space


def degrees(squared_chords: Array, rounding: Rounding) -> Array:
    """The angles of chords; infinity stays. Those of a lattice tie with each other, and with whole degrees."""
    sines = np.where(squared_chords > 4 - 1e-14, 1, np.sqrt(squared_chords) / 2)
    angles = np.degrees(2 * np.arcsin(sines)).round(9)
    whole = np.abs(angles - angles.round()) < (2e-3 if rounding.precision == SINGLE else 5e-7)
    return np.select([squared_chords == np.inf, whole], [np.inf, angles.round()], angles)


def chords_by_distances(space: Space, around: Neighbours) -> Filtrations:
    """By the law of cosines, which needs no coordinates."""
    births = np.zeros(len(around.members))
    links = space.induced(around._replace(distances=births), np.full(len(around.sizes), np.inf))
    firsts = around.starts[owners_of(links.edge_starts)]
    a, b = around.distances[firsts + links.tails], around.distances[firsts + links.heads]
    return links._replace(values=np.clip((links.values**2 - (a - b) ** 2) / (a * b), 0, 4))


def spread_directions(points: Array, centres: Array, around: Neighbours, gap: float) -> tuple[Array, Array]:
    """Which members of each row, in its order, have unit directions `gap` apart, and those directions."""
    keep = np.zeros(len(around.members), bool)
    units = np.empty((len(around.members) + 1, points.shape[1]))
    count = _spread(points, centres, around.starts, around.members, around.distances, gap, keep, units)
    return keep, units[:count]


def chords_between(starts: Array, units: Array, horizon: float) -> Filtrations:
    """Row i has the unit vectors `starts[i]:starts[i + 1]`. The horizon is in degrees."""
    links = Filtrations.empty(starts, np.zeros(len(units)), int((np.diff(starts) ** 2).sum() // 2) + 1)
    limit = (2 * np.sin(np.radians(horizon) / 2)) ** 2 * (1 + 1e-12)
    _chords(starts, units.T.copy(), limit, np.empty(len(units)), *links[2:])
    return links.trimmed()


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
                units[count, axis] = (np.float64(points[members[at], axis]) - centres[row, axis]) / lengths[
                    at
                ]
            free = True
            for earlier in range(first, count if gap else first):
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
    starts: Array,
    axes: Array,
    limit: float,
    sums: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    squares: Array,
) -> None:
    count = np.uint64(0)
    for row in range(len(starts) - 1):
        first, last = starts[row], starts[row + 1]
        for u in range(first, last):
            for w in range(last - u - 1):
                sums[w] = 0.0
            for axis in range(len(axes)):
                own, later = axes[axis, u], axes[axis, u + 1 : last]
                for w in range(len(later)):
                    sums[w] += (own - later[w]) ** 2
            for w in range(last - u - 1):
                tails[count], heads[count], squares[count] = u - first, u - first + 1 + w, sums[w]
                count += np.uint64(sums[w] <= limit)
        edge_starts[row + 1] = count
