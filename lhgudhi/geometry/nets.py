"""Well-spread subsets: each point is near a chosen one, and no two chosen ones are close."""

from collections.abc import Callable

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.compiled import kernel
from lhgudhi.geometry import search
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import Space

_LARGEST_BATCH = 2**14


def greedy_net(space: Space, radii: Callable[[Space], Array], work: Work) -> Array:
    """Takes the points in their order, and each that no earlier choice has within its radius."""
    covered, chosen = np.zeros((2, len(space)), bool)
    start = 0
    while start < len(space):
        # Batches start small, so that few balls are searched for points that turn out to be covered.
        stop = start + min(start + 16, _LARGEST_BATCH)
        batch = start + np.flatnonzero(~covered[start:stop])
        if len(batch):
            centres = space.subspace(batch)
            balls = search.balls(centres, space, radii(centres), work)
            _cover(batch, balls.starts, balls.members, covered, chosen)
        start = stop
    return np.flatnonzero(chosen)


@kernel
def _cover(batch: Array, starts: Array, members: Array, covered: Array, chosen: Array) -> None:
    for ball in range(len(batch)):
        if not covered[batch[ball]]:
            chosen[batch[ball]] = True
            for at in range(starts[ball], starts[ball + 1]):
                covered[members[at]] = True


def thinned(sets: Neighbours, points: Array, gaps: Array) -> Neighbours:
    """Of each set, in its order, the members that lie more than their gap from all that were kept before."""
    keep = np.zeros(len(sets.members), bool)
    kept = np.empty(int(sets.sizes.max(initial=0)), np.int64)
    _thin(sets.starts, sets.members, points, gaps, kept, keep)
    return sets.where(keep)


@kernel
def _thin(starts: Array, members: Array, points: Array, gaps: Array, kept: Array, keep: Array) -> None:
    for row in range(len(starts) - 1):
        count = 0
        for at in range(starts[row], starts[row + 1]):
            point, free = members[at], True
            for earlier in range(count):
                square = 0.0
                for axis in range(points.shape[1]):
                    square += (points[point, axis] - points[kept[earlier], axis]) ** 2
                if square <= gaps[at] ** 2:
                    free = False
                    break
            keep[at], kept[count] = free, point
            count += free
