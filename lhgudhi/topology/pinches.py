"""Degree 1 of a cone link: the longest bar of a component of directions, counted from its third member."""

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.compiled import kernel


@kernel
def _prim(cosines: Array, orders: Array, steps: Array, nearest: Array) -> None:
    """For each matrix, the order in which Prim's tree takes the directions, and the cosine at which it does."""
    count = cosines.shape[1]
    for sample in range(len(cosines)):
        waiting = orders[sample]
        for place in range(count):
            waiting[place], nearest[place] = place, -2
        for taken in range(1, count):
            row, best, chosen = cosines[sample, waiting[taken - 1]], np.float32(-2), taken
            for place in range(taken, count):
                nearest[place] = max(nearest[place], row[np.uint32(waiting[place])])
                if nearest[place] > best:
                    best, chosen = nearest[place], place
            waiting[taken], waiting[chosen] = waiting[chosen], waiting[taken]
            nearest[chosen], steps[sample, taken - 1] = nearest[taken], best


@kernel
def _part(steps: Array, ends: Array) -> None:
    """For each gap from the third on: its cosine, and that at which both its sides have a run of three."""
    count = ends.shape[2]
    for sample in range(len(steps)):
        gaps, before, after = steps[sample], np.float32(-1), np.float32(-1)
        for at in range(count):
            before = max(before, min(gaps[at], gaps[at + 1], np.float32(1)))
            ends[0, sample, at], ends[1, sample, at] = max(min(gaps[at + 2], 1), -1), before
        for at in range(count - 1, -1, -1):
            after = max(after, min(gaps[at + 3], gaps[at + 4]))
            ends[1, sample, at] = min(ends[1, sample, at], after)


@kernel
def draw_directions(picks: Array, quantiles: Array, mean: Array, deviations: Array, out: Array) -> None:
    """Gaussian draws, scaled to length 1. `picks` are uniform places in the `quantiles` of the standard normal."""
    for row in range(len(out)):
        square = np.float32(1e-30)
        for axis in range(len(mean)):
            out[row, axis] = value = quantiles[picks[row, axis]] * deviations[axis] + mean[axis]
            square += value * value
        for axis in range(len(mean)):
            out[row, axis] /= np.sqrt(square)


def parting_bars(samples: Array) -> tuple[Array, Array]:
    """For samples of six unit vectors or more: Prim's order, and the bar that ends at each gap from its third on.

    In that order every component is a run. So the longest bar parts the oldest run of three before some gap from the
    oldest after it. Lengths are in degrees, and at most 0 where nothing is parted.
    """
    samples = samples.astype(np.float32, copy=False)
    size, count, _ = samples.shape
    orders, steps = np.empty((size, count), np.int32), np.empty((size, count - 1), np.float32)
    # With a copy NumPy takes the general product, which is the quicker on small matrices.
    _prim(samples @ samples.transpose(0, 2, 1).copy(), orders, steps, np.empty(count, np.float32))
    _part(steps, ends := np.empty((2, size, count - 5), np.float32))
    deaths, births = np.arccos(ends)
    return orders, np.degrees(deaths - births)
