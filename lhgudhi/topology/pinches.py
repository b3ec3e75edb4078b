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


def parting_bars(samples: Array) -> tuple[Array, Array]:
    """For samples of six directions or more: Prim's order, and the bar that ends at each gap from its third on.

    In that order every component is a run. So the longest bar parts the oldest run of three before some gap from the
    oldest after it. Lengths are in degrees, and at most 0 where nothing is parted.
    """
    samples = samples.astype(np.float32, copy=False)
    samples = samples / np.sqrt(np.einsum("sij,sij->si", samples, samples) + np.float32(1e-30))[..., None]
    size, count, _ = samples.shape
    orders, steps = np.empty((size, count), np.int32), np.empty((size, count - 1), np.float32)
    # With a copy NumPy takes the general product, which is the quicker on small matrices.
    _prim(samples @ samples.transpose(0, 2, 1).copy(), orders, steps, np.empty(count, np.float32))
    gaps = np.degrees(np.arccos(steps.clip(-1, 1)))
    births = np.maximum(gaps[:, :-1], gaps[:, 1:])
    before = np.minimum.accumulate(births, axis=1)[:, :-3]
    after = np.minimum.accumulate(births[:, ::-1], axis=1)[:, ::-1][:, 3:]
    return orders, gaps[:, 2:-2] - np.maximum(before, after)
