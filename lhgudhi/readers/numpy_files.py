"""NumPy's .npy files, and the arrays of an .npz file."""

from pathlib import Path
from typing import IO, Any

import numpy as np

from lhgudhi._runtime.arrays import Array
from lhgudhi.readers.table import File, Reading, Table


def read_npy(file: File, reading: Reading) -> Table:
    mapped = not file.compressed and not reading.allow_pickle
    return read_arrays({"vectors": load_array(file.path if mapped else file.stream, reading)})


def load_array(source: Path | IO[bytes], reading: Reading) -> Array:
    try:
        return np.load(source, "r" if isinstance(source, Path) else None, reading.allow_pickle)
    except Exception as fault:  # a damaged header can fail anywhere in NumPy's parser
        if "object" in str(fault).lower():
            raise ValueError(
                "an array holds a pickle, which can run code: if you trust it, say allow_pickle=True"
            ) from None
        raise ValueError(f"the NumPy file is damaged or cut short ({fault})") from None


def read_arrays(arrays: dict[str, Array]) -> Table:
    def only(what: str, names: tuple[str, ...], dimensions: int, kinds: str) -> Any:
        fitting = [
            name for name, array in arrays.items() if array.ndim == dimensions and array.dtype.kind in kinds
        ]
        fitting = [name for name in names if name in arrays][:1] or fitting
        if len(fitting) > 1:
            raise ValueError(f"any of the arrays {fitting} may be the {what}; name one of them {names[0]!r}")
        return arrays[fitting[0]] if fitting else None

    vectors, words = only("vectors", ("vectors",), 2, "fiub"), only("words", ("words", "vocab"), 1, "USO")
    if vectors is None or vectors.ndim != 2:
        raise ValueError(
            f"not a table of vectors: the arrays have the shapes {[a.shape for a in arrays.values()]}"
        )
    if vectors.dtype.kind not in "fiub":
        raise ValueError(f"the vectors must be real numbers, not {vectors.dtype}")
    for name, column in {"words": words, "counts": arrays.get("counts")}.items():
        if column is not None and column.shape != (len(vectors),):
            raise ValueError(f"there are {len(vectors):,} vectors but {column.size:,} {name}")
    names = (
        None if words is None else [w.decode() if isinstance(w, bytes) else str(w) for w in words.tolist()]
    )
    return Table(names, vectors, arrays.get("counts"))
