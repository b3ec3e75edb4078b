"""Twins: points that count as one, because a twin would make a link a cone."""

import numpy as np

from lhgudhi._runtime.arrays import Array, lowest_members, slices, starts_of
from lhgudhi.geometry.spaces import DIRECTIONAL, MatrixSpace, Space, VectorSpace

CHORD = 1e-6


def find_twins(space: Space) -> "Twins":
    if isinstance(space, MatrixSpace):
        return MatrixTwins(space)
    return VectorTwins(space) if isinstance(space, VectorSpace) else Twins(space)


class Twins:
    """`lowest[point]` is the lowest point at distance 0 from it, transitively."""

    radius = 0.0

    def __init__(self, space: Space) -> None:
        self.space = space
        first = self.of_guests(space)
        points = np.flatnonzero(first >= 0)
        self.lowest = lowest_members(len(space), points, first[points])

    def of_guests(self, guests: Space) -> Array:
        """A twin in the space for each new point, or -1."""
        found = np.empty(len(guests), np.int64)
        for part in slices(len(guests), max(1, 2**21 // len(self.space))):
            rows = guests.block(part, self.space, slice(None))
            first = (rows <= self.radius).argmax(axis=1)
            gaps = rows[np.arange(len(rows)), first]
            doubtful = np.flatnonzero((gaps > 0) & (gaps <= self.radius))
            gaps[doubtful[self._alike(rows[doubtful], first[doubtful])]] = 0
            zero = rows == 0
            found[part] = np.where(gaps == 0, first, np.where(zero.any(axis=1), zero.argmax(axis=1), -1))
        return found

    def _alike(self, rows: Array, points: Array) -> Array:
        """Which of these rows of distances are those of these points, that lie within `radius`."""
        return np.ones(len(points), bool)


class MatrixTwins(Twins):
    """Computed distances of two copies are only nearly zero, but their distances to the others agree."""

    def __init__(self, space: MatrixSpace) -> None:
        size = float(space.data.max())
        self.slack = CHORD * size
        # A root or an arccos loses half the digits near zero.
        lost = 8 * np.sqrt(np.finfo(space.data.dtype).eps) * size
        self.radius = min(max(self.slack, lost), spacing(space) / 100)
        super().__init__(space)

    def _alike(self, rows: Array, points: Array) -> Array:
        ours = self.space.block(points, self.space, slice(None))
        same = (np.abs(rows - ours) <= self.slack) | (np.maximum(rows, ours) <= self.radius)
        return same.all(axis=1)


def spacing(space: Space) -> float:
    """The usual distance to a point's fourth neighbour."""
    probes = np.linspace(0, len(space) - 1, min(len(space), 33)).astype(int)
    rank = min(4, len(space) - 1)
    return float(np.median(np.partition(space.block(probes, space, slice(None)), rank)[:, rank]))


class VectorTwins(Twins):
    """Twins cast nearly equal shadows on a line, so only neighbours along it are measured."""

    space: VectorSpace

    def __init__(self, space: VectorSpace) -> None:
        self.space = space
        chords = {"angular": np.degrees(2 * np.arcsin(CHORD / 2))}
        self.radius = chords.get(space.metric, CHORD**2 / 2) if space.metric in DIRECTIONAL else 0.0
        self.slack = 1e-12 + (CHORD if space.metric in DIRECTIONAL else 0.0)
        shadows = self._shadows(space)
        order = np.argsort(shadows[:, 0])
        # Dropping exact copies first keeps a million equal rows from making a million squared pairs.
        pairs = [self._close(order[:-1], order[1:], shadows, 0.0)]
        self.order = order[~np.isin(order, pairs[0][1])]
        self.shadows = shadows[self.order]
        places = np.arange(len(self.order))
        for step in range(1, len(self.order)):
            places = places[places + step < len(self.order)]
            places = places[self.shadows[places + step, 0] - self.shadows[places, 0] <= self.slack]
            if not len(places):
                break
            pairs.append(self._close(self.order[places], self.order[places + step], shadows, self.radius))
            if len(pairs) > 32:
                lowest = lowest_members(len(space), *map(np.concatenate, zip(*pairs)))
                pairs = [(np.arange(len(space)), lowest)]
                places = self._unsettled(places, lowest)
        self.lowest = lowest_members(len(space), *map(np.concatenate, zip(*pairs)))

    def _unsettled(self, places: Array, lowest: Array) -> Array:
        """The places whose stretch of the line still holds a point that is not known as their twin."""
        changes = starts_of(np.diff(lowest[self.order]) != 0)
        ends = np.searchsorted(self.shadows[:, 0], self.shadows[places, 0] + self.slack, "right") - 1
        return places[changes[ends] > changes[places]]

    def _shadows(self, space: VectorSpace) -> Array:
        lines = np.random.default_rng(0).normal(size=(space.data.shape[1], 2))
        lines /= np.linalg.norm(lines, axis=0)
        return np.concatenate([space.coordinates(part) @ lines for part in slices(len(space), 256)])

    def _close(self, i: Array, j: Array, shadows: Array, radius: float) -> tuple[Array, Array]:
        near = (np.abs(shadows[i] - shadows[j]) <= self.slack).all(axis=1)
        i, j = i[near], j[near]
        twins = self.space.between(i, self.space, j) <= radius
        return i[twins], j[twins]

    def of_guests(self, guests: Space) -> Array:
        assert isinstance(guests, VectorSpace)
        found = np.full(len(guests), -1)
        shadows = self._shadows(guests)[:, 0]
        places = np.searchsorted(self.shadows[:, 0], shadows - self.slack)
        ends = np.searchsorted(self.shadows[:, 0], shadows + self.slack, "right")
        while len(waiting := np.flatnonzero((found < 0) & (places < ends))):
            points = self.order[places[waiting]]
            twins = guests.between(waiting, self.space, points) <= self.radius
            found[waiting[twins]] = points[twins]
            places += 1
        return found
