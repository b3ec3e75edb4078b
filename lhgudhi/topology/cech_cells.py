"""Lists the simplices of links in the Čech complex, with the scales at which they enter."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of
from lhgudhi._runtime.checks import LinkTooLarge
from lhgudhi._runtime.compiled import helper, kernel, subroutine
from lhgudhi.geometry.balls import diameter, squared_gap, supported_radius
from lhgudhi.geometry.graphs import Filtrations

_CELLS_PER_BATCH = 2**17
_APEXES = 16
_TIE = 1e-11  # a simplex that follows a face by a smaller share enters with it
# The columns of a trie. A simplex is its parent and one later vertex; its children are consecutive.
_VERTEX, _PARENT, _FIRST, _END, _SIZE = range(5)


class Stars(NamedTuple):
    """What the links of some centres, all points or all edges, are made from.

    `graphs` holds each link's vertices with their Rips entries, and its pairs with their lengths. `spokes` has a
    row for each vertex: its distances to the centre's ends, which are `widths` apart. A simplex that enters
    after the horizon but within the `reach` ties with the horizon.
    """

    graphs: Filtrations
    spokes: Array
    widths: Array
    horizons: Array
    reaches: Array


def cech_cells(
    stars: Stars, angular: bool, largest: int, budget: int
) -> Iterator[tuple[Array, Array, Array]]:
    """Batches of whole links, with simplices of up to `largest` vertices, for `cell_persistence`.

    A largest simplex is left out if it cannot end a bar. A link with more than `budget` simplices is refused.
    """
    owners = owners_of(stars.graphs.vertex_starts)
    for trie, values in _tries(stars, angular, largest, budget):
        kept = np.flatnonzero(trie[:, _SIZE] > 0)
        yield owners[trie[kept, _VERTEX]], _rows(trie, kept), values[kept]


def count_cells(stars: Stars, angular: bool, largest: int, budget: int) -> Array:
    """The simplices that are listed for one link, by their numbers of vertices, with those that are then left out."""
    try:
        trie, _ = next(_tries(stars, angular, largest, budget))
    except LinkTooLarge:
        return np.array([budget])  # too many to tell apart
    return np.bincount(trie[trie[1:, _PARENT], _SIZE] + 1)


def _tries(stars: Stars, angular: bool, largest: int, budget: int) -> Iterator[tuple[Array, Array]]:
    sizes = np.diff(stars.graphs.vertex_starts)
    most = int(sizes.max(initial=0))
    largest = min(largest, most + 1)
    budget = min(budget, 2**30, sum(math.comb(most, size) for size in range(1, largest + 1)))
    room = budget + _CELLS_PER_BATCH + 2
    trie, values = np.empty((room, 5), np.int32), np.empty(room)
    gaps, gram = np.zeros((most + 2, most + 2)), np.empty((largest + 2, largest + 2))
    scratch = gaps, gram, np.empty(largest + 2, np.int64)
    done = 0
    while done < len(sizes):
        done, count = _list(*stars.graphs, *stars[1:], angular, largest, budget, done, trie, values, *scratch)
        if count < 0:
            raise LinkTooLarge(done)
        yield trie[:count], values[:count]


def _rows(trie: Array, cells: Array) -> Array:
    sizes = trie[cells, _SIZE]
    rows = np.full((len(cells), sizes.max(initial=1)), -1, np.int32)
    places = np.arange(len(cells))
    while len(cells):
        rows[places, sizes - 1] = trie[cells, _VERTEX]
        more = sizes > 1
        places, sizes, cells = places[more], sizes[more] - 1, trie[cells[more], _PARENT]
    return rows


@subroutine
def _face(trie: Array, cell: int, first: int, points: Array, size: int, without: int) -> int:
    """The descendant of `cell` that adds `points[:size]` but for one place, or -1."""
    for place in range(size):
        if place == without:
            continue
        vertex, low, high = first + points[place], trie[cell, _FIRST], trie[cell, _END]
        while low < high:
            middle = (low + high) // 2
            if trie[middle, _VERTEX] < vertex:
                low = middle + 1
            else:
                high = middle
        if low == trie[cell, _END] or trie[low, _VERTEX] != vertex:
            return -1
        cell = low
    return cell


@helper
def _spell(trie: Array, cell: int, first: int, points: Array) -> None:
    for place in range(trie[cell, _SIZE] - 1, -1, -1):
        points[place] = trie[cell, _VERTEX] - first
        cell = trie[cell, _PARENT]


@helper
def _put(trie: Array, cell: int, vertex: int, parent: int, size: int) -> None:
    trie[cell, _VERTEX], trie[cell, _PARENT], trie[cell, _SIZE] = vertex, parent, size
    trie[cell, _FIRST] = trie[cell, _END] = 0


@subroutine
def _own_diameter(gaps: Array, points: Array, size: int, ends: int, angular: bool, gram: Array) -> float:
    """The smallest ball either is that of a face, or needs the whole simplex and some of the centre's ends."""
    squared_radius = 0.0
    for chosen in range(1 << ends):
        count = size
        for end in range(ends):
            if chosen >> end & 1:
                points[count] = len(gaps) - 1 - end
                count += 1
        squared_radius = max(squared_radius, supported_radius(gaps, points, count, gram))
    return diameter(squared_radius, angular)


@subroutine
def _is_filled(trie: Array, values: Array, root: int, cell: int, first: int, points: Array) -> bool:
    """Whether a cone from an earlier vertex fills the simplex's boundary by the time that it enters."""
    size = trie[cell, _SIZE]
    _spell(trie, cell, first, points)
    for apex in range(min(points[0], _APEXES)):
        sides = 0
        while sides < size:
            side = _face(trie, root + 1 + apex, first, points, size, sides)
            if side < 0 or values[side] > values[cell]:
                break
            sides += 1
        if sides == size:
            return True
    return False


@kernel
def _list(
    vertex_starts: Array,
    births: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    lengths: Array,
    spokes: Array,
    widths: Array,
    horizons: Array,
    reaches: Array,
    angular: bool,
    largest: int,
    budget: int,
    link: int,
    trie: Array,
    values: Array,
    gaps: Array,
    gram: Array,
    points: Array,
) -> tuple[int, int]:
    """From `link` on. Returns the next link and the number of cells, or the link that is too large and -1."""
    count, ends, last = 0, spokes.shape[1], len(gaps) - 1
    while link < len(horizons) and count < _CELLS_PER_BATCH:
        first, vertices = vertex_starts[link], vertex_starts[link + 1] - vertex_starts[link]
        # The centre's ends have the last rows of `gaps`.
        gaps[last, last - 1] = gaps[last - 1, last] = squared_gap(widths[link], angular)
        for u in range(vertices):
            for w in range(vertices):
                gaps[u, w] = np.inf if u != w else 0.0
            for end in range(ends):
                gaps[u, last - end] = gaps[last - end, u] = squared_gap(spokes[first + u, end], angular)
        for edge in range(edge_starts[link], edge_starts[link + 1]):
            u, w = tails[edge], heads[edge]
            gaps[u, w] = gaps[w, u] = squared_gap(lengths[edge], angular)

        # The root is the empty simplex. Its children are all the vertices, of size 0 if they never enter.
        root = count
        _put(trie, root, 0, -1, 0)
        count += 1
        if vertices > budget:
            return link, -1
        for u in range(vertices):
            points[0] = u
            own = _own_diameter(gaps, points, 1, ends, angular, gram)
            value = own if own > births[first + u] * (1 + _TIE) else births[first + u]
            _put(trie, count, first + u, root, 1 if value <= reaches[link] else 0)
            values[count] = min(value, horizons[link])
            count += 1
        trie[root, _FIRST], trie[root, _END] = root + 1, count

        # Size by size, a simplex grows by the last vertex of a later sibling.
        cell = root + 1
        while cell < count and trie[cell, _SIZE] < largest:
            size = trie[cell, _SIZE] + 1
            _spell(trie, cell, first, points)
            trie[cell, _FIRST] = count
            for sibling in range(cell + 1, trie[trie[cell, _PARENT], _END] if size > 1 else 0):
                points[size - 1] = trie[sibling, _VERTEX] - first
                if trie[sibling, _SIZE] == 0 or gaps[points[size - 2], points[size - 1]] == np.inf:
                    continue
                value, face = max(values[cell], values[sibling]), 0
                for without in range(size - 2):
                    face = _face(trie, root, first, points, size, without)
                    if face < 0:
                        break
                    value = max(value, values[face])
                if face < 0:
                    continue
                own = _own_diameter(gaps, points, size, ends, angular, gram)
                value = own if own > value * (1 + _TIE) else value
                if value <= reaches[link]:
                    if count - root > budget:
                        return link, -1
                    _put(trie, count, trie[sibling, _VERTEX], cell, size)
                    values[count] = min(value, horizons[link])
                    count += 1
            trie[cell, _END] = count
            cell += 1
        for top in range(cell, count if largest > 1 else 0):
            if _is_filled(trie, values, root, top, first, points):
                trie[top, _SIZE] = 0
        link += 1
    return link, count
