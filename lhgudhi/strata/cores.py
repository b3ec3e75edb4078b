"""Clusters the sites: into basins around the plainest links, which then merge across their fronts."""

import heapq
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.strata.contacts import Contacts
from lhgudhi.strata.ladder import Reading
from lhgudhi.topology.single_linkage import lightest_forest

TOLERANCE = 1 / 17  # of the window
_DOUBT = 5  # a front counts as if it had so many more pairs, at the tolerance


def forest(reading: Reading) -> tuple[Array, Array]:
    """Pairs of sites, and the heights at which they join, in widths of the window."""
    graph = reading.contacts
    weights = reading.excesses[graph.pairs]
    if reading.steadiness is not None:
        return lightest_forest(graph.count, graph.pairs.astype(np.int64), weights.max(axis=1).astype(float))
    basins = _basins(reading, graph)
    followers = np.flatnonzero((basins >= 0) & (basins != np.arange(graph.count)))
    dimensions = np.append(reading.dimensions, 0)[basins]
    front = (basins[graph.tails] != basins[graph.heads]) & (
        dimensions[graph.tails] == dimensions[graph.heads]
    )
    joins, heights = _average_linkage(basins[graph.pairs[front]], weights[front].mean(axis=1))
    to_basins = np.column_stack([basins[followers], followers])
    return np.concatenate([to_basins, joins]), np.r_[np.zeros(len(followers)), heights]


def _basins(reading: Reading, graph: Contacts) -> Array:
    """Each site goes to the nearest one whose link is closer to a sphere than any around; -1 if it reaches none.

    Crowded links slow the way, so that basins meet along the singular set.
    """
    defects = np.where(reading.dimensions > 0, graph.mean(reading.defects, 2), np.inf)
    seeds = (defects <= graph.lowest(defects)) & (reading.dimensions > 0)
    origins = graph.nearest(seeds, TOLERANCE / 10 + graph.mean(reading.excesses))[1]
    pieces = graph.among(seeds).agreeing(reading.dimensions).pieces()
    return np.append(np.unique(pieces, return_index=True)[1][pieces], -1)[origins]


def front_weight(total: Any, count: Any) -> Any:
    """The mean weight of its pairs, drawn towards the tolerance while they are few."""
    return (total + _DOUBT * TOLERANCE) / (count + _DOUBT)


def _average_linkage(pairs: Array, weights: Array) -> tuple[Array, Array]:
    """The two clusters whose front has the lowest mean weight merge first. One gap in a front opens nothing."""
    sides, which = np.unique(np.sort(pairs).astype(np.int64) @ [2**32, 1], return_inverse=True)
    fronts: dict[int, dict[int, tuple[float, int]]] = {}
    heap: list[tuple[float, int, int, int]] = []

    def note(a: int, b: int, total: float, count: int) -> None:
        fronts.setdefault(a, {})[b] = fronts.setdefault(b, {})[a] = total, count
        heapq.heappush(heap, (front_weight(total, count), a, b, count))

    for side, total, count in zip(
        sides.tolist(), np.bincount(which, weights).tolist(), np.bincount(which).tolist()
    ):
        note(side >> 32, side % 2**32, total, count)
    joins, heights = [], [0.0]
    while heap:
        height, a, b, count = heapq.heappop(heap)
        if fronts.get(a, {}).get(b, (0, 0))[1] != count:
            continue
        a, b = (a, b) if len(fronts[a]) >= len(fronts[b]) else (b, a)
        joins.append((a, b))
        heights.append(max(height, heights[-1]))
        for other, (total, count) in fronts.pop(b).items():
            del fronts[other][b]
            if other != a:
                before = fronts[a].get(other, (0.0, 0))
                note(a, other, before[0] + total, before[1] + count)
    return np.array(joins, np.int64).reshape(-1, 2), np.array(heights[1:])
