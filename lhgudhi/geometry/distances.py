"""Exact distances between vectors.

Every distance used for homology comes from one float64 sum in one fixed order, so it depends on its two
vectors alone: never on the block, the thread or the row.
"""

import math
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, aligned_zeros
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi._runtime.simd import (
    GRID_LANES,
    SUM_LANES,
    TILE,
    prefetch,
    product_tile,
    squared_gap,
    squared_gaps,
)
from lhgudhi.geometry.graphs import Filtrations, Neighbours, edge_entry

# How a squared Euclidean gap becomes a distance.
ANGLE, ROOT, HALF, SQUARE = range(4)
_STEPS_PER_DEGREE = 1e10
_GRID_RADIUS = 32_000  # steps: with its rounding, a coordinate fits 16 bits and a product 32
_index: Any = np.uint64  # an unsigned index needs no test of its sign
_wide: Any = np.int64


def scratch(rows: int, dimension: int) -> Array:
    """Zero rows padded for the vector instructions."""
    shape = rows + TILE, -(-dimension // SUM_LANES) * SUM_LANES
    return aligned_zeros(shape[0] * shape[1], float).reshape(shape)


def squared_reach(distances: Array, form: int) -> Array:
    """A squared gap beyond which a pair is surely farther apart than `distances`."""
    with np.errstate(over="ignore"):
        if form == ANGLE:
            distances = 2 * np.sin(np.radians(np.minimum(distances + 2 / _STEPS_PER_DEGREE, 180)) / 2)
        gaps = 2 * distances if form == HALF else distances if form == SQUARE else np.square(distances)
        return gaps * (1 + 1e-12)


def condensed_chords(unit: Array) -> Array:
    """The Euclidean distances of unit vectors in SciPy's condensed form, by products: many times faster than `pdist`."""
    chords, at = np.empty(len(unit) * (len(unit) - 1) // 2), 0
    for top in range(0, len(unit), 256):
        products = unit[top : top + 256] @ unit[top:].T
        at = _write_chords(products, chords, at)
    return chords


@kernel
def _write_chords(products: Array, chords: Array, at: int) -> int:
    for i in range(len(products)):
        row, into = products[i, i + 1 :], chords[at:]
        for j in range(len(row)):
            into[j] = math.sqrt(max(2 - 2 * row[j], 0.0))
        at += len(row)
    return at


@helper
def _distance(gap: float, form: int) -> float:
    if form == ANGLE:
        # The chord keeps small angles, which arccos loses. The grid makes 60 and 90 exact, so that ties
        # stay ties; rounding down keeps a pair inside an epsilon that the user computed from it.
        angle = 180.0 if gap > 4 - 1e-14 else math.asin(math.sqrt(gap) / 2) * (360 / math.pi)
        return math.floor((angle + 2e-13) * _STEPS_PER_DEGREE) / _STEPS_PER_DEGREE
    return math.sqrt(gap) if form == ROOT else gap / 2 if form == HALF else gap


@helper
def _load(vectors: Array, scales: Array, row: int, into: Array, place: int) -> None:
    scale = scales[row]
    for k in range(vectors.shape[1]):
        into[place, k] = vectors[row, k] * scale


@helper
def _announce(vectors: Array, row: int) -> None:
    for k in range(0, vectors.shape[1], 16):
        prefetch(vectors, row, k)


@kernel
def squared_norms(vectors: Array, rows: Array, norms: Array) -> None:
    for i in range(len(vectors)):
        for k in range(vectors.shape[1]):
            rows[0, k] = vectors[i, k]
        norms[i] = squared_gap(rows, 0, 1)


@kernel
def standardise(vectors: Array, scales: Array, rows: Array, centre: Array, factor: float, out: Array) -> None:
    for i in range(len(rows)):
        row, scale = rows[i], scales[rows[i]]
        for k in range(vectors.shape[1]):
            out[i, k] = max(-1e15, min((vectors[row, k] * scale - centre[k]) * factor, 1e15))


@kernel
def paired(
    left: Array,
    left_scales: Array,
    i: Array,
    right: Array,
    right_scales: Array,
    j: Array,
    form: int,
    rows: Array,
    out: Array,
) -> None:
    for pair in range(len(i)):
        if pair == 0 or i[pair] != i[pair - 1]:
            _load(left, left_scales, i[pair], rows, np.int64(0))
        _announce(right, j[min(pair + 2, len(j) - 1)])
        _load(right, right_scales, j[pair], rows, np.int64(1))
        out[pair] = _distance(squared_gap(rows, 0, 1), form)


def induce(vectors: Array, scales: Array, form: int, around: Neighbours, horizons: Array) -> Filtrations:
    """The flag filtration on each set of rows of `vectors`, up to its horizon.

    Most pairs are beyond the horizon, or shorter than the birth of an end, so that their length is never
    needed. Products on a grid of 16-bit integers prove it, and only the other pairs are measured.
    """
    sizes, births = around.sizes, around.distances
    links = Filtrations.empty(around.starts, births, int((sizes * (sizes - 1)).sum()) // 2 + 1)
    most = (int(sizes.max(initial=0)) // TILE + 1) * TILE
    insides = np.sqrt(squared_reach(np.maximum(births - 1e-9, 0), form)) * (1 - 1e-9) * (births > 1e-9)
    limits = horizons, np.sqrt(squared_reach(horizons, form)), insides
    width = -(-vectors.shape[1] // GRID_LANES) * GRID_LANES
    grid = aligned_zeros(most * width, np.int16).reshape(most, width)
    screen = grid, np.empty((TILE, most), np.int32), *np.empty((2, most))
    room = TILE * (most + 1)
    exact = scratch(most, vectors.shape[1]), np.zeros((room, 2), np.int64), np.empty(room, np.int64)
    points = around.members.astype(np.int64, copy=False)
    _induce(vectors, scales, form, points, *limits, *screen, *exact, np.empty(room), *links)
    return links.trimmed()


@helper
def _snap(rows: Array, size: int, axes: int, widest: float, grid: Array) -> float:
    """Round the rows to a grid around the first. Returns its steps to a unit, or 0 if there is no such grid."""
    steps = _GRID_RADIUS / math.sqrt(widest) if 1e-280 < widest < 1e280 and axes < 2**20 else 0.0
    for u in range(size):
        for k in range(axes):
            grid[u, k] = np.int32(np.rint((rows[u, k] - rows[0, k]) * steps)) if steps else 0
    return steps


@kernel
def _induce(
    vectors: Array,
    scales: Array,
    form: int,
    points: Array,
    horizons: Array,
    reaches: Array,
    insides: Array,
    grid: Array,
    products: Array,
    norms: Array,
    shorts: Array,
    rows: Array,
    pairs: Array,
    waiting: Array,
    gaps: Array,
    vertex_starts: Array,
    births: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    values: Array,
) -> None:
    # Each end moves by at most half a step on each axis. The extra step covers all rounding in float64.
    slack = math.sqrt(vectors.shape[1]) + 1
    count = 0
    for link in range(len(horizons)):
        first, size = vertex_starts[link], vertex_starts[link + 1] - vertex_starts[link]
        born, widest = births[first:], 0.0
        for u in range(size):
            _announce(vectors, points[min(first + u + 2, len(points) - 1)])
            _load(vectors, scales, points[first + u], rows, u)
            widest = max(widest, squared_gap(rows, 0, u))
        steps = _snap(rows, size, vectors.shape[1], widest, grid)
        far = (reaches[link] * steps + slack) ** 2 if steps else np.inf
        for u in range(size):
            if u % TILE == 0:
                product_tile(grid, u, u, products)
            norms[u] = products[u % TILE, u]
            shorts[u] = max(insides[first + u] * steps - slack, 0.0) ** 2 if steps else 0.0
        for top in range(0, size, TILE):
            for left in range(top, size, TILE):
                product_tile(grid, top, left, products)
            written, unknown = _index(count), _index(0)
            for u in range(top, min(top + TILE, size)):
                begun, norm, short = written, norms[u], shorts[u]
                for w in range(_index(u + 1), _index(size)):
                    gap = norm + norms[w] - 2.0 * products[u - top, w]
                    heads[written], values[written] = w, gap
                    written += _index(gap <= far)
                for edge in range(begun, written):
                    w = _index(heads[edge])
                    pairs[unknown, 0], pairs[unknown, 1], waiting[unknown] = u, w, edge
                    unknown += _index(values[edge] >= max(short, shorts[w]))
                    tails[edge], values[edge] = u, edge_entry(0.0, born, u, w)
            for at in range(0, _wide(unknown), TILE):
                squared_gaps(rows, pairs, at, gaps)
            stop = kept = _wide(written)
            for at in range(unknown):
                length = _distance(gaps[at], form)
                values[waiting[at]] = max(length, values[waiting[at]])
                if length > horizons[link]:
                    tails[waiting[at]], kept = -1, min(kept, waiting[at])
            for edge in range(kept, stop):  # seldom: a pair just beyond the horizon passed the screen
                tails[kept], heads[kept], values[kept] = tails[edge], heads[edge], values[edge]
                kept += tails[edge] >= 0
            count = kept
        edge_starts[link + 1] = count
