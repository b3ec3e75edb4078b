"""Reads float32 tiles of screened pairs, and keeps the few that may be neighbours."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.compiled import helper, kernel, subroutine
from lhgudhi._runtime.simd import lowest_bit
from lhgudhi.geometry.search.sieve import Sieve
from lhgudhi.geometry.spaces import Space

_TILE = 1024
_ENTRY = np.dtype([("value", np.float32), ("point", np.int32)])


def _tiles(queries: Space, rows: slice, space: Space, columns: slice) -> Iterator[tuple[slice, slice, bool]]:
    """Tiles that cover a block; of a block on the diagonal, only its upper triangle."""
    diagonal = queries is space and rows == columns
    height = _TILE // 4 if diagonal else min(_TILE, rows.stop - rows.start)
    width = min(_TILE**2 // height, 2**15)  # a very large space copies each tile's coordinates
    for top in range(rows.start, rows.stop, height):
        for left in range(top if diagonal else columns.start, columns.stop, width):
            i, j = slice(top, min(top + height, rows.stop)), slice(left, min(left + width, columns.stop))
            yield i, j, diagonal and left == top


def _sieve(queries: Space, rows: slice, space: Space, columns: slice) -> Sieve | None:
    return None if queries is space and rows == columns else Sieve.of(queries, rows, space, columns)


def _inside(part: slice, whole: slice) -> slice:
    return slice(part.start - whole.start, part.stop - whole.start)


def close_pairs(
    queries: Space, rows: slice, space: Space, columns: slice, limits: Array
) -> tuple[Array, Array]:
    """The pairs of a block that pass their row's screen limit."""
    pairs, sieve = [], _sieve(queries, rows, space, columns)
    for i, j, upper in _tiles(queries, rows, space, columns):
        own = limits[_inside(i, rows)]
        if sieve and (found := sieve.passing(_inside(i, rows), _inside(j, columns), own, -np.inf)):
            down, across = (ends[found[2] <= limits[found[0]]] for ends in found[:2])
            pairs.append((down + rows.start, across + columns.start))
            continue
        tile, a, b = queries.screen(i, space, j)
        passed = np.empty(tile.size, np.int32)
        count = _passing(tile, a, b, own, upper, *_flags(b), passed)
        down, across = np.divmod(passed[:count], tile.shape[1])
        pairs.append((down + i.start, across + j.start))
    first, second = map(np.concatenate, zip(*pairs))
    return first, second


class Shortlists:
    """For each point, the lowest screened values so far. Whatever is not listed is at least its ceiling.

    A list fills up unsorted and is then cut back to `size`, which is several times faster than a heap.
    """

    def __init__(self, ceilings: Array, size: int) -> None:
        self.size, self.ceilings, self.counts = (
            size,
            ceilings.astype(np.float32),
            np.zeros(len(ceilings), np.int32),
        )
        self.entries = np.empty((len(ceilings), 2 * size), _ENTRY)

    def part(self, rows: slice, origin: int = 0) -> tuple[Any, ...]:
        rows = slice(rows.start - origin, rows.stop - origin)
        return self.size, self.ceilings[rows], self.counts[rows], self.entries[rows]

    def merge(self, rows: slice, ceilings: Array, ends: Array, entries: Array) -> None:
        np.minimum(self.ceilings[rows], ceilings, out=self.ceilings[rows])
        _merge(*self.part(rows), ends, entries)

    def packed(self) -> tuple[Array, Array, Array]:
        ends = np.cumsum(self.counts)
        gaps = np.arange(len(ends)) * self.entries.shape[1] - (ends - self.counts)
        return (
            self.ceilings,
            ends,
            self.entries.ravel().take(np.arange(ends[-1]) + np.repeat(gaps, self.counts)),
        )

    def final(self, rows: slice) -> tuple[Array, Array]:
        """The ceilings, and the `size` best points of each row, or -1 where there are fewer."""
        _, ceilings, counts, entries = self.part(rows)
        _cut_all(self.size, ceilings, counts, entries)
        return ceilings, np.where(
            np.arange(self.size) < counts[:, None], entries["point"][:, : self.size], -1
        )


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
    sieve = _sieve(queries, rows, space, columns)
    for i, j, upper in _tiles(queries, rows, space, columns):
        down, across = _inside(i, rows), _inside(j, columns)
        if sieve and (found := sieve.passing(down, across, of_rows.ceilings[down], closed.ceilings[across])):
            whole = of_rows.part(rows, rows.start), closed.part(columns, columns.start)
            _offer_pairs(*found, rows.start, columns.start, *whole)
            continue
        tile, a, b = queries.screen(i, space, j)
        lists = of_rows.part(i, rows.start), closed.part(j, columns.start)
        _offer(tile, a, b, i.start, j.start, upper, *_flags(b), *lists)


def _flags(row: Array) -> tuple[Array, Array]:
    """A branch-free sweep sets byte flags, and those are then read eight at a time, as words."""
    words = np.zeros(-(-len(row) // 8), np.int64)
    return words.view(np.uint8), words


@kernel
def _passing(
    tile: Array, a: Array, b: Array, limits: Array, upper: bool, flags: Array, words: Array, passed: Array
) -> int:
    count = 0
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


@subroutine
def _cut(size: int, most: int, ceilings: Array, counts: Array, entries: Array, row: int) -> None:
    """Quickselect without branches: keep from `size` to `most` of the lowest, and lower the ceiling."""
    low, high, strict, pivot = 0, counts[row], True, entries[row, 0].value
    while high - low > 1:
        # When nothing was below the pivot, a second pass takes its equals.
        pivot, split = entries[row, (low + high) // 2].value if strict else pivot, low
        for at in range(low, high):
            value, point = entries[row, at].value, entries[row, at].point
            entries[row, at].value, entries[row, at].point = (
                entries[row, split].value,
                entries[row, split].point,
            )
            entries[row, split].value, entries[row, split].point = value, point
            split += (value < pivot) | ((value == pivot) & (not strict))
        if size <= split <= most and most > size:
            counts[row], ceilings[row] = split, min(ceilings[row], pivot)
            return
        if split >= size and not strict:
            break
        low, high, strict = (low, split, True) if split >= size else (split, high, split > low)
    counts[row], ceilings[row] = size, min(ceilings[row], entries[row, size - 1].value)


@helper
def _add(
    size: int, ceilings: Array, counts: Array, entries: Array, row: int, value: float, point: int
) -> None:
    if value <= ceilings[row]:
        entries[row, counts[row]].value, entries[row, counts[row]].point = value, point
        counts[row] += 1
        if counts[row] == entries.shape[1]:
            _cut(size, size + size // 3, ceilings, counts, entries, row)


@kernel
def _cut_all(size: int, ceilings: Array, counts: Array, entries: Array) -> None:
    for row in range(len(counts)):
        if counts[row] >= size:
            _cut(size, size, ceilings, counts, entries, row)


@kernel
def _offer(
    tile: Array,
    a: Array,
    b: Array,
    top: int,
    left: int,
    upper: bool,
    flags: Array,
    words: Array,
    of_rows: Any,
    of_columns: Any,
) -> None:
    row_ceilings, column_ceilings = of_rows[1], of_columns[1]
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
                if j > i or not upper:
                    _add(*of_rows, i, offset + b[j] - tile[i, j], left + j)
                    _add(*of_columns, j, offset + b[j] - tile[i, j], top + i)


@kernel
def _offer_pairs(
    down: Array, across: Array, values: Array, top: int, left: int, of_rows: Any, of_columns: Any
) -> None:
    for pair in range(len(values)):
        i, j = np.int64(down[pair]), np.int64(across[pair])
        _add(*of_rows, i, values[pair], left + j)
        _add(*of_columns, j, values[pair], top + i)


@kernel
def _merge(size: int, ceilings: Array, counts: Array, entries: Array, ends: Array, offered: Array) -> None:
    for row in range(len(ends)):
        for at in range(ends[row - 1] if row else 0, ends[row]):
            _add(size, ceilings, counts, entries, row, offered[at].value, np.int64(offered[at].point))
