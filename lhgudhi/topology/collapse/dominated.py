"""Drops vertices from Euclidean flag filtrations before their edges are built, without changing persistence.

A vertex can go if, from its birth on, an older one is adjacent to it and to all its neighbours: a strong
collapse at every scale at once. Squared lengths are compared as 16-bit codes, rounded against the collapse.
"""

import numpy as np

from lhgudhi._runtime.arrays import Array, aligned_zeros
from lhgudhi._runtime.compiled import helper, kernel
from lhgudhi._runtime.simd import RANK_LANES, both_present, latest, lowest_bit, move_reached
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.geometry.spaces import VectorSpace
from lhgudhi.topology.collapse.acyclicity import first_present

_HORIZON, _NEVER = 32_000, 2**15 - 1
_SLACK = 3  # codes, for rounding down and for float32
_WIDEST, _MOST_AXES = 4.0, 64  # within so many horizons and axes, float32 is good to a code
_SPARE_ROWS = 4
_LARGEST = 2**12


def undominated(space: VectorSpace, around: Neighbours, horizons: Array) -> Array:
    """Which members of each row, whose distances are births up to its horizon, suffice for its barcode."""
    keep = np.ones(len(around.members), bool)
    most, axes = int(around.sizes.max(initial=0)), space.data.shape[1]
    if space.metric != "euclidean" or axes > _MOST_AXES or most > _LARGEST:
        return keep
    width = most + RANK_LANES
    matrix = aligned_zeros((2 * most + _SPARE_ROWS) * width, np.int16)
    scratch = matrix, np.zeros((axes + 1, width), np.float32), np.empty(width // RANK_LANES, np.int64)
    sets = around.starts, space.rows[around.members], around.distances
    _drop(space.data, *sets, horizons, space.rounding.reach(horizons), *scratch, keep)
    return keep


@helper
def _place(vectors: Array, points: Array, horizon: float, into: Array) -> bool:
    """Coordinates by axis, in which a squared length is its code. False if they are too large to trust."""
    scale, fits = np.sqrt(_HORIZON) / horizon, True
    for u in range(len(points)):
        square = 0.0
        for axis in range(vectors.shape[1]):
            offset = (np.float64(vectors[points[u], axis]) - vectors[points[0], axis]) * scale
            into[axis, u] = offset
            square += offset * offset
        fits &= square <= _WIDEST**2 * _HORIZON
    return fits


@helper
def _encode(places: Array, size: int, reach: float, codes: Array) -> None:
    """Row u bounds the squared lengths from vertex u from above, and row `size + u` from below."""
    width, squares = codes.shape[1], places[-1]
    absent = np.float32(reach + _SLACK)
    for u in range(size):
        for w in range(width):
            squares[w] = 0
        for axis in range(len(places) - 1):
            row, own = places[axis], places[axis, u]
            for w in range(width):
                squares[w] += (row[w] - own) * (row[w] - own)
        above, below = codes[u], codes[size + u]
        for w in range(width):
            code = np.int32(min(squares[w], np.float32(_NEVER)))
            above[w] = code + _SLACK if code + _SLACK < _HORIZON else _NEVER
            below[w] = min(code, _HORIZON) if squares[w] <= absent else _NEVER


@helper
def _is_dominated(codes: Array, size: int, v: int, rivals: Array) -> bool:
    late, early, needs = 2 * size, 2 * size + 1, 2 * size + 2
    born, chunks = np.int64(codes[early, v]), codes.shape[1] // RANK_LANES
    for chunk in range(chunks):
        rivals[chunk] = both_present(codes, v, late, born, chunk)
    for place in range(chunks):
        while rivals[place]:
            rival = place * RANK_LANES + lowest_bit(rivals[place])
            latest(codes, needs, size + v, early, born)
            missed = move_reached(codes, needs, rival, rival, 0)
            if missed == _NEVER:
                return True
            # Whoever dominates v reaches the witness in time, which rules out many rivals at once.
            witness = first_present(codes, needs, needs, missed, 0)
            for chunk in range(place, chunks):
                rivals[chunk] &= both_present(codes, witness, witness, missed, chunk)
    return False


@kernel
def _drop(
    vectors: Array,
    starts: Array,
    points: Array,
    births: Array,
    horizons: Array,
    reaches: Array,
    matrix: Array,
    places: Array,
    rivals: Array,
    keep: Array,
) -> None:
    for link in range(len(horizons)):
        first, size, horizon = starts[link], starts[link + 1] - starts[link], horizons[link]
        if not 1e-140 < horizon < 1e140 or not _place(vectors, points[first : first + size], horizon, places):
            continue
        width = (size + RANK_LANES - 1) // RANK_LANES * RANK_LANES
        codes = matrix[: (2 * size + _SPARE_ROWS) * width].reshape((2 * size + _SPARE_ROWS, width))
        _encode(places, size, (reaches[link] / horizon) ** 2 * _HORIZON, codes)
        # Two more rows bound the births, and say "never" for a vertex that is gone.
        late, early = codes[2 * size], codes[2 * size + 1]
        for u in range(width):
            late[u] = early[u] = _NEVER
        for u in range(size):
            early[u] = int((births[first + u] / horizon) ** 2 * _HORIZON)
            late[u] = early[u] + 1
        left = size
        while True:
            before = left
            for v in range(size):
                if keep[first + v] and _is_dominated(codes, size, v, rivals):
                    keep[first + v] = False
                    late[v] = early[v] = _NEVER
                    left -= 1
            if left >= 0.9 * before:
                break
