"""Exact distances between vectors.

Every distance used for homology comes from one float64 sum in one fixed order, so it depends on its two
vectors alone: never on the block, the thread or the row.
"""

import math

import numpy as np

from lhgudhi._runtime.arrays import Array, aligned_zeros
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi._runtime.simd import SUM_LANES, TILE_COLUMNS, TILE_ROWS, prefetch, squared_gap, squared_gap_tile
from lhgudhi.geometry.graphs import edge_entry

# How a squared Euclidean gap becomes a distance.
ANGLE, ROOT, HALF, SQUARE = range(4)
_STEPS_PER_DEGREE = 1e10


def scratch(rows: int, dimension: int) -> Array:
    """Zero rows padded for the vector instructions."""
    shape = rows + TILE_COLUMNS, -(-dimension // SUM_LANES) * SUM_LANES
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
        norms[i] = squared_gap(rows, 0, 1)[0]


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
        out[pair] = _distance(squared_gap(rows, 0, 1)[0], form)


@kernel
def induce(
    vectors: Array,
    scales: Array,
    form: int,
    points: Array,
    horizons: Array,
    reaches: Array,
    insides: Array,
    waiting: Array,
    rows: Array,
    gaps: Array,
    vertex_starts: Array,
    births: Array,
    edge_starts: Array,
    tails: Array,
    heads: Array,
    values: Array,
) -> None:
    """Write the edges of the flag filtration on each set of points, up to its horizon."""
    count = 0
    for link in range(len(horizons)):
        first, size = vertex_starts[link], vertex_starts[link + 1] - vertex_starts[link]
        for u in range(size):
            _announce(vectors, points[min(first + u + 2, len(points) - 1)])
            _load(vectors, scales, points[first + u], rows, u)
        written, reach = count, reaches[link]
        for left in range(0, size, TILE_COLUMNS):
            for top in range(left, size, TILE_ROWS):
                tile = squared_gap_tile(rows, top, left)
                for cell in range(TILE_ROWS * TILE_COLUMNS):
                    gaps[top + cell // TILE_COLUMNS, cell % TILE_COLUMNS] = tile[cell]
            for u in range(left, min(left + TILE_COLUMNS, size)):
                for w in range(u + 1, size):
                    tails[written], heads[written], values[written] = u, w, gaps[w, u - left]
                    written += gaps[w, u - left] <= reach
        # Many edges are surely shorter than the birth of an end, and their length is never needed.
        unknown = 0
        for edge in range(count, written):
            u, w = first + tails[edge], first + heads[edge]
            shorter = values[edge] < max(insides[u], insides[w])
            values[edge] = 0.0 if shorter else values[edge]
            waiting[unknown] = edge
            unknown += not shorter
        for at in range(unknown):
            values[waiting[at]] = _distance(values[waiting[at]], form)
        for edge in range(count, written):
            u, w, length = tails[edge], heads[edge], values[edge]
            tails[count], heads[count] = u, w
            values[count] = edge_entry(length, births, first + u, first + w)
            count += length <= horizons[link]
        edge_starts[link + 1] = count
