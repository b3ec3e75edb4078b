"""Checks of distance matrices. GUDHI crashes on what these refuse."""

from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, starts_of
from lhgudhi._runtime.matrices import ROUNDING, as_numbers, asymmetry, is_sparse, largest_finite
from lhgudhi.geometry.graphs import Neighbours
from lhgudhi.readers.table import Reading
from lhgudhi.readers.triangles import as_square


def _checked(values: Array) -> Array:
    """Without the rounding that `1 - cosines` leaves below zero."""
    least = values.min(initial=0)
    if np.isnan(least):
        raise ValueError("a distance is NaN; write inf for a pair that is never joined")
    if least < 0 and least < -ROUNDING * largest_finite(values):
        raise ValueError(f"distances cannot be negative, but one is {least:g}")
    return np.maximum(values, 0) if least < 0 else values


def finite_entries(matrix: Array) -> Neighbours:
    """The rows of a dense matrix as neighbours. A pair at distance inf is never joined."""
    finite = np.isfinite(matrix)
    members = np.nonzero(finite)[1].astype(np.int32)
    return Neighbours(starts_of(finite.sum(axis=1)), members, matrix[finite].astype(float))


def distance_rows(X: Any) -> Array | Neighbours:
    """Dense distances as a matrix, sparse ones as neighbours. A stored zero is a distance of zero."""
    if not is_sparse(X):
        matrix = _checked(as_numbers(X, "the distance matrix"))
        return finite_entries(matrix) if matrix.max() == np.inf else matrix
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"the distance matrix is empty or has no rows and columns: its shape is {X.shape}")
    entries = X.tocoo()
    lengths = _checked(entries.data.astype(float))
    keys = entries.row.astype(np.int64) * X.shape[1] + entries.col
    order = np.argsort(keys)
    if (np.diff(keys[order]) == 0).any():
        raise ValueError("the sparse distance matrix stores a pair more than once")
    starts = starts_of(np.bincount(entries.row, minlength=X.shape[0]))
    rows = Neighbours(starts, entries.col[order].astype(np.int32), lengths[order])
    return rows.where(rows.distances < np.inf)


def _asymmetric(i: int, j: int, cause: str = "") -> ValueError:
    return ValueError(
        f"the distance matrix is not symmetric: entries ({i}, {j}) and ({j}, {i}) differ{cause}"
    )


def symmetric_distances(X: Any) -> Array | Neighbours:
    """A distance matrix or its graph. Where the two triangles differ by rounding, the larger entry counts."""
    if not is_sparse(X) and np.ndim(X) == 1:
        X = as_square(as_numbers([X], "the distances"), Reading())
    rows = distance_rows(X)
    count, width = np.shape(X)
    if count != width:
        raise ValueError(f"a distance matrix must be square, not of shape {(count, width)}")
    size = (rows.distances if isinstance(rows, Neighbours) else rows).max(initial=0)
    diagonal = X.diagonal() if is_sparse(X) else np.diagonal(X)
    # Angles taken by arccos lose half their digits at zero.
    for i in np.flatnonzero(diagonal > np.sqrt(ROUNDING) * size)[:1]:
        raise ValueError(f"a distance matrix has a zero diagonal, but entry ({i}, {i}) is {diagonal[i]:g}")
    if isinstance(rows, Neighbours):
        return _symmetric_graph(rows, ROUNDING * size)
    if not diagonal.any() and asymmetry(rows, 0) is None:
        return rows
    if (entry := asymmetry(rows, ROUNDING * size)) is not None:
        raise _asymmetric(*entry)
    rows = np.maximum(rows, rows.T)
    np.fill_diagonal(rows, 0)
    return rows


def _symmetric_graph(rows: Neighbours, slack: float) -> Neighbours:
    count = len(rows.starts) - 1
    rows = rows.where(rows.members != owners_of(rows.starts).astype(np.int64))
    i, j = owners_of(rows.starts).astype(np.int64), rows.members.astype(np.int64)
    mirror = np.minimum(np.searchsorted(i * count + j, j * count + i), len(i) - 1)
    unequal = (i[mirror] != j) | (j[mirror] != i) | (np.abs(rows.distances - rows.distances[mirror]) > slack)
    for at in np.flatnonzero(unequal)[:1]:
        raise _asymmetric(
            i[at], j[at], "; it should be a radius graph, as a k-neighbour graph omits link edges"
        )
    return rows._replace(distances=np.maximum(rows.distances, rows.distances[mirror]))
