"""Screens a block in 8 bits first, and in float32 only the few pairs that may pass.

A vector x is stored as s·q + e, with bytes q. Then x·y exceeds s·t·(q·p) by at most |e||y| + |s·q||f|, and each of
those products by at most (a²/τ + τ·b²)/2, for any τ. So the whole margin moves into the offsets of single points.
"""

from typing import NamedTuple, Self

import numpy as np

from lhgudhi._runtime import byte_products
from lhgudhi._runtime.arrays import Array, aligned_zeros
from lhgudhi._runtime.byte_products import HEIGHT, LIMIT, OFFSET, SCALE, WIDTH, sift_patch
from lhgudhi._runtime.compiled import kernel, unordered
from lhgudhi._runtime.simd import lowest_bit
from lhgudhi.geometry.spaces import Space, VectorSpace

_FEWEST_POINTS = 4096  # below this the search is quicker than compiling the sieve
_SIDES = 512, 16_384  # of a block that pays for its bytes, and whose bytes are few
_WIDTHS = 32, 8192
_CROWDED = 1 / 6  # with a larger share of passing pairs, a matrix product is quicker


class Side(NamedTuple):
    """The rows or the columns of a block: float32 vectors and offsets, then bytes and their terms."""

    vectors: Array
    offsets: Array
    words: Array
    terms: Array


class Sieve(NamedTuple):
    rows: Side
    columns: Side

    @classmethod
    def of(cls, queries: Space, rows: slice, space: Space, columns: slice) -> Self | None:
        """None where it cannot be used, or would not pay."""
        if not (
            isinstance(queries, VectorSpace) and isinstance(space, VectorSpace) and byte_products.available()
        ):
            return None
        sides_fit = all(_SIDES[0] <= side.stop - side.start <= _SIDES[1] for side in (rows, columns))
        if (
            not sides_fit
            or space.screened is not np.float32
            or len(space) < _FEWEST_POINTS
            or not _WIDTHS[0] <= space.data.shape[1] <= _WIDTHS[1]
        ):
            return None
        ours, theirs = queries.coarse_part(rows), space.coarse_part(columns)
        # Gaps do not depend on the origin, but the bytes are finer near it.
        origin = ours[0][::16].mean(axis=0)
        (left, left_sums), (right, right_sums) = (_in_bytes(*side, origin) for side in (ours, theirs))
        errors, lengths = (left_sums[:, 1:].sum(axis=0) + right_sums[:, 1:].sum(axis=0)).tolist()
        if not errors > 1e-20 < lengths:
            return None
        for side, sums in (left, left_sums), (right, right_sums):
            _set_offsets(side, sums, max(np.sqrt(errors / lengths), 1e-4))
        return cls(
            left._replace(words=left.words ^ np.int32(-0x7F7F7F80)),
            right._replace(words=_panels(right.words)),
        )

    def passing(
        self, i: slice, j: slice, row_limits: Array, column_limits: Array | float
    ) -> tuple[Array, ...] | None:
        """Of a tile of the block, each pair that may be within a limit and its screened value; None if many are."""
        self.rows.terms[LIMIT, i], self.columns.terms[LIMIT, j] = row_limits, column_limits
        room = int(_CROWDED * (i.stop - i.start) * (j.stop - j.start)) + 2 * HEIGHT * WIDTH
        found = *np.empty((2, room), np.int32), np.empty(room, np.float32)
        masks = np.empty((1, HEIGHT), np.int64)
        count = _sift(*self.rows, *self.columns, i.start, i.stop, j.start, j.stop, masks, *found)
        return None if count < 0 else tuple(column[:count] for column in found)


def _in_bytes(vectors: Array, offsets: Array, origin: Array) -> tuple[Side, Array]:
    """With the squared length of each vector, of its error, and of it from the origin."""
    room = (len(vectors) // WIDTH + 2) * WIDTH
    steps = np.zeros((room, -(-vectors.shape[1] // 4) * 4), np.int8)
    terms, sums = np.zeros((3, room), np.float32), np.empty((len(vectors), 3))
    _quantise(vectors, origin, steps, terms[SCALE], sums)
    return Side(vectors, offsets, steps.view(np.int32), terms), sums


def _set_offsets(side: Side, sums: Array, balance: float) -> None:
    whole, errors, centred = sums.T
    longest = (np.sqrt(centred) + np.sqrt(errors)) ** 2
    rounding = (side.vectors.shape[1] + 16) * 2.0**-23 * (whole + longest) + 1e-30
    margins = 1.001 * (errors / balance + balance * longest) / 2 + rounding
    side.terms[OFFSET, : len(sums)] = side.offsets - whole / 2 + centred / 2 - margins


def _panels(words: Array) -> Array:
    """As `sift_patch` reads its columns."""
    count, width = len(words) // WIDTH, words.shape[1]
    panels = aligned_zeros(count * (width + 1) * WIDTH, np.int32).reshape(count, width + 1, WIDTH)
    panels[:, :width] = words.reshape(count, WIDTH, width).transpose(0, 2, 1)
    panels[:, width] = -128 * words.view(np.int8).sum(axis=1, dtype=np.int32).reshape(count, WIDTH)
    return panels.reshape(-1, WIDTH)


@unordered
def _quantise_row(vector: Array, origin: Array, steps: Array) -> tuple[np.float32, ...]:
    whole = centred = errors = np.float32(0)
    largest = np.int32(0)
    for k in range(len(vector)):
        gap = vector[k] - origin[k]
        whole, centred = whole + vector[k] * vector[k], centred + gap * gap
        largest = max(largest, np.float32(abs(gap)).view(np.int32))  # the bits ascend with the number
    scale = max(np.int32(largest).view(np.float32), np.float32(1e-18)) / np.float32(126.9)
    inverse = np.float32(1) / scale
    for k in range(len(vector)):
        gap = vector[k] - origin[k]
        step = np.rint(gap * inverse)
        steps[k] = np.int32(step)
        errors += (gap - step * scale) * (gap - step * scale)
    return scale, whole, errors, centred


@kernel
def _quantise(vectors: Array, origin: Array, steps: Array, scales: Array, sums: Array) -> None:
    for row in range(len(vectors)):
        scales[row], sums[row, 0], sums[row, 1], sums[row, 2] = _quantise_row(
            vectors[row], origin, steps[row]
        )


@unordered
def _product(left: Array, i: int, right: Array, j: int) -> np.float32:
    total = np.float32(0)
    for k in range(left.shape[1]):
        total += left[i, k] * right[j, k]
    return total


@kernel
def _sift(
    left: Array,
    a: Array,
    rows: Array,
    row_terms: Array,
    right: Array,
    b: Array,
    panels: Array,
    column_terms: Array,
    top: int,
    bottom: int,
    first: int,
    last: int,
    masks: Array,
    down: Array,
    across: Array,
    values: Array,
) -> int:
    count = 0
    for panel in range(first // WIDTH * WIDTH, last, WIDTH):
        for patch in range(top, bottom, HEIGHT):
            sift_patch(rows, panels, row_terms, column_terms, masks, patch, panel)
            for i in range(patch, min(patch + HEIGHT, bottom)):
                bits = masks[0, i - patch]
                while bits:
                    j = panel + lowest_bit(bits)
                    bits &= bits - 1
                    down[count], across[count] = i, j
                    count += first <= j < last
            if count + HEIGHT * WIDTH >= len(down):
                return -1
    for pair in range(count):
        i, j = down[pair], across[pair]
        values[pair] = a[i] + b[j] - _product(left, i, right, j)
    return count
