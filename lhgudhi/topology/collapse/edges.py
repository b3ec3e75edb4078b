"""Shrinks flag filtrations without changing their persistence.

This is the backward algorithm of Glisse and Pritam, "Swap, Shift and Trim to Edge Collapse a Filtration"
(2022), on a dense matrix of ranks. They postpone an edge while its link is a cone. We need homology only up
to some degree, so it is enough that the link has none below that degree, which leaves smaller cores.
By the same rule an edge may enter earlier, which lets a neighbour take over all the edges of a vertex.
"""

from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, aligned_zeros
from lhgudhi._runtime.compiled import helper, kernel, subroutine
from lhgudhi._runtime.simd import RANK_LANES, both_present, latest, lowest_bit, move_reached
from lhgudhi.geometry.graphs import Filtrations
from lhgudhi.topology.collapse.acyclicity import SPARE_ROWS, acyclic_until, first_present

_U, _W, _RANK = range(3)
_wide: Any = np.int64  # one type of argument, so that a helper compiles once
_index: Any = np.uint32  # an unsigned index needs no test of its sign


def collapse_edges(links: Filtrations, top: int) -> tuple[Filtrations, Array]:
    """Filtrations with the same homology up to degree `top`, whose edges come in the order they enter.

    Also for each vertex the number of its edges that may lie on a cycle, if `top` is positive.
    """
    most_edges = int(np.diff(links.edge_starts).max(initial=0))
    most_vertices = int(np.diff(links.vertex_starts).max(initial=0))
    most, side = most_edges + most_vertices, most_vertices if top > 0 else 0
    rank_type = np.int16 if most < np.iinfo(np.int16).max else np.int32
    cores = Filtrations.empty(links.vertex_starts, links.births, len(links.values))
    matrix = aligned_zeros((side + SPARE_ROWS) * (side + RANK_LANES), rank_type)
    edges, spare, order = np.empty((3, most + 1, 3), np.int32)
    tallies, levels = np.empty(most + 258, np.int32), np.empty(most)
    scratch = (
        matrix,
        np.iinfo(rank_type).max,
        edges,
        spare,
        tallies,
        levels,
        np.empty(most + 1),
        order,
        np.empty(most_vertices, np.int32),
        np.empty((most_vertices, 3), np.int32),
    )
    _collapse(*links, top, *scratch, *cores[2:], degrees := np.zeros(len(links.births), np.int32))
    return cores.trimmed(), degrees


@helper
def _sort_by_rank(edges: Array, count: int, ranks: int, tallies: Array, into: Array) -> None:
    for rank in range(ranks + 1):
        tallies[rank] = 0
    for e in range(count):
        tallies[_index(edges[e, _RANK] + 1)] += 1
    for rank in range(ranks):
        tallies[rank + 1] += tallies[rank]
    for e in range(count):
        at = _index(tallies[_index(edges[e, _RANK])])
        tallies[_index(edges[e, _RANK])] = at + 1
        into[at, _U], into[at, _W], into[at, _RANK] = edges[e, _U], edges[e, _W], edges[e, _RANK]


@helper
def _shell_sort(values: Array, order: Array, start: int, stop: int) -> None:
    gap = (stop - start) // 32 + 1
    while gap:
        for e in range(start + gap, stop):
            moving, at = order[e, _U], e
            while at - gap >= start and values[order[at - gap, _U]] > values[moving]:
                order[at, _U] = order[at - gap, _U]
                at -= gap
            order[at, _U] = moving
        gap = gap // 3 + 1 if gap > 1 else 0


@subroutine
def _order(values: Array, first: int, count: int, spare: Array, tallies: Array, order: Array) -> None:
    """Sort into equal buckets, by two digits of their number, then each bucket by Shell's method."""
    low = high = values[first]
    for e in range(count):
        low, high = min(low, values[first + e]), max(high, values[first + e])
    bits = 8 if count > 256 else 5
    digits = 1 << bits
    scale = (digits * digits - 1) / (high - low)
    for e in range(count):
        bucket = int((values[first + e] - low) * scale) if 0 < scale < np.inf else 0
        order[e, _U], order[e, _W], order[e, _RANK] = first + e, bucket, bucket & (digits - 1)
    _sort_by_rank(order, count, digits, tallies, spare)
    for e in range(count):
        spare[e, _RANK] = spare[e, _W] >> bits
    _sort_by_rank(spare, count, digits, tallies, order)
    # Most buckets are in order already, as their values tie or are alone; one sweep finds the others.
    e = 1
    while e < count:
        if values[order[e - 1, _U]] > values[order[e, _U]]:
            start, bucket = e, order[e, _W]
            while start > 0 and order[start - 1, _W] == bucket:
                start -= 1
            while e < count and order[e, _W] == bucket:
                e += 1
            _shell_sort(values, order, start, e)
        e += 1


@helper
def _number_by_degree(
    edges: Array,
    count: int,
    size: int,
    degrees: Array,
    spare: Array,
    tallies: Array,
    order: Array,
    places: Array,
) -> None:
    """Vertices with many edges come first, and so are tried first as apexes."""
    for u in range(size):
        degrees[u] = 0
    for e in range(count):
        degrees[_index(edges[e, _U])] -= 1
        degrees[_index(edges[e, _W])] -= 1
    _order(degrees, 0, size, spare, tallies, order)
    for place in range(size):
        places[order[place, _U]] = place


@helper
def _advance_edges(ranks: Array, v: int, apex: int, first: int, top: int, never: int, undo: Array) -> bool:
    """Join `apex` to each neighbour of `v` as soon as `v` is, if that changes no homology; or change nothing."""
    late = len(ranks) - 2
    move_reached(ranks, late, apex, apex, first)
    moved, w = 0, first_present(ranks, late, late, never - 1, 0)
    while w >= 0:
        if acyclic_until(ranks, apex, w, _wide(ranks[v, w]), top - 1, never) < ranks[apex, w]:
            for e in range(moved):
                ranks[apex, undo[e, _W]] = ranks[undo[e, _W], apex] = undo[e, _RANK]
            return False
        undo[moved, _W], undo[moved, _RANK] = w, ranks[apex, w]
        ranks[apex, w] = ranks[w, apex] = ranks[v, w]
        moved, w = moved + 1, first_present(ranks, late, late, never - 1, w + 1)
    return True


@helper
def _contract_edges(ranks: Array, top: int, never: int, stalks: Array, contracted: int, undo: Array) -> int:
    """Take out each vertex that its first neighbour can dominate. Their edge joins `stalks`, for degree 0."""
    size = len(ranks) - SPARE_ROWS
    for v in range(size - 1, -1, -1):
        first = latest(ranks, len(ranks) - 2, v, v, 0)
        if first == never:
            continue
        apex = first_present(ranks, v, v, first, 0)
        if _advance_edges(ranks, v, apex, first, top, never, undo):
            stalks[contracted, _U], stalks[contracted, _W], stalks[contracted, _RANK] = v, apex, first
            contracted += 1
            for w in range(size):
                ranks[v, w] = ranks[w, v] = never
    return contracted


@helper
def _list_edges(ranks: Array, never: int, edges: Array) -> int:
    """Row by row, so that among ties the edges of hubs come first: cores are smaller, and GUDHI is faster."""
    count = 0
    for u in range(len(ranks) - SPARE_ROWS):
        skipped = u & (RANK_LANES - 1)
        for chunk in range(u // RANK_LANES, ranks.shape[1] // RANK_LANES):
            present, skipped = both_present(ranks, u, u, never - 1, chunk) >> skipped << skipped, 0
            while present:
                w = _index(chunk * RANK_LANES + lowest_bit(present))
                edges[count, _U], edges[count, _W], edges[count, _RANK] = u, w, ranks[u, w]
                present &= present - 1
                count += 1
    return count


@helper
def _postpone_edges(ranks: Array, edges: Array, count: int, top: int, never: int) -> int:
    kept = 0
    for e in range(count - 1, -1, -1):
        u, w, time = _wide(edges[e, _U]), _wide(edges[e, _W]), _wide(edges[e, _RANK])
        ranks[u, w] = ranks[w, u] = time = acyclic_until(ranks, u, w, time, top - 1, never)
        kept += time < never
    return kept


@kernel
def _collapse(
    vertex_starts: Array,
    births: Array,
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
    keys: Array,
    order: Array,
    places: Array,
    stalks: Array,
    kept_starts: Array,
    kept_tails: Array,
    kept_heads: Array,
    kept_values: Array,
    degrees: Array,
) -> None:
    kept = 0
    for link in range(len(vertex_starts) - 1):
        size, count = vertex_starts[link + 1] - vertex_starts[link], edge_starts[link + 1] - edge_starts[link]
        first, start, known = vertex_starts[link], edge_starts[link], size
        # Most edges enter with an end, and share its key. Only the vertices and the other edges are sorted.
        for u in range(size):
            keys[u] = births[first + u] if abs(births[first + u]) < np.inf else 0.0
        for e in range(count):
            u, w, value = _index(tails[start + e]), _index(heads[start + e]), values[start + e]
            younger = u if keys[u] > keys[w] else w
            own = value != keys[younger]
            edges[e, _U], edges[e, _W], edges[e, _RANK] = u, w, known if own else _wide(younger)
            keys[known] = value
            known += own
        if count:
            _order(keys, 0, known, spare, tallies, order)
        rank, level = -1, np.nan
        for at in range(known if count else 0):
            key = _index(order[at, _U])
            rank += keys[key] != level
            levels[rank] = level = keys[key]
            tallies[key] = rank
        for e in range(count):
            edges[e, _RANK] = tallies[_index(edges[e, _RANK])]
        if top > 0 and count > 2:
            width = (size + RANK_LANES - 1) // RANK_LANES * RANK_LANES
            ranks = matrix[: (size + SPARE_ROWS) * width].reshape((size + SPARE_ROWS, width))
            for cell in range(size * width):
                matrix[cell] = never
            _number_by_degree(edges, count, size, keys, spare, tallies, order, places)
            for e in range(count):
                u, w = _index(places[_index(edges[e, _U])]), _index(places[_index(edges[e, _W])])
                ranks[u, w] = ranks[w, u] = edges[e, _RANK]
            # In degree 1, GUDHI finishes a sparse core sooner than another pass would shrink it.
            contracted, enough = _wide(0), 5 * size if top == 1 else size
            while True:
                contracted = _contract_edges(ranks, top, never, stalks, contracted, spare)
                before, count = count, _list_edges(ranks, never, edges)
                _sort_by_rank(edges, count, rank + 1, tallies, spare)
                count = contracted + _postpone_edges(ranks, spare, count, top, never)
                if count < enough or count > 0.7 * before:
                    break
            listed = _list_edges(ranks, never, edges)
            for e in range(contracted):
                for column in range(3):
                    edges[listed + e, column] = stalks[e, column]
            for e in range(count):
                edges[e, _U], edges[e, _W] = order[edges[e, _U], _U], order[edges[e, _W], _U]
                degrees[first + edges[e, _U]] += e < listed
                degrees[first + edges[e, _W]] += e < listed
        _sort_by_rank(edges, count, rank + 1, tallies, spare)
        for e in range(count):
            kept_tails[kept], kept_heads[kept] = spare[e, _U], spare[e, _W]
            kept_values[kept] = levels[spare[e, _RANK]]
            kept += 1
        kept_starts[link + 1] = kept
