"""Distances that are given once for each pair, as a square matrix."""

import math

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi._runtime.matrices import ROUNDING, largest_finite
from lhgudhi.readers.table import Reading


def as_square(matrix: Array, reading: Reading) -> Array:
    """From a square, one condensed row or column, or a triangle beside NaN or zeros."""
    if 1 in matrix.shape and (matrix.size > 1 or matrix.any()):
        return _mirrored(matrix.ravel(), False, reading)
    if is_zero_filled(matrix):
        return matrix + matrix.T
    given = ~np.isnan(matrix)
    if given.all() and len(matrix) == matrix.shape[1]:
        return matrix
    lengths = given.sum(axis=1)
    lower = bool(lengths[0] < lengths[-1])
    rising = lengths if lower else lengths[::-1]
    if rising[0] > 1 or (np.diff(rising) != 1).any():
        if len(matrix) == matrix.shape[1]:
            raise ValueError(f"row {given.all(axis=1).argmin()}: a distance is missing or NaN")
        raise ValueError(
            f"distances must be a square, a triangle or one condensed row, not {len(matrix):,} rows "
            f"of {matrix.shape[1]:,}; if the first column holds names, say labelled=True"
        )
    values, ends = matrix[given], np.cumsum(lengths)
    if rising[0] == 1:
        edge = ends - 1 if lower else ends - lengths
        if np.abs(values[edge]).max() <= ROUNDING * largest_finite(matrix):
            values = np.delete(values, edge)  # the diagonal
    return _mirrored(values, lower, reading)


def is_zero_filled(matrix: Array) -> bool:
    """Whether a square holds numbers on only one side of its diagonal."""
    if len(matrix) != matrix.shape[1] or matrix.diagonal().any():
        return False
    above = any(row[at:].any() for at, row in enumerate(matrix))
    below = any(row[:at].any() for at, row in enumerate(matrix))
    return above != below


def _mirrored(values: Array, lower: bool, reading: Reading) -> Array:
    size = (1 + math.isqrt(1 + 8 * len(values))) // 2
    if size * (size - 1) != 2 * len(values):
        raise ValueError(f"{len(values):,} condensed distances are not one for each pair of some points")
    reading.check_bytes(size * size * values.itemsize, "the distances")
    half = np.tri(size, k=-1, dtype=bool)
    half = half if lower else half.T
    square = np.zeros((size, size), values.dtype)
    square[half] = square.T[half] = values
    return square
