"""MATLAB's .mat files, up to version 7."""

import io
import math
import re
from dataclasses import replace

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers import meaning
from lhgudhi.readers.numpy_files import chosen_array
from lhgudhi.readers.table import File, Reading, Table

# Version 4 has no magic number: a type, two sizes, whether it is complex, and a name.
_VERSION_4 = rb"[\0\n\x14\x1e(2]\0{3}.{8}[\0\1]\0{3}[\2-@]\0{3}[A-Za-z]"


def is_mat(head: bytes) -> bool:
    return head.startswith(b"MATLAB 5.0 MAT") or re.match(_VERSION_4, head, re.DOTALL) is not None


def read_mat(file: File, reading: Reading) -> Table:
    import pandas as pd

    variables = _variables(file, reading)
    numeric = {name: v for name, v in variables.items() if v.dtype.kind in "fiubc" and v.ndim == 2}
    name, reading = chosen_array(list(numeric), reading)
    # MATLAB keeps scalars and vectors as matrices too.
    fitting = [name] if name else [name for name, v in numeric.items() if min(v.shape) > 1]
    fitting = fitting or [name for name, v in numeric.items() if v.size > 1]
    if not fitting:
        raise ValueError(
            "the file holds no full matrix of numbers; save one, such as full(X) or table2array(T)"
        )
    if len(fitting) > 1:
        raise ValueError(f"the file holds the matrices {fitting}; pick one with columns=[{fitting[0]!r}]")
    matrix = numeric[fitting[0]]
    if matrix.dtype.kind == "c":
        raise ValueError(f"the vectors must be real numbers, not {matrix.dtype}")
    if 1 in matrix.shape and reading.metric == "precomputed":
        matrix = matrix.ravel()
    elif len(matrix) == 1 and reading.metric == "auto":
        raise ValueError(
            "the file holds one row; for the condensed distances of pdist, say metric='precomputed'"
        )
    table = meaning.of_array(np.ascontiguousarray(matrix), reading)
    beside = {
        name: v.ravel()
        for name, v in variables.items()
        if name != fitting[0] and v.size == len(table) == max(v.shape, default=0)
    }
    texts = {name: words for name, v in beside.items() if (words := _texts(v))}
    if len(texts) == 1:
        table = meaning.of_array(np.ascontiguousarray(matrix), reading, texts.popitem()[1])
    others = texts | {name: v for name, v in beside.items() if v.dtype.kind in "fiub"}
    return (
        replace(table, metadata=pd.concat([table.metadata, pd.DataFrame(others)], axis=1))
        if others
        else table
    )


def _variables(file: File, reading: Reading) -> dict[str, Array]:
    from scipy.io import loadmat, whosmat

    content = io.BytesIO(file.stream.read())
    try:
        size = sum(8 * math.prod(shape) for _, shape, kind in whosmat(content) if kind != "sparse")
        found = loadmat(content) if size <= reading.max_bytes else {}
    except Exception as fault:  # a damaged file can fail anywhere in SciPy's parser
        raise ValueError(f"the MATLAB file is damaged or cut short ({fault})") from None
    reading.check_bytes(size, "the matrices")
    return {name: v for name, v in found.items() if isinstance(v, np.ndarray) and not name.startswith("__")}


def _texts(values: Array) -> list[str] | None:
    """The rows of a char matrix, which are padded, or the strings of a cell array."""
    cells = [np.asarray(value) for value in values] if values.dtype.kind in "UO" else []
    if cells and all(cell.dtype.kind == "U" and cell.size == 1 for cell in cells):
        return [cell.item().rstrip(" ") for cell in cells]
    return None
