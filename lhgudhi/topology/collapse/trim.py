"""Drops most edges of dense flag filtrations before they are sorted, without changing persistence.

Edges are put into buckets by length and visited from the longest down. An edge goes if its link is acyclic from
its entry on, by the argument of `acyclicity.py`. Two graphs on bitsets bound the filtration from then on:
`early` has the edges of lower buckets and each vertex itself, and `ever` has all edges that are left.
"""

from typing import Any, TypeAlias

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.bitsets import least, row_set
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi.geometry.graphs import Filtrations

Bitset: TypeAlias = int
Words: TypeAlias = tuple[int, ...]
_EDGES_PER_BUCKET = 8
_DENSE, _LARGEST = 12, 1024  # edges for each vertex; vertices
_index: Any = np.uint64  # an unsigned index needs no test of its sign


def trim_edges(links: Filtrations, top: int) -> Filtrations:
    """Filtrations with the same homology up to degree `top`."""
    count, size = (int(np.diff(s).max(initial=0)) for s in (links.edge_starts, links.vertex_starts))
    dense = len(links.values) > _DENSE * len(links.births) and size <= _LARGEST
    # Edges that enter with a vertex tie, and a bucket of ties knows nothing of itself.
    if top < 1 or not dense or links.births.any() or not links.values.any():
        return links
    words = (0,) * 2 ** (max(size - 1, 127) // 64).bit_length()  # each width compiles anew
    graphs = np.empty((2, size, len(words)), np.uint64)
    kept = Filtrations.empty(links.vertex_starts, links.births, len(links.values))
    scratch = words, *graphs, *np.empty((2, count + 1), np.int32)
    _trim(links.vertex_starts, *links[2:], top, *scratch, *kept[2:])
    return kept.trimmed()


@helper
def _flip(graph: Array, u: int, w: int) -> None:
    graph[u, w >> _index(6)] ^= _index(1) << (w & _index(63))
    graph[w, u >> _index(6)] ^= _index(1) << (u & _index(63))


@helper
def _connected(early: Array, words: Words, sure: Bitset, every: Bitset, cone_only: bool) -> bool:
    """Whether each set from `sure` to `every` is connected."""
    if not sure:
        return False
    waiting = rest = every & ~row_set(early, least(sure), words)
    while waiting and not cone_only:
        vertex, near = waiting & -waiting, row_set(early, least(waiting), words)
        waiting ^= vertex
        if near & sure & ~rest:
            waiting = rest = rest & ~(near if vertex & sure else vertex)
    return not bool(rest)


@helper
def _simply_connected(
    early: Array, ever: Array, words: Words, sure: Bitset, every: Bitset, contractible: bool
) -> bool:
    if not sure:
        return False
    before = every
    rest = every & ~row_set(early, least(sure), words)
    while rest and rest ^ before:
        waiting = before = rest
        while waiting:
            vertex, x, placed = waiting & -waiting, least(waiting), every & ~rest
            waiting ^= vertex
            near = placed & sure & row_set(early, x, words)
            if _connected(early, words, near, placed & row_set(ever, x, words), contractible):
                rest ^= vertex
    return not bool(rest)


@kernel
def _trim(
    vertex_starts: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    values: Array,
    top: int,
    words: Words,
    early: Array,
    ever: Array,
    firsts: Array,
    nexts: Array,
    kept_starts: Array,
    kept_tails: Array,
    kept_heads: Array,
    kept_values: Array,
) -> None:
    kept = 0
    for link in range(len(vertex_starts) - 1):
        start, count = edge_starts[link], edge_starts[link + 1] - edge_starts[link]
        us, ws, lengths = tails[start:], heads[start:], values[start:]
        buckets, high = count // _EDGES_PER_BUCKET + 1, 0.0
        for e in range(0, count, _EDGES_PER_BUCKET):  # any monotone buckets will do
            high = max(high, lengths[e])
        scale = buckets / high if 1e-290 < high < np.inf else 1.0
        for bucket in range(buckets):
            firsts[bucket] = -1
        size = vertex_starts[link + 1] - vertex_starts[link]
        for u in range(size):
            for word in range(len(words)):
                ever[u, word] = 0
        for e in range(count):
            bucket = _index(min(max(lengths[e] * scale, 0.0), buckets - 1))
            nexts[e], firsts[bucket] = firsts[bucket], e
            _flip(ever, _index(us[e]), _index(ws[e]))
        for u in range(size):
            for word in range(len(words)):
                early[u, word] = ever[u, word] | _index(word == u >> 6) << _index(u & 63)
        for bucket in range(buckets - 1, -1, -1):
            e = firsts[bucket]
            while e >= 0:
                _flip(early, _index(us[_index(e)]), _index(ws[_index(e)]))
                e = nexts[_index(e)]
            e = firsts[bucket]
            while e >= 0:
                u, w = _index(us[_index(e)]), _index(ws[_index(e)])
                sure = row_set(early, u, words) & row_set(early, w, words)
                every = row_set(ever, u, words) & row_set(ever, w, words)
                if (
                    _connected(early, words, sure, every, False)
                    if top == 1
                    else _simply_connected(early, ever, words, sure, every, top > 2)
                ):
                    _flip(ever, u, w)
                else:
                    kept_tails[kept], kept_heads[kept], kept_values[kept] = u, w, lengths[_index(e)]
                    kept += 1
                e = nexts[_index(e)]
        kept_starts[link + 1] = kept
