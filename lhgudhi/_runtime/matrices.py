"""Users' tables of numbers, checked once. GUDHI crashes on what is refused here."""

import os
import re
from collections.abc import Sequence

import numpy as np

from lhgudhi._runtime.arrays import Array, slices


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
        matrix = np.asarray(X)
        if matrix.dtype.kind == "c":
            raise ValueError("Complex data not supported")
        kind = np.float32 if matrix.dtype.kind == "f" and matrix.dtype.itemsize <= 4 else np.float64
        matrix = np.array(matrix, kind, order="C", copy=copy or None)
    except (TypeError, ValueError) as fault:
        hint = "; read a file with load_embedding" if isinstance(X, str | os.PathLike) else ""
        raise type(fault)(f"{what} must be a rectangular table of real numbers ({fault}){hint}") from None
    if matrix.ndim != 2 or not matrix.size:
        _refuse_shape(matrix, what)
    return matrix


def _refuse_shape(matrix: Array, what: str) -> None:
    from sklearn.utils import check_array  # slow to import, so only for its diagnosis

    fault = "must have two axes, a row for each point" if matrix.size else "is empty"
    try:
        check_array(matrix, ensure_all_finite=False)
    except ValueError as cause:
        # Its message would print the whole array.
        reason = re.sub(r"\narray=.*\.\n", " ", str(cause), flags=re.S)
        raise ValueError(f"{what} {fault}: its shape is {matrix.shape}. {reason}") from None
