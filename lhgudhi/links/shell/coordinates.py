"""The frame in which a dense sample is read: few Euclidean coordinates, and an order that is not the user's."""

from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi.geometry import search
from lhgudhi.geometry.spaces import Space, ThinSpace, VectorSpace
from lhgudhi.links.shell import noise

_PIVOTS, _PROBES = 128, 64
_ABSURD = 20  # times the reach of nine points in ten
_MOST_AXES = 32
_GROWTH = 2.2  # of a ball's points, when its radius grows by a quarter; in dimension d it is 1.25 ** d


class Frame(NamedTuple):
    """Coordinates are an affine function of a point's own, or of its squared distances to `pivots`."""

    pivots: Space | None
    centre: Array
    axes: Array

    def place(self, points: Space) -> Array:
        parts = (points.subspace(part) for part in slices(len(points), 2**14))
        return np.concatenate([(_features(part, self.pivots) - self.centre) @ self.axes for part in parts])


def _features(points: Space, pivots: Space | None) -> Array:
    if pivots is None:
        return points.data[points.rows].astype(float)
    return points.block(slice(None), pivots, slice(None)) ** 2


def frame_of(space: Space) -> Frame | None:
    """None if the distances are not Euclidean."""
    if isinstance(space, VectorSpace) and space.metric == "euclidean":
        width = space.data.shape[1]
        frame = Frame(None, np.zeros(width), np.eye(width))
    elif (found := _scaling(space)) is None:
        return None
    else:
        frame = found
    points = _without_fill_values(frame.place(space))
    shift = points.mean(axis=0) @ np.linalg.pinv(frame.axes)
    return Frame(frame.pivots, frame.centre + shift, frame.axes @ noise.flat_axes(points))


def _without_fill_values(points: Array) -> Array:
    """One point that is absurdly far would make every other axis look empty."""
    gaps = np.abs(points - np.median(points[:: len(points) // 2**12 + 1], axis=0)).max(axis=1)
    return points[gaps <= _ABSURD * np.quantile(gaps, 0.9)]


def _scaling(space: Space) -> Frame | None:
    """Classical scaling from a few pivots, if it gives the distances of other points back."""
    chosen = np.random.default_rng(0).permutation(len(space))
    pivots, others = space.subspace(chosen[:_PIVOTS]), space.subspace(chosen[-4 * _PIVOTS :])
    squares = _features(pivots, pivots)
    centre = squares.mean(axis=0)
    variances, axes = np.linalg.eigh((centre + centre[:, None] - squares - centre.mean()) / 2)
    real = variances > 1e-6 * variances[-1]
    frame = Frame(pivots, centre, axes[:, real] / (-2 * np.sqrt(variances[real])))
    placed = ThinSpace(frame.place(others))
    errors = placed.block(slice(_PIVOTS), placed, slice(None)) - others.block(
        slice(_PIVOTS), others, slice(None)
    )
    return frame if np.abs(errors).max() < 1e-3 * np.sqrt(centre.mean()) else None


def shuffled(points: Array) -> Array:
    """An order that is as good as random, and the same whatever the order, unit and position of the centred points."""
    ranks = np.argsort(np.einsum("ij,ij->i", points, points), kind="stable")
    return ranks[np.random.default_rng(0).permutation(len(points))]


def is_dense(space: Space) -> bool:
    """Whether balls grow as in at most three dimensions, if need be once the empty axes are dropped."""
    if _grows_slowly(space):
        return True
    if not isinstance(space, VectorSpace) or space.metric != "euclidean":
        return False
    # Noise in many coordinates hides a flat shape. A few thousand points show which axes hold only noise.
    some = np.random.default_rng(0).permutation(len(space))[: 2**12]
    points = _without_fill_values(_features(space.subspace(some), None))
    axes = noise.flat_axes(points) if 2 * points.shape[1] < len(points) else None
    if axes is None or axes.shape[1] > min(points.shape[1] - 1, _MOST_AXES):
        return False
    return _grows_slowly(ThinSpace(Frame(None, points.mean(axis=0), axes).place(space)))


def _grows_slowly(space: Space) -> bool:
    """At the size of a shell or, as noise fills small balls, at a larger one."""
    centres = space.subspace(np.random.default_rng(0).permutation(len(space))[:_PROBES])
    for rank in 100, 400:
        if 5 * rank <= len(space):
            radii = search.ranked(centres, space, rank)[1]
            if np.median(search.balls(centres, space, 1.25 * radii).sizes) <= _GROWTH * (rank + 1):
                return True
    return False
