"""Users' tables of numbers, checked once. GUDHI crashes on what is refused here."""

import os
import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from lhgudhi._runtime.arrays import Array, slices

# What rounding to float32, and a few sums in it, can change, relative to the largest entry of a matrix.
ROUNDING = 1e-5


def is_sparse(X: object) -> bool:
    return hasattr(X, "tocsr")


def as_matrix(X: object, what: str = "X", words: Sequence[str] | None = None, copy: bool = False) -> Array:
    """A finite, non-empty, C-ordered matrix of float32 or float64."""
    matrix = as_numbers(X, what, copy)
    for part in slices(len(matrix), max(1, 2**18 // matrix.shape[1])):
        finite = np.isfinite(matrix[part])
        if not finite.all():
            row = part.start + int(finite.all(axis=1).argmin())
            where = f"row {row}" if words is None else repr(words[row])
            raise ValueError(f"{where}: a value is not finite (NaN or infinity) in {what}")
    return matrix


def as_numbers(X: object, what: str = "X", copy: bool = False) -> Array:
    """The same, but it may hold NaN and infinity."""
    if is_sparse(X):
        raise TypeError(f"{what} is sparse, which needs metric='precomputed'; for coordinates use .toarray()")
    if np.ma.is_masked(X):
        raise ValueError(f"{what} has masked values; fill or drop them")
    try:
        matrix = given = np.asarray(X)
        if matrix.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        kind = np.float32 if matrix.dtype.kind == "f" and matrix.dtype.itemsize <= 4 else np.float64
        matrix = np.array(matrix, kind, order="C", copy=copy or None)
    except (TypeError, ValueError) as fault:
        hint = "; read a file with load_embedding" if isinstance(X, str | os.PathLike) else ""
        raise type(fault)(f"{what} must be a rectangular table of real numbers ({fault}){hint}") from None
    if matrix.ndim != 2 or not matrix.size:
        _refuse_shape(matrix, what)
    if given.dtype.kind in "iu" and max(matrix.max(), -matrix.min()) >= 2**53:
        _refuse_lost_digits(given, matrix, what)
    return matrix


def _refuse_lost_digits(given: Array, matrix: Array, what: str) -> None:
    for column in range(matrix.shape[1]):
        if len(set(matrix[:, column].tolist())) < len(set(given[:, column].tolist())):
            raise ValueError(
                f"column {column} of {what} has integers above 2**53 that float64 cannot tell apart: "
                "subtract the column's least value first"
            )


def _refuse_shape(matrix: Array, what: str) -> None:
    from sklearn.utils import check_array  # slow to import, so only for its diagnosis

    fault = "must have two axes, a row for each point" if matrix.size else "is empty"
    try:
        check_array(matrix, ensure_all_finite=False)
    except ValueError as cause:
        # Its message would print the whole array.
        reason = re.sub(r"\narray=.*\.\n", " ", str(cause), flags=re.S)
        raise ValueError(f"{what} {fault}: its shape is {matrix.shape}. {reason}") from None


def square_kind(matrix: Array) -> Literal["distances", "similarities"] | None:
    """What a table of four rows or more holds if, up to rounding, it is symmetric with a diagonal of 0 or of 1."""
    if matrix.ndim != 2 or not 4 <= len(matrix) == matrix.shape[1] or matrix.dtype.kind not in "fiub":
        return None
    diagonal = matrix.diagonal().astype(float)
    size = largest_finite(matrix)
    # An angle taken by arccos loses half its digits at zero.
    hollow = np.abs(diagonal).max() <= np.sqrt(ROUNDING) * size
    if not size or not (hollow or np.abs(diagonal - 1).max() <= ROUNDING):
        return None
    if asymmetry(matrix, ROUNDING * size) is not None:
        return None
    if hollow:
        return "distances" if matrix.min() >= -ROUNDING * size else None
    # The identity is a set of one-hot vectors.
    return "similarities" if np.count_nonzero(matrix) > len(matrix) else None


def largest_finite(matrix: Array) -> float:
    parts = np.array_split(matrix, 1 + matrix.size // 2**20)
    return max(float(np.max(part, initial=0, where=np.isfinite(part))) for part in parts)


def asymmetry(matrix: Array, slack: float) -> tuple[int, int] | None:
    """An entry that differs from its mirror image by more than `slack`."""
    for part in slices(len(matrix), 256):
        alike = matrix[part] == matrix[:, part].T
        if not alike.all():
            alike = np.isclose(matrix[part], matrix[:, part].T, rtol=0, atol=slack)
        if not alike.all():
            i, j = np.unravel_index(alike.argmin(), alike.shape)
            return part.start + int(i), int(j)
    return None
