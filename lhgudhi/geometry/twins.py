"""Twins: points that count as one, because a twin would make a link a cone."""

from functools import cached_property

import numpy as np

from lhgudhi._runtime.arrays import Array, lowest_members, owners_of, slices, starts_of
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.rounding import CHORD, DOUBLE, NEAR, SINGLE, is_single, magnitudes
from lhgudhi.geometry.spaces import DIRECTIONAL, MatrixSpace, Space, VectorSpace

_RANK = 4  # the spacing is the distance to this neighbour
_SQUARED = ("sqeuclidean", "cosine", "correlation")


def find_twins(space: Space) -> "Twins":
    if isinstance(space, MatrixSpace):
        return MatrixTwins(space)
    return VectorTwins(space) if isinstance(space, VectorSpace) else Twins(space)


def stand_ins(around: Neighbours, horizons: Array, metric: str) -> Array:
    """For each new point, the neighbour that is far nearer to it than the spacing there, or -1."""
    spacings = np.minimum(around.kth_distances(_RANK + 1), horizons)
    limits = np.where(spacings < np.inf, spacings, 0) * NEAR ** (2 if metric in _SQUARED else 1)
    near = around.within(limits)
    near = near.within(near.kth_distances(1))
    found = np.full(len(horizons), -1)
    found[owners_of(near.starts)] = near.members
    return found


class Twins:
    """`lowest[point]` is the lowest point that is a copy of it up to rounding, transitively."""

    def __init__(self, space: Space) -> None:
        self.space = space
        first = self.of_guests(space)
        points = np.flatnonzero(first >= 0)
        self.lowest = lowest_members(len(space), points, first[points])

    @cached_property
    def radius(self) -> float:
        """No twins are farther apart, however few digits the data have."""
        space, spacings = self.space, []
        for probe in np.linspace(0, len(space) - 1, min(len(space), 33)).astype(int):
            gaps = space.block(np.array([probe]), space, slice(None))[0]
            nearest = np.argpartition(gaps, min(64, len(gaps) - 1))[:65]
            others = np.sort(gaps[nearest[~self._unresolved(probe, nearest)]])
            spacings.append(others[:_RANK].max(initial=0))
        return NEAR * float(np.median(spacings))

    def _unresolved(self, point: int, others: Array) -> Array:
        """Which of the others may be copies of the point, and so say nothing of the spacing."""
        data, rows = self.space.data, self.space.rows
        return self.space.rounding.alike(data[rows[[point]]], data[rows[others]])

    def of_guests(self, guests: Space) -> Array:
        """A twin in the space for each new point, or -1."""
        found = np.empty(len(guests), np.int64)
        for part in slices(len(guests), max(1, 2**21 // len(self.space))):
            rows = guests.block(part, self.space, slice(None))
            first = (rows <= self.radius).argmax(axis=1)
            gaps = rows[np.arange(len(rows)), first]
            doubtful = np.flatnonzero((gaps > 0) & (gaps <= self.radius))
            gaps[doubtful[self._alike(guests, part.start + doubtful, first[doubtful], gaps[doubtful])]] = 0
            zero = rows == 0
            found[part] = np.where(gaps == 0, first, np.where(zero.any(axis=1), zero.argmax(axis=1), -1))
        return found

    def _alike(self, guests: Space, i: Array, j: Array, gaps: Array) -> Array:
        """Which guests `i` are copies of our points `j`, from which they lie `gaps` apart."""
        left, right = guests.data[guests.rows[i]], self.space.data[self.space.rows[j]]
        alike = self.space.rounding.alike(left, right)
        if not alike.any():
            return alike
        # Among many points in few dimensions, some are near by chance.
        chance = min(1, (1e-3 / len(self.space)) ** (1 / left.shape[1]) / NEAR)
        return alike & (gaps <= self.radius * np.where(is_single(left) == is_single(right), chance, 1))


class MatrixTwins(Twins):
    """Computed distances of two copies are only nearly zero, but their distances to the others agree."""

    def __init__(self, space: MatrixSpace) -> None:
        self.space, size = space, float(space.data.max())
        self.slack = CHORD * size
        # A root or an arccos loses half the digits near zero.
        lost = 8 * np.sqrt(np.finfo(space.data.dtype).eps) * size
        self.radius = min(max(self.slack, lost), self.radius)
        super().__init__(space)

    def _unresolved(self, point: int, others: Array) -> Array:
        return others == point

    def _alike(self, guests: Space, i: Array, j: Array, gaps: Array) -> Array:
        rows, ours = guests.block(i, self.space, slice(None)), self.space.block(j, self.space, slice(None))
        same = (np.abs(rows - ours) <= self.slack) | (np.maximum(rows, ours) <= self.radius)
        return same.all(axis=1)


class VectorTwins(Twins):
    """Twins cast nearly equal shadows on a line, so only neighbours along it are measured."""

    space: VectorSpace

    def __init__(self, space: VectorSpace) -> None:
        self.space = space
        if space.metric in DIRECTIONAL:
            self.radius = np.degrees(2 * np.arcsin(CHORD / 2)) if space.metric == "angular" else CHORD**2 / 2
        self.slack = self._slack(space)
        shadows = self._shadows(space)
        order = np.argsort(shadows[:, 0])
        # Dropping exact copies first keeps a million equal rows from making a million squared pairs.
        pairs = [self._close(order[:-1], order[1:], shadows, exact=True)]
        self.order = order[~np.isin(order, pairs[0][1])]
        self.shadows = shadows[self.order]
        places = np.arange(len(self.order))
        for step in range(1, len(self.order)):
            places = places[places + step < len(self.order)]
            gaps = self.shadows[places + step, 0] - self.shadows[places, 0]
            places = places[gaps <= self.slack[self.order[places]]]
            if not len(places):
                break
            pairs.append(self._close(self.order[places], self.order[places + step], shadows))
            if len(pairs) > 32:
                lowest = lowest_members(len(space), *map(np.concatenate, zip(*pairs)))
                pairs = [(np.arange(len(space)), lowest)]
                places = self._unsettled(places, lowest)
        self.lowest = lowest_members(len(space), *map(np.concatenate, zip(*pairs)))

    def _unsettled(self, places: Array, lowest: Array) -> Array:
        """The places whose stretch of the line still holds a point that is not known as their twin."""
        changes = starts_of(np.diff(lowest[self.order]) != 0)
        limits = self.shadows[places, 0] + self.slack[self.order[places]]
        ends = np.searchsorted(self.shadows[:, 0], limits, "right") - 1
        return places[changes[ends] > changes[places]]

    def _slack(self, points: VectorSpace) -> Array:
        """How far from each point's shadow that of a twin may fall."""
        if points.metric in DIRECTIONAL:
            return np.full(len(points), CHORD + 1e-12)
        space, rows = self.space, points.data[points.rows]
        precision = SINGLE if points is not space or is_single(rows).any() else DOUBLE
        slack = 2 * precision * np.sqrt(rows.shape[1]) * (magnitudes(rows) + space.rounding.size)
        if slack.mean() * len(space) > 4 * space.spread:  # only then is the spacing worth measuring
            slack = np.minimum(slack, np.sqrt(self.radius) if space.metric in _SQUARED else self.radius)
        return slack / space.spread + 1e-12

    def _shadows(self, space: VectorSpace) -> Array:
        lines = np.random.default_rng(0).normal(size=(space.data.shape[1], 2))
        lines /= np.linalg.norm(lines, axis=0)
        return np.concatenate(
            [space.coordinates(part) @ lines for part in slices(len(space), 1 + 2**16 // len(lines))]
        )

    def _close(self, i: Array, j: Array, shadows: Array, exact: bool = False) -> tuple[Array, Array]:
        near = np.abs(shadows[i, 1] - shadows[j, 1]) <= self.slack[i]
        i, j = i[near], j[near]
        twins = self.space.between(i, self.space, j) == 0 if exact else self._are_twins(self.space, i, j)
        return i[twins], j[twins]

    def _are_twins(self, guests: VectorSpace, i: Array, j: Array) -> Array:
        gaps = guests.between(i, self.space, j)
        if self.space.metric in DIRECTIONAL:
            return gaps <= self.radius
        twins, apart = gaps == 0, gaps > 0
        twins[apart] = self._alike(guests, i[apart], j[apart], gaps[apart])
        return twins

    def of_guests(self, guests: Space) -> Array:
        assert isinstance(guests, VectorSpace)
        found = np.full(len(guests), -1)
        shadows, slack = self._shadows(guests)[:, 0], self._slack(guests)
        places = np.searchsorted(self.shadows[:, 0], shadows - slack)
        ends = np.searchsorted(self.shadows[:, 0], shadows + slack, "right")
        while len(waiting := np.flatnonzero((found < 0) & (places < ends))):
            points = self.order[places[waiting]]
            twins = self._are_twins(guests, waiting, points)
            found[waiting[twins]] = points[twins]
            places += 1
        return found
