"""Shrinks flag filtrations without changing their persistence.

This is the backward algorithm of Glisse and Pritam, "Swap, Shift and Trim to Edge Collapse a Filtration"
(2022), on a dense matrix of ranks. An edge is dominated while some common neighbour of its ends is adjacent
to all the others; it is postponed until that ends, and dropped if it never does.
"""

import numpy as np

from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.runtime.arrays import Array
from lhgudhi.runtime.compiled import helper, kernel
from lhgudhi.runtime.simd import RANK_LANES, common_neighbours, domination_end, lowest_bit

_U, _W, _RANK = range(3)


def collapse_edges(links: Filtrations, top: int) -> Filtrations:
    """Filtrations with the same homology up to degree `top`, whose edges come in the order they enter."""
    most_edges = int(np.diff(links.edge_starts).max(initial=0))
    most_vertices = int(np.diff(links.vertex_starts).max(initial=0)) if top > 0 else 0
    rank_type = np.int16 if most_edges < np.iinfo(np.int16).max else np.int32
    cores = Filtrations.empty(links.vertex_starts, links.births, len(links.values))
    matrix = np.empty(most_vertices * (most_vertices + RANK_LANES), rank_type)
    edges, spare = np.empty((2, most_edges, 3), np.int32)
    tallies, levels = np.empty(most_edges + 2, np.int32), np.empty(most_edges)
    scratch = matrix, np.iinfo(rank_type).max, edges, spare, tallies, levels
    _collapse(links.vertex_starts, *links[2:], top, *scratch, *cores[2:])
    return cores.trimmed()


@helper
def _sort_by_rank(edges: Array, count: int, ranks: int, tallies: Array, into: Array) -> None:
    for rank in range(ranks + 1):
        tallies[rank] = 0
    for e in range(count):
        tallies[edges[e, _RANK] + 1] += 1
    for rank in range(ranks):
        tallies[rank + 1] += tallies[rank]
    for e in range(count):
        at = tallies[edges[e, _RANK]]
        tallies[edges[e, _RANK]] = at + 1
        into[at, _U], into[at, _W], into[at, _RANK] = edges[e, _U], edges[e, _W], edges[e, _RANK]


@helper
def _order(values: Array, first: int, count: int, spare: Array, tallies: Array, order: Array) -> None:
    """Sort into as many equal buckets as there are values, then each bucket by Shell's method."""
    low = high = values[first]
    for e in range(count):
        low, high = min(low, values[first + e]), max(high, values[first + e])
    scale = (count - 1) / (high - low)
    for e in range(count):
        spare[e, _U] = first + e
        spare[e, _RANK] = int((values[first + e] - low) * scale) if 0 < scale < np.inf else 0
    _sort_by_rank(spare, count, count, tallies, order)
    start = 0
    for bucket in range(count):
        stop = tallies[bucket]
        gap = (stop - start) // 8 + 1 if stop - start > 1 else 0
        while gap:
            for e in range(start + gap, stop):
                moving, at = order[e, _U], e
                while at - gap >= start and values[order[at - gap, _U]] > values[moving]:
                    order[at, _U] = order[at - gap, _U]
                    at -= gap
                order[at, _U] = moving
            gap = gap // 3 + 1 if gap > 1 else 0
        start = stop


@helper
def _postponed(ranks: Array, u: int, w: int, time: int, never: int) -> int:
    """The first moment from `time` on when the edge uw is not dominated."""
    chunk, chunks = 0, ranks.shape[1] // RANK_LANES
    while chunk < chunks and time < never:
        candidates = common_neighbours(ranks, u, w, time, chunk)
        base, chunk = chunk * RANK_LANES, chunk + 1
        while candidates:
            apex = base + lowest_bit(candidates)
            candidates &= candidates - 1
            if apex != u and apex != w:
                end = domination_end(ranks, u, w, apex, time, never)
                if end > time:
                    time, chunk, candidates = end, 0, 0
    return time


@kernel
def _collapse(
    vertex_starts: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    values: Array,
    top: int,
    matrix: Array,
    never: int,
    edges: Array,
    spare: Array,
    tallies: Array,
    levels: Array,
    kept_starts: Array,
    kept_tails: Array,
    kept_heads: Array,
    kept_values: Array,
) -> None:
    kept = 0
    for link in range(len(vertex_starts) - 1):
        size, count = vertex_starts[link + 1] - vertex_starts[link], edge_starts[link + 1] - edge_starts[link]
        if count:
            _order(values, edge_starts[link], count, spare, tallies, edges)
        rank = -1
        for e in range(count):
            source = edges[e, _U]
            rank += e == 0 or values[source] != levels[rank]
            levels[rank] = values[source]
            edges[e, _U], edges[e, _W], edges[e, _RANK] = tails[source], heads[source], rank
        if top > 0 and count > 2:
            width = (size + RANK_LANES - 1) // RANK_LANES * RANK_LANES
            for cell in range(size * width):
                matrix[cell] = never
            ranks = matrix[: size * width].reshape((size, width))
            for u in range(size):
                ranks[u, u] = 0
            for e in range(count):
                ranks[edges[e, _U], edges[e, _W]] = ranks[edges[e, _W], edges[e, _U]] = edges[e, _RANK]
            while True:
                before, count = count, 0
                for e in range(before - 1, -1, -1):
                    u, w = edges[e, _U], edges[e, _W]
                    time = _postponed(ranks, u, w, np.int64(edges[e, _RANK]), never)
                    ranks[u, w] = ranks[w, u] = time
                    spare[count, _U], spare[count, _W], spare[count, _RANK] = u, w, time
                    count += time < never
                _sort_by_rank(spare, count, rank + 1, tallies, edges)
                if count < size or count > 0.97 * before:
                    break
        for e in range(count):
            kept_tails[kept], kept_heads[kept] = edges[e, _U], edges[e, _W]
            kept_values[kept] = levels[edges[e, _RANK]]
            kept += 1
        kept_starts[link + 1] = kept
