"""The frame in which a sample is read: few Euclidean coordinates, and an order that is not the user's."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space, ThinSpace, VectorSpace

_PIVOTS, _PROBES = 128, 64
_ABSURD = 20  # times the reach of nine points in ten
_MOST_AXES = 256
TOP_DIMENSION = 4


class Frame(NamedTuple):
    """Coordinates are an affine function of a point's own, or of its squared distances to `pivots`."""

    pivots: Space | None
    centre: Array
    axes: Array

    def place(self, points: Space) -> Array:
        parts = (points.subspace(part) for part in slices(len(points), 2**12))
        return np.concatenate([(_features(part, self.pivots) - self.centre) @ self.axes for part in parts])

    def restore(self, places: Array) -> Array:
        """In the user's coordinates, if there are any."""
        return places if self.pivots is not None else self.centre + places @ self.axes.T


def _features(points: Space, pivots: Space | None) -> Array:
    if pivots is None:
        return points.data[points.rows].astype(float)
    return points.block(slice(None), pivots, slice(None)) ** 2


def some_of(space: Space, count: int) -> Space:
    return space.subspace(np.sort(np.random.default_rng(0).permutation(len(space))[:count]))


def frame_of(space: Space) -> Frame | None:
    """None if the distances are not Euclidean."""
    if isinstance(space, VectorSpace) and space.metric == "euclidean":
        width = space.data.shape[1]
        points = _without_fill_values(_features(some_of(space, max(2**12, 2**22 // width)), None))
        return Frame(None, points.mean(axis=0), _flat_axes(points))
    if (frame := _scaling(space)) is None:
        return None
    points = _without_fill_values(frame.place(space))
    shift = points.mean(axis=0) @ np.linalg.pinv(frame.axes)
    return Frame(frame.pivots, frame.centre + shift, frame.axes @ _flat_axes(points))


def _without_fill_values(points: Array) -> Array:
    """One point that is absurdly far would make every other axis look empty."""
    gaps = np.abs(points - np.median(points[:: len(points) // 2**12 + 1], axis=0)).max(axis=1)
    return points[gaps <= _ABSURD * np.quantile(gaps, 0.9)]


def _flat_axes(points: Array) -> Array:
    """The principal axes as columns, without those that hold nothing, or only an even floor of noise."""
    count, width = points.shape
    if width > _MOST_AXES:
        from sklearn.utils.extmath import randomized_svd

        return randomized_svd(points - points.mean(axis=0), _MOST_AXES // 8, random_state=0)[2].T
    variances, axes = np.linalg.eigh(np.atleast_2d(np.cov(points.T, bias=True)))
    variances, axes = variances[::-1], axes[:, ::-1]
    kept = max(1, int((variances > 1e-12 * variances[0]).sum()))
    ratio = np.sqrt(width / count)
    if ratio < 0.7 and count > 10 * width:
        # The variances of white noise spread this far, by the law of Marchenko and Pastur.
        ceiling = 1.2 * variances[kept - 1] * ((1 + ratio) / (1 - ratio)) ** 2
        signal = int((variances > ceiling).sum())
        if 0 < signal <= kept - 5 and variances[signal] < 0.1 * variances[0]:
            kept = signal
    return axes[:, :kept] if kept < width else np.eye(width)


def _scaling(space: Space) -> Frame | None:
    """Classical scaling from a few pivots, if it gives the distances of other points back."""
    chosen = np.random.default_rng(0).permutation(len(space))
    pivots, others = space.subspace(chosen[:_PIVOTS]), space.subspace(chosen[-4 * _PIVOTS :])
    squares = _features(pivots, pivots)
    centre = squares.mean(axis=0)
    variances, axes = np.linalg.eigh((centre + centre[:, None] - squares - centre.mean()) / 2)
    real = variances > 1e-6 * variances[-1]
    frame = Frame(pivots, centre, axes[:, real] / (-2 * np.sqrt(variances[real])))
    placed, some = ThinSpace(frame.place(others)), slice(_PIVOTS)
    errors = placed.block(some, placed, slice(None)) - others.block(some, others, slice(None))
    return frame if np.abs(errors).max() < 1e-3 * np.sqrt(centre.mean()) else None


def shuffled(space: Space, points: Array, work: Work) -> Array:
    """An order that is as good as random, and owes nothing to that of the rows, or to the unit.

    A point's place follows from its two nearest neighbours, so a change elsewhere hardly moves it.
    """
    first, second = (search.ranked(space, space, rank, work)[1] for rank in (1, 2))
    lots = np.rint(1e5 * np.sin(20 * first / np.maximum(second, 1e-300))).astype(np.int64)
    ties = np.empty(len(points), int)  # as on a grid
    ties[np.lexsort(points.T[:3])] = np.random.default_rng(0).permutation(len(points))
    return np.argsort(lots * len(points) + ties)


def growth(space: Space, ranks: tuple[int, ...]) -> Array:
    """For some points, the dimension in which balls grow: the least over several sizes, as noise fills small ones."""
    centres, found = some_of(space, _PROBES), []
    for rank in [rank for rank in ranks if 4 * rank < len(space)] or [max(1, len(space) // 4)]:
        inner, outer = (search.ranked(centres, space, size)[1] for size in (rank, 3 * rank))
        found.append(np.log(3) / np.log(np.maximum(outer / inner, 1 + 1e-9)))
    return np.min(found, axis=0)
