"""Exact bottleneck distances, compiled: a call to Hera costs more than our small diagrams do.

A matching within δ exists exactly when each diagram's bars longer than 2δ can be matched into the other
(Mendelsohn and Dulmage), so the distance is the larger of two one-sided assignments.
"""

import numpy as np

from lhgudhi._runtime.arrays import Array, slices
from lhgudhi._runtime.blocks import Work
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi._runtime.types import Interval
from lhgudhi.topology.barcodes import Barcodes


def barcode_distances(
    a: Barcodes, i: Array, b: Barcodes, j: Array, low: float | Array, high: float | Array
) -> Array:
    """For each pair of rows, the largest distance over the degrees between bars clipped to its finite window."""
    longest = int(
        max((a.starts[i + 1] - a.starts[i]).max(initial=0), (b.starts[j + 1] - b.starts[j]).max(initial=0))
    )
    found = np.zeros(len(i))
    windows = np.full(len(i), low, float), np.full(len(i), high, float)
    scratch = np.empty((2, longest, 2)), np.empty(longest), np.empty((3, longest), np.int64)
    _distances(*a, i.astype(np.int64), *b, j.astype(np.int64), *windows, *scratch, found)
    return found


def end_distances(barcodes: Barcodes, edges: Array, window: Interval, work: Work) -> Array:
    """The distance between the barcodes at the two ends of each edge."""
    blocks = [edges[part] for part in slices(len(edges), 2**15)]
    found = work.map("Comparing barcodes", _end_distances, (barcodes, window), blocks, len(blocks))
    return np.concatenate([np.empty(0), *found])


def _end_distances(shared: tuple[Barcodes, Interval], edges: Array) -> Array:
    barcodes, window = shared
    return barcode_distances(barcodes, edges[:, 0], barcodes, edges[:, 1], *window)


@helper
def _assign(
    bars: Array, side: int, ours: int, theirs: int, delta: float, reach: Array, links: Array
) -> float:
    """Raise `delta` until every bar of one side has a partner or the diagonal within it."""
    partner, parent, settled = 0, 1, 2
    for b in range(theirs):
        links[partner, b] = -1
    for root in range(ours):
        if bars[side, root, 1] - bars[side, root, 0] <= 2 * delta:
            continue
        for b in range(theirs):
            reach[b], links[settled, b] = np.inf, 0
        # Dijkstra on the largest step of an augmenting path; `via` is the partner that `a` gives up.
        a, via, exit_cost, exit_via = root, -1, np.inf, -1
        while a >= 0:
            birth, death = bars[side, a, 0], bars[side, a, 1]
            if (death - birth) / 2 < exit_cost:
                exit_cost, exit_via = (death - birth) / 2, via
            closest, step = -1, np.inf
            for b in range(theirs):
                if not links[settled, b]:
                    cost = max(abs(birth - bars[1 - side, b, 0]), abs(death - bars[1 - side, b, 1]))
                    if cost < reach[b]:
                        reach[b], links[parent, b] = cost, via
                    if reach[b] < step:
                        closest, step = b, reach[b]
            if exit_cost <= max(delta, step):
                delta, a, via = max(delta, exit_cost), -1, exit_via
            else:
                links[settled, closest] = 1
                delta, a, via = max(delta, step), links[partner, closest], closest
        while via >= 0:
            previous = links[parent, via]
            links[partner, via] = links[partner, previous] if previous >= 0 else root
            via = previous
    return delta


@helper
def _clip(
    degrees: Array,
    ends: Array,
    at: int,
    stop: int,
    degree: int,
    low: float,
    high: float,
    bars: Array,
    side: int,
) -> tuple[int, int]:
    count = 0
    while at < stop and degrees[at] == degree:
        birth, death = max(ends[at, 0], low), min(ends[at, 1], high)
        bars[side, count, 0], bars[side, count, 1] = birth, death
        count += death > birth
        at += 1
    return at, count


@kernel
def _distances(
    a_starts: Array,
    a_degrees: Array,
    a_ends: Array,
    i: Array,
    b_starts: Array,
    b_degrees: Array,
    b_ends: Array,
    j: Array,
    lows: Array,
    highs: Array,
    bars: Array,
    reach: Array,
    links: Array,
    found: Array,
) -> None:
    for pair in range(len(i)):
        a, a_stop, b, b_stop = (
            a_starts[i[pair]],
            a_starts[i[pair] + 1],
            b_starts[j[pair]],
            b_starts[j[pair] + 1],
        )
        while a < a_stop or b < b_stop:
            degree = min(a_degrees[a] if a < a_stop else 127, b_degrees[b] if b < b_stop else 127)
            a, ours = _clip(a_degrees, a_ends, a, a_stop, degree, lows[pair], highs[pair], bars, np.int64(0))
            b, theirs = _clip(
                b_degrees, b_ends, b, b_stop, degree, lows[pair], highs[pair], bars, np.int64(1)
            )
            for side in range(2):
                found[pair] = _assign(bars, side, ours, theirs, found[pair], reach, links)
                ours, theirs = theirs, ours
