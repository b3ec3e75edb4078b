"""Reads float32 tiles of screened pairs, and keeps the few that may be neighbours."""

from collections.abc import Iterator

import numpy as np

from lhgudhi.geometry.spaces import Space
from lhgudhi.runtime.arrays import Array
from lhgudhi.runtime.compiled import helper, kernel
from lhgudhi.runtime.simd import lowest_bit

_TILE = 1024


def _tiles(queries: Space, rows: slice, space: Space, columns: slice) -> Iterator[tuple[slice, slice, bool]]:
    """Tiles that cover a block; of a block on the diagonal, only its upper triangle."""
    diagonal = queries is space and rows == columns
    height = _TILE // 4 if diagonal else min(_TILE, rows.stop - rows.start)
    width = _TILE**2 // height
    for top in range(rows.start, rows.stop, height):
        for left in range(top if diagonal else columns.start, columns.stop, width):
            i, j = slice(top, min(top + height, rows.stop)), slice(left, min(left + width, columns.stop))
            yield i, j, diagonal and left == top


def close_pairs(
    queries: Space, rows: slice, space: Space, columns: slice, limits: Array
) -> tuple[Array, Array]:
    """The pairs of a block that pass their row's screen limit."""
    pairs = []
    for i, j, upper in _tiles(queries, rows, space, columns):
        tile, a, b = queries.screen(i, space, j)
        passed = np.empty(tile.size, np.int32)
        count = _passing(
            tile, a, b, limits[i.start - rows.start : i.stop - rows.start], upper, _flags(b), passed
        )
        down, across = np.divmod(passed[:count], tile.shape[1])
        pairs.append((down + i.start, across + j.start))
    first, second = map(np.concatenate, zip(*pairs))
    return first, second


class Shortlists:
    """For each point, a max-heap of the `size` lowest screened values so far. A point of -1 is a vacancy."""

    def __init__(self, ceilings: Array, size: int) -> None:
        self.ceilings = ceilings.astype(np.float32)
        self.values = np.repeat(self.ceilings, size).reshape(-1, size)
        self.points = np.full(self.values.shape, -1, np.int32)

    def part(self, rows: slice, origin: int = 0) -> tuple[Array, Array, Array]:
        rows = slice(rows.start - origin, rows.stop - origin)
        return self.ceilings[rows], self.values[rows], self.points[rows]

    def merge(self, rows: slice, starts: Array, values: Array, points: Array) -> None:
        _merge(*self.part(rows), starts, values, points)

    def packed(self) -> tuple[Array, Array, Array]:
        filled = self.points >= 0
        return np.cumsum(filled.sum(axis=1)), self.values[filled], self.points[filled]


def shortlist(
    queries: Space,
    rows: slice,
    space: Space,
    columns: slice,
    of_rows: Shortlists,
    of_columns: Shortlists | None,
) -> None:
    """Offer each pair of a block to its row's shortlist, and to its column's if there is one."""
    closed = (
        Shortlists(np.full(columns.stop - columns.start, -np.inf), 1) if of_columns is None else of_columns
    )
    for i, j, upper in _tiles(queries, rows, space, columns):
        tile, a, b = queries.screen(i, space, j)
        lists = *of_rows.part(i, rows.start), *closed.part(j, columns.start)
        _offer(tile, a, b, i.start, j.start, upper, _flags(b), *lists)


def _flags(row: Array) -> Array:
    return np.zeros(-(-len(row) // 8) * 8, np.uint8)


@kernel
def _passing(tile: Array, a: Array, b: Array, limits: Array, upper: bool, flags: Array, passed: Array) -> int:
    # A branch-free sweep sets byte flags, and those are then read eight at a time.
    words, count = flags.view(np.int64), 0
    for i in range(len(a)):
        offset, limit = a[i], limits[i]
        for j in range(len(b)):
            flags[j] = offset + b[j] - tile[i, j] <= limit
        for word in range(len(words)):
            bits = words[word]
            while bits:
                j = 8 * word + (lowest_bit(bits) >> 3)
                bits &= bits - 1
                passed[count] = i * len(b) + j
                count += j > i or not upper
    return count


@helper
def _replace_worst(values: Array, points: Array, row: int, value: float, point: int) -> float:
    size, at = values.shape[1], 0
    while 2 * at + 1 < size:
        child = 2 * at + 1
        child += values[row, min(child + 1, size - 1)] > values[row, child]
        if values[row, child] <= value:
            break
        values[row, at], points[row, at] = values[row, child], points[row, child]
        at = child
    values[row, at], points[row, at] = value, point
    return values[row, 0]


@kernel
def _offer(
    tile: Array,
    a: Array,
    b: Array,
    top: int,
    left: int,
    upper: bool,
    flags: Array,
    row_ceilings: Array,
    row_values: Array,
    row_points: Array,
    column_ceilings: Array,
    column_values: Array,
    column_points: Array,
) -> None:
    words = flags.view(np.int64)
    for i in range(len(a)):
        offset, ceiling = a[i], row_ceilings[i]
        for j in range(len(b)):
            value = offset + b[j] - tile[i, j]
            flags[j] = (value < ceiling) | (value < column_ceilings[j])
        for word in range(len(words)):
            bits = words[word]
            while bits:
                j = 8 * word + (lowest_bit(bits) >> 3)
                bits &= bits - 1
                if upper and j <= i:
                    continue
                value = offset + b[j] - tile[i, j]
                if value < row_ceilings[i]:
                    row_ceilings[i] = _replace_worst(row_values, row_points, i, value, left + j)
                if value < column_ceilings[j]:
                    column_ceilings[j] = _replace_worst(column_values, column_points, j, value, top + i)


@kernel
def _merge(ceilings: Array, values: Array, points: Array, ends: Array, offered: Array, others: Array) -> None:
    for row in range(len(ends)):
        for at in range(ends[row - 1] if row else 0, ends[row]):
            if offered[at] < ceilings[row]:
                ceilings[row] = _replace_worst(values, points, row, offered[at], np.int64(others[at]))
