"""Checks of distance matrices. GUDHI crashes on what these refuse."""

from typing import Any

import numpy as np

from lhgudhi._runtime.arrays import Array, owners_of, slices, starts_of
from lhgudhi._runtime.matrices import as_matrix, is_sparse
from lhgudhi.geometry.graphs import Neighbours

_ROUNDING = {4: 1e-5, 8: 1e-9}  # asymmetry, relative to the largest distance, that a float's size explains


def _check_distances(values: Array) -> None:
    if not np.isfinite(values).all():
        raise ValueError("a distance is not finite (NaN or infinity)")
    if values.min(initial=0) < 0:
        raise ValueError(f"distances cannot be negative, but one is {values.min():g}")


def distance_rows(X: Any) -> Array | Neighbours:
    """Dense distances as a matrix, sparse ones as neighbours. A stored zero is a distance of zero."""
    if not is_sparse(X):
        matrix = as_matrix(X, "the distance matrix")
        # `1 - cosines` leaves rounding on the diagonal.
        if (
            len(matrix) == matrix.shape[1]
            and 0 < -matrix.diagonal().min() < 64 * np.finfo(matrix.dtype).eps * matrix.max()
        ):
            matrix = matrix - np.diag(matrix.diagonal())
        _check_distances(matrix.min(axis=1))
        return matrix
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"the distance matrix is empty or has no rows and columns: its shape is {X.shape}")
    entries = X.tocoo()
    _check_distances(entries.data)
    keys = entries.row.astype(np.int64) * X.shape[1] + entries.col
    order = np.argsort(keys)
    if (np.diff(keys[order]) == 0).any():
        raise ValueError("the sparse distance matrix stores a pair more than once")
    starts = starts_of(np.bincount(entries.row, minlength=X.shape[0]))
    return Neighbours(starts, entries.col[order].astype(np.int32), entries.data[order].astype(float))


def _asymmetric(i: int, j: int, cause: str = "") -> ValueError:
    return ValueError(
        f"the distance matrix is not symmetric: entries ({i}, {j}) and ({j}, {i}) differ{cause}"
    )


def symmetric_distances(X: Any) -> Array | Neighbours:
    """A distance matrix or its graph. Where the two triangles differ by rounding, the larger entry counts."""
    rows = distance_rows(X)
    shape = X.shape if is_sparse(X) else np.shape(rows)
    if shape[0] != shape[1]:
        raise ValueError(f"a distance matrix must be square, not of shape {shape}")
    values = rows.distances if isinstance(rows, Neighbours) else rows
    slack = values.max(initial=0) * _ROUNDING.get((X if is_sparse(X) else values).dtype.itemsize, 1e-9)
    # Angles taken by arccos lose half their digits at zero.
    diagonal = X.diagonal() if is_sparse(X) else values.diagonal()
    for i in np.flatnonzero(diagonal > np.sqrt(slack * values.max(initial=0)))[:1]:
        raise ValueError(f"a distance matrix has a zero diagonal, but entry ({i}, {i}) is {diagonal[i]:g}")
    if isinstance(rows, Neighbours):
        return _symmetric_graph(rows, slack)
    exact = not diagonal.any()
    for part in slices(len(rows), 256):
        gaps = np.abs(rows[part] - rows[:, part].T)
        if gaps.max() > slack:
            i, j = np.unravel_index(gaps.argmax(), gaps.shape)
            raise _asymmetric(part.start + int(i), int(j))
        exact &= not gaps.any()
    if not exact:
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
